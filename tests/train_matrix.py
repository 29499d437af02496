"""Train the players that notebooks/matrix.ipynb loads: `python tests/train_matrix.py [NAME ...]`, then refresh it.

Training may round differently on another processor, so the notebook only measures what is saved here.
"""

import sys
from pathlib import Path

import workbench as wb
from workbench.games import matrix

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"

ours = matrix.Rules()
brawler = matrix.roster["Brawler"]
armored = brawler.replace(name="Armored", armor=2)

# The rules, the sides, who learns, and the fights of training.
COURSES = {
    "duel": (ours, [brawler, brawler], 0, 150_000),
    "armor": (ours, [armored, armored], "all", 60_000),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or COURSES:
        rules, sides, side, fights = COURSES[name]
        learned = wb.learn(rules, *sides, side=side, fights=fights)
        learned.tactic.save(NOTEBOOKS / "tactics" / f"matrix-{name}.json")
        print(name, learned, sep="\n", flush=True)
