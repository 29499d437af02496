"""Pieces, newcomers and objects' own methods in compiled code; and the list of what will not compile."""

import pytest

import workbench as wb
from tests.pieces import bare
from tests.simulation.test_compiler import both_ways
from workbench.core.lineup import Lineup
from workbench.simulation.compiler.blockers import blockers
from workbench.simulation.compiler.figure_columns import FigureColumns
from workbench.simulation.compiler.final_state import differences
from workbench.simulation.compiler.kernel import Kernel
from workbench.simulation.compiler.kinds import NotCompilable
from workbench.simulation.compiler.packing import Packed
from workbench.simulation.compiler.queries import RulebookReader
from workbench.simulation.compiler.translation import Translator
from workbench.simulation.runner import Runner

SUMMONING = """
if me.seat < 2 and table.round <= rules.calls:
    table.bring_in("Imp", me.side).conditions.add("new", 2, me)
table.scene.aspects.add(table.draw(me, "omen", table.scene.deck).suit)
table.scene.deck.discard_all()
taken = table.roll(me, "harm", "d4") if table.round > rules.calls else 0
"""
CALLS = "class Rules(core.Rules): pass", "class Rules(core.Rules):\n    calls: int = stated(2, 'Calls', 0, 20)"
TOUGHNESS = "    zone: str", "    @property\n    def toughness(self): return padding()\n    zone: str"
PADDING = "def is_out", "def padding(): return 1\ndef is_out"


def packed(rules, *sides):
    runner = Runner(Lineup(rules, sides), 1, "interpreted")
    translator = Translator(reading := RulebookReader(runner.lineup.book))
    translator.text()
    return Packed(translator.plan, runner.plain.table(0), reading.answers_of(runner.lineup.book))


def trial(kernel, reading, runner, met):
    start = kernel.pack(runner.plain.table(0), reading.answers_of(runner.lineup.book))
    (ledger := FigureColumns(start, runner.rows.count)).learn(met._heard)
    return start, kernel.play(start, 1, 0, 1, ledger.page, is_trial=True)


def test_the_check_covers_the_scene_pieces_and_newcomers_and_spares_run_out():
    rules, a, b = bare(SUMMONING, CALLS)
    runner = Runner(Lineup(rules, [a, [b, b.replace(name="Imp")]]), 1, "interpreted")
    kernel = Kernel(reading := RulebookReader(runner.lineup.book))
    start, played = trial(kernel, reading, runner, runner.play(0))
    assert [each.name for each in runner.play(0).fighters[3:]] == ["Imp 2", "Imp 3", "Imp 4", "Imp 5"]
    for spoil, wrong in [
        (lambda table: None, []),
        (lambda table: setattr(table.scene, "fate", 9), ["fate"]),
        (lambda table: table.scene.deck.shuffle(), ["_where"]),
        (lambda table: table.fighters[-1].conditions.add("odd"), ["_sources", "_turns", "names"]),
        (lambda table: vars(table.fighters[-1]).update(name="Imp 9", seat=1, zone=""), ["name", "seat", "zone"]),
    ]:
        spoil(table := runner.play(0))
        assert sorted(set(differences(start, played.block, table))) == wrong
    many = Runner(Lineup(rules.replace(calls=9), [a, b]), 1)
    _, played = trial(kernel, reading, many, many.play(0))
    assert "more fighters than compiled code has ready" in played.handed_back


@pytest.mark.slow
def test_a_property_follows_a_house_rule():
    def padding():
        return 3

    rules, a, b = bare("taken = max(0, table.roll(me, 'harm', 'd6') - target.toughness)", TOUGHNESS, PADDING)
    assert both_ways(rules.with_rule(padding), a, b, fights=200).compiled


def test_a_build_does_not_suit_a_scene_of_another_class():
    other = (
        "def scene(rules, fighters): return Scene()",
        ("class Duel(Scene): pass\ndef scene(rules, fighters): return Scene() if fighters[2:] else Duel()"),
    )
    rules, a, b = bare("taken = table.scene.fate", other)
    Translator(reading := RulebookReader(Lineup(rules, [a, b]).book)).text()
    assert reading.answers_of(Lineup(rules, [b, a]).book)
    assert reading.answers_of(Lineup(rules, [a, [b, b]]).book) is None


@pytest.mark.parametrize(
    ("attack", "edits", "says"),
    [
        ("table.draw = 2; taken = 1", [], "table.draw, which is not"),
        ("table.scene = 2; taken = 1", [], "changes scene"),
        (
            "table.bring_in('Imp', 0).conditions.add('new'); taken = 6",
            [("def is_out", "ONE = Conditions()\ndef is_out"), ("sheet: Fighter()", "sheet: Fighter(conditions=ONE)")],
            "every newcomer the same conditions",
        ),
    ],
)
def test_what_would_not_be_the_same_is_declined(attack, edits, says):
    with pytest.raises(NotCompilable, match=says):
        packed(*bare(attack, *edits))


@pytest.mark.slow
def test_a_subclass_of_fighter_and_a_tactics_own_value_hide_the_usual_ones():
    giant = ("class Scene", "class Giant(Fighter):\n    toughness = 2\nclass Scene")
    either = ("sheet: Fighter()", "sheet: Giant() if sheet.name == 'Giant' else Fighter()")
    own = ("(Tactic): pass", "(Tactic):\n    force = 1\n    def __init__(self): self.force = 2")
    attack = "taken = table.roll(me, 'harm', 'd3') + me.tactic.force - target.toughness"
    rules, a, b = bare(attack, TOUGHNESS, PADDING, giant, either, own)
    assert both_ways(rules, a, b.replace(name="Giant"), fights=100).compiled


def test_a_games_own_fields_may_have_the_pieces_names():
    own = "    zone: str", "    draw: int = 2\n    deck: int = 1\n    scene: int = 0\n    zone: str"
    plan = packed(*bare("me.scene += 1; taken = me.draw + me.deck", own)).plan
    assert any({"draw", "deck", "scene"} <= fields.keys() for fields in plan.fields.values())


def test_every_blocker_is_listed_once_with_its_lines_and_nothing_that_only_follows_from_one():
    attack = """
    seen = me.hurt.as_integer_ratio()
    for side in sorted(seen):
        print(side)
    with open("notes") as notes:
        taken = max(range(me.hurt / 2)) + len(seen)
    seen += (1,)
    print(me.hurt)
    """
    rules, a, b = bare(attack)
    found = blockers(Lineup(rules, [a, b]).book)
    first = next(iter(found.values()))[0].number
    assert {reason.why: [line.number - first for line in lines] for reason, lines in found.items()} == {
        "calls .as_integer_ratio of a whole number": [0],
        "calls print": [2, 6],
        "uses `with`": [3],
        "calls open, which the compiler does not know": [3],
        "has a fraction where a whole number is needed": [4],
    }


def test_the_game_check_gives_the_whole_list():
    bare("taken = me.hurt.bit_count() + 6\ntaken += me.name is me.zone")
    said = wb.check_game("bare", fights=1)
    assert all(part in said for part in ("calls .bit_count", "uses `is`", "line 16 of bare.py", "Instead: use =="))
