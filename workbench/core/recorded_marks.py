"""Matches the fingerprints in a saved file, whichever release wrote it, against the code that is loaded now."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from workbench.core.code.house_rules import HouseRules, NeedsHouseRules, Stock
from workbench.core.code.isolation.snapshot import Code
from workbench.core.legacy import marks_1, marks_2


def needed_house_rules(
    offered: Sequence[tuple[Stock, HouseRules]], needed: Mapping[str, str], argument: str
) -> HouseRules:
    """Gathers just the house rules that a file names, taking each from the first offer that has it as recorded.

    `argument` is how the file's reader is given house rules, for the error that is raised if any is missing.
    """
    found, missing = HouseRules(), dict(needed)
    for stock, house in offered:
        marks = house.marks(stock) if missing else {}
        names = [name for name in marks if name in missing and _matches(stock, house, name, marks, str(missing[name]))]
        found = found.joined(house, names)
        missing = {name: mark for name, mark in missing.items() if name not in names}
    if missing:
        raise NeedsHouseRules.naming(missing, argument)
    return found


def _matches(stock: Stock, house: HouseRules, name: str, marks: Mapping[str, str], recorded: str) -> bool:
    if name in house.added and recorded.startswith(marks_1.LETTER):
        return recorded in marks_1.house_rule_marks(house.added[name], stock.roots)
    if name in house.added and recorded.startswith(marks_2.LETTER):
        return recorded == marks_2.house_rule_mark(house.added[name], stock)
    return marks[name] == recorded


@lru_cache(maxsize=16)
def released_code_mark(code: Code) -> tuple[str, bool]:
    """Returns the mark that the second release gave this code, and whether it found some that it could not see."""
    return marks_2.code_mark(code.stock, code.house, code.rest)
