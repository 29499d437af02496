"""Translates `re`, for patterns that are known beforehand. Python does the work, once for each word; see memo.py."""

import ast
import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from workbench.simulation.compiler.kinds import WORD, Found, Group, Items, Kind, Maybe, Unsupported, Value
from workbench.simulation.compiler.operations.entries import known_word
from workbench.simulation.compiler.queries import Known
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax.library.iterators import expect
from workbench.simulation.compiler.syntax.scope import Scope
from workbench.simulation.compiler.syntax.words import by_python

SEARCHES = "fullmatch", "match", "search"
WORDS_TAKEN = dict.fromkeys((*SEARCHES, "findall", "split"), 1) | {"sub": 2}
GROUP = Maybe(WORD)


def _pattern(scope: Scope, node: ast.expr) -> Known:
    if isinstance((value := scope.value(node)).kind, Known) and type(value.kind.value) is re.Pattern:
        return value.kind
    if (text := known_word(scope.flow, value)) is None:
        scope.program.ask_for_words()
        raise Unsupported("uses a regular expression that is not written out", Remedy.IN_ENTER)
    try:
        return scope.ask(re.compile, text)
    except re.error:
        scope.flow.hand_back()


def _compile(scope: Scope, node: ast.Call) -> Value:
    _expect(node, 1)
    return Value(_pattern(scope, node.args[0]))


def _function(name: str, scope: Scope, node: ast.Call) -> Value:
    _expect(node, 1 + WORDS_TAKEN[name])
    return _applied(scope, node, _pattern(scope, node.args[0]), name)


def _expect(node: ast.Call, count: int) -> None:
    if len(node.args) != count or node.keywords:
        raise Unsupported(f"gives {ast.unparse(node.func)} flags or other options", Remedy.COMPILE)


def method(scope: Scope, node: ast.Call, pattern: Known, name: str) -> Value:
    if name not in WORDS_TAKEN:
        raise Unsupported(f"calls .{name} of a regular expression", Remedy.IN_ENTER)
    expect(node, WORDS_TAKEN[name], WORDS_TAKEN[name])
    return _applied(scope, node, pattern, name)


def _applied(scope: Scope, node: ast.Call, pattern: Known, name: str) -> Value:
    flow, given = scope.flow, [scope.value(each) for each in node.args[-WORDS_TAKEN[name] :]]
    own = re.compile(*(scope.ask(getattr, pattern, each).value for each in ("pattern", "flags")))
    function = _method_of(own, name)
    results: dict[str, Kind] = {
        **dict.fromkeys(SEARCHES, Maybe(Found(function, own.groups))),
        "findall": Items(Group((WORD,) * own.groups) if own.groups > 1 else WORD, False),
        "split": Items(GROUP if own.groups else WORD, False),
        "sub": WORD,
    }
    given = [flow.narrowed(flow.present(each), to_word=True) for each in given]
    if other := next((each.kind for each in given if each.kind != WORD), None):
        raise Unsupported(f"gives a regular expression {other}", Remedy.IN_ENTER, other)
    return by_python(scope, node, function, given, results[name])


def on_match(scope: Scope, node: ast.Call, match: Value, name: str) -> Value:
    assert isinstance(match.kind, Found)
    if name not in ("group", "groups"):
        raise Unsupported(f"calls .{name} of a match, where only .group and .groups compile", Remedy.IN_ENTER)
    expect(node, 0, 255 if name == "group" else 0)
    if name == "group":
        return group(scope, node, match, *map(scope.value, node.args))
    text = Value(WORD, match.cells)
    return by_python(scope, node, _then(match.kind.search, name), [text], Group((GROUP,) * match.kind.groups))


def group(scope: Scope, node: ast.expr, match: Value, *wanted: Value) -> Value:
    assert isinstance(match.kind, Found)
    result = Group((GROUP,) * len(wanted)) if wanted[1:] else GROUP
    return by_python(scope, node, _then(match.kind.search, "group"), [Value(WORD, match.cells), *wanted], result)


# What Python runs. The same function must come back on every pass, since it identifies the operation.

_method_of = cache(getattr)


@cache
def _then(search: Callable[[str], Any], name: str) -> Callable[..., Any]:
    return lambda text, *given: getattr(search(text), name)(*given)


LIBRARY = {re.compile: _compile, **{getattr(re, name): partial(_function, name) for name in WORDS_TAKEN}}
