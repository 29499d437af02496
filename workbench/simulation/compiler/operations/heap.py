"""Emits the making of lists, dicts and objects in scratch space.

Scratch space is taken back after each round, but only from the last point at which something that may have been made
there was kept in a field or a container. The rest is taken back when the fight ends.
"""

from workbench.core.pieces.piece import Piece
from workbench.simulation.compiler.kinds import (
    FLOAT,
    NUMBER,
    PLAIN_OBJECT,
    WHOLE_OR_FLAG,
    WHOLES,
    Items,
    Keyed,
    Kind,
    Maybe,
    Thing,
    Value,
    layout_of,
    within,
)
from workbench.simulation.compiler.operations.assembly import LONGEST, Assembly
from workbench.simulation.compiler.plan import KEYED_HEAD, LIST_HEAD, Plan
from workbench.simulation.compiler.remedies import Remedy

TOO_LONG = Remedy.SHORTER.after("makes a list longer than compiled code has room for")
DECLARATIONS = """@object.cells = internal constant i64 {cells}
@piece.cells = internal constant i64 {piece_cells}
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)"""


def allocate(flow: Assembly, cells: str | int) -> str:
    start = flow.context("free")
    end = flow.get(f"add i64 {start}, {flow.get(f'shl i64 {cells}, 3')}")
    flow.hand_back_if(flow.holds(end, "ugt", flow.context("limit")), TOO_LONG)
    flow.set_context("free", end)
    return start


def keep(flow: Assembly, kind: Kind) -> None:
    """Makes a value of this kind last for the fight, now that it has been put where a later round may find it."""
    made = flow.plan.inference.made
    if any(
        isinstance(each, Items) or (isinstance(each, Thing) and any(map(each.includes, made))) for each in within(kind)
    ):
        flow.set_context("scratch", flow.context("free"))


def empty_list(flow: Assembly, kind: Items, room: str) -> Value:
    flow.hand_back_if(flow.holds(room, "ugt", LONGEST), TOO_LONG)
    start = allocate(flow, flow.get(f"add i64 {flow.get(f'mul i64 {room}, {kind.item.width}')}, {LIST_HEAD}"))
    flow.store("0", start, 0, "length")
    flow.store(room, start, 1, "room")
    return Value(kind, (start,))


def empty_keyed(flow: Assembly, kind: Keyed, room: str) -> Value:
    entries, start = empty_list(flow, kind.entries, room), allocate(flow, KEYED_HEAD)
    flow.store(entries.cell, start, 0, "entries")
    flow.store("0", start, 1, "changes")
    return Value(kind, (start,))


def blank_object(flow: Assembly, kind: Thing) -> Value:
    """Makes an object that has no attributes yet. Its size is known only when all the rules have been translated."""
    sort = "object" if kind.family == PLAIN_OBJECT else "piece"
    start = allocate(flow, cells := flow.get(f"load i64, ptr @{sort}.cells"))
    pointer, size = flow.get(f"inttoptr i64 {start} to ptr"), flow.get(f"shl i64 {cells}, 3")
    flow.do(f"call void @llvm.memset.p0.i64(ptr align 8 {pointer}, i8 0, i64 {size}, i1 false)")
    return Value(kind, (start,))


def copied_object(flow: Assembly, value: Value) -> Value:
    start = allocate(flow, cells := flow.get("load i64, ptr @object.cells"))
    to, source = (flow.get(f"inttoptr i64 {each} to ptr") for each in (start, value.cell))
    size = flow.get(f"shl i64 {cells}, 3")
    flow.do(f"call void @llvm.memmove.p0.p0.i64(ptr align 8 {to}, ptr align 8 {source}, i64 {size}, i1 false)")
    return Value(value.kind, (start,))


def declarations(plan: Plan) -> str:
    pieces = [plan.size(kind) for kind in plan.fields if isinstance(kind, Thing) and issubclass(kind.cls, Piece)]
    return DECLARATIONS.format(cells=plan.size(PLAIN_OBJECT), piece_cells=max(pieces, default=0))


def read_item(flow: Assembly, items: Value, at: str) -> Value:
    kind = items.kind
    assert isinstance(kind, Items)
    return Value(kind.item, tuple(flow.load(items.cell, cell, _tag(kind.item)) for cell in _cells(flow, kind, at)))


def write_item(flow: Assembly, items: Value, at: str, value: Value) -> None:
    kind = items.kind
    assert isinstance(kind, Items)
    for cell, place in zip(value.cells, _cells(flow, kind, at), strict=True):
        flow.store(cell, items.cell, place, _tag(kind.item))


def _cells(flow: Assembly, kind: Items, at: str) -> list[str]:
    first = flow.get(f"mul i64 {at}, {kind.item.width}")
    return [flow.get(f"add i64 {first}, {LIST_HEAD + n}") for n in range(kind.item.width)]


def _tag(item: Kind) -> str:
    """Gives the same tag to any two kinds of which one can be viewed as the other."""
    item = item.inner if isinstance(item, Maybe) else item
    if isinstance(item, Items | Keyed):
        return "an item that is a container"
    return f"an item that is {WHOLE_OR_FLAG if item in WHOLES else NUMBER if item == FLOAT else layout_of(item)}"
