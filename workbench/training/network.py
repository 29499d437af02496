"""Holds a tactic's weights as floats and improves them by proximal policy optimisation (PPO), with Adam.

The critic has hidden units of its own and predicts a fight's result. Each decision is made more or less likely by its
advantage, which is how much better than predicted things then went. Only the actor is kept.
"""

import copy
from typing import Any, Self

import numpy as np

from workbench.learning.player import BIAS, HEAD, IF_WISHED, ONE, UNITS
from workbench.learning.senses import Sense
from workbench.training.experience import Decisions, Experience, ones

RATE = 0.015
ENTROPY_BONUS = 0.01  # the reward for exploring, where results have a standard deviation of 1
GAE_LAMBDA = 0.75  # the share of the next decision's advantage that is credited to this one
CLIP = 0.2  # the most that one batch may change the chance of an option, as a ratio
HEAD_START = 1.0  # the initial bonus for the option that the script suggests
CRITICS = 64
RAMPS = 4
LARGEST = 16.0  # weight
FORBIDDEN = -10_000.0


class Network:
    def __init__(self, options: int, senses: tuple[Sense, ...], noticed: float, seed: int, sees_script: bool) -> None:
        """Start from random weights. `noticed` is how many rows of weights one decision selects.

        Unless it `sees_script`, every weight that depends on the script's suggestion is 0 and stays so.
        """
        random, self._basis = np.random.default_rng(seed), _basis(options, senses, sees_script)
        self._sees_script = sees_script
        self.rows = self._basis.shape[0]
        parameters = random.normal(0, 1.5 / np.sqrt(noticed), (self._basis.shape[1], UNITS + CRITICS))
        heads = np.zeros((options, HEAD))
        heads[:, IF_WISHED] = HEAD_START if sees_script else 0
        self._values = [each.astype(np.float32) for each in (parameters, heads, np.zeros(CRITICS + 1))]
        self._paces = [min(1, (12 / noticed) ** 0.5), 1, 1]
        self._means, self._squares = ([np.zeros_like(each) for each in self._values] for _ in range(2))
        self._steps, self._middle, self._scale = 0, 0.0, 0.0
        self._gather = self._basis.T.tocsr()
        np.empty(30_000_000, np.uint8)  # Freeing this raises glibc's mmap threshold, so later arrays are reused.

    def copy(self) -> Self:
        return copy.deepcopy(self)

    def forbid(self, option: int, is_of_fighters: bool) -> None:
        """Stop an option from being taken. For a choice among fighters, forbid anyone but the script's pick."""
        self._values[1][option, IF_WISHED if is_of_fighters else BIAS] = -FORBIDDEN if is_of_fighters else FORBIDDEN

    def soften(self, share: float) -> None:
        """Scale the scores down, which keeps their order but makes the player explore again."""
        self._values[1] *= share

    def numbers(self) -> tuple[Any, Any]:
        """Return the present weights and heads as the whole numbers that a tactic stores."""
        weights = np.clip(self._basis @ self._values[0][:, :UNITS], -LARGEST, LARGEST) * ONE
        heads = self._values[1] * np.array([ONE] * UNITS + [ONE * ONE] * (HEAD - UNITS), np.float32)
        return np.rint(weights).astype(np.int64), np.rint(heads).astype(np.int64)

    def learn(self, experience: Experience, left: float, passes: int) -> None:
        """Take `passes` gradient steps on a batch. `left` is the share of the training that is still to come."""
        if not len(experience.decisions):
            return
        made = Decisions(experience, self.rows)
        results = experience.results[made.fight, made.side]
        if np.isnan(results).all():
            return
        results = np.where(np.isnan(results), np.nanmean(results), results)
        if self._steps < 20:
            self._middle, self._scale = results.mean(), max(self._scale, results.std())
        if not self._scale:  # every fight has ended alike, so there is nothing to learn from yet
            return
        results = ((results - self._middle) / self._scale).astype(np.float32)
        before, by_head = made.log_chances(made.scores)[made.taken], self._by_head(made)
        for _ in range(passes):
            self._step(self._gradients(made, results, before, by_head, ENTROPY_BONUS * left), RATE * (0.02 + left))

    def _by_head(self, made: Decisions) -> Any:
        return ones(made.head, np.ones_like(made.head), len(self._values[1])).T

    def _gradients(self, made: Decisions, results: Any, before: Any, by_head: Any, entropy_bonus: float) -> list[Any]:
        parameters, heads, critic = self._values
        weights = self._basis @ parameters
        sums = made.situations @ weights

        critic_units = np.maximum(sums[:, UNITS:], 0)
        predicted = np.einsum("du,u->d", critic_units, critic[:-1]) + critic[-1]
        advantage = _advantages(made, predicted, results)

        units = np.take(sums[:, :UNITS], made.owner, axis=0)
        if made.candidates.nnz:
            units += made.candidates @ np.ascontiguousarray(weights[:, :UNITS])
        np.maximum(units, 0, out=units)
        own = np.take(heads[:, :UNITS], made.head, axis=0)
        scores = np.einsum("ou,ou->o", units, own)
        scores += heads[made.head, BIAS] + heads[made.head, IF_WISHED] * made.is_wished
        logs = made.log_chances(scores)
        chances = np.exp(logs)

        moved = np.exp(np.minimum(logs[made.taken] - before, 1))
        push = np.where((moved - 1) * np.sign(advantage) > CLIP, 0, moved * advantage)
        to_scores = -chances * (push[made.owner] + entropy_bonus * (logs - (made.runs @ (chances * logs))[made.owner]))
        to_scores[made.taken] += push
        is_open = (logs > FORBIDDEN / 2).astype(np.float32)  # not forbidden, and so still explored
        to_scores += entropy_bonus * (is_open / (made.runs @ is_open)[made.owner] - chances)

        to_heads = np.empty_like(heads)
        by_head = by_head * to_scores
        to_heads[:, :UNITS], to_heads[:, BIAS] = by_head @ units, by_head.sum(1)
        to_heads[:, IF_WISHED] = by_head @ made.is_wished if self._sees_script else 0
        own *= to_scores[:, None]
        own *= units > 0
        sums[:, :UNITS] = made.runs @ own
        np.multiply(advantage[:, None] * critic[:-1], critic_units > 0, out=sums[:, UNITS:])
        to_weights = made.situations.T @ sums
        if made.candidates.nnz:
            to_weights[:, :UNITS] += made.candidates.T @ own
        to_critic = np.append(np.einsum("du,d->u", critic_units, advantage), advantage.sum())
        return [each / len(advantage) for each in (self._gather @ to_weights, to_heads, to_critic)]

    def _step(self, gradients: list[Any], rate: float) -> None:
        self._steps += 1
        rate *= (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for value, gradient, mean, square, pace in zip(
            self._values, gradients, self._means, self._squares, self._paces, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            value += rate * pace * mean / (np.sqrt(square + 1e-30) + 1e-5)


def _advantages(made: Decisions, predicted: Any, results: Any) -> Any:
    """Return each decision's generalised advantage estimate, in which the nearer future counts most."""
    order = np.argsort(made.side, kind="stable")
    fight, side, predicted = made.fight[order], made.side[order], predicted[order]
    goes_on = np.append((fight[1:] == fight[:-1]) & (side[1:] == side[:-1]), False)
    found = np.where(goes_on, np.roll(predicted, -1), results[order]) - predicted
    carried = goes_on * np.float32(GAE_LAMBDA)
    for reach in (1, 2, 4, 8, 16, 32):
        found[:-reach] += carried[:-reach] * found[reach:]
        carried[:-reach] *= carried[reach:].copy()
    advantages = np.empty_like(found)
    advantages[order] = found
    return advantages


def _basis(options: int, senses: tuple[Sense, ...], sees_script: bool) -> Any:
    """Return the matrix that maps trained parameters to rows of weights.

    Each row has its own parameter, and each feature has a few ramps that raise all its higher values together, so that
    what is learned at 7 hit points also applies at 8.
    """
    from scipy.sparse import csr_array

    rows = 2 * options + sum(1 + sense.count for sense in senses)
    own, ramps = np.ones(rows), []
    own[options : 2 * options] = sees_script
    for sense in senses:
        if sense.count > 2:
            own[sense.row + 1 : sense.row + 1 + sense.count] = 0.5
            count = min(sense.count - 1, RAMPS)
            for ramp in range(count):
                ramps.append(column := np.zeros(rows))
                rise = np.clip(np.linspace(0, count, sense.count) - ramp, 0, 1) - 0.5
                column[sense.row + 1 : sense.row + 1 + sense.count] = rise
    return csr_array(np.column_stack([np.diag(own), *ramps]).astype(np.float32))
