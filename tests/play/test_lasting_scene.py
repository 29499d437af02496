"""A scene's lasting values go on from one part of an adventure to the next."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import workbench as wb
from tests.tiny import tiny

FROZEN = Path(__file__).parent.parent / "frozen" / "lasting-scene-2"
FIELD = """
class Field(core.Scene):
    fear: int = tracked(0, lasting=True)
    doom: Clock = tracked(Clock(99), lasting=True)
    dust: int = tracked(0)
    {field}
def scene(rules, fighters): return {scene}
def camp(rules, table):
    {camp}
"""
BLOW = "table.scene.fear += 1; table.scene.dust += 1; table.scene.doom.tick()"
CAMP = 'table.scene.fear += 10 * table.roll(table.fighters[0], "watch", "d2")'


def day(scene="Field(fear=len(fighters))", camp=CAMP, field="", after=BLOW):
    more = FIELD.format(scene=scene, camp=camp, field=field)
    game, hero, orc = tiny(more=more, game="scene=scene", after=after)
    return game.Rules(), wb.Adventure(hero, orc, game.camp, orc)


def fear(rules, table):
    return table.scene.fear


def test_lasting_values_go_through_a_rest_and_the_others_start_afresh():
    journey = wb.Journey(*day(), seed=1, log="logs")
    blows = journey.fight.finish().scene.dust
    journey.go_on().answer(2)
    last = journey.go_on()
    assert (last.scene.fear, last.scene.doom.filled, last.scene.dust) == (2 + blows + 20, blows, 0)
    last.finish()
    assert journey.fights[0].scene.doom.filled == blows
    assert wb.Fight.resume(last.path).scene.fear == last.scene.fear
    assert wb.Journey.resume(journey.fights[0].path).reached == range(3)
    assert [pd.read_csv(each.path).format.max() for each in journey.fights] == [2, 3, 3]


def test_a_part_with_no_scene_passes_the_values_on():
    rules, adventure = day(scene="Field() if fighters[1:] else None", camp="pass")
    first, _, last = wb.Journey(rules, adventure, seed=1).finish().fights
    assert last.scene.fear == first.scene.dust + last.scene.dust
    assert wb.simulate(rules, adventure, fights=1, seed=1, measures=[fear]).measures["fear"] == last.scene.fear


def test_a_scene_that_a_carried_value_has_already_lost_plays_no_round():
    ending = "def outcome(rules, table): return NOBODY if table.scene.fear > 9 else table.last_side_standing()"
    more = FIELD.format(scene="Field()", camp="table.scene.fear = 10", field="") + ending
    game, hero, orc = tiny(fighter="hp: int = tracked(0)", more=more, game="scene=scene, outcome=outcome")
    adventure = wb.Adventure(hero, game.camp, orc)
    journey = wb.Journey(game.Rules(), adventure).finish()
    assert (journey.result, journey.fight.round) == ("lost", 0)
    assert wb.simulate(game.Rules(), adventure, fights=1).mean_rounds == 0


def test_later_parts_are_played_afresh_if_only_the_scene_ends_differently():
    journey = wb.Journey(*day(), seed=1, log="logs").finish()
    first = journey.turn_to(0)
    first.set("scene", "fear", 50)
    assert journey.would_replace
    assert wb.Journey.resume(first.path).reached == range(1)
    assert journey.go_on().scene.fear == 50


def test_a_value_that_no_log_can_hold_is_refused_by_name():
    journey = wb.Journey(*day(field="rule: object = tracked(len, lasting=True)"), seed=1)
    journey.fight.finish()
    with pytest.raises(wb.BadInput, match=r"scene.*lasting value rule"):
        journey.go_on()


@pytest.mark.parametrize("field", ["", "rule: object = tracked(len, lasting=True)"])
def test_a_released_adventure_is_as_it_was_played(field):
    day(field=field)
    for file in Path(shutil.copytree(FROZEN, "logs")).iterdir():
        assert wb.replay(file).verdict == "same"
    assert [each.scene.fear for each in wb.Journey.resume("logs/part-2.csv").fights] == [9, 21, 3]


def test_a_released_adventure_carries_its_scene_into_new_parts():
    day()
    logs = Path(shutil.copytree(FROZEN, "logs"))
    (logs / "part-3.csv").unlink()
    assert wb.Journey.resume(logs / "part-1.csv").go_on().scene.fear == 21


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:These rules run as plain Python")
@pytest.mark.parametrize("has_scene", ["True", "fighters[1:]"])
def test_both_engines_carry_alike(has_scene):
    scene = f"Field(fear=len(fighters)) if {has_scene} else None"
    rules, adventure = day(scene, CAMP if has_scene == "True" else "pass", "spare: int = tracked(3, lasting=True)")
    plain, fast = (
        wb.simulate(rules, adventure, fights=200, engine=each, measures=[fear]) for each in ("interpreted", "compiled")
    )
    assert fast.compiled == (has_scene == "True"), fast.note
    assert "played differently" not in fast.note
    assert fast.measures["fear"] == plain.measures["fear"] > 10
