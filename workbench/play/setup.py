"""Converts a fight's setup to rows of the log, and a log's rows back to a setup and entries."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any

from workbench.core.errors import BadInput, match
from workbench.core.game import find_game
from workbench.core.legacy import log_format_1
from workbench.core.lineup import Entrant, Lineup
from workbench.core.model import fields_of, plain
from workbench.core.rules import Rules, checked_rules, recorded_rules
from workbench.core.sheet import Character, plain_sheet, sheet_from
from workbench.logs.columns import SETUP, STEPS, Record
from workbench.logs.recording import Recording
from workbench.play.stepping.entrant_json import entrant_data, entrant_from, from_json, scene_data
from workbench.play.stepping.entries import Answer, Entry, Override
from workbench.play.stepping.format_1 import Format1Table, schema_of
from workbench.play.stepping.overrides import TOPICS
from workbench.play.stepping.stepped_table import SteppedTable

HEADINGS = ("playtest", "group", "tonight")
MOVE = "move"  # in the data of the first step that a click or call added


def setup_records(lineup: Lineup, seed: int, number: int, headings: dict[str, str]) -> Iterator[Record]:
    rules = lineup.rules
    facts = {
        **headings,
        "started": datetime.now().astimezone().isoformat(timespec="seconds"),
        "matchup": " v ".join(lineup.side_names),
        "played as": "" if rules.game.attack else rules.game.scene_word,
        "rules": rules.label,
        "version": rules.version,
        "rules version": rules.replace().version if lineup.book.is_rest else "",  # a copy leaves out a rest's code
        "seed": f"s{seed}/{number}",
    }
    yield from ({"kind": "setup", "topic": topic, "text": text} for topic, text in facts.items() if text)
    code, house = lineup.book.snapshot.code, lineup.book.house_marks
    if house:
        yield {"kind": "setup", "topic": "house rules", "text": ", ".join(house), "data": house}
    seen = f"{len(code.marks)} parts" + (", and some that cannot be seen" if code.unseen else "")
    yield {"kind": "setup", "topic": "code", "text": seen, "data": {"marks": code.marks, "unseen": code.unseen}}
    if carried := lineup.scene_values:
        yield {"kind": "setup", "topic": "scene", "text": ", ".join(carried), "data": {"values": scene_data(carried)}}
    if summons := lineup.book.summonable:
        sheets = [plain_sheet(each) for each in summons.values()]
        yield {"kind": "setup", "topic": "summons", "text": ", ".join(summons), "data": {"sheets": sheets}}
    for name, value in plain(rules).items():
        rule = {"kind": "rule", "topic": name}
        if fields_of(type(rules))[name].row and value:
            yield from ({**rule, "text": row["name"], "data": {"row": row}} for row in value)
        elif type(value) is int:
            yield {**rule, "value": value}
        else:
            yield {**rule, "text": str(value), "data": {"value": value}}
    for seat, entrant in enumerate(lineup.entrants):
        yield {
            "kind": "fighter",
            "fighter": entrant.name,
            "seat": seat,
            "side": entrant.side,
            "data": entrant_data(entrant),
        }


@dataclass(frozen=True)
class SavedFight:
    """Holds everything that is needed to rebuild a fight from its log."""

    rules: Rules
    sides: list[list[Entrant]]
    seed: int
    number: int
    headings: dict[str, str]
    entries: list[Entry]
    undone: list[Entry]  # what redo would play, in order
    moves: list[int]  # how many entries came before each click or call that added some
    records: list[Record]
    scene_values: dict[str, Any]  # carried from an adventure's earlier parts
    summons: list[Character]  # empty in a log from before they were recorded

    @property
    def table_class(self) -> type[SteppedTable]:
        return Format1Table if _is_format_1(self.records) else SteppedTable


def stock_rules_finder() -> Callable[[str], Rules]:
    """Return a cached lookup of default rules by game name, so that many logs load each game only once."""
    return cache(lambda name: find_game(name).rules())


def saved_fight(
    recording: Recording,
    rules: Rules | None,
    as_recorded: bool = True,
    *,
    donors: Sequence[Rules] = (),
    swaps: Mapping[str, str] = {},
) -> SavedFight:
    """Read a fight's setup and steps from its rows.

    `rules` supplies the game, and any house rules unless `donors` do. If not `as_recorded`, it replaces the log's rules
    too. `swaps` gives the fingerprints of house rules to use in place of the recorded ones of the same names.
    """
    if recording.missing:
        raise BadInput(f"{recording.missing} of its rows are missing or damaged, so the fight cannot be rebuilt.")
    if rules is not None and checked_rules(rules).game.name.lower() != recording.game:
        raise BadInput(f"it is a log of {recording.game!r}, and the rules given are for {rules.game.name!r}.")
    records = recording.records(recording.live)
    try:
        setup = {each["topic"].lower(): each for each in records if each["kind"] == "setup"}
        kind = type(rules) if rules else find_game(recording.game).rules
        records = _converted(records, kind, recording.file)
        if rules is None or as_recorded:
            rules = _recorded_rules(kind, records, setup, donors or rules, swaps)
        entrants = [entrant_from(rules, each["data"]) for each in records if each["kind"] == "fighter"]
        if all(each["kind"] in SETUP for each in records):
            raise BadInput("it stops before the first step, so there is nothing to rebuild.")
        sides = [[each for each in entrants if each.side == side] for side in sorted({each.side for each in entrants})]
        carried = setup["scene"]["data"]["values"] if "scene" in setup else {}
        carried = {name: from_json(value, rules) for name, value in carried.items()}
        sheets = setup["summons"]["data"]["sheets"] if "summons" in setup else []
        summons = [sheet_from(rules.game.character, each) for each in sheets]
        seed, number = map(int, setup["seed"]["text"][1:].split("/"))
        headings = {name: setup[name].get("text", "") if name in setup else "" for name in HEADINGS}
        steps = [each for each in records if each["kind"] in STEPS]
        entries = list(map(_entry, steps))
    except BadInput:
        raise
    except (KeyError, TypeError, ValueError, AttributeError) as cause:
        raise BadInput(f"its setup or one of its steps is damaged ({type(cause).__name__}: {cause}).") from None
    undone = _undone_steps(recording, rules)
    moves = _moves(steps + undone)
    to_redo = list(map(_entry, undone))
    return SavedFight(rules, sides, seed, number, headings, entries, to_redo, moves, records, carried, summons)


def _undone_steps(recording: Recording, rules: Rules) -> list[Record]:
    """Return the rows of the steps that were undone and could still be redone, in the order of play."""
    if not any(line.kind == "undo" for line in recording.lines):
        return []
    played: list[Record] = []
    undone: list[Record] = []
    try:
        records = recording.records(line for line in recording.lines if line.kind in STEPS or line.kind == "undo")
        for record in _converted(records, type(rules), recording.file):
            if record["kind"] == "undo":
                undone[:0] = played[record["step"] - 1 :]
                del played[record["step"] - 1 :]
            else:
                is_redo = [_entry(record)] == [_entry(each) for each in undone[:1]]
                undone = undone[1:] if is_redo else []
                played.append(record)
    except (BadInput, KeyError, TypeError, ValueError, AttributeError):
        return []  # damage to a step that was undone must not keep the fight itself from opening
    return undone


def _converted(records: list[Record], kind: type[Rules], file: str) -> list[Record]:
    if _is_format_1(records):
        log_format_1.upgrade(records, schema_of(kind), file)
    return records


def _is_format_1(records: list[Record]) -> bool:
    return any(record["format"] == 1 for record in records)


def logged_rules(recording: Recording, kind: type[Rules]) -> tuple[dict[str, Any], dict[str, Record]]:
    """Return the plain values of the rules that a fight began with, and its setup rows by topic.

    They are not checked against the game, which may have changed since.
    """
    try:
        records = _converted(recording.records(recording.live), kind, recording.file)
        return _rule_values(records), {each["topic"].lower(): each for each in records if each["kind"] == "setup"}
    except (KeyError, TypeError, AttributeError) as cause:
        raise BadInput(f"its setup is damaged ({type(cause).__name__}: {cause}).") from None


def _rule_values(records: list[Record]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for record in records:
        if record["kind"] == "rule":
            data = record.get("data", record)
            if "row" in data:
                values.setdefault(record["topic"], []).append(data["row"])
            else:
                values[record["topic"]] = data["value"]
    return values


def _recorded_rules(
    kind: type[Rules],
    records: list[Record],
    setup: dict[str, Record],
    donors: Rules | Sequence[Rules] | None,
    swaps: Mapping[str, str],
) -> Rules:
    values = {match("rule", name, kind.model_fields): value for name, value in _rule_values(records).items()}
    needed = setup["house rules"]["data"] if "house rules" in setup else {}
    rules = recorded_rules(kind, values, {**needed, **swaps}, donors, "rules=")
    label = setup["rules"]["text"]
    return rules if label == rules.label else rules.named(label[:100])


def _entry(record: Record) -> Entry:
    if record["kind"] == "override":
        details = {name: value for name, value in record["data"].items() if name != MOVE}
        in_round, told = map(int, details.pop("at"))
        topic, reason = match("override", record["topic"], TOPICS), record.get("reason", "")
        return Override(topic, record["text"], reason, record.get("seat"), details, (in_round, told))
    value = record["value" if "dice" in record else "choice"]
    shown = (record.get("dice", ""), record.get("faces", ""), tuple(record.get("data", {}).get("each", ())))
    given = (record["player"], record.get("waited")) if "player" in record else ("", None)
    return Answer(record["kind"], record["seat"], record["topic"], value, record["source"], *shown, *given)


def _moves(steps: list[Record]) -> list[int]:
    return [at for at, step in enumerate(steps) if not at or MOVE in step.get("data", {})]
