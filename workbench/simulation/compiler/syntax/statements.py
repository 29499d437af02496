"""Translates statements, with one method for each type of syntax node. Any other type is declined."""

import ast
from collections.abc import Sequence

from workbench.simulation.compiler.kinds import Unsupported, Value
from workbench.simulation.compiler.operations import storage
from workbench.simulation.compiler.operations.flow import NONE, Path
from workbench.simulation.compiler.syntax import helpers, iteration, members
from workbench.simulation.compiler.syntax.expressions import Expressions


class Statements(Expressions):
    def play(self, arguments: Sequence[Value]) -> Value:
        names, body = [*self.routine.parameters, *dict(self.routine.borrowed)], self.routine.tree.body
        self.flow.variables |= {self.names[name]: value for name, value in zip(names, arguments, strict=True)}
        self.flow.follow(lambda: self.run(body) if isinstance(body, list) else self.value(body), self.returns)
        result = self.flow.meet(self.returns)
        if iteration.has_routine(result.kind):
            raise Unsupported("keeps a lambda instead of passing it")
        return result

    def run(self, body: list[ast.stmt]) -> None:
        for node in body:
            with self.at(node) as method:
                getattr(self, method)(node)

    def assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(name):
                if iteration.has_routine(value.kind):
                    raise Unsupported("keeps a lambda instead of passing it")
                self.flow.variables[self.names[name]] = value
            case ast.Attribute(owner, name):
                members.set_attribute(self, self.value(owner), name, value)
            case ast.Subscript(items, index):
                self.set_item(self.value(items), self.value(index), value)
            case ast.Tuple(targets) | ast.List(targets) if not any(isinstance(each, ast.Starred) for each in targets):
                for each, part in zip(targets, storage.unpacked(self.flow, value, len(targets)), strict=True):
                    self.assign(each, part)
            case _:
                raise Unsupported("unpacks with *")

    def on_Pass(self, node: ast.Pass) -> None:
        pass

    def on_Expr(self, node: ast.Expr) -> None:
        if isinstance(node.value, ast.Yield) and self.on_yield:
            self.on_yield(self.value(node.value.value) if node.value.value else NONE)
        elif not isinstance(node.value, ast.Constant):
            self.value(node.value)

    def on_Assign(self, node: ast.Assign) -> None:
        value = self.value(node.value)
        for target in node.targets:
            self.assign(target, value)

    def on_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.assign(node.target, self.value(node.value))
        elif not isinstance(node.target, ast.Name):
            raise Unsupported("annotates a field within a rule")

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
