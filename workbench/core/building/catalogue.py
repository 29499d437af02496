"""Lists what a sheet can pick, with each pick's cost, its prerequisites and the reasons why it is barred."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import get_args

from workbench.core.code.watchdog import designers_code
from workbench.core.errors import BadInput, RuleError, folded
from workbench.core.model import Row, bare_type
from workbench.core.picks.pick import Pick
from workbench.core.picks.pick_fields import Option, PickField, pick_fields
from workbench.core.picks.requirements import Requirements
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules, pinned
from workbench.core.sheet import Character, Sheet
from workbench.core.views import Budget

LONGEST_CHAIN = 8  # of prerequisites that only the game's `review` knows


class Catalogue:
    """Answers questions about picks under one set of rules, for any of the game's sheets. Make one and keep it."""

    def __init__(self, rules: Rules, book: Rulebook | None = None) -> None:
        self.book = book or Rulebook(rules)
        self.rules = pinned(rules, self.book.snapshot)
        self.requirements = Requirements(self.rules)

    # What there is to pick

    def fields(self, sheet: Character) -> dict[str, PickField]:
        """Return the sheet's fields that have something to pick, by name."""
        return {name: each for name, each in pick_fields(type(sheet)).items() if self.names(each)}

    def names(self, field: PickField) -> list[str]:
        """List the names that a field can hold. For a plain list of text, they are those that the roster uses."""
        if field.table:
            return [row.name for row in self.requirements.rows.get(field.table, {}).values()]
        if choices := _choices(field):
            return choices
        roster: Iterable[Character] = self.book.game.roster.values()
        sheets = [each for each in roster if field.name in pick_fields(type(each))]
        return list(dict.fromkeys(one.name for each in sheets for one in field.held(getattr(each, field.name))))

    def is_from_roster(self, field: PickField) -> bool:
        """Say whether `names` comes from the roster, and so may lack picks that none of its characters has."""
        return not field.table and not _choices(field)

    def options(self, sheet: Character, field: str | None = None) -> list[Option]:
        """List everything that one field, or every field, could hold, whether it is held, barred or neither."""
        found = []
        for each in self.fields(sheet).values():
            if field in (None, each.name):
                hosts = self._hosts(sheet, each) if each.shape == "attached" else [""]
                found += [Option(each.name, name, on) for on in hosts for name in self.names(each)]
        return found

    def held(self, sheet: Character, field: str | None = None) -> list[Option]:
        """List what the sheet holds, spelled as the tables spell it, so that each equals one of `options`."""
        found = []
        for option, row in self.requirements.held(sheet):
            if field in (None, option.field):
                hosts = self.requirements.rows.get(_field(sheet, option).declared.about.keys, {})
                host = hosts.get(folded(option.on))
                found.append(
                    replace(option, name=row.name if row else option.name, on=host.name if host else option.on)
                )
        return found

    def row(self, sheet: Character, option: Option) -> Row | None:
        return self.requirements.row(_field(sheet, option), option.name)

    def _hosts(self, sheet: Character, field: PickField) -> list[str]:
        """List what an attached pick can go on: the rows that the sheet holds, or all if no field holds any."""
        table = field.declared.about.keys
        holders = [each.name for each in pick_fields(type(sheet)).values() if each.table == table and not each.column]
        if not holders:
            return [row.name for row in self.requirements.rows.get(table, {}).values()]
        return list(dict.fromkeys(each.name for each in self.held(sheet) if each.field in holders))

    # Changing a sheet

    def with_picks(self, sheet: Sheet, *options: Option) -> Sheet:
        """Return the sheet with these picks, legal or not. It raises BadInput if the sheet's class refuses them."""
        changes: dict[str, object] = {}
        for option in options:
            value = changes.get(option.field, getattr(sheet, option.field))
            changes[option.field] = _field(sheet, option).added(value, option, sheet)
        return sheet.replace(**changes)

    def without(self, sheet: Sheet, *options: Option) -> Sheet:
        """Return the sheet without these picks, and without whatever was attached to them."""
        for option in options:
            field = _field(sheet, option)
            sheet = sheet.replace(**{field.name: field.removed(getattr(sheet, field.name), option)})
            for each in self.held(sheet):
                is_on_it = each.on and folded(each.on) == folded(option.name)
                if is_on_it and each.on not in self._hosts(sheet, _field(sheet, each)):
                    sheet = self.without(sheet, each)
        return sheet

    # Costs

    def budget(self, sheet: Character) -> Budget | None:
        with designers_code():
            return self.book.budget(self.rules, self.book.snapshot.adopt(sheet))

    def cost(self, sheet: Character, *options: Option) -> int:
        """Return what these picks add to the sheet's cost, compared with the same sheet without them.

        That is what they add to the game's budget. In a field with `points`, or in a game with no budget, it is the
        rows' own `cost`, where a row that is not a `Pick` counts as 1.
        """
        bare = self.without(sheet, *options)
        levels = {each: each.level for each in self.held(sheet)}
        options = tuple(replace(each, level=levels.get(each)) if each.level is None else each for each in options)
        full = self.with_picks(bare, *options)
        before, after = self.budget(bare), self.budget(full)
        total = after.spent - before.spent if before and after else 0
        for field in {each.field: _field(sheet, each) for each in options}.values():
            if not after or (field.declared.about.points is not None and not total):
                empty = field.shape == "single"
                total += self.requirements.spent(full, field) - (0 if empty else self.requirements.spent(bare, field))
        return total

    # Legality

    def faults(self, sheet: Character, *, with_budget: bool = True) -> list[str]:
        """Return the reasons why a sheet is illegal. An error in the game's own code is one such reason."""
        try:
            judge = self.book.remarks if with_budget else self.book.reviewed
            return [each.text for each in judge(self.rules, sheet) if each.weight == "illegal"]
        except (BadInput, RuleError) as cause:
            return [f"Its sheet cannot be checked: {cause}"]

    def why_barred(self, sheet: Character, *options: Option, with_budget: bool = True) -> list[str]:
        """Return the faults that adding these picks would bring. There are none if the sheet may take them."""
        try:
            changed = self.with_picks(sheet, *options)
        except BadInput as cause:
            return [str(cause)]
        known = self.faults(sheet, with_budget=False)
        found = [each for each in self.faults(changed, with_budget=False) if each not in known]
        with suppress(BadInput, RuleError):  # which is already among the faults
            before, after = (self.budget(sheet), self.budget(changed)) if with_budget else (None, None)
            if before and after and (over := after.spent - after.total) > max(0, before.spent - before.total):
                found.append(f"It would put the sheet {over} over the {after.total} {after.unit} allowed.")
        return found

    def prerequisites(self, sheet: Character, option: Option) -> list[Option]:
        """List the other picks that the sheet must add in order to take this one, with the earliest in a chain first.

        They come from its `needs`, and from trying picks against the game's `review`. A need that no pick can meet,
        such as a level, is left out, so ask `why_barred` about the whole bundle.
        """
        needed = self._declared_prerequisites(sheet, option, [option])
        with suppress(BadInput, RuleError):
            needed = [*self._reviewed_prerequisites(sheet, [*needed, option]), *needed]
        return needed

    def _declared_prerequisites(self, sheet: Character, option: Option, seen: Sequence[Option]) -> list[Option]:
        pick, found = self.row(sheet, option), list[Option]()
        for need in pick.needs if isinstance(pick, Pick) else ():
            with suppress(BadInput):  # `why_barred` reports a need that cannot be read
                so_far = self.with_picks(sheet, *found)
                if isinstance(pick, Pick) and need in self.requirements.unmet(so_far, pick):
                    ways = [each for each in self._ways_to_meet(so_far, option, need) if each not in seen]
                    chains = [[*self._declared_prerequisites(so_far, each, [*seen, each]), each] for each in ways]
                    found += min(chains, key=lambda each: (bool(self.why_barred(so_far, *each)), len(each)), default=[])
        return found

    def _ways_to_meet(self, sheet: Character, option: Option, need: str) -> Iterable[Option]:
        """Yield the picks that would each meet a need. None takes the place of a pick that the sheet has."""
        fields = sorted(pick_fields(type(sheet)).values(), key=lambda each: each.name != option.field)
        roomy = [each for each in fields if each.shape != "attached"]
        roomy = [each for each in roomy if each.shape != "single" or not getattr(sheet, each.name)]
        for term in self.requirements.terms(type(sheet), need):
            if field := next((each for each in roomy if term.pick and self.requirements.row(each, term.pick)), None):
                yield Option(field.name, term.pick, level=term.value)

    def _reviewed_prerequisites(self, sheet: Character, bundle: list[Option]) -> list[Option]:
        """Find picks that end `review`'s objections to a bundle, by bisecting the list of all the others."""

        def objections(options: Sequence[Option]) -> set[str]:
            changed = self.book.snapshot.adopt(self.with_picks(sheet, *options))
            with designers_code():
                return {each.text for each in self.book.review(self.rules, changed) if each.weight == "illegal"}

        known, found = objections([]), list[Option]()
        while (new := objections([*bundle, *found]) - known) and len(found) < LONGEST_CHAIN:
            taken = {*self.held(sheet), *bundle, *found}
            others = [each for each in self.options(sheet) if each not in taken]
            others = [each for each in others if _field(sheet, each).shape in ("list", "levels")]
            at = bisect_left(
                range(len(others)), True, key=lambda last: not new <= objections([*bundle, *found, *others[: last + 1]])
            )
            if at == len(others):
                break
            found.insert(0, others[at])
        return [] if new else found


def _field(sheet: Character, option: Option) -> PickField:
    return pick_fields(type(sheet))[option.field]


def _choices(field: PickField) -> list[str]:
    return list(get_args(bare_type(get_args(bare_type(field.declared.kind))[0])))
