"""Builds DataFrames from recordings. It needs no game, because a log is read as it was recorded."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import chain, count
from numbers import Real
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from workbench.logs.columns import COLUMNS, NUMBERS, STEPS, read_cell
from workbench.logs.recording import LogRow, Recording
from workbench.logs.rests import part_of
from workbench.logs.sources import Problem

TEXT: Any = "str" if int(pd.__version__.split(".")[0]) >= 3 else object  # before 3, "str" spells a blank as "None"
UNLISTED = ("format", "data")  # columns of the file that the tables leave out
EMPTY = 0  # the code of an empty cell
FIGHT_COLUMNS = {
    **dict.fromkeys(("fight", "game", "rules", "version", "play", "playtest", "group", "tonight", "matchup"), TEXT),
    **{"result": TEXT, "winner": "Int64", "rounds": "Int64", "minutes": "float64", "steps": "Int64"},
    **{"overrides": "Int64", "undos": "Int64", "copies": "Int64", "file": TEXT},
    **{"adventure": TEXT, "part": "Int64", "adventure_name": TEXT, "played_as": TEXT, "challenge": TEXT},
}
NOBODY_WINS = ("draw", "lost", "unfinished")  # played out, unlike a fight that is called off with no winner
FIGHTER_COLUMNS = {"fight": TEXT, "fighter": TEXT, "character": TEXT, "side": "Int64", "won": "boolean"}
# Columns of ours that a game may have too, and the kinds of row in which they are ours.
SHARED = {"fun": ["debrief"], "clarity": ["debrief"], "pace": ["debrief"], "modifier": ["roll"], "waited": list(STEPS)}


def rows_frame(recordings: Sequence[Recording], kinds: Collection[str], problems: list[Problem]) -> pd.DataFrame:
    """Return the rows of these kinds that were not undone, with each column typed."""
    lines = [[line for line in each.live if line.kind in kinds] for each in recordings]
    starts = np.cumsum([0, *map(len, lines)])
    columns, spellings = _coded_columns(recordings, lines, starts)
    _set_apart(columns, np.array([line.kind for each in lines for line in each], object))
    subjects = pd.factorize(columns["game"].astype(np.int64) * len(spellings) + columns["topic"])[0]

    typed = {}
    read = recordings[0].read if recordings else read_cell
    for name in [*(each for each in COLUMNS if each in columns), *sorted(set(columns) - set(COLUMNS))]:
        typed[name], damaged = _typed(name, columns.pop(name), spellings, subjects, read)
        for place, cause in damaged:
            at = int(np.searchsorted(starts, place, "right")) - 1
            problems.append(Problem(recordings[at].file, lines[at][place - starts[at]].row, cause))
    return pd.DataFrame(typed)


def _coded_columns(
    recordings: Sequence[Recording], lines: Sequence[Sequence[LogRow]], starts: Any
) -> tuple[dict[str, Any], list[Any]]:
    """Return each column as positions in a list of all the distinct cells, and that list. The empty cell is first."""
    codes: dict[Any, int] = defaultdict(count(1).__next__, {"": EMPTY})
    by_header: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for at, recording in enumerate(recordings):
        by_header[tuple(recording.header)].append(at)
    columns: dict[str, Any] = defaultdict(lambda: np.full(starts[-1], EMPTY, np.int32))
    for members in by_header.values():
        wanted = {name: at for name, at in recordings[members[0]].places.items() if name not in UNLISTED}
        rows = [line.cells for at in members for line in lines[at]]
        cells = chain.from_iterable(map(itemgetter(*wanted.values()), rows))
        block = np.fromiter(map(codes.__getitem__, cells), np.int32).reshape(-1, len(wanted))
        places = np.concatenate([np.arange(starts[at], starts[at + 1]) for at in members])
        for at, name in enumerate(wanted):
            columns[name][places] = block[:, at]
    return {name: columns[name] for name in [*COLUMNS, *columns] if name not in UNLISTED}, list(codes)


def free_name(name: str, taken: Collection[Any]) -> str:
    """Return a column name for a game's value, prefixed until it is not one of those taken."""
    return free_name(f"game_{name}", taken) if name in taken else name


def _set_apart(columns: dict[str, Any], kinds: Any) -> None:
    """Move a game's values to a column of their own where they share one with the workbench's."""
    for name, ours in SHARED.items():
        if name in columns:
            is_ours, is_filled = np.isin(kinds, ours), columns[name] != EMPTY
            if (is_filled & is_ours).any() and (is_filled & ~is_ours).any():
                columns[free_name(name, columns)] = np.where(is_ours, EMPTY, columns[name])
                columns[name] = np.where(is_ours, columns[name], EMPTY)


def _typed(
    name: str, cells: Any, spellings: list[Any], subjects: Any, read: Callable[[str, Any], Any]
) -> tuple[Any, list[tuple[int, str]]]:
    """Convert one column, and list its damaged cells.

    `subjects` numbers each row's game and topic, because a column may hold numbers for one and text for another.
    """
    codes, used = pd.factorize(cells)
    values: list[Any] = []
    causes = {}
    for code, spelling in enumerate(used):
        try:
            value = read(name, spellings[spelling])
            values.append(float(value) if isinstance(value, int) and abs(value) >= 2**63 else value)
        except (ValueError, OverflowError) as cause:
            values.append(None)
            causes[code] = f"{cause}; it is left empty."
    is_text, is_number = (np.array([isinstance(each, kind) for each in values], bool)[codes] for kind in (str, Real))
    among_numbers = np.full(len(codes), name in NUMBERS)
    if name not in COLUMNS:
        among_numbers = (np.bincount(subjects, is_number) > np.bincount(subjects, is_text))[subjects]
    is_stray = is_text & among_numbers
    damaged = [(int(at), causes[codes[at]]) for at in np.flatnonzero(np.isin(codes, list(causes)))]
    for at in np.flatnonzero(is_stray):
        damaged.append((int(at), f"{name} is {values[codes[at]][:40]!r} among numbers; it is left empty."))
    column: Any
    if name not in NUMBERS and not among_numbers.any():
        column = pd.array([None if value is None else str(value) for value in values], dtype=TEXT)
    elif (is_text & ~is_stray).any():
        return pd.Series(np.where(is_stray, None, np.array(values, object)[codes]), dtype=object), damaged
    else:
        is_whole = name != "seconds" and not any(isinstance(value, float) for value in values)
        numbers = [None if isinstance(value, str) else value for value in values]
        column = pd.array(numbers, dtype="Int64" if is_whole else "float64")
    return column.take(codes), damaged


def fight_frames(
    recordings: Sequence[Recording], problems: list[Problem]
) -> tuple[list[Recording], pd.DataFrame, pd.DataFrame]:
    """Return the readable recordings, a table of their fights, and a table of their fighters."""
    kept, fights, fighters = [], [], []
    for recording in recordings:
        by_kind: dict[str, list[LogRow]] = defaultdict(list)
        try:
            for line in recording.live:
                by_kind[line.kind].append(line)
            fight = _fight(recording, by_kind)
            fighters += _fighters(recording, by_kind, fight, problems)
        except Exception as cause:  # one log must not cost the rest
            problems.append(Problem(recording.file, None, f"Its fight was left out ({type(cause).__name__}: {cause})."))
        else:
            kept.append(recording)
            fights.append(fight)
    _set_edited_challenges_apart(fights)
    table = _frame(fights, FIGHT_COLUMNS)
    # From the id, which no spreadsheet rewrites as it does a date.
    table.insert(2, "started", pd.to_datetime(table.fight.str[1:16], format="%Y%m%d-%H%M%S", utc=True, errors="coerce"))
    is_shared = table.groupby(["game", "rules"]).version.transform("nunique") > 1
    table.loc[is_shared, "rules"] = table.rules + " (" + table.version + ")"
    return kept, table, _frame(fighters, FIGHTER_COLUMNS)


def _set_edited_challenges_apart(fights: list[dict[str, Any]]) -> None:
    """Add the version to the name of a challenge that was played with different code under the same rules."""
    groups = defaultdict(list)
    for fight in (each for each in fights if each["challenge"]):
        groups[fight["game"], fight["version"], fight["challenge"]].append(fight)
    for group in (each for each in groups.values() if len({fight["part_version"] for fight in each}) > 1):
        for fight in group:
            fight |= {name: f"{fight[name]} ({fight['part_version']})" for name in ("challenge", "matchup")}


def _frame(rows: list[dict[str, Any]], columns: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame({name: pd.array([row[name] for row in rows], dtype=kind) for name, kind in columns.items()})


def _whole(value: object) -> int | None:
    return value if isinstance(value, int) else None


def _fight(recording: Recording, by_kind: dict[str, list[LogRow]]) -> dict[str, Any]:
    get = recording.get
    setup = recording.setup
    end = by_kind["end"][-1] if by_kind["end"] else None
    steps = [line for kind in STEPS for line in by_kind[kind]]
    last = max([*steps, *by_kind["event"][-1:], *by_kind["round"][-1:]], default=recording.lines[0])
    if (setup.get("playtest") or "").lower().startswith("worked example"):
        play = "worked example"
    elif any(str(get(line, "topic")).lower() == "rules" for line in by_kind["override"]):
        play = "rules changed"
    else:
        is_by_hand = "typed" in recording.values_in(steps, "source") or any(recording.values_in(steps, "player"))
        play = "table" if by_kind["override"] or is_by_hand else "automatic"
    kind = next((each for each in ("rest", "challenge") if each in setup), "")
    called = str(setup.get(kind) or kind)
    return {
        **{name: setup.get(name) for name in ("playtest", "group", "tonight", "adventure")},
        "version": setup.get("rules version") or setup.get("version"),
        "part_version": setup.get("version"),
        "matchup": f"{called[:1].upper()}{called[1:]}: {setup.get('matchup')}" if kind else setup.get("matchup"),
        "adventure_name": setup.get("adventure name"),
        "played_as": kind or ("scene" if "played as" in setup else "fight"),
        "challenge": called if kind == "challenge" else None,
        "part": part_of(recording),
        "fight": recording.fight,
        "game": recording.game or "unknown",
        "rules": setup.get("rules") or "unknown",
        "play": play,
        "result": str(get(end, "topic")).lower() if end else "open",
        "winner": _whole(get(end, "side")) if end else None,
        "rounds": _whole(get(last, "round")),
        "minutes": (get(last, "seconds") or 0) / 60,
        "steps": len(steps),
        "overrides": len(by_kind["override"]),
        "undos": len(by_kind["undo"]),
        "copies": recording.copies,
        "file": recording.file,
    }


def _fighters(
    recording: Recording, by_kind: dict[str, list[LogRow]], fight: dict[str, Any], problems: list[Problem]
) -> list[dict[str, Any]]:
    get = recording.get
    added = [line for line in by_kind["override"] if str(get(line, "topic")).lower() == "add"]
    events = by_kind["event"] if "character" in recording.places else []
    summoned = [line for line in events if get(line, "topic") == "joins" and get(line, "character")]
    sheets = {get(line, "fighter"): line for line in [*by_kind["fighter"], *summoned, *added]}
    last_sides = {get(line, "fighter"): get(line, "side") for line in by_kind["round"][-len(sheets) :]}
    moved = {get(line, "fighter") for line in by_kind["override"] if str(get(line, "topic")).lower() == "side"}
    rows = []
    for name, line in sheets.items():
        try:
            data = {} if line.kind == "event" else recording.data(line)
            if data.get("left") and name not in moved:  # left behind in an earlier scene, they had no part in this
                continue
            character = str(get(line, "character") if line.kind == "event" else data["sheet"]["name"])
        except (ValueError, KeyError, TypeError):
            character = name
            problems.append(Problem(recording.file, line.row, "The character sheet in its data cell is damaged."))
        side = _whole(last_sides.get(name, get(line, "side")))
        is_settled = side is not None and (fight["winner"] is not None or fight["result"] in NOBODY_WINS)
        won = side == fight["winner"] if is_settled else None
        rows.append({"fight": recording.fight, "fighter": name, "character": character, "side": side, "won": won})
    return rows
