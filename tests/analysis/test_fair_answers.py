"""Answers keep to one side, to legal sheets and to the game's own rules, and every analysis takes the same settings."""

import re
import warnings
from contextlib import nullcontext

import pytest

import workbench as wb
from tests.tiny import tiny
from workbench.simulation.runner import Runner

DIE = {
    "fighter": "sides: int",
    "top": 'DIE = dict((n, "d%d" % n) for n in range(4, 13))',
    "damage": 'table.roll(me, "damage", DIE[me.sides])',
}
RANK = 'rank: int = level("Rank", default=2, low=1, high=10)\n    '
BUDGET = "def budget(rules, sheet): return Budget((sheet.sides - 4) // 2, sheet.rank)\n"
WAYS_TO_FORBID_A_D7 = {
    "review": {
        "sheet": RANK + 'sides: int = level("Die", default=6, low=4, high=12)',
        "more": BUDGET + 'def review(rules, sheet): return [Remark("No such die")] if sheet.sides % 2 else []',
        "game": "budget=budget, review=review",
    },
    "steps": {
        "sheet": RANK + 'sides: int = level("Die", default=6, steps=(4, 6, 8, 10, 12))',
        "more": BUDGET,
        "game": "budget=budget",
    },
}
either_way = pytest.mark.parametrize("way", WAYS_TO_FORBID_A_D7)
CHOICE = 'table.choose(me, "stance", "high", dict(high=True, low=True))'


def ranked(way):
    game, _, orc = tiny(**DIE, **WAYS_TO_FORBID_A_D7[way])
    return game.Rules(), orc


@either_way
def test_a_build_search_keeps_to_the_budget_given(way):
    found = wb.search_builds(*ranked(way), starts=1, fights=40, hold=["hp"])
    assert (found.best[0].rank, found.best[0].sides) == (2, 8)
    assert "rank" in found.held
    assert "The budget depends on rank" in found.note


def test_a_build_search_may_be_told_to_raise_the_budget():
    best = wb.search_builds(*ranked("steps"), starts=1, fights=40, hold=["hp"], also=["rank"]).best[0]
    assert best.sides == 12


@either_way
def test_a_point_buys_the_next_legal_step(way):
    rules, orc = ranked(way)
    values = wb.point_values(rules, orc, fights=50)
    assert values.fight(0, at="sides").fighters[0].sides == 8
    assert values.note == "The level that was priced is sides from 6 to 8."
    at_top = wb.point_values(rules, orc.replace(sides=12, rank=4), fights=50)
    assert at_top.fight(0, at="sides").fighters[0].sides == 10


def test_a_point_that_can_buy_nothing_legal_says_so():
    review = 'def review(rules, sheet): return [Remark("Ten exactly")] * (sheet.hp != 10)'
    game, _, orc = tiny(more=review, game="review=review")
    assert "Orc is illegal with HP 11" in wb.point_values(game.Rules(), orc, fights=20).note


def test_sweeps_and_tuning_keep_to_the_steps():
    rules, orc = ranked("steps")
    for ask in (wb.sweep, lambda *given, **more: wb.tune(*given, target=0.5, **more)):
        with pytest.raises(wb.BadInput, match="sides is 5, but must be one of 4, 6, 8, 10, 12"):
            ask(rules, orc, orc, vary={"sides": range(4, 13)}, fights=20)
    note = wb.sweep(rules, orc, orc.replace(name="Foe"), vary={"sides": (6, 8, 10)}, fights=20).note
    assert note.startswith("Orc is illegal with sides at 10")


def beside_simulation(rules, me, foe, **more):
    wb.Fight(rules, me, foe, seed=1, log="logs").finish()
    return wb.analyse("logs").beside_simulation(**more)


ANALYSES = {
    "simulate": wb.simulate,
    "compare": lambda rules, *sides, **more: wb.compare(rules, rules.replace(die="d8"), *sides, **more),
    "sweep": lambda *given, **more: wb.sweep(*given, vary={"die": ["d6", "d8"]}, **more),
    "tune": lambda *given, **more: wb.tune(*given, vary={"die": ["d6", "d8"]}, target=0.5, **more),
    "rank_rulings": lambda rules, *sides, **more: wb.rank_rulings(rules, sides, **more),
    "point_values": wb.point_values,
    "round_robin": lambda rules, *sides, **more: wb.round_robin(rules, sides, **more),
    "search_builds": lambda rules, me, foe, **more: wb.search_builds(rules, me, starts=1, **more),
    "learn": wb.learn,
    "option_values": wb.option_values,
    "beside_simulation": beside_simulation,
}


@pytest.mark.parametrize("name", ANALYSES)
def test_every_analysis_takes_the_engine_and_threads_and_names_an_illegal_sheet(name, monkeypatch):
    review = 'def review(rules, sheet): return [Remark("Too tough.")] * (sheet.hp > 11)'
    game, hero, orc = tiny(
        rules='spare: bool = filled(True, "Unused")', before=CHOICE, more=review, game="review=review"
    )
    given, seen, as_usual = (game.Rules(), hero.replace(hp=12), orc), set(), Runner.batches

    def batches(runner, *args, **kwargs):
        seen.add((runner.engine, runner.threads))
        return as_usual(runner, *args, **kwargs)

    monkeypatch.setattr(Runner, "batches", batches)
    note = ANALYSES[name](*given, fights=20, engine="interpreted", threads=7).note
    assert seen == {("interpreted", 7)}
    assert note.count("Hero is illegal") == note.count("Too tough.") == 1
    assert "Orc is illegal" not in note
    with pytest.raises(wb.BadInput, match="engine"):
        ANALYSES[name](*given, fights=20, engine="steam")


def hp_left(rules, table):
    return table.fighters[0].hp


@pytest.mark.parametrize("name", ["sweep", "learn", "option_values"])
def test_measures_works_wherever_measure_does(name):
    game, hero, orc = tiny(before=CHOICE)
    ask = lambda **more: ANALYSES[name](game.Rules(), hero, orc, fights=20, **more)  # noqa: E731
    expected = ask(measure=hp_left)
    assert "HP left" in expected.sentence
    for measures in (hp_left, [hp_left]):
        assert ask(measures=measures).table.equals(expected.table)
    with nullcontext() if name == "sweep" else pytest.raises(wb.BadInput, match="aims at one measure"):
        both = ask(measures={"health": hp_left, "rounds": "rounds"})
        assert list(both.table.health) == list(expected.table.hp_left)
        assert list(both.table.rounds) == list(ask(measure="rounds").table.rounds)
        assert (both.table.rounds_low < both.table.rounds_high).all()
        assert "The mean number of rounds runs from" in both.sentence


def test_compare_keeps_to_the_first_side():
    """More hit points also end fewer fights in time, so the foe's loss is larger than the hero's gain."""
    game, hero, orc = tiny()
    rules, hero = game.Rules(max_rounds=3), hero.replace(hp=4)
    result = wb.compare(rules, hero, orc, vary={"Hero.hp": [4, 9, 30]}, fights=400)
    changes = result.table.dropna().pivot(index="rules", columns="measure", values="difference")
    assert (-changes["Orc wins"] > changes["Hero wins"]).all()
    assert result.sentence.count("raises “Hero wins” by ") == 2
    assert "Orc wins" not in result.sentence


def test_compare_gives_no_sign_to_a_rivals_change():
    game, _, orc = tiny()
    weakling, troll = orc.replace(name="Weakling", hp=1), orc.replace(name="Troll")
    result = wb.compare(game.Rules(), weakling, orc, troll, vary={"Troll.hp": [100]}, fights=200)
    assert re.search(
        "does not detectably move “Weakling wins” and (lowers “Orc wins”|raises “Troll wins”) by [0-9]",
        result.sentence,
    )


def test_the_round_limit_is_listed_only_if_the_game_declares_it():
    game, hero, orc = tiny(rules='edge: int = filled(1, "Unused", 0, 5)')
    rules = game.Rules()
    assert list(wb.reference(rules).table.rule) == ["die", "edge"]
    assert list(wb.reference(rules.replace(max_rounds=9)).table.rule) == ["die", "edge", "max_rounds"]
    assert list(wb.reference(rules, "max_rounds").table.value) == ["50"]
    assert set(wb.rank_rulings(rules, [hero, orc], fights=20).table.rule) == {"edge"}

    game, hero, orc = tiny(rules='max_rounds: int = filled(3, "Until dawn", 1, 9)')
    assert "max_rounds" in list(wb.reference(game.Rules()).table.rule)
    assert set(wb.rank_rulings(game.Rules(), [hero, orc], fights=20).table.rule) == {"max_rounds"}


def test_a_game_with_no_rulings_has_nothing_to_rank():
    game, hero, orc = tiny()
    result = wb.rank_rulings(game.Rules(), [hero, orc], fights=20)
    assert result.table.empty
    assert "nothing to rank" in result.to_html()


@pytest.mark.parametrize("before", [CHOICE, ""], ids=["an idle choice", "no choice"])
def test_a_learner_that_kept_the_script_still_has_a_fight(before):
    game, hero, orc = tiny(before=before)
    learned = wb.learn(game.Rules(), hero, orc, fights=20)
    assert not learned.is_better
    with warnings.catch_warnings(action="error"):
        assert learned.fight().story == learned.fight(scripted=True).story == learned.advice.fight().story
    assert learned.fight().winner == 0


def test_option_values_says_when_it_cannot_tell():
    game, _, orc = tiny(before=CHOICE)
    values = wb.option_values(game.Rules(), orc, orc, fights=30)
    assert set(values.table.verdict) == {"cannot tell"}
    assert values.undecided == ["stance: high", "stance: low"]
    assert not values.dead + values.always_right
    assert "It cannot tell about" in values.sentence
    assert "uncertain by up to ±" in values.note
