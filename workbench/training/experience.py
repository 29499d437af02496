"""Holds the results of a batch of training fights, and the learner's decisions in them, as arrays."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from workbench.learning.player import ONE


class Experience(NamedTuple):
    results: Any  # the reward, by fight and side
    decisions: Any  # these four are a Diary's lists, but with the fight's place in `results` for the table's key
    rows: Any
    options: Any
    option_rows: Any


def joined(experiences: Sequence[Experience]) -> Experience:
    if len(experiences) == 1:
        return experiences[0]
    whole = Experience(*map(np.concatenate, zip(*experiences, strict=True)))
    firsts = np.cumsum([0, *(len(each.results) for each in experiences[:-1])])
    whole.decisions[:, 0] += np.repeat(firsts, [len(each.decisions) for each in experiences])
    return whole


class Decisions:
    """Indexes a batch's decisions. Their options are stored end to end, and `owner` maps each to its decision."""

    def __init__(self, experience: Experience, rows: int) -> None:
        self.fight, self.side, row_counts, counts, taken = experience.decisions.T
        self.head, wished, scores, option_row_counts = experience.options.T
        self.first = np.cumsum(counts) - counts  # each decision's first option, among all options
        self.taken, self.owner = self.first + taken, np.repeat(np.arange(len(counts)), counts)
        self.is_wished, self.scores = wished.astype(np.float32), scores.astype(np.float32) / ONE**2
        self.situations = ones(experience.rows, row_counts, rows)
        self.candidates = ones(experience.option_rows, option_row_counts, rows)
        self.runs = ones(np.arange(len(self.owner)), counts, len(self.owner))  # sums each decision's options

    def log_chances(self, scores: Any) -> Any:
        """Return the log of the softmax of the scores, within each decision."""
        scores = scores - np.maximum.reduceat(scores, self.first)[self.owner]
        return scores - np.log(self.runs @ np.exp(scores))[self.owner]


def ones(columns: Any, counts: Any, width: int) -> Any:
    """Return a sparse matrix whose row i has `counts[i]` ones, in the next that many of `columns`."""
    from scipy.sparse import csr_array

    ends = np.concatenate([[0], np.cumsum(counts)])
    return csr_array((np.ones(len(columns), np.float32), columns, ends), (len(counts), width))
