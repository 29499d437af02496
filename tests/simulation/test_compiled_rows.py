"""Rows of several classes in compiled code, and in other processes."""

import pytest

import workbench as wb
from tests.feats import brawl, keen
from tests.simulation.test_cores import here, is_shared  # noqa: F401 (a fixture)
from tests.tiny import tiny
from workbench.core.lineup import Lineup
from workbench.simulation.compiler.blockers import blockers
from workbench.simulation.compiling import build_of

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::workbench.analysis.display.progress.PlainPython")]

CLASSES = """
from typing import ClassVar
def halved(n): return n // 2
class Feat(Row):
    cost: int = entry(1, "Points")
    rank: ClassVar[int] = 0
    @property
    def size(self): return self.cost
    @staticmethod
    def floor(n): return max(0, n)
    def damage(self, table, me, dealt): return dealt
class Keen(Feat):
    "Add {extra}."
    extra: int = entry(2, "A number here")
    rank: ClassVar[int] = 2
    def damage(self, table, me, dealt):
        table.tell("keen", me, "{said}", said=self.text)
        return dealt + self.extra
class Brutal(Feat):
    extra: Dice = entry("d4", "And dice here")
    @property
    def size(self): return 3
    def damage(self, table, me, dealt):
        me.last = self
        return dealt + table.roll(me, self.name, self.extra) + (self in me.feats) + (self is me.feats[0])
class Halving:
    def damage(self, table, me, dealt): return halved(super().damage(table, me, dealt))
class Weak(Halving, Brutal):
    @staticmethod
    def floor(n): return max(1, n)
class Dull(Halving, Keen): pass
class Odd(Feat):
    def damage(self, table, me, dealt): return max({2}.pop(), dealt)
"""
ROWS = ", ".join(f"{name}(name={name.lower()!r})" for name in ("Feat", "Keen", "Brutal", "Weak", "Dull", "Odd"))
HIT = """dealt = table.roll(me, "damage", "d6") + isinstance(me.last, Weak)
    for feat in me.feats:
        dealt = feat.floor(feat.damage(table, me, dealt) - feat.rank) + feat.size % 2
        dealt += isinstance(feat, (Keen, Halving)) + (feat == me.last) + isinstance(feat, Weak | Keen)"""


def gifted():
    game, _, orc = tiny(
        top=CLASSES,
        rules=f"feats: tuple[Feat, ...] = filled(({ROWS}), 'Feats')",
        sheet="feats: tuple[str, ...] = entry((), 'Feats', table='feats')",
        fighter="feats: tuple[Feat, ...]\n    last: Feat | None = None",
        enter="feats=tuple(find(rules.feats, name) for name in sheet.feats)",
        before=HIT,
        damage="dealt",
    )
    return game.Rules(), lambda *feats: orc.replace(hp=40, feats=feats)


def both_ways(*matchup):
    fast, plain = (wb.simulate(*matchup, fights=300, engine=engine) for engine in ("compiled", "interpreted"))
    assert fast.lengths.equals(plain.lengths)
    return fast


def build(rules, *sides):
    return build_of(Lineup(rules, sides).book)[0]


def test_each_row_plays_its_own_classs_code_and_no_change_of_data_compiles_again():
    rules, holding = gifted()
    sides = holding("brutal", "keen", "feat"), holding("dull", "weak")
    assert (result := both_ways(rules, *sides)).compiled, result.note
    first, (brutal, keen_one) = build(rules, *sides), (rules.feats[at] for at in (2, 1))
    edited = rules.with_row(brutal.replace(extra="3d6")).with_row(keen_one.replace(name="keener", extra=5))
    for each, others in [
        (edited, (holding("keener", "brutal"), holding())),
        (rules.replace(feats=()), [holding()] * 2),
    ]:
        assert build(each, *others) is first
        assert both_ways(each, *others).compiled


def test_a_row_that_cannot_be_compiled_slows_only_those_who_hold_it():
    rules, holding = gifted()
    assert both_ways(rules, holding("keen"), holding()).compiled
    slow = both_ways(rules, holding("odd"), holding())
    assert not slow.compiled and "damage" in slow.note and "calls .pop of a set" in slow.note
    assert [each.why for each in blockers(Lineup(rules, [holding()] * 2).book)] == ["calls .pop of a set"]


def test_a_house_rule_reaches_into_a_rows_method():
    def halved(n):
        return n

    rules, holding = gifted()
    sides = holding("weak"), holding()
    changed = both_ways(rules.with_rule(halved), *sides)
    assert changed.compiled and not changed.lengths.equals(both_ways(rules, *sides).lengths)


def test_a_class_from_a_notebook_compiles_and_so_does_its_next_draft():
    game, rules, bruiser, fencer = brawl()
    sides = bruiser.replace(feats=("keen", "haymaker")), fencer
    results = [both_ways(rules.with_row(keen(game, bonus)(name="keen")), *sides) for bonus in (0, 9)]
    assert all(each.compiled for each in results)
    assert not results[0].lengths.equals(results[1].lengths)


def test_a_learner_chooses_among_rows_and_uses_carry_through_an_adventure():
    _, rules, bruiser, fencer = brawl()
    assert both_ways(rules, wb.Adventure([fencer, fencer], bruiser, bruiser)).compiled
    wasteful = rules.with_row(rules.feats[1].replace(die="1", uses=0))  # the script always takes it
    learned = wb.learn(wasteful, bruiser, fencer, fights=5_000)
    assert learned.gain > 0.2


def test_rows_go_to_other_processes_with_their_classes(here):  # noqa: F811
    game, rules, bruiser, fencer = brawl()
    house = rules.with_row(keen(game, 1)(name="keen"))
    assert is_shared(Lineup(house, [bruiser.replace(feats=("keen", "brutal")), fencer]), here)
