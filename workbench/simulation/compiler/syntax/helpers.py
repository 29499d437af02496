"""Implements sorting, slicing, summoning and the like in Python that compiles.

These functions are translated, and never run. What one raises becomes the reason for handing the fight back.
"""

from collections import Counter
from typing import Any

from workbench.core.figures.keys import STATE, VALUE


def sliced(items: Any, start: int | None, stop: int | None, step: int) -> list[Any]:
    count = len(items)
    low, high = (0, count) if step > 0 else (-1, count - 1)
    first, last = (low, high) if step > 0 else (high, low)
    if start is not None:
        first = max(low, min(high, start + count if start < 0 else start))
    if stop is not None:
        last = max(low, min(high, stop + count if stop < 0 else stop))
    return [items[at] for at in range(first, last, step)]


def sort(items: list[Any], keys: list[Any], reverse: bool) -> None:
    """Does a stable insertion sort, in either direction."""
    for end in range(1, len(items)):
        for at in range(end, 0, -1):
            if not (keys[at - 1] < keys[at] if reverse else keys[at] < keys[at - 1]):
                break
            items[at - 1], items[at] = items[at], items[at - 1]
            keys[at - 1], keys[at] = keys[at], keys[at - 1]


def pop(items: list[Any], at: int) -> Any:
    found = items[at]
    for place in range(at + len(items) if at < 0 else at, len(items) - 1):
        items[place] = items[place + 1]
    items.pop()
    return found


def count(items: Any, wanted: Any) -> int:
    return sum(1 for item in items if item == wanted)


def index(items: Any, wanted: Any) -> int:
    return next(at for at, item in enumerate(items) if item == wanted)


def remove(items: list[Any], wanted: Any) -> None:
    pop(items, index(items, wanted))


def move_last(items: list[Any], to: int) -> None:
    """Finishes `insert`, for an item that has been appended."""
    last = len(items) - 1
    for at in range(last, max(0, to + last) if to < 0 else to, -1):
        items[at - 1], items[at] = items[at], items[at - 1]


def set_slice(items: list[Any], start: int | None, stop: int | None, new: Any) -> None:
    head = items[: start or 0]
    whole = [*head, *new, *items[max(len(head), len(items[:stop])) :]]
    items.clear()
    items.extend(whole)


def rotate(items: list[Any], places: int) -> None:
    for _ in range(places % len(items) if items else 0):
        move_last(items, 0)


def note_copied(met: list[int], address: int) -> None:
    if address in met:
        raise RuntimeError("makes a deep copy of something that holds one list, dict or object twice")
    met.append(address)


def is_in_range(number: int, start: int, stop: int, step: int) -> bool:
    return (start <= number < stop if step > 0 else stop < number <= start) and (number - start) % step == 0


def most_common(counts: Any, most: int | None = None) -> list[Any]:
    pairs = sorted(counts.items(), key=lambda pair: pair[1], reverse=True)
    return pairs if most is None else pairs[: max(0, most)]


def counters_combined(left: Any, right: Any, sign: int) -> Any:
    """Adds or subtracts Counters, which keeps only the counts that are above 0."""
    found: Any = Counter()
    for key, count in left.items():
        if count + sign * right[key] > 0:
            found[key] = count + sign * right[key]
    for key, count in right.items():
        if key not in left and sign * count > 0:
            found[key] = sign * count
    return found


def counter_changed(counts: Any, other: Any, sign: int) -> Any:
    for key, count in other.items():
        counts[key] += sign * count
    for key in [key for key in counts if counts[key] <= 0]:
        del counts[key]
    return counts


def total(counts: Any) -> Any:
    return sum(counts.values())


def choose(suggested: str, options: dict[str, Any]) -> str:
    return suggested if options[suggested] else next(name for name in options if options[name])


def count_allowed(options: dict[str, Any]) -> int:
    return sum(1 for allowed in options.values() if allowed)


def newcomer(fighters: list[Any], roll_call: list[str], spares: list[tuple[str, Any]], name: str, side: int) -> Any:
    if side < 0 or len(fighters) != len(roll_call):
        raise RuntimeError("brings someone in after changing who is there")
    for at in range(len(fighters)):
        if fighters[at].name != roll_call[at]:
            raise RuntimeError("brings someone in after changing a name")
    for at in range(len(spares)):
        if spares[at][0] == name:
            fighter = spares.pop(at)[1]
            fighter.side, fighter.seat = side, len(fighters)
            roll_call.append(fighter.name)
            return fighter
    raise RuntimeError("brings in more fighters than compiled code has ready")


def row_called(table: Any, name: str) -> Any:
    for fighter in table.fighters:
        if name and fighter.name == name:
            return fighter._figures_row
    return -1


def count_uses(table: Any, row: int, name: str, counters: Any) -> None:
    for part in counters.names:
        table._count(row, VALUE, name, part, counters[part])


def count_conditions(table: Any, row: int, name: str, conditions: Any) -> None:
    for each in conditions.names:
        table._count(row, STATE, name, each, 1)
