"""Finds the things on a sheet that a build search can vary, such as a level, a flag or one entry of a mapping."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, get_args, get_origin

from workbench.core.building.catalogue import Catalogue
from workbench.core.building.levels import at_level, has_levels, level_line
from workbench.core.code.watchdog import designers_code
from workbench.core.errors import BadInput, RuleError, folded, match, quoted
from workbench.core.fields import Declared
from workbench.core.model import by_name, fields_of
from workbench.core.picks.pick_fields import Option, pick_fields
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules
from workbench.core.sheet import Character
from workbench.core.story import named

MOST_DIALS = 1_000


@dataclass(frozen=True)
class BuildVariable:
    """One variable of a sheet. With a `key`, it is one entry of a mapping or list, and absent at its first value."""

    field: Declared
    values: tuple[Any, ...]
    is_number: bool = False
    key: str = ""
    raw_key: Any = None  # where the mapping's own key is not text, as with spell slots by their level

    @property
    def name(self) -> str:
        return self.key or self.field.name if self.raw_key is None else f"{self.field.name} {self.key}"

    @property
    def is_pick(self) -> bool:
        """Whether it is one entry of a list, which a sheet has or lacks."""
        return bool(self.key) and self.values == (False, True)

    def __hash__(self) -> int:
        return hash((self.field.name, self.key))

    def of(self, sheet: Character) -> Any:
        """Return this variable's value on a sheet."""
        held = getattr(sheet, self.field.name)
        if not self.key:
            return held
        if isinstance(held, dict):
            return next((held[key] for key in held if folded(str(key)) == folded(self.key)), self.values[0])
        return any(
            folded(each.name) == folded(self.key) for each in pick_fields(type(sheet))[self.field.name].held(held)
        )

    def turned(self, sheet: Character, value: Any) -> Character:
        """Return a copy of the sheet with this variable set to `value`."""
        held = getattr(sheet, name := self.field.name)
        if self.key and isinstance(held, dict):
            others = {key: each for key, each in held.items() if folded(str(key)) != folded(self.key)}
            if value != self.values[0]:
                others[self.key if self.raw_key is None else self.raw_key] = value
            value = dict(sorted(others.items(), key=lambda each: str(each[0])))
        elif self.key:
            field, option = pick_fields(type(sheet))[name], Option(name, self.key)
            entries = field.added(held, option, sheet) if value else field.removed(held, option)
            # One order, so that the same picks always make the same sheet.
            value = sorted(entries, key=lambda each: each["name"] if isinstance(each, dict) else named(each))
        return _in_step(sheet, {name: value})


def chosen_dials(book: Rulebook, rules: Rules, like: Character, also: object, hold: object) -> list[BuildVariable]:
    """Choose the levels, the flags, the tactic and whatever the game prices or limits, plus `also` and less `hold`."""
    fields = {name: field for name, field in fields_of(type(like)).items() if name != "name"}
    asked, held = (_named(what, given, list(fields)) for what, given in (("also", also), ("hold", hold)))
    catalogue = Catalogue(rules, book)
    dials = {name: list(_dials_of(field, catalogue, like)) for name, field in fields.items()}
    for name in asked:
        if name in held:
            raise BadInput(f"{name} is in both also and hold.")
        if not dials[name]:
            raise BadInput(f"The search cannot vary {name}: it is not a number, a flag or a pick from a list.")
    laden = like  # A sheet with some of everything, since one field may have a price only beside another.
    for dial in (dial for each in dials.values() for dial in each if dial.is_number and dial.values[1:]):
        with suppress(BadInput):
            laden = dial.turned(laden, dial.values[:5][-1])
    usual = {name for name, field in fields.items() if field.about.is_level or field.kind is bool} | {"tactic"}
    usual |= {name for name in fields if name not in usual and _is_priced(book, rules, dials[name], (like, laden))}
    usual |= {name for name in catalogue.fields(like) if name not in usual and _is_limited(catalogue, like, name)}
    # Rows that copy a varied number, as spells copy Magic, are what its points buy, so they vary even if free.
    usual |= {name for name, field in fields.items() if field.row and usual & {*_sources(field.row).values()}}
    found = [dial for name in fields if name in {*usual, *asked} - {*held} for dial in dials[name] if dial.values[1:]]
    if len(found) > MOST_DIALS:
        raise BadInput(f"The sheet has {len(found):,} things to vary, and the limit is {MOST_DIALS}. Use hold=[...].")
    return found


class Chosen(NamedTuple):
    """The variables that a search will use, and how they relate to the budget."""

    dials: list[BuildVariable]
    budget_setters: list[str]  # the names of the dials that are held because they change the points allowed
    may_change_budget: bool  # whether `also` named such a dial
    from_level: list[str]  # the names of the dials that are held because the game's `advance` sets them


def within_budget(book: Rulebook, rules: Rules, like: Character, dials: list[BuildVariable], also: object) -> Chosen:
    """Drop the dials with which a search would award itself points or levels, unless `also` names them."""
    asked = _named("also", also, list(fields_of(type(like))))
    setters = [dial for dial in dials if _changes_allowance(book, rules, dial, like)]
    fixed = [dial for dial in setters if dial.field.name not in asked]
    free = [dial for dial in dials if dial not in fixed]
    given = _set_by_level(book, rules, like, [dial for dial in free if dial.field.name not in asked])
    kept = [dial for dial in free if dial not in given]
    return Chosen(kept, [dial.name for dial in fixed], fixed != setters, [dial.name for dial in given])


def _set_by_level(book: Rulebook, rules: Rules, like: Character, dials: list[BuildVariable]) -> list[BuildVariable]:
    """List the sheet's level, and the numbers that come with it and that the budget does not sell."""
    if not has_levels(rules):
        return []
    line, found = level_line(rules, like, book), []
    level = getattr(like, line.name) if line else 1
    for dial in (dial for dial in dials if dial.is_number and not dial.key):
        with suppress(BadInput, RuleError):  # a sheet that makes no sense to the game
            ends = {dial.of(at_level(rules, dial.turned(like, dial.values[at]), level, book)) for at in (0, -1)}
            is_the_level = line is not None and dial.name == line.name
            if len(ends) == 1 and (is_the_level or not _is_priced(book, rules, [dial], [like])):
                found.append(dial)
    return found


def allowance(book: Rulebook, rules: Rules, sheet: Character) -> int:
    """Return the points that the game's budget allows this sheet, or 0 if it has none."""
    with designers_code():
        budget = book.budget(rules, sheet)
    return budget.total if budget else 0


def _changes_allowance(book: Rulebook, rules: Rules, dial: BuildVariable, like: Character) -> bool:
    for value in (dial.values[0], dial.values[-1]) if dial.is_number else dial.values:
        with suppress(BadInput, RuleError):  # a sheet that makes no sense to the game
            if allowance(book, rules, dial.turned(like, value)) != allowance(book, rules, like):
                return True
    return False


def _named(what: str, given: object, names: list[str]) -> list[str]:
    given = [given] if isinstance(given, str) else given
    if not isinstance(given, list | tuple | set) or not all(isinstance(each, str) for each in given):
        raise BadInput(f"{what} is {quoted(given)}, but must be a list of the sheet's fields, such as ['tactic'].")
    return [match("field of the sheet called", each, names) for each in given]


def _dials_of(field: Declared, catalogue: Catalogue, like: Character) -> Iterator[BuildVariable]:
    rules, picks = catalogue.rules, catalogue.fields(like).get(field.name)

    def rows(table: str) -> list[str]:
        return [row.name for row in getattr(rules, table)] if table else []

    (low, high), about, inner = field.bounds, field.about, get_args(field.kind)
    if field.name == "tactic":
        yield BuildVariable(field, tuple(rules.tactics))
    elif field.kind is bool or field.choices:
        yield BuildVariable(field, field.choices or (False, True))
    elif about.steps:
        yield BuildVariable(field, about.steps, True)
    elif field.kind is int:
        yield BuildVariable(
            field, tuple(range(low if about.low is not None else min(0, getattr(like, field.name)), high + 1)), True
        )
    elif get_origin(field.kind) is dict:
        for key in rows(about.keys) or getattr(like, field.name):
            raw = None if isinstance(key, str) else key
            if inner[1] is int:
                yield BuildVariable(field, (0, *range(max(1, low), high + 1)), True, str(key), raw)
            elif about.table:
                yield BuildVariable(field, (None, *rows(about.table)), False, str(key), raw)
    elif picks and picks.shape in ("list", "rows"):
        yield from (BuildVariable(field, (False, True), False, key) for key in catalogue.names(picks))
    elif picks and picks.shape == "single":
        yield BuildVariable(field, (*([None] if type(None) in inner else []), *rows(about.table)))


def _is_priced(book: Rulebook, rules: Rules, dials: Sequence[BuildVariable], sheets: Sequence[Character]) -> bool:
    """Return whether changing any of these variables changes the budget of any of these sheets."""

    def cost(sheet: Character) -> object:
        with designers_code():
            return book.budget(rules, sheet)

    for sheet in sheets:
        for dial in dials:
            for value in (dial.values[0], dial.values[-1]) if dial.is_number else dial.values:
                with suppress(BadInput, RuleError):  # a sheet that makes no sense to the game
                    if cost(dial.turned(sheet, value)) != cost(sheet):
                        return True
    return False


def _is_limited(catalogue: Catalogue, like: Character, name: str) -> bool:
    """Return whether a field holds several picks, of which the game does not let a sheet have all."""
    field = catalogue.fields(like)[name]
    if field.shape not in ("list", "levels", "rows"):
        return False
    about = field.declared.about
    if about.most is not None or about.points is not None:
        return True
    return bool(catalogue.why_barred(like, *catalogue.options(like, name), with_budget=False))


# A list of rows that each pick from a table, such as spells that copy a power at the level of the sheet's Magic


def _sources(row: Any) -> dict[str, str]:
    """Map each field of a row that copies a number from the sheet to the name of that number."""
    return {name: field.about.starts_as for name, field in fields_of(row).items() if field.about.starts_as}


def _followers(row: Any, values: dict[str, Any]) -> dict[str, int]:
    """Return the values that a row copies from a sheet with these values, clamped to the row's ranges."""
    bounds = {name: fields_of(row)[name].bounds for name in _sources(row)}
    return {name: max(bounds[name][0], min(bounds[name][1], values[each])) for name, each in _sources(row).items()}


def _in_step(sheet: Character, changes: dict[str, Any]) -> Character:
    """Apply changes to a sheet, and update any rows that copy a changed number."""
    values = by_name(sheet) | changes
    for name, field in fields_of(type(sheet)).items():
        if field.row and changes.keys() & {*_sources(field.row).values()}:
            changes = changes | {name: [each.replace(**_followers(field.row, values)) for each in values[name]]}
    return sheet.replace(**changes)
