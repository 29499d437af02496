"""The frozen, validated value that rules, sheets and table rows all are."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Annotated, Any, Literal, NoReturn, Self, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError, ValidationInfo, field_validator
from pydantic_core import ErrorDetails

from workbench.core.dice.distribution import Dice
from workbench.core.errors import BadInput, folded, match, quoted, unknown
from workbench.core.fields import Declared, Standing, declared

MOST_ROWS = 5_000
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


class Fixed(dict[Any, Any]):
    """A mapping on a frozen value, which must not change behind validation's back."""

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise BadInput("Sheets and rules do not change in place. Make a changed copy with .replace(...).")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return Fixed, (dict(self),)


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", validate_default=True, allow_inf_nan=False)

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise BadInput(" ".join(_explain(type(self), each) for each in error.errors()[:5])) from None

    def replace(self, **changes: Any) -> Self:
        """A validated copy with some fields changed."""
        copy = type(self)(**{**dict(self), **changes})
        copy.__pydantic_private__ = self.__pydantic_private__ and dict(self.__pydantic_private__)
        return copy

    @field_validator("*", mode="before")
    @classmethod
    def _as_people_write_it(cls, value: Any, info: ValidationInfo) -> Any:
        field = fields_of(cls)[str(info.field_name)]
        if isinstance(value, bool) and field.kind is int:
            raise BadInput(f"{field.name} is {value}, but must be {allowed(field)}.")
        is_list = get_origin(field.kind) is tuple and not field.row
        if isinstance(value, str):
            if field.kind is int and folded(value) in (words := [folded(word) for word in field.about.ladder]):
                return field.bounds[0] + words.index(folded(value))
            if type(None) in get_args(field.kind) and folded(value) in ("", "none"):
                return None
            if not is_list:
                return _as_declared(value, field.kind)
            value = listed(value, get_args(field.kind)[0])
        if isinstance(value, list | tuple | dict) and len(value) > MOST_ROWS:
            raise BadInput(f"{field.name} has {len(value):,} entries; the limit is {MOST_ROWS:,}.")
        if is_list and isinstance(value, list | tuple):
            return [_as_declared(each, get_args(field.kind)[0]) for each in value]
        return value

    @field_validator("*")
    @classmethod
    def _in_range(cls, value: Any, info: ValidationInfo) -> Any:
        field = fields_of(cls)[str(info.field_name)]
        low, high = field.bounds
        numbers = value if isinstance(value, dict) else {"": value}
        for key, number in numbers.items():
            if type(number) in (int, float) and not low <= number <= high:
                name = f"{field.name} ({key})" if key else field.name
                raise BadInput(f"{name} is {quoted(number)}, but must be from {low} to {high}.")
        if field.row and issubclass(field.row, Row):
            names = Counter(folded(row.name) for row in value)
            if len(names) < len(value):
                twice = next(row.name for row in value if names[folded(row.name)] > 1)
                raise BadInput(f"{field.name} has two rows named {twice!r}.")
        return Fixed(value) if isinstance(value, dict) else value

    def __hash__(self) -> int:
        return hash(json.dumps(plain(self), sort_keys=True))

    def __deepcopy__(self, memo: object = None) -> Self:
        return self


class Row(Model):
    """One row of a data table: a weapon, a piece of armor, a power."""

    name: Name
    standing: Standing = "filled"


R = TypeVar("R", bound=Row)


def find(rows: Iterable[R], name: str, what: str = "row") -> R:
    """The row of this name. An unknown name is an error that suggests the nearest."""
    by_name = {row.name: row for row in rows}
    return by_name[match(what, name, by_name)]


def plain(model: BaseModel) -> dict[str, Any]:
    """Every field, as numbers, text, lists and dicts."""
    return model.model_dump(mode="json")


def with_field_names(model: type[BaseModel], values: Mapping[str, Any]) -> dict[str, Any]:
    """Values from a file, where `Attack Cost` means `attack_cost`."""
    named: dict[str, Any] = {}
    for key, value in values.items():
        name = match("field", key, model.model_fields)
        if name in named:
            raise BadInput(f"{name} is given twice.")
        named[name] = value
    return named


def listed(text: str, kind: Any) -> list[str]:
    """The items of a list that was typed on one line. The comma in max(d8,d6) parts nothing."""
    parts, start, depth = [], 0, 0
    for mark in re.finditer(r"[,;()]" if kind is Dice else "[,;]", text):
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
        if mark[0] in ",;" and depth <= 0:
            parts.append(text[start : mark.start()])
            start = mark.end()
    parts.append(text[start:])
    return [part.strip() for part in parts if part.strip()]


@cache
def fields_of(model: type[BaseModel]) -> dict[str, Declared]:
    return declared(model)


def allowed(field: Declared) -> str:
    if field.choices:
        return "one of " + ", ".join(map(str, field.choices))
    if field.kind in (int, float):
        return f"a {'whole ' if field.kind is int else ''}number from {field.bounds[0]} to {field.bounds[1]}"
    return "true or false" if field.kind is bool else ""


def _as_declared(value: Any, kind: Any) -> Any:
    """A switch's own spelling, for a value in another letter case."""
    choices = get_args(kind) if get_origin(kind) is Literal and isinstance(value, str) else ()
    return next((each for each in choices if folded(str(each)) == folded(value)), value)


def _explain(model: type[BaseModel], error: ErrorDetails) -> str:
    fields, where = fields_of(model), error["loc"]
    name = str(where[0]) if where else ""
    if error["type"] == "extra_forbidden":
        return str(unknown("field", name, fields))
    if error["type"] == "missing":
        return f"{name} is missing."
    place = name + "".join(f", row {part + 1}" if isinstance(part, int) else f" ({part})" for part in where[1:])
    if error["type"] == "value_error":
        cause = str(error["ctx"]["error"])
        return cause if cause.startswith(place) else f"{place}: {cause}"
    if len(where) == 1 and allowed(fields[name]):
        return f"{name} is {quoted(error['input'])}, but must be {allowed(fields[name])}."
    return f"{place} is {quoted(error['input'])}: {error['msg'][0].lower()}{error['msg'][1:]}."
