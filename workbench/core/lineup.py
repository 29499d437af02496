"""Turns rules and sides into fighters that are ready to play, checking the sides and giving copies their own names."""

import copy
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

from workbench.core.building.level_up import LevelGain, LevelUp, telling_of_levels
from workbench.core.code.isolation.repeatability import RepeatabilityChecks
from workbench.core.code.watchdog import designers_code
from workbench.core.errors import BadInput, match, quoted
from workbench.core.fighter import Fighter, Scene, condition
from workbench.core.figures.measures import Measures, Seconds, named_measures
from workbench.core.files.text import about_file
from workbench.core.names import check_count, distinct
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules, checked_rules, data_tactics, pinned
from workbench.core.sheet import Character, check_declared, plain_sheet, sheet_from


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


@dataclass(frozen=True)
class Challenge:
    """A part of an adventure that is not a fight, such as a chase or a parley.

    `play_round(rules, table)` plays one round of it, and returns "won" or "lost" to end it, or nothing to go on.
    Any `foes` are side 1. `scene(rules, fighters)` makes its `table.scene`, in place of the game's own function.
    """

    play_round: Callable[[Any, Any], str | None]
    foes: Side = ()
    scene: Callable[[Any, Any], Scene | None] | None = None


# The engine plays a challenge as a rest that repeats.
Rest: TypeAlias = Callable[[Any, Any], None] | LevelUp | Challenge


def function_of(rest: Rest) -> Callable[[Any, Any], Any]:
    return rest.play_round if isinstance(rest, Challenge) else rest.rest if isinstance(rest, LevelUp) else rest


def scene_function(rest: Rest | None) -> Callable[[Any, Any], Scene | None] | None:
    """Gives the function that makes a challenge's own scene, or None if the game's is to be used."""
    return rest.scene if isinstance(rest, Challenge) else None


class Part(NamedTuple):
    """The sides of one scene. A `rest` takes the place of the game's round."""

    sides: Sequence[Side]
    rest: Rest | None = None


class InParts(ABC):
    """The base class of `Adventure`, which is passed in place of sides and played as several parts in a row."""

    @abstractmethod
    def _parts_for(self, rules: Rules) -> list[Part]:
        """Lists the parts. In each, the first side is the party as it starts the adventure."""


class Stage(NamedTuple):
    """One part with its fighters seated. Only the first has its scene: the others' are made when they are reached."""

    entrants: list[Entrant]
    fighters: list[Fighter]
    scene: Scene | None
    rest: int  # 0 for a scene, and otherwise which of the rulebook's rests, from 1


class Lineup:
    """Rules and sides, checked and ready to play. For an adventure, the second side is every scene's foes.

    `scene_values` are the lasting values that an adventure's earlier scenes have left. `summons` are the sheets that a
    log recorded for the game's summons. A job that simulates many lineups of the same rules passes its first as `like`.
    They then share a rulebook, and a long table is not copied and checked again for each.
    """

    def __init__(
        self,
        rules: Rules,
        sides: Sequence[Side | InParts],
        rest: Rest | None = None,
        measures: Measures = (),
        scene_values: Mapping[str, Any] = {},
        summons: Sequence[Character] = (),
        like: "Lineup | None" = None,
        seconds: Seconds | None = None,
    ) -> None:
        self.given_rules = checked_rules(rules)
        self.scene_values = dict(scene_values)
        self.adventure: Any = next((side for side in sides if isinstance(side, InParts)), None)
        if self.adventure and len(sides) > 1:
            raise BadInput("An adventure holds its party and its foes, so it goes alone, with no other side.")
        parts = self.adventure._parts_for(rules) if self.adventure else [Part(sides, rest)]  # type: ignore[arg-type]
        entrants = [_entrants(rules, part) for part in parts]
        self.measures, self.seconds = named_measures(measures), seconds
        own = [each for each in self.measures.values() if callable(each)]
        rounds = [(function_of(each), isinstance(each, Challenge)) if each else None for _, each in parts]
        rests = list(dict.fromkeys(filter(None, rounds)))
        self._scene_functions = [scene_function(part.rest) for part in parts]
        extras = own, [each for each, _ in rests] if self.adventure else None, [*filter(None, self._scene_functions)]
        level_ups = [at for at, part in enumerate(parts) if isinstance(part.rest, LevelUp)]
        is_alike = like and like.given_rules is rules and (like.book.extras, like.book.level_ups) == (extras, level_ups)
        if like and is_alike and not (rest or summons):
            self.book: Rulebook = like.book
            self.rules: Rules = like.rules
        else:
            self.book = Rulebook(rules, function_of(rest) if rest else None, *extras, summons)
            self.book.challenges = [is_challenge for _, is_challenge in rests]
            self.book.level_ups = level_ups
            self.rules = pinned(rules, self.book.snapshot)
        if isinstance(rest, LevelUp):
            party = [each.sheet for each in entrants[0]]
            self.book.play_round = telling_of_levels(self.book.play_round, self.rules, party, self.book)
        self.stages = [
            self._staged(each, rests.index(played) + 1 if played else 0, is_first=at == 0)
            for at, (played, each) in enumerate(zip(rounds, entrants, strict=True))
        ]
        self.fighters, self.scene = self.stages[0].fighters, self.stages[0].scene
        self.book.scene_class = None if self.scene is None else self.scene.__class__
        scenes = [each for each in (self.scene, *self._later_scenes()) if each is not None]
        self.book.scene_classes = tuple(dict.fromkeys(each.__class__ for each in scenes))
        self.entrants = entrants[0] + [each for later in entrants[1:] for each in later if each.side]
        self.sides = [
            [each for each in self.entrants if each.side == side] for side in range(self.entrants[-1].side + 1)
        ]
        fighters = [each for stage in self.stages for each in stage.fighters]
        self.book.starting += [self.rules, *scenes, *fighters]
        with designers_code():
            self.deciders = self.book.deciders(self.rules, fighters)  # to be inspected, since each table has its own
        self._tactics = dict.fromkeys(each.tactic.name for each in (*fighters, *self.deciders))
        self.trials = RepeatabilityChecks(self.book.snapshot, frozenset(self._tactics))

    def level_gains(self, part: int) -> list[LevelGain]:
        """Gives what each of the party gains on the way into a part, or nothing if it does not follow a `LevelUp`."""
        if part - 1 not in self.book.level_ups:
            return []
        pairs = zip(self.stages[part - 1].entrants, self.stages[part].entrants, strict=False)
        return [LevelGain(self.rules, before.sheet, after.sheet, self.book) for before, after in pairs]

    def _staged(self, entrants: list[Entrant], rest: int, is_first: bool) -> Stage:
        def set_out() -> tuple[list[Fighter], Scene | None]:
            fighters = [seated(self.book, self.rules, entrant, seat) for seat, entrant in enumerate(entrants)]
            return fighters, self.scene_for(fighters, self.scene_values) if is_first else None

        seating = RepeatabilityChecks(self.book.snapshot)
        stage = Stage(entrants, *set_out(), rest)
        seating.after_seating(set_out)
        return stage

    def _later_scenes(self) -> list[Scene | None]:
        """Makes a sample of each later part's scene, if challenges with scenes of their own can make them differ."""
        scenes = []
        for part, stage in enumerate(self.stages if any(self._scene_functions) else ()):
            fighters = [seated(self.book, self.rules, entrant, seat) for seat, entrant in enumerate(stage.entrants)]
            scenes.append(self.scene_for(fighters, {}, part))
        return scenes[1:]

    def scene_for(self, fighters: list[Fighter], carried: Mapping[str, Any] = {}, part: int = 0) -> Scene | None:
        """Makes a part's scene, and gives it any of the carried values that it declares as lasting."""
        own = self._scene_functions[part]
        with designers_code():
            scene = (self.book.scenes[own] if own else self.book.scene)(self.rules, list(fighters))
        if scene is not None and not isinstance(scene, Scene):
            maker = f"The challenge's {own.__name__}" if own else "The game's scene"
            raise BadInput(f"{maker}(rules, fighters) gave {quoted(scene)}, which is not a core.Scene.")
        if scene is not None and carried:
            # The game may give the same object every time, and one adventure must not start where another ended.
            scene, names = copy.copy(scene), condition(scene, "lasting")
            vars(scene).update({name: self.book.snapshot.adopt(carried[name]) for name in names if name in carried})
        return scene

    @property
    def stale_note(self) -> str:
        """Warns of each tactic in use that is data, if the rules have changed since it was made."""
        learned = data_tactics(self.rules)
        return " ".join(filter(None, (learned[name].note(self.rules) for name in self._tactics if name in learned)))

    @property
    def side_names(self) -> list[str]:
        return distinct([side_name(side) for side in self.sides])


def placed(side: Side, place: str | int) -> list[Entrant]:
    """Makes a side that starts in this zone, or at this point on the line. Add such lists to spread a side out."""
    members: Any = side if isinstance(side, list | tuple) else [side]
    for each in members:
        if not isinstance(each, Character | Entrant):
            raise BadInput(f"Only characters can be placed, and {quoted(each)} is not one.")
    return [replace(each if isinstance(each, Entrant) else Entrant(each, each.name), place=place) for each in members]


def sheet_of(member: Character | Entrant) -> Character:
    return member.sheet if isinstance(member, Entrant) else member


def as_entrant(rules: Rules, who: object, side: int) -> Entrant:
    sheet = who.sheet if isinstance(who, Entrant) else who
    if isinstance(sheet, Character):
        check_declared(sheet)
    if not isinstance(sheet, Character) or sheet.game.name != rules.game.name:
        advice = f" Give the sheet itself, as in game.roster[{quoted(sheet)}]." if isinstance(sheet, str) else ""
        raise BadInput(f"Side {side + 1} has {quoted(sheet)}, which is not a {rules.game.name} character.{advice}")
    if not isinstance(sheet, rules.game.sheet_classes):  # made before the game's file was edited and loaded again
        sheet = sheet_from(rules.game.character, plain_sheet(sheet))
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


def _entrants(rules: Rules, part: Part) -> list[Entrant]:
    count = len(part.sides)
    if count < (fewest := 1 if part.rest else rules.game.fewest_sides):
        raise BadInput(f"A fight needs {'one' if fewest == 1 else 'two'} or more sides, and there are {count}.")
    if count > (most := rules.game.most_sides) and not isinstance(part.rest, Challenge):
        sides = "sides" if most > 1 else "side"
        raise BadInput(f"A scene of {rules.game.name} has at most {most} {sides}, and this has {count}.")
    entrants = [each for number, side in enumerate(part.sides) for each in _members(rules, number, side)]
    check_count(len(entrants))
    names = distinct([entrant.name for entrant in entrants])
    return [replace(entrant, name=name) for entrant, name in zip(entrants, names, strict=True)]


def _members(rules: Rules, number: int, side: object) -> list[Entrant]:
    members = side if isinstance(side, list | tuple) else [side]
    if not members:
        raise BadInput(f"Side {number + 1} is empty; every side needs a fighter.")
    check_count(len(members))
    return [as_entrant(rules, member, number) for member in members]
