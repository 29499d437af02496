"""Makes legal builds at random: from nothing, by several changes to one build, or by crossing two."""

import random
from collections.abc import Sequence
from contextlib import suppress

from workbench.analysis.simulated.builds.space import MOST_REFUSALS, BuildSpace
from workbench.analysis.simulated.builds.variables import BuildVariable
from workbench.core.errors import BadInput
from workbench.core.sheet import Character

MOST_CHANGES = 4  # in one leap
MOST_FAVOURITES = 3  # numbers, in a specialist's build


class Breeder:
    def __init__(self, space: BuildSpace, seed: int) -> None:
        self.space, self.random = space, random.Random(seed)
        self._numbers = [dial for dial in space.amounts if dial.is_number]
        self._choices = [dial for dial in space.dials if dial not in space.amounts]

    def shuffled(self, dials: Sequence[BuildVariable]) -> list[BuildVariable]:
        return self.random.sample(dials, len(dials))

    def random_build(self) -> Character:
        """Spread the points evenly at random."""
        free = self._chosen(self.space.blank)
        return self.filled(self._chosen(self.filled(free, self._some_amounts())))

    def specialist(self) -> Character:
        """Put the points into a few things, with any discounts on them, as a player would."""
        space, sheet = self.space, self._chosen(self.space.blank)
        favourites = self.shuffled(self._numbers)[: self.random.randint(1, MOST_FAVOURITES)]
        for dial in favourites:
            if (raised := space.stepped(sheet, dial, 1)) and space.is_legal(raised := space.discounted(raised, dial)):
                sheet = raised
        picks = [dial for dial in self._some_amounts() if dial.is_pick]
        return self.filled(self.filled(sheet, [*favourites * (1 + len(picks)), *picks]))

    def leap(self, sheet: Character) -> Character:
        """Make several changes at once, each paid for at random."""
        space, payers = self.space, self.shuffled(self.space.amounts)
        for dial in self.shuffled(space.dials)[: self.random.randint(2, MOST_CHANGES)]:
            if dial.is_number:
                by = self.random.choice([1, 2, 3, 4, 6, 8, -2, -len(dial.values)])
                changed = space.stepped(sheet, dial, by)
            else:
                changed = space.turned(sheet, dial, self.random.choice(_others(dial, sheet)))
            if changed and dial.of(changed) != dial.values[0] and self.random.random() < 0.7:
                changed = space.discounted(changed, dial)
            payers = [each for each in payers if each is not dial]
            sheet = (changed and space.paid(changed, payers, dial)) or sheet
        return self.filled(sheet, [dial for dial in self._numbers if dial.of(sheet) != dial.values[0]])

    def crossed(self, first: Character, second: Character) -> Character:
        """Take about half of what differs from the second build, keeping each entry with what is attached to it."""
        space, sheet = self.space, first
        attached = {other for dial in space.amounts for other in space.attached_to(dial)}
        for dial in space.dials:
            if dial not in attached and dial.of(first) != dial.of(second) and self.random.random() < 0.5:
                for each in (dial, *space.attached_to(dial)):
                    sheet = space.turned(sheet, each, each.of(second)) or sheet
        return self.filled(space.paid(sheet, self.shuffled(space.amounts), None) or first)

    def borrowed(self, other: Character) -> Character | None:
        """Copy another character's build onto the sheet that is being varied, if that is legal."""
        sheet = self.space.blank
        with suppress(BadInput):
            for dial in self.space.dials if type(other) is type(sheet) else ():
                if dial.of(other) != dial.of(sheet) and dial.of(other) in dial.values:
                    sheet = dial.turned(sheet, dial.of(other))
        return sheet if sheet is not self.space.blank and self.space.is_legal(sheet) else None

    def filled(self, sheet: Character, dials: Sequence[BuildVariable] | None = None) -> Character:
        """Raise amounts at random, by default the numbers, until none can legally go higher."""
        open_dials, refusals = list(self._numbers if dials is None else dials), 0
        while open_dials:
            raised = self.space.stepped(sheet, dial := self.random.choice(open_dials), 1)
            if raised and self.space.is_legal(raised):
                sheet, refusals = raised, 0
            else:
                refusals += dial.is_pick
                is_full = refusals >= MOST_REFUSALS
                open_dials = [each for each in open_dials if each is not dial and not (is_full and each.is_pick)]
        return sheet

    def _some_amounts(self) -> list[BuildVariable]:
        return [dial for dial in self.space.amounts if dial.is_number or self.random.random() < 0.5]

    def _chosen(self, sheet: Character) -> Character:
        """Set every flag and choice at random, where that is legal."""
        for dial in self.shuffled(self._choices):
            changed = self.space.turned(sheet, dial, self.random.choice(dial.values))
            sheet = changed if changed and self.space.is_legal(changed) else sheet
        return sheet


def _others(dial: BuildVariable, sheet: Character) -> list[object]:
    return [value for value in dial.values if value != dial.of(sheet)]
