"""Each message about code that does not compile gives its line and a remedy, and following the remedy works."""

import pytest

import workbench as wb
from tests.simulation.test_compiler import SMALL_GAME
from workbench.core.lineup import Lineup
from workbench.simulation.compiler.blockers import blockers
from workbench.simulation.compiler.figure_columns import FigureColumns
from workbench.simulation.compiler.kernel import Kernel
from workbench.simulation.compiler.kinds import NotCompilable
from workbench.simulation.compiler.queries import RulebookReader
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.translation import Translator
from workbench.simulation.runner import Runner

HELPERS = """
import collections, enum, fractions, functools, heapq, logging, random, re, statistics
HALF, ANY_A = fractions.Fraction(1, 2), re.compile("a", re.I)
def double(n): return 2 * n
@functools.cache
def cached(n): return 2 * n
def deep(n): return deep(n - 1) if n else 0
class Odd(list): pass
class Even: pass
class Rank(enum.IntEnum): LOW, TOP = 0, 1
ACTS = {"double": double}
exec("def unread(n): return n")
"""
# For each remedy, lines that call for it and then the same lines mended.
DECLINED = {
    Remedy.ONE_TYPE: ("x = me if roll > 9 else 1\nroll += x", "x = None if roll > 9 else 1\nroll += x"),
    Remedy.PLAIN_VALUES: ("roll += int(HALF)", "roll += int(0.5)"),
    Remedy.FIELD: ("roll += hasattr([me], 'might')", "roll += hasattr([me][0], 'might')"),
    Remedy.KEY: ("x = max(me, you)", "x = max(me, you, key=lambda each: each.name)"),
    Remedy.WHOLE: ("roll += [1, 2, 3, 4][roll / 2]", "roll += [1, 2, 3, 4][roll // 2]"),
    Remedy.DIVIDE: ("x = fractions.Fraction(roll, 6) < 0.5", "x = roll / 6 < 0.5"),
    Remedy.NUMBER: ("me.might = min(roll, Rank.TOP)", "me.might = int(min(roll, Rank.TOP))"),
    Remedy.PLACES: ("x = round(roll / 3, roll)", "x = round(roll / 3, 2)"),
    Remedy.ISINSTANCE: ("x = type([roll]) is list", "x = isinstance([roll], list)"),
    Remedy.VIEW: ("x = {0: roll}.keys() == {0}", "x = set({0: roll}.keys()) == {0}"),
    Remedy.EQUALS: ("roll += me.name is you.name", "roll += me.name == you.name"),
    Remedy.NAMES: ("table.roll(me, 'x', f'd{[roll]}'.replace('[', '')[:2])", "table.roll(me, 'x', f'd{roll}')"),
    Remedy.ON_SCENE: ("SEEN[0] = roll", "me.might = roll"),
    Remedy.IN_ENTER: ("roll += len(rules.model_dump())", "roll += me.might"),
    Remedy.TOP_LEVEL: ("x = [lambda: 2 * n for n in (1, 2)][0]()", "x = [double for n in (1, 2)][0](2)"),
    Remedy.BY_NAME: ("act = double if roll else 0\nroll = act(roll)", "act = 'double'\nroll = ACTS[act](roll)"),
    Remedy.UNDECORATED: ("x = cached(roll / 2)", "x = double(roll / 2)"),
    Remedy.READABLE: ("roll = unread(roll)", "roll = double(roll)"),
    Remedy.ARGUMENTS: ("roll = double(roll, 1)", "roll = double(roll)"),
    Remedy.NAME_EACH: ("table.roll(me, *['x', 'd6'])", "table.roll(me, 'x', 'd6')"),
    Remedy.PLAIN_CLASS: ("x = Odd()", "x = Even()"),
    Remedy.IMPORT: ("class Inner: pass", "x = Even()"),
    Remedy.LOOP: ("x = list(map(max, [1], [2]))", "x = [max(a, b) for a, b in zip([1], [2])]"),
    Remedy.LOOP_OR_ENTER: ("x = statistics.mode([roll, 3, 4])", "x = max([roll, 3, 4], key=[roll, 3, 4].count)"),
    Remedy.COMPILE: ("x = re.match('a', me.name, flags=2)", "x = ANY_A.match(me.name)"),
    Remedy.SLICE: (
        "x = heapq.nlargest(2, [1, 2], key=lambda n: table.roll(me, 'x', 'd6'))",
        "x = sorted([1, 2], key=lambda n: table.roll(me, 'x', 'd6'), reverse=True)[:2]",
    ),
    Remedy.ON_THE_SPOT: ("x = (n for n in range(roll))", "x = list(n for n in range(roll))"),
    Remedy.SETDEFAULT: ("collections.defaultdict(lambda: [roll])[0].append(2)", "{}.setdefault(0, [roll]).append(2)"),
    Remedy.IF_ELIF: ("match {'a': roll}:\n  case {**rest}: pass", "if 'a' in {'a': roll}: pass"),
    Remedy.DO_WITHOUT: ("with me: roll += 1", "roll += 1"),
    Remedy.ROLL: ("roll = random.randint(1, 6)", "roll = table.roll(me, 'x', 'd6')"),
    Remedy.TELL: ("print(roll)", "table.tell('x', me, '{roll}', roll=roll)"),
    Remedy.OPTIONS: ("table.choose(me, 'x', 1, {1: True})", "table.choose(me, 'x', '1', {'1': True})"),
    Remedy.EACH_BRANCH: (
        "table.tell('x', (me if roll > 1 else None) or table.game_master, '')",
        "if roll > 1: table.tell('x', me, '')\nelse: table.tell('x', table.game_master, '')",
    ),
    Remedy.TELL_PLAINLY: ("table.tell(roll, me, '')", "table.tell('x', me, '', roll=roll)"),
}
HANDED_BACK = {
    Remedy.SMALLER: ("x = roll * 2**40 * 2**40", "x = roll * 2**40"),
    Remedy.INT: ("x = len(str(roll // 7 or roll > 0))", "x = len(str(int(roll // 7 or roll > 0)))"),
    Remedy.FEWER: ("x = len('-' * (2000 + roll))", "x = 2000 + roll"),
    Remedy.SHORTER: ("x = [n for n in range(3_000_000) if n < 0]", "x = 0"),
    Remedy.SORTED: ("x = [n for n in {roll + 9, 0} | {8}]", "x = [n for n in sorted({roll + 9, 0} | {8})][0]"),
    Remedy.WHILE: ("x = deep(60)", "x = 60\nwhile x: x -= 1"),
    Remedy.TEST_FIRST: ("try: x = {}[roll]\nexcept KeyError: x = 0", "x = ACTS.get('none')"),
}


def game_of(home, cases, *edits):
    """Loads a game whose `bonus` picks one of the cases, each of which is a function of its own."""
    calls = "".join(
        f"if rules.bonus == {at}: me.might += case_{at}(rules, table, me, you, roll)\n    " for at in range(len(cases))
    )
    text = SMALL_GAME.replace("BODY", f"{calls}return roll").replace('"Bonus", 0, 9', '"Bonus", 0, 99') + HELPERS
    for at, lines in enumerate(cases):
        body = "\n".join(["x = 0", *lines.splitlines(), "return int(x == 0)" if "len(" in lines else "return 0"])
        text += f"def case_{at}(rules, table, me, you, roll):\n    " + body.replace("\n", "\n    ") + "\n"
    for old, new in edits:
        text = text.replace(old, new)
    (home / "games").mkdir(exist_ok=True)
    (home / "games" / "small.py").write_text(text, encoding="utf-8")
    game = wb.load_game("small")
    return game.Rules(), [game.Character(name="Ann"), game.Character(name="Ben")]


def test_every_remedy_is_tried():
    assert {*DECLINED, *HANDED_BACK, Remedy.UNTRACKED, Remedy.HIDE} == {*Remedy}  # HIDE in test_compiled_learner.py


def test_each_blocker_is_listed_once_with_its_line_and_its_remedy(home):
    found = blockers(Lineup(*game_of(home, [before for before, _ in DECLINED.values()])).book)
    listed = sorted(
        (line.number, line.function, reason.remedy.name) for reason, lines in found.items() for line in lines
    )
    assert [each[1:] for each in listed] == [(f"case_{at}", remedy.name) for at, remedy in enumerate(DECLINED)]


@pytest.mark.slow
def test_following_a_remedy_gives_code_that_compiles_and_is_not_handed_back(home):
    mended = [after for _, after in (DECLINED | HANDED_BACK).values()]
    rules, sides = game_of(home, [*(before for before, _ in HANDED_BACK.values()), *mended])
    reading = RulebookReader(Lineup(rules, sides).book)
    kernel = Kernel(reading)
    for at, remedy in enumerate([*HANDED_BACK, *[None] * len(mended)]):
        runner = Runner(Lineup(rules.replace(bonus=at, max_rounds=1), sides), 1, "interpreted")
        packed = kernel.pack(runner.plain.table(0), reading.answers_of(runner.lineup.book))
        columns = FigureColumns(packed, runner.rows.count)
        columns.learn({} if remedy else runner.play(0)._heard)
        why = kernel.play(packed, 1, 0, 1, columns.page, is_trial=True).handed_back
        assert (" line " in why and why.endswith(remedy.value)) if remedy else not why, f"case {at}: {why}"


def test_a_tracked_dict_whose_keys_have_no_names_is_named(home):
    def found(default):
        field = "    might: int\n", f"    might: int\n    odds: dict = {default}\n"
        return blockers(Lineup(*game_of(home, ["me.odds = {roll / 2: 1}"], field)).book)

    (reason,) = found("core.tracked({})")
    assert "tracks odds" in reason.why and reason.remedy is Remedy.UNTRACKED
    assert not found("None")


def test_a_hook_that_cannot_compile_is_named_with_its_own_line(home):
    lineup = Lineup(*game_of(home, [], ("def is_out", "import functools\n@functools.lru_cache(0)\ndef is_out")))
    with pytest.raises(
        NotCompilable, match=r"calls is_out \(line \d+ of small.py\), .*Instead, take its decorator off"
    ):
        Translator(RulebookReader(lineup.book)).text()
