"""What a learner finds, what it cannot know, and what it says."""

import os
from functools import cache

import pytest

import workbench as wb
from tests.learning.games import race
from workbench.analysis.display import charts
from workbench.analysis.display.progress import PlainPython
from workbench.analysis.learned.experiment import Experiment
from workbench.training import practice_runner
from workbench.training.network import Network

GUESS = """
    {before}
    guess = table.choose(me, "guess", "low", {{"low": True, "high": True}})
    {after}
    me.score += 4 * ((guess == "high") == ({coin} == 2))
"""
# There is one charm for the day. It beats anyone, and only the Fox needs beating.
SAVING = """
    if me.seat == 0:
        is_used = table.choose(me, "charm", "use", {"use": not me.marks, "save": True}) == "use"
        me.marks |= {"used": 1} if is_used else {}
        (me if is_used or foe.name != "Fox" else foe).score = 12
"""
TOSS = "table.roll(me, 'coin', 'd2')"


@cache
def planted():
    rules, hare, tortoise = race()
    return rules, hare, tortoise, wb.learn(rules, tortoise, hare, side=1, fights=20_000)


@cache
def best_race():
    """The most that the second runner can win against one who walks and keeps, worked out exactly."""

    @cache
    def chance(mine, theirs):
        def after(roll, ahead):
            return 1 if mine + roll + 1 >= 12 else chance(mine + roll + 1, ahead)

        def my_turn(ahead):
            values = [after(roll, ahead) for roll in range(1, 7)]
            return sum(max(value, sum(values) / 6) for value in values) / 6

        return sum(my_turn(theirs + roll) for roll in range(1, 7) if theirs + roll < 12) / 6

    return chance(0, 0)


@pytest.mark.slow
def test_it_finds_nearly_all_of_the_possible_gain_and_no_more():
    rules, hare, tortoise, learned = planted()
    wins = wb.simulate(learned.rules, *learned.sides, seed=5).wins[1]
    scripted = wb.simulate(rules, tortoise, hare).wins[1]
    assert scripted + 0.93 * (best_race() - scripted) < wins and wins.low < best_race()
    assert learned.wins == wb.simulate(learned.rules, tortoise, hare.replace(tactic="learned"), fights=2_000).wins[1]
    assert learned.is_better and learned.gain == pytest.approx(learned.wins - learned.scripted)
    assert list(learned.curve.trained.iloc[[0, -1]]) == [0, 20_000] and "against Tortoise (steady)" in learned.sentence
    assert charts.png(learned._draw).startswith(b"\x89PNG")


@pytest.mark.slow
def test_advice_names_the_planted_option_and_can_be_played():
    *_, learned = planted()
    advice = learned.advice
    assert "Move: always choose “leap”." in advice.lines and len(advice.lines) <= 8
    assert any(line.startswith("Again: if") and "pace roll is at most" in line for line in advice.lines)
    assert advice.kept > 0.8 and advice.wins == wb.simulate(advice.rules, *advice.sides, fights=2_000).wins[1]
    for result in (learned, advice):
        assert (result.fight().winner, result.fight(scripted=True).winner) == (1, 0)


@pytest.mark.slow
def test_options_are_told_apart():
    values = wb.option_values(planted()[-1])
    table = values.table.set_index("option")
    assert (values.always_right, values.dead) == (["move: leap"], ["move: walk", "move: nap"])
    assert values.situational == ["again: keep", "again: reroll"]
    assert table.taken["keep"] + table.taken["reroll"] == pytest.approx(1) and 2 < table.offered["leap"] < 3
    assert list(values.skill.play) == ["random", "scripted", "learned"] and values.skill.value.is_monotonic_increasing
    assert charts.png(values._draw).startswith(b"\x89PNG")


@pytest.mark.slow
def test_when_both_sides_learn_little_is_left_to_take():
    rules, hare, tortoise, alone = planted()
    both = wb.learn(rules, tortoise, hare, side="all", fights=6_000)
    assert [side.tactic for side in both.sides] == ["learned"] * 2
    assert 1 - both.wins < alone.wins - 0.2 and both.simulation.mean_rounds < 2.6
    assert len(both.left_to_take) == 2 and max(both.left_to_take) < 0.03
    with pytest.raises(wb.BadInput, match="one side"):
        _ = both.advice


@pytest.mark.slow
def test_it_aims_at_a_measure():
    rules, hare, tortoise, _ = planted()
    slow = wb.learn(rules, hare, tortoise, measure="Hare.score", aim="least", fights=3_000)
    assert slow.value < 0.1 < 9 < slow.scripted and "brings “Hare's score” to" in slow.sentence
    assert slow.players.startswith("Played by a learner (Hare) and the script “")

    def leaps(rules, table):
        return table.fighters[0].score - 100 * table.round

    quick = wb.learn(rules, hare, tortoise, measure=leaps, fights=600, engine="interpreted")
    assert quick.is_better and quick.simulation.measures["leaps"] == quick.value > quick.scripted + 20


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "after", "coin", "hidden", "can_know"),
    [
        (f"coin = {TOSS}", "", "coin", [], True),
        ("", f"coin = {TOSS}", "coin", [], False),
        (f"foe.bluff = {TOSS}; table.goes_on()", "", "foe.bluff", [], True),
        (f"foe.bluff = {TOSS}; table.goes_on()", "", "foe.bluff", ["bluff"], False),
        (f"foe._secret = {TOSS}; table.goes_on()", "", "foe._secret", [], False),
        (f"foe.marks['seen'] = {TOSS}; table.goes_on()", "", "foe.marks['seen']", [], True),
    ],
)
def test_it_knows_what_a_player_would_and_otherwise_keeps_the_script(before, after, coin, hidden, can_know):
    rules, hare, tortoise = race(GUESS.format(before=before, after=after, coin=coin))
    learned = wb.learn(rules, hare, tortoise, fights=400, hidden=hidden, engine="interpreted")
    assert learned.is_better == can_know
    if can_know:
        assert learned.wins > 0.9
    else:
        assert learned.wins == learned.scripted == wb.simulate(rules, hare, tortoise, fights=400).wins[0]
        assert "found nothing better" in learned.sentence and learned.advice.lines == []


@pytest.mark.slow
def test_it_learns_the_same_compiled_and_on_other_cores(monkeypatch):
    rules, hare, tortoise, _ = planted()
    here, played_here = [], practice_runner.play_practice
    monkeypatch.setattr(practice_runner, "play_practice", lambda *given: here.append(1) or played_here(*given))
    compiled = wb.learn(rules, hare, tortoise, fights=1_100, threads=3)
    with pytest.warns(PlainPython, match="Expect this to take .* in plain Python"):
        plain = wb.learn(rules, hare, tortoise, fights=1_100, engine="interpreted")
    assert compiled.simulation.compiled and not plain.simulation.compiled
    assert compiled.tactic == plain.tactic and compiled.is_better
    assert not here or os.cpu_count() == 1


def test_an_interrupt_keeps_the_best_so_far(monkeypatch):
    rules, hare, tortoise, _ = planted()

    def learn(network, session, left, passes, as_usual=Network.learn):
        if left < 0.65:
            raise KeyboardInterrupt
        as_usual(network, session, left, passes)

    monkeypatch.setattr(Network, "learn", learn)
    learned = wb.learn(rules, hare, tortoise, fights=10_000)
    assert learned.is_better and 3_000 < learned.fights < 4_000 and "interrupted" in learned.note


@pytest.mark.slow
def test_it_saves_for_a_later_scene_of_an_adventure():
    rules, hare, tortoise = race(SAVING)
    day = wb.Adventure(hare, tortoise, tortoise.replace(name="Fox"))
    learned = wb.learn(rules, day, fights=1_000, engine="interpreted")
    assert learned.scripted == 0 and learned.wins == 1 == wb.simulate(learned.rules, *learned.sides, fights=9).wins[0]
    assert learned.fight().fight.winner == 0


def test_a_game_with_no_tactic_works_everywhere():
    race()
    assert wb.check_game("race", fights=2)


def test_with_no_choice_there_is_nothing_to_learn():
    rules, hare, tortoise = race("    me.score += table.roll(me, 'pace', 'd6')")
    assert "no choice to make" in wb.learn(rules, hare, tortoise, fights=100).sentence
    with pytest.raises(wb.BadInput, match="no options to value"):
        wb.option_values(rules, hare, tortoise, fights=100)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"side": 2}, "side is 2"),
        ({"side": "both"}, '"all"'),
        ({"fights": 0}, "fights is 0"),
        ({"aim": "least"}, "cannot aim to lose"),
        ({"measure": "luck"}, "no measure called"),
        ({"measure": "Hare.luck", "fights": 20}, "luck"),
        ({"hidden": ["blough"], "fights": 20}, "bluff"),
        ({"hidden": 3}, "hidden is 3"),
        ({"name": "Steady"}, "another name"),
        ({"name": " "}, "1 to 100"),
    ],
)
def test_bad_input_is_refused(given, words):
    with pytest.raises(wb.BadInput, match=words):
        wb.learn(*planted()[:3], **given)


def test_a_short_course_does_not_replace_a_better_tactic_or_any_other_file(home):
    *_, learned = planted()
    again = wb.learn(learned.rules, *learned.sides, side=1, fights=20)
    assert again.tactic == learned.tactic and "its earlier tactic" in again.sentence
    unchanged, sides = learned.experiment.seated(learned.experiment.script)
    assert "a learner" in again.players and "learner" not in wb.simulate(unchanged, *sides, fights=1).players
    (home / "notes.txt").write_text("mine", encoding="utf-8")
    with pytest.raises(wb.BadInput, match="not a saved tactic"):
        again.tactic.save("notes.txt")
    assert again.tactic.save("a.json") == learned.tactic.save("a.json")


@pytest.mark.slow
def test_the_first_course_in_new_rules_is_like_the_second_and_an_unused_tactic_is_no_change():
    rules, hare, tortoise = race()
    first, second = (wb.learn(rules, tortoise, hare, side=1, fights=200) for _ in range(2))
    assert (first.training_run.network.numbers()[0] == second.training_run.network.numbers()[0]).all()

    class Idle(next(iter(rules.tactics.values()))):
        pass

    assert not first.tactic.note(first.rules.with_tactic(Idle)) and first.tactic.note(rules.replace(max_rounds=9))


@pytest.mark.parametrize("method", ["measured", "practice_for"])
def test_an_interrupt_after_training_keeps_what_was_learned(monkeypatch, method):
    real, calls = getattr(Experiment, method), []

    def interrupted(*given, **named):
        calls.append(1)
        if len(calls) == (1 if method == "measured" else 2):
            raise KeyboardInterrupt
        return real(*given, **named)

    monkeypatch.setattr(Experiment, method, interrupted)
    learned = wb.learn(*race(), side="all", fights=200)
    assert learned.fights == 200 and learned.tactic.weights and "interrupted" in learned.note
