"""Emits calls of pure Python functions, as look-ups in the table of results that `memo.py` fills."""

from collections.abc import Callable, Sequence
from typing import Any

from workbench.core.dice.distribution import Dice
from workbench.simulation.compiler.classes import own_hook
from workbench.simulation.compiler.kinds import (
    NOTHING,
    NUMBERS,
    WORD,
    Group,
    Kind,
    Maybe,
    Member,
    OrWord,
    Thing,
    Unsupported,
    Value,
)
from workbench.simulation.compiler.operations.flow import Flow, grouped, parts
from workbench.simulation.compiler.plan import CONTEXT, Operation, Plan
from workbench.simulation.compiler.remedies import Remedy

DICE = Thing(Dice)
ROW_HEAD = 2  # the cells of a row before its key: the operation's number, which is 0 in an empty row, and the result
SPECIAL_METHODS = [name for cls in (str, int) for name in vars(cls) if name.startswith("__") and name != "__new__"]
STIR = 0x9E3779B97F4A7C15
DROPPABLE = " ; droppable"  # marks a look-up that cannot raise; see unread_text.py


def is_readable(kind: Kind) -> bool:
    """Says whether Python can rebuild a value from its cells alone, and use it without running a designer's code."""
    if isinstance(kind, Group):
        return kind.cls is tuple and all(map(is_readable, kind.parts))
    if isinstance(kind, Maybe):
        return kind.absent == NOTHING and is_readable(kind.inner)
    if isinstance(kind, Member):
        return not own_hook(kind.cls, *SPECIAL_METHODS)
    return kind in (*NUMBERS, WORD, NOTHING, DICE) or isinstance(kind, OrWord)


def check_readable(value: Value) -> None:
    if not is_readable(value.kind):
        raise Unsupported(f"uses {value.kind} where only words and numbers compile", Remedy.FIELD, value.kind)


def memoised(
    flow: Flow, function: Callable[..., Any], values: Sequence[Value], result: Kind, can_raise: bool = True
) -> Value:
    """Emits `function(*values)`, whose result is a word, a number, a flag or dice."""
    for value in values:
        check_readable(value)
    given, operations = grouped(values), flow.plan.operations
    assert isinstance(given.kind, Group)
    number = operations.setdefault(Operation(function, given.kind, result), len(operations) + 1)
    key = ", ".join(f"i64 {cell}" for cell in (number, *_key(flow, given)))
    call = f"call fastcc {{i1, i64}} @memo.{given.kind.width}(ptr %context, {key})"
    found = flow.get(call if can_raise else call + DROPPABLE)
    flow.hand_back_if(flow.get(f"extractvalue {{i1, i64}} {found}, 0"))
    cell = flow.get(f"extractvalue {{i1, i64}} {found}, 1")
    return Value(result, (flow.get(f"add i64 {cell}, {flow.context('block')}") if result == DICE else cell,))


def _key(flow: Flow, value: Value) -> list[str]:
    """Gives a value's cells in a form that is the same in every thread's block."""
    if isinstance(value.kind, Group):
        return [cell for part in parts(value) for cell in _key(flow, part)]
    if isinstance(value.kind, Maybe):
        is_there, inner = flow.holds(value.cell, "ne", 0), _key(flow, Value(value.kind.inner, value.cells[1:]))
        return [value.cell, *(flow.pick(is_there, cell, "0") for cell in inner)]
    return [flow.get(f"sub i64 {value.cell}, {flow.context('block')}")] if value.kind == DICE else list(value.cells)


def key_width(plan: Plan) -> int:
    return max((each.given.width for each in plan.operations), default=0)


def definitions(plan: Plan, missed_at: int) -> str:
    """Gives a look-up function for each width of key. On a miss it copies the key to the context, at `missed_at`."""
    widths = sorted({each.given.width for each in plan.operations})
    return "".join(_look_up(width, ROW_HEAD + key_width(plan), missed_at) for width in widths)


def _look_up(width: int, row_width: int, missed_at: int) -> str:
    def lines(pattern: str, first: int = 0) -> str:
        places = range(first, width + 1)
        return "\n".join(pattern.format(n=n, next=n + 1, cell=ROW_HEAD + n - 1, note=missed_at + n) for n in places)

    return LOOK_UP.format(
        width=width,
        row_width=row_width,
        last=width + 1,
        parameters=", ".join(f"i64 %k{n}" for n in range(width + 1)),
        hashing=lines(HASHING),
        comparing=lines(COMPARING, 1),
        noting=lines(NOTING),
        **CONTEXT,
    )


HASHING = f"""  %sum{{n}} = add i64 %hash{{n}}, %k{{n}}
  %stirred{{n}} = mul i64 %sum{{n}}, {STIR}
  %high{{n}} = lshr i64 %stirred{{n}}, 32
  %hash{{next}} = xor i64 %stirred{{n}}, %high{{n}}"""
COMPARING = """  %cell{n}.at = getelementptr i64, ptr %row, i64 {cell}
  %cell{n} = load i64, ptr %cell{n}.at
  %same{n} = icmp eq i64 %cell{n}, %k{n}
  %all{next} = and i1 %all{n}, %same{n}"""
NOTING = """  %note{n}.at = getelementptr i64, ptr %context, i64 {note}
  store i64 %k{n}, ptr %note{n}.at"""
LOOK_UP = """
define internal fastcc {{i1, i64}} @memo.{width}(ptr noalias %context, {parameters}) nounwind noinline {{
entry:
  %table.at = getelementptr i64, ptr %context, i64 {memo}
  %table = load ptr, ptr %table.at
  %mask.at = getelementptr i64, ptr %context, i64 {memo_mask}
  %mask = load i64, ptr %mask.at
  %hash0 = add i64 0, 0
{hashing}
  br label %probe
probe:
  %count = phi i64 [%hash{last}, %entry], [%onward, %other]
  %at = and i64 %count, %mask
  %row = getelementptr [{row_width} x i64], ptr %table, i64 %at
  %operation = load i64, ptr %row
  %all1 = icmp eq i64 %operation, %k0
{comparing}
  br i1 %all{last}, label %hit, label %other
other:
  %onward = add i64 %count, 1
  %is.empty = icmp eq i64 %operation, 0
  br i1 %is.empty, label %miss, label %probe
hit:
  %result.at = getelementptr i64, ptr %row, i64 1
  %result = load i64, ptr %result.at
  %found = insertvalue {{i1, i64}} zeroinitializer, i64 %result, 1
  ret {{i1, i64}} %found
miss:
{noting}
  ret {{i1, i64}} {{i1 true, i64 0}}
}}
"""
