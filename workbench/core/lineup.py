"""Who fights whom: checking the sides, telling copies apart, and seating everyone."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from workbench.core.code.isolation.trials import Trials
from workbench.core.code.watchdog import designers_code
from workbench.core.errors import BadInput, match, quoted
from workbench.core.fighter import Fighter, Scene, condition
from workbench.core.files.text import about_file
from workbench.core.model import plain
from workbench.core.names import check_count, distinct
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules, checked_rules
from workbench.core.sheet import Character


@dataclass(frozen=True)
class Entrant:
    """A character about to fight, with whatever an earlier fight left on them."""

    sheet: Character
    name: str
    side: int = 0
    condition: Mapping[str, Any] = field(default_factory=dict)
    place: str | int | None = None  # None is wherever their side usually starts
    left: bool = False  # they did not come along, and only keep their seat


Side: TypeAlias = Sequence[Character | Entrant] | Character


class Lineup:
    """Rules and sides, checked and ready to play. With a `rest`, that is the one round that the one side plays."""

    def __init__(self, rules: Rules, sides: Sequence[Side], rest: Callable[[Any, Any], None] | None = None) -> None:
        checked_rules(rules)
        if len(sides) < (fewest := 1 if rest else rules.game.fewest_sides):
            raise BadInput(
                f"A fight needs {'one' if fewest == 1 else 'two'} or more sides, and there are {len(sides)}."
            )
        if len(sides) > (most := rules.game.most_sides):
            raise BadInput(
                f"A scene of {rules.game.name} has at most {most} side{'s' * (most > 1)}, and this has {len(sides)}."
            )
        entrants = [each for number, side in enumerate(sides) for each in _members(rules, number, side)]
        check_count(len(entrants))
        names = distinct([entrant.name for entrant in entrants])
        self.entrants = [replace(entrant, name=name) for entrant, name in zip(entrants, names, strict=True)]
        self.book = Rulebook(rules, rest)
        self.rules = rules._in_play(self.book.snapshot)
        seating = Trials(self.book.snapshot)
        self.fighters, self.scene = self._set_out()
        seating.after_seating(self._set_out)
        self.book.scene_class = None if self.scene is None else self.scene.__class__
        self.sides = [[each for each in self.entrants if each.side == number] for number in range(len(sides))]
        self.trials = Trials(self.book.snapshot, frozenset(each.tactic.name for each in self.fighters))

    def _set_out(self) -> tuple[list[Fighter], Scene | None]:
        fighters = [seated(self.book, self.rules, entrant, seat) for seat, entrant in enumerate(self.entrants)]
        with designers_code():
            scene = self.book.scene(self.rules, list(fighters))
        if scene is not None and not isinstance(scene, Scene):
            raise BadInput(f"The game's scene(rules, fighters) gave {quoted(scene)}, which is not a core.Scene.")
        return fighters, scene

    @property
    def side_names(self) -> list[str]:
        return distinct([side_name(side) for side in self.sides])


def placed(side: Side, place: str | int) -> list[Entrant]:
    """A side that starts in this zone, or at this point on the line. Add such lists to spread a side out."""
    members: Any = side if isinstance(side, list | tuple) else [side]
    for each in members:
        if not isinstance(each, Character | Entrant):
            raise BadInput(f"Only characters can be placed, and {quoted(each)} is not one.")
    return [replace(each if isinstance(each, Entrant) else Entrant(each, each.name), place=place) for each in members]


def as_entrant(rules: Rules, who: object, side: int) -> Entrant:
    sheet = who.sheet if isinstance(who, Entrant) else who
    if not isinstance(sheet, Character) or sheet.game.name != rules.game.name:
        raise BadInput(f"Side {side + 1} has {quoted(sheet)}, which is not a {rules.game.name} character.")
    if not isinstance(sheet, rules.game.character):  # made before the game's file was edited and loaded again
        sheet = rules.game.character(**plain(sheet))
    return replace(who, sheet=sheet, side=side) if isinstance(who, Entrant) else Entrant(sheet, sheet.name, side)


def seated(book: Rulebook, rules: Rules, entrant: Entrant, seat: int) -> Fighter:
    with about_file(entrant.name):
        fighter = book.fighter(rules, entrant.sheet)
        for name, value in entrant.condition.items():
            setattr(fighter, match("lasting value", name, condition(fighter, "lasting")), book.snapshot.adopt(value))
        book.seat(rules, fighter, entrant.name, entrant.side, seat, entrant.place)
    fighter.left = fighter.left or entrant.left
    return fighter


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
