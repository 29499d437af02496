"""Checks that making some text cannot raise an error, so that compiled code can leave it unmade if it is only told.

The values that go into the text are still evaluated, with their rolls, changes and errors.
"""

from collections.abc import Callable
from string import Formatter
from typing import Any

from workbench.simulation.compiler.kinds import (
    FLOAT,
    NOTHING,
    NUMBER,
    TEXT,
    UNSET,
    WHOLES,
    WORD,
    Group,
    Items,
    Keyed,
    Kind,
    Made,
    Maybe,
    Member,
    OrWord,
    Thing,
    Unsupported,
    Value,
    Varied,
    within,
)
from workbench.simulation.compiler.operations import storage
from workbench.simulation.compiler.operations.flow import Flow, parts
from workbench.simulation.compiler.remedies import Remedy

SOME_TEXT, TEXTS = Value(TEXT), (WORD, TEXT)
RESTYLING = ("upper", "lower", "title", "capitalize", "casefold", "swapcase", "strip", "lstrip", "rstrip")
# The values of each kind that a format is likeliest to refuse.
_WHOLES, _FLOATS = [True, -(2**63)], [0.5, float("inf")]
SAMPLES: dict[Kind, list[Any]] = {**dict.fromkeys(WHOLES, _WHOLES), FLOAT: _FLOATS, NUMBER: _WHOLES + _FLOATS}
SAMPLES |= {WORD: [""], TEXT: [""], NOTHING: [None], UNSET: []}


def shown(flow: Flow, value: Value, style: str = "") -> Value:
    """Checks `format(value, style)`."""
    return _tried(flow, value, lambda sample: format(sample, style))


def combined(flow: Flow, left: Value, sign: str, right: Value) -> Value:
    if sign == "+" and left.kind in TEXTS and right.kind in TEXTS:
        return SOME_TEXT
    if sign == "*" and (left.kind in WHOLES or right.kind in WHOLES):
        times = left if left.kind in WHOLES else right
        flow.hand_back_if(flow.holds(times.cell, "sgt", 10_000), "repeats text very many times")
        return SOME_TEXT
    if (
        sign == "%"
        and not isinstance(right.kind, Items | Keyed | Maybe)
        and getattr(right.kind, "cls", None) is not dict
    ):
        template, values = literal(flow, left), parts(right) if isinstance(right.kind, Group) else [right]
        for at, value in enumerate(values):
            before, after = (0,) * at, (0,) * (len(values) - at - 1)
            _tried(flow, value, lambda sample: template % (*before, sample, *after))  # noqa: B023 (called at once)
        if values:
            return SOME_TEXT
    raise Unsupported(f"uses {sign} on {left.kind} and {right.kind}", Remedy.LOOP, left.kind, right.kind)


def method(flow: Flow, text: Value, name: str, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    if name == "format":
        return _formatted(flow, literal(flow, text), arguments, keywords)
    are_texts = all(each.kind in TEXTS for each in arguments)
    if keywords or not are_texts or (name, len(arguments)) not in [("replace", 2), *((each, 0) for each in RESTYLING)]:
        raise Unsupported(f"uses .{name} of {text.kind}", Remedy.NAMES, text.kind)
    return SOME_TEXT


def _formatted(flow: Flow, template: str, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    try:
        template.format(*[_Anything()] * len(arguments), **dict.fromkeys(keywords, _Anything()))
        values = {**{str(at): each for at, each in enumerate(arguments)}, **keywords}
        fields = [each[1:] for each in Formatter().parse(template) if each[1] is not None]
        for at, (name, style, conversion) in enumerate(fields):
            value = values[name or str(at)]
            shown(flow, shown(flow, value) if conversion else value, style or "")
    except (LookupError, ValueError, AttributeError, TypeError):
        raise Unsupported("formats text in a way that could go wrong", Remedy.NAMES) from None
    return SOME_TEXT


class _Anything:
    def __format__(self, style: str) -> str:
        return ""


def literal(flow: Flow, text: Value) -> str:
    if text.kind != WORD or text.cell.startswith("%"):
        raise Unsupported("formats text from a pattern that varies", Remedy.NAMES)
    return list(flow.plan.words)[int(text.cell)]


def _tried(flow: Flow, value: Value, attempt: Callable[[Any], str]) -> Value:
    for kind in within(value.kind):
        if isinstance(kind, Thing | Member):
            storage.rely_on(flow, kind, "__format__", "__str__", "__repr__")
        elif kind not in SAMPLES and not isinstance(kind, Group | Items | Keyed | Made | Maybe | OrWord | Varied):
            raise Unsupported(f"makes text of {kind}", Remedy.NAMES)
    kinds = [value.kind.inner, NOTHING] if isinstance(value.kind, Maybe) else [value.kind]
    if isinstance(kinds[0], OrWord):
        kinds[:1] = kinds[0].number, WORD
    try:
        for kind in kinds:
            for sample in SAMPLES.get(kind, [object()]):
                attempt(sample)
    except (ValueError, TypeError, OverflowError):
        raise Unsupported(
            f"formats {value.kind} in a way that could go wrong", Remedy.PLAIN_VALUES, value.kind
        ) from None
    return SOME_TEXT
