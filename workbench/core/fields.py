"""Functions that declare a rule or a field of a sheet. Validation, editors, files and references read the result."""

import ast
import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, wraps
from inspect import get_annotations, getfile, getsourcelines, signature
from itertools import islice, pairwise
from pathlib import Path
from textwrap import dedent
from typing import Any, Literal, ParamSpec, get_args, get_origin

from pydantic import AfterValidator, BaseModel, Field, ValidationInfo
from pydantic.fields import FieldInfo
from pydantic_core import PydanticUndefined

from workbench.core.errors import BadInput, quoted

P = ParamSpec("P")
Standing = Literal["stated", "inferred", "filled"]
Limit = int | Callable[[Any, Any], int]  # a number, or a function of the rules and the sheet
REQUIRED: Any = PydanticUndefined
LARGEST = 1_000  # the range of a number whose declaration gives none
MOST_STEPS = 1_000


@dataclass(frozen=True)
class FieldMetadata:
    """Holds what a declaration says beyond the type and the default."""

    meaning: str = ""
    standing: Standing | None = None
    low: int | None = None
    high: int | None = None
    ladder: tuple[str, ...] = ()
    is_level: bool = False
    table: str = ""  # the table in Rules whose rows this names
    keys: str = ""  # for a mapping, the table whose rows its keys name
    starts_as: str = ""  # the number on the sheet that a new entry copies
    changes: tuple[Any, ...] = ()  # choices that go against the author's text, and so are no reading of it
    steps: tuple[int, ...] = ()  # the only values that a level may take, in rising order; empty if it may take any
    most: Limit | None = None  # how many picks it may hold
    points: Limit | None = None  # how much its picks may cost together


@dataclass(frozen=True)
class Declared:
    """One field of a model: its name, type, default and whatever else its declaration says."""

    name: str
    kind: Any
    default: Any
    about: FieldMetadata

    @property
    def label(self) -> str:
        return label_for(self.name)

    @property
    def choices(self) -> tuple[Any, ...]:
        return get_args(self.kind) if get_origin(self.kind) is Literal else ()

    @property
    def row(self) -> Any:
        """Return the class of a table's rows, or None if the field is not a table."""
        inner = get_args(self.kind)[0] if get_origin(self.kind) is tuple else None
        return inner if isinstance(inner, type) and issubclass(inner, BaseModel) else None

    @property
    def bounds(self) -> tuple[int, int]:
        low, high = self.about.low, self.about.high
        return -LARGEST if low is None else low, LARGEST if high is None else high

    @property
    def numbers(self) -> Sequence[int]:
        """Every value that a whole-number field may take, in rising order. A ladder has one word for each."""
        return self.about.steps or range(self.bounds[0], self.bounds[1] + 1)


def label_for(name: str) -> str:
    words = " ".join(word.upper() if word in ("ap", "hp", "mp", "xp") else word for word in name.split("_"))
    return words[0].upper() + words[1:]


def declared(model: type[BaseModel]) -> dict[str, Declared]:
    return {
        name: Declared(
            name,
            info.annotation,
            info.default,
            next(
                (each for each in info.metadata if isinstance(each, FieldMetadata)),
                FieldMetadata(info.description or ""),
            ),
        )
        for name, info in model.model_fields.items()
    }


def line_of(model: type, name: str) -> str:
    """Describe the line that declares a field, or return "" if its class has no source file."""
    with suppress(OSError, TypeError, SyntaxError, StopIteration):
        owner = next(each for each in model.__mro__ if name in get_annotations(each))
        lines, first = getsourcelines(owner)
        for node in ast.walk(ast.parse(dedent("".join(lines)))):
            match node:
                case ast.AnnAssign(ast.Name(found), lineno=at) if found == name:
                    return f"Line {first + at - 1} of {Path(getfile(owner)).name} (`{lines[at - 1].strip()}`)"
    return ""


class _Declaration(FieldInfo):  # type: ignore[misc]
    """In a class, `level: int = level(...)` hides the function from the lines below, so the result stands in for it."""

    __slots__ = ()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return level(*args, **kwargs)


def _declare(default: Any, about: FieldMetadata) -> Any:
    field = Field(default, description=about.meaning)
    field.__class__ = _Declaration
    field.metadata.append(about)
    if about.steps:
        field.metadata.append(AfterValidator(partial(_on_a_step, about.steps)))
    return field


def _on_a_step(steps: tuple[int, ...], value: Any, info: ValidationInfo) -> Any:
    if value is not None and value not in steps:
        raise BadInput(f"{info.field_name} is {quoted(value)}, but must be one of {cell_text(steps)}.")
    return value


def _refusing_swaps(declare: Callable[P, Any]) -> Callable[P, Any]:
    """Explain the mistake when the meaning and the default are swapped, since `level` alone has the meaning first."""
    first, second = list(signature(declare).parameters)[:2]

    @wraps(declare)
    def checked(*args: P.args, **kwargs: P.kwargs) -> Any:
        given = dict(zip((first, second), args, strict=False))
        is_misplaced = not isinstance(given.get("meaning"), str | None)
        could_be_meaning = isinstance(given.get("default", ""), str)
        if (args and first in kwargs) or (is_misplaced and could_be_meaning):
            name = declare.__name__
            example = '"Hit points", 10' if first == "meaning" else '10, "Hit points"'
            other = "entry" if first == "meaning" else "level"
            raise BadInput(
                f"{name}({quoted(args[0])}, ...) has its arguments swapped. {name}() takes the {first} first and then"
                f" the {second}, as in {name}({example}); {other}() takes them the other way round."
            )
        return declare(*args, **kwargs)

    return checked


@_refusing_swaps
def stated(default: Any, meaning: str, low: int | None = None, high: int | None = None) -> Any:
    """A rule that the game's author gives."""
    return _declare(default, FieldMetadata(meaning, "stated", low, high))


@_refusing_swaps
def inferred(
    default: Any, meaning: str, low: int | None = None, high: int | None = None, changes: Sequence[Any] = ()
) -> Any:
    """A rule that is the reading which fits the author's text best. `changes` are choices that the text rules out."""
    return _declare(default, FieldMetadata(meaning, "inferred", low, high, changes=tuple(changes)))


@_refusing_swaps
def filled(default: Any, meaning: str, low: int | None = None, high: int | None = None) -> Any:
    """A placeholder for a rule on which the author is silent."""
    return _declare(default, FieldMetadata(meaning, "filled", low, high))


@_refusing_swaps
def level(
    meaning: str,
    default: Any = ...,
    low: int | None = None,
    high: int | None = None,
    ladder: Sequence[str] = (),
    *,
    steps: Iterable[int] = (),
) -> Any:
    """An attribute or skill on a sheet, which the balance tools raise and lower.

    It runs from `low` to `high`, by default 0 to 10, and starts at 0. With `steps`, such as (4, 6, 8, 10, 12), it takes
    only those values and starts at the first. `ladder` has a word for each value, from the lowest.
    """
    if values := _checked_steps(meaning, steps):
        if low not in (None, values[0]) or high not in (None, values[-1]):
            raise BadInput(f"The steps of {quoted(meaning)} already give its range, so leave out low and high.")
        if isinstance(default, int) and default not in values:
            raise BadInput(f"The default of {quoted(meaning)} is {default}, which is not one of its steps.")
        default, low, high = values[0] if default is ... else default, values[0], values[-1]
    low, high = 0 if low is None else low, 10 if high is None else high
    about = FieldMetadata(meaning, low=low, high=high, ladder=tuple(ladder), is_level=True, steps=values)
    return _declare(0 if default is ... else default, about)


def _checked_steps(meaning: str, steps: Any) -> tuple[int, ...]:
    found = tuple(islice(steps, MOST_STEPS + 1)) if isinstance(steps, Iterable) else (None,)
    are_whole = all(type(each) is int for each in found)
    if not are_whole or len(found) > MOST_STEPS or any(low >= high for low, high in pairwise(found)):
        raise BadInput(
            f"The steps of {quoted(meaning)} are {quoted(steps)}, but must be up to {MOST_STEPS:,} whole numbers in"
            " rising order, such as (4, 6, 8, 10, 12)."
        )
    return found


@_refusing_swaps
def entry(
    default: Any,
    meaning: str,
    low: int | None = None,
    high: int | None = None,
    *,
    table: str = "",
    keys: str = "",
    ladder: Sequence[str] = (),
    starts_as: str = "",
    most: Limit | None = None,
    points: Limit | None = None,
) -> Any:
    """Declares a column of a table, or a line of a sheet that is not a `level`.

    `table` and `keys` name the table in Rules that it picks from.

    `most` limits how many picks it holds, and `points` what they cost together. Each is a number, or a function of
    (rules, sheet).
    """
    for name, limit in (("most", most), ("points", points)):
        if not (limit is None or callable(limit) or (type(limit) is int and limit >= 0)):
            raise BadInput(
                f"{name}= of {quoted(meaning)} is {quoted(limit)}, but must be a whole number from 0 up, or a function"
                " such as lambda rules, sheet: sheet.level // 2."
            )
    about = FieldMetadata(meaning, low=low, high=high, ladder=tuple(ladder), table=table, keys=keys)
    return _declare(default, replace(about, starts_as=starts_as, most=most, points=points))


def cell_text(value: Any) -> Any:
    """Return a field's value as a designer would type it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else value


# A field may hide these. The workbench calls `save` and `load` on the class, and never uses pydantic's old methods.
FREE_NAMES = frozenset({"save", "load", *(name for name in dir(BaseModel) if not name.startswith(("_", "model_")))})


def make_way_for_fields(cls: type[BaseModel], base: type) -> None:
    """Call this before pydantic reads a class's fields. `base` is the workbench's class that it is built on."""
    own = {name for name, kind in get_annotations(cls).items() if "ClassVar" not in str(kind)}
    taken = {*dir(base), *getattr(base, "__class_vars__", ())} - FREE_NAMES
    for name in sorted(own & taken):
        if not name.startswith("_"):
            warn_of_taken_name(cls, name)
    inherited = {name for parent in cls.__bases__ for name in getattr(parent, "__pydantic_fields__", ())}
    for name in (FREE_NAMES | taken) & own:
        warnings.filterwarnings("ignore", re.escape(f'Field name "{name}" in "{cls.__qualname__}" shadows'))
    for name in FREE_NAMES & (own | inherited) - vars(cls).keys():
        setattr(cls, name, PydanticUndefined)  # or pydantic would take the method for the field's default


def restore_methods(cls: type[BaseModel]) -> None:
    """Call this once pydantic has read the fields."""
    for name in [name for name in FREE_NAMES if vars(cls).get(name) is PydanticUndefined]:
        delattr(cls, name)


def warn_of_taken_name(cls: type, name: str) -> None:
    """This only warns, because a game with such a field may work for all that its designer does with it."""
    warnings.warn(
        f"{cls.__name__} has a field called {name}, and the workbench uses that name itself, so some things may go"
        f" wrong. Give it another, such as own_{name}.",
        stacklevel=2,
    )
