"""Adds feedback to a fight's log without replaying the fight, so it works even after the game's code has changed."""

from pathlib import Path

from workbench.logs.columns import STORY, Record
from workbench.logs.writing import LogFile
from workbench.play.replay import one_recording


class ClosedLog:
    """The log of a fight that is not open. It has the same `path` and `add_feedback` as a `Fight`."""

    def __init__(self, file: Path) -> None:
        recording = one_recording(file)
        last = next((line for line in reversed(recording.live) if line.kind in STORY), None)
        self._step: int = last.step if last else 0
        self._round: int = (last and recording.get(last, "round")) or 1
        self._log, self.game = LogFile.reopen(recording, file), recording.game

    @property
    def path(self) -> Path | None:
        return self._log.path

    def add_feedback(self, record: Record, step: int | None = None) -> None:
        """Append a note or a debrief. It belongs to the last step that was played, unless another is given."""
        placed = {**record, "step": self._step if step is None else step, "round": self._round}
        self._log.put(self._log.stamped([placed]))
