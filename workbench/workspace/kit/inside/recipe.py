"""Describes a kit's game, rules, characters and encounters, and loads them on the desktop and in the browser."""

from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from workbench.core.adventure import Adventure
from workbench.core.encounters.descriptions import described_sides
from workbench.core.encounters.prepared import Prepared, check_encounter, declared_encounters, read_encounters
from workbench.core.errors import BadInput, RuleError, quoted
from workbench.core.files.folders import locate
from workbench.core.files.games import allow_imports_beside, run_file
from workbench.core.files.rosters import read_roster
from workbench.core.files.shelf import SPREADSHEETS
from workbench.core.files.tables import BadRow
from workbench.core.files.text import about_file
from workbench.core.game import Roster, load_game
from workbench.core.model import plain
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules, house_of, with_house, with_house_rows
from workbench.core.sheet import add_spreadsheet

EXAMPLE = '"Lobby: Rebel, Hacker v 3 Guard"'


class Contents(NamedTuple):
    rules: Rules
    roster: Roster  # the ready characters, and then the designer's
    encounters: dict[str, Prepared]  # those given for the kit, and then the game's own
    faults: list[str]  # in the spreadsheets of characters


@dataclass(frozen=True)
class Recipe:
    """A kit's options. Paths are relative to the workspace. An encounter is a description or a Python file's path."""

    game: str
    variant: str = ""
    house_rules: str = ""
    characters: list[str] = field(default_factory=list)
    encounters: list[str] = field(default_factory=list)
    headings: dict[str, str] = field(default_factory=dict)

    def follow(self) -> Contents:
        files = dict.fromkeys(each for each in (self.house_rules, *self.encounters) if is_python(each))
        modules = {file: _run(file) for file in files}
        donor = _rules_in(modules[self.house_rules], self.game) if self.house_rules else None
        rules = donor or load_game(self.game).game.rules()
        if self.variant:
            rules = self._with_variant(rules)
        roster = Roster(rules.game.roster)
        faults: list[str] = []
        for file in self.characters:
            if file.lower().endswith(SPREADSHEETS):
                faults += _add_those_who_fit(roster, rules, locate(file))
                continue
            sheet = rules.game.character.load(file)
            with about_file(f"{file} could not fight, so mend it or leave it out with --character"):
                Rulebook(rules).fighter(rules, sheet)
            labels = (sheet.name, f"{sheet.name} (designer's)", f"{sheet.name} ({Path(file).name})")
            roster[next((label for label in labels if label not in roster), labels[-1])] = sheet
        encounters: dict[str, Prepared] = {}
        for given in self.encounters:
            found = (
                read_encounters(_encounters_in(modules[given]), roster)
                if given in modules
                else _described(given, roster)
            )
            for name, encounter in found.items():
                if name in encounters:
                    raise BadInput(f"The encounter {quoted(name)}: another has the same name.")
                encounters[name] = encounter
        encounters |= {name: each for name, each in declared_encounters(rules.game).items() if name not in encounters}
        for name, encounter in encounters.items():
            check_encounter(rules, name, encounter)
        return Contents(rules, roster, encounters, faults)

    def _with_variant(self, rules: Rules) -> Rules:
        if plain(rules) != plain(with_house_rows(rules.game.defaults, rules)):
            raise BadInput(f"Both {self.house_rules} and the variant change the rules' values. Keep them in one.")
        varied = type(rules).load(self.variant, rules)
        if varied.house_rules == rules.house_rules:
            return varied
        return with_house(with_house_rows(varied, rules), house_of(rules)).named(varied.label)


def is_python(given: str) -> bool:
    return given.lower().endswith(".py")


def for_replay(house_rules: str | None, encounters: list[str]) -> tuple[Rules | None, list[Adventure]]:
    """Load the house rules and adventures that a kit's logs refer to, from the files that the kit was made with."""
    modules = {file: _run(file) for file in dict.fromkeys(filter(None, (house_rules, *encounters)))}
    prepared = [each for file in encounters for each in _encounters_in(modules[file]).values()]
    rules = _rules_in(modules[house_rules], None) if house_rules else None
    return rules, [each for each in prepared if isinstance(each, Adventure)]


def _add_those_who_fit(roster: Roster, rules: Rules, file: Path) -> list[str]:
    """Add a spreadsheet's characters to the roster, and describe each row that is left out or in doubt."""
    try:
        loaded, book = read_roster(file, rules.game.character, rules.game.name), Rulebook(rules)
    except BadInput as cause:
        raise BadInput(f"{cause.problem} Mend it, or leave it out with --character.") from None
    bad_rows = list(loaded.bad_rows)
    for place, sheet in loaded.rows.items():
        try:
            book.fighter(rules, sheet)
        except (BadInput, RuleError) as cause:
            bad_rows.append(BadRow(place, sheet.name, str(cause)))
        else:
            add_spreadsheet(roster, file, [sheet])
    return [*(f"Left out of the roster: {each}" for each in bad_rows), *loaded.doubts]


def _rules_in(module: ModuleType, game: str | None) -> Rules:
    rules, file = getattr(module, "rules", None), Path(str(module.__file__)).name
    if not isinstance(rules, Rules):
        raise BadInput(f"{file} must set `rules`, as in: rules = Rules().with_rule(damage)")
    if game not in (None, rules.game.name):
        raise BadInput(f"The rules in {file} are for {rules.game.name}, not {game}.")
    return rules


def _run(name: str) -> ModuleType:
    file = locate(name)
    if not file.is_file():
        raise BadInput(f"{name}: there is no such file.")
    allow_imports_beside(file)
    return run_file(f"workbench_file_{file.stem}", file)


def _encounters_in(module: ModuleType) -> dict[str, Any]:
    found = getattr(module, "encounters", None)
    if not isinstance(found, dict):
        file = Path(str(module.__file__)).name
        raise BadInput(f'{file} must set `encounters`, as in: encounters = {{"Lobby": [[rebel], [guard, guard]]}}')
    return found


def _described(words: str, roster: Roster) -> dict[str, Prepared]:
    name, _, sides = words.partition(":") if ":" in words else ("", "", words)
    try:
        return {name.strip() or sides.strip(): [[*side] for side in described_sides(sides, roster)]}
    except BadInput as cause:
        raise BadInput(f"The encounter {quoted(words)} should read like {EXAMPLE}. {cause}") from None
