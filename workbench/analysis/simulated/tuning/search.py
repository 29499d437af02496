"""Finds the point that best meets the targets, spending few fights on points that clearly miss."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby, islice
from typing import Any

from workbench.analysis.display.claim import Verdict
from workbench.analysis.estimates import Estimate, among
from workbench.analysis.simulated.tallies import Advance, Tally, play_out
from workbench.analysis.simulated.tuning.changes import Changes
from workbench.analysis.simulated.tuning.targets import Target, verdict
from workbench.analysis.simulated.varying import Point, Varying
from workbench.core.dice.stream import draw_at
from workbench.core.errors import BadInput
from workbench.simulation.runner import Engine, Runner

ALL_TRIED = 400  # points; past this, as many again are chosen by evolution
FIRST_LOOK = 250  # fights, and then four times as many at each further look
FEWEST_KEPT = 8
MOST_CONFIRMED = 5
MOST_MOVES = 25


class Search:
    """Every point is played on the same seed, and a choice is then confirmed on another."""

    def __init__(
        self,
        varying: Varying,
        targets: list[Target],
        fights: int,
        seed: int,
        advance: Advance,
        engine: Engine,
        threads: int | None,
    ) -> None:
        self.varying, self.targets, self.changes = varying, targets, Changes(varying)
        self.ranges = [each for each in targets if not each.is_aim]
        self.aims = [each for each in targets if each.is_aim]
        self.tried: dict[Point, Tally] = {}
        self.confirmed: dict[Point, Tally] = {}
        self._seed, self._advance = seed, advance
        self._runner = partial(Runner, engine=engine, threads=threads)
        self._looks = [*(n for power in range(12) if (n := FIRST_LOOK * 4**power) <= fights / 2), fights]
        self._found: dict[Point, dict[Target, Estimate]] = {}
        self.is_thorough = True  # whether no point that was passed over could be the answer

    def best(self) -> Point:
        points = list(islice(self.changes.smallest_first(), ALL_TRIED))
        if len(points) < self.varying.size and (self.aims or not next(self._meeting(points), None)):
            self.is_thorough = False
            points = self._explored(points)
        for point in islice(self._meeting(points), MOST_CONFIRMED):
            if self.fresh_verdict(point) == "held":
                return point
        return self._likeliest(points)

    def _likeliest(self, points: Sequence[Point]) -> Point:
        """Choose by the fresh seeds, once the first choices have failed there. The surest points get a turn too."""
        self.fresh(self.nearest(points, self.ranges)[0])
        hopes = [each for each in points if self.is_open(each) and each not in self.confirmed]
        for point in sorted(hopes, key=self._room, reverse=True)[:MOST_CONFIRMED]:
            said = set(map(self.fresh_verdict, self.confirmed))
            if said == {"broken"} or ("held" not in said and self.settle(point, self.ranges) == "held"):
                self.fresh(point)

        def badness(point: Point) -> tuple[bool, float]:
            gaps = (each.most_gap(self.fresh(point)[each]) for each in self.ranges)
            return self.fresh_verdict(point) == "broken", math.hypot(*gaps)

        return min(self.confirmed, key=badness)

    def is_open(self, point: Point) -> bool:
        """Return whether a point may meet every range, going by the fresh seeds if it has been played on them."""
        return (self.fresh_verdict(point) if point in self.confirmed else self.settle(point, self.ranges)) != "broken"

    def _room(self, point: Point) -> float:
        return min((each.room(self.found(point, each)) for each in self.ranges), default=0)

    def found(self, point: Point, target: Target, tests: int = 1) -> Estimate:
        """Return a point's estimate from the largest sample that it has had so far."""
        self._look(point, self._looks[0])
        return among(self._found[point][target], tests * len(self.targets))

    def fresh(self, point: Point) -> dict[Target, Estimate]:
        """Return a point's estimates on a second seed, which played no part in choosing it."""
        if point not in self.confirmed:
            self.confirmed[point] = self._play(self._runner(self.varying.lineup(point), draw_at(self._seed, 2)))
        return {each: among(self.confirmed[point].measure(each.name), len(self.targets)) for each in self.targets}

    def fresh_verdict(self, point: Point) -> Verdict:
        return verdict([(target, found) for target, found in self.fresh(point).items() if not target.is_aim])

    def settle(self, point: Point, ranges: Sequence[Target]) -> Verdict:
        """Play more fights until the verdict is clear. Early samples are judged more strictly, as there are many."""
        for fights in self._looks:
            self._look(point, fights)
            tests = 1 if self.tried[point].fights == self._looks[-1] else ALL_TRIED
            if (said := verdict([(each, self.found(point, each, tests)) for each in ranges])) != "too close to call":
                break
        return said

    def nearest(self, points: Sequence[Point], targets: Sequence[Target]) -> list[Point]:
        """Return the point nearest to these targets, followed by those that cannot be told from it."""
        for fights in self._looks:
            for point in points:
                self._look(point, fights)
            tests = 1 if fights == self._looks[-1] else len(points)
            bound = min(self._gap(point, targets, Target.most_gap, tests) for point in points)
            close = [point for point in points if self._gap(point, targets, Target.least_gap, tests) <= bound]
            close.sort(key=lambda each: (self._gap(each, targets), self._gap(each, self.aims), self.changes.size(each)))
            points = close[: max(FEWEST_KEPT, len(points) // 2)]
        return list(points)

    def _meeting(self, points: Sequence[Point]) -> Iterator[Point]:
        """Yield the points that meet every range, the best first."""
        if self.aims:
            held = [point for point in points if self.settle(point, self.ranges) == "held"]
            while held:
                held.remove(best := self.nearest(held, self.aims)[0])
                yield best
            return
        for _, alike in groupby(sorted(points, key=self.changes.size), self.changes.size):
            held = [point for point in alike if self.settle(point, self.ranges) == "held"]
            yield from sorted(held, key=self._room, reverse=True)

    def _explored(self, smallest: list[Point]) -> list[Point]:
        """Search a grid too large to try in full: find a good point by evolution, then improve it step by step."""
        from scipy.optimize import differential_evolution

        def badness(places: Any) -> float:
            point = tuple(round(each) for each in places)
            size = self.changes.size(point)
            missed, off = (min(self._gap(point, each), 1e6) for each in (self.ranges, self.aims))
            return 1e7 * (1 + missed) if missed else off + 1e-9 * size

        bounds = [(0, len(axis.values) - 1) for axis in self.varying.axes]
        settings = {"popsize": 8, "maxiter": ALL_TRIED // (8 * len(bounds)), "tol": 0, "polish": False}
        differential_evolution(badness, bounds, x0=smallest[0], integrality=True, seed=self._seed % 2**32, **settings)
        points = dict.fromkeys(self.tried)
        for _ in range(MOST_MOVES):
            best = next(self._meeting(list(points)), None) or self.nearest(list(points), self.ranges)[0]
            if not (new := [each for each in self.changes.around(best) if each not in points]):
                break
            points |= dict.fromkeys(new)
        return list(points)

    def _gap(
        self, point: Point, targets: Sequence[Target], gap: Callable[[Target, Any], float] = Target.gap, tests: int = 1
    ) -> float:
        return math.hypot(*(gap(each, self.found(point, each, tests)) for each in targets))

    def _look(self, point: Point, fights: int) -> None:
        """Make sure that a point has been played for at least this many fights."""
        before = self.tried.get(point)
        if before and before.fights >= fights:
            return
        runner = before.runner if before else self._runner(self.varying.lineup(point), self._seed)
        self.tried[point] = tally = self._play(runner, fights)
        self._found[point] = {each: tally.measure(each.name) for each in self.targets}
        for target, found in self._found[point].items():
            if found.unit == "share" and not all(0 <= each <= 1 for each in target.bounds):
                raise BadInput(f"{target.name} is a share, so its target runs from 0 to 1: write 70% as 0.7.")

    def _play(self, runner: Runner, fights: int = 0) -> Tally:
        return play_out(runner, fights or self._looks[-1], self._advance)
