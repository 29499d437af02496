"""Gives each fighter a row for their figures: a number, or for a newcomer their origin's label and their name."""

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import count
from typing import Any, NamedTuple

from workbench.core.figures.keys import SCENE, tracked_names
from workbench.core.lineup import Lineup
from workbench.core.names import distinct

WHOLE_FIGHT = 0  # for what is nobody's in particular
SCENES_ROW = 1


class Origin(NamedTuple):
    """Where a newcomer joined."""

    part: int
    side: int


class Rows:
    """`seats`, `after` and `parts` have an entry for each part. A party's rows are the same throughout."""

    def __init__(self, lineup: Lineup) -> None:
        numbers = count(SCENES_ROW + 1)
        party = tuple(next(numbers) for _ in lineup.sides[0])
        self.seats = [party + tuple(next(numbers) for _ in stage.fighters[len(party) :]) for stage in lineup.stages]
        self.after = [tuple(next(numbers) for _ in party if lineup.adventure) for _ in lineup.stages]
        self.parts = [next(numbers) if lineup.adventure else WHOLE_FIGHT for _ in lineup.stages]
        self.deciders = {each.seat: next(numbers) for each in lineup.deciders}  # by seat, for the whole of an adventure
        self.count = next(numbers)
        # Compiled code looks a newcomer's row up by two words, so each part and side needs a label that is a word.
        sides = range(len(lineup.sides) + 1)  # the last is for any side that a rule has made up
        origins = [[Origin(part, side) for side in sides] for part in range(len(lineup.stages))]
        self.side_names = [tuple(map(repr, each)) for each in origins]
        self._origins = {repr(origin): origin for each in origins for origin in each}
        scenes = [at for at, stage in enumerate(lineup.stages) if not stage.rest or stage.entrants[-1].side]
        rests = [at for at, stage in enumerate(lineup.stages) if stage.rest]
        self._scenes = {at: f" (scene {number})" for number, at in enumerate(scenes, 1) if scenes[1:]}
        challenges = [at for at in rests if lineup.book.challenges[lineup.stages[at].rest - 1]]
        self._rests = {
            at: f" ({word} {number})"
            for word, parts in (("rest", [at for at in rests if at not in challenges]), ("challenge", challenges))
            for number, at in enumerate(parts, 1)
        }
        self._names: dict[Hashable, str] = {}
        self._sides: dict[Hashable, int] = {}
        namesakes: dict[str, dict[Hashable, int]] = {}
        for at, (stage, rows) in enumerate(zip(lineup.stages, self.seats, strict=True)):
            for entrant, row in zip(stage.entrants, rows, strict=True):
                scene = self._scenes.get(at, "") if entrant.side > 0 else ""
                self._names[row], self._sides[row] = entrant.name + scene, entrant.side
                namesakes.setdefault(entrant.sheet.name + scene, {})[row] = entrant.side
        for decider in lineup.deciders:
            row = self.deciders[decider.seat]
            self._names[row], self._sides[row] = decider.name, decider.side
        scene_classes: Any = lineup.book.scene_classes
        self.lasting = {name for kind in scene_classes for name in tracked_names(kind)}
        if self.lasting:
            (self._names[SCENES_ROW],) = distinct([SCENE], list(self._names.values()))
        # Several of one character, all on one side, can be spoken of as one.
        self.copies = {
            name: list(sides)
            for name, sides in namesakes.items()
            if len(sides) > 1 and len({*sides.values()}) == 1 and name not in self._names.values()
        }

    @property
    def starters(self) -> dict[str, Hashable]:
        return {name: row for row, name in self._names.items()}

    def names(self, rows: Iterable[Hashable]) -> dict[Hashable, str]:
        """Gives a different name to each starter, and to each newcomer among these rows, in the order of the parts."""
        newcomers = sorted((self._origins[row[0]], row[1], row) for row in rows if isinstance(row, tuple))
        names = self._names | {row: name + self._scenes.get(origin.part, "") for origin, name, row in newcomers}
        # Two rests may each bring in a "Wolf", and either side may be the first to.
        on_side = Counter((name, self.side(row)) for row, name in names.items())
        for origin, _, row in newcomers:
            if on_side[names[row], origin.side] > 1:
                names[row] += self._rests.get(origin.part, "")
        anywhere = Counter(names.values())
        for origin, _, row in newcomers:
            if anywhere[names[row]] > 1:
                names[row] += f" (side {origin.side + 1})"
        return names

    def side(self, row: Hashable) -> int | None:
        """Gives the side that a fighter starts on, or None for a row that is no fighter's."""
        return self._origins[row[0]].side if isinstance(row, tuple) else self._sides.get(row)
