"""Implements library functions in Python that compiles. These are translated, and never run."""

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
