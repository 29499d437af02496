"""Implements library functions in Python that compiles. These are translated, and never run."""

from collections.abc import Iterator
from typing import Any


def bisect_left(items: Any, wanted: Any) -> int:
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if items[middle] < wanted else (low, middle)
    return low


def bisect_right(items: Any, wanted: Any) -> int:
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if wanted < items[middle] else (middle + 1, high)
    return low


def heappush(items: list[Any], item: Any) -> None:
    items.append(item)
    _rise(items, len(items) - 1, 0)


def heappop(items: list[Any]) -> Any:
    found = items.pop()
    if items:
        found, items[0] = items[0], found
        _settle(items, 0)
    return found


def heapify(items: list[Any]) -> None:
    if len(items) > 2500:  # which Python takes in another order
        raise RuntimeError
    for top in range(len(items) // 2 - 1, -1, -1):
        _settle(items, top)


def _settle(items: list[Any], top: int) -> None:
    """Sinks an item to the bottom and lets it rise again, which makes the same comparisons as `heapq` does."""
    at = top
    while (child := 2 * at + 1) < len(items):
        if child + 1 < len(items) and not items[child] < items[child + 1]:
            child += 1
        items[at], items[child] = items[child], items[at]
        at = child
    _rise(items, at, top)


def _rise(items: list[Any], at: int, top: int) -> None:
    while at > top and items[at] < items[parent := (at - 1) // 2]:
        items[at], items[parent] = items[parent], items[at]
        at = parent


def first_few(pairs: list[Any], count: int, is_largest: bool) -> list[Any]:
    return [item for _, item in sorted(pairs, key=lambda pair: pair[0], reverse=is_largest)[:count]]


def picks(pool: list[Any], count: int, gap: int, is_distinct: bool) -> Iterator[tuple[Any, ...]]:
    """Gives tuples in the order of `itertools`. Each place is at least `gap` beyond the last, or with -1 anywhere."""
    at = 0
    places: list[int] = []
    while True:
        if len(places) == count:
            yield tuple([pool[place] for place in places])
            at = len(pool)
        if at >= len(pool):
            if not places:
                return
            at = places.pop() + 1
        elif is_distinct and at in places:
            at += 1
        else:
            places.append(at)
            at = 0 if gap < 0 else at + gap


def mean(items: list[int]) -> float:
    total = sum(items)
    return total / len(items) if total % len(items) else total // len(items)


def median(items: list[float]) -> float:
    items, middle = sorted(items), len(items) // 2
    return items[middle] if len(items) % 2 else (items[middle - 1] + items[middle]) / 2


def reverse(items: list[Any]) -> None:
    for at in range(len(items) // 2):
        items[at], items[-1 - at] = items[-1 - at], items[at]


def shortest(rows: list[Any]) -> int:
    return min((len(row) for row in rows), default=0)
