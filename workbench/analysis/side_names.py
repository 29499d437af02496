"""Names sides in sentences. Logs use the shorter `side_name`, by which their matchups are grouped."""

from collections import Counter
from collections.abc import Sequence

from workbench.analysis.display.results import listed
from workbench.analysis.estimates import counted
from workbench.core.lineup import Entrant, Lineup

Members = Sequence[Entrant]
MOST_NAMED = 6
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


def is_party(side: Members) -> bool:
    """Return whether a side has more than one kind of character."""
    return len(_counts(side)) > 1


def head_counts(side: Members | Sequence[str]) -> list[str]:
    return [name if count == 1 else f"{count} × {name}" for name, count in _counts(side).items()]


def roll_call(side: Members | Sequence[str]) -> str:
    """List a side's members, as in "Ogre, Archer and 3 × Goblin"."""
    parts, counts = head_counts(side), list(_counts(side).values())
    if len(parts) > MOST_NAMED:
        parts[MOST_NAMED - 1 :] = [f"{sum(counts[MOST_NAMED - 1 :])} more"]
    return listed(parts, MOST_NAMED)


def _counts(side: Members | Sequence[str]) -> Counter[str]:
    return Counter(each if isinstance(each, str) else each.sheet.name for each in side)


def as_one(side: Members) -> str:
    """Name a side so that it takes a singular verb and reads as one item in a list."""
    return f"the side of {roll_call(side)}" if is_party(side) else roll_call(side)


def by_place(number: int) -> str:
    return f"the {ORDINALS[number]} side" if number < len(ORDINALS) else f"side {number + 1}"


def opening(text: str) -> str:
    """Capitalise a phrase for the start of a sentence, unless it begins with someone's name."""
    return text[0].upper() + text[1:] if text.startswith(("the ", "side ")) else text


def outcome_of_side(lineup: Lineup, side: int) -> str:
    """Name the outcome in which a side wins, such as "Guard wins" or "Burglar and Lookout win"."""
    if lineup.adventure:
        return "The party is beaten" if side else "The party comes through"
    if not is_party(members := lineup.sides[side]):
        return f"{lineup.side_names[side]} wins"
    has_twin = sum(roll_call(each) == roll_call(members) for each in lineup.sides) > 1
    return f"{opening(by_place(side))} wins" if has_twin else f"{roll_call(members)} win"


def fight_word(lineup: Lineup) -> str:
    """Return "fight", or for a game that has no attack "scene" or "adventure"."""
    return "fight" if lineup.book.game.attack else "adventure" if lineup.adventure else "scene"


def unit_of(lineup: Lineup) -> str:
    return "adventure" if lineup.adventure else fight_word(lineup)


def fights_of(lineup: Lineup, count: int) -> str:
    return counted(count, unit_of(lineup))


def winners(lineup: Lineup, sides: Sequence[int]) -> str:
    """Return a sentence's subject and verb for one winning side, or for several that tie."""
    if len(sides) == 1:
        return outcome_of_side(lineup, sides[0])
    has_party = any(is_party(lineup.sides[side]) for side in sides)
    return opening(listed([by_place(side) if has_party else lineup.side_names[side] for side in sides])) + " each win"
