"""Translates making words and taking them apart. Python does the work, once for each set of values; see memo.py.

Text that is made from an object or a list is never worked out, so it can only be told.
"""

import ast
import inspect
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any

from workbench.simulation.compiler.classes import own_hook
from workbench.simulation.compiler.kinds import (
    FLAG,
    WHOLE,
    WHOLES,
    WORD,
    Found,
    Group,
    Items,
    Kind,
    Maybe,
    Member,
    Thing,
    Unsupported,
    Value,
    within,
)
from workbench.simulation.compiler.operations import storage, story_text
from workbench.simulation.compiler.operations.arithmetic import counted
from workbench.simulation.compiler.operations.assembly import whole
from workbench.simulation.compiler.operations.comparing import truth
from workbench.simulation.compiler.operations.entries import known_word
from workbench.simulation.compiler.operations.flow import NONE, Flow, grouped, parts
from workbench.simulation.compiler.operations.memo_calls import is_readable, memoised
from workbench.simulation.compiler.operations.story_text import SOME_TEXT
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import calls, iteration, members
from workbench.simulation.compiler.syntax.scope import Scope

OPERATORS = {"+": operator.add, "*": operator.mul, "%": operator.mod}
RESTYLING = "replace", "removeprefix", "removesuffix", "zfill", "ljust", "rjust", "center", *story_text.RESTYLING
ANSWERS: dict[str, Kind] = {
    **dict.fromkeys(("startswith", "endswith", *(name for name in vars(str) if name.startswith("is"))), FLAG),
    **dict.fromkeys(("count", "find", "rfind", "index", "rindex"), WHOLE),
    **dict.fromkeys(("partition", "rpartition"), Group((WORD,) * 3)),
    **dict.fromkeys(("split", "rsplit", "splitlines"), Items(WORD, False)),
}


def _made(flow: Flow, function: Callable[..., str], values: Sequence[Value], check: Callable[[], object]) -> Value:
    """Emits a call that gives text. `check` declines one that might raise, which is then made even if it is unread."""
    if not all(is_readable(each.kind) for each in values):
        check()
        return SOME_TEXT
    try:
        check()
    except Unsupported:
        return memoised(flow, function, values, WORD)
    if None not in (known := [known_word(flow, each) for each in values]):
        with suppress(Exception):  # which is Python's to raise, if a fight gets here
            return Value(WORD, (str(flow.plan.word(function(*known))),))
    return memoised(flow, function, values, WORD, can_raise=False)


def shown(function: Callable[[Any], str], flow: Flow, value: Value) -> Value:
    """Emits `str` or `repr`."""
    if function is str and value.kind == WORD:
        return value
    return _made(flow, function, [value], lambda: story_text.shown(flow, value))


def own_text(scope: Scope, value: Value, function: Callable[[Any], str]) -> Value | None:
    """Calls the `__str__` or `__repr__` that a designer wrote, if all of the value's classes have one and no format."""
    kind, classes = value.kind, members.classes_of(scope, value.kind)
    if not (isinstance(kind, Thing) or (isinstance(kind, Member) and kind.is_plain)):
        return None
    takes_repr = function is repr or all(inspect.getattr_static(cls, "__str__") is object.__str__ for cls in classes)
    name = "__repr__" if takes_repr else "__str__"
    if not all(own_hook(cls, name) and not own_hook(cls, "__format__") for cls in classes):
        return None
    storage.rely_on(scope.flow, kind, "__format__", *["__str__"] * (takes_repr and function is str))
    text = scope.flow.present(members.call_method(scope, None, value, name, calls.Arguments([], {})))
    return text if text.kind in story_text.TEXTS else scope.flow.hand_back()


def styled(flow: Flow, value: Value, style: Value = Value(WORD, ("0",))) -> Value:  # noqa: B008 (the empty word)
    """Emits `format`."""
    return _made(flow, format, [value, style], lambda: story_text.shown(flow, value, story_text.literal(flow, style)))


def f_string(scope: Scope, node: ast.JoinedStr) -> Value:
    values: list[Value] = []

    def pattern(piece: ast.expr | None) -> str:
        match piece:
            case ast.JoinedStr(pieces):
                return "".join(map(pattern, pieces))
            case ast.FormattedValue(value, conversion, style):
                place, mark = len(values), f"!{chr(conversion)}" if conversion >= 0 else ""
                found = scope.value(value)
                own = None if style or mark else own_text(scope, found, str)
                values.append(own or found)
                return f"{{{place}{mark}:{pattern(style)}}}"
            case ast.Constant(str(text)):
                return text.replace("{", "{{").replace("}", "}}")
        return ""

    flow, text = scope.flow, scope.literal(pattern(node))
    return _made(flow, str.format, [text, *values], lambda: story_text.method(flow, text, "format", values, {}))


def combined(flow: Flow, left: Value, sign: str, right: Value) -> Value:
    if sign not in OPERATORS or (sign == "%" and left.kind not in story_text.TEXTS):
        raise Unsupported(f"uses {sign} on {left.kind} and {right.kind}", Remedy.LOOP, left.kind, right.kind)
    return _made(flow, OPERATORS[sign], [left, right], lambda: story_text.combined(flow, left, sign, right))


def subscript(scope: Scope, text: Value, node: ast.expr) -> Value:
    flow = scope.flow
    if not isinstance(node, ast.Slice):
        return memoised(flow, operator.getitem, [text, whole(counted(flow, scope.value(node)))], WORD)
    bounds = [scope.value(each) if each else NONE for each in (node.lower, node.upper, node.step)]

    def check() -> None:
        if node.step:
            raise Unsupported("slices text with a step, which may be 0", Remedy.NAMES)
        for each in bounds:
            if each != NONE and each.kind not in WHOLES:
                raise Unsupported(f"has {each.kind} where a whole number is needed", Remedy.WHOLE, each.kind)

    return _made(flow, _sliced, [text, *bounds], check)


def method(scope: Scope, node: ast.Call, text: Value, name: str) -> Value:
    flow = scope.flow
    if name == "join" and len(node.args) == 1 and not node.keywords:
        return _joined(scope, node, text)
    placed, named = calls.arguments_of(scope, node)
    if not hasattr(str, name):
        raise Unsupported(f"uses .{name} of {text.kind}", Remedy.NAMES, text.kind)
    function, values = _with_keywords(getattr(str, name), *named), [text, *placed, *named.values()]
    if name == "format" and any(isinstance(kind, Member) for each in values for kind in within(each.kind)):
        story_text.method(flow, text, name, placed, named)  # which declines "{0.code}", since that could run anything
    if name in (*RESTYLING, "format"):
        return _made(flow, function, values, lambda: story_text.method(flow, text, name, placed, named))
    if name in ANSWERS:
        return by_python(scope, node, function, values, ANSWERS[name])
    raise Unsupported(f"uses .{name} of {text.kind}", Remedy.NAMES, text.kind)


def by_python(scope: Scope, node: object, function: Callable[..., Any], values: list[Value], result: Kind) -> Value:
    """Emits a call of a pure function. A result that is a tuple or a list, or may be None, is looked up in parts."""
    flow = scope.flow

    def piece(kind: Kind, at: object) -> Value:
        return by_python(scope, node, _piece_of(function), [whole(str(at)), *values], kind)

    match result:
        case Maybe(inner):
            is_there = truth(flow, memoised(flow, _presence_of(function), values, FLAG))
            return flow.when(is_there, lambda: by_python(scope, node, function, values, inner))
        case Group(kinds):
            return grouped([piece(kind, at) for at, kind in enumerate(kinds)])
        case Items(item):
            count = memoised(flow, _length_of(function), values, WHOLE).cell
            walk = iteration.indexed(scope, (node, "pieces"), lambda: count, partial(piece, item))
            return iteration.listed(scope, node, walk)
        case Found():
            return Value(result, values[0].cells)
    return memoised(flow, function, values, result)


def _joined(scope: Scope, node: ast.Call, separator: Value) -> Value:
    flow, key, walk = scope.flow, (scope.key, node, "joined"), iteration.walk_of(scope, node.args[0])

    def add(item: Value) -> None:
        (text, gap), item = parts(flow.variables[key]), flow.present(item)
        longer = _made(flow, _in_a_row, [text, gap, item], lambda: story_text.combined(flow, text, "+", item))
        flow.variables[key] = grouped([longer, separator])

    flow.variables[key] = grouped([scope.literal("")] * 2)
    walk.run(add)
    return parts(flow.variables[key])[0]


# What Python runs. The same function must come back on every pass, since it identifies the operation.


def _in_a_row(*texts: str) -> str:
    return "".join(texts)


def _sliced(text: str, *bounds: int | None) -> str:
    return text[slice(*bounds)]


@cache
def _with_keywords(function: Callable[..., Any], *names: str) -> Callable[..., Any]:
    def call(*values: Any) -> Any:
        placed = len(values) - len(names)
        return function(*values[:placed], **dict(zip(names, values[placed:], strict=True)))

    return call


@cache
def _piece_of(function: Callable[..., Sequence[str]]) -> Callable[..., str]:
    return lambda at, *values: function(*values)[at]


@cache
def _length_of(function: Callable[..., Sequence[str]]) -> Callable[..., int]:
    return lambda *values: len(function(*values))


@cache
def _presence_of(function: Callable[..., object]) -> Callable[..., bool]:
    return lambda *values: function(*values) is not None
