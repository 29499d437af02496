"""What the checks share: the game's matchups, the budget, the dice, and the findings so far."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import cycle, islice
from typing import Any, NamedTuple, TypeVar

from workbench.analysis import estimates
from workbench.analysis.balance.matchups.matchup_survey import MatchupSurvey
from workbench.analysis.balance.matchups.plan import Plan
from workbench.analysis.checkup.allowance import Allowance, OutOfTime
from workbench.analysis.checkup.cases import Case
from workbench.analysis.checkup.finding import Finding
from workbench.analysis.display.results import listed
from workbench.analysis.estimates import Estimate, counted
from workbench.analysis.simulated.felt.feel_study import FeelStudy, Watched
from workbench.analysis.simulated.tallies import Tally, play_each
from workbench.core.building.catalogue import Catalogue
from workbench.core.dice.stream import fight_key
from workbench.core.errors import BadInput, RuleError
from workbench.core.lineup import Lineup
from workbench.core.rules import Rules
from workbench.core.sheet import Character
from workbench.core.table import UNFINISHED
from workbench.play import simulated_fight, simulated_journey
from workbench.simulation.runner import Engine, Runner

T = TypeVar("T")
V = TypeVar("V")
FIRST_LOOK = 100  # fights of each matchup
PLAIN_COST = 20  # compiled fights that one in plain Python counts as, in a budget of fights
SCREENING = 0.6  # of a check's share; the rest is for confirming what it suspects
OPEN = 0.2  # a matchup is open if the first side's chance is at least this far from 0 and from 1
MOSTLY_FINISHED = 0.9
MOST_EVENED, MOST_ADDED = 2, 12  # encounters, and foes in each
MOST_MEANT = 12  # matchups, on which the slower checks are run


class DoesNotApply(Exception):
    """A check has nothing to look at in this game. The message says why."""


class Bar(NamedTuple):
    """A figure is reported if, on fresh dice, it reaches `limit` and its whole interval is above `floor`."""

    limit: float
    floor: float

    def is_suspect(self, found: Estimate) -> bool:
        return bool(found.n) and found >= self.floor

    def is_passed(self, found: Estimate) -> bool:
        return bool(found.n) and found >= self.limit and found.low > self.floor


class Examination:
    """`is_cut` says that the present check left something out for lack of time. `obstacle` is why nothing compiles."""

    def __init__(self, rules: Rules, allowance: Allowance, seed: int, engine: Engine, threads: int | None) -> None:
        self.rules, self.allowance, self.seed, self.engine, self.threads = rules, allowance, seed, engine, threads
        self.game, self.word, self.plan = rules.game, rules.game.scene_word, Plan(rules)
        self.fresh_seed = fight_key(seed, 1) % 2**31
        self.catalogue, self.survey = Catalogue(rules), MatchupSurvey(self.plan, FIRST_LOOK, seed, engine, threads)
        self.findings: list[Finding] = []
        self.errors: dict[object, Finding] = {}  # by the line that raises
        self.is_cut, self.obstacle = False, ""
        self.has_choices = True  # until the check for errors has found none
        self._latest: Lineup | None = None
        self._studies: dict[tuple[Case, int, bool, int], FeelStudy] = {}

    # Who and what the game is meant for

    @cached_property
    def encounters(self) -> list[Case]:
        return [Case.of(each) for each in self.plan.encounters]

    @cached_property
    def players(self) -> list[Character]:
        """The first sides of the encounters, or in a game with none, the roster."""
        party = [sheet for case in self.encounters for sheet in case.teams[0]]
        return list(dict.fromkeys(party or self.game.roster.values()))

    @cached_property
    def meant(self) -> dict[Case, float]:
        """The encounters, or else the roster's open pairings, with the first side's wins. The closest come first."""
        kind = "encounter" if self.encounters else "pairing"
        found = [
            (Case.of(each.matchup), float(each.tallies[0].share(0)))
            for each in self.survey.closest()
            if each.matchup.kind == kind and 1 - each.tallies[0].share(UNFINISHED) >= MOSTLY_FINISHED
        ]
        found = [(case, wins) for case, wins in found if case.is_encounter or is_open(wins)]
        # Twins are always close and crowds are only our own device, so both tell less than other pairings.
        found.sort(key=lambda each: (not each[0].is_encounter and _is_contrived(each[0]), abs(each[1] - 0.5)))
        return dict(found[:MOST_MEANT])

    def open_cases(self, may_even: bool = True) -> list[Case]:
        """Return the matchups that either side may well win, or else encounters made so, or raise DoesNotApply."""
        if found := [case for case, wins in self.meant.items() if is_open(wins)] or (may_even and self._evened):
            return found
        if not self.survey.played and not self.survey.failures:
            raise OutOfTime
        raise DoesNotApply(
            f"No {'encounter' if self.encounters else 'pairing'} that was tried is close enough to judge"
        )

    @cached_property
    def _evened(self) -> list[Case]:
        """The closest encounters, each with as many foes added or taken away as makes it open."""
        found: list[Case] = []
        for case, wins in self.meant.items():
            if case.is_encounter and not case.adventure and len(case.sides) == 2 and len(found) < MOST_EVENED:
                with suppress(BadInput, RuleError):  # the game need not take a crowd of that size
                    found += self._even(case, is_easy=wins > 0.5)
        return found

    def _even(self, case: Case, is_easy: bool) -> list[Case]:
        party, foes = case.teams
        for count in range(len(foes) + 1, len(foes) + MOST_ADDED + 1) if is_easy else range(len(foes) - 1, 0, -1):
            others = sorted(islice(cycle(foes), count), key=foes.index)
            names = Counter(each.name for each in others)
            words = listed(name if copies == 1 else f"{copies} × {name}" for name, copies in names.items())
            evened = Case(f"{case.words} changed to {words}", [party, others])
            tally = self.play(evened, self.survey.fights)
            if is_open(wins := tally.share(0)) and 1 - tally.share(UNFINISHED) >= MOSTLY_FINISHED:
                return [evened]
            if (wins > 0.5) != is_easy:
                break
        return []

    def is_fair(self, case: Case) -> bool:
        """Say whether the rules must cope with a matchup: its sheets are legal or the game's own, and not all foes."""
        if case.is_encounter:
            return True
        foes = {sheet.name for each in self.encounters for sheet in each.sheets} - {each.name for each in self.players}
        if all(each.name in foes for each in case.sheets):
            return False
        return all(self.game.roster.get(each.name) == each or self.is_legal(each) for each in case.sheets)

    def is_legal(self, sheet: Character) -> bool:
        return not self.catalogue.faults(sheet)

    def need_compiling(self) -> None:
        if self.obstacle:
            raise DoesNotApply("It needs rules that compile")

    # Playing within the budget

    def lineup(self, case: Case) -> Lineup:
        self._latest = Lineup(self.rules, case.sides, like=self._latest)
        return self._latest

    def play(self, case: Case, fights: int, is_fresh: bool = False) -> Tally:
        self.allowance.spend(fights)
        seed = self.fresh_seed if is_fresh else self.seed
        return play_each([self.lineup(case)], fights, seed, self.engine, self.threads)[0]

    def spend_plain(self, fights: int) -> None:
        self.allowance.spend(fights * (1 if self.obstacle else PLAIN_COST))

    def watch(self, case: Case, fights: int, is_fresh: bool = False, budget: int = 0) -> FeelStudy:
        """Watch fights for how they feel. `budget` is the fights played on from their positions, for tension."""
        if (key := (case, fights, is_fresh, budget)) not in self._studies:
            self.allowance.spend(budget)
            self.spend_plain(fights)
            runner = Runner(self.lineup(case), self.fresh_seed if is_fresh else self.seed, self.engine, self.threads)
            self._studies[key] = FeelStudy(Watched(runner), fights, budget or None)
        return self._studies[key]

    def screen(self, items: Iterable[T], look: Callable[[T], V], share: float = SCREENING) -> dict[T, V]:
        """Look at each item while this share of the check's budget lasts. Any that raises is left out."""
        found: dict[T, V] = {}
        try:
            with self.allowance.portion(share):
                for item in items:
                    with suppress(BadInput, RuleError):
                        found[item] = look(item)
        except OutOfTime:
            if not found:
                raise
            self.is_cut = True
        return found

    def confirmed(
        self, looks: dict[T, Estimate], bar: Bar, again: Callable[[T], Estimate], most: int = 3
    ) -> Iterator[tuple[T, Estimate]]:
        """Try the worst suspects again on fresh dice, and yield those that pass with intervals that hold together."""
        suspects = sorted((each for each in looks if bar.is_suspect(looks[each])), key=lambda each: -looks[each])[:most]
        has_found = False
        for suspect in suspects:
            try:
                found = estimates.among(again(suspect), len(suspects))
            except OutOfTime:
                if has_found:
                    return
                raise
            if bar.is_passed(found):
                has_found = True
                yield suspect, found

    def stop_if(self, was_interrupted: bool) -> None:
        """Pass on an interrupt that an analysis caught, which was either the clock's or the user's."""
        if was_interrupted:
            raise OutOfTime if self.allowance.is_overdue else KeyboardInterrupt

    # Words

    def fresh(self, fights: int) -> str:
        return counted(fights, f"fresh {self.word}")

    def among(self, cases: Collection[Case]) -> str:
        if not all(each.is_encounter for each in cases):
            return counted(len(cases), "evened-up encounter" if self.encounters else "matchup")
        if len(cases) < len(self.encounters):
            return f"{len(cases)} of the {len(self.encounters)} encounters"
        return counted(len(cases), "encounter")


def watched_fight(study: FeelStudy, scores: Iterable[float] = (0,)) -> Any:
    """Open the watched fight that has the highest score, or else the first."""
    lineup, seed, number = study.lineup, study.watched.runner.seed, max(enumerate(scores), key=lambda each: each[1])[0]
    if lineup.adventure:
        return simulated_journey(lineup.rules, lineup.adventure, seed, number)
    return simulated_fight(lineup, seed, number)


def is_open(wins: float) -> bool:
    return OPEN <= wins <= 1 - OPEN


def _is_contrived(case: Case) -> bool:
    return len(case.sheets) < len(case.teams) or any(team[1:] for team in case.teams)
