"""The immutable, validated base class of rules, character sheets and table rows."""

import inspect
import json
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Literal,
    NoReturn,
    Self,
    TypeVar,
    Union,
    get_args,
    get_origin,
)

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError, ValidationInfo, field_validator
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from workbench.core.dice.distribution import Dice
from workbench.core.errors import BadDefault, BadInput, NoEffect, folded, match, quoted, unknown
from workbench.core.fields import Declared, Standing, cell_text, declared, line_of, make_way_for_fields, restore_methods

MOST_ROWS = 5_000
ROW_CLASS = "row_class"  # the cell in which a file names the class of a row
COLLECTIONS = (tuple, list, set, frozenset, Sequence, Set)
MAPPINGS = (dict, Mapping)
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


class FrozenDict(dict[Any, Any]):
    """A dict that refuses changes, so that a field cannot be altered after it has been validated."""

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise BadInput("Sheets and rules do not change in place. Make a changed copy with .replace(...).")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", validate_default=True, allow_inf_nan=False)
    _keeps_row_classes: ClassVar[bool] = False  # whether its tables are saved with each row's class

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        make_way_for_fields(cls, next(each for each in cls.__mro__[1:] if _is_ours(each)))

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        restore_methods(cls)

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            problems = error.errors()[:5]
            for each in problems:
                if each["loc"] and each["loc"][0] not in values and each["type"] != "missing":
                    raise BadDefault(_explain_default(type(self), each)) from None
            raise BadInput(" ".join(_explain(type(self), each) for each in problems)) from None

    def replace(self, /, **changes: Any) -> Self:
        """Return a validated copy with some fields changed."""
        copy = type(self)(**by_name(self) | changes)
        copy.__pydantic_private__ = self.__pydantic_private__ and dict(self.__pydantic_private__)
        return copy

    @field_validator("*", mode="before")
    @classmethod
    def _as_people_write_it(cls, value: Any, info: ValidationInfo) -> Any:
        """Accept a ladder's word for a number, "none" for None, and a comma-separated line for a list."""
        field = fields_of(cls)[str(info.field_name)]
        if isinstance(value, bool) and field.kind is int:
            raise BadInput(f"{field.name} is {value}, but must be {allowed(field)}.")
        if isinstance(value, str):
            if field.kind is int and folded(value) in (words := [folded(word) for word in field.about.ladder]):
                rung = words.index(folded(value))
                return field.numbers[rung] if field.about.steps else field.bounds[0] + rung
            value = _as_declared(value, field.kind)
            kind = bare_type(field.kind)
            if isinstance(value, str) and is_collection(kind) and not field.row:
                value = listed(value, (*get_args(kind), Any)[0])
        if isinstance(value, list | tuple | dict) and len(value) > MOST_ROWS:
            raise BadInput(f"{field.name} has {len(value):,} entries; the limit is {MOST_ROWS:,}.")
        return value if field.row or not isinstance(value, list | tuple | dict) else _as_declared(value, field.kind)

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
        if not (field.row and cls._keeps_row_classes):
            _warn_of_subclasses(field, value)
        return FrozenDict(value) if isinstance(value, dict) else value

    def __hash__(self) -> int:
        return hash(json.dumps(plain(self), sort_keys=True))

    def __deepcopy__(self, memo: object = None) -> Self:
        return self


def _is_ours(kind: type) -> bool:
    """Say whether a class is one of the bases that the workbench provides, such as `Row` and `Pick`."""
    return issubclass(kind, Model) and kind.__module__.startswith("workbench.core.")


def by_name(values: BaseModel | Mapping[Any, Any]) -> dict[Any, Any]:
    """Return a model's values, or a copy of a mapping. `dict(model)` fails if the model has a field called `keys`."""
    return dict(iter(values)) if isinstance(values, BaseModel) else dict(values)


class Row(Model):
    """One row of a data table: a weapon, a piece of armor, a power.

    A table in the rules may hold rows of subclasses, with their own fields and methods. `text` is the class's docstring
    with each `{field}` filled in.
    """

    name: Name
    standing: Standing = "filled"

    if not TYPE_CHECKING:  # or every misspelt field would pass

        def __getattr__(self, name: str) -> Any:
            # It is not a property, so that a game may have a column called text.
            return row_text(self) if name == "text" else super().__getattr__(name)

        def __setattr__(self, name: str, value: Any) -> None:
            if not name.startswith("_"):
                raise ValueError(
                    f"A row never changes, so {name} cannot be set. Keep what changes in a fight on a fighter, or"
                    " make a changed copy with .replace(...)."
                )
            super().__setattr__(name, value)


R = TypeVar("R", bound=Row)


def find(rows: Iterable[R], name: str, what: str = "row") -> R:
    """Return the row with this name. An unknown name raises an error that suggests the nearest one."""
    by_name = {row.name: row for row in rows}
    return by_name[match(what, name, by_name)]


def row_text(row: Row) -> str:
    """Return the text of a row's class with its fields filled in. Braces around anything else are left as they are."""
    values = by_name(row)
    return re.sub(
        r"\{(\w+)\}", lambda found: str(_in_text(values.get(found[1], found[0]))), written_text(row.__class__)
    )


def written_text(kind: type[Row]) -> str:
    """Return the docstring of a class, or else of its nearest parent below the table's own class."""
    parents = [each for each in kind.__mro__[1:] if issubclass(each, Row) and not any(map(_is_ours, each.__bases__))]
    written = next((each.__doc__ for each in (kind, *parents) if each.__doc__ and not _is_ours(each)), "")
    return re.sub(r"(?<!\n)\n(?!\n)", " ", inspect.cleandoc(written))


def _in_text(value: Any) -> Any:
    return value.name if isinstance(value, Enum | Row) else cell_text(value)


@cache
def tables_of(model: type[BaseModel]) -> dict[str, type[Row]]:
    """Return the declared class of the rows of each table."""
    return {name: field.row for name, field in fields_of(model).items() if field.row and issubclass(field.row, Row)}


def default_rows(model: type[BaseModel], table: str) -> list[Row]:
    declaration = model.model_fields[table]
    rows = () if declaration.is_required() else declaration.get_default(call_default_factory=True, validated_data={})
    return [row for row in rows if isinstance(row, Row)]


def _coded_tables(model: BaseModel) -> dict[str, list[dict[str, Any]]]:
    """Return the plain rows of each table in which some row has to name its class."""
    found = {}
    for table, base in tables_of(type(model)).items():
        rows = getattr(model, table)
        # A row that names no class is read back with the class of the game's own row of that name.
        coded = {folded(row.name) for row in (*rows, *default_rows(type(model), table)) if row.__class__ is not base}
        if coded:
            found[table] = [plain_row(row) if folded(row.name) in coded else plain(row) for row in rows]
    return found


def plain_row(row: Row) -> dict[str, Any]:
    """Return a row's plain values, with the name of its class after its own."""
    return {"name": row.name, ROW_CLASS: row.__class__.__name__, **plain(row)}


def _warn_of_subclasses(field: Declared, value: Any) -> None:
    """Warn of a row that would be saved as its declared class, and so lose its own fields and methods."""
    held = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else [value]
    for row in held:
        if isinstance(row, Row) and not _mentions(field.kind, row.__class__):
            message = (
                f"{field.name} holds {row.name!r}, whose class {row.__class__.__name__} is lost in logs and files."
                " Keep such rows in a table of the rules, and name them here with entry(..., table=...)."
            )
            warnings.warn(NoEffect(message), stacklevel=2)


def _mentions(kind: Any, cls: type) -> bool:
    return kind is cls or any(_mentions(each, cls) for each in get_args(kind))


def plain(model: BaseModel) -> dict[str, Any]:
    """Return every field as numbers, text, lists and dicts. A set is sorted, so that every run gives the same."""
    coded = _coded_tables(model) if getattr(model, "_keeps_row_classes", False) else {}
    values = model.model_dump(mode="json", exclude=set(coded) or None)
    if coded:
        values = {name: (coded | values)[name] for name in type(model).model_fields}
    for name, value in vars(model).items():
        if type(value) in (set, frozenset):
            values[name].sort(key=repr)
    return values


def none_as_text(value: Any) -> Any:
    """Replace each None in a plain value with "none", because TOML has no null."""
    if isinstance(value, dict):
        return {key: none_as_text(each) for key, each in value.items()}
    return [none_as_text(each) for each in value] if isinstance(value, list) else "none" if value is None else value


def with_field_names(model: type[BaseModel], values: Mapping[str, Any]) -> dict[str, Any]:
    """Rename a file's keys to the model's field names, so that `Attack Cost` becomes `attack_cost`."""
    named: dict[str, Any] = {}
    for key, value in values.items():
        name = match("field", key, model.model_fields)
        if name in named:
            raise BadInput(f"{name} is given twice.")
        named[name] = value
    return named


def listed(text: str, kind: Any) -> list[str]:
    """Split a line at commas and semicolons. For dice, one inside brackets, as in max(d8,d6), is not a separator."""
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


def field_problems(model: type[BaseModel], values: Mapping[str, Any]) -> dict[str, str]:
    """Validate the values, and map each field that is refused to the reason. The key "" is for the whole model."""
    try:
        BaseModel.__init__(model.__new__(model), **values)
    except ValidationError as error:
        return {str(each["loc"][0]) if each["loc"] else "": _explain(model, each) for each in error.errors()[::-1]}
    return {}


def is_optional(kind: Any) -> bool:
    """Say whether a type allows None."""
    return get_origin(kind) in (Union, UnionType) and NoneType in get_args(kind)


def bare_type(kind: Any) -> Any:
    """Strip `Annotated` and `| None` from a type."""
    inner = [each for each in get_args(kind) if each is not NoneType]
    if get_origin(kind) is Annotated or (is_optional(kind) and len(inner) == 1):
        return bare_type(inner[0])
    return kind


def is_collection(kind: Any) -> bool:
    """Say whether a type is a list, tuple or set."""
    return (get_origin(kind) or kind) in COLLECTIONS


def item_types(kind: Any, count: int) -> list[Any]:
    """Return the declared type of each of a collection's first `count` items."""
    inner = get_args(kind)
    if get_origin(kind) is tuple and ... not in inner:
        return [*inner, *[Any] * count][:count]
    return [inner[0] if inner else Any] * count


def allowed(field: Declared) -> str:
    """Say in words which values a field takes, or return "" if its type is not a simple one."""
    if options := field.choices or field.about.steps:
        return "one of " + ", ".join(map(str, options))
    if field.kind in (int, float):
        return f"a {'whole ' if field.kind is int else ''}number from {field.bounds[0]} to {field.bounds[1]}"
    return "true or false" if field.kind is bool else ""


def _as_declared(value: Any, kind: Any) -> Any:
    """Turn text into the None or the Literal that it names in any letter case, at any depth of lists and dicts."""
    if isinstance(value, str) and is_optional(kind) and folded(value) in ("", "none"):
        return None
    kind = bare_type(kind)
    origin, inner = get_origin(kind), get_args(kind)
    if origin is Literal and isinstance(value, str):
        return next((each for each in inner if folded(str(each)) == folded(value)), value)
    if origin in MAPPINGS and inner and isinstance(value, dict):
        return {_as_declared(key, inner[0]): _as_declared(each, inner[1]) for key, each in value.items()}
    if origin in COLLECTIONS and isinstance(value, list | tuple):
        return list(map(_as_declared, value, item_types(kind, len(value))))
    return value


def _explain(model: type[BaseModel], error: ErrorDetails) -> str:
    """Reword one of pydantic's errors as a sentence for a designer."""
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
    given = "blank" if isinstance(error["input"], str) and not error["input"].strip() else quoted(error["input"])
    if len(where) == 1 and allowed(fields[name]):
        return f"{name} is {given}, but must be {allowed(fields[name])}."
    return f"{place} is {given}: {error['msg'][0].lower()}{error['msg'][1:]}."


def _explain_default(model: type[BaseModel], error: ErrorDetails) -> str:
    """Explain a fault in a field's default, starting with the line that declares it."""
    name = str(error["loc"][0])
    default, place = fields_of(model)[name].default, line_of(model, name)
    has_comma = isinstance(default, tuple) and any(isinstance(each, FieldInfo) for each in default)
    why = f"Remove the comma after the declaration of {name}." if has_comma else _explain(model, error)
    return f"{place}: {why}" if place else why
