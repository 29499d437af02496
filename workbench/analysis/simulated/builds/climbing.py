"""Improves one build, a change at a time, against given opponents or against the build before it."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from workbench.analysis.simulated.builds.duels import Duels, Opposition
from workbench.analysis.simulated.builds.variables import BuildVariable
from workbench.core.sheet import Character

MOST_LOOKS = 8  # passes over all possible moves, in one climb
WAYS = 2  # of paying for each change, or of spending what it saves
STRIDE = 4  # levels in a long move, since some attributes do nothing until there are several
MOST_MOVES = 16  # that are tried after each look
ONE_SIDED = 0.8  # a lead beyond which fights are too uneven to tell two builds apart


class Move(NamedTuple):
    """An amount goes up or down by `by`. Any other variable goes to that value."""

    dial: BuildVariable
    by: Any


class Look(NamedTuple):
    """The promising moves from a build, its amounts from the least missed, and those worth raising from the best."""

    moves: list[Move]
    payers: list[BuildVariable]
    buyers: list[BuildVariable]


class Climber:
    """`latest` is where the present climb has got to, which an interrupted search can still use."""

    def __init__(self, duels: Duels) -> None:
        self.duels, self.space = duels, duels.space
        self.latest: Character | None = None

    def climb(self, sheet: Character, against: Opposition | None = None, is_rough: bool = True) -> Character:
        """Keep making changes that win more, and return where they end. A rough climb may miss small ones."""
        self.latest, visited = sheet, {sheet}
        for _ in range(MOST_LOOKS):
            if self._crushes(sheet, against):
                break
            start, look = sheet, self._look(sheet, self._yardstick(sheet, against), is_rough)
            for move in look.moves:
                while better := self._better(sheet, move, look, self._yardstick(sheet, against)):
                    if better in visited:  # builds can beat each other in a circle
                        return sheet
                    visited.add(sheet := better)
                    self.latest = sheet
                    if self._crushes(sheet, against):
                        return sheet
            if sheet is start:
                break
        return sheet

    def tidied(self, sheet: Character) -> Character:
        """Reset each pick, flag and tactic that makes no difference to any fight."""
        for dial in self.space.dials:
            plain = None if dial.is_number else self.space.turned(sheet, dial, dial.of(self.space.blank))
            if plain and self.space.is_legal(plain) and self.duels.fight_alike(sheet, plain, sheet):
                sheet = plain
        return sheet

    def _crushes(self, sheet: Character, against: Opposition | None) -> bool:
        return against is not None and self.duels.score(sheet, against, is_rough=True) > ONE_SIDED

    def _yardstick(self, sheet: Character, against: Opposition | None) -> Opposition:
        """Return whom to measure changes against. A build that nearly always loses learns from its twin."""
        return against if against and self.duels.score(sheet, against, is_rough=True) > -ONE_SIDED else {sheet: 1}

    def _better(self, sheet: Character, move: Move, look: Look, against: Opposition) -> Character | None:
        return next(
            (each for each in self._settled(sheet, move, look) if self.duels.is_gain(each, sheet, against)), None
        )

    def _moved(self, sheet: Character, move: Move) -> Character | None:
        return self.space.stepped(sheet, *move) if move.dial in self.space.amounts else self.space.turned(sheet, *move)

    def _look(self, sheet: Character, against: Opposition, is_rough: bool) -> Look:
        """Find what each move would gain if it were free, and what each amount is worth for its price."""
        space, level = self.space, self.duels.score(sheet, against, is_rough)
        moves = [Move(dial, by) for dial in space.amounts for by in ((1, -1, STRIDE) if dial.is_number else (1, -1))]
        choices = [dial for dial in space.dials if dial not in space.amounts]
        moves += [Move(dial, value) for dial in choices for value in dial.values if not (is_rough and dial.key)]
        if is_rough:  # of what can be attached to an entry, it tries only the cheapest, and nothing
            cheapest = [each for dial in space.amounts for each in space.discount(dial)]
            moves += [Move(*each) for each in (*cheapest, *((dial, dial.values[0]) for dial in choices if dial.key))]
        gains, costs = {}, {}
        for move in moves:
            if (moved := self._moved(sheet, move)) and self._could_be_legal(sheet, moved, move):
                gains[move] = self.duels.score(moved, against, is_rough) - level if math.isfinite(level) else 0
                costs[move] = space.price(moved) - space.price(sheet)

        def rate(*moves: Move) -> float:
            return max((gains[each] / max(1, abs(costs[each])) for each in moves if each in gains), default=-math.inf)

        payers = sorted(space.amounts, key=lambda dial: -rate(Move(dial, -1)))
        worth = {dial: rate(Move(dial, 1), Move(dial, STRIDE)) for dial in space.amounts}
        # Spare points go on levels that do nothing, from where any later change can take them.
        buyers = [dial for dial, gain in worth.items() if gain > 0 or (gain == 0 and dial in space.levels)]
        buyers.sort(key=lambda dial: -worth[dial])
        # A choice that saves points, such as a weakness, gains whatever those would buy.
        going_rate = max([0, *worth.values()])
        hopes = {
            move: gain + (0 if move.dial in space.amounts else going_rate * max(0, -costs[move]))
            for move, gain in gains.items()
        }
        hopeful = sorted((move for move in hopes if hopes[move] > self.duels.noise / 2), key=lambda move: -hopes[move])
        return Look(hopeful[:MOST_MOVES], payers, buyers)

    def _could_be_legal(self, sheet: Character, moved: Character, move: Move) -> bool:
        """Say whether a move is allowed, or would be once something else had made room for it."""
        space = self.space
        return not space.objections(moved) or space.paid(moved, space.amounts, move.dial) not in (None, sheet)

    def _settled(self, sheet: Character, move: Move, look: Look) -> Iterator[Character]:
        """Yield legal builds that have this move, with other amounts lowered to pay for it or raised by its savings."""
        space, dial = self.space, move.dial
        if not (moved := self._moved(sheet, move)):
            return
        is_held = dial.of(moved) != dial.values[0]
        for changed in dict.fromkeys([space.discounted(moved, dial), moved] if is_held else [moved]):
            passed = [dial]
            for _ in range(WAYS):
                if not (paid := space.paid(changed, [each for each in look.payers if each not in passed], dial)):
                    break
                yield (spent := space.spent_on(paid, [each for each in look.buyers if each not in passed]))
                order = look.buyers if paid is changed else look.payers
                if not (used := [each for each in order if each.of(spent) != each.of(changed)]):
                    break
                passed.append(used[0])
