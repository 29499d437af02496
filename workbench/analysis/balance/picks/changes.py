"""Makes the two legal sheets whose difference is a pick's worth: one without the pick, and one with it."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from workbench.analysis.player_words import spoken
from workbench.analysis.simulated.legality import first_allowed
from workbench.core.building.catalogue import Catalogue
from workbench.core.errors import BadInput, RuleError
from workbench.core.model import fields_of, is_optional
from workbench.core.picks.pick_fields import Option, pick_fields
from workbench.core.sheet import Character, levels

MOST_FOR_ATTRIBUTES = 4  # picks, for which attributes are lowered to make room
STAKE = 4  # a pick with levels is valued at what one part in this many of the budget buys


class Change(NamedTuple):
    """`full` is `bare` with the picks and with their prerequisites, which are `needs`. `dropped` made room for them."""

    bare: Character
    full: Character
    needs: tuple[Option, ...]
    dropped: tuple[Option, ...]


def key_of(sheet: Character) -> Hashable:
    return repr(vars(sheet))


class Changes:
    """Changes one sheet. No sheet that it makes has a fault that the given one does not have."""

    def __init__(self, catalogue: Catalogue, sheet: Character) -> None:
        self.catalogue, self.sheet = catalogue, sheet
        self.fields, self.held = pick_fields(type(sheet)), catalogue.held(sheet)
        self._faults = set(catalogue.faults(sheet, with_budget=False))
        self._overspent = self._overspending(sheet)
        self._needs: dict[Option, list[Option]] = {}
        self._all_needs: dict[Option, list[Option]] = {}
        self._lower: dict[Hashable, tuple[str, Character] | None] = {}
        self._smaller: dict[tuple[Hashable, Option], Character | None] = {}

    def slot(self, option: Option) -> Hashable:
        """Name the place that a pick fills, if only one pick can be there. Otherwise give None."""
        return (option.field, option.on) if self.fields[option.field].shape in ("single", "attached") else None

    def is_swap(self, option: Option) -> bool:
        """Say whether a pick can only replace another, since its place may not be empty."""
        field = self.fields[option.field]
        return field.shape == "single" and not is_optional(field.declared.kind)

    def options(self, field: str) -> list[Option]:
        """List a field's picks. Those with levels get the level that is held, or else what an equal stake buys."""
        options = self.catalogue.options(self.sheet, field)
        if self.fields[field].shape != "levels" or not options:
            return options
        held, steps = {each: each for each in self.held}, self.fields[field].levels
        budget = self.catalogue.budget(self.sheet)
        stake = max(budget.total // STAKE if budget else 0, *(self._price(each, steps[0]) for each in options))
        return [held.get(each) or self._bought(each, steps, stake) for each in options]

    def _price(self, option: Option, level: int) -> int:
        with suppress(BadInput, RuleError):  # and then it is reported as barred
            return self.catalogue.cost(self.sheet, replace(option, level=level))
        return 0

    def _bought(self, option: Option, steps: range, stake: int) -> Option:
        first = self._price(option, steps[0])
        dearer = takewhile(lambda level: first < self._price(option, level) <= stake, steps[1:])
        allowed = (level for level in reversed([*dearer]) if self.adding([replace(option, level=level)]))
        return replace(option, level=next(allowed, steps[0]))

    def needs(self, option: Option) -> list[Option]:
        if option not in self._needs:
            self._needs[option] = [] if option in self.held else self.catalogue.prerequisites(self.sheet, option)
        return self._needs[option]

    def alone(self, option: Option) -> Change | None:
        """Return the change that shows a pick's whole worth. For a weapon, that is from empty hands to holding it."""
        slot = None if self.is_swap(option) else self.slot(option)
        present = [each for each in self.held if slot and self.slot(each) == slot]
        return (self.adding([option], present) if present else None) or self.adding([option])

    def adding(self, options: Sequence[Option], removing: Sequence[Option] = ()) -> Change | None:
        """Return the change that adds these picks, dropping as few others as it must, or None if it cannot be done."""
        needs = tuple(dict.fromkeys(need for each in options for need in self.needs(each) if need not in options))
        absent = [*removing, *(each for each in options if each in self.held and not self.is_swap(each))]

        def change_of(sheet: Character) -> Change | None:
            bare = self._without(sheet, absent) if absent else sheet
            full = bare and self._with(bare, [*needs, *options])
            return Change(bare, full, needs, ()) if bare and full else None

        if change := change_of(self.sheet):
            return change
        dropped: dict[Option, None] = {}
        for option, sheet in self._ever_smaller([*absent, *needs, *options]):
            dropped[option] = None
            if change := change_of(sheet):
                # What was dropped earlier may not have been in the way.
                for earlier in [each for each in reversed(dropped) if each != option and each in self.held]:
                    if (restored := self._with(sheet, [earlier])) and (better := change_of(restored)):
                        sheet, change = restored, better
                        del dropped[earlier]
                return change._replace(dropped=tuple(dropped))
        return None

    def cost(self, option: Option, change: Change) -> int:
        """Return the price of a pick with its prerequisites. Where only their number is limited, it is that number."""
        is_counted = self.fields[option.field].declared.about.most is not None
        places = 1 + len(change.needs) if is_counted else 0
        return self.catalogue.cost(change.bare, *change.needs, option) or places

    def corners(self, first: Option, second: Option) -> list[Character] | None:
        """Return the sheets with neither pick, each and both. All have the prerequisites, which so get no credit."""
        if not (change := self.adding([first, second])):
            return None
        found = [self._with(change.bare, [*change.needs, *some]) for some in ([], [first], [second])]
        legal = [each for each in found if each]
        return [*legal, change.full] if len(legal) == len(found) else None

    def why_barred(self, option: Option) -> str:
        if option in self.held:
            return "The sheet is illegal without it."
        return " ".join(self.catalogue.why_barred(self.sheet, *self.needs(option), option))

    def _with(self, sheet: Character, options: Sequence[Option]) -> Character | None:
        with suppress(BadInput, RuleError):
            changed = self.catalogue.with_picks(sheet, *options)
            return changed if self._is_allowed(changed) else None
        return None

    def _is_allowed(self, sheet: Character) -> bool:
        is_affordable = self._overspending(sheet) <= self._overspent
        return is_affordable and self._faults.issuperset(self.catalogue.faults(sheet, with_budget=False))

    def _overspending(self, sheet: Character) -> int:
        budget = self.catalogue.budget(sheet)
        return max(0, budget.spent - budget.total) if budget else 0

    def _without(self, sheet: Character, options: Sequence[Option]) -> Character | None:
        with suppress(BadInput, RuleError):
            bare = self.catalogue.without(sheet, *options)
            return bare if self._is_allowed(bare) else None
        return None

    def _ever_smaller(self, options: Sequence[Option]) -> Iterator[tuple[Option, Character]]:
        """Make room for some picks a step at a time, and yield what was given up with the sheet that is left.

        The latest pick in their own field goes first. Attributes go last, and only while the budget is in the way.
        """
        spare = [each for each in reversed(self.held) if each not in options and not self.is_swap(each)]
        needed = {need for each in options for need in self._every_need(each)} if spare else set()
        spare.sort(key=lambda each: (each.field != options[-1].field, bool(self.slot(each))))
        sheet = self.sheet
        for option in spare * 2:  # twice, as one may hold up another
            while smaller := self._one_less(sheet, option):
                if option in needed and option not in self.catalogue.held(smaller):
                    break
                yield option, (sheet := smaller)
        while len(options) <= MOST_FOR_ATTRIBUTES and self._cannot_afford(sheet, options):
            if not (lowered := self._lowered(sheet)):
                break
            yield Option(lowered[0], spoken(lowered[0])), (sheet := lowered[1])

    def _cannot_afford(self, sheet: Character, options: Sequence[Option]) -> bool:
        with suppress(BadInput, RuleError):
            return self._overspending(self.catalogue.with_picks(sheet, *options)) > self._overspent
        return False

    def _lowered(self, sheet: Character) -> tuple[str, Character] | None:
        """Lower the highest attribute that frees some of the budget by one legal step, and return its name too."""
        if (key := key_of(sheet)) not in self._lower:
            self._lower[key], before = None, self.catalogue.budget(sheet)
            for name in sorted(levels(type(sheet)), key=lambda each: -getattr(sheet, each)):
                numbers = fields_of(type(sheet))[name].numbers
                below = reversed(numbers[: numbers.index(getattr(sheet, name))])
                changed = (sheet.replace(**{name: value}) for value in below)
                lower = first_allowed(self.catalogue.book, self.catalogue.rules, sheet, changed)
                after = lower and self.catalogue.budget(lower)
                if lower and before and after and after.spent < before.spent and after.total == before.total:
                    self._lower[key] = name, lower
                    break
        return self._lower[key]

    def _every_need(self, option: Option) -> list[Option]:
        """List the prerequisites of a pick as if the sheet had none of those that it holds."""
        if option not in self._all_needs:
            self._all_needs[option] = []
            with suppress(BadInput, RuleError):
                blank = self.catalogue.without(self.sheet, *(each for each in self.held if not self.is_swap(each)))
                self._all_needs[option] = self.catalogue.prerequisites(blank, option)
        return self._all_needs[option]

    def _one_less(self, sheet: Character, option: Option) -> Character | None:
        if (key := (key_of(sheet), option)) not in self._smaller:
            held = next((each for each in self.catalogue.held(sheet) if each == option), None)
            if held and held.level is not None and held.level > self.fields[held.field].levels[0]:
                self._smaller[key] = self._with(sheet, [replace(held, level=held.level - 1)])
            else:
                self._smaller[key] = self._without(sheet, [held]) if held else None
        return self._smaller[key]
