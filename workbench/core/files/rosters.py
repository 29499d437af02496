"""Reads a spreadsheet of characters, keeping those that fit and saying what is wrong with the rest."""

import warnings
from functools import lru_cache
from pathlib import Path
from typing import Any

from workbench.core.errors import BadInput, NoEffect, quoted
from workbench.core.files.records.grids import MOST_BYTES, grids_in
from workbench.core.files.shelf import COLUMNS
from workbench.core.files.tables import Loaded, load_sheets, no_header, sheet_columns
from workbench.core.files.text import about_file, read_bytes
from workbench.core.files.toml import read_toml
from workbench.core.model import Model


def read_roster(file: Path, kind: type[Any], game: str) -> Loaded[Any]:
    """Read every visible sheet that holds characters, of any of the classes in the game that `kind` is for.

    The result is shared, so it must not be changed.
    """
    kinds = kind.game.sheet_classes
    mapping, renames = file.with_name(file.stem + COLUMNS), {}
    if mapping.exists():
        with about_file(mapping.name):
            renames = read_toml(mapping, game)
            for title, field in renames.items():
                if not isinstance(field, str):
                    raise BadInput(f'the line for {quoted(title)} should read like "Hit Points" = "hp".')
            sheet_columns(kinds, renames)
    with about_file(file.name):
        data = read_bytes(file, MOST_BYTES)
    return _parsed(file.name, data, kinds, tuple(renames.items()))


@lru_cache(maxsize=32)  # the pickers read the folder again at every click
def _parsed(
    file: str, data: bytes, kinds: tuple[type[Model], ...], renames: tuple[tuple[str, str], ...]
) -> Loaded[Any]:
    names = sheet_columns(kinds, dict(renames))
    with warnings.catch_warnings(record=True, action="always", category=NoEffect) as heard:
        grids = [each for each in grids_in(file, data, names.is_header) if each.header and not each.is_hidden]
    if not grids:
        raise no_header(kinds[0]).at(file)
    whole: Loaded[Any] = Loaded(doubts=[str(each.message) for each in heard if each.category is NoEffect])
    for grid in grids:
        try:
            if len(grids) > 1 and names.fields_in(grid.header) == {"name"}:
                raise BadInput(f"{grid.source}: it is not read, since only its names fit the character sheet.")
            loaded = load_sheets(grid, kinds, dict(renames))
        except BadInput as cause:
            whole.doubts.append(cause.problem)
        else:
            whole.rows |= loaded.rows
            whole.bad_rows += loaded.bad_rows
            whole.doubts += loaded.doubts
    return whole
