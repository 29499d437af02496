"""Train the players that notebooks/matrix.ipynb loads: `python tests/train_matrix.py [NAME ...]`, then refresh it.

Training may round differently on another processor, so the notebook only measures what is saved here.
"""

import sys
from pathlib import Path

import workbench as wb
from workbench.games import matrix

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"

ours = matrix.Rules()
margin = ours.replace(margin_adds_damage=True, undefended_margin=True)
brawler = matrix.roster["Brawler"]
quick = brawler.replace(name="Quick", unarmed=5, quickness=5)
tough = brawler.replace(name="Tough", physique=5, armor=1)
armored = brawler.replace(name="Armored", armor=2)
riot = brawler.replace(name="Riot cop", armor=3)
specialist = matrix.Character(name="Specialist", physique=6, unarmed=6, quickness=6, willpower=5, adept=True)
rounded = specialist.replace(name="Rounded", unarmed=4, willpower=2, tactic="patient")

# The rules, the sides, who learns, and the fights of training.
COURSES = {
    "duel": (ours, [brawler, brawler], 0, 150_000),
    "duel-margin": (margin, [brawler, brawler], 0, 100_000),
    "duel-both": (ours.replace(damage_kinds="both"), [brawler, brawler], 0, 60_000),
    "duel-dodged": (ours.replace(margin_adds_damage=True), [brawler, brawler], 0, 60_000),
    "duel-wounds": (ours.replace(penalties="wounds_only"), [brawler, brawler], 0, 60_000),
    "duel-at-once": (ours.replace(turn_order="all_at_once"), [brawler, brawler], 0, 60_000),
    "duel-full": (ours.replace(recovery="full"), [brawler, brawler], 0, 60_000),
    "armor": (ours, [armored, armored], "all", 60_000),
    "armor-margin": (margin, [riot, riot], "all", 60_000),
    "underdog": (ours, [quick, tough], "all", 100_000),
    "underdog-margin": (margin, [quick, tough], "all", 100_000),
    "rounded": (ours, [rounded, specialist], 0, 60_000),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or COURSES:
        rules, sides, side, fights = COURSES[name]
        learned = wb.learn(rules, *sides, side=side, fights=fights)
        learned.tactic.save(NOTEBOOKS / "tactics" / f"matrix-{name}.json")
        print(name, learned, sep="\n", flush=True)
