"""The fight or adventure in which picks are valued, with a seat for each version of one character's sheet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import Self

from workbench.analysis.balance.trials import Sides
from workbench.analysis.display.results import listed
from workbench.analysis.side_names import roll_call
from workbench.core.adventure import Adventure
from workbench.core.errors import BadInput, RuleError, match
from workbench.core.lineup import Entrant, Side, as_entrant
from workbench.core.names import distinct
from workbench.core.rules import Rules
from workbench.core.sheet import Character

LOPSIDED = 0.1  # a chance that is nearer than this to 0 or 1 has little room to move
MOST_STEPS = 8  # fighters added or taken away, to even a matchup
Members = tuple[Entrant, ...]


@dataclass(frozen=True)
class Arena:
    """`foes` has a side for each scene, or none in a game of one side. The character is `party[seat]`."""

    party: Members
    seat: int
    foes: tuple[Members, ...]
    adventure: Adventure | None

    @classmethod
    def of(cls, rules: Rules, me: Side | Adventure, against: Side | Adventure | None, who: str | None) -> Self:
        def members(side: object, number: int) -> Members:
            return tuple(
                as_entrant(rules, each, number) for each in (side if isinstance(side, list | tuple) else [side])
            )

        if isinstance(me, Adventure):
            if against is not None:
                raise BadInput("An adventure holds its party and its foes, so give it alone, with who= for the member.")
            party = members(me.party, 0)
            return cls(party, _seat(party, who), tuple(members(each, 1) for each in me.sides[1:]), me)
        party = members(me, 0)
        seat = _seat(party, who)
        if isinstance(against, Adventure):
            whole = cls.of(rules, against, None, who or party[seat].name)
            return replace(whole, party=whole._party_with(party[seat].sheet))
        foes = party if against is None else members(against, 1)
        return cls(party, seat, (foes,) if against is not None or rules.game.most_sides > 1 else (), None)

    @property
    def sheet(self) -> Character:
        return self.party[self.seat].sheet

    def sides(self, sheet: Character) -> Sides:
        sides = [self._party_with(sheet), *self.foes]
        return [self.adventure.with_sides(sides)] if self.adventure else sides

    def _party_with(self, sheet: Character) -> Members:
        return tuple(replace(each, sheet=sheet) if at == self.seat else each for at, each in enumerate(self.party))

    def __str__(self) -> str:
        foes = listed([roll_call(each) for each in self.foes if each])
        return f"{roll_call(self.party)} against {foes}" if foes else roll_call(self.party)

    def evened(self, chance: Callable[[Self], float]) -> Self:
        """Return the matchup with the head counts that bring the party's `chance` nearest to a half.

        It is this one if that is not lopsided, or if no other would be any better.
        """
        first = chance(self)
        found, is_winning = [(abs(first - 0.5), self)], first > 0.5
        for steps in range(1, MOST_STEPS + 1) if is_lopsided(first) and any(self.foes) else ():
            try:
                other = self._harder(steps) if is_winning else self._easier(steps)
                share = chance(other)
            except (BadInput, RuleError):  # the game is not made for such head counts
                break
            if not is_lopsided(share):
                found.append((abs(share - 0.5), other))
            if (share > 0.5) != is_winning:
                break
        return min(found, key=lambda each: each[0])[1]

    def _harder(self, steps: int) -> Self:
        foes = (each + tuple(islice(cycle(each[::-1]), steps)) for each in self.foes)
        return replace(self, foes=tuple(foes))

    def _easier(self, steps: int) -> Self:
        """Take foes away, and when each scene is down to one, add copies of the party's members as they were given."""
        allies = islice(cycle(self.party), max(0, steps - max(map(len, self.foes)) + 1))
        foes = (each[: max(1, len(each) - steps)] for each in self.foes)
        return replace(self, party=(*self.party, *allies), foes=tuple(foes))


def is_lopsided(chance: float) -> bool:
    return min(chance, 1 - chance) < LOPSIDED


def _seat(party: Sequence[Entrant], who: str | Character | None) -> int:
    if not party:
        raise BadInput("The party is empty. Give a character, or a list of them.")
    names = [each.name for each in party]
    if who is None:
        if len(set(names)) > 1:
            raise BadInput(f"Say whose picks to value, as in who={names[0]!r}. The party has {listed(names)}.")
        return 0
    seats = {name: at for at, name in enumerate(distinct(names))} | {name: names.index(name) for name in names}
    return seats[match("member of the party", who.name if isinstance(who, Character) else who, seats)]
