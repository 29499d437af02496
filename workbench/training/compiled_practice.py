"""Plays training fights in compiled code. Weights and recorded decisions are separate arrays, so nothing is repacked.

These fights are not checked against plain Python, since they are used only for training. Every reported figure comes
from a `Runner`, whose fights are checked.
"""

import copy
import threading
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.simulation.compiler.figure_columns import FigureColumns
from workbench.simulation.compiler.packing import Packed
from workbench.simulation.compiler.plan import LIST_HEAD
from workbench.simulation.plain import Batch, PlainFights
from workbench.training.experience import Experience
from workbench.training.plain_practice import PracticeJob, experience_of, play_practice, with_learner

if TYPE_CHECKING:
    from workbench.simulation.compiler.kernel import Kernel

DIARY_CELLS = 4_000_000  # for each list; address space only, until it is written in
_threads = threading.local()


class _PackedWithArrays:
    """Wraps a packed table so that some of its lists point at the given arrays."""

    def __init__(self, packed: Packed, arrays_at: list[tuple[Any, Any]]) -> None:
        self._packed, self._arrays_at = packed, arrays_at

    def __getattr__(self, name: str) -> Any:
        return getattr(self._packed, name)

    def block(self) -> Any:
        block = self._packed.block()
        for cells, array in self._arrays_at:
            block[cells] = array.ctypes.data
        return block


class CompiledPractice:
    def __init__(self, fights: PlainFights, kernel: "Kernel", answers: list[Any], name: str) -> None:
        book, usual = fights.lineup.book, fights.lineup.book.table_extension
        book.table_extension = extension = with_learner(usual, name, [np.zeros(0)] * 3)
        try:
            self._packed = kernel.pack(fights.table(0), answers)
        finally:
            book.table_extension = usual
        learner = next(each for each in extension.players if each.name == name)
        lists = learner.weights, learner.heads, learner.whims, *vars(extension.diary).values()
        self._mentions = [self._packed.mentions(each) for each in lists]
        self._fights, self._ledger = fights, FigureColumns(self._packed, fights.rows.count, fights.watched)
        self._kernel, self.page = copy.copy(kernel), self._ledger.page
        self._kernel.checked = np.ones_like(kernel.checked)

    def play(self, task: PracticeJob) -> Experience:
        """Play a job's fights up to the first that compiled code cannot finish. It is safe on any thread."""
        if not hasattr(_threads, "diary"):
            _threads.diary = np.empty((4, LIST_HEAD + DIARY_CELLS), np.int64)
        diary, fights = _threads.diary, self._fights
        diary[:, :LIST_HEAD] = 0, DIARY_CELLS
        arrays = [*(np.concatenate([[len(each)] * LIST_HEAD, each]) for each in task.lists), *diary]
        arrays_at: Any = _PackedWithArrays(self._packed, list(zip(self._mentions, arrays, strict=True)))
        played = self._kernel.play(arrays_at, fights.seed, task.first, task.count, self.page)
        batch = Batch(task.first, *(each[: played.clear] for each in (played.outcomes, played.rounds, played.measured)))
        return experience_of(fights, task.aim, batch, *(each[LIST_HEAD : LIST_HEAD + each[0]] for each in diary))

    def finished(self, task: PracticeJob, begun: Experience) -> list[Experience]:
        """Complete a job that `play` began, using plain Python for each fight that compiled code cannot finish."""
        experiences, first, end = [begun], task.first + len(begun.results), task.first + task.count
        while first < end:
            heard: list[Any] = []
            experiences.append(play_practice(self._fights, task._replace(first=first, count=1), heard))
            self._ledger.learn(heard[0])
            self.page = self._ledger.page
            if (first := first + 1) < end:
                experiences.append(self.play(task._replace(first=first, count=end - first)))
                first += len(experiences[-1].results)
        return experiences
