"""Parses the `vary=` argument into axes, and builds the matchup at each point of their grid."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from math import prod
from typing import Any, get_origin

from workbench.analysis.display.results import listed
from workbench.analysis.player_words import label_words, setting_words, value_words
from workbench.analysis.side_names import roll_call
from workbench.analysis.simulated.felt.pace import checked_seconds
from workbench.analysis.simulated.settings.fighters import fighter_names, of_fighters
from workbench.analysis.simulated.settings.paths import inside, path_words
from workbench.analysis.simulated.settings.setting import Matchup, Order, Setting, groups_of
from workbench.core.adventure import Adventure
from workbench.core.building.levels import LEVEL, has_levels
from workbench.core.errors import BadInput, folded, match, quoted, unknown
from workbench.core.fields import Declared
from workbench.core.figures.measures import Measures, Seconds, named_measures
from workbench.core.files.records.sheet_classes import fields_of_all
from workbench.core.lineup import Entrant, Lineup, Side, as_entrant
from workbench.core.model import Model, fields_of
from workbench.core.rules import Rules, checked_rules
from workbench.core.sheet import Character
from workbench.simulation.figures.measures import per_fight_figures
from workbench.simulation.figures.rows import Rows

MOST_VALUES = 2_500
Vary = Mapping[str, Iterable[Any]]
Point = tuple[int, ...]  # a place in each axis's values


@dataclass(frozen=True)
class Axis:
    """One thing that varies. `choices` are its values, and `values` are what tables show for them."""

    key: str
    values: list[Any]
    choices: list[Any]
    setting: Setting
    given: list[Any] | None = None  # whole sides and rules, as they were passed

    @property
    def words(self) -> str:
        return self.setting.words or self.key

    def value_words(self, value: Any) -> str:
        return label_words(str(value)) if self.setting.order == Order.WHOLE else value_words(value)

    def set_to(self, value: Any) -> str:
        if self.setting.order == Order.WHOLE:
            return f"{self.words} {shown(self.value_words(value))}"
        return f"{value} × {self.setting.heads}" if self.setting.heads else setting_words(self.words, value)

    def condition(self, value: Any) -> str:
        """Describe a value so that it can follow "with", such as "everyone's armor at 2"."""
        if self.setting.order == Order.WHOLE:
            return f"“{shown(self.value_words(value))}” as {'' if self.key[-1].isdigit() else 'the '}{self.words}"
        if self.setting.heads:
            return self.set_to(value)
        link = "at" if type(value) in (int, float) else "switched" if isinstance(value, bool) else "set to"
        return setting_words(f"{self.words} {link}", value)


class Varying:
    """A matchup with the axes along which it varies. Every name and value is checked here, before any fight."""

    def __init__(
        self,
        rules: Rules,
        sides: Sequence[Side | Adventure],
        vary: Vary,
        measures: Measures = (),
        seconds: Seconds | None = None,
    ) -> None:
        self.seconds = checked_seconds(seconds)
        self.base, self.measures = Lineup(rules, sides), named_measures(measures)
        adventure = self.base.adventure
        members = [_entrants(rules, side, at) for at, side in enumerate(adventure.sides if adventure else sides)]
        self.given = Matchup(rules, members, adventure)
        if not isinstance(vary, Mapping) or not all(isinstance(key, str) for key in vary):
            raise BadInput(f"vary is {quoted(vary)}, but must name what varies, like {{'physique': range(2, 8)}}.")
        wholes = {key: axis for key, values in vary.items() if (axis := _whole(self.given, key, values))}
        possible = [self.given, *(d.setting.write(self.given, each) for d in wholes.values() for each in d.choices)]
        self.axes = [wholes.get(key) or _part(possible, key, values) for key, values in vary.items()]

    @property
    def size(self) -> int:
        return prod(len(axis.values) for axis in self.axes)

    def points(self) -> Iterator[Point]:
        return product(*(range(len(axis.values)) for axis in self.axes))

    def values(self, point: Point) -> dict[str, Any]:
        return {axis.key: axis.values[at] for axis, at in zip(self.axes, point, strict=True)}

    def names(self, point: Point) -> list[Any]:
        """Return everything by which `at` may select this point: its values as shown, as passed and in words."""
        passed = {axis.key: (axis.given or axis.values)[at] for axis, at in zip(self.axes, point, strict=True)}
        both = [self.values(point), passed]
        return [*both, *(value for each in both for value in each.values() if len(each) == 1), self.words(point)]

    def words(self, point: Point) -> str:
        """Describe a point in players' words, for sentences and charts."""
        return listed([axis.set_to(axis.values[at]) for axis, at in zip(self.axes, point, strict=True)], len(point))

    def where(self, point: Point) -> str:
        """Say where a figure was measured: "at level 3", or "with everyone's armor at 2 and 3 × Guard"."""
        if [axis.words for axis in self.axes] == [LEVEL]:
            return f"at {self.words(point)}"
        conditions = [axis.condition(axis.values[at]) for axis, at in zip(self.axes, point, strict=True)]
        return f"with {listed(conditions, len(point))}"

    def keyed(self, point: Point) -> str:
        """Describe a point by the keys that `vary` was given, for tables, errors and `at`."""
        return listed([f"{key} {shown(value)}" for key, value in self.values(point).items()], len(self.axes))

    def label(self, point: Point, in_words: bool = False) -> str:
        """Describe a point briefly. A whole party or whole rules go by their name alone."""
        if [axis.setting.order for axis in self.axes] != [Order.WHOLE]:
            return self.words(point) if in_words else self.keyed(point)
        name = str(self.axes[0].values[point[0]])
        return label_words(name) if in_words else name

    def matchup(self, point: Point) -> Matchup:
        matchup = self.given
        for axis, at in sorted(zip(self.axes, point, strict=True), key=lambda each: each[0].setting.order):
            matchup = axis.setting.write(matchup, axis.choices[at])
        for axis, at in zip(self.axes, point, strict=True):
            read, write = axis.setting.read, axis.setting.write
            if axis.setting.order != Order.WHOLE and read(write(matchup, axis.choices[at])) != read(matchup):
                raise BadInput(f"{axis.key} is also set by something else that varies, so name each thing once.")
        return matchup

    def arguments(self, point: Point) -> tuple[Rules, list[Any]]:
        """Return the rules and sides at a point, as a designer would pass them."""
        rules, members, adventure = self.matchup(point)
        sides = [[_plainly(each) for each in side] for side in members]
        return rules, [adventure.with_sides(sides)] if adventure else sides

    def lineup(self, point: Point) -> Lineup:
        try:
            lineup = Lineup(*self.arguments(point), measures=self.measures, seconds=self.seconds)
            per_fight_figures(lineup, Rows(lineup))  # which refuses a measure of somebody who is not there
            return lineup
        except BadInput as problem:
            raise (problem.at(f"At {self.keyed(point)}") if point else problem) from None


def shown(value: Any) -> str:
    return textwrap.shorten(str(value), 60, placeholder="…")


def _plainly(entrant: Entrant) -> Character | Entrant:
    return entrant.sheet if entrant == Entrant(entrant.sheet, entrant.sheet.name, entrant.side) else entrant


def _entrants(rules: Rules, side: Any, number: int) -> list[Entrant]:
    return [as_entrant(rules, each, number) for each in (side if isinstance(side, list | tuple) else [side])]


def _listed(key: str, values: Any) -> list[Any]:
    is_list = isinstance(values, Iterable) and not isinstance(values, str | Model)
    found = list(islice(values, MOST_VALUES + 1)) if is_list else []
    if not found:
        raise BadInput(f"{key} is to vary over {quoted(values)}, but needs a list or range of values.")
    if len(found) > MOST_VALUES:
        raise BadInput(f"{key} can vary over at most {MOST_VALUES:,} values.")
    return [each.item() if hasattr(each, "item") else each for each in found]


# Whole sides, and whole rules


def _whole(given: Matchup, key: str, values: Any) -> Axis | None:
    """Return the axis for a key that replaces a whole side or the whole rules, or None for any other key."""
    name, groups = folded(key), {folded(name): each for name, each in groups_of(given).items() if name != "all"}
    if name in map(folded, _fields(given.rules)) or name not in ("rules", *groups):
        return None
    choices = _listed(key, values.values() if isinstance(values, Mapping) else values)
    passed = choices
    if name == "rules":
        labels = [checked_rules(each).label for each in choices]
        setting = Setting(Order.WHOLE, lambda now: [now.rules], lambda now, rules: now._replace(rules=rules))
    else:
        number, *others = groups[name]
        if others:
            raise BadInput(
                f"There are several sides of foes, so say which varies, such as {list(groups_of(given))[-1]!r}."
            )
        choices = [_entrants(given.rules, each, number) for each in choices]
        labels = [roll_call(each) for each in choices]

        def write(now: Matchup, side: list[Entrant]) -> Matchup:
            return now._replace(sides=[side if at == number else each for at, each in enumerate(now.sides)])

        setting = Setting(Order.WHOLE, lambda now: [now.sides[number]], write)
    if isinstance(values, Mapping):
        return Axis(key, list(values), choices, setting, passed)
    numbered = [f"{label} ({labels[: at + 1].count(label)})" for at, label in enumerate(labels)]
    return Axis(key, numbered if len(set(labels)) < len(labels) else labels, choices, setting, passed)


# A rule, a cell of a table, a head count or a line on a sheet


def _fields(rules: Rules) -> dict[str, Declared]:
    """Return the fields of the rules and of the sheet. A rule hides a sheet's field of the same name."""
    return {**fields_of_all(rules.game.sheet_classes), **fields_of(type(rules))}


def _part(possible: list[Matchup], key: str, values: Any) -> Axis:
    """Return the axis for a key that names a rule, a cell of a table, a head count or a field of a sheet."""
    setting, choices = _setting(possible, key), _listed(key, values)
    matchup = next((each for each in possible if setting.read(each)), possible[0])
    for choice in choices:
        setting.write(matchup, choice)
    return Axis(key, choices, choices, setting)


def _setting(possible: list[Matchup], key: str) -> Setting:
    rules = possible[0].rules
    fighters = [name for each in possible for names in fighter_names(each) for known in names for name in known]
    people = list(dict.fromkeys([*fighters, *groups_of(possible[0])]))
    # Names may hold full stops, so the longest that fits is the one meant.
    cuts = [(key[:at], key[at + 1 :]) for at in reversed(range(len(key))) if key[at] == "."]
    known = set(map(folded, people))
    if cut := next((each for each in cuts if folded(each[0]) in known), None):
        return of_fighters(rules, match("fighter", cut[0], people), cut[1], set(fighters))
    if folded(key) == LEVEL and has_levels(rules):
        return of_fighters(rules, "all", key, set())._replace(words=LEVEL)
    first, _, rest = key.partition(".")
    holders = [name for name, field in _fields(rules).items() if field.row or get_origin(field.kind) is dict]
    if rest and folded(first) not in map(folded, holders):
        for name, field in fields_of(type(rules)).items():
            if field.row and folded(cuts[0][0]) in (folded(row.name) for row in getattr(rules, name)):
                raise BadInput(f"{cuts[0][0]} is a row of {name}, so write {quoted(f'{name}.{key}')}.")
        raise unknown("fighter", cuts[0][0], [*people, *holders])
    if folded(key) == "count" and "count" not in _fields(rules):
        last = [each for side in possible[0].sides for each in side][-1]
        raise BadInput(f"Say whose heads to count, such as {quoted(f'{last.sheet.name}.count')}.")
    name = match("rule or attribute", first, _fields(rules))
    if name not in fields_of(type(rules)):
        return of_fighters(rules, "party", key, set())._replace(words=path_words(_fields(rules), key))
    return Setting(
        Order.RULE,
        lambda now: [inside(now.rules, key)[0]],
        lambda now, value: now._replace(rules=inside(now.rules, key)[1](value)),
        path_words(_fields(rules), key),
    )
