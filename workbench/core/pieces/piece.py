"""What every piece offers the screens, the log and the game master."""

import copy
from abc import ABC, abstractmethod
from typing import Self


class Piece(ABC):
    __hash__ = None  # type: ignore[assignment]

    @abstractmethod
    def __str__(self) -> str:
        """In words, for the log."""

    @abstractmethod
    def parts(self) -> dict[str, int]:
        """What the game master may set, by name. A piece that is one number calls it ""."""

    @abstractmethod
    def set_part(self, part: str, value: object) -> None:
        """Raises BadInput for a part or a value that it cannot have."""

    def tags(self, label: str) -> list[str]:
        """For a card."""
        return [f"{label} {self}"]

    def carried(self) -> Self:
        """As it goes into the next fight."""
        twin = copy.deepcopy(self)
        twin._move_on()
        return twin

    def _move_on(self) -> None:  # noqa: B027 (most pieces stay as they are)
        pass

    def __deepcopy__(self, memo: object) -> Self:
        # Pieces hold only flat lists of things that never change, and one is copied for every fight.
        twin = object.__new__(type(self))
        vars(twin).update({name: value[:] if type(value) is list else value for name, value in vars(self).items()})
        return twin

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self}>"
