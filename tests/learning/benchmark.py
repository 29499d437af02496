"""Learning, beside exact answers. `python -m tests.benchmark learning` runs it."""

import time

import workbench as wb
from tests.learning.best_play import best_share
from tests.pieces import starter
from workbench.games import matrix, supers


def boxer(name, physique, unarmed, quickness, armor=0):
    return matrix.Character(name=name, physique=physique, unarmed=unarmed, quickness=quickness, armor=armor)


FAIR = boxer("Fair", 4, 4, 4)
DUELS = {
    "fair": (FAIR, FAIR),
    "quick": (boxer("Quick", 4, 5, 5), boxer("Tough", 5, 4, 4, 1)),
    # The learner's settings were not chosen on these.
    "frail": (boxer("Frail", 3, 5, 6), boxer("Heavy", 5, 4, 4)),
    "clumsy": (boxer("Clumsy", 5, 3, 4), boxer("Deft", 4, 5, 5)),
}
OPTIONS = {
    "no dodge": ("defence", "none"),
    "hold": ("action", "hold"),
    "boosted dodge": ("defence", "boosted dodge"),
    "damage": ("boost", "damage"),
    "roll": ("boost", "roll"),
    "only defend": ("action", "only defend"),
}


def report(name, rules, *sides, best=None, fights=None):
    began = time.process_time()
    learned = wb.learn(rules, *sides, fights=fights)
    seconds = time.process_time() - began
    found = f", {learned.gain / (best - learned.scripted):.0%} of the gain to {best:.4f}" if best else ""
    print(f"{name}: {learned.sentence} That is {seconds:.0f} s of processor time{found}.\n{learned.advice}", flush=True)
    assert not best or learned.wins.low < best


def groups():
    heroes, (d20, party), (pool, crew) = supers.roster, starter("d20"), starter("pool")
    ours, theirs = ("Soldier", "Blaster", "Research mage"), ("Brick", "Gadgeteer", "Soldier")
    yield "supers", supers.Rules(), [heroes[name] for name in ours], [heroes[name] for name in theirs]
    ours, theirs = ("Fighter", "Rogue", "Cleric", "Wizard"), ("Ogre", "Ogre", "Archer", "Archer", "Goblin")
    yield "d20", d20, [party[name] for name in ours], [party[name] for name in theirs]
    yield "pool", pool, list(crew.values())


def learning():
    for name, duel in DUELS.items():
        report(name, matrix.Rules(), *duel, best=best_share(*duel))
    values = wb.option_values(matrix.Rules(), FAIR, FAIR, fights=200_000).table.set_index(["topic", "option"])
    best = best_share(FAIR, FAIR)
    for name, option in OPTIONS.items():
        row, exact = values.loc[option], best - best_share(FAIR, FAIR, [name])
        print(f"Forbidding {name} costs {row.cost:.3f} ({row.low:.3f} to {row.high:.3f}), and exactly {exact:.3f}")
    for name in ("fair", "quick"):
        print(wb.learn(matrix.Rules(), *DUELS[name], side="all", fights=100_000).sentence)
    for matchup in groups():
        report(*matchup, fights=40_000)
