"""Emits branches and loops, and merges the variables where paths meet."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import reduce
from itertools import islice
from typing import Any, NamedTuple, NoReturn, cast

from workbench.simulation.compiler.kinds import (
    NOTHING,
    NUMBER,
    NUMBER_OR_MEMBER,
    UNSET,
    WHOLE,
    WHOLES,
    WORD,
    Group,
    Items,
    Keyed,
    Kind,
    Maybe,
    Member,
    OrWord,
    Static,
    Unsupported,
    Value,
    as_container,
    can_view,
    join,
)
from workbench.simulation.compiler.operations import heap
from workbench.simulation.compiler.operations.assembly import Assembly, Dead
from workbench.simulation.compiler.plan import Plan
from workbench.simulation.compiler.remedies import Remedy

NONE, NO_VALUE = Value(NOTHING), Value(UNSET)
WRONG_ONE = Remedy.ONE_TYPE.after("has a word where a number is needed, or a number where a word is")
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
        self.origins: set[object] = set()  # of the containers that this function makes
        self.comparing: list[type] = []  # the dataclasses whose fields are being compared
        # Runs an object's special method, such as __len__, if it has that one. The translator provides it.
        self.special: Callable[..., Value | None] = lambda owner, name, *given: None
        self.decline: Callable[[Unsupported], Value] = self.decline_quietly

    def decline_quietly(self, why: Unsupported) -> Value:
        """Hands the fight back, and is not listed as a blocker, since it may be that no fight comes this way."""
        self.hand_back(why.in_full)

    def leave(self, paths: list[Path], value: Value = NONE) -> NoReturn:
        paths.append(Path(self.block, self.variables, value))
        raise Dead

    def leave_if(self, condition: str, paths: list[Path], value: Value = NONE) -> None:
        self.when(condition, lambda: self.leave(paths, value))

    def follow(self, arm: Arm, paths: list[Path]) -> None:
        """Translate something, and add its end to `paths` if that can be reached."""
        with suppress(Dead):
            self.leave(paths, arm() or NONE)

    def attempt(self, arm: Callable[[], Value], decline: Callable[[Unsupported], Value]) -> Value:
        """Translates something that only some fights reach. If it fails, its half-made branches are taken back."""
        block, variables, line = self.block, dict(self.variables), self.plan.line
        lines, count, exits = list(self.blocks[block]), len(self.blocks), len(self.exits)
        try:
            return arm()
        except Unsupported as why:
            self.blocks = dict(islice(self.blocks.items(), count)) | {block: lines}
            self.block, self.variables, self.exits = block, variables, self.exits[:exits]
            self._marks_behind = {at: each for at, each in self._marks_behind.items() if at in self.blocks}
            self._marks_behind.pop(block, None)
            return decline(why)
        finally:
            self.plan.line = line

    def when(self, condition: str, yes: Arm, no: Arm = lambda: None, is_rare: bool = False) -> Value:
        """Emits a branch. With `is_rare`, LLVM is told that `yes` is seldom taken, and keeps it out of the way."""
        labels, before = (self.new_block(), self.new_block()), self.variables
        weights = ", !prof !0" if is_rare else ""
        self.do(f"br i1 {condition}, label %{labels[0]}, label %{labels[1]}{weights}")
        paths: list[Path] = []
        for label, arm in zip(labels, (yes, no), strict=True):
            self.block, self.variables = label, dict(before)
            self.follow(arm, paths)
        return self.meet(paths)

    def switch(self, case: str, arms: Sequence[Arm], otherwise: Arm, cases: Iterable[Iterable[object]] = ()) -> Value:
        """Jumps straight to the arm that has `case` among its `cases`, or without those to the arm in that place."""
        labels, before = [self.new_block() for _ in range(len(arms) + 1)], self.variables
        numbers = zip(cases or [[at] for at in range(len(arms))], labels, strict=False)
        jumps = " ".join(f"i64 {number}, label %{label}" for some, label in numbers for number in some)
        self.do(f"switch i64 {case}, label %{labels[-1]} [{jumps}]")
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
            kinds[name] = join(self.plan.inference.current(kinds[name]), self.variables.get(name, NO_VALUE).kind)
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

    def count_up(self, count: str, lap: Callable[[str], object], then: Value = NONE) -> Value:
        """Emits a loop over the numbers below `count`, for a body that sets no variable, and gives `then`."""
        at, following, variables = self.new_name(), self.new_name(), self.variables
        cells, ends, (start, body, done) = ["0"], [self.block], [self.new_block() for _ in range(3)]
        self.do(f"br label %{start}")
        self.block = start
        self.do(f"br i1 {self.holds(at, 'slt', count)}, label %{body}, label %{done}")
        self.block, self.variables = body, dict(variables)
        with suppress(Dead):
            lap(at)
            self.do(f"{following} = add nsw i64 {at}, 1")
            self.do(f"br label %{start}")
            cells, ends = [*cells, following], [*ends, self.block]
        self.blocks[start].insert(0, f"{at} = {_phi(cells, ends)}")
        self.block, self.variables = done, variables
        return then

    def learn_item(self, items: Items, item: Kind) -> None:
        """Notes that a container must hold wider items than it does. What is being translated is then thrown away."""
        if items.origin is not None and self.plan.inference.keep_in_container(items.origin, item):
            if items.origin in self.origins:
                self.has_learned = True
            else:
                self.plan.inference.has_news = True
        if not self.has_learned and self.plan.is_settled:
            raise Unsupported(f"uses a list or a dict of {items.item} where one of {item} is needed", Remedy.ONE_TYPE)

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
        if isinstance(kind, OrWord):
            if isinstance(value.kind, OrWord):
                return self.split(value, lambda each: self.widened(each, kind))
            is_word = value.kind == WORD
            return Value(kind, (str(int(is_word)), value.cell if is_word else self.widened(value, kind.number).cell))
        if isinstance(kind, Group):
            return Value(kind, grouped(list(map(self.widened, parts(value), kind.parts))).cells)
        if isinstance(kind, Items | Keyed) and not can_view(value.kind, kind):
            return self._in_container(value, kind)
        if isinstance(value.kind, Static):
            return Value(kind, (str(value.kind.number),))
        self.plan.mixes_flags |= kind == WHOLE and value.kind in WHOLES
        if kind == NUMBER and value.kind in WHOLES:
            return self.from_real(NUMBER, self.real(value))
        return Value(kind, value.cells)

    def _in_container(self, value: Value, kind: Items | Keyed) -> Value:
        """Copies a tuple into memory. A list or a dict cannot be copied, so it must be made wider to begin with."""
        if isinstance(value.kind, Group) and isinstance(kind, Items):
            made = heap.empty_list(self, kind, str(len(value.kind.parts)))
            for at, part in enumerate(parts(value)):
                heap.write_item(self, made, str(at), self.widened(part, kind.item))
            self.store(str(len(value.kind.parts)), made.cell, 0, "length")
            return made
        own, wanted = (getattr(each, "entries", each) for each in (as_container(value.kind), kind))
        assert isinstance(own, Items) and isinstance(wanted, Items)
        self.learn_item(own, wanted.item)
        return Value(kind, ("0",))

    def plain(self, value: Value) -> Value:
        """Gives the number or the word that a member of an IntEnum or a StrEnum also is, or else the value itself."""
        if value.kind == NUMBER_OR_MEMBER:
            return Value(WHOLE, value.cells)
        if not isinstance(value.kind, Member) or value.kind.is_plain:
            return value
        is_word = issubclass(value.kind.cls, str)
        cells = [self.plan.word(str.__str__(each)) if is_word else int(each) for each in cast(Any, value.kind.cls)]
        if max(map(abs, cells)) >= 2**63:
            raise Unsupported("uses a number too large for compiled code", Remedy.SMALLER)
        cell = value.cell
        if cells != list(range(len(cells))):
            for at, own in enumerate(cells):
                cell = self.pick(self.holds(value.cell, "eq", at), str(own), cell)
        return Value(WORD if is_word else WHOLE, (cell,))

    def split(self, value: Value, use: Callable[[Value], Value | None]) -> Value:
        """Emits `use(value)`. For a number or a word, it does so once for each."""
        if not isinstance(kind := value.kind, OrWord):
            return use(value) or NONE
        word, number = (Value(each, value.cells[1:]) for each in (WORD, kind.number))
        return self.when(self.holds(value.cell, "ne", 0), lambda: use(word), lambda: use(number))

    def narrowed(self, value: Value, to_word: bool) -> Value:
        """Takes a number or a word as one of the two, and hands the fight back if it is the other."""
        if not isinstance(value.kind, OrWord):
            return value
        self.hand_back_if(self.holds(value.cell, "ne", int(to_word)), WRONG_ONE)
        return Value(WORD if to_word else value.kind.number, value.cells[1:])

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
