"""Makes what notebooks/supers.ipynb loads. Run it from the project's folder, then `workbench refresh`.

    python tests/train_supers.py         saves the variants, and trains and saves the tactics
    python tests/train_supers.py mages   trains only that one
    python tests/train_supers.py search  runs the long build searches, and fails if one breaks the recommended prices

The fighters and matchups are the notebook's own: those of its cells tagged "cast".
"""

import runpy
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import nbformat

import workbench as wb

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
FIGHTS = 30_000
REFUNDS = {"wand": 1, "book": 1, "amulet": 1, "incantation": 2, "fading": 2}


def read_cast(folder):
    cells = nbformat.read(NOTEBOOKS / "supers.ipynb", 4).cells
    file = Path(folder) / "cast.py"  # a house rule needs its source in a file
    file.write_text("\n".join(c.source for c in cells if "cast" in c.metadata.get("tags", ())), encoding="utf-8")
    return SimpleNamespace(**runpy.run_path(str(file), run_name="cast"))


def variants(cast):
    """Each saved variant, by the end of its file's name."""
    rules = cast.rules
    fair = rules.replace(
        attribute_cap=8,
        boost_cap=4,
        weaknesses=[each.replace(refund=REFUNDS[each.name]) for each in rules.weaknesses],
        powers=[each.replace(cost=4) if each.name == "Force Bolt" else each for each in rules.powers],
    )
    return {
        "one-soak": rules.with_rule(cast.soak),
        "more-criticals": rules.replace(critical_margin=7),
        "fair-prices": fair,
    }


def lessons(cast):
    """Each tactic's rules, who learns, and the sides."""
    return {
        "hunter": (cast.rules, 0, cast.marksman, cast.laden),
        "mages": (variants(cast)["fair-prices"], "all", cast.scholar, cast.flavour),
    }


def train(cast, names):
    for name, variant in variants(cast).items():
        variant.save(name.replace("-", " "), NOTEBOOKS / "variants" / f"supers-{name}.toml")
    for name in names or lessons(cast):
        rules, side, *sides = lessons(cast)[name]
        learned = wb.learn(rules, *sides, side=side, fights=FIGHTS)
        learned.tactic.save(NOTEBOOKS / "tactics" / f"supers-{name}.json")
        print(f"{name}: {learned.sentence}", flush=True)


def search(cast):
    """No finalist may win over 60% against a research mage with the same attributes and skills."""
    fair, no_gadgets = variants(cast)["fair-prices"], ["gadgets", "devices", "magical"]
    searches = {
        "any powers": (cast.scholar, cast.BODY),
        "flavour only": (cast.flavour, [*cast.BODY, *no_gadgets, "magic", "spells"]),
        "mixed only": (cast.mixed, [*cast.BODY, *no_gadgets, "magic"]),
        "any attributes": (cast.scholar, no_gadgets),
    }
    for seed, (name, (like, hold)) in enumerate(searches.items(), start=5):
        found = wb.search_builds(fair, like, starts=2, fights=1_000, seed=seed, hold=hold, budget=1_000_000)
        print(f"{name}: {found.sentence}", flush=True)
        for build in found.best:
            rival = cast.scholar.replace(**{line: getattr(build, line) for line in cast.BODY})
            wins = wb.simulate(fair, build, rival, fights=10_000).wins[0]
            print(wb.claim(f"{build.name} is no more than level with research", wins, at_most=0.6), flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        if sys.argv[1:] == ["search"]:
            search(read_cast(scratch))
        else:
            train(read_cast(scratch), sys.argv[1:])
