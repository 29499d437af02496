"""An adventure is a sequence of scenes and rests for one party, who carry some values from each into the next."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import FunctionType
from typing import Any, Self, TypeAlias

from workbench.core.building.level_up import LevelGain, LevelUp, check_can_rise, level_up, risen
from workbench.core.code.missing_return import returned_none_message
from workbench.core.code.walk import remember
from workbench.core.code.watchdog import designers_code
from workbench.core.errors import BadInput, RuleError, quoted, whole_number
from workbench.core.fighter import Fighter, Scene, condition
from workbench.core.files.text import about_file
from workbench.core.lineup import (
    Challenge,
    Entrant,
    InParts,
    Lineup,
    Part,
    Rest,
    Side,
    as_entrant,
    function_of,
    scene_function,
    side_name,
)
from workbench.core.names import check_count, distinct
from workbench.core.pieces.piece import Piece
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules, checked_rules
from workbench.core.sheet import Character
from workbench.core.table import Table, rulebook_of, rules_of

MOST_PARTS = 100
MOST_LETTERS = 200  # in a name
PARTS_APART = 10**9  # in a seed's fight numbers
Members: TypeAlias = tuple[Character | Entrant, ...]


@dataclass(frozen=True, init=False, repr=False)
class Adventure(InParts):
    """One party's scenes in a row. It goes on for as long as the party wins.

    Each part is a side of foes (`[]` for a scene with none), a `Challenge`, or a rest: a function `rest(rules, table)`.
    A `LevelUp` is a rest at which the party gains a level.
    Its logs record its `name`. One of a game's encounters has the name that it is listed under.
    """

    party: Members
    parts: tuple[Members | Rest, ...]
    name: str = field(compare=False)

    def __init__(self, party: Side, *parts: Side | Rest, name: str = "") -> None:
        if not isinstance(name, str) or len(name) > MOST_LETTERS:
            raise BadInput(f"An adventure's name is text of up to {MOST_LETTERS} characters, not {quoted(name)}.")
        object.__setattr__(self, "name", " ".join(name.split()))
        if len(parts) > MOST_PARTS:
            raise BadInput(f"An adventure has at most {MOST_PARTS} scenes and rests, and this has {len(parts):,}.")
        object.__setattr__(self, "party", _members("The party", party))
        if not self.party:
            raise BadInput("An adventure's party is empty; it needs a fighter.")
        object.__setattr__(self, "parts", tuple(_part(at, part) for at, part in enumerate(parts)))
        if len(self.sides) < 2 and not any(isinstance(part, Challenge) for part in self.parts):
            raise BadInput("An adventure needs a scene after its party, as in Adventure(party, foes, rest, more_foes).")
        check_count(len(self.party) + max(map(len, self.sides[1:]), default=0))

    @property
    def sides(self) -> tuple[Members, ...]:
        """Gives the party, and then each scene's foes. A challenge counts as a scene if it has foes."""
        return self.party, *(foes_of(part) for part in self.parts if _has_side(part))

    @property
    def functions(self) -> list[Callable[[Any, Any], Any]]:
        """Lists the functions of its rests and challenges."""
        rests = [part for part in self.parts if not isinstance(part, tuple)]
        return [*map(function_of, rests), *filter(None, map(scene_function, rests))]

    def with_sides(self, sides: Sequence[Side]) -> Self:
        """Makes an adventure with the same rests, but another party and other foes, in the order of `sides`."""
        if not isinstance(sides, list | tuple) or len(sides) != len(self.sides):
            raise BadInput(f"This adventure takes a list of {len(self.sides)} sides: the party, and each scene's foes.")
        foes = iter(sides[1:])
        parts = (_with_foes(part, next(foes)) if _has_side(part) else part for part in self.parts)
        return type(self)(sides[0], *parts, name=self.name)

    def _parts_for(self, rules: Rules) -> list[Part]:
        parties = _parties(rules, self, setting_out(rules, self))
        return [_played_by(rules, part, party) for part, party in zip(self.parts, parties, strict=True)]

    def __repr__(self) -> str:
        return f"<adventure of {side_name(_entrants(self.party))}: {'; '.join(part_names(self))}>"


def foes_of(part: Members | Rest) -> Members:
    foes: Any = part.foes if isinstance(part, Challenge) else part
    return foes if isinstance(foes, tuple) else ()


def _has_side(part: Members | Rest) -> bool:
    return isinstance(part, tuple) or bool(foes_of(part))


def _with_foes(part: Members | Rest, foes: Side) -> Side | Rest:
    return replace(part, foes=foes) if isinstance(part, Challenge) else foes


def part_names(adventure: Adventure) -> list[str]:
    """Names each part, as in "4 × Goblin" and "short rest". Two parts may have the same name."""
    return [
        (side_name(_entrants(part)) or "no foes") if isinstance(part, tuple) else rest_name(part)
        for part in adventure.parts
    ]


def rest_name(rest: Rest) -> str:
    if isinstance(rest, LevelUp) and rest.rest is not level_up:
        return f"{rest_name(rest.rest)} and level up"
    name, usual = function_of(rest).__name__, "challenge" if isinstance(rest, Challenge) else "rest"
    return usual if name == "<lambda>" else name.replace("_", " ").strip() or usual


def fight_number(number: int, part: int) -> int:
    """Gives the fight number, and so the dice, for one part of a seed's adventure `number`."""
    return whole_number("number", number, 0, PARTS_APART - 1) + part * PARTS_APART


def setting_out(rules: Rules, adventure: Adventure) -> list[Entrant]:
    """Gives the party as they start, each with a unique name. It refuses any scene that cannot be played."""
    checked_rules(rules)
    party = [as_entrant(rules, each, 0) for each in adventure.party]
    names = distinct([each.name for each in party])
    party = [replace(each, name=name) for each, name in zip(party, names, strict=True)]
    for at, (part, then) in enumerate(zip(adventure.parts, _parties(rules, adventure, party), strict=True)):
        if isinstance(part, tuple | Challenge):
            with about_file(f"Part {at + 1} of the adventure"):
                part_lineup(rules, adventure, at, then)
    return party


def _parties(rules: Rules, adventure: Adventure, party: list[Entrant]) -> list[list[Entrant]]:
    """Gives the party for each part, with the levels that they have gained by then."""
    parties = []
    for at, part in enumerate(adventure.parts):
        parties.append(party)
        if isinstance(part, LevelUp):
            with about_file(f"Part {at + 1} of the adventure"):
                check_can_rise(rules, [each.sheet for each in party], book := Rulebook(rules))
                party = [replace(each, sheet=risen(rules, each.sheet, book), condition={}) for each in party]
    return parties


def part_lineup(
    rules: Rules, adventure: Adventure, part: int, party: Sequence[Entrant], scene_values: Mapping[str, Any] = {}
) -> Lineup:
    """Makes the lineup of one part, counted from 0. The party, from `setting_out` or `carried`, sit first."""
    return Lineup(rules, *_played_by(rules, adventure.parts[part], party), scene_values=scene_values)


def _played_by(rules: Rules, part: Members | Rest, party: Sequence[Entrant]) -> Part:
    entrants = [as_entrant(rules, each, 1) for each in foes_of(part)]
    names = distinct([each.name for each in entrants], [each.name for each in party])
    named = [replace(each, name=name) for each, name in zip(entrants, names, strict=True)]
    return Part([party, named] if named else [party], None if isinstance(part, tuple) else part)


def carried(table: Table[Any], party: Sequence[Entrant]) -> list[Entrant]:
    """Gives the party with the lasting values that they have at the end of this table's part."""
    with designers_code():
        return [
            replace(entrant, condition=lasting(fighter), left=stays_behind(table, fighter))
            for entrant, fighter in zip(party, table.fighters, strict=False)
        ]


def with_level_gained(rules: Rules, table: Table[Any], party: Sequence[Entrant]) -> Sequence[Entrant]:
    """Gives the `carried` party a level higher if this table's part is a `LevelUp`, and otherwise as they are."""
    if not (book := rulebook_of(table)).level_ups:
        return party
    raised = []
    for entrant, fighter in zip(party, table.fighters, strict=False):
        sheet = risen(rules, entrant.sheet, book)
        with designers_code():
            is_out = book.is_out(rules_of(table), fighter)
        values = LevelGain(rules, entrant.sheet, sheet, book).applied(entrant.condition, is_out)
        raised.append(replace(entrant, sheet=sheet, condition=values))
    return raised


def stays_behind(table: Table[Any], fighter: Fighter) -> bool:
    """Says whether a fighter misses the next part.

    Anyone who has left with no `how_left` stayed behind earlier, or was removed by the game master.
    """
    if fighter.left and not fighter.how_left:
        return True
    comes = rulebook_of(table).comes_along(rules_of(table), fighter)
    if comes is None:
        raise RuleError(returned_none_message(rulebook_of(table).comes_along))
    return not comes


def lasting(holder: Fighter | Scene | None) -> dict[str, Any]:
    """Gives the lasting values of a fighter or a scene, as they go into the next part."""
    values = {} if holder is None else condition(holder, "lasting")
    return {name: value.carried() if isinstance(value, Piece) else value for name, value in values.items()}


def _entrants(members: Members) -> list[Entrant]:
    return [each if isinstance(each, Entrant) else Entrant(each, each.name) for each in members]


def _members(what: str, side: object, or_else: str = "") -> Members:
    members = tuple(side) if isinstance(side, list | tuple) else (side,)
    check_count(len(members))
    for each in members:
        if not isinstance(each, Character | Entrant):
            remedy = (
                "To pick characters by name, make `encounters` a function of the roster." if type(each) is str else ""
            )
            raise BadInput(
                f"{what} has {quoted(each)}, but must be a character or a list of them{or_else}.", remedy=remedy
            )
    return members


def _part(at: int, part: object) -> Members | Rest:
    if not isinstance(part, FunctionType | LevelUp | Challenge):
        return _members(f"Part {at + 1}", part, ", or else a rest: a function made with def, given by its name alone")
    if not isinstance(part, Challenge):
        _check_function("rest", function_of(part), "table")
        return part
    _check_function("challenge", part.play_round, "table")
    if part.scene is not None:
        _check_function("challenge's scene", part.scene, "fighters")
    return replace(part, foes=_members(f"Part {at + 1}, for its foes,", part.foes))


def _check_function(kind: str, function: object, second_parameter: str) -> None:
    if not isinstance(function, FunctionType):
        raise BadInput(f"A {kind} takes a function made with def, given by its name alone, not {quoted(function)}.")
    what = f"The {kind} {function.__name__}"
    try:
        inspect.signature(function).bind("rules", second_parameter)
    except TypeError:
        raise BadInput(f"{what} must take (rules, {second_parameter}).") from None
    if any(
        test(function)
        for test in (inspect.isgeneratorfunction, inspect.iscoroutinefunction, inspect.isasyncgenfunction)
    ):
        raise BadInput(f"{what} would never run: it must have no `yield` and no `async`.")
    remember(function)
