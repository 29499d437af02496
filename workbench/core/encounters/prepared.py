"""Checks the encounters that a game or a kit is given, and puts them all in one shape."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from workbench.core.adventure import Adventure, setting_out
from workbench.core.code.watchdog import designers_code
from workbench.core.encounters.descriptions import described_side, described_sides
from workbench.core.errors import BadInput, match, quoted
from workbench.core.files.text import about_file
from workbench.core.game import Game, Roster
from workbench.core.lineup import Entrant, Lineup
from workbench.core.rules import Rules, checked_rules
from workbench.core.sheet import Character

Sides: TypeAlias = list[list[Character | Entrant]]
Prepared: TypeAlias = Sides | Adventure
MOST_ENCOUNTERS = 500
EXAMPLE = '{"Ambush": [party, goblins], "The barrow": Adventure(party, goblins, short_rest, ogre)}'


def encounters_of(rules: Rules) -> dict[str, Prepared]:
    """Returns the game's encounters by name. It refuses any that cannot be played under these rules."""
    found = declared_encounters(rules.game)
    for name, encounter in found.items():
        check_encounter(rules, name, encounter)
    return found


def sides_of(rules: Rules, encounter: str) -> Sequence[Adventure | list[Character | Entrant]]:
    """Returns one of the game's encounters, to pass on: `wb.simulate(rules, *wb.sides_of(rules, "Ambush"))`."""
    found = declared_encounters(checked_rules(rules).game)
    return as_arguments(found[match("encounter", encounter, found)])


def declared_encounters(game: Game) -> dict[str, Prepared]:
    """Returns the game's encounters by name, without trying whether they can be played."""
    return read_encounters(game.encounters, game.roster) if game.encounters else {}


def read_encounters(given: object, roster: Roster) -> dict[str, Prepared]:
    """Reads a dict of encounters, or a function that makes one from the roster. Text names the roster's characters."""
    if callable(given):
        with designers_code():
            given = given(Roster(roster))
    if not isinstance(given, Mapping) or not all(isinstance(name, str) and name.strip() for name in given):
        raise BadInput(f"The encounters are {quoted(given)}, but must be a dict by name, as in {EXAMPLE}.")
    if len(given) > MOST_ENCOUNTERS:
        raise BadInput(f"There are {len(given):,} encounters; the limit is {MOST_ENCOUNTERS}.")
    found = {}
    for name, encounter in given.items():
        with about_file(f"The encounter {quoted(name)}"):
            found[name] = _encounter(name, encounter, roster)
    return found


def check_encounter(rules: Rules, name: str, encounter: Prepared) -> None:
    """Raises BadInput, naming the encounter, if it cannot be played under these rules."""
    with about_file(f"The encounter {quoted(name)}"):
        if isinstance(encounter, Adventure):
            setting_out(rules, encounter)
        else:
            Lineup(rules, encounter)


def as_arguments(encounter: Prepared) -> Sequence[Adventure | list[Character | Entrant]]:
    """Returns what `simulate` and `Lineup` take as sides: the sides themselves, or the adventure alone."""
    return [encounter] if isinstance(encounter, Adventure) else encounter


def _encounter(name: str, given: object, roster: Roster) -> Prepared:
    if isinstance(given, Adventure):
        return Adventure(given.party, *given.parts, name=name)
    if isinstance(given, str):
        return [[*side] for side in described_sides(given, roster)]
    if not isinstance(given, list | tuple):
        raise BadInput(f"it is {quoted(given)}, but must be a list of sides or an Adventure.")
    return [_side(side, roster) for side in given]


def _side(given: object, roster: Roster) -> list[Character | Entrant]:
    members: list[Character | Entrant] = []
    for each in given if isinstance(given, list | tuple) else [given]:
        if not isinstance(each, str | Character | Entrant):
            raise BadInput(f"a side has {quoted(each)}, which is neither a character nor the name of one.")
        members += described_side(each, roster) if isinstance(each, str) else [each]
    return members
