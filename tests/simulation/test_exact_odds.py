"""Exact odds share work between paths only where that is certain, and refuse early what is too large."""

# ruff: noqa: E501

from fractions import Fraction

import pytest

import workbench as wb
from tests.tiny import tiny
from workbench.core.errors import TooManyOutcomes
from workbench.games import supers
from workbench.simulation.exact import enumeration

HELPERS = """
SCRATCH = [0]
def spend(me):
    bonus, me.bonus = me.bonus, 0
    return bonus
def d6(table, me): return table.roll(me, "damage", "d6")
def spend_and_roll(table, me):
    me.bonus = 0
    return table.roll(me, "damage", "d6")
KEPT = 0
def keep(amount):
    global KEPT
    KEPT = amount
def clear_and_roll(table, me):
    keep(0)
    return d6(table, me)
def add(one, other): return one + other
def both(table, me):
    yield spend(me)
    yield table.roll(me, "damage", "d6")
def step(job):
    table, me, is_roll = job
    if is_roll:
        return table.roll(me, "damage", "d6")
    return spend(me)
"""
ROLL = 'table.roll(me, "damage", "d6")'
# Each leaves `dealt` as the d4 in me.bonus plus a d6, and has the d4 somewhere out of sight while the d6 is rolled.
HIDING_PLACES = {
    "an operand": f"dealt = spend(me) + {ROLL}",
    "a caller's operand": "dealt = me.bonus + spend_and_roll(table, me)",
    "an argument": f"dealt = add(spend(me), {ROLL})",
    "a keyword": f"dealt = add(other=spend(me), one={ROLL})",
    "an operand that the roll's arguments outdate": 'dealt = me.bonus + table.roll(me, "d", "d6", spend(me) * 0 + 1)',
    "a property": f"dealt = me.spent + {ROLL}",
    "a tuple": f"dealt = sum((spend(me), {ROLL}))",
    "an augmented target": "me.bonus += spend_and_roll(table, me)\ndealt = me.bonus",
    "a value being assigned": f"box = dict()\nbox[{ROLL}] = spend(me)\ndealt = sum(box.popitem())",
    "a variable set again": f"x = spend(me)\ndealt = x + (x := 0) + {ROLL}",
    "a loop's iterator": f"dealt = 0\nfor x in (None, spend(me)):\n    dealt += x or {ROLL}",
    "an earlier line of a loop": f"x, dealt = spend(me), 0\nwhile True:\n    if dealt:\n        dealt += x\n        break\n    dealt = {ROLL}",
    "a comprehension": f"dealt = sum([x or {ROLL} for x in (spend(me), 0)])",
    "a generator": "dealt = sum(both(table, me))",
    "a builtin": "jobs = (table, me, False), (table, me, True)\ndealt = sum(map(step, jobs))",
    "a closure": f"x = spend(me)\ndef more(y): return x + y\ndealt = more({ROLL})",
    "a closure's variable": f"x = spend(me)\ndef roll():\n    nonlocal x\n    x = 0\n    return {ROLL}\ndealt = x + roll()",
    "a global": f"SCRATCH[0] = spend(me)\ndealt = {ROLL}\ndealt += SCRATCH[0]",
    "a global that is cleared": "keep(spend(me))\ndealt = KEPT + clear_and_roll(table, me)",
    "the table": f"table.round = spend(me)\ndealt = {ROLL}\ndealt += table.round",
    "locals()": f"x = spend(me)\ndealt = {ROLL}\ndealt += locals()['x']",
    "a value's type": f"x = (1, True, 1.0, '1')[spend(me) - 1]\ndealt = {ROLL}\ndealt += [int, bool, float, str].index(type(x)) + 1",
    "which lists are the same": f"a = [[0], [0], [0], [0]]\nb = a[spend(me) - 1]\ndealt = {ROLL}\nb[0] = 1\ndealt += a.index([1]) + 1",
    "a swallowed exception": f"try:\n    dealt = {ROLL}\nexcept:\n    dealt = 0\ndealt += me.bonus",
}  # fmt: skip


def odds_of(lines):
    game, hero, orc = tiny(
        top=HELPERS,
        fighter="spent = property(spend)",
        before=lines.replace("\n", "\n    "),
        damage="dealt",
    )
    return wb.odds(game.Rules(), orc, hero)


@pytest.fixture
def runs(monkeypatch):
    """Collects an item for each run of the rule, and fails the test if there come to be many."""
    paths, restore = [], enumeration.Start.restore

    def counted(start):
        paths.append(start)
        if len(paths) > 8_000:
            pytest.fail("too many runs")
        return restore(start)

    monkeypatch.setattr(enumeration.Start, "restore", counted)
    return paths


@pytest.mark.parametrize("place", HIDING_PLACES)
def test_paths_that_differ_in_a_value_out_of_sight_are_kept_apart(place):
    found = odds_of('me.bonus = table.roll(me, "charge", "d4")\n' + HIDING_PLACES[place])
    assert found.damage == wb.odds("d4+d6").chances


@pytest.mark.parametrize(
    "last", [f"dealt = me.bonus + {ROLL}", "dealt = max(0, d6(table, me))", f"dealt = 0; dealt += {ROLL}"]
)
def test_paths_that_go_on_alike_are_shared(last, runs):
    assert odds_of(f'table.roll(me, "unused", "d20")\n{last}').mean_damage == Fraction(7, 2)
    assert len(runs) < 20 * 6 / 2


def test_a_stock_attack_shares_its_damage_roll(runs):
    wb.odds(supers.Rules(), supers.roster["Blaster"], supers.roster["Brick"])
    assert len(runs) < 400


@pytest.mark.parametrize(
    "lines",
    [
        f"dealt = sum({ROLL} for _ in range(8))",
        'dealt = sum(table.roll(me, "coin", "d2") for _ in range(30))',
        "\n".join(f'{name} = table.roll(me, "x", "d20")' for name in "abcde") + "\ndealt = a * b + c * d - e",
        pytest.param('dealt = sum(table.throw(me, "pool", "d20", 10).faces)', marks=pytest.mark.slow),
    ],
)
def test_far_too_many_paths_are_refused_after_few_runs(lines, runs):
    with pytest.raises(TooManyOutcomes, match="use simulate"):
        odds_of(lines)


def test_many_paths_within_the_limit_are_answered(monkeypatch):
    monkeypatch.setattr(enumeration, "MOST_RUNS", 2_500)  # it takes 2,380
    assert odds_of('dealt = sum(table.roll(me, "x", "d13") for _ in range(3))').mean_damage == 21


def test_many_rolls_that_merge_are_not_taken_for_many_paths():
    assert odds_of("dealt = 0" + '\ndealt += table.roll(me, "x", "d10")' * 8).mean_damage == 44
