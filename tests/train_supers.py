"""Makes what notebooks/supers.ipynb loads. Run it from the project's folder, then `workbench refresh`.

    python tests/train_supers.py               saves the variants, and trains and saves the tactics
    python tests/train_supers.py hunter mages  trains only those
    python tests/train_supers.py search        prints the best builds found, for the notebook's cast

The fighters and matchups are the notebook's own: those of its cells tagged "cast".
"""

import runpy
import sys
from functools import cache
from itertools import combinations, product
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import nbformat

import workbench as wb
from workbench.games import supers

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
FIGHTS = 30_000
BODY = ["brawn", "coordination", "reflexes", "hardness", "melee", "ranged", "dodge", "magic", "gadgets", "magical"]
ATTACKS = ["Powerblast", "Explosive Powerblast", "Force Bolt"]
SUPPORTS = ["Inhuman Reflexes", "Inhuman Coordination", "Force Field", "Regeneration"]


def read_cast(folder):
    cells = nbformat.read(NOTEBOOKS / "supers.ipynb", 4).cells
    file = Path(folder) / "cast.py"  # a house rule needs its source in a file
    file.write_text("\n".join(c.source for c in cells if "cast" in c.metadata.get("tags", ())), encoding="utf-8")
    return SimpleNamespace(**runpy.run_path(str(file), run_name="cast"))


def variants(cast):
    rules = cast.rules
    halved = [each.replace(refund=1) if each.fails_when == "dropped" else each for each in rules.weaknesses]
    return {
        "one-soak": rules.with_rule(cast.soak),
        "more-criticals": rules.replace(critical_margin=7),
        "cheaper-focus": rules.replace(weaknesses=halved),
    }


def train(cast, names):
    rules, made = cast.rules, variants(cast)
    for name, variant in made.items():
        variant.save(name, NOTEBOOKS / "variants" / f"supers-{name}.toml")
    lessons = {
        "hunter": (rules, cast.marksman, cast.laden),
        "hunter-criticals": (made["more-criticals"], cast.marksman, cast.laden),
        "mages": (rules, cast.laden, cast.scholar),
        "mages-focus": (made["cheaper-focus"], cast.lean, cast.scholar),
        "equals": (made["more-criticals"], cast.blaster, cast.blaster),
        "party": (made["cheaper-focus"], [cast.lean, cast.scholar], cast.squad),
        **{f"knife-{types}": (version, cast.bob, cast.george) for types, version in cast.merges.items()},
    }
    for name in names or lessons:
        version, *sides = lessons[name]
        learned = wb.learn(version, *sides, side=0 if name.startswith("hunter") else "all", fights=FIGHTS)
        learned.tactic.save(NOTEBOOKS / "tactics" / f"supers-{name}.json")
        print(f"{name}: {learned.sentence}", flush=True)


def neighbours(mage):
    """The builds with one more level of a power, perhaps paid for from another, or with one weakness swapped."""
    for gained, lost, by in product(ATTACKS + SUPPORTS, mage.powers, (0, 1, 2)):
        levels = mage.powers | {lost: mage.powers[lost] - by}
        levels[gained] = levels.get(gained, 0) + 1
        levels = {power: level for power, level in sorted(levels.items()) if level > 0}
        weaknesses = {power: mage.weaknesses.get(power, "wand") for power in levels}
        yield mage.replace(powers=levels, weaknesses=weaknesses)
        for power in levels if by == 0 else ():
            yield mage.replace(powers=levels, weaknesses=weaknesses | {power: "fading"})
    for power, weakness in product(mage.powers, ("wand", "incantation", "fading")):
        yield mage.replace(weaknesses=mage.weaknesses | {power: weakness})


def climbed(rules, mage, score):
    while True:
        legal = [each for each in neighbours(mage) if spare(rules, each) in (0, 1)]
        best = max([mage, *legal], key=score)
        if best == mage:
            return mage
        mage = best


def spare(rules, mage):
    budget = supers.game.budget(rules, mage)
    return budget.total - budget.spent


def search(cast):
    """`search_builds` climbs by duels between builds; the best of its winners and ours then climbs against the foes."""
    books = [book for book in combinations(ATTACKS + SUPPORTS, 3) if book[0] in ATTACKS]
    for name, foes in {"for life": list(cast.foes.values()), **{n: [foe] for n, foe in cast.foes.items()}}.items():
        wins = {b: sum(wb.simulate(cast.rules, cast.studied(*b), f, fights=1_000).wins[0] for f in foes) for b in books}
        print(f"Of {len(books)} books, {name}: {max(wins, key=wins.get)}", flush=True)
    for rules, ours in ((variants(cast)["cheaper-focus"], cast.lean), (cast.rules, cast.laden)):
        score = cache(lambda mage, rules=rules: cast.mean_wins(rules, mage, fights=500))
        found = wb.search_builds(rules, ours, starts=2, fights=1_000, hold=BODY).best
        best = climbed(rules, max([ours, *found], key=score), score)
        print(f"{score(best):.1%}: {best.powers}, {best.weaknesses}", flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        if sys.argv[1:] == ["search"]:
            search(read_cast(scratch))
        else:
            train(read_cast(scratch), sys.argv[1:])
