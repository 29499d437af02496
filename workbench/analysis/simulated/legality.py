"""Asks a game's `review` and `budget` whether a sheet is legal, and which value of a level comes next."""

from collections.abc import Iterable
from contextlib import suppress

from workbench.core.errors import BadInput, RuleError
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules
from workbench.core.sheet import Character


def faults_of(book: Rulebook, rules: Rules, sheet: Character) -> list[str]:
    """Return the reasons why a sheet is illegal, which include going over its budget."""
    try:
        return [each.text for each in book.remarks(rules, sheet) if each.weight == "illegal"]
    except (BadInput, RuleError) as cause:
        return [f"Its sheet cannot be checked: {cause}"]


def first_allowed(book: Rulebook, rules: Rules, sheet: Character, changed: Iterable[Character]) -> Character | None:
    """Return the first changed sheet to which `review` objects no more than to `sheet`, whatever it costs."""

    def objections(each: Character) -> float:
        with suppress(BadInput, RuleError):
            return sum(remark.weight == "illegal" for remark in book.reviewed(rules, each))
        return float("inf")

    usual = objections(sheet)
    return next((each for each in changed if objections(each) <= usual), None)
