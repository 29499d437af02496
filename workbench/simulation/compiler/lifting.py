"""Comprehensions, `any`, `sum` and `max(key=...)` as the plain loops that Numba can compile."""

import ast
import copy

FILTER = """
_kept = _room_for(_items)
for TARGET in _items:
    if TEST:
        _keep(_kept, TARGET)
return _kept
"""
BEST = """
_found = False
for TARGET in _items:
    if TEST:
        _score = SCORE
        if not _found:
            _found, _best, _winner = True, _score, {winner}
        elif _score {beats} _best:
            _best, _winner = _score, {winner}
if not _found:
    raise ValueError
return _winner
"""
FOLDS = {
    "sum": "_total = 0\nfor TARGET in _items:\n    if TEST:\n        _total += SCORE\nreturn _total",
    "any": "for TARGET in _items:\n    if TEST and SCORE:\n        return True\nreturn False",
    "all": "for TARGET in _items:\n    if TEST and not SCORE:\n        return False\nreturn True",
    "max": BEST.format(beats=">", winner="_score"),
    "min": BEST.format(beats="<", winner="_score"),
}


def local_names(function: ast.FunctionDef) -> set[str]:
    """A function's parameters and variables, not counting those of its comprehensions and lambdas."""
    names = {each.arg for each in (*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs)}
    waiting: list[ast.AST] = list(function.body)
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.comprehension | ast.Lambda):
            waiting += ast.iter_child_nodes(node)
    return names


def located(tree: ast.AST, like: ast.AST) -> ast.AST:
    for node in ast.walk(tree):
        ast.copy_location(node, like)
    return tree


class Lifter(ast.NodeTransformer):
    """Replaces each with a call to a new function, which it leaves in `lifted`."""

    def __init__(self, function: ast.FunctionDef, shadowed: set[str]) -> None:
        self.lifted: list[ast.FunctionDef] = []
        self._name = function.name
        self._locals = local_names(function)
        self._shadowed = shadowed | self._locals

    def visit_ListComp(self, node: ast.ListComp) -> ast.AST:
        loop = node.generators[0]
        is_filter = len(node.generators) == 1 and ast.unparse(node.elt) == ast.unparse(loop.target)
        if (
            is_filter
            and isinstance(loop.target, ast.Name)
            and not ast.unparse(loop.iter).startswith(("range(", "(", "["))
        ):
            return self._lift(node, FILTER, loop.iter, loop.target, loop.ifs, node.elt)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Name) and node.func.id not in self._shadowed and len(node.args) == 1:
            name, items = node.func.id, node.args[0]
            keywords = [keyword.arg for keyword in node.keywords]
            item = ast.Name("_item", ast.Load())
            if name in FOLDS and not keywords and isinstance(items, ast.GeneratorExp | ast.ListComp):
                loop, *others = items.generators
                if not others:
                    return self._lift(node, FOLDS[name], loop.iter, loop.target, loop.ifs, items.elt)
            if name in ("min", "max") and keywords == ["key"]:
                key = node.keywords[0].value
                template = BEST.format(beats=">" if name == "max" else "<", winner="TARGET")
                if isinstance(key, ast.Lambda) and len(key.args.args) == 1:
                    return self._lift(node, template, items, ast.Name(key.args.args[0].arg, ast.Load()), [], key.body)
                return self._lift(node, template, items, item, [], ast.Call(key, [item], []))
            if name == "list" and not keywords and isinstance(items, ast.Name | ast.Attribute):
                return self._lift(node, FILTER, items, item, [], item)
        return self.generic_visit(node)

    def _lift(
        self, node: ast.expr, template: str, items: ast.expr, target: ast.expr, tests: list[ast.expr], score: ast.expr
    ) -> ast.AST:
        own = {each.id for each in ast.walk(target) if isinstance(each, ast.Name)}
        mentioned = {each.id for part in (*tests, score) for each in ast.walk(part) if isinstance(each, ast.Name)}
        free = sorted((mentioned & self._locals) - own)
        name = f"_{self._name}_loop_{len(self.lifted)}"
        body = template.replace("TARGET", ast.unparse(target)).strip().replace("\n", "\n    ")
        function = located(ast.parse(f"def {name}({', '.join(['_items', *free])}):\n    {body}").body[0], node)
        test = ast.BoolOp(ast.And(), tests) if len(tests) > 1 else tests[0] if tests else ast.Constant(True)
        self.lifted.append(_Filler({"TEST": test, "SCORE": score}).visit(function))
        call = ast.Call(
            ast.Name(name, ast.Load()), [self.visit(items), *(ast.Name(each, ast.Load()) for each in free)], []
        )
        return ast.copy_location(call, node)


class _Filler(ast.NodeTransformer):
    def __init__(self, parts: dict[str, ast.expr]) -> None:
        self._parts = parts

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return copy.deepcopy(self._parts[node.id]) if node.id in self._parts else node
