"""Follows a path such as "weapons.sword.damage" into rules or a sheet."""

from collections.abc import Callable, Mapping
from typing import Any

from workbench.analysis.player_words import spoken
from workbench.core.errors import BadInput, folded, match, quoted
from workbench.core.fields import Declared
from workbench.core.model import Model, fields_of, find
from workbench.core.rules import Rules
from workbench.core.sheet import Character


def path_words(fields: Mapping[str, Declared], path: str) -> str:
    """Put a path into words, such as "sword's damage" for a cell or "slots (first)" for an entry."""
    first, _, rest = path.partition(".")
    field = fields[match("rule or attribute", first, fields)]
    if field.row and rest:
        row, _, column = rest.rpartition(".")
        return f"{row}'s {spoken(column)}"
    return spoken(field.name) + (f" ({spoken(rest)})" if rest else "")


def inside(model: Model, path: str) -> tuple[Any, Callable[[Any], Any]]:
    """Return the value at a path such as "weapons.sword.damage", and a function that copies the model with another."""
    first, _, rest = path.partition(".")
    fields = fields_of(type(model))
    name = match("rule or attribute" if isinstance(model, Rules | Character) else "column", first, fields)
    held = getattr(model, name)

    def put(value: Any) -> Any:
        return model.replace(**{name: value})

    if not rest:
        return held, put
    if isinstance(held, dict):
        # Keys that name a table's rows are checked against it; any other must be there, or a slip would do nothing.
        is_new = fields[name].about.keys and folded(rest) not in map(folded, held)
        entry = rest if is_new else match(f"entry of {name}", rest, held)
        return held.get(entry, 0), lambda value: put({**held, entry: value})
    if not fields[name].row:
        raise BadInput(f"{name} has no parts, so {quoted(path)} names nothing.")
    row_name, _, column = rest.rpartition(".")
    if not row_name:
        raise BadInput(f"A cell is named by its table, row and column, such as {quoted(f'{path}.COLUMN')}.")
    row = find(held, row_name, f"row of {name}")
    cell, put_cell = inside(row, column)
    return cell, lambda value: put([put_cell(value) if each is row else each for each in held])
