"""A party that gains a level at a rest."""

import pytest

import workbench as wb
from tests.levelling import climb
from tests.tiny import tiny
from workbench.core import Adventure, Boxes, Clock, Counters, LevelUp
from workbench.core.errors import BadInput
from workbench.core.lineup import Entrant

MORE = "\n    ".join(
    [
        "stress: Boxes = tracked(Boxes(1), lasting=True)",
        "doom: Clock = tracked(Clock(1), lasting=True)",
        "ready: bool = tracked(False, lasting=True)",
    ]
)
ENTER = "stress=Boxes(*range(1, sheet.level + 1)), doom=Clock(2 + sheet.level), ready=sheet.level > 1"
WEAR = "foe.stress.mark(1); foe.doom.tick(); me.ready = me.ready and taken < 6; foe.hp = max("


def campaign(game):
    party = [game.Character(name="Ann", role="brute", level=2, hit_points=18, might=2), game.Character(name="Bo")]
    orc = game.Character(name="Orc")
    return Adventure(party, orc, LevelUp(game.breather), [orc] * 2, LevelUp(), [orc] * 3)


def test_wounds_and_spent_resources_come_through():
    game = climb(
        more=MORE + "\n    slots: dict = tracked({}, lasting=True)",
        enter=ENTER + ", slots={n: sheet.level + 1 for n in range(sheet.level)}",
    )
    stress, sheet = Boxes(1), game.Character()
    stress.mark()
    uses = Counters({"surge": 1})
    uses.spend("surge")
    worn = {"hp": 5, "uses": uses, "stress": stress, "doom": Clock(3, 2), "slots": {0: 1}}
    party = [Entrant(sheet, "Ann", condition=worn), Entrant(sheet, "Bo", condition={"hp": 0}), sheet.replace(level=10)]
    journey = wb.Journey(game.Rules(), Adventure(party, LevelUp(), sheet), seed=1)
    assert journey.story[1:3] == ["Ann reaches level 2", "Bo reaches level 2"] and "11" not in str(journey.story)
    ann, bo, veteran = journey.party
    assert (ann.sheet.hit_points, ann.condition["hp"], bo.condition["hp"], veteran.sheet.level) == (18, 9, 0, 10)
    said = {name: str(ann.condition[name]) for name in ("uses", "stress", "doom", "ready", "slots")}
    assert said == {
        "uses": "surge 1/2, rage 2/2",
        "stress": "[x] [2]",
        "doom": "2 of 4",
        "ready": "True",
        "slots": "{0: 2, 1: 3}",
    }
    assert journey.go_on().fighters[0].might == 2


@pytest.mark.slow
def test_it_is_logged_resumed_replayed_and_simulated_alike():
    game = climb()
    rules, adventure = game.Rules(), campaign(game)
    journey = wb.Journey(rules, adventure, seed=3, log="logs")
    journey.fight.finish()
    rest = journey.go_on()
    rest.answer(2)
    assert "reaches level" not in str(rest.story)
    rest.undo()
    journey.finish()
    assert journey.part == 4 and "Part 2 of 5: breather and level up" in journey.story
    assert [(each.sheet.level, each.sheet.feats) for each in journey.party] == [(4, ("smash",)), (3, ())]
    for fight in journey.fights:
        again = wb.Journey.resume(fight.path)
        assert again.story == journey.story and not again.warning
        assert wb.replay(fight.path).verdict == "same"
    result = wb.simulate(rules, adventure, fights=1, seed=3, engine="interpreted")
    assert [result.measures[f"{each.name}.hp"] for each in journey.party] == [
        each.condition["hp"] for each in journey.party
    ]


def test_a_game_without_levels_is_refused():
    game, hero, orc = tiny()
    with pytest.raises(BadInput, match="Part 2 of the adventure: The game tiny has no levels"):
        wb.simulate(game.Rules(), Adventure(hero, orc, LevelUp(), orc))
    game, hero, orc = tiny(game="advance=lambda rules, sheet, level: sheet")
    with pytest.raises(BadInput, match="no line of their sheets holds one"):
        wb.Journey(game.Rules(), Adventure(hero, orc, LevelUp(), orc))
    with pytest.raises(BadInput, match="A rest takes a function"):
        Adventure(hero, orc, LevelUp(2))


@pytest.mark.slow
def test_compiled_code_gains_levels_alike():
    unused = ("gold: int = tracked(0, lasting=True)", "favours: Counters = tracked(Counters(), lasting=True)")
    enter = ENTER + ", gold=10 * sheet.level, favours=Counters({'king': sheet.level})"
    game = climb(more="\n    ".join([MORE, *unused]), enter=enter, wear=("foe.hp = max(", WEAR))
    plain, compiled = (
        wb.simulate(game.Rules(), campaign(game), fights=300, engine=engine, threads=1)
        for engine in ("interpreted", "compiled")
    )
    assert 0.05 < plain.wins[0] < 0.95 and not compiled.note
    assert compiled.fighters.equals(plain.fighters)
    assert 20 < compiled.measures["Ann.gold"] == plain.measures["Ann.gold"] < 40
