"""Translates statements, with one method for each type of syntax node. Any other type is declined."""

import ast
from collections.abc import Sequence
from functools import partial
from importlib import import_module

from workbench.simulation.compiler import queries
from workbench.simulation.compiler.kinds import (
    WORD,
    Inner,
    Keyed,
    OneOf,
    Unsupported,
    Value,
    View,
    holds_inner,
    is_mixed_list,
    options_of,
)
from workbench.simulation.compiler.operations import storage
from workbench.simulation.compiler.operations.flow import NONE, Path
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import closures, helpers, iteration, members, patterns
from workbench.simulation.compiler.syntax.expressions import Expressions
from workbench.simulation.compiler.syntax.library.ordering import refill

STANDARD_MODULES = "collections", "functools", "itertools", "math", "operator", "statistics"
KEEPS_A_FUNCTION = "keeps a lambda or an inner function instead of calling or passing it"


class Statements(Expressions):
    def play(self, arguments: Sequence[Value]) -> Value:
        names, body = [*self.routine.parameters, *dict(self.routine.borrowed)], self.routine.tree.body
        self.flow.variables |= {self.names[name]: value for name, value in zip(names, arguments, strict=True)}
        self.flow.follow(lambda: self.run(body) if isinstance(body, list) else self.value(body), self.returns)
        result = self.flow.meet(self.returns)
        if iteration.has_routine(result.kind) or holds_inner(result.kind):
            raise Unsupported(closures.LEAVES, Remedy.TOP_LEVEL)
        return result

    def look_up(self, name: str) -> Value:
        value = super().look_up(name)
        options = options_of(value.kind) if isinstance(value.kind, Inner | OneOf) else ()
        is_fleeting = any(isinstance(each, Inner) and not each.is_lasting for each in options)
        return closures.resolved(self, value, self.routine.tree) if is_fleeting else value

    def run(self, body: list[ast.stmt]) -> None:
        for node in body:
            with self.at(node) as method:
                getattr(self, method)(node)

    def assign(self, target: ast.expr, value: Value) -> None:
        if iteration.has_routine(value.kind):
            raise Unsupported(KEEPS_A_FUNCTION, Remedy.TOP_LEVEL)
        match target:
            case ast.Name(name):
                self.flow.variables[self.names[name]] = value
            case ast.Attribute(owner, name):
                members.set_attribute(self, self.value(owner), name, value)
            case ast.Subscript(items, ast.Slice(None, None, None)):
                copy = iteration.listed(self, target, iteration.walk_into(self, target, self.flow.present(value)))
                refill(self, self.flow.present(self.value(items)), copy)
            case ast.Subscript(items, index):
                self.set_item(self.value(items), self.value(index), value)
            case ast.Tuple(targets) | ast.List(targets):
                self._unpack(target, targets, self.flow.present(value))

    def _unpack(self, node: ast.expr, targets: list[ast.expr], items: Value) -> None:
        flow, star = self.flow, next((at for at, each in enumerate(targets) if isinstance(each, ast.Starred)), None)
        if is_mixed_list(items.kind) and star is None:
            items = storage.sequence(flow, items)
        elif items.kind == WORD or isinstance(items.kind, Keyed | View):
            items = iteration.listed(self, (node, "items"), iteration.walk_into(self, node, items))
        flow.hand_back_if(flow.negated(patterns.has_length(self, items, len(targets), star)))
        for target, value in zip(targets, patterns.pieces(self, node, items, len(targets), star), strict=True):
            self.assign(target.value if isinstance(target, ast.Starred) else target, value)

    def on_Pass(self, node: ast.Pass) -> None:
        pass

    def on_Nonlocal(self, node: ast.Nonlocal) -> None:
        if self.is_outermost or not {*node.names} <= {*self.names}:
            raise Unsupported("changes a variable outside itself", Remedy.ON_SCENE)

    def on_Expr(self, node: ast.Expr) -> None:
        if isinstance(node.value, ast.Yield) and self.on_yield:
            self.on_yield(self.value(node.value.value) if node.value.value else NONE)
        elif isinstance(node.value, ast.YieldFrom) and self.on_yield:
            iteration.walk_of(self, node.value.value).run(self.on_yield)
        elif not isinstance(node.value, ast.Constant):
            self.value(node.value)

    def on_Assign(self, node: ast.Assign) -> None:
        match node:
            case ast.Assign([ast.Name()], ast.Lambda() as function):
                value = closures.defined(self, function)
            case ast.Assign([ast.Tuple() | ast.List()], ast.Call() | ast.GeneratorExp() as source):
                found = iteration.walk_or_value(self, source)
                if isinstance(found, iteration.Walk):
                    found = found.unpacked() if found.unpacked else iteration.listed(self, node, found)
                value = found
            case _:
                value = self.value(node.value)
        for target in node.targets:
            self.assign(target, value)

    def on_FunctionDef(self, node: ast.FunctionDef) -> None:
        self.flow.variables[self.names[node.name]] = closures.defined(self, node)

    def on_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        for each in node.names:
            module = each.name if isinstance(node, ast.Import) else "." * node.level + (node.module or "")
            if module not in STANDARD_MODULES:
                raise Unsupported("imports within a rule", Remedy.IMPORT)
            found = Value(self.ask(queries.itself, import_module(module)))
            value = found if isinstance(node, ast.Import) else self.attribute(found, each.name)
            self.flow.variables[self.names[each.asname or each.name]] = value

    on_ImportFrom = on_Import

    def on_Try(self, node: ast.Try) -> None:
        """Leaves the handlers out, since any error hands the fight back to plain Python, which then runs them."""
        if node.finalbody:
            raise Unsupported("uses finally", Remedy.DO_WITHOUT)
        self.run([*node.body, *node.orelse])

    def on_Match(self, node: ast.Match) -> None:
        flow, subject = self.flow, self.value(node.subject)
        ends: list[Path] = []

        def attempt(case: ast.match_case, misses: list[Path]) -> None:
            for name, value in patterns.captures(self, case.pattern, subject, misses).items():
                self.assign(ast.Name(name), value)
            if case.guard:
                self.branch(case, self.test(case.guard), lambda: None, lambda: flow.leave(misses))
            self.mark(case)
            self.run(case.body)

        def each_in_turn() -> None:
            for case in node.cases:
                misses: list[Path] = []
                flow.follow(partial(attempt, case, misses), ends)
                flow.meet(misses)
            self.mark(node)

        flow.follow(each_in_turn, ends)
        flow.meet(ends)

    def on_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.assign(node.target, self.value(node.value))
        elif not isinstance(node.target, ast.Name):
            raise Unsupported("annotates a field within a rule", Remedy.DO_WITHOUT)

    def on_AugAssign(self, node: ast.AugAssign) -> None:
        def changed(old: Value) -> Value:
            return self.combined(node, old, self.value(node.value))

        target = node.target
        if isinstance(target, ast.Name):
            self.assign(target, changed(self.look_up(target.id)))
        elif isinstance(target, ast.Attribute):
            owner = self.value(target.value)
            members.set_attribute(self, owner, target.attr, changed(self.attribute(owner, target.attr)))
        else:
            items, index = self.value(target.value), self.value(target.slice)
            self.set_item(items, index, changed(self.item(items, index)))

    def on_Return(self, node: ast.Return) -> None:
        self.flow.leave(self.returns, self.value(node.value) if node.value else NONE)

    def on_Raise(self, node: ast.Raise) -> None:
        match node.exc:
            case ast.Call(args=[ast.Constant(str(why))]) if self.filename == helpers.__file__:
                self.flow.hand_back(why)
        self.flow.hand_back()

    def on_Assert(self, node: ast.Assert) -> None:
        if __debug__:
            self.flow.hand_back_if(self.flow.negated(self.test(node.test)))

    def on_If(self, node: ast.If) -> None:
        self.branch(node, self.test(node.test), lambda: self.run(node.body), lambda: self.run(node.orelse))

    def on_While(self, node: ast.While) -> None:
        flow = self.flow
        done: list[Path] = []
        ends: list[Path] = []

        def lap() -> None:
            self.branch(node, self.test(node.test), lambda: None, lambda: flow.leave(done))
            if self.is_designers:
                iteration.count_lap(flow)
            self._lap(node.body, ends)

        def otherwise() -> None:
            flow.meet(done)
            self.run(node.orelse)

        flow.repeat((self.key, node), lap)
        flow.follow(otherwise, ends)
        flow.meet(ends)

    def on_For(self, node: ast.For) -> None:
        walk = iteration.walk_of(self, node.iter)
        ends: list[Path] = []

        def lap(item: Value) -> None:
            self.assign(node.target, item)
            self._lap(node.body, ends)

        def whole_loop() -> None:
            walk.run(lap)
            if node.orelse:
                self.mark(node, "else")
            self.run(node.orelse)

        self.flow.follow(whole_loop, ends)
        self.flow.meet(ends)

    def _lap(self, body: list[ast.stmt], breaks: list[Path]) -> None:
        onward: list[Path] = []
        self.loops.append((breaks, onward))
        self.flow.follow(lambda: self.run(body), onward)
        self.loops.pop()
        self.flow.meet(onward)

    def on_Break(self, node: ast.Break) -> None:
        self.flow.leave(self.loops[-1][0])

    def on_Continue(self, node: ast.Continue) -> None:
        self.flow.leave(self.loops[-1][1])
