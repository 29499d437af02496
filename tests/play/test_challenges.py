"""Scenes that are not fights: an adventure's challenges, and games with no attack."""

import pandas as pd
import pytest

import workbench as wb
from tests.pieces import starter
from tests.tiny import tiny
from tests.widgets.driving import button, roll, shown
from workbench.core import Challenge
from workbench.workspace.kit.building import recipe_for
from workbench.workspace.kit.bundled_files import bundle_files

CHASE = """
def chase(rules, table):
    for me in table.turns():
        me.bonus += table.roll(me, "running", "d4")
        me.hp -= 1
        if me.bonus >= 7:
            return "won"
    if table.round == 3:
        return {ending}
"""


def day(ending='"lost"'):
    game, hero, orc = tiny(more=CHASE.format(ending=ending))
    return game.Rules(max_rounds=9), wb.Adventure(hero, Challenge(game.chase), orc)


def run(fight, *rolls):
    for each in rolls:
        fight.answer(each)
    return fight


def test_a_challenge_has_rounds_until_it_is_won_and_resumes_from_its_log():
    journey = wb.Journey(*day(), seed=1, log="logs")
    run(journey.fight, 3)
    again = wb.Journey.resume(journey.fight.path)
    assert (again.fight.round, again.can_go_on) == (2, False)
    assert run(again.fight, 4).story == ["The chase is won in round 2"]
    again.fight.undo()
    assert again.fight.result is None
    run(again.fight, 4)
    assert again.go_on().fighter("Hero").hp == 88
    again.finish()
    assert {pd.read_csv(each.path).format.max() for each in again.fights} == {3}
    assert len(wb.read_logs("logs").fights) == 2


def test_losing_one_ends_the_adventure():
    journey = wb.Journey(*day())
    assert run(journey.fight, 1, 1, 1).story == ["The chase is lost in round 3"]
    assert journey.result == "lost"


def test_it_is_lost_when_nobody_stands_and_unfinished_at_the_round_limit():
    rules, adventure = day(ending="None")
    assert run(wb.Journey(rules.replace(max_rounds=4), adventure).fight, 1, 1, 1, 1).result == "unfinished"
    fight = wb.Journey(rules, adventure).fight
    fight.set("Hero", "hp", 1)
    assert run(fight, 1).result == "lost"


@pytest.mark.parametrize("winner", [0, None])
def test_the_game_master_can_call_it_either_way(winner):
    journey = wb.Journey(*day())
    journey.fight.end(winner)
    assert journey.can_go_on == (winner == 0)


def test_bad_rounds_are_explained():
    rules, adventure = day(ending="True")
    with pytest.raises(wb.RuleError, match='must return "won", "lost" or nothing, and it gave True'):
        run(wb.Journey(rules, adventure).fight, 1, 1, 1)
    with pytest.raises(wb.BadInput, match="challenge takes a function"):
        wb.Adventure(adventure.party, Challenge("chase"))
    with pytest.raises(wb.BadInput, match=r"challenge <lambda> must take \(rules, table\)"):
        wb.Adventure(adventure.party, Challenge(lambda table: "won"))


def test_one_can_be_simulated_alone_and_agrees_with_the_stepper():
    rules, adventure = day()
    alone = wb.Adventure(adventure.party, adventure.parts[0])
    result = wb.simulate(rules, alone, fights=500, engine="interpreted")
    assert result.wins[0].low < wb.odds("3d4").at_least(7) < result.wins[0].high
    few = wb.simulate(rules, alone, fights=8, engine="interpreted")
    journeys = [few.fight(number) for number in range(8)]
    assert sum(each.result == "won" for each in journeys) == few.wins[0] * 8
    assert sum(each.fight.round for each in journeys) == few.mean_rounds * 8 == few.measures["Hero.turns"] * 8


def test_the_stepper_names_it_and_goes_on_from_it():
    panel = wb.stepper(*day())
    roll(panel, "3")
    assert "Chase, round 2" in shown(panel)
    roll(panel, "4")
    button(panel, "On to: Orc").click()
    assert panel.journey.part == 1


def test_a_game_with_no_attack_has_no_odds_and_no_talk_of_fights_or_falls():
    rules, roster = starter("pool")
    with pytest.raises(wb.BadInput, match="has no attack"):
        wb.odds(rules, roster["Burglar"])
    calm, crew = rules.replace(pushing=False), list(roster.values())
    result = wb.simulate(calm, crew, fights=20, engine="interpreted")
    said = f"{result} {result.figures} {wb.compare(calm, calm.replace(job=2), crew, fights=20, engine='interpreted')}"
    assert "20 scenes" in said
    assert [word for word in ("fight", "down") if word in said] == []


def test_the_starters_heat_goes_from_the_job_into_the_getaway():
    rules, _ = starter("pool")
    journey = wb.Journey(rules.replace(alarm=24, job=2), wb.load_game("pool").night, seed=1)
    journey.fight.set("scene", "heat", 5)
    heat = journey.fight.finish().scene.heat
    getaway = journey.go_on()
    assert getaway.question.fighter == "Game master"
    getaway.answer("roadblock")
    assert (getaway.scene.heat, getaway.question.prompt) == (heat - 2, "Burglar rolls 3d6 for running")


@pytest.mark.slow
def test_a_kit_can_play_the_starters_night(home):
    starter("pool")
    text = 'import workbench as wb\nencounters = {"Night": wb.load_game("pool").night}'
    (home / "night.py").write_text(text, encoding="utf-8")
    assert "night.py" in "".join(bundle_files(recipe_for("pool", encounters=["night.py"]), home, []).game_files)


@pytest.mark.slow
def test_both_engines_play_the_starters_night_alike():
    rules, _ = starter("pool")
    night = wb.load_game("pool").night
    plain, fast = (wb.simulate(rules, night, fights=400, engine=each) for each in ("interpreted", "compiled"))
    assert fast.compiled, fast.note
    assert fast.scenes.table.ends_here.min() > 0
    pd.testing.assert_frame_equal(fast.scenes.table, plain.scenes.table, check_exact=True)
    pd.testing.assert_frame_equal(fast.figures.table, plain.figures.table, check_exact=True)
