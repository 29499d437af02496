"""Defines `Viewer`, who is whoever looks at a screen, and says which values, lines and questions they may see."""

from collections.abc import Sequence
from typing import Any

from workbench.core.deciders import FIRST_SIDES_SEAT, GAME_MASTER, GAME_MASTERS_SEAT, GAME_MASTERS_SIDE
from workbench.core.errors import match
from workbench.core.fighter import Fighter
from workbench.core.pieces.secrecy import EVERYONE, GAME_MASTER_ONLY, audience_of_value, is_in_audience
from workbench.core.table import deciders_of, reveals_of, scene_of
from workbench.logs.columns import Record
from workbench.play.stepping.entries import Override
from workbench.play.stepping.questions import ChoiceQuestion, Question
from workbench.play.stepping.stepped_table import SteppedTable
from workbench.play.stepping.story_table import AUDIENCE

SCENES_HOLDER = GAME_MASTERS_SEAT, GAME_MASTERS_SIDE


class Viewer:
    """Sees what any of the named fighters or groups may see. With no names it is an onlooker.

    The game master runs the table, and so sees everything.
    """

    def __init__(self, table: SteppedTable, names: Sequence[Any] = (), is_game_master: bool = False) -> None:
        self._table, self._secrets = table, table.book.game.secrets
        everyone = [*deciders_of(table), *table.fighters]
        self._by_seat, by_name = {each.seat: each for each in everyone}, {each.name: each for each in everyone}
        self._held = [by_name[match("fighter", getattr(name, "name", name), by_name)] for name in names]
        self.is_game_master = is_game_master or any(each.seat == GAME_MASTERS_SEAT for each in self._held)

    def audience_of(self, holder: Any, name: str) -> str:
        """Return the present audience of one of a fighter's values, or of the scene's."""
        seat = holder.seat if isinstance(holder, Fighter) else GAME_MASTERS_SEAT
        return audience_of_value(list(self._secrets.items()), reveals_of(self._table), seat, name)

    def sees_value(self, holder: Any, name: str) -> bool:
        return self._sees(self.audience_of(holder, name), holder if isinstance(holder, Fighter) else None)

    def hidden_values(self, holder: Any) -> list[str]:
        """List the names of a fighter's values, or the scene's, that this viewer may not see."""
        return [name for name in self._secrets if name in vars(holder) and not self.sees_value(holder, name)]

    def sees_line(self, line: Record) -> bool:
        if AUDIENCE not in line or self.is_game_master:
            return True
        seat, side = SCENES_HOLDER if line["side"] is None else (line["seat"], line["side"])
        return any(is_in_audience(each, line[AUDIENCE], seat, side) for each in self._held)

    def sees_override(self, override: Override) -> bool:
        name = override.details["name"].partition(".")[0] if override.topic == "set" else ""
        holder = None if override.seat is None else self._by_seat.get(override.seat)
        return self._sees(self._secrets.get(name, EVERYONE), holder)

    def is_asked(self, question: Question) -> bool:
        """Say whether a question is for one of this viewer's own, or for their side as a group."""
        asked = self._by_seat[question.seat]
        is_ours = any(each is asked or FIRST_SIDES_SEAT - each.side == asked.seat for each in self._held)
        return self.is_game_master or (is_ours and self._sees(self._secrets.get(question.topic, EVERYONE), asked))

    def may_overlook(self, question: Question) -> bool:
        """Say whether a question may be put on a screen that this viewer can see, whoever answers it.

        The options of an open choice may show what its chooser secretly holds, so those are kept back too.
        """
        if question.seat not in self._by_seat:  # a newcomer, who is met only by playing ahead
            return False
        if self.is_asked(question):
            return True
        asked = self._by_seat[question.seat]
        if not self._sees(self._secrets.get(question.topic, EVERYONE), asked):
            return False
        holder = scene_of(self._table) if asked.seat == GAME_MASTERS_SEAT else asked
        return not (isinstance(question, ChoiceQuestion) and holder and self.hidden_values(holder))

    def answerer(self, question: Question) -> str:
        """Name who is to answer. The game master rolls for a fighter who may not see the result."""
        return GAME_MASTER if self._secrets.get(question.topic) == GAME_MASTER_ONLY else question.fighter

    def _sees(self, audience: str, holder: Fighter | None) -> bool:
        """Say whether this viewer is in the audience of a fighter's secret, or with None of the scene's."""
        if audience == EVERYONE or self.is_game_master:
            return True
        seat, side = (holder.seat, holder.side) if holder else SCENES_HOLDER
        return any(is_in_audience(each, audience, seat, side) for each in self._held)
