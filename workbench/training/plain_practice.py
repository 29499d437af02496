"""Plays training fights in plain Python, in this process or in a worker."""

import dataclasses
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from workbench.core.adventure import fight_number
from workbench.core.dice.stream import fight_key
from workbench.learning.learner_table import LearnerExtension
from workbench.learning.player import BITS, LANES, ONE
from workbench.simulation.cores import worker_job
from workbench.simulation.figures.simulated_table import figures_of
from workbench.simulation.plain import Batch, PlainFights
from workbench.training.experience import Experience

# Gumbel's distribution: adding one of these to each score takes options as often as their scores say.
GUMBEL_NOISE = np.rint(-np.log(-np.log((np.arange(4096) + 0.5) / 4096)) * ONE * ONE).astype(np.int64)


class Objective(NamedTuple):
    """What a learner maximises: its wins, or a measure multiplied by `sign`.

    Wins with a negative sign are the first side's, which the game master plays to keep down. A measure that
    `is_contested` is the first side's, and everyone else is after its opposite.
    """

    measure: str = "wins"
    sign: int = 1
    is_contested: bool = False

    def results(self, fights: PlainFights, batch: Batch) -> Any:
        """Return the reward for each fight and side, and then the game master's. It is NaN if a measure has none."""
        sides = np.arange(len(fights.lineup.sides) + 1)
        if self.measure == "wins" and self.sign < 0:
            return np.repeat(-(batch.outcomes[:, None] == 0).astype(float), len(sides), axis=1)
        if self.measure == "wins":
            return np.column_stack([batch.outcomes[:, None] == sides[:-1], batch.outcomes != 0]).astype(float)
        names = [each.name for each in fights.watched]
        values = batch.rounds if self.measure == "rounds" else batch.measured[:, names.index(self.measure)]
        return values[:, None].astype(float) * [self.sign_for(side) for side in sides.tolist()]

    def sign_for(self, side: int) -> int:
        """Return 1 if a side, or the game master's column, is after the most of a measure, and otherwise -1."""
        return -self.sign if self.is_contested and side != 0 else self.sign


class PracticeJob(NamedTuple):
    """A range of fights to play, with the weights for the tactic that is called `name`."""

    name: str
    aim: Objective
    lists: tuple[Any, Any, Any]  # a Player's weights, heads and whims
    first: int
    count: int  # type: ignore[assignment]

    def parts(self, most: int) -> list["PracticeJob"]:
        size, end = -(-self.count // most), self.first + self.count
        return [self._replace(first=at, count=min(size, end - at)) for at in range(self.first, end, size)]


def player_lists(numbers: tuple[Any, Any], explores: bool) -> tuple[Any, Any, Any]:
    words = (numbers[0].reshape(-1, LANES) << BITS * np.arange(LANES)).sum(1)
    return words, numbers[1].ravel(), GUMBEL_NOISE if explores else GUMBEL_NOISE[:0]


def with_learner(extension: Any, name: str, lists: Sequence[Any]) -> LearnerExtension:
    """Copy a table extension, giving one player these weights, heads and noise, and recording its decisions."""
    weights, heads, whims = (each.tolist() for each in lists)
    changes: dict[str, Any] = {"weights": weights, "heads": heads, "whims": whims, "keeps_diary": True}
    return LearnerExtension(
        [dataclasses.replace(each, **changes) if each.name == name else each for each in extension.players]
    )


def play_practice(fights: PlainFights, task: PracticeJob, heard: list[Any] | None = None) -> Experience:
    """Play a job's fights. If `heard` is given, each fight's figures are appended to it."""
    book, usual = fights.lineup.book, fights.lineup.book.table_extension
    book.table_extension = extension = with_learner(usual, task.name, task.lists)
    try:
        tables = [fights.play(number, just_once=True) for number in range(task.first, task.first + task.count)]
    finally:
        book.table_extension = usual
    if heard is not None:
        heard += [figures_of(table) for table in tables]
    lists = [np.array(each, np.int64) for each in vars(extension.diary).values()]
    return experience_of(fights, task.aim, fights.batch(task.first, tables), *lists)


def in_worker(sent: worker_job.WorkerJob, task: PracticeJob) -> Experience | str:
    """Play a job in a worker process, or return the reason why it could not be played there."""
    try:
        return play_practice(worker_job.unpacked(sent, threading.get_ident()), task)
    except worker_job.NeedsOneProcess as why:
        return str(why)
    except Exception as error:
        return f"they went wrong in another process ({worker_job.in_brief(error)})"


def experience_of(
    fights: PlainFights, aim: Objective, batch: Batch, decisions: Any, rows: Any, options: Any, option_rows: Any
) -> Experience:
    """Build an `Experience` from recorded decisions, dropping those of a last fight that was not finished."""
    places = {
        fight_key(fights.seed, fight_number(batch.first + at, part) if part else batch.first + at): at
        for at in range(len(batch.outcomes))
        for part in range(len(fights.lineup.stages))
    }
    decisions = decisions.reshape(-1, 5)
    keys, which = np.unique(decisions[:, 0], return_inverse=True)
    fight = np.array([places.get(key, -1) for key in keys.tolist()], np.int64)[which]
    decisions = np.column_stack([fight, decisions[:, 1:]])[fight >= 0]
    options = options[: 4 * decisions[:, 3].sum()].reshape(-1, 4).copy()
    rows, option_rows = rows[: decisions[:, 2].sum()], option_rows[: options[:, 3].sum()]
    return Experience(
        aim.results(fights, batch), decisions, rows.astype(np.int32), options, option_rows.astype(np.int32)
    )
