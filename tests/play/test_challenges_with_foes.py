"""Challenges with foes and a scene of their own, and the house rules that replace them."""

import pandas as pd
import pytest

import workbench as wb
from tests.two_sheets import wilds
from workbench.core import Challenge
from workbench.core.encounters.prepared import encounters_of
from workbench.play import recent_fights

EMPTY_SCENE = [("noise: int = tracked(0, lasting=True)", "pass"), ("    table.scene.noise += 1\n", "")]


def long_way(game):
    return encounters_of(game.Rules())["The long way"]


def at_the_chase(game, rules=None, **given):
    journey = wb.Journey(rules or game.Rules(), long_way(game), seed=1, **given)
    journey.fight.answer(6)
    if journey.fight.question:
        journey.fight.finish()
    journey.go_on()
    return journey


def run(fight, *rolls):
    for each in rolls:
        fight.answer(each)
    return fight


def test_its_foes_take_turns_and_its_scene_takes_and_passes_on_lasting_values(home):
    journey = at_the_chase(wilds(), log="logs")
    chase = run(journey.fight, 4, 2)
    assert [(each.name, each.side) for each in chase.fighters] == [("Knight", 0), ("Wolf", 1)]
    assert (chase.scene.gap, chase.scene.noise) == (4, 3)
    (recent,) = recent_fights(home / "logs")
    assert recent.words.startswith("The long way, part 2 of 3 · chase · unfinished")
    again = wb.Journey.resume(chase.path)
    assert run(again.fight, 6, 1).story == ["The chase is won in round 2"]
    assert wb.replay(chase.path).verdict == "same"
    assert again.go_on().scene.noise == 4
    assert not hasattr(again.fight.scene, "gap")


def test_it_is_lost_by_its_own_word_or_when_the_party_is_out_though_foes_stand():
    journey = at_the_chase(wilds())
    assert (run(journey.fight, 1, 6).result, journey.result) == ("lost", "lost")
    journey = at_the_chase(wilds())
    journey.fight.set("Knight", "hp", 0)
    assert run(journey.fight, 1).story[-1] == "The chase is lost in round 1"


def test_a_house_rule_replaces_it_or_what_it_calls_and_a_log_asks_for_that_rule():
    def chase(rules, table):
        return "won" if table.roll(table.fighters[0], "hiding", "d2") == 2 else "lost"

    def stride(table, me):
        return 0 if me.side else 2

    old, rules = wilds(), wilds().Rules()  # the adventure comes from another load of the game
    hiding, striding = rules.with_rule(chase), rules.with_rule(stride)
    assert len({rules.version, hiding.version, striding.version}) == 3
    assert at_the_chase(old, striding).fight.story == ["The chase is won in round 2"]
    fight = run(at_the_chase(old, hiding, log="logs").fight, 2)
    assert wb.Journey.resume(fight.path, hiding).fight.story == ["The chase is won in round 1"]
    with pytest.raises(wb.BadInput, match="needs the Python house rules chase"):
        wb.Journey.resume(fight.path)
    assert wb.simulate(striding, long_way(old), fights=20, engine="interpreted").scenes.table.ends_here[1] == 0


def test_simulation_agrees_with_the_stepper_and_its_foes_can_be_varied():
    game = wilds()
    alone = wb.Adventure(game.roster["Knight"], long_way(game).parts[1])
    result = wb.simulate(game.Rules(), alone, fights=12, engine="interpreted")
    ends = [result.fight(number).result for number in range(12)]
    assert [ends.count("won"), ends.count("lost")] == [round(each * 12) for each in result.wins]
    assert 0 < result.wins[0] < 1
    swept = wb.sweep(game.Rules(), alone, vary={"Wolf.count": [0, 4]}, fights=20, engine="interpreted")
    assert swept.table.wins[0] == 1 and swept.table.wins[1] < 0.2


def test_a_bad_scene_is_explained():
    game = wilds()
    knight = game.roster["Knight"]
    with pytest.raises(wb.BadInput, match="challenge's scene takes a function"):
        wb.Adventure(knight, Challenge(game.chase, scene=game.Pursuit))
    with pytest.raises(wb.BadInput, match="gave 3, which is not a"):
        wb.Journey(game.Rules(), wb.Adventure(knight, Challenge(game.chase, scene=lambda rules, fighters: 3)))


@pytest.mark.slow
def test_in_a_game_with_no_scene_it_runs_as_plain_python_and_says_what_to_do():
    game = wilds(("    scene=day,\n", ""), *EMPTY_SCENE)
    with pytest.warns(match="Give the game a `scene` too"):
        assert not wb.simulate(game.Rules(), long_way(game), fights=20, engine="compiled").compiled


@pytest.mark.slow
@pytest.mark.parametrize("edits", [[], EMPTY_SCENE], ids=["lasting values", "an empty scene"])
def test_both_engines_play_it_alike(edits):
    game = wilds(*edits)
    plain, fast = (
        wb.simulate(game.Rules(), long_way(game), fights=300, engine=each) for each in ("interpreted", "compiled")
    )
    assert fast.compiled, fast.note
    pd.testing.assert_frame_equal(fast.table, plain.table, check_exact=True)
    pd.testing.assert_frame_equal(fast.figures.table, plain.figures.table, check_exact=True)


def test_its_scene_is_part_of_its_version():
    near, far, again = (at_the_chase(wilds(("gap=2", f"gap={gap}"))).fights for gap in (2, 3, 2))
    assert near[1].rules.version == again[1].rules.version != far[1].rules.version
    assert near[0].rules.version == far[0].rules.version
