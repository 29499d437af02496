"""Looks for choices that are no choice: an option that a good player never takes, or always does."""

from collections import defaultdict
from functools import partial
from typing import Any, NamedTuple

from workbench.analysis.balance.picks.priced_fields import free_gear
from workbench.analysis.checkup.allowance import OutOfTime
from workbench.analysis.checkup.cases import Case
from workbench.analysis.checkup.crashes import report_error
from workbench.analysis.checkup.examination import DoesNotApply, Examination
from workbench.analysis.checkup.finding import Finding
from workbench.analysis.display.results import listed
from workbench.analysis.estimates import Estimate
from workbench.analysis.learned.experiment import Experiment
from workbench.analysis.learned.learn import trained
from workbench.analysis.learned.option_values import SELDOM, option_uses
from workbench.analysis.player_words import spoken
from workbench.analysis.simulated.simulate import Simulation
from workbench.analysis.simulated.tallies import Tally
from workbench.core.errors import RuleError
from workbench.learning.player import ANYONE
from workbench.training.training_run import TrainingRun

TRAINING = (4_000, 20_000)  # the fewest and the most fights for one player
TESTING = 1_500  # fights, for the player and for each option that is put to the test
FEWEST_FIGHTS = 25_000  # for two players and a test
MOST_PLAYERS, FEWEST_PLAYERS = 4, 2
LEAST_COST = 0.03  # of wins, at the low end of its interval
OFTEN = 0.2  # offers in a fight, below which a player has had too little practice at an option


class Player(NamedTuple):
    """A trained player. `shares` has how often it takes each option when that is offered, by topic and name."""

    case: Case
    experiment: Experiment
    run: TrainingRun
    shares: dict[tuple[str, str], float]
    practised: set[tuple[str, str]]


def check(exam: Examination) -> str:
    exam.need_compiling()
    cases = exam.open_cases()
    if not exam.has_choices:
        raise DoesNotApply("Nobody was offered a choice, other than of a fighter")
    if exam.allowance.left < FEWEST_FIGHTS:
        raise OutOfTime  # before paying for the learner's own compile
    # What suits one matchup is no rule of the game, so every player must agree. Each has its own dice.
    seats = [(case, 0) for case in cases] + [(case, 1) for case in cases if case.sides[1:] and not exam.encounters]
    seats = (seats * FEWEST_PLAYERS)[: max(FEWEST_PLAYERS, min(MOST_PLAYERS, len(seats)))]
    found = exam.screen(range(len(seats)), lambda at: _trained(exam, *seats[at], at, len(seats) - at), share=0.8)
    players = [each for each in found.values() if each]
    if not players:
        raise DoesNotApply("The players had no choice to make")
    shares: dict[tuple[str, str], list[float]] = defaultdict(list)
    for player in players:
        for option, share in player.shares.items():
            shares[option].append(share)
    judged = [each for each in shares if sum(each in one.practised for one in players) >= FEWEST_PLAYERS]
    # Nobody expects fists to rival a rifle, so a choice among free gear is left alone.
    gear = {name for each in players for sheet in each.case.sheets for name in free_gear(exam.catalogue, sheet)}
    judged = [each for each in judged if not any(topic == each[0] and name in gear for topic, name in shares)]
    if len(players) < FEWEST_PLAYERS and exam.is_cut:
        raise OutOfTime
    if not judged:
        raise DoesNotApply("In the closest fights, no option was offered often enough to judge")
    topics = _report(exam, "always right", [each for each in judged if min(shares[each]) > 1 - SELDOM], players)
    dead = [each for each in judged if max(shares[each]) < SELDOM]
    for is_effect in (True, False):
        _report(exam, "dead option", [each for each in dead if (each[0] in topics) == is_effect], players)
    cases = list({each.case: None for each in players})
    return f"No option is always or never worth taking, of the {len(judged)} judged in {exam.among(cases)}"


def _trained(exam: Examination, case: Case, side: int, serial: int, waiting: int) -> Player | None:
    with exam.allowance.portion(1 / min(waiting, FEWEST_PLAYERS)):
        fights = exam.allowance.grant(2 * TRAINING[0], 2 * TRAINING[1]) // 2  # it also plays fights to test itself
    seed = exam.fresh_seed + serial if serial else exam.seed
    experiment = Experiment(
        exam.rules, case.sides, side, {}, "most", (), "good player", seed, exam.engine, exam.threads
    )
    try:
        if not (run := trained(experiment, fights)):
            return None
        exam.stop_if(run.done < run.fights)
        offered, taken = option_uses(experiment, run)
    except RuleError as error:
        python = case.python("wb.learn", f"side={side}", f"fights={fights:_}", f"seed={seed}")
        report_error(exam, error, f"in {case.words}, when a player tries other choices", python)
        raise
    named = [(at, option) for at, option in enumerate(experiment.options) if option[1] != ANYONE and offered[at]]
    shares = {option: taken[at] / offered[at] for at, option in named}
    return Player(case, experiment, run, shares, {option for at, option in named if offered[at] >= OFTEN})


def _cost(
    exam: Examination, player: Player, option: tuple[str, str], is_forced: bool, tests: int
) -> tuple[Estimate, Tally]:
    """Give the wins that a player loses by always taking an option, or by never taking it, and its usual fights."""
    exam.allowance.spend(2 * TESTING)
    experiment, network = player.experiment, player.run.network.copy()
    for at, other in enumerate(experiment.options):
        if other[0] == option[0] and other[1] != ANYONE and (other != option) == is_forced:
            network.forbid(at, False)
    lineups = [experiment.lineup(experiment.tactic(each.numbers())) for each in (network, player.run.network)]
    usual = experiment.measured(lineups, TESTING)[1]
    return experiment.change(usual, tests), usual


def _report(exam: Examination, kind: str, suspects: list[tuple[str, str]], players: list[Player]) -> list[str]:
    """Report the suspects that cost wins, and return their topics. Keeping to one of two like options is no fault."""
    found: list[tuple[Any, ...]] = []
    for option in suspects:
        player = next(each for each in reversed(players) if option in each.practised)
        cost, tally = _cost(exam, player, option, kind == "dead option", len(suspects))
        if cost.low > LEAST_COST:
            found.append((cost, option, player, tally))
    found.sort(key=lambda each: -each[0])
    for cost, (topic, name), player, tally in found[:1]:
        offered = [each.case.words for each in players if (topic, name) in each.shares]
        is_dead, count = kind == "dead option", len(offered)
        others = [
            f"“{spoken(other)}”" + (f" for “{spoken(about)}”" if about != topic else "")
            for _, (about, other), *_ in found[1:]
        ]
        better, worse = ("never", "always") if is_dead else ("always", "never")
        has_allies = any(each.case.teams[each.experiment.side][1:] for each in players)
        alone = "" if has_allies else " It fought alone each time, so options that help an ally had no use."
        side = [f"side={player.experiment.side}"] * bool(player.experiment.side)
        exam.findings.append(
            Finding(
                kind,
                f"When asked for “{spoken(topic)}”, a good player {better} chooses"
                f" “{spoken(name)}”." + (f" The same goes for {listed(others, 4)}." if others else ""),
                f"The computer trained {count} players, in {listed(dict.fromkeys(offered), 4)}. Each chose it"
                f" {f'under {SELDOM:.0%}' if is_dead else f'over {1 - SELDOM:.0%}'} of the times that it could."
                f" In {player.case.words}, {better} taking it beats {worse} taking it by {cost.text} over"
                f" {exam.fresh(TESTING)}. They played only to win, and people may want more than that.{alone}",
                player.case.python("wb.option_values", *side, f"fights={TRAINING[1]:_}"),
                example=partial(Simulation(tally).fight, "typical"),
                subjects=[option[0] for _, option, *_ in found],
            )
        )
    return [option[0] for _, option, *_ in found]
