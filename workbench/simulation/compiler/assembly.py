"""Writing one function as LLVM's text. Every function returns whether it handed the fight back, then its value."""

import struct
from collections.abc import Sequence
from typing import NoReturn

from workbench.simulation.compiler.kinds import EXACT, FLAG, WHOLE, WHOLES, Kind, Value
from workbench.simulation.compiler.plan import CONTEXT, Plan

ERROR = "goes wrong"
TOO_LARGE = "makes a number too large for compiled code"


class Dead(Exception):
    """Nothing runs past this point, so there is no more to translate on this path."""


def bits(number: float) -> int:
    return int(struct.unpack("q", struct.pack("d", number))[0])


def double(number: float) -> str:
    return f"0x{bits(number) % 2**64:016X}"


def whole(cell: str | int) -> Value:
    return Value(WHOLE, (str(cell),))


class Assembly:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.blocks: dict[str, list[str]] = {}
        self.block = self.new_block()
        self._names = 0
        self._exits: list[str] = []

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

    def text(self, head: str, result: Value | None) -> str:
        """The whole function. `head` has a {} for the type that it returns."""
        cells = result.cells if result else ()
        shape = _shape(len(cells))
        if result:
            made = "zeroinitializer"
            for at, cell in enumerate(cells, 1):
                made = self.get(f"insertvalue {shape} {made}, i64 {cell}, {at}")
            self.do(f"ret {shape} {made}")
        if self._exits:
            self.block = "exit"
            self.blocks["exit"] = []
            self.set_context("exit", self.get(f"phi i64 {', '.join(self._exits)}"))
            self.do("br label %back")
        self.blocks["back"] = [f"%back.1 = insertvalue {shape} poison, i1 true, 0", f"ret {shape} %back.1"]
        body = "".join(f"{label}:\n  " + "\n  ".join(lines) + "\n" for label, lines in self.blocks.items())
        return f"{head.format(shape)} {{\n{body}}}\n"

    # Handing the fight back to plain Python, which then plays it from the start

    def hand_back_if(self, condition: str, why: str = ERROR) -> None:
        self._note_exit(why)
        self._leave_if(condition, "exit")

    def hand_back(self, why: str = ERROR) -> NoReturn:
        self._note_exit(why)
        self.do("br label %exit")
        raise Dead

    def _note_exit(self, why: str) -> None:
        exits = self.plan.exits
        self._exits.append(f"[{exits.setdefault((self.plan.line, why), len(exits))}, %{self.block}]")

    def _leave_if(self, condition: str, label: str) -> None:
        onward = self.new_block()
        self.do(f"br i1 {condition}, label %{label}, label %{onward}, !prof !0")
        self.block = onward

    def call(self, name: str, cells: Sequence[str], result: Kind | None) -> Value:
        """`result` is None for a function that never returns."""
        shape = _shape(result.width if result else 0)
        made = self.get(f"call fastcc {shape} @{name}({', '.join(['ptr %context', *(f'i64 {c}' for c in cells)])})")
        if result is None:
            self.do("br label %back")
            raise Dead
        self._leave_if(self.get(f"extractvalue {shape} {made}, 0"), "back")
        return Value(result, tuple(self.get(f"extractvalue {shape} {made}, {at + 1}") for at in range(result.width)))

    def mark(self, branch: object) -> None:
        """Note that this branch has been taken."""
        number = self.plan.branches.setdefault(branch, len(self.plan.branches))
        byte = self.get(f"getelementptr inbounds i8, ptr %context, i64 {8 * len(CONTEXT) + number}")
        self.do(f"store i8 1, ptr {byte}, {self._tag('branch')}")

    # Memory. Cells with different tags never overlap, so that spending AP does not reload Stun.

    def load(self, address: str, at: str | int, tag: str) -> str:
        return self.get(f"load i64, ptr {self._pointer(address, at)}, {self._tag(tag)}")

    def store(self, cell: str, address: str, at: str | int, tag: str) -> None:
        self.do(f"store i64 {cell}, ptr {self._pointer(address, at)}, {self._tag(tag)}")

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
        return self.get(f"xor i1 {condition}, true")

    def pick(self, condition: str, yes: str, no: str, of: str = "i64") -> str:
        return self.get(f"select i1 {condition}, {of} {yes}, {of} {no}")

    def flag(self, condition: str) -> Value:
        return Value(FLAG, (self.get(f"zext i1 {condition} to i64"),))

    def real(self, number: Value) -> str:
        """Any number as a float of exactly its value."""
        if number.kind not in WHOLES:
            return self.get(f"bitcast i64 {number.cell} to double")
        self.hand_back_if(self.holds(self.get(f"add i64 {number.cell}, {EXACT}"), "uge", 2 * EXACT), TOO_LARGE)
        return self.get(f"sitofp i64 {number.cell} to double")

    def from_real(self, kind: Kind, real: str) -> Value:
        return Value(kind, (self.get(f"bitcast double {real} to i64"),))


def _shape(width: int) -> str:
    return "{i1" + ", i64" * width + "}"


def metadata(plan: Plan) -> str:
    tags = [f'!{n} = !{{!{{!"{n}", !1, i64 0}}, !{{!"{n}", !1, i64 0}}, i64 0}}' for n in plan.tags.values()]
    return "\n".join(['!0 = !{!"branch_weights", i32 1, i32 100000}', '!1 = !{!"rules"}', *tags])
