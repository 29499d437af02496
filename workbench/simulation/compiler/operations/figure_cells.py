"""Emits reads and writes of one fight's figures: floats, with a row for each fighter and a column for each key.

An index gives each key's column. A key that it lacks leads to the first column, and the fight is then handed back, so
that the key can be learned from plain Python. `figure_columns.py` makes the index.
"""

from workbench.core.figures.keys import NEWCOMER, SORTS
from workbench.simulation.compiler.kinds import WHOLE, Value
from workbench.simulation.compiler.operations.flow import Flow
from workbench.simulation.compiler.plan import TALLY

NEW_FIGURE = "counts something for the first time"


def column(flow: Flow, sort: int, first: str, second: str) -> str:
    """Gives the address of a key's column. For a literal key, that is cached in a cell just before the context."""
    if first.isdigit() and second.isdigit():
        keys = flow.plan.figure_keys
        return flow.load("%context", -1 - keys.setdefault((sort, int(first), int(second)), len(keys)), "index", True)
    return flow.get(f"add i64 {flow.context('figures')}, {flow.get(f'shl i64 {_place(flow, sort, first, second)}, 3')}")


def _place(flow: Flow, sort: int, first: str, second: str) -> str:
    index = flow.context("index")
    start = flow.load(index, flow.get(f"add i64 {flow.get(f'mul i64 {first}, {len(SORTS)}')}, {sort}"), "index", True)
    return flow.load(index, flow.get(f"add i64 {start}, {second}"), "index", True)


def is_new(flow: Flow, at: str) -> str:
    return flow.holds(at, "eq", flow.context("figures"))


def known(flow: Flow, at: str) -> str:
    flow.hand_back_if(is_new(flow, at), NEW_FIGURE)
    return at


def newcomers_row(flow: Flow, side: str, name: str) -> str:
    flow.hand_back_if(flow.holds(row := _place(flow, NEWCOMER, side, name), "eq", 0), NEW_FIGURE)
    return row


def read(flow: Flow, row: str, at: str) -> str:
    return flow.load(at, row, "figure", of="double")


def write(flow: Flow, row: str, at: str, real: str) -> None:
    flow.store(real, at, row, "figure", of="double")


def add(flow: Flow, row: str, at: str, real: str) -> None:
    write(flow, row, at, flow.get(f"fadd double {read(flow, row, at)}, {real}"))


def tally(flow: Flow, fighter: Value, key: tuple[int, str, str], times: str) -> None:
    """Adds to a count that is kept on the fighter until the fight ends, which is quickest for common literal keys."""
    flow.plan.tallies[name := f"{TALLY}{key}"] = key
    at = flow.plan.place(fighter.kind, name, WHOLE)
    flow.store(flow.get(f"add i64 {flow.load(fighter.cell, at, name)}, {times}"), fighter.cell, at, name)


def hand_in(flow: Flow, fighter: Value, row: str) -> None:
    for name, key in flow.plan.tallies.items():
        times = flow.load(fighter.cell, flow.plan.place(fighter.kind, name, WHOLE), name)
        add(flow, row, column(flow, *key), flow.get(f"sitofp i64 {times} to double"))


# What is done with a fight's figures once it has ended. Adding them up clears them for the next.
SUMMING = """
define internal fastcc i1 @has_any(ptr %figures, i64 %count) {
entry:
  br label %lap
lap:
  %at = phi i64 [0, %entry], [%next, %lap]
  %seen = phi i64 [0, %entry], [%now, %lap]
  %place = getelementptr i64, ptr %figures, i64 %at
  %cell = load i64, ptr %place
  %now = or i64 %seen, %cell
  %next = add i64 %at, 1
  %more = icmp slt i64 %next, %count
  br i1 %more, label %lap, label %done
done:
  %any = icmp ne i64 %now, 0
  ret i1 %any
}
define internal fastcc void @pick(ptr %figures, ptr %watched, ptr %weights, i64 %count, ptr %measured) {
entry:
  br label %test
test:
  %at = phi i64 [0, %entry], [%next, %lap]
  %more = icmp slt i64 %at, %count
  br i1 %more, label %lap, label %done
lap:
  %from.at = getelementptr [2 x i64], ptr %watched, i64 %at, i64 0
  %to.at = getelementptr [2 x i64], ptr %watched, i64 %at, i64 1
  %weight.at = getelementptr double, ptr %weights, i64 %at
  %from = load i64, ptr %from.at
  %to = load i64, ptr %to.at
  %weight = load double, ptr %weight.at
  %figure.at = getelementptr double, ptr %figures, i64 %from
  %measure.at = getelementptr double, ptr %measured, i64 %to
  %figure = load double, ptr %figure.at
  %before = load double, ptr %measure.at
  %part = fmul double %figure, %weight
  %after = fadd double %before, %part
  store double %after, ptr %measure.at
  %next = add i64 %at, 1
  br label %test
done:
  ret void
}
define internal fastcc void @add_up(ptr noalias %figures, ptr noalias %totals, ptr noalias %squares, i64 %count) {
entry:
  br label %lap
lap:
  %at = phi i64 [0, %entry], [%next, %lap]
  %figure.at = getelementptr inbounds double, ptr %figures, i64 %at
  %total.at = getelementptr inbounds double, ptr %totals, i64 %at
  %squares.at = getelementptr inbounds double, ptr %squares, i64 %at
  %figure = load double, ptr %figure.at
  %total = load double, ptr %total.at
  %squared = load double, ptr %squares.at
  %new.total = fadd double %total, %figure
  %square = fmul double %figure, %figure
  %new.squared = fadd double %squared, %square
  store double %new.total, ptr %total.at
  store double %new.squared, ptr %squares.at
  store double 0.0, ptr %figure.at
  %next = add nuw nsw i64 %at, 1
  %more = icmp slt i64 %next, %count
  br i1 %more, label %lap, label %done
done:
  ret void
}
"""
