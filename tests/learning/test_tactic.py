"""A learned tactic is a tactic: the same at every table, in every analysis, and saved as data."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import workbench as wb
from tests.pieces import starter
from workbench.analysis.learned.experiment import Experiment
from workbench.core.lineup import Lineup
from workbench.games import matrix, supers
from workbench.simulation.compiling import build_of

SAVED = Path(__file__).parents[1] / "frozen" / "tactic-1.json"
FAIR = matrix.Character(name="Fair", physique=4, unarmed=4, quickness=4)
GOOD = FAIR.replace(name="Good", tactic="learned")


@pytest.fixture(scope="module")
def rules():
    return matrix.Rules().with_tactic(wb.load_tactic(SAVED))


def wayward(rules, *sides):
    """Rules and sides with a tactic of random weights, whose choices hang on everything that it notices."""
    experiment = Experiment(rules, sides, 0, {}, "most", (), "learned", 1, "interpreted", 1)
    experiment.prepare(10)
    weights, heads = experiment.network().numbers()
    return experiment.seated(
        experiment.tactic((weights, heads + np.random.default_rng(1).integers(-60, 60, heads.shape)))
    )


def party_day():
    rules, roster = starter("d20")
    party = [roster[name] for name in ("Fighter", "Cleric", "Wizard")]
    foes = [roster["Goblin"], roster["Archer"]]
    return rules, wb.Adventure(party, foes, wb.load_game("d20").short_rest, [roster["Ogre"], *foes])


def heist():
    rules, roster = starter("pool")
    return rules, list(roster.values())


def heroes():
    sheets = list(supers.roster.values())
    return supers.Rules(), sheets[3:6], sheets[6:]


@pytest.mark.slow
@pytest.mark.parametrize("matchup", [party_day, heist, heroes])
def test_it_plays_alike_compiled_interpreted_and_stepped(matchup):
    rules, sides = wayward(*(given := matchup()))
    plain = wb.simulate(rules, *sides, fights=30, engine="interpreted")
    assert not plain.table.equals(wb.simulate(*given, fights=30, engine="interpreted").table)
    for number in range(3):
        stepped, table = plain.fight(number), plain.tally.runner.play(number)
        ended = getattr(stepped, "fight", stepped)._table
        assert (ended.round, ended._draws) == (table.round, table._draws)
    compiled = wb.simulate(rules, *sides, fights=30, engine="compiled")
    assert compiled.compiled and compiled.table.equals(plain.table) and compiled.fighters.equals(plain.fighters)


@pytest.mark.slow
def test_a_saved_tactic_plays_as_it_always_has(rules):
    result = wb.simulate(rules, GOOD, FAIR, engine="compiled")
    assert result.wins[0] == 0.68647 and result.compiled


@pytest.mark.slow
def test_other_weights_do_not_compile_again_and_unused_ones_cost_nothing(rules):
    wb.simulate(rules, GOOD, FAIR, fights=5, engine="compiled")
    other, sides = wayward(matrix.Rules(attack_cost=3), [FAIR, FAIR], matrix.roster["Adept"])
    assert build_of(Lineup(other, sides).book)[0] is build_of(Lineup(rules, [GOOD, FAIR]).book)[0]
    assert Lineup(rules, [FAIR, FAIR]).book.table_extension is None


@pytest.mark.slow
def test_it_works_in_other_analyses_and_says_when_the_rules_have_changed(rules):
    current = rules.with_tactic(wb.load_tactic(SAVED).with_parts(version=matrix.Rules().version))
    assert wb.simulate(current, GOOD, FAIR, fights=20).note == ""
    changed = current.replace(boost_cost=0)
    for result in (
        wb.compare(current, changed, GOOD, FAIR, fights=20),
        wb.odds(changed, GOOD, FAIR),
        wb.sweep(current, GOOD, FAIR, vary={"boost_cost": [0, 1]}, fights=20),
        wb.round_robin(changed, [GOOD, FAIR], fights=20),
    ):
        assert "rules have changed since the tactic 'learned' was learned" in result.note
    assert "rules have changed" in wb.Fight(changed, GOOD, FAIR).view.stale[0]
    assert "learned" in wb.round_robin(rules, FAIR, fights=2).standings


def test_it_hints_in_the_stepper_from_the_dice_as_typed_and_its_log_resumes(rules, home):
    def hint(*rolls):
        fight = wb.Fight(rules, GOOD, FAIR, seed=1, log="playtest-logs")
        for roll in rolls:
            fight.answer(roll)
        while fight.question.fighter != "Good":
            fight.auto()
        return fight, (fight.question.fighter, fight.question.topic, fight.question.suggested)

    hints = {hint(mine, theirs)[1] for mine in (-3, -2, -1) for theirs in (0, 1, 2)}
    assert len({each for each in hints if each[:2] == ("Good", "defence")}) > 1
    fight = hint(0, 1)[0]
    with pytest.raises(wb.BadInput, match="needs the learned tactic learned"):
        wb.Fight.resume(fight.path)
    assert wb.Fight.resume(fight.path, rules).question == fight.question
    assert wb.replay(fight.finish().path, rules).verdict == "same"


def test_a_newcomer_may_be_the_first_to_have_it(rules):
    def choices(tactic):
        fight = wb.Fight(rules, FAIR, [FAIR] * 2, seed=1)
        fight.add(GOOD.replace(tactic=tactic), 0)
        return [line["choice"] for line in fight.finish().view.lines if line["kind"] == "choice"]

    assert choices("learned") != choices("steady")


def test_playing_it_needs_neither_numpy_nor_numba():
    code = f"""
import sys
sys.modules.update(numpy=None, numba=None, scipy=None, pandas=None)
import workbench as wb
from workbench.games.matrix import Character, Rules
print(wb.Fight(Rules().with_tactic(wb.load_tactic({str(SAVED)!r})), {GOOD!r}, {FAIR!r}, seed=1).finish().result)
"""
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", timeout=120)
    assert ran.stdout == "won\n"


def test_it_is_saved_and_loaded_whole(rules):
    tactic = wb.load_tactic(SAVED).named("sly")
    assert wb.load_tactic(tactic.save("tactics/sly.json")) == tactic != wb.load_tactic(SAVED)
    assert rules.with_tactic(tactic).version != rules.version
    with pytest.raises(wb.BadInput, match="learned for 'matrix', not 'supers'"):
        supers.Rules().with_tactic(tactic)
    with pytest.raises(wb.BadInput, match="builds on the tactic 'sneaky'"):
        rules.with_tactic(tactic.with_parts(scripts={"": "sneaky"}))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": 3}, "newer workbench"),
        ({"format": None}, "not a saved tactic"),
        ({"weights": []}, "do not match"),
        ({"heads": [[0.5] * 34]}, "heads"),
        ({"scripts": {}}, "scripts"),
        ({"senses": [["me", "value", "__class__", "", 0, 0, 1, 1, 26]]}, "a sense"),
        ({"senses": [["table", "roll", "", "", 7, 0, 1, 1, 26]]}, "a sense"),
        ({"code": "print()"}, "code"),
        ("[1, 2", "damaged"),
    ],
)
def test_a_damaged_file_is_refused(change, words):
    text = change if isinstance(change, str) else json.dumps(json.loads(SAVED.read_bytes()) | change)
    Path("bad.json").write_text(text, encoding="utf-8")
    with pytest.raises(wb.BadInput, match=f"bad.json: .*{words}"):
        wb.load_tactic("bad.json")
