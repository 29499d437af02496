"""Some fights of practice: how each came out, and the learner's decisions in them as arrays."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from workbench.learning.player import ONE


class Experience(NamedTuple):
    results: Any  # by fight and side: what that side is after, the more the better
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
    """A session taken apart. Each decision has a run of options, of which `owner` says whose it is."""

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
        scores = scores - np.maximum.reduceat(scores, self.first)[self.owner]
        return scores - np.log(self.runs @ np.exp(scores))[self.owner]


def ones(columns: Any, counts: Any, width: int) -> Any:
    """A sparse matrix with so many ones in each row, in these columns."""
    from scipy.sparse import csr_array

    ends = np.concatenate([[0], np.cumsum(counts)])
    return csr_array((np.ones(len(columns), np.float32), columns, ends), (len(counts), width))
