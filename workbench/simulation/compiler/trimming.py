"""Readying one function for the compiler: no story, no annotations, and a counter on every loop."""

import ast

from workbench.core.table import TELLING
from workbench.simulation.compiler.lifting import located

MOST_LAPS = 1_000_000  # compiled code ignores an interrupt, so it must stop by itself


class Unsupported(Exception):
    def __init__(self, node: ast.AST, reason: str) -> None:
        self.line, self.reason = getattr(node, "lineno", 0), reason


def trim(function: ast.FunctionDef) -> ast.FunctionDef:
    arguments = function.args
    if arguments.vararg or arguments.kwarg:
        raise Unsupported(function, "takes *args or **kwargs")
    names = [ast.arg(each.arg) for each in (*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs)]
    function.args = ast.arguments([], names, None, [], [], None, [])
    function.decorator_list, function.returns = [], None
    _Trimmer().generic_visit(function)
    read = {node.id for node in ast.walk(function) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    _StorySweeper(read).visit(function)
    return function


class _Trimmer(ast.NodeTransformer):
    def __init__(self) -> None:
        self._loops = 0

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        value = node.value
        is_story = isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute) and value.func.attr in TELLING
        if is_story or isinstance(value, ast.Constant):
            return ast.copy_location(ast.Pass(), node)
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        return ast.copy_location(ast.Assign([node.target], self.visit(node.value)) if node.value else ast.Pass(), node)

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        return located(ast.parse("raise RuntimeError").body[0], node)

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        node.msg = None
        return self.generic_visit(node)

    def visit_While(self, node: ast.While | ast.For) -> list[ast.AST]:
        self.generic_visit(node)
        self._loops += 1
        laps = f"_laps_{self._loops}"
        counting = f"{laps} = 0\n{laps} += 1\nif {laps} > {MOST_LAPS}: raise RuntimeError"
        start, *count = ast.parse(counting).body
        for statement in (start, *count):
            located(statement, node)
        node.body[:0] = count
        return [start, node]

    def visit_For(self, node: ast.For) -> ast.AST | list[ast.AST]:
        return self.visit_While(node) if "range(" in ast.unparse(node.iter) else self.generic_visit(node)

    def visit_Try(self, node: ast.AST) -> ast.AST:
        raise Unsupported(node, "catches exceptions")

    def visit_Global(self, node: ast.AST) -> ast.AST:
        raise Unsupported(node, "changes a variable outside itself")

    visit_Nonlocal = visit_Global


class _StorySweeper(ast.NodeTransformer):
    """Drops a sentence that was put together only to be told."""

    def __init__(self, read: set[str]) -> None:
        self._read = read

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        is_unread = all(isinstance(target, ast.Name) and target.id not in self._read for target in node.targets)
        is_text = isinstance(node.value, ast.JoinedStr | ast.BinOp | ast.IfExp | ast.Dict) and any(
            isinstance(each, ast.Constant) and isinstance(each.value, str) for each in ast.walk(node.value)
        )
        return ast.copy_location(ast.Pass(), node) if is_unread and is_text else node
