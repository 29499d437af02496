"""A matchup that the checkup tries, and the Python that a designer would write for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Self

from workbench.analysis.balance.matchups.plan import PlannedMatchup
from workbench.core.adventure import Adventure
from workbench.core.lineup import sheet_of
from workbench.core.model import fields_of, plain
from workbench.core.sheet import Character


@dataclass(frozen=True, eq=False)
class Case:
    """`sides` is what `simulate` takes. The `name` of an encounter is the game's own."""

    name: str
    sides: Sequence[Any]
    is_encounter: bool = False

    @classmethod
    def of(cls, planned: PlannedMatchup) -> Self:
        return cls(planned.name, planned.sides[0], planned.kind == "encounter")

    @classmethod
    def duel(cls, first: Character, second: Character) -> Self:
        return cls(f"{first.name} v {second.name}", [[first], [second]])

    @property
    def adventure(self) -> Adventure | None:
        return self.sides[0] if isinstance(self.sides[0], Adventure) else None

    @property
    def teams(self) -> list[list[Character]]:
        """The sheets of each side, or of the party and then of each scene's foes."""
        return [list(map(sheet_of, side)) for side in (self.adventure.sides if self.adventure else self.sides)]

    @property
    def sheets(self) -> list[Character]:
        return list(dict.fromkeys(sheet for team in self.teams for sheet in team))

    @property
    def words(self) -> str:
        return f"“{self.name}”" if self.is_encounter else self.name

    def python(self, call: str, *more: str) -> str:
        """Write a call such as `wb.simulate(rules, *sides)`, after a line that makes the sides."""
        return f"{self.setting_out}\n{call}({', '.join(['rules', '*sides', *more])})"

    @property
    def setting_out(self) -> str:
        if self.is_encounter:
            return f"sides = wb.sides_of(rules, {self.name!r})"
        if (teams := self.teams)[1:] == teams[:1]:
            return f"sides = [{_side_code(teams[0])}] * 2"
        return f"sides = [{', '.join(map(_side_code, teams))}]"


def _side_code(team: list[Character]) -> str:
    if not team[1:]:
        return sheet_code(team[0])
    counts = [(sheet_code(sheet), len(list(copies))) for sheet, copies in groupby(team)]
    return " + ".join(f"[{code}]" if count == 1 else f"[{code}] * {count}" for code, count in counts)


def sheet_code(sheet: Character) -> str:
    """Write a sheet as a change to the roster's character that is most like it, or else from nothing."""
    game, values = sheet.game, plain(sheet)

    def changes(other: Character) -> list[str]:
        return [f"{name}={values[name]!r}" for name, value in sheet if value != getattr(other, name)]

    if alike := [each for each in game.roster.values() if type(each) is type(sheet)]:
        base = min(alike, key=lambda each: (each.name != sheet.name, len(changes(each))))
        return f"rules.game.roster[{base.name!r}]" + (f".replace({', '.join(changes(base))})" if changes(base) else "")
    fields, place = fields_of(type(sheet)), [each.__name__ for each in game.sheet_classes].index(type(sheet).__name__)
    given = ", ".join(f"{name}={values[name]!r}" for name, value in sheet if value != fields[name].default)
    return f"rules.game.sheet_classes[{place}]({given})"
