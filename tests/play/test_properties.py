"""What must hold in any fight, under any rules."""

import random
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.scripting import BOB, FAIR, state
from workbench.core import Table
from workbench.games import matrix, supers
from workbench.workspace.check_game import _random_sheet, _random_variant

GAMES = pytest.mark.parametrize("game", [matrix, supers], ids=["matrix", "supers"])
SEEDS = st.integers(0, 2**32)


def random_fight(game, seed):
    generator = random.Random(seed)
    rules = _random_variant(game.Rules(), generator).replace(max_rounds=8)
    sides = [
        [
            _random_sheet(rules, generator.choice([*game.roster.values()]), generator)
            for _ in range(generator.randint(1, 2))
        ]
        for _ in range(generator.randint(2, 3))
    ]
    return wb.Fight(rules, *sides, seed=seed, log="playtest-logs"), generator


@GAMES
@given(SEEDS)
def test_every_fight_stops_and_no_stage_or_ap_goes_below_nought(game, seed):
    fight = random_fight(game, seed)[0].finish()
    assert fight.result in ("won", "draw", "unfinished")
    assert fight.round <= 8
    for line in fight.view.lines:
        if line["kind"] == "round" or (line["kind"] == "event" and line["topic"] in ("damage", "AP", "spend")):
            assert all(
                value >= 0 for name, value in line.items() if isinstance(value, int) and name not in ("roll", "bonus")
            )


@GAMES
@given(SEEDS)
def test_a_hit_never_improves_anyone(game, seed):
    fight, _ = random_fight(game, seed)
    table = Table(fight._journal.lineup.book, fight.rules, fight.fighters, key=seed)
    attacker, target = table.fighters[0], table.fighters[-1]
    harm = []
    for _ in range(4):
        harm.append([table._book.card(fight.rules, each).harm for each in table.fighters])
        table._book.attack(fight.rules, table, attacker, target)
    assert all(after >= before for pair in pairwise(harm) for before, after in zip(*pair, strict=True))


@pytest.mark.slow
@GAMES
@settings(max_examples=20)
@given(SEEDS)
def test_undo_and_redo_reach_every_earlier_state_whatever_the_game_master_said(game, seed):
    fight, generator = random_fight(game, seed)
    states = [state(fight)]
    for _ in range(50):
        who = generator.choice(fight.fighters)
        is_gone = who.left or f"{who.name} leaves the fight" in fight.view.waiting
        words = [
            (fight.modify, who, 1),
            (fight.add_dice, who, generator.choice([-4, -1, 2])),
            (fight.set, who, "stun" if game is matrix else "health", generator.randint(0, 12)),
            (fight.change_side, who, generator.randint(0, 1)),
            (fight.change_side, who, who.side) if is_gone else (fight.remove, who),
            (fight.add, generator.choice(list(game.roster.values())), 1),
            (
                fight.change_rules,
                fight.rules.replace(ties="attacker" if fight.view.latest_rules.ties == "defender" else "defender"),
            ),
        ]
        say, *arguments = generator.choice(words) if generator.random() < 0.2 or not fight.question else (fight.auto,)
        past = [line for line in fight.view.lines if line["kind"] in ("event", "roll", "choice")]
        say(*arguments)
        assert [line for line in fight.view.lines if line["kind"] in ("event", "roll", "choice")][: len(past)] == past
        states.append(state(fight))
    back = generator.randint(1, 50)
    fight.undo(back)
    assert state(fight) == states[-1 - back]
    fight.redo(back)
    assert state(fight) == states[-1]
    assert state(wb.Fight.resume(fight.path)) == states[-1]


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "sheet"), [(matrix.Rules(), FAIR), (supers.Rules(), BOB)], ids=["matrix", "supers"])
def test_three_equal_fighters_win_equally(rules, sheet):
    result = wb.simulate(rules, sheet, sheet, sheet, fights=2_400, engine="interpreted")
    assert all(abs(wins - 1 / 3) < 0.035 for wins in result.wins)


@given(st.integers(0, 80), st.integers(0, 30), st.integers(0, 30), st.integers(0, 30))
def test_three_stages_of_armor_equal_one_soak_number(dealt, converts, absorbs, hardness):
    rules = supers.Rules(armors=[supers.Armor(name="suit", covers=["torso"], severe=converts, absorbs=absorbs)])
    target = wb.Fight(rules, BOB, BOB.replace(armor=["suit"], hardness=hardness)).fighters[1]
    assert supers.soak(rules, target, "torso", "Severe", dealt).through == max(
        0, dealt - min(converts, absorbs + hardness)
    )
