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
from workbench.simulation.compiler.syntax.library.builtin_functions import Translation
from workbench.simulation.compiler.syntax.library.iterators import expect
from workbench.simulation.compiler.syntax.scope import Scope
from workbench.simulation.compiler.syntax.words import by_python

SEARCHES = "fullmatch", "match", "search"
WORDS_TAKEN = dict.fromkeys((*SEARCHES, "findall", "split"), 1) | {"sub": 2}
GROUP = Maybe(WORD)


def _compile(count: int, scope: Scope, node: ast.Call) -> Value:
    """Gives the pattern of a call that has `count` arguments before any flags."""
    match [*node.args[count:], *(each.value if each.arg == "flags" else each for each in node.keywords)]:
        case []:
            flags = 0
        case [ast.Attribute(ast.Name() as module, "I" | "IGNORECASE")] if _known(scope.value(module)) is re:
            flags = int(re.IGNORECASE)
        case _:
            raise Unsupported(f"gives {ast.unparse(node.func)} flags or other options", Remedy.COMPILE)
    if len(node.args) < count:
        scope.flow.hand_back()
    if type(_known(pattern := scope.value(node.args[0]))) is re.Pattern and not flags:
        return pattern
    if (text := known_word(scope.flow, pattern)) is None:
        scope.program.ask_for_words()
        raise Unsupported("uses a regular expression that is not written out", Remedy.IN_ENTER)
    try:
        return Value(scope.ask(re.compile, text, flags))
    except re.error:
        scope.flow.hand_back()


def _known(value: Value) -> object:
    return getattr(value.kind, "value", None)


def _function(name: str, scope: Scope, node: ast.Call) -> Value:
    count = 1 + WORDS_TAKEN[name]
    if name in ("split", "sub"):  # whose next argument is a count
        expect(node, count, count, "flags")
    return _applied(scope, node, _compile(count, scope, node).kind, name, node.args[1:count])


def method(scope: Scope, node: ast.Call, pattern: Known, name: str) -> Value:
    if name not in WORDS_TAKEN:
        raise Unsupported(f"calls .{name} of a regular expression", Remedy.IN_ENTER)
    expect(node, WORDS_TAKEN[name], WORDS_TAKEN[name])
    return _applied(scope, node, pattern, name, node.args)


def _applied(scope: Scope, node: ast.Call, pattern: Kind, name: str, words: list[ast.expr]) -> Value:
    flow, given = scope.flow, [scope.value(each) for each in words]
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


LIBRARY: dict[object, Translation] = {
    re.compile: partial(_compile, 1),
    **{getattr(re, name): partial(_function, name) for name in WORDS_TAKEN},
}
