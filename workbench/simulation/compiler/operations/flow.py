"""Emits branches and loops, and merges the variables where paths meet."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from typing import NamedTuple, NoReturn

from workbench.simulation.compiler.kinds import NOTHING, NUMBER, UNSET, WHOLE, WHOLES, Group, Kind, Maybe, Value, join
from workbench.simulation.compiler.operations.assembly import Assembly, Dead
from workbench.simulation.compiler.plan import Plan

NONE, NO_VALUE = Value(NOTHING), Value(UNSET)
Arm = Callable[[], Value | None]


class Path(NamedTuple):
    """A basic block whose jump has no destination yet."""

    block: str
    variables: dict[object, Value]
    value: Value


class Flow(Assembly):
    """Tracks control flow. A loop's body can widen its variables' kinds, so translation repeats until they settle."""

    def __init__(self, plan: Plan, learned: dict[object, dict[object, Kind]]) -> None:
        super().__init__(plan)
        self.variables: dict[object, Value] = {}
        self.learned = learned
        self.has_learned = False
        # Runs an object's special method, such as __len__, if it has that one. The translator provides it.
        self.special: Callable[..., Value | None] = lambda owner, name, *given: None

    def leave(self, paths: list[Path], value: Value = NONE) -> NoReturn:
        paths.append(Path(self.block, self.variables, value))
        raise Dead

    def leave_if(self, condition: str, paths: list[Path], value: Value = NONE) -> None:
        self.when(condition, lambda: self.leave(paths, value))

    def follow(self, arm: Arm, paths: list[Path]) -> None:
        """Translate something, and add its end to `paths` if that can be reached."""
        with suppress(Dead):
            self.leave(paths, arm() or NONE)

    def when(self, condition: str, yes: Arm, no: Arm = lambda: None) -> Value:
        labels, before = (self.new_block(), self.new_block()), self.variables
        self.do(f"br i1 {condition}, label %{labels[0]}, label %{labels[1]}")
        paths: list[Path] = []
        for label, arm in zip(labels, (yes, no), strict=True):
            self.block, self.variables = label, dict(before)
            self.follow(arm, paths)
        return self.meet(paths)

    def switch(self, case: str, arms: Sequence[Arm], otherwise: Arm) -> Value:
        """Jumps straight to the arm whose place is `case`, so that the other arms cost nothing."""
        labels, before = [self.new_block() for _ in range(len(arms) + 1)], self.variables
        cases = " ".join(f"i64 {at}, label %{label}" for at, label in enumerate(labels[:-1]))
        self.do(f"switch i64 {case}, label %{labels[-1]} [{cases}]")
        paths: list[Path] = []
        for label, arm in zip(labels, (*arms, otherwise), strict=True):
            self.block, self.variables = label, dict(before)
            self.follow(arm, paths)
        return self.meet(paths)

    def meet(self, paths: Sequence[Path]) -> Value:
        """Carry on from where these paths come together."""
        if not paths:
            raise Dead
        if len(paths) == 1:
            self.block, self.variables, value = paths[0]
            return value
        names = list(dict.fromkeys(name for path in paths for name in path.variables))
        columns = [[path.variables.get(name, NO_VALUE) for path in paths] for name in names]
        columns.append([path.value for path in paths])
        kinds = {
            at: reduce(join, (each.kind for each in column))
            for at, column in enumerate(columns)
            if len(set(column)) > 1
        }
        label, ends = self.new_block(), []
        for number, path in enumerate(paths):
            self.block = path.block
            for at, kind in kinds.items():
                columns[at][number] = self.widened(columns[at][number], kind)
            ends.append(self.block)
            self.do(f"br label %{label}")
        self.block = label
        met = [column[0] for column in columns]
        for at, kind in kinds.items():
            cells = zip(*(each.cells for each in columns[at]), strict=True)
            met[at] = Value(kind, tuple(self.get(_phi(each, ends)) for each in cells))
        self.variables = dict(zip(names, met, strict=False))
        return met[-1]

    def repeat(self, key: object, lap: Arm) -> None:
        """Emits an endless loop. `lap` emits the body, which must provide its own exits."""
        kinds = self.learned.setdefault(key, {})
        entering = {}
        for name in kinds:
            kinds[name] = join(kinds[name], self.variables.get(name, NO_VALUE).kind)
            entering[name] = self.widened(self.variables.get(name, NO_VALUE), kinds[name])
        ends, start = [self.block], self.new_block()
        self.do(f"br label %{start}")
        self.block = start
        for name, value in entering.items():
            self.variables[name] = Value(value.kind, tuple(self.new_name() for _ in value.cells))
        at_start, arrivals = dict(self.variables), [entering]
        with suppress(Dead):
            lap()
            for name, value in self.variables.items():
                if value != (first := at_start.get(name, NO_VALUE)):
                    self.learn(key, name, join(first.kind, value.kind))
            if not self.has_learned:
                arrivals.append({name: self.widened(self.variables[name], kinds[name]) for name in entering})
                ends.append(self.block)
            self.do(f"br label %{start}")
        self.blocks[start][:0] = [
            f"{cell} = {_phi([each[name].cells[at] for each in arrivals], ends)}"
            for name in entering
            for at, cell in enumerate(at_start[name].cells)
        ]

    def learn(self, key: object, name: object, kind: Kind) -> None:
        kinds = self.learned[key]
        kind = join(kinds.get(name, kind), kind)
        self.has_learned |= kinds.get(name) != kind
        kinds[name] = kind

    def widened(self, value: Value, kind: Kind) -> Value:
        """Converts a value to a wider kind that `join` gave."""
        if value.kind == kind or not kind.width:
            return Value(kind, value.cells[: kind.width])
        if isinstance(kind, Maybe):
            if value.kind == kind.absent:
                return Value(kind, ("0",) * kind.width)
            is_there = "1"
            if isinstance(value.kind, Maybe) and value.kind.absent == kind.absent:
                is_there, value = value.cell, Value(value.kind.inner, value.cells[1:])
            return Value(kind, (is_there, *self.widened(value, kind.inner).cells))
        if isinstance(kind, Group):
            return grouped(list(map(self.widened, parts(value), kind.parts)), kind.cls)
        self.plan.mixes_flags |= kind == WHOLE and value.kind in WHOLES
        if kind == NUMBER and value.kind in WHOLES:
            return self.from_real(NUMBER, self.real(value))
        return Value(kind, value.cells)

    def either(self, condition: str, yes: Value, no: Value) -> Value:
        kind = join(yes.kind, no.kind)
        pairs = zip(self.widened(yes, kind).cells, self.widened(no, kind).cells, strict=True)
        return Value(kind, tuple(self.pick(condition, *pair) for pair in pairs))

    def present(self, value: Value, absent: Kind = NOTHING) -> Value:
        """Unwraps a value, handing the fight back if it is None or unassigned, where Python would raise."""
        if value.kind == absent:
            self.hand_back()
        if isinstance(value.kind, Maybe) and value.kind.absent == absent:
            self.hand_back_if(self.holds(value.cell, "eq", 0))
            return Value(value.kind.inner, value.cells[1:])
        return value


def grouped(values: Sequence[Value], cls: type = tuple) -> Value:
    return Value(Group(tuple(each.kind for each in values), cls), tuple(cell for each in values for cell in each.cells))


def parts(group: Value) -> list[Value]:
    assert isinstance(group.kind, Group)
    cells = iter(group.cells)
    return [Value(kind, tuple(next(cells) for _ in range(kind.width))) for kind in group.kind.parts]


def _phi(cells: Sequence[str], blocks: Sequence[str]) -> str:
    return "phi i64 " + ", ".join(f"[{cell}, %{block}]" for cell, block in zip(cells, blocks, strict=True))
