"""Recompiles a designer's function with the few changes that its private copy needs."""

import ast
import pickle
from functools import lru_cache
from types import CodeType
from typing import Any

from workbench.core.code import source
from workbench.core.code.isolation.set_order import put_in_order
from workbench.core.code.syntax import Chain, chain_of

REAL_GLOBALS = "_real_globals"


@lru_cache(maxsize=4096)
def rewritten(
    file: str, code: CodeType, tallies: frozenset[Chain], imported: frozenset[str], ordered: frozenset[str] | None
) -> CodeType:
    """Returns the same code, but taking the `imported` names from its globals, and writing `tallies` to the real ones.

    `x.__class__` becomes `type(x)`, which stays among the copied classes. Unless `ordered` is None, sets are iterated
    in a fixed order; it holds the designer's own names, which must not be mistaken for builtins such as `max`.
    """
    tree = source.tree_of(code)
    if tree is None:
        return code

    class Rewriter(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Any:
            if isinstance(node, ast.Import | ast.ImportFrom):
                node.names = [each for each in node.names if (each.asname or each.name.split(".")[0]) not in imported]
                return node if node.names else ast.copy_location(ast.Pass(), node)
            if chain_of(node) in tallies:
                return _in_real_globals(node)
            node = self.generic_visit(node)
            if ordered is not None:
                put_in_order(node, ordered)
            if isinstance(node, ast.Attribute) and node.attr == "__class__" and isinstance(node.ctx, ast.Load):
                return ast.copy_location(ast.Call(ast.Name("type", ast.Load()), [node.value], []), node)
            return node

    inner = Rewriter().visit(pickle.loads(pickle.dumps(tree)))  # a copy, made far quicker than by `deepcopy`
    inner.args.defaults, inner.args.kw_defaults = [], [None] * len(inner.args.kwonlyargs)
    # It is compiled inside a class of the same name, so that `self.__private` is mangled alike.
    owner = next(filter(str.isidentifier, [*code.co_qualname.split(".")[-2:-1], "_"]))
    module: Any = ast.parse(f"def around({', '.join(code.co_freevars)}):\n global {owner}\n class {owner}: pass")
    around = module.body[0].body
    around[1].body = [ast.Expr(inner) if isinstance(inner, ast.Lambda) else inner]
    if owner in code.co_freevars:
        del around[0]
    compiled = compile(ast.fix_missing_locations(module), file, "exec")
    made = next(each for each in list(source.nested(compiled))[3:] if each.co_name == code.co_name)
    source.rewritten(made := made.replace(co_qualname=code.co_qualname), tree)
    return made


def _in_real_globals(node: Any) -> Any:
    if isinstance(node, ast.Attribute):
        node.value = _in_real_globals(node.value)
        return node
    return ast.copy_location(ast.Subscript(ast.Name(REAL_GLOBALS, ast.Load()), ast.Constant(node.id), node.ctx), node)
