"""Works out which variables decide how a running function will go on, once the call that it is in returns.

Python keeps half-finished work on a stack that we cannot see: the left side of a sum, a loop's iterator, the progress
of `sum` or `max`. A frame is therefore accepted only if its syntax shows that nothing there can differ between two
paths whose variables are equal. Anything that is not on the short lists below raises HiddenState.
"""

import ast
import dis
import inspect
from functools import lru_cache
from types import CodeType, FrameType, FunctionType
from typing import Any, NamedTuple

from workbench.core.code import source
from workbench.core.code.syntax import nodes_of
from workbench.core.table import Table

# The syntax that may enclose the call. Only the second sort holds values while it waits.
HOLDS_NOTHING = ast.FunctionDef | ast.If | ast.IfExp | ast.BoolOp | ast.Assign | ast.AnnAssign | ast.Return | ast.Expr
HOLDS_OPERANDS = (
    ast.AugAssign | ast.BinOp | ast.UnaryOp | ast.Compare | ast.Tuple | ast.Subscript | ast.Call | ast.keyword
)
OPERATIONS = ast.BinOp | ast.UnaryOp | ast.BoolOp | ast.Compare | ast.IfExp
READS_ALL_VARIABLES = {"locals", "vars", "eval", "exec", "f_locals"}


class HiddenState(Exception):
    """How the rule will go on depends on something that cannot be compared."""


class CallSite(NamedTuple):
    call: ast.Call
    held: list[ast.expr]  # operands that were evaluated before the call, and that it may have outdated
    variables: tuple[str, ...]  # those that may be read again


def variables_needed(frame: FrameType, callee: FrameType, is_innermost: bool) -> tuple[str, ...]:
    """Names the frame's variables that still matter. The innermost frame is the one that asked for the roll."""
    site = _call_site(frame.f_code, frame.f_lasti)
    if site is None:
        raise HiddenState
    function = _look_up(site.call.func, frame)
    if getattr(getattr(function, "__func__", function), "__code__", None) is not callee.f_code:
        raise HiddenState  # something without a frame stands in between, such as `sum` or `map`
    # In `me.bonus + table.roll(...)`, the bonus that is held is still the fighter's, provided that no code ran since.
    if site.held and not (
        is_innermost and all(_runs_no_code(each, frame) for each in site.held + _operands(site.call))
    ):
        raise HiddenState
    return site.variables


@lru_cache(maxsize=4096)
def _call_site(code: CodeType, offset: int) -> CallSite | None:
    tree = source.definition_of(code)
    while dis.opname[code.co_code[offset]] == "CACHE":  # the spare words that follow an instruction
        offset -= 2
    if tree is None or "CALL" not in dis.opname[code.co_code[offset]]:
        return None
    _, line, _, column = list(code.co_positions())[offset // 2]
    *outer, call = _path_to_call(tree, (line, column)) or [None]
    if not isinstance(call, ast.Call) or not all(isinstance(each, HOLDS_NOTHING | HOLDS_OPERANDS) for each in outer):
        return None
    statement = [each for each in outer if isinstance(each, ast.stmt)][-1]
    # `:=` may change a variable whose old value is held, and `**` holds a copy of a dict.
    if any(isinstance(each, ast.NamedExpr) or getattr(each, "arg", "") is None for each in ast.walk(statement)):
        return None
    held: list[ast.expr] = []
    for parent, child in zip(outer, [*outer[1:], call], strict=True):
        if isinstance(parent, HOLDS_OPERANDS):
            operands = _operands(parent)
            held += operands[: operands.index(child.value if isinstance(child, ast.keyword) else child)]
        elif isinstance(parent, ast.Assign | ast.AnnAssign) and child is not parent.value:
            return None  # the call is in the target, so the value is held
    shared = {*code.co_cellvars, *code.co_freevars}  # with a closure, which may change them
    functions = {each.func.id for each in outer if isinstance(each, ast.Call) and isinstance(each.func, ast.Name)}
    held = [each for each in held if not _stays_the_same(each, {*code.co_varnames, *functions} - shared)]
    if READS_ALL_VARIABLES.intersection(code.co_names):
        return CallSite(call, held, (*code.co_varnames, *shared))
    # No loop encloses the call, so the lines above its statement will not run again.
    later = {each.id for each in nodes_of(tree) if isinstance(each, ast.Name) and each.lineno >= statement.lineno}
    return CallSite(call, held, tuple(sorted(later.intersection(code.co_varnames) | shared)))


def _path_to_call(node: ast.AST, end: tuple[int | None, int | None]) -> list[Any]:
    """Lists the nodes from this one down to the call whose closing bracket is at `end`."""
    if isinstance(node, ast.Call) and (node.end_lineno, node.end_col_offset) == end:
        return [node]
    line = end[0] or 0
    inside = (each for each in ast.iter_child_nodes(node) if getattr(each, "end_lineno", line) >= line)
    paths = (_path_to_call(child, end) for child in inside)
    return next(([node, *path] for path in paths if path), [])


def _operands(node: ast.AST) -> list[ast.expr]:
    """Lists a node's subexpressions in the order in which Python evaluates them."""
    children = (each.value if isinstance(each, ast.keyword) else each for each in ast.iter_child_nodes(node))
    return [each for each in children if isinstance(each, ast.expr)]


def _stays_the_same(node: ast.expr, names: set[str]) -> bool:
    return isinstance(node, ast.Constant) or (isinstance(node, ast.Name) and node.id in names)


def _runs_no_code(node: ast.expr, frame: FrameType, is_operand: bool = False) -> bool:
    """Says whether an expression only reads stored values, and applies operators to numbers and strings."""
    if isinstance(node, OPERATIONS):
        return all(_runs_no_code(each, frame, is_operand=True) for each in _operands(node))
    if isinstance(node, ast.Constant):
        return True
    value = _look_up(node, frame)
    return not is_operand or type(value) in (int, bool, float, str)


def _look_up(node: ast.expr, frame: FrameType) -> Any:
    """Gives the value of a name such as `me.weapon.damage`, if that can be had without running anyone's code."""
    if isinstance(node, ast.Name):
        for names in (frame.f_locals, frame.f_globals, frame.f_builtins):
            if node.id in names:
                return names[node.id]
    elif isinstance(node, ast.Attribute):
        owner = _look_up(node.value, frame)
        if isinstance(owner, Table) and node.attr not in vars(owner):  # as at every roll, and `inspect` is slow
            value = getattr(type(owner), node.attr, property())
        else:
            value = inspect.getattr_static(owner, node.attr, property())
        is_stored = isinstance(value, FunctionType | staticmethod | classmethod) or not hasattr(type(value), "__get__")
        if is_stored and not isinstance(type(owner).__getattribute__, FunctionType):
            return value
    raise HiddenState
