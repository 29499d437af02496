"""Works out who goes on a prepared encounter, since players may bring their own characters or leave some out."""

from collections.abc import Iterable, Sequence
from typing import Any

from workbench.core.adventure import Adventure
from workbench.core.encounters.prepared import Prepared
from workbench.core.game import Game, everybody
from workbench.core.lineup import Entrant, sheet_of
from workbench.core.sheet import Character

Member = Character | Entrant


class Parties:
    """Tells the players' own characters from the designer's, as the saved files stand when it is made."""

    def __init__(self, game: Game, encounters: Iterable[Prepared]) -> None:
        sides = (side for each in encounters for side in (each.sides if isinstance(each, Adventure) else each))
        self._designers = {*game.roster, *(sheet_of(member).name for side in sides for member in side)}
        self._saved = [sheet for label, sheet in everybody(game)[0].items() if label not in game.roster]

    def with_own(self, prepared: Sequence[Member], picked: Sequence[Member]) -> list[Member]:
        """Return a prepared side, joined by the players' own characters from among those `picked`."""
        own = [each for each in map(self._as_last_saved, picked) if self._is_own(each)]
        return [*prepared, *_without(own, prepared)]

    def setting_out(
        self, party: Sequence[Member], suggested: Sequence[Member], picked: Sequence[Member]
    ) -> list[Member]:
        """Return an adventure's party, changed as the players changed the first side from `suggested` to `picked`."""
        offered = [each for each in map(sheet_of, suggested) if not self._is_own(each)]
        chosen = list(map(self._as_last_saved, picked))
        taken_out, added = _without(offered, chosen), _without(chosen, offered)
        going_anyway = _without(party, offered)  # They were not on show, so adding one makes no second copy.
        return [*_without(party, taken_out), *_without(added, going_anyway)]

    def _is_own(self, sheet: Character) -> bool:
        return sheet in self._saved or sheet.name not in self._designers

    def _as_last_saved(self, member: Member) -> Character:
        sheet = sheet_of(member)
        if sheet in self._saved or not self._is_own(sheet):
            return sheet
        return next((each for each in reversed(self._saved) if each.name == sheet.name), sheet)


def _without(members: Iterable[Any], others: Iterable[Member]) -> list[Any]:
    """Return the members, less one with the same sheet for each of the others."""
    kept = list(members)
    for other in others:
        if (found := next((each for each in kept if sheet_of(each) == sheet_of(other)), None)) is not None:
            kept.remove(found)
    return kept
