"""Lists everything that keeps a rulebook from compiling, by translating on past each failure. It makes no code."""

import ast
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

from workbench.core.code import source
from workbench.core.rulebook import Rulebook
from workbench.simulation.compiler.classes import hints_of
from workbench.simulation.compiler.kinds import BLOCKED, Items, Thing, Unsupported, Value, within
from workbench.simulation.compiler.operations.assembly import Assembly, Dead, Function
from workbench.simulation.compiler.operations.flow import Flow
from workbench.simulation.compiler.plan import SourceLine
from workbench.simulation.compiler.queries import RulebookReader
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax.scope import assigned_in
from workbench.simulation.compiler.syntax.statements import Statements
from workbench.simulation.compiler.translation import Translator

T = TypeVar("T")
UNKNOWN = Value(BLOCKED)
ONLY_IN_PLACE = ast.Lambda | ast.GeneratorExp | ast.Slice | ast.Starred | ast.FormattedValue | ast.Yield


class Reason(NamedTuple):
    why: str
    remedy: Remedy


class Blocker(NamedTuple):
    line: SourceLine
    reason: Reason
    is_in_engine: bool  # and so to be blamed on whichever line called it


def blockers(book: Rulebook) -> dict[Reason, list[SourceLine]]:
    """Gives each reason with its lines in order. A failure can hide another in the code that uses its result."""
    lister, reasons = _Lister(RulebookReader(book)), defaultdict(set)
    for step in lister.steps():
        for line, why, _ in lister.found[step.body]:
            reasons[why].add(line)
    return dict(sorted(((why, sorted(lines)) for why, lines in reasons.items()), key=lambda each: each[1]))


class _Lenient(Statements):
    """Gives a failed expression the kind BLOCKED, and does not report failures that such a value causes."""

    program: "_Lister"

    def value(self, node: ast.expr) -> Value:
        found = self._tried(node, lambda: Statements.value(self, node), UNKNOWN)
        self.program.met[self.flow] += BLOCKED in within(found.kind)
        return found

    def test(self, node: ast.expr) -> str:
        return self._tried(ast.Pass(), lambda: Statements.test(self, node), "%unknown")

    def run(self, body: list[ast.stmt]) -> None:
        for node in body:
            self._tried(node, lambda: Statements.run(self, [node]), None)  # noqa: B023 (called at once)

    def attribute(self, owner: Value, name: str) -> Value:
        return super().attribute(self._guessed(owner, name), name)

    def combined(self, node: ast.BinOp | ast.AugAssign, left: Value, right: Value) -> Value:
        return UNKNOWN if BLOCKED in (left.kind, right.kind) else super().combined(node, left, right)

    def receiver(self, node: ast.Call) -> Value | None:
        found = super().receiver(node)
        return found and self._guessed(found, getattr(node.func, "attr", ""))

    def decline(self, why: Unsupported) -> Value:
        if not why.is_echo:
            reason = Reason(str(why), why.remedy)
            self.program.found[self.flow].append(Blocker(self.flow.plan.line, reason, not self.is_designers))
        return UNKNOWN

    def _guessed(self, owner: Value, name: str) -> Value:
        """Assumes that an unknown value with a fighter's attribute is a fighter, so that later failures are found."""
        fighters = self.flow.plan.table_fields["fighters"]
        assert isinstance(fighters, Items) and isinstance(fighters.item, Thing)
        if owner.kind != BLOCKED or not (name in hints_of(fighters.item.cls) or hasattr(fighters.item.cls, name)):
            return owner
        self.program.met[self.flow] -= 1
        return Value(fighters.item, ("%unknown",))

    def _tried(self, node: ast.AST, translate: Callable[[], T], otherwise: T) -> T:
        flow, lister = self.flow, self.program
        met, line, variables, loops = lister.met[flow], flow.plan.line, dict(flow.variables), len(self.loops)
        try:
            return translate()
        except Unsupported as why:
            if lister.met[flow] == met:
                self.decline(why)
        del self.loops[loops:]
        flow.variables = variables | {self.names[name]: UNKNOWN for name in assigned_in(node) if name in self.names}
        if self.is_designers:
            self.look_inside(node)
        flow.plan.line = line
        return otherwise

    def look_inside(self, node: ast.AST) -> None:
        """Translates each child of a failed node on its own, since the first failure hid the others."""
        flow, scope, before = self.flow, self, self.flow.variables
        own = [name for loop in getattr(node, "generators", ()) for name in assigned_in(loop.target)]
        if own := [each.arg for each in node.args.args] if isinstance(node, ast.Lambda) else own:
            scope = self.inner(node, own)
            flow.variables |= {scope.names[name]: UNKNOWN for name in own}
        self.loops.append(([], []))
        for child in () if isinstance(node, ast.FunctionDef | ast.ClassDef) else ast.iter_child_nodes(node):
            flow.variables = dict(before)
            is_callee = isinstance(node, ast.Call) and child is node.func
            is_target = not isinstance(getattr(child, "ctx", ast.Load()), ast.Load)
            is_callee |= getattr(node, "arg", "") == "key" and isinstance(child, ast.Call)  # such as an itemgetter
            with suppress(Dead):
                if isinstance(child, ast.stmt):
                    scope.run([child])
                elif not isinstance(child, ast.expr) or is_callee or is_target or isinstance(child, ONLY_IN_PLACE):
                    scope.look_inside(child)
                elif isinstance(child, ast.Call) and not isinstance(node, ast.Expr | ast.Assign | ast.Return):
                    scope.translate_quietly(child)
                else:
                    scope.value(child)
        self.loops.pop()
        flow.variables = before

    def translate_quietly(self, node: ast.Call) -> None:
        """Translates a call without reporting it for being out of context, as `range(3)` is outside a loop."""
        found = self.program.found[self.flow]
        count, line = len(found), node.lineno
        self.value(node)
        found[count:] = [
            each for each in found[count:] if (each.line.number, each.reason.remedy) != (line, Remedy.ON_THE_SPOT)
        ]


class _Lister(Translator):
    scope_class = _Lenient

    def __init__(self, book: RulebookReader) -> None:
        super().__init__(book)
        # By function, because a pass that only half knew its kinds is thrown away with all that it found.
        self.found: dict[Assembly, list[Blocker]] = defaultdict(list)
        self.met: dict[Flow, int] = defaultdict(int)

    def call_of(self, flow: Flow, function: Function, cells: Sequence[str]) -> Value:
        line, caller = flow.plan.line, [*self._under_way.values()][-1].function.value if self._under_way else None
        is_in_engine = not source.is_designers(caller)
        flow.stored |= function.body.stored
        found = dict.fromkeys(self.found[function.body])
        self.found[flow] += [Blocker(line, each.reason, is_in_engine) if each.is_in_engine else each for each in found]
        if function.result is None:
            raise Dead
        return Value(function.result.kind, ("%unknown",) * function.result.kind.width)
