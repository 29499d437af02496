"""Playing fights on scripted dice."""

import workbench as wb
from workbench.games import matrix, supers

FAIR = matrix.roster["Brawler"]
ANN, BEN, CAT = (FAIR.replace(name=name) for name in ("Ann", "Ben", "Cat"))
BOB, GEORGE = supers.roster["Bob"], supers.roster["George"]


def play(fight, *answers):
    for answer in answers:
        fight.answer(answer)
    return fight


def brawl(*answers, sides=(ANN, BEN), log=None, **rules):
    return play(wb.Fight(matrix.Rules(**rules), *sides, seed=1, log=log), *answers)


def duel(*answers, sides=(BOB, GEORGE), **rules):
    """The first fighter wins initiative."""
    fight = wb.Fight(supers.Rules(**rules), *sides, seed=1)
    return play(fight, *[10, 1, 2, 3][: len(fight.fighters)], *answers)


def last(fight, topic):
    """The numbers of the latest event of a kind."""
    return next(line for line in reversed(fight.view.lines) if (line["kind"], line.get("topic")) == ("event", topic))


def asked(fight):
    return fight.question.fighter, fight.question.topic


def state(fight):
    return (
        fight.question,
        fight.round,
        fight.result,
        fight.story,
        [{**vars(each), "tactic": None} for each in fight.fighters],
    )
