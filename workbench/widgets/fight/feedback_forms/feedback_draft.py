"""The note and the debrief that are being typed about one fight. They are on disk, and not yet in its log."""

import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from workbench.core.files.drafts import Draft
from workbench.core.files.folders import shown
from workbench.core.game import Game
from workbench.play import RATINGS, ClosedLog, Fight, debrief_record, note_record

TEXTS = ("note", "rule", "player", "text", "form")
DEBRIEF = ("player", "text", *RATINGS)


def has_unsubmitted_draft(log: Path) -> bool:
    """Return whether something was typed about this log's fight that the log does not hold."""
    values = _checked(_store(log).read())
    return bool(values.get("note", "").strip()) or _is_debrief_pending(values)


class FeedbackDraft:
    """Holds the values of both forms, and writes them to the draft store at each change.

    A debrief is logged under its form's id, and a later row with that id replaces it. So one that went into a download
    half done can still be finished, and counts once.
    """

    def __init__(self, fight: Fight | ClosedLog, game: Game) -> None:
        self._game = game
        self._fight, self._store = fight, _store(fight.path) if fight.path else None
        self._values = _checked(self._store.read()) if self._store else {}
        self._is_stored = True

    def get(self, name: str, default: Any = None) -> Any:
        return self._values.get(name, default)

    def update(self, **changes: Any) -> None:
        """Set some values. An empty value is removed."""
        self._values = {name: value for name, value in (self._values | changes).items() if value}
        store = _store(self._fight.path) if self._fight.path else None
        self._is_stored = bool(store and store.write(self._values))
        if store and self._store and store.path != self._store.path:  # the fight has moved to a new file
            self._store.discard()
        self._store = store

    @property
    def survives_reload(self) -> bool:
        """Whether the draft is on disk, along with a log from which its fight can be opened again."""
        return self._is_stored and self._fight.path is not None and self._fight.path.exists()

    @property
    def has_note(self) -> bool:
        return bool(self.get("note", "").strip())

    @property
    def has_debrief(self) -> bool:
        """Whether the debrief form holds something that the log does not."""
        return _is_debrief_pending(self._values)

    def submit(self, step: int | None = None) -> None:
        """Log whatever is filled in. The debrief stays in its form, where it can be finished."""
        if self.has_note:
            self.submit_note("note", step)
        if self.has_debrief:
            self._log_debrief()

    def submit_note(self, tag: str, step: int | None = None) -> None:
        record = note_record(self._game, tag, self.get("note", ""), self.rule, "")
        self._fight.add_feedback(record, step)
        self.update(note="", rule="")

    @property
    def rule(self) -> str:
        """The rule that the note is about, unless the game has since lost it."""
        return self.get("rule") if self.get("rule") in self._game.glossary else ""

    def finish_debrief(self) -> None:
        """Log the debrief, and empty its form for the next player."""
        if self.get("logged") != _debrief_of(self._values):
            self._log_debrief()
        self.update(**dict.fromkeys((*DEBRIEF, "form", "logged")))

    def _log_debrief(self) -> None:
        given = _debrief_of(self._values)
        record = debrief_record(given.get("player", ""), given.get("text", ""), *map(given.get, RATINGS))
        earlier_name = self.get("logged", {}).get("player", "")
        is_someone_else = bool(earlier_name) and earlier_name.casefold() != record["player"].casefold()
        if is_someone_else or not self.get("form"):
            self.update(form=f"d{secrets.token_hex(6)}", logged=None)
        self._fight.add_feedback({**record, "data": {"form": self.get("form")}})
        self.update(logged=given)


def _store(log: Path) -> Draft:
    return Draft("feedback", shown(log))


def _debrief_of(values: Mapping[str, Any]) -> dict[str, Any]:
    given = {name: values[name] if name in RATINGS else values[name].strip() for name in DEBRIEF if name in values}
    return {name: value for name, value in given.items() if value}


def _is_debrief_pending(values: Mapping[str, Any]) -> bool:
    given = _debrief_of(values)
    return bool(given.keys() - {"player"}) and given != values.get("logged")


def _checked(values: Mapping[str, Any]) -> dict[str, Any]:
    """Return the values that the forms can show, since the file may have been edited."""
    checked: dict[str, Any] = {name: values[name] for name in TEXTS if isinstance(values.get(name), str)}
    checked |= {name: int(values[name]) for name in RATINGS if values.get(name) in range(1, 6)}
    return checked | ({"logged": _checked(values["logged"])} if isinstance(values.get("logged"), dict) else {})
