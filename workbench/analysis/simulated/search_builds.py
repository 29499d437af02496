"""`search_builds`: looking through the legal point-buy builds for dominant ones, and for dead attributes."""

import random
from collections.abc import Iterator
from typing import Any

import pandas as pd

from workbench.analysis import estimates
from workbench.analysis.display import charts
from workbench.analysis.display.progress import progress
from workbench.analysis.display.results import Result, listed
from workbench.analysis.estimates import counted
from workbench.analysis.simulated.tallies import Tally, checked_fights, play_out, play_paired, slow_note
from workbench.core.code.watchdog import designers_code
from workbench.core.dice.stream import checked_seed, draw_at
from workbench.core.errors import BadInput, whole_number
from workbench.core.lineup import Lineup, as_entrant
from workbench.core.model import fields_of
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules, checked_rules
from workbench.core.sheet import Character, levels
from workbench.simulation.runner import Runner

MOST_MOVES = 40
FIELD = 12  # random builds that the winners must also beat


def search_builds(
    rules: Rules, like: Character, points: int | None = None, starts: int = 4, fights: int = 4_000, seed: int | None = 1
) -> "Builds":
    """Climb from random legal builds, a point at a time, keeping each change that beats the build before it.

    `like` gives the gear and tactic. `points` caps the sum of the levels: by default the game's budget decides, or if
    levels cost nothing there, the sum on `like`. The search is local, so it can miss a better build.
    """
    search = _Search(
        checked_rules(rules), as_entrant(rules, like, 0).sheet, points, checked_fights(fights), checked_seed(seed)
    )
    with progress(starts := whole_number("starts", starts, 1, 100), "climbs") as advance:
        winners = []
        for _ in range(starts):
            winners.append(search.climb(search.random_build()))
            advance(1)
    return Builds(search, list(dict.fromkeys(winners)), [search.random_build() for _ in range(FIELD)])


class _Search:
    def __init__(self, rules: Rules, like: Character, points: int | None, fights: int, seed: int) -> None:
        self.rules, self.fights, self.seed = rules, fights, seed
        self.book, self.random = Rulebook(rules), random.Random(seed)
        self.bounds = {name: fields_of(type(like))[name].bounds for name in levels(type(like))}
        self.blank = like.replace(**{name: low for name, (low, _) in self.bounds.items()})
        fullest = like.replace(**{name: high for name, (_, high) in self.bounds.items()})
        with designers_code():
            levels_are_free = self.book.budget(rules, self.blank) == self.book.budget(rules, fullest)
        default = self.total(like if levels_are_free else fullest)
        self.points = default if points is None else whole_number("points", points, 0, 10_000)
        if not self.bounds or not self.is_legal(self.blank):
            why = " ".join(remark.text for remark in self.book.remarks(rules, self.blank) if remark.weight == "illegal")
            raise BadInput(f"There is no legal build like {like.name} to search. {why}".strip())

    def total(self, sheet: Character) -> int:
        return sum(getattr(sheet, name) for name in self.bounds)

    def is_legal(self, sheet: Character) -> bool:
        return self.total(sheet) <= self.points and all(
            each.weight != "illegal" for each in self.book.remarks(self.rules, sheet)
        )

    def shifted(self, sheet: Character, name: str, step: int) -> Character | None:
        level, (low, high) = getattr(sheet, name) + step, self.bounds[name]
        return sheet.replace(**{name: level}) if low <= level <= high else None

    def random_build(self) -> Character:
        sheet, open_names = self.blank, list(self.bounds)
        while open_names:
            name = self.random.choice(open_names)
            raised = self.shifted(sheet, name, 1)
            if raised and self.is_legal(raised):
                sheet = raised
            else:
                open_names.remove(name)
        return sheet

    def climb(self, sheet: Character) -> Character:
        visited = {sheet}
        for _ in range(MOST_MOVES):
            tries = (each for each in self._promising(sheet) if each not in visited)
            better = next((each for each in tries if beats(self._duel(each, sheet), 0)), None)
            if better is None:
                break
            visited.add(sheet := better)
        return sheet

    def _promising(self, sheet: Character) -> Iterator[Character]:
        """Legal one-point moves, those first whose two halves look best on their own."""

        def leads(step: int) -> dict[str, float]:
            duels = {name: self._duel(each, sheet) for name in self.bounds if (each := self.shifted(sheet, name, step))}
            return {name: tally.share(0) - tally.share(1) for name, tally in duels.items()}

        gains, losses = leads(1), leads(-1)
        moves = [(gains[up] + losses[down], up, down) for up in gains for down in losses if up != down]
        moved = (
            sheet.replace(**{up: getattr(sheet, up) + 1, down: getattr(sheet, down) - 1})
            for promise, up, down in sorted(moves, reverse=True)
            if promise > 0
        )
        return (each for each in moved if self.is_legal(each))

    def _duel(self, first: Character, second: Character) -> Tally:
        return play_out(Runner(Lineup(self.rules, [first, second]), self.seed), self.fights)


def beats(tally: Tally, side: int, tests: int = 5) -> bool:
    won, lost = (int(tally.counts[each].sum()) for each in (side, 1 - side))
    return estimates.paired_difference(won, lost, tally.fights, tests).low > 0


class Builds(Result):
    """`best` holds the winners as sheets, the strongest first; `dead` the attributes that changed nothing.

    A winner is `dominant` if, on fresh seeds, it beats every random build and loses to no other winner.
    """

    def __init__(self, search: _Search, winners: list[Character], field: list[Character]) -> None:
        rules, seed, fights = search.rules, draw_at(search.seed, 2), search.fights * 2

        def duel(first: Character, second: Character) -> Tally:
            return play_out(Runner(Lineup(rules, [first, second]), seed), fights)

        rows: list[dict[str, Any]] = []
        for sheet in winners:
            duels = [duel(sheet, other) for other in field if other not in winners]
            rivals = [duel(sheet, other) for other in winners if other != sheet]
            pooled = duels or [duel(sheet, sheet)]
            wins = estimates.share(sum(tally.share(0) for tally in pooled) / len(pooled) * fights, fights, len(winners))
            tests = max(5, len(winners) * (len(duels) + len(rivals)))
            is_beaten = any(beats(each, 1, tests) for each in rivals)
            is_dominant = bool(duels) and all(beats(each, 0, tests) for each in duels) and not is_beaten
            rows.append(
                {
                    **{name: getattr(sheet, name) for name in search.bounds},
                    **wins.cells("wins"),
                    "dominant": is_dominant,
                }
            )
        order = sorted(range(len(rows)), key=lambda at: (not rows[at]["dominant"], -rows[at]["wins"]))
        self.best = [winners[at].replace(name=f"Build {place}") for place, at in enumerate(order, 1)]
        table = pd.DataFrame([{"build": sheet.name, **rows[at]} for sheet, at in zip(self.best, order, strict=True)])

        groups = {
            name: [
                [Lineup(rules, [each.replace(**{name: end}), each]) for end in ends]
                for each in (winners[0], *field[:2])
            ]
            for name, ends in search.bounds.items()
        }
        tried = {name: play_paired(lineups, search.fights, seed) for name, lineups in groups.items()}
        self.dead = [name for name, pairs in tried.items() if all(high.is_unchanged for _, high in pairs)]

        top = rows[order[0]]
        live = [name for name in search.bounds if name not in self.dead]
        build = ", ".join(f"{name} {top[name]}" for name in live) or "any"
        wins = estimates.Estimate(top["wins"], top["low"], top["high"], fights)
        dead = f"; with this gear, {listed(self.dead, 9)} changed no fight" if self.dead else ""
        kind = "A dominant build" if top["dominant"] else "The best build found, which is not dominant,"
        sentence = (
            f"{kind} is {build}: on fresh"
            f" seeds it wins {wins.text} against random legal builds, over {counted(fights, 'fight')} each{dead}."
        )
        peers = table[1:][(table.high >= top["low"])[1:] & (table.dominant == top["dominant"])[1:]]
        if len(peers := peers[(peers[live] != table[live].iloc[0]).any(axis="columns")]):
            sentence += f" It is too close to tell from {listed(peers.build)}."
        grid = table.set_index("build")[list(search.bounds)]
        draw = charts.heat_map(grid, "Levels in the winning builds", "", "level", is_contest=False)
        super().__init__(sentence, table, draw, slow_note(next(iter(tried.values()))[0]))
