"""Matches the fingerprints in older files against the code that is loaded now."""

from functools import lru_cache
from typing import Any

from workbench.core.code.house_rules import GameCode
from workbench.core.code.isolation.snapshot import CodeState
from workbench.core.legacy import marks_1, marks_2

# Code that we ship and have rearranged without changing any fight: its mark now, and the one that it was released with.
# Any further edit gives it a mark that is not listed, so its learned tactics are then rightly called out of date.
REARRANGED = {"cee1e2dcc7c": "cd67eee14eb"}
# Rules that such code has gained, by its released mark, each with the value under which nothing changes.
ADDED_RULES = {"cd67eee14eb": {"attribute_cap": 30, "boost_cap": 0}}


def had_mark(rule: Any, game_code: GameCode, recorded: str) -> bool:
    """Says whether an earlier release would have given this house rule the recorded mark."""
    if recorded.startswith(marks_1.LETTER):
        return recorded in marks_1.house_rule_marks(rule, game_code.roots)
    return recorded.startswith(marks_2.LETTER) and recorded == marks_2.house_rule_mark(rule, game_code)


@lru_cache(maxsize=16)
def released_code_mark(code: CodeState) -> tuple[str, bool]:
    """Returns the mark that the second release gave this code, and whether it found some that it could not see."""
    mark, has_unseen = marks_2.code_mark(code.game_code, code.house, code.rest)
    return REARRANGED.get(mark, mark), has_unseen


def released_values(released_mark: str, values: dict[str, Any]) -> dict[str, Any]:
    """Returns the values of a game's rules as the second release had them, unless a newer rule is in use."""
    added = ADDED_RULES.get(released_mark, {})
    return {name: value for name, value in values.items() if name not in added or value != added[name]}
