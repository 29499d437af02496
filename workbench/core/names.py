"""Telling fighters of the same name apart, and how many of them there may be."""

from collections import Counter
from collections.abc import Iterable, Sequence

from workbench.core.errors import BadInput

MOST_FIGHTERS = 200


def check_count(count: int) -> None:
    if count > MOST_FIGHTERS:
        raise BadInput(f"A fight holds at most {MOST_FIGHTERS} fighters, and this one would have {count:,}.")


def distinct(names: Sequence[str], taken: Iterable[str] = ()) -> list[str]:
    """Number the names that repeat, passing over any number that is somebody's real name."""
    taken = set(taken)
    counts = Counter([*names, *taken])
    used = {*names, *taken}
    result = []
    for name in names:
        if counts[name] > 1:
            number = 2 if name in taken else 1
            while f"{name} {number}" in used:
                number += 1
            name = f"{name} {number}"
            used.add(name)
        result.append(name)
    return result


def next_name(name: str, taken: Sequence[str]) -> str:
    """For a newcomer: "Guard 3" after "Guard 1" and "Guard 2"."""
    is_numbered = any(each.startswith(f"{name} ") and each[len(name) :].strip().isdigit() for each in taken)
    return distinct([name], [*taken, *[name] * is_numbered])[0]
