"""The training loop: play a batch of fights, learn from it, and now and then evaluate a checkpoint."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np

from workbench.training.experience import Experience
from workbench.training.network import Network

DECISIONS = 4_000  # to learn from at a time, if the budget allows
STEPS = 1_500  # of learning, which a small budget makes up by repeating each batch
FEWEST_BATCHES, MOST_PASSES = 300, 4
TESTS, TESTED_SHARE, MOST_TESTED = 10, 0.01, 20_000
TESTS_FROM = 900_000_000  # the number of the first fight of a test, which training never reaches


class Practice(Protocol):
    def begin(self, numbers: tuple[Any, Any], first: int, count: int, explores: bool) -> Callable[[], Experience]:
        """Start these fights with these weights and heads, and return a function that waits for their results."""


class Checkpoint(NamedTuple):
    """The weights at some point in training, with their results. Every checkpoint is tested on the same fights."""

    after: int  # fights of training
    numbers: tuple[Any, Any]
    results: Any  # by fight and side


class TrainingRun:
    def __init__(self, network: Network, practice: Practice, fights: int, decisions_each: float) -> None:
        self.network, self.fights, self.done = network, fights, 0
        self.tests: list[Checkpoint] = []
        self.practice = practice
        self.most = max(2, round(DECISIONS / max(0.1, decisions_each)))
        self._size = max(2, min(self.most, fights // FEWEST_BATCHES))
        self._passes = max(1, min(MOST_PASSES, round(STEPS * self._size / fights)))
        self._tested = min(MOST_TESTED, max(round(fights * TESTED_SHARE), min(200, fights // TESTS + 1)))

    def in_all(self, tests: int = TESTS) -> int:
        """Return the number of fights that it will play, tests included."""
        return self.fights + (tests + 1) * self._tested * bool(tests)

    def train(self, advance: Callable[[int], None], tests: int = TESTS, first: int = 0) -> None:
        """Run the loop. Each batch uses the weights from before the last update, so that playing overlaps learning."""

        def begin(done: int) -> Callable[[], Experience]:
            return self.practice.begin(self.network.numbers(), first + done, min(self._size, self.fights - done), True)

        if tests:
            self._test(advance)
        waiting = begin(0)
        while self.done < self.fights:
            experience = waiting()
            if (done := self.done + len(experience.results)) < self.fights:
                waiting = begin(done)
            self.network.learn(experience, 1 - self.done / self.fights, self._passes)
            self.done = done
            advance(len(experience.results))
            if done * tests >= len(self.tests) * self.fights and tests:
                self._test(advance)

    def _test(self, advance: Callable[[int], None]) -> None:
        numbers, results = self.network.numbers(), []
        for experience in played(self.practice, numbers, TESTS_FROM, self._tested, self.most):
            results.append(experience.results)
            advance(len(experience.results))
        self.tests.append(Checkpoint(self.done, numbers, np.concatenate(results)))

    def best(self, side: int) -> Checkpoint:
        """Return the latest checkpoint, unless an earlier one did better by more than chance would explain."""
        best = self.tests[-1]
        for test in self.tests[-2:0:-1]:
            lead = test.results[:, side] - best.results[:, side]
            if np.nanmean(lead) > 2.5 * np.nanstd(lead) / np.sqrt(len(lead)):
                best = test
        return best


def played(practice: Practice, numbers: tuple[Any, Any], first: int, count: int, size: int) -> Iterator[Experience]:
    """Yield batches of fights played without exploring. Each is started before the one before it is awaited."""
    waiting = None
    for start in range(first, first + count, size):
        earlier, waiting = waiting, practice.begin(numbers, start, min(size, first + count - start), False)
        if earlier:
            yield earlier()
    if waiting:
        yield waiting()
