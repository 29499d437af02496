"""`search_builds` hill-climbs through legal character sheets to find dominant builds and useless attributes."""

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import pandas as pd

from workbench.analysis import estimates
from workbench.analysis.display import charts
from workbench.analysis.display.progress import progress
from workbench.analysis.display.results import Result, listed
from workbench.analysis.estimates import counted
from workbench.analysis.player_words import spoken
from workbench.analysis.simulated.build_variables import BuildVariable, Chosen, allowance, chosen_dials, within_budget
from workbench.analysis.simulated.caveats import joined
from workbench.analysis.simulated.legality import faults_of, first_allowed
from workbench.analysis.simulated.tallies import Tally, checked_fights, play_out, play_paired, slow_note
from workbench.analysis.tactic_credits import played_by
from workbench.core.code.watchdog import designers_code
from workbench.core.dice.stream import checked_seed, draw_at
from workbench.core.errors import BadInput, whole_number
from workbench.core.lineup import Lineup, as_entrant
from workbench.core.model import fields_of
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules, checked_rules
from workbench.core.sheet import Character
from workbench.core.story import named
from workbench.simulation.runner import Engine, Runner

MOST_LOOKS = 12  # passes over all possible moves, in one climb
PAYERS = 2  # ways of paying that are tried for each change
STRIDE = 4  # levels in a long move, since some attributes do nothing until there are several
MOST_SKIPPED = 10  # values in a row that the game's review forbids
CHALLENGERS = 40  # more random builds, the best of which starts the climb that answers a winner
FIELD = 12  # random builds that the winners must also beat
Move = tuple[BuildVariable, Any]  # a number goes up by so much; any other dial goes to this value


def search_builds(
    rules: Rules,
    like: Character,
    points: int | None = None,
    starts: int = 4,
    fights: int = 4_000,
    seed: int | None = 1,
    also: Sequence[str] = (),
    hold: Sequence[str] = (),
    engine: Engine = "auto",
    threads: int | None = None,
) -> "Builds":
    """Climb from random legal builds, keeping each change that beats the build before it in a duel.

    It varies the levels, the flags, the tactic and whatever the game's budget prices. All else stays as on `like`:
    name such fields in `also` to vary them, and any in `hold` to keep them. `points` caps the sum of the levels: by
    default the budget decides, or if levels cost nothing there, the sum on `like`. A field that sets the budget, such
    as a rank, is held unless `also` names it. A level with `steps` counts 1 for each step above its first.
    The search is local, so it can miss a better build.
    """
    sheet, book = as_entrant(checked_rules(rules), like, 0).sheet, Rulebook(rules)
    chosen = within_budget(book, rules, sheet, chosen_dials(book, rules, sheet, also, hold), also)
    search = _Search(book, rules, sheet, chosen, points, checked_fights(fights), checked_seed(seed), engine, threads)
    with progress(starts := whole_number("starts", starts, 1, 100), "climbs") as advance:
        winners = []
        for _ in range(starts):
            winners.append(search.climb(search.random_build()))
            advance(1)
    return Builds(search, winners, [search.random_build() for _ in range(FIELD)])


class _Search:
    """Holds the state of a search: what varies, the limits, and the random generator."""

    def __init__(
        self,
        book: Rulebook,
        rules: Rules,
        like: Character,
        chosen: Chosen,
        points: Any,
        fights: int,
        seed: int,
        engine: Engine,
        threads: int | None,
    ) -> None:
        dials, self.budget_setters, self.engine, self.threads = chosen.dials, chosen.budget_setters, engine, threads
        # Fields may also raise the allowance only in combination, which holding them one at a time would miss.
        self._allowance = math.inf if chosen.may_change_budget else allowance(book, rules, like)
        self.book, self.rules, self.like, self.dials, self.fights, self.seed = book, rules, like, dials, fights, seed
        self.random = random.Random(seed)
        self.numbers = [dial for dial in dials if dial.is_number]
        self.levels = [dial for dial in dials if dial.field.about.is_level]
        self.unsettled: set[Character] = set()  # where a climb stopped with a better build still in sight
        self._champion: Character | None = None  # the fixed opponent, while searching for a build that beats it
        self.blank = fullest = like
        for dial in dials:
            self.blank = dial.turned(self.blank, dial.values[0]) if dial.is_number or dial.key else self.blank
        for dial in self.levels:
            fullest = dial.turned(fullest, dial.values[-1])
        default = self.total(like if self._spent(like) == self._spent(fullest) else fullest)
        self.points = default if points is None else whole_number("points", points, 0, 10_000)
        if not dials or not self.is_legal(self.blank):
            why = " ".join(remark.text for remark in book.remarks(rules, self.blank) if remark.weight == "illegal")
            raise BadInput(joined(f"There is no legal build like {like.name} to search.", why, self.budget_note))

    @property
    def budget_note(self) -> str:
        names = listed(map(spoken, self.budget_setters))
        return names and f"The budget depends on {names}, which the search varies only if also=[...] names it."

    def total(self, sheet: Character) -> int:
        """Return the sum of the levels. One that has steps counts as the number of steps above its first."""
        return sum(
            dial.values.index(dial.of(sheet)) if dial.field.about.steps else dial.of(sheet) for dial in self.levels
        )

    def _spent(self, sheet: Character) -> float:
        """Return the points spent beyond the budget, which is negative if some are left."""
        with designers_code():
            budget = self.book.budget(self.rules, sheet)
        return budget.spent - min(budget.total, self._allowance) if budget else 0

    def _over(self, sheet: Character) -> float:
        """Return how far a sheet exceeds the cap on levels and the budget together."""
        return max(0, self.total(sheet) - self.points) + max(0, self._spent(sheet))

    def is_legal(self, sheet: Character) -> bool:
        return not self._over(sheet) and all(each.weight != "illegal" for each in self.book.remarks(self.rules, sheet))

    def moved(self, sheet: Character, dial: BuildVariable, by: Any) -> Character | None:
        """Make one move, or return None if it changes nothing. A number passes over values that `review` forbids."""
        with suppress(BadInput):
            if not dial.is_number:
                moved = dial.turned(sheet, by)
            elif not 0 <= (at := dial.values.index(dial.of(sheet)) + by) < len(dial.values):
                return None
            else:
                onward = dial.values[at :: 1 if by > 0 else -1][:MOST_SKIPPED]
                changed = (self._with_number(sheet, dial, value) for value in onward)
                moved = first_allowed(self.book, self.rules, sheet, changed) or self._with_number(
                    sheet, dial, onward[0]
                )
            return moved if moved != sheet else None
        return None

    def _with_number(self, sheet: Character, dial: BuildVariable, value: int) -> Character:
        """Set a number. Dropping an entry also drops those that depend on it, such as a power's weakness."""
        moved = dial.turned(sheet, value)
        for other in self.dials if dial.key and value == dial.values[0] else ():
            if other.key == dial.key and other.field.about.keys == dial.field.about.keys != "":
                moved = other.turned(moved, other.values[0])
        return moved

    def random_build(self) -> Character:
        sheet = self._filled(self.blank)
        for dial in self.dials:
            if not dial.is_number and (moved := self.moved(sheet, dial, self.random.choice(dial.values))):
                sheet = moved if self.is_legal(moved) else sheet
        return self._filled(sheet)

    def _filled(self, sheet: Character) -> Character:
        """Raise numbers at random until none can legally go higher."""
        open_dials = list(self.numbers)
        while open_dials:
            raised = self.moved(sheet, dial := self.random.choice(open_dials), 1)
            if raised and self.is_legal(raised):
                sheet = raised
            else:
                open_dials.remove(dial)
        return sheet

    def climb(self, sheet: Character) -> Character:
        """Keep making changes that win more, and return the sheet at which none does."""
        visited = {sheet}
        for _ in range(MOST_LOOKS):
            start, (moves, payers) = sheet, self._look(sheet)
            for move in moves:
                while better := next(
                    (each for each in self._paid(sheet, move, payers) if self._is_gain(each, sheet)), None
                ):
                    if better in visited:  # builds can beat each other in a ring
                        self.unsettled.add(sheet)
                        return sheet
                    visited.add(sheet := better)
            if sheet == start:
                return self._tidied(sheet)
        self.unsettled.add(sheet)
        return sheet

    def likeliest_answer(self, champion: Character, field: list[Character]) -> Character:
        """Return the random build that does best against the champion."""
        rivals = dict.fromkeys([*field, *(self.random_build() for _ in range(CHALLENGERS))])
        return max(
            (each for each in rivals if each != champion),
            key=lambda each: _lead(self._duel(each, champion)),
            default=champion,
        )

    def answer_to(self, champion: Character, start: Character) -> Character:
        """Climb toward whatever does best against one build, which may be several changes away from it."""
        self._champion, unsettled = champion, set(self.unsettled)
        try:
            return self.climb(start)
        finally:
            self._champion, self.unsettled = None, unsettled

    def _is_gain(self, changed: Character, sheet: Character) -> bool:
        if self._champion is None:
            return beats(self._duel(changed, sheet), 0)
        return _lead(self._duel(changed, sheet)) > _lead(self._duel(sheet, sheet))

    def _look(self, sheet: Character) -> tuple[list[Move], list[BuildVariable]]:
        """Return the moves that would help if they were free, best first, and the numbers, cheapest to lower first."""
        level = _lead(self._duel(sheet, sheet))

        def gain(move: Move) -> float:
            moved = self.moved(sheet, *move)
            could_be_legal = moved and (move[0].is_number or self.is_legal(moved) or self._over(moved))
            return _lead(self._duel(moved, sheet)) - level if moved and could_be_legal else 0

        def loss(dial: BuildVariable) -> float:
            lowered = self.moved(sheet, dial, -1) or sheet
            return -gain((dial, -1)) / max(1, self._spent(sheet) - self._spent(lowered))

        moves: list[Move] = [(dial, step) for dial in self.numbers for step in (1, STRIDE)]
        moves += [(dial, value) for dial in self.dials if not dial.is_number for value in dial.values]
        gains = [gain(move) for move in moves]
        order = sorted((at for at in range(len(moves)) if gains[at] > 0), key=lambda at: -gains[at])
        return [moves[at] for at in order], sorted(self.numbers, key=loss)

    def _paid(self, sheet: Character, move: Move, payers: list[BuildVariable]) -> Iterator[Character]:
        """Yield the legal builds that have this move, with other numbers lowered to pay for it."""
        if not (moved := self.moved(sheet, *move)):
            return
        passed: list[BuildVariable] = [move[0]]
        for _ in range(PAYERS):
            paid, used = moved, []
            for dial in (each for each in payers if each not in passed):
                while (over := self._over(paid)) and (lower := self.moved(paid, dial, -1)) and self._over(lower) < over:
                    paid = lower
                    used.append(dial)
            if self.is_legal(paid):
                yield paid
            if not used:
                return
            passed.append(used[0])

    def _tidied(self, sheet: Character) -> Character:
        """Reset each entry, flag and tactic that makes no difference to any fight."""
        for dial in self.dials:
            plain = None if dial.is_number else self.moved(sheet, dial, dial.of(self.blank))
            if plain and self.is_legal(plain) and self._fights_alike(sheet, plain):
                sheet = plain
        return sheet

    def is_idle(self, sheet: Character, name: str) -> bool:
        """Return whether a mapping, such as professions, can be emptied without changing any fight."""
        held = getattr(sheet, name)
        return isinstance(held, dict) and bool(held) and self._fights_alike(sheet, sheet.replace(**{name: {}}))

    def _fights_alike(self, sheet: Character, other: Character) -> bool:
        with suppress(BadInput):
            pair = [Lineup(self.rules, [each, sheet]) for each in (sheet, other)]
            return play_paired([pair], self.fights, self.seed, self.engine, self.threads)[0][1].is_unchanged
        return False

    def _duel(self, first: Character, second: Character) -> Tally:
        lineup = Lineup(self.rules, [first, self._champion or second])
        return play_out(Runner(lineup, self.seed, self.engine, self.threads), self.fights)


def _lead(tally: Tally) -> float:
    return tally.share(0) - tally.share(1)


def beats(tally: Tally, side: int, tests: int = 5) -> bool:
    """Return whether this side of a duel wins detectably more often than the other."""
    won, lost = (int(tally.counts[each].sum()) for each in (side, 1 - side))
    return estimates.paired_difference(won, lost, tally.fights, tests).low > 0


class Builds(Result):
    """`best` holds the winners as sheets, the strongest first; `dead` the attributes that changed nothing; `held` the
    fields that were not varied.

    A winner is `dominant` if no change that was tried beats it and, on fresh seeds, it beats every random build, and
    loses neither to another winner nor to a build that has climbed in answer to it.
    """

    def __init__(self, search: _Search, ends: list[Character], field: list[Character]) -> None:
        winners = list(dict.fromkeys(ends))
        rules, seed, fights = search.rules, draw_at(search.seed, 2), search.fights * 2
        varied = list(dict.fromkeys(dial.field.name for dial in search.dials))
        self.held = [name for name in fields_of(type(search.like)) if name not in ("name", *varied)]

        played: list[Lineup] = []

        def duel(first: Character, second: Character) -> Tally:
            played.append(Lineup(rules, [first, second]))
            return play_out(Runner(played[-1], seed, search.engine, search.threads), fights)

        rows: list[dict[str, Any]] = []
        for sheet in winners:
            duels = [duel(sheet, other) for other in field if other not in winners]
            rivals = [duel(sheet, other) for other in winners if other != sheet]
            pooled = duels or rivals or [duel(sheet, sheet)]
            wins = estimates.share(sum(tally.share(0) for tally in pooled) / len(pooled) * fights, fights, len(winners))
            if duels[1:]:  # other random builds would have given another figure
                wide = estimates.mean_of([tally.share(0) for tally in duels], 0, 1)
                wins = estimates.Estimate(wins, min(wins.low, wide.low), max(wins.high, wide.high), fights)
            tests = max(5, len(winners) * (len(duels) + len(rivals)))
            is_beaten = sheet in search.unsettled or any(beats(each, 1, tests) for each in rivals)
            is_dominant = bool(duels) and all(beats(each, 0, tests) for each in duels) and not is_beaten
            cells = {name: _cell(getattr(sheet, name)) for name in varied}
            rows.append({**cells, **wins.cells("wins"), "dominant": is_dominant})
        if is_lone := {*winners, *field} == {winners[0]}:
            rows[0] |= estimates.Estimate(math.nan, math.nan, math.nan, 0).cells("wins")
        order = sorted(range(len(rows)), key=lambda at: (not rows[at]["dominant"], -rows[at]["wins"]))
        answer = ""
        if rows[order[0]]["dominant"]:
            champion = winners[order[0]]
            rival = search.answer_to(champion, search.likeliest_answer(champion, field))
            if beats(found := duel(champion, rival), 1):
                cells = {
                    name: _cell(getattr(rival, name))
                    for name in varied
                    if getattr(rival, name) != getattr(champion, name)
                }
                changes = ", ".join(_in_words(name, cell) for name, cell in cells.items())
                answer = f"With {changes}, another build beats it {found.share(1).text} of the time."
            for row, sheet in zip(rows, winners, strict=True):
                row["dominant"] = row["dominant"] and not beats(duel(sheet, rival), 1)
            order.sort(key=lambda at: not rows[at]["dominant"])
            answer = answer if winners[order[0]] == champion else ""
        self.best = [winners[at].replace(name=f"Build {place}") for place, at in enumerate(order, 1)]
        table = pd.DataFrame([{"build": sheet.name, **rows[at]} for sheet, at in zip(self.best, order, strict=True)])

        groups = {
            dial.name: [
                [Lineup(rules, [dial.turned(each, end), each]) for end in (dial.values[0], dial.values[-1])]
                for each in (winners[0], *field[:2])
            ]
            for dial in search.levels
        }
        tried = {
            name: play_paired(lineups, search.fights, seed, search.engine, search.threads)
            for name, lineups in groups.items()
        }
        self.dead = [name for name, pairs in tried.items() if all(high.is_unchanged for _, high in pairs)]

        top = rows[order[0]]
        live = [name for name in varied if name not in self.dead and not search.is_idle(self.best[0], name)]
        levels = [dial.name for dial in search.levels]
        build = ", ".join(_in_words(name, top[name]) for name in live if top[name] or name in levels) or "any"
        wins = estimates.Estimate(top["wins"], top["low"], top["high"], fights)
        dead = f"; with this gear, {listed(map(spoken, self.dead), 9)} changed no fight" if self.dead else ""
        kind = "A dominant build" if top["dominant"] else "The best build found, which is not dominant,"
        sentence = (
            f"{kind} is {build}: on fresh"
            f" seeds it wins {wins.text} against random legal builds, over {counted(fights, 'fight')} against each of"
            f" {len(pooled)}{dead}."
        )
        if is_lone:
            sentence = f"The search found only one build, {build}, so it has nothing to compare it with{dead}."
        peers = table[1:][(table.high >= top["low"])[1:] & (table.dominant == top["dominant"])[1:]]
        if len(peers := peers[(peers[live] != table[live].iloc[0]).any(axis="columns")]):
            sentence += f" It is too close to tell from {listed(peers.build)}."
        shown = [dial for dial in search.numbers if dial in search.levels or any(map(dial.of, self.best))]
        grid = pd.DataFrame([[dial.of(sheet) for dial in shown] for sheet in self.best], table.build)
        grid.columns = pd.Index([spoken(dial.name) for dial in shown])
        draw = charts.heat_map(grid, "Levels in the winning builds", "", "level", is_contest=False) if shown else None
        held = f"Held as on {search.like.name}: {listed(map(spoken, self.held), 20)}." if self.held else ""
        first = winners[order[0]]
        is_alone = sum(each == first or not beats(duel(first, each), 0) for each in ends) < 2
        lucky = "Only one climb got this far, so more starts may find a better build." if is_alone else ""
        local = "Nothing that was tried beats it, but the search is local." if top["dominant"] else ""
        self.players = played_by(played)
        faults = " ".join(faults_of(search.book, rules, search.like))
        illegal = faults and f"{search.like.name} is illegal as given, though the builds are legal: {faults}"
        note = joined(illegal, answer, held, search.budget_note, lucky or local, slow_note(pooled))
        super().__init__(sentence, table, draw, note)


def _cell(value: Any) -> Any:
    if isinstance(value, dict):
        return ", ".join(f"{key} {each}" for key, each in value.items())
    return ", ".join(map(str, map(named, value))) if isinstance(value, tuple) else value


def _in_words(name: str, cell: Any) -> str:
    name, cell = spoken(name), cell if isinstance(cell, bool) else str(cell).replace("_", " ")
    if isinstance(cell, bool):
        return name if cell else f"not {name}"
    return f"{name} ({cell})" if " " in str(cell) else f"{name} {cell}"
