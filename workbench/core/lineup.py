"""Who fights whom: checking the sides, telling copies apart, and seating everyone."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from workbench.core.code.trials import Trials
from workbench.core.errors import BadInput, match, quoted
from workbench.core.fighter import Fighter, condition
from workbench.core.files.text import about_file
from workbench.core.model import plain
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules, checked_rules
from workbench.core.sheet import Character

MOST_FIGHTERS = 200


@dataclass(frozen=True)
class Entrant:
    """A character about to fight, with whatever an earlier fight left on them."""

    sheet: Character
    name: str
    side: int = 0
    condition: Mapping[str, Any] = field(default_factory=dict)


Side: TypeAlias = Sequence[Character | Entrant] | Character


class Lineup:
    """Rules and sides, checked and ready to play."""

    def __init__(self, rules: Rules, sides: Sequence[Side]) -> None:
        checked_rules(rules)
        if len(sides) < 2:
            raise BadInput(f"A fight needs two or more sides, and there are {len(sides)}.")
        entrants = [each for number, side in enumerate(sides) for each in _members(rules, number, side)]
        check_count(len(entrants))
        names = distinct([entrant.name for entrant in entrants])
        self.entrants = [replace(entrant, name=name) for entrant, name in zip(entrants, names, strict=True)]
        self.book = Rulebook(rules)
        self.rules = rules._in_play(self.book.snapshot)
        seating = Trials(self.book.snapshot)
        self.fighters = self._seated()
        seating.after_seating(self._seated)
        self.sides = [[each for each in self.entrants if each.side == number] for number in range(len(sides))]
        self.trials = Trials(self.book.snapshot, frozenset(each.tactic.name for each in self.fighters))

    def _seated(self) -> list[Fighter]:
        return [seated(self.book, self.rules, entrant, seat) for seat, entrant in enumerate(self.entrants)]

    @property
    def side_names(self) -> list[str]:
        return distinct([side_name(side) for side in self.sides])


def as_entrant(rules: Rules, who: object, side: int) -> Entrant:
    sheet = who.sheet if isinstance(who, Entrant) else who
    if not isinstance(sheet, Character) or sheet.game.name != rules.game.name:
        raise BadInput(f"Side {side + 1} has {quoted(sheet)}, which is not a {rules.game.name} character.")
    if not isinstance(sheet, rules.game.character):  # made before the game's file was edited and loaded again
        sheet = rules.game.character(**plain(sheet))
    return replace(who, sheet=sheet, side=side) if isinstance(who, Entrant) else Entrant(sheet, sheet.name, side)


def check_count(count: int) -> None:
    if count > MOST_FIGHTERS:
        raise BadInput(f"A fight holds at most {MOST_FIGHTERS} fighters, and this one would have {count:,}.")


def seated(book: Rulebook, rules: Rules, entrant: Entrant, seat: int) -> Fighter:
    with about_file(entrant.name):
        fighter = book.fighter(rules, entrant.sheet)
        for name, value in entrant.condition.items():
            setattr(fighter, match("lasting value", name, condition(fighter, "lasting")), book.snapshot.adopt(value))
    fighter.name, fighter.side, fighter.seat = entrant.name, entrant.side, seat
    return fighter


def distinct(names: Sequence[str], taken: Iterable[str] = ()) -> list[str]:
    """Number the names that repeat, passing over any number that is somebody's real name."""
    taken = set(taken)
    counts = Counter([*names, *taken])
    used = {*names, *taken}
    result = []
    for name in names:
        if counts[name] > 1:
            number = 2 if name in taken else 1
            while f"{name} {number}" in used:
                number += 1
            name = f"{name} {number}"
            used.add(name)
        result.append(name)
    return result


def side_name(side: Sequence[Entrant]) -> str:
    counts = Counter(entrant.sheet.name for entrant in side)
    parts = [name if count == 1 else f"{count} × {name}" for name, count in counts.items()]
    return ", ".join(parts) if len(parts) <= 3 else f"{parts[0]} and {len(side) - next(iter(counts.values()))} more"


def _members(rules: Rules, number: int, side: object) -> list[Entrant]:
    members = side if isinstance(side, list | tuple) else [side]
    if not members:
        raise BadInput(f"Side {number + 1} is empty; every side needs a fighter.")
    check_count(len(members))
    return [as_entrant(rules, member, number) for member in members]
