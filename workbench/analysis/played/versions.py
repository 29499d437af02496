"""Works out what differs between versions of a game's rules, from their logs alone."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from workbench.analysis.display.pages import render
from workbench.analysis.display.results import TextResult, listed
from workbench.analysis.estimates import counted
from workbench.analysis.played.fights import Fights
from workbench.analysis.player_words import label_words
from workbench.core.errors import match
from workbench.core.fields import cell_text, label_for
from workbench.core.files.differences import by_name, edited_cells
from workbench.logs.reader import Logs, word_for
from workbench.logs.recording import Recording

MOST_SENTENCES = 40  # for one pair; a replaced table could give thousands


@dataclass
class RecordedRules:
    """The rules as one log recorded them."""

    values: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    house_rules: dict[str, Any] = field(default_factory=dict)
    marks: dict[str, Any] | None = None  # None if the log has no record of its code
    unseen: list[str] = field(default_factory=list)
    is_damaged: bool = False

    @classmethod
    def of(cls, recording: Recording) -> "RecordedRules":
        found = cls(is_damaged=bool(recording.missing))
        for line in recording.lines:
            if line.kind in ("rule", "setup"):
                try:
                    topic = recording.get(line, "topic").lower()
                    found._add(line.kind, topic, recording.data(line), recording.get(line, "value"))
                except (ValueError, KeyError, TypeError, AttributeError):
                    found.is_damaged = True
        return found

    def _add(self, kind: str, topic: str, data: dict[str, Any], number: Any) -> None:
        if kind == "rule" and "row" in data:
            self.tables.setdefault(topic, []).append({**data["row"], "name": str(data["row"]["name"])})
        elif kind == "rule":
            self.values[topic] = data["value"] if number is None else number
        elif topic == "house rules":
            self.house_rules = data
        elif topic == "code":
            self.marks, self.unseen = dict(data["marks"]), [str(each) for each in data.get("unseen", ())]


def versions(logs: Logs, fights: Fights, chosen: Sequence[str] = ()) -> TextResult:
    played = logs.fights.fillna({"version": "unknown"})
    if chosen:
        names = [match("version", each, dict.fromkeys([*played.rules, *played.version])) for each in chosen]
        played = played[played.rules.isin(names) | played.version.isin(names)]
    rows: list[dict[str, Any]] = []
    sentences = []
    for game, of_game in played.groupby("game"):
        earlier: tuple[dict[str, Any], RecordedRules, Any] | None = None
        groups = [group for _, group in of_game.groupby("version", sort=False)]  # fights are in order of date
        for group in groups:
            first = group.iloc[0]
            copies = (logs.recordings[at] for at in group.index)
            rules = RecordedRules.of(min(copies, key=_shortcomings))
            row = {"game": game, "rules": first.rules, "version": first.version, "fights": len(group)}
            row |= {"first_played": fights.listed[first.fight].date, "against": None, "is_newer": None}
            found = list(differences(earlier[1], rules)) if earlier else []
            if earlier:
                row |= {"against": earlier[0]["rules"], "is_newer": bool(first.started > earlier[2])}
            row["differences"] = [logs.hide_players(each) for each in found]
            row["doubts"] = [logs.hide_players(each) for each in _doubts(rules)]
            rows.append(row)
            earlier = row, rules, first.started
        newest = f", and “{label_words(str(rows[-1]['rules']))}” is the newest" if rows[-1]["is_newer"] else ""
        held = f"The chosen logs of {game} hold" if chosen else f"The logs of {game} hold"
        sentences.append(f"{held} {counted(len(groups), 'version')} of its rules{newest}.")
    table = pd.DataFrame([{**row, **{key: " ".join(row[key]) for key in ("differences", "doubts")}} for row in rows])
    body = render("versions.html", versions=rows, most=MOST_SENTENCES, games=len(sentences), word=word_for(played))
    return TextResult(" ".join(sentences) or "There are no fights.", table, body)


def _shortcomings(recording: Recording) -> tuple[int, bool, bool]:
    """Rank a log as the record of its rules. A challenge's has the code of the challenge mixed in."""
    return recording.missing, "code" not in recording.setup, "rules version" in recording.setup


def differences(old: RecordedRules, new: RecordedRules) -> Iterator[str]:
    found = [*_values(old, new), *_tables(old, new), *_parts("House rules", old.house_rules, new.house_rules)]
    if old.marks is None or new.marks is None:
        obstacle = "it was not recorded for both"
    elif _letters(old.marks.values()) != _letters(new.marks.values()):
        obstacle = "different releases of the workbench recorded it, so their fights are kept apart"
    else:
        obstacle = ""
        found += _parts("Code", old.marks, new.marks)
    yield from found
    if obstacle:
        same = "" if found else "Every value and table is the same. "
        yield f"{same}Their code cannot be compared, because {obstacle}."
    elif not found:
        yield "Nothing that the logs record differs."


def _letters(marks: Iterable[object]) -> set[str]:
    """Return the marks' first letters, which say how they were made. Only marks made alike can be compared."""
    return {str(mark)[0] for mark in marks if re.fullmatch(r"[a-z][0-9a-f]{6,}", str(mark))}


def _values(old: RecordedRules, new: RecordedRules) -> Iterator[str]:
    for name in {**old.values, **new.values}:
        before, after = old.values.get(name), new.values.get(name)
        if name in old.tables or name in new.tables:  # an empty table is logged as a value
            continue
        if name not in old.values:
            yield f"{label_for(name)} is a new rule, set to {cell_text(after)}."
        elif name not in new.values:
            yield f"{label_for(name)} is no longer a rule."
        elif before != after:
            yield f"{label_for(name)} is {cell_text(after)} instead of {cell_text(before)}."


def _tables(old: RecordedRules, new: RecordedRules) -> Iterator[str]:
    for name in {**old.tables, **new.tables}:
        before, after = (by_name(each.tables.get(name, [])) for each in (old, new))
        for row in {**before, **after}:
            if row not in before or row not in after:
                yield f"{label_for(name)}: {row} is {'added' if row in after else 'removed'}."
            elif edits := edited_cells(before[row], {**dict.fromkeys(before[row]), **after[row]}):
                cells = (
                    f"{key.replace('_', ' ')} {_shown(value)} instead of {_shown(before[row].get(key))}"
                    for key, value in edits.items()
                )
                yield f"{label_for(name)}: {row} has {', '.join(cells)}."
        if [row for row in before if row in after] != [row for row in after if row in before]:
            yield f"{label_for(name)}: the rows are in another order."


def _shown(value: Any) -> Any:
    return "none" if value in (None, "", []) else cell_text(value)


def _parts(what: str, old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    groups = {
        "changed": [
            name
            for name in new
            if name in old and old[name] != new[name] and len(_letters([old[name], new[name]])) <= 1
        ],
        "added": [name for name in new if name not in old],
        "removed": [name for name in old if name not in new],
    }
    yield from (f"{what} {how}: {listed(names, 30)}." for how, names in groups.items() if names)


def _doubts(rules: RecordedRules) -> list[str]:
    doubts = []
    if rules.is_damaged:
        doubts.append("Some rows of its log are missing or damaged, so what is said of it may be wrong.")
    if rules.marks is None:
        doubts.append("Its code was not recorded.")
    return [*doubts, *rules.unseen]
