"""Sorting rows of text into fights, and saying which rows could not be used."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from workbench.core.errors import folded
from workbench.logs.columns import COLUMNS, END, FORMAT, KINDS, NEEDED, WHOLE, number
from workbench.logs.recording import LogRow, Recording
from workbench.logs.sources import Problem, Sheet, is_header

FORKED = "The notes and debriefs of both are kept."
FEEDBACK = ("note", "debrief")


def recordings_in(sheet: Sheet) -> Iterator[Recording | Problem]:
    """A sheet usually holds one fight, but logs pasted one below another each bring their own header."""
    first_title = sheet.rows[0][:1]
    starts = [
        at
        for at, row in enumerate(sheet.rows)
        if row and row[0].lstrip("\ufeff") in first_title and is_header(list(map(folded, row[:60])))
    ]
    for start, end in pairwise([0, *(at for at in starts if at), len(sheet.rows)]):
        yield from _section(Sheet(sheet.file, sheet.first + start, sheet.rows[start:end]))


def _section(sheet: Sheet) -> Iterator[Recording | Problem]:
    header = [folded(title.lstrip("\ufeff")) for title in sheet.rows[0]]
    absent = [name for name in NEEDED if name not in header]
    if absent:
        yield Problem(sheet.file, sheet.first, f"It lacks the column {', '.join(absent)}.")
        return
    for name in sorted({name for name in header if name and header.count(name) > 1}):
        yield Problem(sheet.file, sheet.first, f"Two columns are named {name}; the first is used.")
    header = ["" if name in header[:at] else name for at, name in enumerate(header)]
    if absent := [name for name in COLUMNS if name not in header]:
        yield Problem(sheet.file, sheet.first, f"It lacks the column {', '.join(absent)}, which is left empty.")
    if END not in header:
        yield Problem(sheet.file, sheet.first, "It lacks the column end, so a torn row cannot be recognised.")
    format_at, fight_at, seq_at, step_at, _, kind_at, _ = map(header.index, NEEDED)
    end_at, width = header.index(END) if END in header else None, len(header)

    fights: dict[str, Recording] = {}
    for row, cells in enumerate(sheet.rows[1:], sheet.first + 1):
        if len(cells) != width:
            cells = (cells + [""] * width)[:width]
        seq, step = number(cells[seq_at]), number(cells[step_at] or "0")
        version, fight, kind, is_whole, is_sound = _labels(
            cells[format_at], cells[fight_at], cells[kind_at], WHOLE if end_at is None else cells[end_at]
        )
        if is_sound and type(seq) is int and type(step) is int:
            if fight not in fights:
                fights[fight] = Recording(sheet.file, fight, header)
            fights[fight].lines.append(LogRow(seq, kind, step, row, cells))
        elif is_whole and version is not None and version > FORMAT:
            yield Problem(sheet.file, row, f"It is in log format {version}; this release reads up to {FORMAT}.")
            return
        elif "".join(cells).strip():
            why = (
                "its format, fight, seq, step or kind is damaged" if is_whole else "it is torn, or not part of the log"
            )
            yield Problem(sheet.file, row, f"The row was left out: {why}.")
    if len(sheet.rows) == 1:
        yield Problem(sheet.file, None, "It has a header and no rows.")
    for recording in fights.values():
        yield from _in_order(recording)
        yield from _one_game(recording)
        yield recording


@lru_cache(maxsize=256)
def _labels(format_cell: str, fight: str, kind: str, end: str) -> tuple[float | None, str, str, bool, bool]:
    """Read the cells that many rows share. Also say whether the row is whole, and whether all four cells are sound."""
    version, fight, kind = number(format_cell), fight.strip().lower(), kind.strip().lower()
    is_whole = end.strip().lower() == WHOLE
    is_sound = is_whole and version in range(1, FORMAT + 1) and kind in KINDS and fight != ""
    return version, fight, kind, is_whole, is_sound


def _in_order(recording: Recording) -> Iterator[Problem]:
    lines = recording.lines
    if all(line.seq == seq for seq, line in enumerate(lines, 1)):
        return
    kept: list[LogRow] = []
    for line in sorted(lines, key=lambda line: line.seq):
        last = kept[-1].seq if kept else 0
        if kept and line.seq == last:
            if line.cells != kept[-1].cells:
                yield Problem(recording.file, line.row, f"Row {kept[-1].row} has the same seq; that one is used.")
            continue
        if line.seq != last + 1:
            gone = f"seq {last + 1} is" if line.seq == last + 2 else f"seq {last + 1} to {line.seq - 1} are"
            yield Problem(recording.file, line.row, f"Before this row, {gone} missing.")
        kept.append(line)
    recording.lines = kept


def _one_game(recording: Recording) -> Iterator[Problem]:
    if (at := recording.places.get("game")) is not None and len({line.cells[at] for line in recording.lines}) > 1:
        others = (line for line in recording.lines if (recording.get(line, "game") or "") != recording.game)
        if line := next(others, None):
            cause = f"Its game is not {recording.game!r}, which the fight's first row has and which is used."
            yield Problem(recording.file, line.row, cause)


def gather(found: Iterable[Sheet | Problem]) -> tuple[list[Recording], list[Problem]]:
    """Each fight once, from its fullest copy."""
    fights: dict[str, Recording] = {}
    problems: list[Problem] = []
    forks: list[Recording] = []
    for sheet in found:
        for each in [sheet] if isinstance(sheet, Problem) else _whatever_reads(sheet):
            if isinstance(each, Problem):
                problems.append(each)
            elif each.fight not in fights:
                fights[each.fight] = each
            else:
                best, other = sorted((fights[each.fight], each), key=lambda copy: -len(copy.lines))
                best.copies += other.copies
                fights[each.fight] = best
                if row := _first_disagreement(other, best):
                    cause = f"From here it disagrees with {best.file}, a copy of the same fight, which is used instead."
                    problems.append(Problem(other.file, row, f"{cause} {FORKED}"))
                    forks.append(other)
    for fork in forks:
        _take_feedback(fights[fork.fight], fork)
    return sorted(fights.values(), key=lambda recording: recording.fight), problems


def _take_feedback(best: Recording, fork: Recording) -> None:
    """What players said is theirs, whichever copy's fight counts."""

    def said(recording: Recording, line: LogRow) -> set[tuple[str, str]]:
        values = {
            name: recording.get(line, name) for name in recording.places if name not in ("seq", "seconds", "format")
        }
        return {(name, str(value).casefold()) for name, value in values.items() if value is not None}

    have = [said(best, line) for line in best.lines if line.kind in FEEDBACK]
    new = [line for line in fork.lines if line.kind in FEEDBACK and said(fork, line) not in have]
    more = [name for name in fork.places if name not in best.places]
    best.header = [*best.header, *more]
    best.lines = [line._replace(cells=[*line.cells, *[""] * len(more)]) for line in best.lines]
    for line in new:
        cells = {name: line.cells[at] for name, at in fork.places.items()} | {"seq": str(seq := best.lines[-1].seq + 1)}
        best.lines.append(line._replace(seq=seq, cells=[cells.get(name, "") for name in best.header]))
    for cached in ("places", "live"):
        vars(best).pop(cached, None)


def _whatever_reads(sheet: Sheet) -> Iterator[Recording | Problem]:
    try:
        yield from recordings_in(sheet)
    except Exception as cause:  # one log must not cost the rest
        yield Problem(sheet.file, None, f"It could not be read to its end ({type(cause).__name__}: {cause}).")


def _first_disagreement(copy: Recording, best: Recording) -> int | None:
    theirs = {line.seq: line for line in best.lines}
    shared = [name for name in copy.places if name in best.places and name != "seconds"]
    for line in copy.lines:
        other = theirs.get(line.seq)
        if other is None:
            return line.row
        if line.cells != other.cells and any(
            str(copy.get(line, name)).casefold() != str(best.get(other, name)).casefold() for name in shared
        ):
            return line.row
    return None
