"""Estimates how many runs exact odds would take, so that a rule with far too many can be refused early.

It goes down the tree of paths one roll at a time, and keeps only a random sample of each level. Each path in the
sample has a weight: the number of paths that it stands for.
"""

import math
import random
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple, TypeAlias

SAMPLE = 500  # paths on each level
Path: TypeAlias = tuple[int, ...]  # the outcomes of the rolls so far


class Fork(NamedTuple):
    """The roll that comes next on a path."""

    ways: Mapping[int, int]  # of getting each outcome
    key: Hashable | None  # forks with the same key are worked out only once


def takes_more_runs(limit: float, run: Callable[[Path], Fork | None]) -> bool:
    """Says whether the estimate passes `limit`. `run` plays a path, and gives its next fork, if it has one."""
    generator, runs = random.Random(0), 0.0
    level: dict[Path, float] = {(): 1}
    keys_met: set[Hashable] = set()
    while level:
        forks = {path: fork for path in level if (fork := run(path)) and fork.key not in keys_met}
        weights = _merged(forks, level)
        keys_met |= {fork.key for fork in forks.values()} - {None}
        level = {(*path, outcome): weight for path, weight in weights.items() for outcome in forks[path].ways}
        runs += (size := sum(level.values()))
        if runs > limit:
            return True
        if len(level) > SAMPLE:
            drawn = Counter(generator.choices(list(level), list(level.values()), k=SAMPLE))
            level = {path: times * size / SAMPLE for path, times in drawn.items()}
    return False


def _merged(forks: Mapping[Path, Fork], weights: Mapping[Path, float]) -> dict[Path, float]:
    """Keeps one path for each key, weighted to stand for the keys that the sample has missed as well.

    The number of keys comes from the birthday problem: the fewer pairs share a key, the more keys there must be. The
    count of such pairs is taken three standard deviations too high, so that the estimate errs low.
    """
    keyed = {path: fork.key for path, fork in forks.items() if fork.key is not None}
    times = Counter(keyed.values())
    alike = sum(math.comb(each, 2) for each in times.values())
    keys = min(sum(weights[path] for path in keyed), math.comb(len(keyed), 2) / (alike + 3 * math.sqrt(alike) + 5))
    one_each = {key: path for path, key in keyed.items()}.values()
    unkeyed = {path: weights[path] for path in forks if path not in keyed}
    return unkeyed | {path: max(1, keys / len(times)) for path in one_each}
