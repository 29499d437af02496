"""Declaring a rule or a line on a sheet, once. Validation, editors, files and references all read these."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, Field
from pydantic_core import PydanticUndefined

Standing = Literal["stated", "inferred", "filled"]
REQUIRED: Any = PydanticUndefined
LARGEST = 1_000  # the range of a number whose declaration gives none


@dataclass(frozen=True)
class About:
    """What a declaration says beyond the type and the default."""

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


@dataclass(frozen=True)
class Declared:
    name: str
    kind: Any
    default: Any
    about: About

    @property
    def label(self) -> str:
        return label_for(self.name)

    @property
    def choices(self) -> tuple[Any, ...]:
        return get_args(self.kind) if get_origin(self.kind) is Literal else ()

    @property
    def row(self) -> Any:
        """For a table, the class of its rows; otherwise None."""
        inner = get_args(self.kind)[0] if get_origin(self.kind) is tuple else None
        return inner if isinstance(inner, type) and issubclass(inner, BaseModel) else None

    @property
    def bounds(self) -> tuple[int, int]:
        low, high = self.about.low, self.about.high
        return -LARGEST if low is None else low, LARGEST if high is None else high


def label_for(name: str) -> str:
    words = " ".join(word.upper() if word in ("ap", "hp", "mp", "xp") else word for word in name.split("_"))
    return words[0].upper() + words[1:]


def declared(model: type[BaseModel]) -> dict[str, Declared]:
    return {
        name: Declared(
            name,
            info.annotation,
            info.default,
            next((each for each in info.metadata if isinstance(each, About)), About(info.description or "")),
        )
        for name, info in model.model_fields.items()
    }


def _declare(default: Any, about: About) -> Any:
    field = Field(default, description=about.meaning)
    field.metadata.append(about)
    return field


def stated(default: Any, meaning: str, low: int | None = None, high: int | None = None) -> Any:
    """A rule that the game's author gives."""
    return _declare(default, About(meaning, "stated", low, high))


def inferred(
    default: Any, meaning: str, low: int | None = None, high: int | None = None, changes: Sequence[Any] = ()
) -> Any:
    """A rule that is the reading which fits the author's text best. `changes` are choices that the text rules out."""
    return _declare(default, About(meaning, "inferred", low, high, changes=tuple(changes)))


def filled(default: Any, meaning: str, low: int | None = None, high: int | None = None) -> Any:
    """A placeholder for a rule on which the author is silent."""
    return _declare(default, About(meaning, "filled", low, high))


def level(meaning: str, default: int = 0, low: int = 0, high: int = 10, ladder: Sequence[str] = ()) -> Any:
    """An attribute or skill on a sheet: what balance tools raise and lower. `ladder` has a word a level, from `low`."""
    return _declare(default, About(meaning, low=low, high=high, ladder=tuple(ladder), is_level=True))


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
) -> Any:
    """Any other line on a sheet, or a column of a table. `table` and `keys` name the table in Rules it picks from."""
    about = About(meaning, low=low, high=high, ladder=tuple(ladder), table=table, keys=keys, starts_as=starts_as)
    return _declare(default, about)


def cell_text(value: Any) -> Any:
    """A field's value the way a designer would type it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else value
