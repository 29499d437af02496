"""The fights in playtest-logs/examples/. `python -m tests.examples` writes them again."""

import shutil
from pathlib import Path

import workbench as wb
from workbench.games import matrix, supers

FOLDER = Path(__file__).parents[1] / "playtest-logs" / "examples"
BOB, GEORGE = supers.roster["Bob"], supers.roster["George"]

# Each is: whose dice they are, the attacker, George's armor, and the answers that follow initiative.
WORKED = {
    1: ("the draft's dice; initiative is ours", BOB, [], ["knife", "torso", 7, 5, 4]),
    2: (
        "the draft's damage; the other dice and the ranged skill are ours",
        BOB.replace(weapon="shotgun slug"),
        ["slugvest"],
        ["shotgun slug", "torso", 9, 3, 35],
    ),
    3: (
        "the draft's damage; the other dice and the ranged skill are ours",
        BOB.replace(weapon="sniper rifle"),
        ["helmet"],
        ["sniper rifle", "head", 10, 1, 30],
    ),
    4: (
        "the draft's lead of 10; the dice, the ranged skill and the critical tables are ours",
        BOB.replace(weapon="pistol", ranged=7),
        [],
        ["pistol", "torso", 10, 1, "roll for it", 7, 9, 12],
    ),
}


def worked_example(number, log=None):
    whose, attacker, armor, answers = WORKED[number]
    label = f"Worked example {number}: {whose}"
    fight = wb.Fight(supers.Rules(), [attacker], [GEORGE.replace(armor=armor)], seed=0, log=log, playtest=label)
    for answer in [10, 1, *answers]:
        fight.answer(answer)
    if fight.question:
        fight.end(reason="The example stops here")
    return fight


def automatic_play(folder):
    people, heroes = matrix.roster, supers.roster
    fights = {
        "matrix-brawl": (matrix, [people["Brawler"]], [people["Brawler"]]),
        "matrix-lobby": (matrix, [people["Adept"], people["Rebel"]], [people["Guard"]] * 4),
        "matrix-agent": (matrix, [people["Trooper"]] * 6, [people["Agent"]]),
        "supers-knife": (supers, [BOB], [GEORGE]),
        "supers-mages": (
            supers,
            [heroes["Flavour mage"], heroes["Brick"]],
            [heroes["Research mage"], heroes["Gadgeteer"]],
        ),
    }
    for name, (game, *sides) in fights.items():
        wb.Fight(game.Rules(), *sides, seed=3, log=folder / f"{name}.csv", playtest="Example: automatic play").finish()


if __name__ == "__main__":
    shutil.rmtree(FOLDER, ignore_errors=True)
    automatic_play(FOLDER / "automatic")
    for number in WORKED:
        worked_example(number, FOLDER / "worked" / f"supers-{number}.csv")
