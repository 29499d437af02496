"""Named conditions that come and go: prone, blessed, or a scene's aspects."""

from typing import Any

from workbench.core.errors import BadInput, folded, whole_number
from workbench.core.pieces.piece import Piece

UNTIL_REMOVED = -1
NO_SOURCE = -1
MOST_TURNS = 10_000


class Conditions(Piece):
    """Named conditions that may last some turns. `"prone" in fighter.conditions` asks whether one holds."""

    names: list[str]
    _turns: list[int]
    _sources: list[int]  # seats

    def __init__(self, *names: str) -> None:
        self.names, self._turns, self._sources = list(names), [UNTIL_REMOVED] * len(names), [NO_SOURCE] * len(names)

    def add(self, name: str, turns: int = UNTIL_REMOVED, source: Any = None) -> None:
        """For so many ticks, or until it is removed. It takes the place of one of the same name."""
        self.remove(name)
        if turns:
            self.names.append(name)
            self._turns.append(turns)
            self._sources.append(NO_SOURCE if source is None else source.seat)

    def remove(self, name: str) -> bool:
        """Gives whether it was there."""
        for at in range(len(self.names)):
            if self.names[at] == name:
                self._drop(at)
                return True
        return False

    def remove_from(self, source: Any) -> None:
        """End all that one fighter caused, as when they lose concentration."""
        for at in range(len(self.names) - 1, -1, -1):
            if self._sources[at] == source.seat:
                self._drop(at)

    def tick(self) -> None:
        """Count one turn off each. The game says when: at the end of the bearer's turn, say."""
        for at in range(len(self.names) - 1, -1, -1):
            if self._turns[at] == 1:
                self._drop(at)
            elif self._turns[at] > 1:
                self._turns[at] -= 1

    def turns_left(self, name: str) -> int:
        """0 if it is not there, and -1 if it lasts until removed."""
        for at in range(len(self.names)):
            if self.names[at] == name:
                return self._turns[at]
        return 0

    def is_from(self, name: str, source: Any) -> bool:
        return any(self.names[at] == name and self._sources[at] == source.seat for at in range(len(self.names)))

    def __contains__(self, name: str) -> bool:
        return name in self.names

    def __len__(self) -> int:
        return len(self.names)

    def _drop(self, at: int) -> None:
        self.names.pop(at)
        self._turns.pop(at)
        self._sources.pop(at)

    def parts(self) -> dict[str, int]:
        return dict(zip(self.names, self._turns, strict=True))

    def set_part(self, part: str, value: object) -> None:
        """A number of turns; or true for until it is removed; or 0 or false to remove it."""
        if not part.strip():
            raise BadInput("Name the condition.")
        name = next((each for each in self.names if folded(each) == folded(part)), part.strip())
        self.add(name, -value if isinstance(value, bool) else whole_number(name, value, UNTIL_REMOVED, MOST_TURNS))

    def _move_on(self) -> None:
        """In the next fight a seat is somebody else's."""
        for at in range(len(self._sources)):
            self._sources[at] = NO_SOURCE

    def tags(self, label: str) -> list[str]:
        return [name if turns < 0 else f"{name} ({turns})" for name, turns in self.parts().items()]

    def __str__(self) -> str:
        return ", ".join(self.tags(""))
