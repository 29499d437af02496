"""A side's name in a sentence. Logs keep the shorter `side_name`, by which their matchups are grouped."""

from collections import Counter
from collections.abc import Sequence

from workbench.analysis.display.results import listed
from workbench.core.lineup import Entrant

Members = Sequence[Entrant]
MOST_NAMED = 6
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


def is_party(side: Members) -> bool:
    return len({each.sheet.name for each in side}) > 1


def head_counts(side: Members) -> list[str]:
    counts = Counter(each.sheet.name for each in side)
    return [name if count == 1 else f"{count} × {name}" for name, count in counts.items()]


def roll_call(side: Members) -> str:
    """Such as "Ogre, Archer and 3 × Goblin"."""
    parts, counts = head_counts(side), list(Counter(each.sheet.name for each in side).values())
    if len(parts) > MOST_NAMED:
        parts[MOST_NAMED - 1 :] = [f"{sum(counts[MOST_NAMED - 1 :])} more"]
    return listed(parts, MOST_NAMED)


def as_one(side: Members) -> str:
    """A name that takes a singular verb, and stays whole in a list."""
    return f"the side of {roll_call(side)}" if is_party(side) else roll_call(side)


def by_place(number: int) -> str:
    return f"the {ORDINALS[number]} side" if number < len(ORDINALS) else f"side {number + 1}"


def opening(text: str) -> str:
    """For the start of a sentence. A name keeps its own spelling."""
    return text[0].upper() + text[1:] if text.startswith(("the ", "side ")) else text
