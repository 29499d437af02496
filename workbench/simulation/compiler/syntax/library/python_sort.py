"""Sorts a short list with the very comparisons that CPython makes, in Python that compiles.

A designer's `__lt__` may have effects, or may not be a consistent order, so any other sort could end differently.
"""

import sys
from typing import Any

LONGEST = 63  # items; CPython sorts a longer list in pieces, which it then merges
TAKES_TIES = sys.version_info >= (3, 13)  # into a falling run


def sort(items: list[Any], keys: list[Any], reverse: bool) -> None:
    """Finds the run that the list starts with, and then puts each later item in its place by a binary search."""
    count = len(items)
    if count < 2:
        return
    if reverse:
        _turn(items, keys, 0, count)
    for end in range(_run_with_ties(items, keys) if TAKES_TIES else _run(items, keys), count):
        low, high = 0, end
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if keys[end] < keys[middle] else (middle + 1, high)
        for at in range(end, low, -1):
            _turn(items, keys, at - 1, at + 1)
    if reverse:
        _turn(items, keys, 0, count)


def _run(items: list[Any], keys: list[Any]) -> int:
    """Gives the length of the first run, which it turns round if it falls."""
    falls, end = bool(keys[1] < keys[0]), 2
    while end < len(keys) and bool(keys[end] < keys[end - 1]) == falls:
        end += 1
    if falls:
        _turn(items, keys, 0, end)
    return end


def _run_with_ties(items: list[Any], keys: list[Any]) -> int:
    end = _rise(keys, 1)
    if end == len(keys) or (end > 1 and keys[0] < keys[end - 1]):
        return end
    _turn(items, keys, 0, end)  # ties are turned twice, and so keep their order
    ties_from, end = end, end + 1
    while end < len(keys):
        if keys[end] < keys[end - 1]:
            _turn(items, keys, ties_from, end)
            ties_from = end
        elif keys[end - 1] < keys[end]:
            break
        end += 1
    _turn(items, keys, ties_from, end)
    _turn(items, keys, 0, end)
    return _rise(keys, end)


def _rise(keys: list[Any], end: int) -> int:
    while end < len(keys) and not keys[end] < keys[end - 1]:
        end += 1
    return end


def _turn(items: list[Any], keys: list[Any], start: int, stop: int) -> None:
    for at in range((stop - start) // 2):
        one, other = start + at, stop - 1 - at
        items[one], items[other] = items[other], items[one]
        keys[one], keys[other] = keys[other], keys[one]
