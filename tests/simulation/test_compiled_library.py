"""Sorting by a designer's own order, `**`, `zip(*rows)`, caches and pieces that are made in play."""

import random

import pytest

from tests.simulation.test_compiled_remedies import game_of
from workbench.core.lineup import Lineup
from workbench.simulation.compiler.blockers import blockers
from workbench.simulation.compiler.syntax.library import python_sort
from workbench.simulation.figures.sums import Sums


def sorted_at_random(sort, seed):
    """Gives every comparison that a sort makes, and its result, when some of the answers are lies."""
    chance, asked = random.Random(seed), []
    count, lies, top = chance.choice([0, 1, 2, 3, 5, 9, python_sort.LONGEST]), chance.choice([0, 0.3]), seed % 9 + 1

    class Key:
        def __init__(self, at):
            self.at, self.size = at, chance.randrange(top)

        def __lt__(self, other):
            asked.append((self.at, other.at))
            return (self.size < other.size) != (chance.random() < lies)

    sort(items := list(range(count)), [Key(at) for at in items], seed % 2 == 0)
    return asked, items


def test_the_sort_asks_just_what_this_python_asks():
    def usual(items, keys, reverse):
        items.sort(key=keys.__getitem__, reverse=reverse)

    for seed in range(400):
        assert sorted_at_random(python_sort.sort, seed) == sorted_at_random(usual, seed)


CACHED = """
@functools.cache
def same(value): return value
@functools.cache
def listed(value): return [value]
def double"""


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("x = same([roll])", "is cached and is given a list"),
        ("x = same(roll / 2)", "is cached and is given a fraction"),
        ("listed(roll).append(1)", "is cached and gives a list"),
        ("x = double(**{me.name: 1})", "whose keys are not written out"),
        ("x = double(n=1, **{'n': 2})", "gives the argument n twice"),
        ("def inner(): yield roll", "has an inner function that yields"),
        ("x = list(zip(*[{0: roll}]))", "rows that are each a dict"),
    ],
)
def test_what_could_differ_from_python_is_declined(home, line, why):
    (reason,) = blockers(Lineup(*game_of(home, [line], ("\ndef double", CACHED))).book)
    assert why in reason.why


def test_a_figure_that_is_always_zero_is_absent_as_it_is_from_compiled_sums():
    sums, (never, once, balanced) = Sums(), [(0, 0, "", name) for name in "abc"]
    sums.hear({never: 0, once: 0, balanced: 2})
    sums.hear({never: 0, once: 3, balanced: -2})
    assert sums.cells == {once: [3, 9], balanced: [0, 8]}
