"""Tells the picks that are had at the cost of others from free gear, which is meant to be unequal."""

from contextlib import suppress

from workbench.core.building.catalogue import Catalogue
from workbench.core.errors import BadInput, RuleError
from workbench.core.picks.pick import Pick
from workbench.core.sheet import Character


def priced_fields(catalogue: Catalogue, sheet: Character) -> list[str]:
    """List the fields in which one pick is had at the cost of another."""
    found = []
    for name, field in catalogue.fields(sheet).items():
        with suppress(BadInput, RuleError):
            options, about = catalogue.options(sheet, name), field.declared.about
            rows = [catalogue.row(sheet, each) for each in options]
            is_priced = catalogue.budget(sheet) and any(catalogue.cost(sheet, each) > 0 for each in options)
            is_talent = any(isinstance(each, Pick) for each in rows) or len(set(map(type, rows))) > 1
            is_limited = about.most is not None or about.points is not None
            if field.shape != "single" and not (is_priced or is_talent or is_limited):
                is_limited = bool(catalogue.why_barred(sheet, *options, with_budget=False))
            if field.shape != "attached" and (is_priced or is_talent or is_limited):
                found.append(name)
    return found


def free_gear(catalogue: Catalogue, sheet: Character) -> set[str]:
    """Name everything that a sheet can hold in its other fields."""
    priced = priced_fields(catalogue, sheet)
    return {each.name for each in catalogue.options(sheet) if each.field not in priced}
