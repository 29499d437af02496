"""The designer's own classes, dicts and sets in compiled code. Random rules check the values."""

import pytest

import workbench as wb
from tests.tiny import tiny
from workbench.core.lineup import Lineup
from workbench.simulation.compiler.figure_columns import FigureColumns
from workbench.simulation.compiler.final_state import differences
from workbench.simulation.compiler.kernel import Kernel
from workbench.simulation.compiler.kinds import NotCompilable
from workbench.simulation.compiler.packing import Packed
from workbench.simulation.compiler.queries import RulebookReader
from workbench.simulation.compiler.translation import Translator
from workbench.simulation.runner import Runner

pytestmark = pytest.mark.filterwarnings("ignore::workbench.analysis.display.progress.PlainPython")

CLASSES = """
from collections import deque
from dataclasses import dataclass, field
class Feat:
    bonus = 0
class Keen(Feat):
    bonus = 1
class Savage(Feat):
    def __init__(self): self.bonus = 3
@dataclass
class Wound:
    size: int
    notes: list = field(default_factory=list)
FEATS, SCRATCH = {"keen": Keen, "savage": Savage}, Wound(1)
"""
KEEPING = """
    foe.wounds.append(Wound(roll := table.roll(me, "damage", "d6")))
    foe.wounds[0].notes = foe.wounds[0].notes + [roll]
    foe.by_size[roll] = foe.by_size.get(roll, 0) + 1
    foe.marks.add("hurt" if roll > 3 else "grazed")
    foe.worst = max(foe.wounds, key=lambda each: each.size)
    waste = [each.size for each in foe.wounds for _ in range(9)]
    dealt = sum(foe.wounds[0].notes) % 3 + len(foe.by_size) % 2 + sum(feat.bonus for feat in me.feats) + waste[-1] % 2
""".strip()


def drafted(before=KEEPING, marks="set()"):
    game, hero, orc = tiny(
        top=CLASSES,
        sheet="feats: tuple[str, ...] = entry((), 'Feats')",
        fighter="""feats: list
    marks: set = tracked(None, lasting=True)
    by_size: dict = tracked({}, lasting=True)
    wounds: list = tracked([], lasting=True)
    worst: object = None""",
        enter=f"feats=[FEATS[name]() for name in sheet.feats], marks={marks}",
        before=before,
        damage="dealt",
    )
    return game.Rules(), hero.replace(feats=("keen",), hp=20), orc.replace(hp=12)


def translated(rules, *sides):
    lineup = Lineup(rules, sides)
    (translator := Translator(reading := RulebookReader(lineup.book))).text()
    return reading, translator.plan, Runner(lineup, 1, "interpreted")


def test_a_build_suits_every_lineup_whose_values_fit_its_kinds():
    rules, hero, orc = drafted(marks="{'tough': {'x'}, 'odd': {7}}.get(sheet.name, set())")
    reading, _, _ = translated(rules, hero, orc)
    savage = hero.replace(feats=("savage",))
    assert reading.answers_of(Lineup(rules, [savage, orc]).book) is None  # since only then is its `bonus` seen
    translated(rules, savage, orc)
    reading, _, _ = translated(rules, hero, orc)
    for side, suits in [
        (hero.replace(feats=("savage", "keen")), True),
        (hero.replace(feats=()), True),
        (hero.replace(name="tough"), True),
        (hero.replace(name="odd"), False),
    ]:
        assert (reading.answers_of(Lineup(rules, [side, orc]).book) is not None) == suits


def test_lineups_that_share_a_rulebook_add_to_what_it_must_hold():
    rules, hero, orc = drafted(marks="{7} if sheet.name == 'odd' else set()")
    reading, _, runner = translated(rules, hero, orc)
    assert reading.answers_of(runner.lineup.book)
    assert reading.answers_of(Lineup(rules, [hero.replace(name="odd"), orc], like=runner.lineup).book) is None


def test_packing_refuses_a_value_that_the_translator_never_saw():
    reading, plan, runner = translated(*drafted())
    for spoil, says in [
        (lambda fighter: fighter.marks.add(3), "marks holds 3"),
        (lambda fighter: setattr(fighter, "wounds", ()), r"wounds holds \(\)"),
        (lambda fighter: setattr(fighter.feats[0], "bonus", 2), "Keen has a bonus of its own"),
        (lambda fighter: fighter.feats.append(type("Odd", (type(fighter.feats[0]),), {})()), "feats holds"),
    ]:
        spoil((table := runner.plain.table(0)).fighters[0])
        with pytest.raises(NotCompilable, match=says):
            Packed(plan, table, reading.answers_of(runner.lineup.book))


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("FEATS['x'] = Keen", "changes a tuple, or a list, dict or set that is a global"),
        ("me.wounds.append(1); me.wounds.append(me)", "puts a Fighter in a list, which holds a whole number"),
        ("me.marks.add(Wound(1))", "looks for a Wound in a dict or a set"),
        ("me.wounds = me.wounds + (1,)", r"uses \+ on a list and a tuple"),
        ("me.wounds.append(me.wounds)", "within itself|cannot settle"),
        ("me.marks.pop()", "calls .pop of a set"),
    ],
)
def test_what_cannot_be_exact_is_declined(line, says):
    with pytest.raises(NotCompilable, match=says):
        translated(*drafted(f"{line}; dealt = 1"))


@pytest.mark.slow
def test_what_is_made_in_play_lasts_through_rounds_and_parts_and_is_checked():
    rules, hero, orc = drafted()
    for sides in ([hero, orc], [wb.Adventure([hero.replace(hp=40)], orc, orc)]):
        fast, plain = (wb.simulate(rules, *sides, fights=300, engine=engine) for engine in ("compiled", "interpreted"))
        assert (fast.compiled, fast.note) == (True, "")
        assert fast.lengths.equals(plain.lengths) and fast.figures.table.equals(plain.figures.table)
    runner = Runner(Lineup(rules, [hero, orc]), 1, "interpreted")
    kernel = Kernel(reading := RulebookReader(runner.lineup.book))
    packed = kernel.pack(runner.plain.table(0), reading.answers_of(runner.lineup.book))
    (ledger := FigureColumns(packed, runner.rows.count)).learn(runner.play(0)._heard)
    played = kernel.play(packed, 1, 0, 1, ledger.page, is_trial=True)
    for spoil, wrong in [
        (lambda orc: None, []),
        (lambda orc: orc.wounds[0].notes.append(1), ["notes"]),
        (lambda orc: setattr(orc, "worst", type(orc.worst)(orc.worst.size, orc.worst.notes)), ["worst"]),
        (lambda orc: setattr(orc, "by_size", dict(reversed(orc.by_size.items()))), ["by_size"]),
        (lambda orc: orc.marks.symmetric_difference_update({orc.marks.copy().pop(), "hit"}), ["marks"]),
    ]:
        spoil((table := runner.play(0)).fighters[1])
        assert sorted({*differences(packed, played.block, table, played.table_at, played.scratch)}) == wrong


@pytest.mark.slow
def test_a_fight_that_compiled_code_cannot_follow_is_handed_back_with_the_reason():
    rules, hero, orc = drafted("""dealt = table.roll(me, "damage", "d6")
    me.worst = 1
    if me.name == "mixer": me.worst = [1]
    if me.name == "vandal": SCRATCH.size = SCRATCH.size
    if me.name == "counter": dealt += [each for each in {dealt, 9} | {17}][0] % 2
    if me.name == "hoarder": foe.wounds += [1] * 200""")
    for name, says in [
        ("mixer", "puts a list in worst, which holds a whole number or None"),
        ("vandal", "changes size of an object that all fights share"),
        ("counter", "goes through a set in an order that only Python knows"),
        ("hoarder", "longer than compiled code has room for"),
    ]:
        assert says in wb.simulate(rules, hero.replace(name=name), orc, fights=25, engine="compiled").note
    assert wb.simulate(rules, hero, orc, fights=25, engine="compiled").compiled
