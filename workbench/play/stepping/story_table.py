"""Defines the part of the stepper's table that writes the story, and marks the lines that are secret."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from workbench.core.deciders import GAME_MASTERS_SEAT
from workbench.core.dice.display import short_notation
from workbench.core.dice.distribution import Dice
from workbench.core.fields import cell_text
from workbench.core.fighter import Fighter, Scene, fields_by_name
from workbench.core.figures.keys import LEFT, VALUE, end_values
from workbench.core.figures.observing_table import ObservingTable
from workbench.core.pieces import secrecy
from workbench.core.story import Narrator, named, sentence
from workbench.logs.columns import Record, column_for
from workbench.play.stepping.entries import Answer, Override
from workbench.play.stepping.overrides import OverrideState
from workbench.play.stepping.status_text import status, tracked_cells

# These are keys in story lines, and not in the log.
ACTION = "_action"  # lines between the same two pauses share its value
AUDIENCE = "_audience"  # only in a line that is secret; its holder is the line's own seat


@dataclass
class Ending:
    result: str
    winner: int | None = None
    text: str = ""


class StoryTable(Narrator, ObservingTable[Any]):
    state: OverrideState
    step: int  # how many entries have been used

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self.lines: list[Record] = []
        self.ending: Ending | None = None
        self.told = self.pauses = 0
        self._idle: set[int] = set()  # seats with nothing to do this round
        self._noticed: dict[int, Counter[str]] = defaultdict(Counter)  # in this round, by seat
        self._secrets = list(self._book.game.secrets.items())

    @property
    def _by_seat(self) -> dict[int, Any]:
        return {**dict(enumerate(self.fighters)), **{each.seat: each for each in self._deciders}}

    def tell(self, event: str, who: Fighter, story: str, /, **numbers: Any) -> None:
        self.told += 1
        if event == "idle":
            self._idle.add(who.seat)
        if self._is_retelling():
            return
        values = {name: named(value) for name, value in numbers.items()}
        dice = {name: short_notation(value) for name, value in numbers.items() if isinstance(value, Dice)}
        text = sentence(story, {"who": who.name, **values, **dice})
        own = {name if name in ("target", "rule") else column_for(name): value for name, value in values.items()}
        self._write("event", who, topic=event, text=text, **own, **self._secrecy(event))

    def _is_retelling(self) -> bool:
        """Say whether this part of the story has been written before, and will not be read again."""
        return False

    # Secrets

    def reveal(self, name: str, who: Any = None, *, for_good: bool = False) -> None:
        secrecy.check_secret(self._secrets, name)
        secrecy.open_value(self._reveals, self.fighters, name, who, for_good)
        answers: dict[str, list[Any]] = defaultdict(list)
        for line in self.lines:
            is_theirs = AUDIENCE in line and (who is None or line["seat"] == who.seat)
            if is_theirs and (line["round"], line["topic"]) == (self.round, name) and line["kind"] != "override":
                del line[AUDIENCE]
                if line["kind"] != "event":
                    answers[line["fighter"]].append(line["value"] if "value" in line else line["choice"])
        self.told += 1
        self._write("event", who, topic="reveal", text=self._revealed_in_words(name, who, answers))

    def conceal(self, name: str, who: Any = None) -> None:
        secrecy.check_secret(self._secrets, name)
        secrecy.close_value(self._reveals, name, who)

    def _revealed_in_words(self, name: str, who: Any, answers: dict[str, list[Any]]) -> str:
        """Say what each holder's value of this name is, or failing that what they rolled, drew or chose."""
        holders = [(each.name, each) for each in self.fighters if each is who or (who is None and not each.left)]
        if self._scene and (who is None or who.seat == GAME_MASTERS_SEAT):
            holders.append(("The scene", self._scene))
        values = {whose: getattr(each, name) for whose, each in holders if name in fields_by_name(type(each))}
        words, shown = name.replace("_", " "), answers | values
        return ". ".join(f"{whose} reveals {words}: {value_in_words(each)}" for whose, each in shown.items())

    def _secrecy(self, name: str) -> dict[str, str]:
        """Return the cell that marks a line about this topic or event as secret, or nothing if it is open."""
        audience = secrecy.audience_of(self._secrets, name)
        return {AUDIENCE: audience} if audience else {}

    def _secrecy_of(self, override: Override) -> dict[str, str]:
        """Return the same for an override, which is as secret as the value that it sets."""
        return self._secrecy(override.details["name"].partition(".")[0]) if override.topic == "set" else {}

    def _begin_answer(self, who: Any, topic: str) -> None:
        """Conceal what a holder has revealed, if they are about to roll, draw or choose in secret."""
        if self._secrecy(topic):
            secrecy.end_reveals(self._reveals, who)

    # Lines

    def _write(self, kind: str, who: Fighter | None, /, **cells: Any) -> None:
        subject = {"fighter": who.name, "seat": who.seat, "side": who.side} if who else {}
        when = {"step": self.step, "round": self.round, ACTION: self.pauses}
        self.lines.append({**when, "kind": kind, **subject, **cells})

    def _write_answer(self, answer: Answer, text: str, **more: Any) -> None:
        given = {
            "value" if answer.dice else "choice": answer.value,
            "dice": answer.dice,
            "faces": answer.faces,
        }
        self._write(
            answer.kind,
            self.fighters[answer.seat] if answer.seat >= 0 else self._by_seat[answer.seat],
            topic=answer.topic,
            text=text,
            source=answer.source,
            **given,
            **more,
            **self._secrecy(answer.topic),
        )

    def _notice(self, fighter: Any, what: str, counts: bool = True) -> None:
        self._noticed[fighter.seat][what] += counts

    def _close_round(self) -> None:
        for fighter in self.fighters:
            card = self._book.card(self._rules, fighter)
            cells = {**tracked_cells(fighter), "out": not self.is_standing(fighter)}
            words = status(fighter, card, self.state.entrants[fighter.seat])
            self._write(
                "round", fighter, **cells, text=words, value=round(100 * card.harm), data=self._figures(fighter)
            )
        if self._scene and (cells := tracked_cells(self._scene)):
            ends = _ends(self._scene) if self.ending else []
            self._write("scene", None, **cells, **({"data": {"ends": ends}} if ends else {}))

    def _figures(self, fighter: Fighter) -> dict[str, Any]:
        """Return the counts for a fighter's round that have no column of their own."""
        data: dict[str, Any] = dict(self._noticed.pop(fighter.seat, {}))
        if fighter.left and not self._book.is_out(self._rules, fighter):
            data[LEFT] = 1
        if self.ending:
            data["ends"] = _ends(fighter)
        return data


def _ends(holder: Fighter | Scene) -> list[Any]:
    """Return the values that a fight ends with, as the log keeps them for its figures."""
    return [[*key[1:], +amount] if key[0] == VALUE else key[1:] for key, amount in end_values(holder)]


def value_in_words(value: Any) -> str:
    """Describe one of a fighter's or a scene's values, such as a number, a card or a hand of cards."""
    if isinstance(value, list | tuple | set | frozenset) and not hasattr(value, "name"):
        words = [value_in_words(each) for each in value]
        return ", ".join(words if isinstance(value, list | tuple) else sorted(words)) or "none"
    return "none" if value is None or value == "" else str(cell_text(named(value)))
