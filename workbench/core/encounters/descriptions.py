"""Reads sides that are described in words, such as "Rebel, Hacker v 3 Guard"."""

import re

from workbench.core.errors import folded
from workbench.core.game import Roster
from workbench.core.names import check_count
from workbench.core.sheet import Character


def described_sides(words: str, roster: Roster) -> list[list[Character]]:
    return [described_side(side, roster) for side in re.split(r"\s+(?:v|[vV][sS]|versus)\.?\s+", words)]


def described_side(words: str, roster: Roster) -> list[Character]:
    """Reads names with commas between them. One name may have a comma of its own, as in "Dragon, red"."""
    names = set(map(folded, roster))
    counted = _counted(words.strip(), names)
    parts = [counted] if folded(counted[1]) in names else [_counted(each.strip(), names) for each in words.split(",")]
    check_count(sum(count for count, _ in parts))
    return [roster[name] for count, name in parts for _ in range(count)]


def _counted(words: str, names: set[str]) -> tuple[int, str]:
    found = re.fullmatch(r"([1-9]\d{0,8})\s*(?:[x×*]\s+|×|\s)(.+)", words)
    return (int(found[1]), found[2]) if found and folded(words) not in names else (1, words)
