"""Defines `read_logs` and the `Logs` object that it returns."""

import copy
import gc
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.core.errors import BadInput, match, quoted
from workbench.core.files.cells import as_cell, as_csv
from workbench.core.files.folders import LOGS, locate
from workbench.core.files.text import PathLike, write_whole
from workbench.logs.columns import COLUMNS, KINDS, SETUP
from workbench.logs.frames import fight_frames, free_name, rows_frame
from workbench.logs.parsing import gather
from workbench.logs.players import first_spellings, hidden_in, hider
from workbench.logs.recording import Recording
from workbench.logs.rests import without_rests
from workbench.logs.sources import Problem, sheets_at

TABLES = ("fights", "fighters", "rounds", "events", "problems")
ROUND_COLUMNS = ("fight", "round", "fighter", "side", "status", "harm", "seconds")


class Logs:
    """Fights and challenges as DataFrames, without undone steps or rests. docs/log-format.md has every column."""

    def __init__(self, recordings: Sequence[Recording], problems: Sequence[Problem] = ()) -> None:
        recordings = without_rests(recordings)
        self._file_problems = list(problems)
        self.hide_players: Callable[[str], str] = (
            str  # for text that is taken from the recordings, and not from the tables
        )
        found = list(problems)
        self.recordings, self.fights, self.fighters = fight_frames(recordings, found)
        self._file_problems += [each for each in found[len(problems) :] if each.row is None]
        rounds = rows_frame(self.recordings, {"round"}, found)
        rounds = _without_empty(rounds, ("fight", "round", "fighter", "side", "text", "value", "seconds"))
        rounds = rounds.drop(columns=["game", "seq", "step", "kind", "seat"], errors="ignore")
        theirs = {name: free_name(name, rounds.columns) for name in ("status", "harm")}
        rounds = rounds.rename(columns={**theirs, "text": "status", "value": "harm"})
        self.rounds = rounds[[*ROUND_COLUMNS, *(name for name in rounds if name not in ROUND_COLUMNS)]]
        self.events = _without_empty(rows_frame(self.recordings, KINDS - SETUP - {"round"}, found), COLUMNS)
        self.events["player"] = first_spellings(self.events.player)
        self._players = list(self.events.player.dropna().unique())
        self.problems = pd.DataFrame(found, columns=["file", "row", "cause"]).astype(
            {"file": "str", "row": "Int64", "cause": "str"}
        )

    def only(self, **wanted: Any) -> "Logs":
        """Return the fights with these values in `fights`, as in `only(play="table", group=["North", "South"])`."""
        keep = pd.Series(True, self.fights.index)
        for name, value in wanted.items():
            values = value if isinstance(value, list | tuple | set) else [value]
            keep &= self.fights[match("column of fights", name, self.fights.columns)].isin(values)
        logs = Logs([each for each, kept in zip(self.recordings, keep, strict=True) if kept], self._file_problems)
        logs._players = self._players  # a note may name someone who spoke only in another fight
        return logs if self.hide_players is str else logs._hiding(self.hide_players)

    def export(self, folder: PathLike, player_names: bool = True) -> list[Path]:
        """Write each table as CSV. Without `player_names`, players become Player 1, Player 2, in free text too."""
        logs = self if player_names else self.anonymous()
        return [write_frame(locate(folder) / f"{name}.csv", getattr(logs, name)) for name in TABLES]

    def anonymous(self) -> "Logs":
        return self._hiding(hider(self._players))

    def _hiding(self, hide: Callable[[str], str]) -> "Logs":
        logs = copy.copy(self)
        vars(logs).update({name: hidden_in(getattr(self, name), hide) for name in TABLES}, hide_players=hide)
        return logs

    def __repr__(self) -> str:
        fights, problems = len(self.fights), len(self.problems)
        trouble = f"; {problems} problem{'' if problems == 1 else 's'}, listed in .problems" if problems else ""
        return f"<logs of {fights} {word_for(self.fights)}{'' if fights == 1 else 's'}{trouble}>"


def read_logs(*paths: PathLike | Iterable[PathLike]) -> Logs:
    """Read files, folders, workbooks or zips of logs; by default the workspace's own. The files are never changed."""
    places = list(_places(paths or [LOGS]))
    if len(places) == 1 and not places[0].exists():
        raise BadInput(f"There is no file or folder {places[0]}.")
    # Millions of small lists set Python's collector off again and again, though none of them is garbage.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return Logs(*gather(sheet for place in places for sheet in sheets_at(place)))
    finally:
        if was_collecting:
            gc.enable()


def word_for(fights: pd.DataFrame) -> str:
    """Return what these rows of `Logs.fights` all are: "fight", "challenge" or "rest", or else "scene"."""
    kinds = set(fights.played_as) or {"fight"}
    return str(kinds.pop()) if len(kinds) == 1 else "scene"


def write_frame(path: Path, table: pd.DataFrame) -> Path:
    rows = table.astype(object).where(table.notna(), None).itertuples(index=False)
    lines = [[as_cell(str(name)) for name in table.columns], *([as_cell(value) for value in row] for row in rows)]
    write_whole(path, as_csv(lines).encode("utf-8-sig"))
    return path


def _places(paths: Iterable[Any]) -> Iterator[Path]:
    for path in paths:
        if isinstance(path, str | os.PathLike):
            yield locate(path)
        elif isinstance(path, Iterable) and not isinstance(path, bytes):
            yield from _places(path)
        else:
            raise BadInput(f"Logs are read from a file or a folder, not {quoted(path)}.")


def _without_empty(rows: pd.DataFrame, kept: Sequence[str]) -> pd.DataFrame:
    return rows[[name for name in rows if name in kept or rows[name].count()]].reset_index(drop=True)
