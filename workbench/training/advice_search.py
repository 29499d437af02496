"""Summarises a learned tactic as a few if-then rules.

Rules are proposed where the learner most disagrees with the rules so far, and kept only if they gain in play. Each is
one hidden unit of a network with the learner's features, so advice is played by the same code as the learner.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from workbench.learning import senses
from workbench.learning.player import ANYONE, BIAS, HEAD, IF_WISHED, ONE, UNITS
from workbench.learning.senses import Sense
from workbench.learning.tactic import LearnedTactic
from workbench.training.experience import Decisions, joined
from workbench.training.training_run import TESTS_FROM, TrainingRun, played

MOST_LINES, MOST_CONDITIONS = 8, 3
WORTH_A_CONDITION = 1.08  # the factor by which one more condition must improve a rule
STRONGEST_DISLIKE = -7.0  # as the log of a chance
STUDIED = 30_000  # decisions
HEAT, FINAL = 9, 3  # how many proposed rules are tested briefly, and how many of those at length
MOST_FAILURES = 2


class Condition(NamedTuple):
    """Holds when a feature falls in one of these steps."""

    sense: Sense
    steps: frozenset[int]  # counted from 1, as 0 is for an absent value


class AdviceRule(NamedTuple):
    """Says to take an option when all the conditions hold."""

    option: int
    conditions: frozenset[Condition]


def as_numbers(tactic: LearnedTactic, lines: Sequence[AdviceRule]) -> tuple[Any, Any]:
    """Return weights and heads that follow the first rule that fits, and otherwise the script."""
    weights, heads = np.zeros((len(tactic.weights), UNITS), np.int64), np.zeros((len(tactic.options), HEAD), np.int64)
    heads[:, IF_WISHED] = ONE * ONE
    for unit, line in enumerate(reversed(lines)):
        weights[line.option, unit], heads[line.option, unit] = ONE, ONE << unit + 1
        for sense, steps in line.conditions:
            weights[[sense.row + step for step in range(1 + sense.count) if step not in steps], unit] -= ONE
    return weights, heads


def advice_for(
    tactic: LearnedTactic, run: TrainingRun, side: int, fights: int, advance: Callable[[int], None]
) -> list[AdviceRule]:
    """Choose rules greedily, testing them in at most `fights` fights on the training run's practice runner."""
    brief, first = max(10, fights // (MOST_LINES + MOST_FAILURES) // (HEAT + 4 * FINAL + 5)), TESTS_FROM + 10**6

    def experiences(lines: Sequence[AdviceRule], start: int, count: int) -> Iterator[Any]:
        for experience in played(run.practice, as_numbers(tactic, lines), start, count, run.most):
            advance(len(experience.results))
            yield experience

    def results(lines: Sequence[AdviceRule], start: int, count: int) -> Any:
        return np.concatenate([each.results[:, side] for each in experiences(lines, start, count)])

    lines: list[AdviceRule] = []
    tried: set[AdviceRule] = set()
    failures = 0
    while len(lines) < MOST_LINES and failures < MOST_FAILURES:
        first += 6 * brief
        study = joined(list(experiences(lines, first - brief, min(brief, max(1, STUDIED * run.most // 4_000)))))
        proposed = [each for each in _proposals(tactic, Decisions(study, len(tactic.weights))) if each not in tried]
        heat = sorted(proposed[:HEAT], key=lambda line: -np.nanmean(results([line, *lines], first, brief)))
        if not heat:
            break
        before = results(lines, first + brief, 4 * brief)
        gains = {line: results([line, *lines], first + brief, 4 * brief) - before for line in heat[:FINAL]}
        best = max(gains, key=lambda line: np.nanmean(gains[line]))
        if np.nanmean(gains[best]) > 1.5 * np.nanstd(gains[best]) / np.sqrt(4 * brief):
            lines.insert(0, best)
        else:
            failures += 1
            tried |= {*heat}
    whole = results(lines, first, brief)
    for line in list(lines):  # a later line may have left an earlier one nothing to do
        others = [each for each in lines if each != line]
        lines = others if np.array_equal(results(others, first, brief), whole, equal_nan=True) else lines
    return lines


def _proposals(tactic: LearnedTactic, made: Decisions) -> list[AdviceRule]:
    """Propose rules, the most promising first. An option's later proposals are discounted, for variety."""
    if not len(made.first):
        return []
    weights, heads = (np.array(each, np.float32) for each in (tactic.weights, tactic.heads))
    units = np.maximum(0, (made.situations @ weights)[made.owner] + made.candidates @ weights)
    own = heads[made.head]
    scores = (units * own[:, :UNITS]).sum(1) + own[:, BIAS] + own[:, IF_WISHED] * made.is_wished
    liking = np.maximum(made.log_chances(scores / ONE**2), STRONGEST_DISLIKE)
    promise = liking - liking[made.taken][made.owner]

    single = [each for each in tactic.senses if each.role not in (senses.ALLY, senses.ENEMY)]
    counting = np.zeros((len(weights), len(single)), np.float32)
    for at, sense in enumerate(single):
        counting[sense.row : sense.row + 1 + sense.count, at] = np.arange(1 + sense.count)
    steps = ((made.situations @ counting)[made.owner] + made.candidates @ counting).astype(int)

    found = []
    for option, (_, name) in enumerate(tactic.options):
        mine = made.head == option
        columns = {
            each: steps[mine, at] for at, each in enumerate(single) if name == ANYONE or each.role != senses.CANDIDATE
        }
        # Weigh the losses in three ways, since weighing them more gives narrower rules.
        ways = [promise[mine] * np.where(promise[mine] < 0, caution, 1) for caution in (1, 3, 0.4)]
        for rank, (worth, conditions) in enumerate(_narrowed(each, columns, name == ANYONE) for each in ways):
            if worth > 0:
                found.append((-worth / (1 + 2 * rank), AdviceRule(option, conditions)))
    return list(dict.fromkeys(line for _, line in sorted(found, key=lambda each: each[0])))


def _narrowed(promise: Any, columns: dict[Sense, Any], is_of_fighters: bool) -> tuple[float, frozenset[Condition]]:
    """Find by a small beam search the conditions under which the sum of `promise` is greatest."""
    best: tuple[float, frozenset[Condition]] = (0 if is_of_fighters else promise.sum(), frozenset())
    beam: list[tuple[float, frozenset[Condition], Any]] = [(0, frozenset(), np.arange(len(promise)))]
    for depth in range(MOST_CONDITIONS):
        longer = {}
        for _, conditions, kept in beam:
            for sense, column in columns.items():
                is_first_of_fighter = is_of_fighters and not depth and sense.role != senses.CANDIDATE
                if not is_first_of_fighter and all(each.sense != sense for each in conditions):
                    sums = np.bincount(column[kept], promise[kept], 1 + sense.count).tolist()
                    for steps in sorted(_describable_sets(sense), key=lambda each: -sum(sums[at] for at in each))[:2]:
                        worth = sum(sums[at] for at in steps)
                        longer[conditions | {Condition(sense, steps)}] = worth, column, steps, kept
        beam = [
            (worth, conditions, kept[np.isin(column[kept], list(steps))])
            for conditions, (worth, column, steps, kept) in sorted(longer.items(), key=lambda each: -each[1][0])[:5]
        ]
        if beam and beam[0][0] > max(0, best[0]) * WORTH_A_CONDITION ** (depth + 1 - len(best[1])):
            best = beam[0][:2]
    return best


def _describable_sets(sense: Sense) -> list[frozenset[int]]:
    """Return the sets of steps that are easy to say: at most, at least, exactly, odd and even."""
    every = range(1, 1 + sense.count)
    ways = [*(every[:at] for at in every[:-1]), *(every[at:] for at in every[:-1])]
    if sense.step == 1 and 3 <= sense.count <= 12:
        ways += [*(every[at : at + 1] for at in every[:-2]), *([every[::2], every[1::2]] if sense.count > 4 else [])]
    return list(map(frozenset, ways))
