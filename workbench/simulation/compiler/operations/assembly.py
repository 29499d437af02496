"""Writes one function as LLVM IR text. Every function returns whether it handed the fight back, and then its value."""

import re
import struct
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from workbench.simulation.compiler.kinds import EXACT, FLAG, WHOLE, WHOLES, Kind, Value
from workbench.simulation.compiler.plan import CONTEXT, Plan, SourceLine
from workbench.simulation.compiler.remedies import Remedy

SMALL = 400  # instructions: a function below this size is written out wherever it is called
LONGEST = 2**30  # items in a list; knowing it lets LLVM drop the checks on sums with lengths
LOCAL = re.compile(r"%(?:a(\d+)|([bv]\d[\w.]*))")
ERROR = Remedy.TEST_FIRST.after("may raise an error")
TOO_LARGE = Remedy.SMALLER.after("makes a number too large for compiled code")


class Dead(Exception):
    """Raised where the code is unreachable, so that there is no more to translate on this path."""


def bits(number: float) -> int:
    return int(struct.unpack("q", struct.pack("d", number))[0])


def double(number: float) -> str:
    return f"0x{bits(number) % 2**64:016X}"


def whole(cell: str | int) -> Value:
    return Value(WHOLE, (str(cell),))


class FieldRead(NamedTuple):
    owner: Kind
    name: str
    kind: Kind
    is_constant: bool


class _Mark(NamedTuple):
    number: int
    block: str
    store: str


class Assembly:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.blocks: dict[str, list[str]] = {}
        self.block = self.new_block()
        self.called: dict[str, Function] = {}
        # What this function and those that it calls depend on, and the tags of what they change.
        self.read: set[FieldRead] = set()
        self.stored: set[str] = set()
        self._names = 0
        self._marks_behind: dict[str, _Mark] = {}  # by the block that each has led to
        self.marked_conditions: set[str] = set()  # for which each way of being true or false already has a mark
        self.exits: list[tuple[SourceLine, str, str]] = []  # where, why, and from which block
        self.callers_line: SourceLine | None = None  # for a function of the engine's, which has no lines to blame

    def new_block(self) -> str:
        self.blocks[label := f"b{len(self.blocks)}"] = []
        return label

    def new_name(self) -> str:
        self._names += 1
        return f"%v{self._names}"

    def do(self, instruction: str) -> None:
        self.blocks[self.block].append(instruction)

    def get(self, instruction: str) -> str:
        self.do(f"{(name := self.new_name())} = {instruction}")
        return name

    # Handing the fight back to plain Python, which then plays it from the start

    def hand_back_if(self, condition: str, why: str = ERROR) -> None:
        self._note_exit(why)
        self._leave_if(condition, "exit")

    def hand_back(self, why: str = ERROR) -> NoReturn:
        self._note_exit(why)
        self.do("br label %exit")
        raise Dead

    def _note_exit(self, why: str) -> None:
        self.exits.append((self.plan.line, why, f"%{self.block}"))

    def _leave_if(self, condition: str, label: str) -> None:
        onward = self.new_block()
        self.do(f"br i1 {condition}, label %{label}, label %{onward}, !prof !0")
        self._go_on_in(onward)

    def call(self, function: "Function", cells: Sequence[str]) -> Value:
        self.read |= function.body.read
        self.stored |= function.body.stored
        if function.size < SMALL:
            return self._write_out(function, cells)
        self.called |= {**function.body.called, function.name: function}
        return self.call_by_name(function.name, function.result.kind if function.result else None, cells)

    def call_by_name(self, name: str, result: Kind | None, cells: Sequence[str]) -> Value:
        shape = _shape(result.width if result else 0)
        made = self.get(f"call fastcc {shape} @{name}({', '.join(['ptr %context', *(f'i64 {c}' for c in cells)])})")
        if result is None:
            self.do("br label %back")
            raise Dead
        self._leave_if(self.get(f"extractvalue {shape} {made}, 0"), "back")
        return Value(result, tuple(self.get(f"extractvalue {shape} {made}, {at + 1}") for at in range(result.width)))

    def _write_out(self, function: "Function", cells: Sequence[str]) -> Value:
        """Inlines a function's body. LLVM's own inlining would leave a test for handing back after every call."""
        body, prefix = function.body, self.new_name()[1:]

        def renamed(text: str) -> str:
            return LOCAL.sub(lambda found: cells[int(found[1])] if found[1] else f"%{prefix}.{found[2]}", text)

        self.do(f"br label %{prefix}.b0")
        self.blocks |= {f"{prefix}.{label}": list(map(renamed, lines)) for label, lines in body.blocks.items()}
        self.called |= body.called
        for line, why, block in body.exits:
            self.exits.append((self.plan.line if line == body.callers_line else line, why, renamed(block)))
        self._go_on_in(f"{prefix}.{body.block}")
        if function.result is None:
            raise Dead
        return Value(function.result.kind, tuple(map(renamed, function.result.cells)))

    def mark(self, branch: object) -> None:
        """Notes that this branch has been taken."""
        number = self.plan.branches.setdefault((self.take_back_mark(), branch), len(self.plan.branches))
        byte = self.get(f"getelementptr inbounds i8, ptr %context, i64 {8 * len(CONTEXT) + number}")
        self.do(store := f"store i8 1, ptr {byte}, {self._tag('branch')}")
        self._marks_behind[self.block] = _Mark(number, self.block, store)

    def take_back_mark(self) -> int | None:
        """Removes the last mark, if it leads nowhere but here. Each way on must then be marked with its number."""
        if (mark := self._marks_behind.pop(self.block, None)) is None:
            return None
        self.blocks[mark.block].remove(mark.store)
        return mark.number

    def _go_on_in(self, block: str) -> None:
        """Moves to a block that is sure to follow this one, unless the fight is handed back."""
        if self.block in self._marks_behind:
            self._marks_behind[block] = self._marks_behind.pop(self.block)
        self.block = block

    # Memory. Cells with different tags never overlap, so that spending AP does not reload Stun.

    def load(self, address: str, at: str | int, tag: str, is_frozen: bool = False, of: str = "i64") -> str:
        promise = ", !invariant.load !{}" if is_frozen else ""
        promise += f", !range !{{i64 0, i64 {LONGEST + 1}}}" if tag == "length" else ""
        return self.get(f"load {of}, ptr {self._pointer(address, at)}, {self._tag(tag)}{promise}")

    def store(self, cell: str, address: str, at: str | int, tag: str, of: str = "i64") -> None:
        self.stored.add(tag)
        self.do(f"store {of} {cell}, ptr {self._pointer(address, at)}, {self._tag(tag)}")

    def context(self, name: str) -> str:
        return self.load("%context", CONTEXT[name], name)

    def set_context(self, name: str, cell: str) -> None:
        self.store(cell, "%context", CONTEXT[name], name)

    def _pointer(self, address: str, at: str | int) -> str:
        start = address if address == "%context" else self.get(f"inttoptr i64 {address} to ptr")
        return self.get(f"getelementptr inbounds i64, ptr {start}, i64 {at}")

    def _tag(self, tag: str) -> str:
        return f"!tbaa !{self.plan.tags.setdefault(tag, len(self.plan.tags) + 2)}"

    # Cells as conditions and floats

    def holds(self, left: str, relation: str, right: str | int) -> str:
        return self.get(f"icmp {relation} i64 {left}, {right}")

    def negated(self, condition: str) -> str:
        return {"true": "false", "false": "true"}.get(condition) or self.get(f"xor i1 {condition}, true")

    def pick(self, condition: str, yes: str, no: str, of: str = "i64") -> str:
        return self.get(f"select i1 {condition}, {of} {yes}, {of} {no}")

    def flag(self, condition: str) -> Value:
        return Value(FLAG, ({"true": "1", "false": "0"}.get(condition) or self.get(f"zext i1 {condition} to i64"),))

    def real(self, number: Value) -> str:
        """Converts any number to a float of exactly the same value."""
        if number.kind not in WHOLES:
            return self.get(f"bitcast i64 {number.cell} to double")
        self.hand_back_if(self.holds(self.get(f"add i64 {number.cell}, {EXACT}"), "uge", 2 * EXACT), TOO_LARGE)
        return self.get(f"sitofp i64 {number.cell} to double")

    def from_real(self, kind: Kind, real: str) -> Value:
        return Value(kind, (self.get(f"bitcast double {real} to i64"),))


class Function(NamedTuple):
    name: str
    parameters: int  # cells, which the body calls %a0, %a1 and so on
    body: Assembly
    result: Value | None  # None if it never returns

    @property
    def size(self) -> int:
        return sum(map(len, self.body.blocks.values()))

    def text(self, attributes: str = "") -> str:
        cells = self.result.cells if self.result else ()
        shape, blocks = _shape(len(cells)), dict(self.body.blocks)
        made = "zeroinitializer"
        if self.result:
            steps = []
            for at, cell in enumerate(cells, 1):
                steps.append(f"%result{at} = insertvalue {shape} {made}, i64 {cell}, {at}")
                made = f"%result{at}"
            blocks[self.body.block] = [*blocks[self.body.block], *steps, f"ret {shape} {made}"]
        if self.body.exits:
            known = self.body.plan.exits
            exits = [f"[{known.setdefault((line, why), len(known))}, {block}]" for line, why, block in self.body.exits]
            blocks["exit"] = [
                f"%exit.number = phi i64 {', '.join(exits)}",
                f"%exit.at = getelementptr inbounds i64, ptr %context, i64 {CONTEXT['exit']}",
                f"store i64 %exit.number, ptr %exit.at, {self.body._tag('exit')}",
                "br label %back",
            ]
        blocks["back"] = [f"%failure = insertvalue {shape} poison, i1 true, 0", f"ret {shape} %failure"]
        parameters = ", ".join(["ptr noalias %context", *(f"i64 %a{at}" for at in range(self.parameters))])
        # Loops here run a few times, and `noimplicitfloat` keeps them from being vectorised.
        head = f"define internal fastcc {shape} @{self.name}({parameters}) nounwind noimplicitfloat {attributes} {{"
        return "\n".join([head, *(f"{label}:\n  " + "\n  ".join(lines) for label, lines in blocks.items()), "}"])


def _shape(width: int) -> str:
    return "{i1" + ", i64" * width + "}"


def metadata(plan: Plan) -> str:
    tags = [f'!{n} = !{{!{{!"{n}", !1, i64 0}}, !{{!"{n}", !1, i64 0}}, i64 0}}' for n in plan.tags.values()]
    return "\n".join(['!0 = !{!"branch_weights", i32 1, i32 100000}', '!1 = !{!"rules"}', *tags])
