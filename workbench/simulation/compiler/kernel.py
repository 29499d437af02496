"""Compiles a rulebook into one function that plays many fights, and stops at any that plain Python must replay."""

import threading
from typing import Any, NamedTuple

import numpy as np

from workbench.core.table import Table
from workbench.simulation.compiler.figure_columns import FigureLayout, first_cells
from workbench.simulation.compiler.final_state import differences
from workbench.simulation.compiler.jit import machine_code
from workbench.simulation.compiler.operations import memo_calls
from workbench.simulation.compiler.operations.figure_cells import NEW_FIGURE, SUMMING
from workbench.simulation.compiler.operations.unread_text import without_unread_text
from workbench.simulation.compiler.packing import Packed
from workbench.simulation.compiler.plan import CONTEXT
from workbench.simulation.compiler.queries import RulebookReader
from workbench.simulation.compiler.translation import Translator
from workbench.simulation.figures.simulated_table import SimulatedTable, figures_of, result_of

SCRATCH_CELLS = 4_000_000  # address space only: a duel touches a few hundred
MOST_LAPS = 1_000_000  # of all the `while` loops and ranges in one round
_threads = threading.local()

# It gives the number of fights that it finished with nothing to report.
PLAY = """
define i64 @{name}(ptr %context, ptr %block, ptr %start, i64 %bytes, ptr %checked,
                   i64 %seed, i64 %first, i64 %count, ptr %outcomes, ptr %rounds,
                   ptr %figures, ptr %totals, ptr %squares, i64 %rows, i64 %cells,
                   ptr %watched, ptr %weights, i64 %parts, ptr %measured, i64 %measures, i64 %trial) {{
entry:
  %first.table = ptrtoint ptr %block to i64
  %table.at = getelementptr i64, ptr %context, i64 {table}
  %scratch.at = getelementptr i64, ptr %context, i64 {scratch}
  %free.at = getelementptr i64, ptr %context, i64 {free}
  %laps.at = getelementptr i64, ptr %context, i64 {laps}
  %contested.at = getelementptr i64, ptr %context, i64 {contested}
  %taken.at = getelementptr i64, ptr %context, i64 {branches}
  %all.scratch = load i64, ptr %scratch.at
  br label %fight
fight:
  %at = phi i64 [0, %entry], [%next, %count.it]
  call void @llvm.memcpy.p0.p0.i64(ptr %block, ptr %start, i64 %bytes, i1 false)
  store i64 %all.scratch, ptr %scratch.at
  %number = add i64 %first, %at
  br label %part
part:
  %table = phi i64 [%first.table, %fight], [%next.table, %hand.on]
  store i64 %table, ptr %table.at
  store i64 0, ptr %contested.at
  call fastcc {{i1}} @begin(ptr %context, i64 %table, i64 %seed, i64 %number)
  br label %round
round:
  %scratch = load i64, ptr %scratch.at
  store i64 %scratch, ptr %free.at
  store i64 {most_laps}, ptr %laps.at
  %played = call fastcc {{i1, i64}} @next_round(ptr %context, i64 %table)
  %round.back = extractvalue {{i1, i64}} %played, 0
  br i1 %round.back, label %stop, label %after.round
after.round:
  %more = extractvalue {{i1, i64}} %played, 1
  %is.over = icmp eq i64 %more, 0
  br i1 %is.over, label %end, label %round
end:
  %result = call fastcc {{i1, i64, i64, i64}} @outcome(ptr %context, i64 %table)
  %end.back = extractvalue {{i1, i64, i64, i64}} %result, 0
  br i1 %end.back, label %stop, label %after.part
after.part:
  %goes.on = extractvalue {{i1, i64, i64, i64}} %result, 3
  %is.the.end = icmp eq i64 %goes.on, 0
  br i1 %is.the.end, label %measure.it, label %hand.on
hand.on:
  %handed = call fastcc {{i1, i64}} @hand_on(ptr %context, i64 %table)
  %hand.back = extractvalue {{i1, i64}} %handed, 0
  %next.table = extractvalue {{i1, i64}} %handed, 1
  br i1 %hand.back, label %stop, label %part
measure.it:
  %read = call fastcc {{i1}} @measure(ptr %context, i64 %table)
  %measure.back = extractvalue {{i1}} %read, 0
  br i1 %measure.back, label %stop, label %record
record:
  %outcome = extractvalue {{i1, i64, i64, i64}} %result, 1
  %outcome.at = getelementptr i64, ptr %outcomes, i64 %at
  store i64 %outcome, ptr %outcome.at
  %length = extractvalue {{i1, i64, i64, i64}} %result, 2
  %length.at = getelementptr i64, ptr %rounds, i64 %at
  store i64 %length, ptr %length.at
  %differ = call i32 @memcmp(ptr %taken.at, ptr %checked, i64 {branch_count})
  %has.new.branch = icmp ne i32 %differ, 0
  %has.new.figure = call fastcc i1 @has_any(ptr %figures, i64 %rows)
  %has.news = or i1 %has.new.branch, %has.new.figure
  %is.trial = icmp ne i64 %trial, 0
  %is.new = or i1 %has.news, %is.trial
  br i1 %is.new, label %stop, label %count.it
count.it:
  %first.measure = mul i64 %at, %measures
  %these = getelementptr double, ptr %measured, i64 %first.measure
  call fastcc void @pick(ptr %figures, ptr %watched, ptr %weights, i64 %parts, ptr %these)
  call fastcc void @add_up(ptr %figures, ptr %totals, ptr %squares, i64 %cells)
  %next = add i64 %at, 1
  %is.last = icmp eq i64 %next, %count
  br i1 %is.last, label %stop, label %fight
stop:
  %done = phi i64 [%at, %round], [%at, %end], [%at, %hand.on], [%at, %measure.it], [%at, %record], [%next, %count.it]
  ret i64 %done
}}
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare i32 @memcmp(ptr, ptr, i64)
"""


class Played(NamedTuple):
    """The result of one call. `clear` counts the fights before one was handed back or took an unchecked branch."""

    outcomes: Any
    rounds: Any
    clear: int
    block: Any  # the state in which the last one ended
    branches: Any  # those checked before, and those taken now
    handed_back: str  # where and why, if it was
    page: FigureLayout
    figures: Any  # of the fight that it stopped at
    totals: Any  # of the clear fights
    squares: Any
    measured: Any  # a row for each fight
    table_at: int  # the cell of the table at which the last one ended
    scratch: Any  # which holds what that one made, until this thread plays again

    def difference(self, packed: Packed, table: SimulatedTable) -> str:
        """Says how a trial differs from the same fight in plain Python, or gives ""."""
        if wrong := next(differences(packed, self.block, table, self.table_at, self.scratch), ""):
            return wrong
        if (self.outcomes[0], self.rounds[0]) != result_of(table):
            return "the winner"
        return "" if self.page.agrees(self.figures, figures_of(table)) else "the figures"


class Kernel:
    """A compiled rulebook. Making one raises NotCompilable, with a sentence for the designer, if it cannot be done."""

    def __init__(self, reading: RulebookReader) -> None:
        translator, name = Translator(reading), "workbench_play"
        text, self.plan = without_unread_text(translator.text()), translator.plan
        count = len(self.plan.branches)
        play = PLAY.format(name=name, most_laps=MOST_LAPS, branches=len(CONTEXT), branch_count=count, **CONTEXT)
        self._missed_at = len(CONTEXT) + count // 8 + 1  # the context ends with the last call that the memo lacked
        self._play = machine_code(play + SUMMING + memo_calls.definitions(self.plan, self._missed_at) + text, name, 21)
        self._keys = np.array(list(self.plan.figure_keys)[::-1], np.int64).reshape(-1, 3)
        self.exits = list(self.plan.exits)
        self._latest: Packed | None = None
        self.checked = np.zeros(count, np.uint8)  # the branches that plain Python has agreed on; replaced, not changed

    def pack(self, table: Table[Any], answers: list[Any]) -> Packed:
        self._latest = packed = Packed(self.plan, table, answers, self._latest)
        return packed

    def play(
        self, packed: Packed, seed: int, first: int, count: int, page: FigureLayout, is_trial: bool = False
    ) -> Played:
        """Plays up to `count` fights. A trial stops after its first, so that its figures can be compared."""
        if not hasattr(_threads, "scratch"):
            _threads.scratch = np.empty(SCRATCH_CELLS, np.int64)
        scratch, checked, clear = _threads.scratch, self.checked, 0
        (figures, totals, squares), measured = np.zeros((3, page.size)), np.zeros((count, page.measures))
        outcomes, rounds = np.zeros((2, count), np.int64)
        while True:
            # In this order, so that the index and the block have all that another thread has put in the memo.
            memo, lookup, block = packed.memo.table, page.lookup(len(packed.words)), packed.block()
            cells = np.zeros(len(self._keys) + self._missed_at + 1 + memo_calls.key_width(self.plan), np.int64)
            cells[: len(self._keys)] = figures.ctypes.data + 8 * first_cells(lookup, self._keys)
            context, start = cells[len(self._keys) :], block[: packed.changing].copy()
            given = {"table": block, "block": block, "scratch": scratch, "limit": scratch.ctypes.data + scratch.nbytes}
            given |= {"figures": figures, "index": lookup, "memo": memo, "memo_mask": len(memo) - 1, "exit": -1}
            context[: len(CONTEXT)] = [_cell(given.get(name, 0)) for name in CONTEXT]
            branches = context[len(CONTEXT) :].view(np.uint8)[: len(checked)]
            branches[:] = checked
            arguments = [context, block, start, start.nbytes, checked, seed, first + clear, count - clear]
            arguments += [outcomes[clear:], rounds[clear:], figures, totals, squares, len(page.rows), page.size]
            arguments += [page.watched, page.weights, len(page.weights), measured[clear:], page.measures, is_trial]
            clear += self._play(*map(_cell, arguments))
            missed = context[self._missed_at :].tolist()
            refusal = packed.memo.fill(missed) if missed[0] else None
            if refusal or not missed[0]:
                break
            figures[:] = 0  # since that fight starts again
        why = ""
        if (exit := context[CONTEXT["exit"]]) >= 0:
            line, reason = self.exits[exit]
            why = f"{line} {refusal or reason}"
        elif figures[: len(page.rows)].any():
            why = f"a rule {NEW_FIGURE}"
        table_at = (int(context[CONTEXT["table"]]) - block.ctypes.data) // 8
        sums = figures, totals, squares, measured
        return Played(outcomes, rounds, clear, block, branches, why, page, *sums, table_at, scratch)


def _cell(value: Any) -> Any:
    return value.ctypes.data if isinstance(value, np.ndarray) else value
