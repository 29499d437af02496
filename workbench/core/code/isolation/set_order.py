"""Makes rules iterate over sets in a fixed order. Python's own depends on hashes that differ in every process."""

import ast
from collections.abc import Callable
from functools import lru_cache
from numbers import Number
from typing import Any

from workbench.core.code.class_members import state_of
from workbench.core.code.plain_state import outline
from workbench.core.code.syntax import Definition, chain_of
from workbench.core.fighter import Fighter

WALK_THE_FIRST = ("min", "max", "sorted", "list", "tuple", "iter", "enumerate", "dict", "deque", "Counter", "cycle")
WALK_ALL = (
    *("zip", "map", "filter", "chain", "product", "combinations", "permutations", "islice", "reduce"),
    *("accumulate", "combinations_with_replacement", "filterfalse", "pairwise", "takewhile"),
)
METHODS_THAT_WALK = ("join", "extend", "extendleft", "fromkeys")


def in_order(value: Any) -> Any:
    """Sorts a set: fighters by seat, and strings alphabetically. Numbers hash alike everywhere, so keep their order."""
    if not isinstance(value, set | frozenset) or all(map(_is_numbers, value)):
        return value
    return sorted(value, key=_place)


def _is_numbers(value: Any) -> bool:
    if getattr(getattr(value, "__dataclass_params__", None), "eq", False):
        value = tuple(state_of(value).values())
    return all(map(_is_numbers, value)) if isinstance(value, tuple | frozenset) else isinstance(value, Number)


def _place(value: Any) -> tuple[int, str]:
    if isinstance(value, Fighter):
        return value.seat, ""
    return -1, value if type(value) is str else repr(outline(value))


def pop_of(value: Any) -> Callable[[], Any]:
    def pop() -> Any:
        value.remove(first)
        return first

    if isinstance(value, set) and (ordered := in_order(value)) is not value:
        first = ordered[0]
        return pop
    return value.pop  # type: ignore[no-any-return]


HELPERS = {"_in_order": in_order, "_pop_of": pop_of}


def put_in_order(node: ast.AST, shadowed: frozenset[str]) -> None:
    """Wraps whatever this node iterates over in a sorting helper. `shadowed` are names that are not the builtins."""
    if _is_pop(node) and isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        node.func = _through("_pop_of", node.func.value)
    elif isinstance(node, ast.Call):
        count = 0 if getattr(node.func, "id", "") in shadowed else _walked_arguments(node)
        node.args[:count] = [
            each if isinstance(each, ast.Starred) else _through("_in_order", each) for each in node.args[:count]
        ]
    elif field := _walked_field(node):
        setattr(node, field, _through("_in_order", getattr(node, field)))


def walked_by(node: ast.AST) -> list[ast.AST]:
    """Lists the expressions that `put_in_order` wraps."""
    if isinstance(node, ast.Call):
        return [*node.args[: _walked_arguments(node)]]
    return [getattr(node, field)] if (field := _walked_field(node)) else []


@lru_cache(maxsize=4096)
def sees_order(tree: Definition | None) -> bool:
    """Says whether the function iterates over anything, and so could depend on a set's order."""
    return any(
        _is_pop(node) or _walked_field(node) or (isinstance(node, ast.Call) and _walked_arguments(node))
        for node in (ast.walk(tree) if tree else ())
    )


def _through(helper: str, value: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(helper, ast.Load()), [value], []), value)


def _is_pop(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "pop" and not (node.args or node.keywords)


def _walked_arguments(call: ast.Call) -> int:
    *owner, name = chain_of(call.func) or ("", getattr(call.func, "attr", ""))
    if owner and owner[0] not in ("itertools", "functools", "collections"):
        return int(name in METHODS_THAT_WALK)
    if name in ("min", "max") and len(call.args) > 1:
        return 0
    return len(call.args) if name in WALK_ALL else int(name in WALK_THE_FIRST)


def _walked_field(node: ast.AST) -> str:
    match node:
        case ast.For() | ast.comprehension():
            return "iter"
        case ast.Starred(ctx=ast.Load()) | ast.YieldFrom() | ast.Assign([ast.Tuple() | ast.List()]):
            return "value"
    return ""
