"""Shares a budget of time, or of fights, among the checks."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

FIRST_RATE = 1_000  # fights a second, until a better figure has been measured


class OutOfTime(KeyboardInterrupt):
    """A share of the budget is used up. It is an interrupt so that the analyses stop as they would for one."""


class Allowance:
    """Counts in seconds or in fights. Counted in fights, it never looks at the clock, so results are repeatable."""

    def __init__(self, minutes: float, fights: int | None) -> None:
        self.is_timed, self.rate = fights is None, float(FIRST_RATE)
        self.total = self._end = 60 * minutes if fights is None else fights
        self._began, self._spent = time.monotonic(), 0

    @property
    def used(self) -> float:
        return time.monotonic() - self._began if self.is_timed else self._spent

    @property
    def left(self) -> int:
        """The fights that the present share still allows, which under a time limit is an estimate."""
        return max(0, int((self._end - self.used) * (self.rate if self.is_timed else 1)))

    @property
    def is_overdue(self) -> bool:
        return self.is_timed and self.used > self._end

    def spend(self, fights: int) -> None:
        """Pay for some fights before playing them, or raise OutOfTime."""
        if self.is_overdue or (not self.is_timed and fights > self.left):
            raise OutOfTime
        self._spent += fights

    def grant(self, least: int, most: int) -> int:
        """Pay for as many fights as the present share allows within these bounds, and return how many."""
        if self.left < least:
            raise OutOfTime
        self.spend(fights := min(most, max(least, self.left)))
        return fights

    def charge(self, fights: int) -> None:
        """Pay for fights that have already been played."""
        self._spent += fights

    @contextmanager
    def portion(self, share: float) -> Iterator[None]:
        """Hold a block to this share of what is left. Whatever it does not use goes to later work."""
        whole, used = self._end, self.used
        self._end = used + min(1, share) * (whole - used)
        try:
            yield
        finally:
            self._end = whole
