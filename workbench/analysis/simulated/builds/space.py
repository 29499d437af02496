"""Knows which builds are legal, and makes new ones from old without playing any fights."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache

from workbench.analysis.display.results import listed
from workbench.analysis.player_words import spoken
from workbench.analysis.simulated.builds.variables import BuildVariable, allowance, chosen_dials, within_budget
from workbench.analysis.simulated.caveats import joined
from workbench.analysis.simulated.legality import first_allowed
from workbench.core.building.catalogue import Catalogue
from workbench.core.errors import BadInput, folded, whole_number
from workbench.core.picks.pick import Pick
from workbench.core.picks.pick_fields import Option
from workbench.core.rules import Rules
from workbench.core.sheet import Character

MOST_SKIPPED = 10  # values in a row that the game's review forbids
MOST_REFUSALS = 20  # picks in a row that do not fit, after which a list is taken to be full
OBJECTION = 1_000  # points that one objection counts as, so that saving points never makes up for it
PRICED_AT = 10  # levels, at which discounts are compared


class BuildSpace:
    """The builds that differ from `like` only in `dials`. Those in `amounts` go up and down: numbers and picks."""

    def __init__(self, rules: Rules, like: Character, points: int | None, also: object, hold: object) -> None:
        self.rules, self.like, self.catalogue = rules, like, Catalogue(rules)
        self.book = book = self.catalogue.book
        rules = self.catalogue.rules  # which the rulebook need not copy for each sheet that it reviews
        chosen = within_budget(book, rules, like, chosen_dials(book, rules, like, also, hold), also)
        self.dials, self.budget_setters, self._from_level = chosen.dials, chosen.budget_setters, chosen.from_level
        # Fields may also raise the allowance only in combination, which holding them one at a time would miss.
        self._allowance = math.inf if chosen.may_change_budget else allowance(book, rules, like)
        self.amounts = [dial for dial in self.dials if dial.is_number or dial.is_pick]
        self.levels = [dial for dial in self.dials if dial.field.about.is_level]
        self._by_name = {(dial.field.name, folded(dial.key)): dial for dial in self.dials}
        self._lists = [*self.catalogue.fields(like).values()]
        self.spent, self.objections = cache(self._spent), cache(self._objections)
        self.discount, self.needed_by = cache(self._discount), cache(self._needed_by)
        self.blank = fullest = like
        for dial in self.dials:
            self.blank = dial.turned(self.blank, dial.values[0]) if dial.is_number or dial.key else self.blank
        for dial in self.levels:
            fullest = dial.turned(fullest, dial.values[-1])
        are_levels_free = self.spent(like) == self.spent(fullest)
        default = self.total(like if are_levels_free else fullest)
        self.is_capped_by_like = points is None and default < self.total(fullest)
        self.points = default if points is None else whole_number("points", points, 0, 10_000)
        if not self.dials:
            raise BadInput(joined(f"There is nothing to vary on {like.name}.", self.budget_note or _WHAT_VARIES))
        if not self.is_legal(self.blank):
            if not self.is_legal(like):
                why = " ".join(self.catalogue.faults(self.blank))
                raise BadInput(joined(f"There is no legal build like {like.name} to search.", why, self.budget_note))
            self.blank = self._emptied(like)  # the game asks for a least amount of something

    @property
    def budget_note(self) -> str:
        names, given = (listed(map(spoken, each)) for each in (self.budget_setters, self._from_level))
        return joined(
            names and f"The budget depends on {names}, which the search varies only if also=[...] names it.",
            given and f"The game's advance sets {given}; name any that a player chooses in also=[...].",
        )

    # Legality

    def total(self, sheet: Character) -> int:
        """Return the sum of the levels. One that has steps counts as the number of steps above its first."""
        return sum(
            dial.values.index(dial.of(sheet)) if dial.field.about.steps else dial.of(sheet) for dial in self.levels
        )

    def price(self, sheet: Character) -> float:
        """Return a number that rises with whatever a sheet uses up: its budget, its levels and its lists' points."""
        lists = sum(
            self.catalogue.requirements.spent(sheet, each) for each in self._lists if each.declared.about.points
        )
        return self.spent(sheet) + self.total(sheet) + lists

    def excess(self, sheet: Character) -> float:
        """Return how far a sheet is from being legal, which is 0 if it is."""
        return max(0, self.total(sheet) - self.points) + max(0, self.spent(sheet)) + OBJECTION * self.objections(sheet)

    def is_legal(self, sheet: Character) -> bool:
        return not self.excess(sheet)

    def _spent(self, sheet: Character) -> float:
        """Return the points spent beyond the budget, which is negative if some are left."""
        budget = self.catalogue.budget(sheet)
        return budget.spent - min(budget.total, self._allowance) if budget else 0

    def _objections(self, sheet: Character) -> int:
        return sum(each.weight == "illegal" for each in self.book.reviewed(self.catalogue.rules, sheet))

    # One change

    def turned(self, sheet: Character, dial: BuildVariable, value: object) -> Character | None:
        """Set a variable, legal or not, or return None if that changes nothing or the sheet's class refuses it.

        A new pick brings its prerequisites. Dropping an entry drops what is attached to it, such as a weakness.
        """
        with suppress(BadInput):
            changed = dial.turned(sheet, value)
            if dial.key and value == dial.values[0]:
                for other in self.attached_to(dial):
                    changed = other.turned(changed, other.values[0])
            elif dial in self.amounts and dial.key and self.objections(changed) > self.objections(sheet):
                changed = self._with_prerequisites(sheet, changed, dial)
            return changed if changed != sheet else None
        return None

    def stepped(self, sheet: Character, dial: BuildVariable, by: int) -> Character | None:
        """Move an amount up or down, as far as it goes. A number passes over values that `review` forbids."""
        now = dial.values.index(dial.of(sheet))
        if (at := min(max(now + by, 0), len(dial.values) - 1)) == now:
            return None
        nearest = self.turned(sheet, dial, dial.values[at])
        if not nearest or self.objections(nearest) <= self.objections(sheet):
            return nearest
        onward = dial.values[at :: 1 if by > 0 else -1][1:MOST_SKIPPED]
        further = (each for value in onward if (each := self.turned(sheet, dial, value)))
        return first_allowed(self.book, self.catalogue.rules, sheet, further) or nearest

    def attached_to(self, dial: BuildVariable) -> list[BuildVariable]:
        """List the variables that hang on an entry, as a weakness does on a power."""
        tables = {dial.field.about.keys, dial.field.about.table} - {""} if dial in self.amounts else set()
        found = (self._by_name.get((each.name, folded(dial.key))) for each in self._lists if each.shape == "attached")
        return [each for each in found if each and each.field.about.keys in tables]

    def _needed_by(self, dial: BuildVariable) -> list[BuildVariable]:
        """List the picks of a list that are prerequisites of this one."""
        if not dial.key or dial.field.name not in {each.name for each in self._lists}:
            return []
        needs = self.catalogue.prerequisites(self.blank, Option(dial.field.name, dial.key))
        found = (self._by_name.get((each.field, folded(each.name))) for each in needs)
        return [each for each in found if each and each.is_pick]

    def discounted(self, sheet: Character, dial: BuildVariable) -> Character:
        """Attach to an entry whatever makes it cheapest, if anything does."""
        for other, value in self.discount(dial):
            sheet = self.turned(sheet, other, value) or sheet
        return sheet

    def _discount(self, dial: BuildVariable) -> list[tuple[BuildVariable, object]]:
        found = []
        for other in self.attached_to(dial):
            laden = self.turned(self.blank, dial, dial.values[: PRICED_AT + 1][-1]) or self.blank
            prices = {value: self.spent(self.turned(laden, other, value) or laden) for value in other.values}
            if prices[cheapest := min(prices, key=prices.__getitem__)] < self.spent(laden):
                found.append((other, cheapest))
        return found

    def _with_prerequisites(self, sheet: Character, changed: Character, dial: BuildVariable) -> Character:
        if dial.field.name not in {each.name for each in self._lists}:
            return changed
        option, requirements = Option(dial.field.name, dial.key), self.catalogue.requirements
        for each in [*self.catalogue.prerequisites(sheet, option), option]:
            if other := self._by_name.get((each.field, folded(each.name))):
                changed = _at_least(changed, other, each.level or other.values[1])
            row = self.catalogue.row(sheet, each)
            for need in requirements.unmet(changed, row) if isinstance(row, Pick) else ():
                for term in requirements.terms(type(sheet), need)[:1]:
                    if (line := self._by_name.get((term.line, ""))) and line.is_number and isinstance(term.value, int):
                        changed = _at_least(changed, line, term.value)
        return changed

    # Paying and spending

    def paid(self, sheet: Character, payers: Sequence[BuildVariable], kept: BuildVariable | None) -> Character | None:
        """Lower the payers, in order, until the sheet is legal. Return None if it never is."""
        spared = {kept, *self.needed_by(kept)} if kept else set()
        payers = [dial for dial in payers if dial not in spared and dial.of(sheet) != dial.values[0]]
        while self.excess(sheet):
            start = sheet
            for dial in payers:
                while (over := self.excess(sheet)) and (lower := self._cheaper(sheet, dial, over)):
                    sheet = lower
            if sheet is start:
                # A list may be over a limit by more than one entry, so that dropping any one seems to be no help.
                rivals = (dial for dial in payers if kept and kept.key and dial.field is kept.field)
                if not (lower := next((each for dial in rivals if (each := self.stepped(sheet, dial, -1))), None)):
                    return None
                sheet = lower
        return sheet

    def _cheaper(self, sheet: Character, dial: BuildVariable, excess: float) -> Character | None:
        """Lower an amount by the least that brings the sheet nearer to legal. A discount can make one level free."""
        lowered = (self.stepped(sheet, dial, -by) for by in (1, 2))
        return next((each for each in lowered if each and self.excess(each) < excess), None)

    def spent_on(self, sheet: Character, buyers: Iterable[BuildVariable]) -> Character:
        """Raise each buyer in turn, as far as is legal."""
        refusals = 0
        for dial in buyers:
            if dial.is_pick and (refusals := refusals + 1) > MOST_REFUSALS:
                continue
            while (raised := self.stepped(sheet, dial, 1)) and self.is_legal(raised):
                sheet, refusals = raised, 0
        return sheet

    def _emptied(self, sheet: Character) -> Character:
        for dial in self.amounts:
            while (lower := self.stepped(sheet, dial, -1)) and self.is_legal(lower):
                sheet = lower
        return sheet


_WHAT_VARIES = (
    "The search varies levels, flags and whatever the game prices or limits. Name other fields in also=[...]."
)


def _at_least(sheet: Character, dial: BuildVariable, least: int) -> Character:
    enough = next((value for value in dial.values if value >= least), dial.values[-1])
    return dial.turned(sheet, enough) if dial.of(sheet) < enough else sheet
