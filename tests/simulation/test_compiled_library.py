"""The order of sorts and sets, `**`, `zip(*rows)`, caches, and code that can be only partly translated."""

import itertools
import random

import pytest
from llvmlite import binding

from tests.simulation.test_compiled_remedies import game_of
from workbench.core.lineup import Lineup
from workbench.simulation.compiler.blockers import blockers
from workbench.simulation.compiler.operations import python_set
from workbench.simulation.compiler.queries import RulebookReader
from workbench.simulation.compiler.syntax.library import in_python, python_sort
from workbench.simulation.compiler.translation import Translator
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


def test_a_set_of_numbers_is_in_this_pythons_order():
    for seed in range(400):
        chance = random.Random(seed)
        top = chance.choice([9, 30, 1000, python_set.LARGEST])
        numbers = [chance.randint(-top // 3, top) for _ in range(chance.choice([2, 4, 5, 9, 20, 90]))]
        assert python_set.in_slots(list(dict.fromkeys(numbers))) == list(set(numbers))


def test_picks_come_in_the_order_of_itertools():
    for pool, count in itertools.product(["", "a", "abca"], range(6)):
        assert [*in_python.picks(pool, count, 1, False)] == [*itertools.combinations(pool, count)]
        assert [*in_python.picks(pool, count, 0, False)] == [*itertools.combinations_with_replacement(pool, count)]
        assert [*in_python.picks(pool, count, -1, True)] == [*itertools.permutations(pool, count)]
        assert [*in_python.picks(pool, count, -1, False)] == [*itertools.product(pool, repeat=count)]


PARTLY = """
class Plain:
    def go(self, me, count): return 1
    def __lt__(self, other): return False
class Awkward(Plain):
    @property
    def size(self): return int(HALF)
    def go(self, me, count):
        me.share = (either(count).go(me, count - 1) + onward(me, count) if count else 0) / 2
        return [1, 2][me.share]
class Small: size = 1
def either(count): return Awkward() if count % 2 else Plain()
def onward(me, count): return either(count).go(me, count - 1)
def double"""


def test_code_that_fails_half_way_leaves_a_valid_program_and_sets_of_unknown_order_are_handed_back(home):
    cases = [
        "x = either(roll).go(me, roll) + onward(me, roll)",
        "x = getattr(Small() if roll else Awkward(), 'size' if roll else 'go')",
        "x = min({Plain(), Plain()})",
        "collections.Counter().update({me.name, you.name})\nfor x in [1]: pass",
    ]
    translator = Translator(RulebookReader(Lineup(*game_of(home, cases, ("\ndef double", PARTLY))).book))
    binding.parse_assembly(translator.text()).verify()
    unordered = {line.function for line, why in translator.plan.exits if "only Python knows" in why}
    assert unordered == {"case_2", "case_3"}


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
        ("me.later = []\nme.later.append(lambda: roll)", "keeps a lambda or an inner function in a list"),
        ("me.later = [lambda: roll]", "keeps a lambda or an inner function in later"),
        ("x = double([lambda: roll])", "out of the function that made it"),
        ("def up():\n  nonlocal x\n  x += 1\nx = max([up(), up()], key=lambda n: x)", "where `nonlocal`"),
        ("logging.error(roll)", "which is not switched off"),
        ("x = statistics.mode([1])\nx[0] = roll", "calls mode"),
        ("me.later = {0: roll}.values()", "keeps the .values() of a dict in later"),
        ("x = list(zip(*[{0: roll}]))", "rows that are each a dict"),
    ],
)
def test_what_could_differ_from_python_is_declined(home, line, why):
    (reason,) = blockers(Lineup(*game_of(home, [line], ("\ndef double", CACHED))).book)
    assert why in reason.why


def test_dicts_that_turn_out_to_change_within_nested_loops_are_no_blocker(home):
    lines = """queue = [{'who': me, 'size': size} for size in range(roll)]
while queue:
  first = queue.pop(0)
  if first['size'] == 3: continue
  for other in queue:
    other['size'] -= 1
  queue = [each for each in queue if each['size']]"""
    assert blockers(Lineup(*game_of(home, [lines])).book) == {}


def test_a_figure_that_is_always_zero_is_absent_as_it_is_from_compiled_sums():
    sums, (never, once, balanced) = Sums(), [(0, 0, "", name) for name in "abc"]
    sums.hear({never: 0, once: 0, balanced: 2})
    sums.hear({never: 0, once: 3, balanced: -2})
    assert sums.cells == {once: [3, 9], balanced: [0, 8]}
