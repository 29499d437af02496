"""A rulebook as LLVM's text.

Each function is translated once for each set of kinds that it is called with, from its syntax tree. The translator
knows the kind of every value, so it can do one of three things with an operation: write code that gives Python's own
answer; add a guard that hands the fight back to plain Python, if that depends on the values; or decline.
"""

import itertools
from collections.abc import Sequence
from typing import Any

from workbench.core.dice.stream import fight_key
from workbench.core.table import Table
from workbench.simulation.compiler import arithmetic, calls, reading
from workbench.simulation.compiler.assembly import Dead, metadata
from workbench.simulation.compiler.flow import Flow, grouped, parts
from workbench.simulation.compiler.kinds import BOOK, WHOLE, Group, Items, Kind, NotCompilable, Unsupported, Value
from workbench.simulation.compiler.plan import TABLE, Plan
from workbench.simulation.compiler.reading import Reading
from workbench.simulation.compiler.scope import Routine
from workbench.simulation.compiler.statements import Statements

SMALL = 120  # instructions: a function below this size is always inlined
MOST_PASSES = 30


def begin(table: Table[Any], seed: int, number: int) -> None:
    table._key = fight_key(seed, number)


def next_round(table: Table[Any]) -> int:
    """1 if there was another round to play."""
    if not table._has_next_round():
        return 0
    table._play_round()
    return 1


def outcome(table: Table[Any]) -> tuple[int, int]:
    return table._outcome(), table.round


STEPS: dict[Any, list[Kind]] = {begin: [TABLE, WHOLE, WHOLE], next_round: [TABLE], outcome: [TABLE]}


class Translator:
    """Raises NotCompilable, with a sentence for the designer."""

    def __init__(self, book: Reading) -> None:
        self.reading, self.plan = book, Plan()
        count = book.ask(reading.tactic_count, book.book).value
        self.tactics = [book.ask(reading.tactic_class, book.book, at) for at in range(count)]
        self.plan.tactics = [each.number for each in self.tactics]
        rules, fighter = (book.ask(reading.game_kind, book.book, name).value for name in ("rules", "fighter"))
        self.plan.table_fields = {
            **dict.fromkeys(("_key", "_draws", "round", "ordered_in"), WHOLE),
            **dict.fromkeys(("fighters", "order"), Items(fighter, False)),
            "_rules": rules,
            "_book": BOOK,
        }
        self.plan.place(TABLE, "_draws", WHOLE)  # these are compared after a fight, whether or not a rule uses them
        self.plan.place(TABLE, "order", self.plan.table_fields["order"])
        self._functions: dict[tuple[Kind, ...], tuple[str, Kind | None]] = {}
        self._under_way: list[Routine] = []
        self._texts: list[str] = []
        self._serials = itertools.count()

    def text(self) -> str:
        """The STEPS, each under its own name, and all that they call."""
        try:
            for step, kinds in STEPS.items():
                routine = calls.routine_of(Value(self.reading.ask(reading.itself, step))).kind
                assert isinstance(routine, Routine)
                self._translate(step.__name__, routine, kinds, is_step=True)
        except Unsupported as why:
            raise NotCompilable(f"{self.plan.line} {why}") from None
        return "\n".join([*self._texts, arithmetic.DECLARATIONS, metadata(self.plan)])

    def call(self, flow: Flow, routine: Value, arguments: Sequence[Value]) -> Value:
        assert isinstance(routine.kind, Routine)
        kinds = [each.kind for each in arguments]
        if (key := (routine.kind, *kinds)) not in self._functions:
            if routine.kind in self._under_way:
                raise Unsupported("calls itself")
            line, name = self.plan.line, f"rule{next(self._serials)}"
            self._under_way.append(routine.kind)
            self._functions[key] = name, self._translate(name, routine.kind, kinds)
            self._under_way.pop()
            self.plan.line = line
        name, result = self._functions[key]
        return flow.call(name, grouped([*arguments, routine]).cells, result)

    def _translate(self, name: str, routine: Routine, kinds: list[Kind], is_step: bool = False) -> Kind | None:
        """Gives the kind that it returns, or None if it never does."""
        given = Group((*kinds, *(kind for _, kind in routine.borrowed)))
        cells = tuple(f"%a{at}" for at in range(given.width))
        learned: dict[object, dict[object, Kind]] = {}
        for _ in range(MOST_PASSES):
            flow, result = Flow(self.plan, learned), None
            try:
                result = Statements(self, flow, routine, name).play(parts(Value(given, cells)))
            except Dead:
                pass
            except Unsupported:
                if not flow.has_learned:  # or it may be of a kind that was only half known
                    raise
            if not flow.has_learned:
                break
        else:
            raise Unsupported("has variables whose types the compiler cannot settle")
        # A step stays a call, so that nothing is moved across the point where scratch space is taken back.
        inlining = "noinline" if is_step else "alwaysinline" * (sum(map(len, flow.blocks.values())) < SMALL)
        parameters = ", ".join(["ptr noalias %context", *(f"i64 {cell}" for cell in cells)])
        # Loops here run a few times, and `noimplicitfloat` keeps them from being vectorised.
        head = f"define internal fastcc {{}} @{name}({parameters}) nounwind noimplicitfloat {inlining}"
        self._texts.append(flow.text(head, result))
        return result.kind if result else None
