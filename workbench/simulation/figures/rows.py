"""Whose figures go in which row. A newcomer's row is two words: one for their part and side, and their name."""

from collections.abc import Hashable
from itertools import count

from workbench.core.lineup import Lineup

WHOLE_FIGHT = 0  # for what is nobody's in particular


class Rows:
    """`seats`, `after` and `parts` have an entry for each part. A party's rows are the same throughout."""

    def __init__(self, lineup: Lineup) -> None:
        numbers = count(WHOLE_FIGHT + 1)
        party = tuple(next(numbers) for _ in lineup.sides[0])
        self.seats = [party + tuple(next(numbers) for _ in stage.fighters[len(party) :]) for stage in lineup.stages]
        self.after = [tuple(next(numbers) for _ in party if lineup.adventure) for _ in lineup.stages]
        self.parts = [next(numbers) if lineup.adventure else WHOLE_FIGHT for _ in lineup.stages]
        self.count = next(numbers)
        sides = range(len(lineup.sides) + 1)  # the last is for any that a rule has made up
        self.side_names = [tuple(f"{part:03} {side:03}" for side in sides) for part in range(len(lineup.stages))]
        scenes = [at for at, stage in enumerate(lineup.stages) if not stage.rest]
        self._scenes = {at: f" (scene {number})" for number, at in enumerate(scenes, 1) if scenes[1:]}
        self._names: dict[Hashable, str] = {}
        self._sides: dict[Hashable, int] = {}
        namesakes: dict[str, dict[Hashable, int]] = {}
        for at, (stage, rows) in enumerate(zip(lineup.stages, self.seats, strict=True)):
            for entrant, row in zip(stage.entrants, rows, strict=True):
                scene = self._scenes.get(at, "") * (entrant.side > 0)
                self._names[row], self._sides[row] = entrant.name + scene, entrant.side
                namesakes.setdefault(entrant.sheet.name + scene, {})[row] = entrant.side
        # Several of one character, all on one side, can be spoken of as one.
        self.copies = {
            name: list(sides)
            for name, sides in namesakes.items()
            if len(sides) > 1 and len({*sides.values()}) == 1 and name not in self._names.values()
        }

    @property
    def starters(self) -> dict[str, Hashable]:
        return {name: row for row, name in self._names.items()}

    def name(self, row: Hashable) -> str | None:
        """Of a fighter; None for any other row."""
        return row[1] + self._scenes.get(int(row[0][:3]), "") if isinstance(row, tuple) else self._names.get(row)

    def side(self, row: Hashable) -> int | None:
        """On which they start."""
        return int(row[0][4:]) if isinstance(row, tuple) else self._sides.get(row)
