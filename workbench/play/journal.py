"""Writes a fight's changes to its log. The setup rows are written together with the first change."""

from collections.abc import Callable

from workbench.core.code.row_classes import classes_in
from workbench.core.lineup import Lineup
from workbench.logs.columns import FORMAT, USUAL_FORMAT, Record
from workbench.logs.writing import LogFile
from workbench.play.controls import Controls, control_record
from workbench.play.setup import setup_records
from workbench.play.stepping.modifiers import UNREAD
from workbench.play.stepping.story_table import ACTION, AUDIENCE

NOT_LOGGED = (ACTION, AUDIENCE, UNREAD)


class Journal:
    def __init__(self, lineup: Lineup, seed: int, number: int, headings: dict[str, str], log: LogFile) -> None:
        self.lineup, self.headings, self.log = lineup, headings, log
        self.controls = Controls(lineup)
        self.first_rows: list[Record] = []  # for a part of an adventure
        self._seed, self._number = seed, number
        is_new = lineup.scene_values or lineup.deciders or classes_in(lineup.rules)
        self.format = FORMAT if is_new else USUAL_FORMAT

    @property
    def has_begun(self) -> bool:
        return bool(self.log.records)

    def commit(self, records: list[Record], story: list[Record], change: Callable[[], object] = lambda: None) -> None:
        """Apply a change and log it. Ctrl-C between the two repeats both, so `change` must be idempotent."""
        is_over = bool(story) and story[-1]["kind"] == "end"
        if not self.has_begun and (records or is_over):
            if self.lineup.book.summonable:  # only now, since an older log that is resumed does not record them
                self.format = FORMAT
            setup = setup_records(self.lineup, self._seed, self._number, self.headings)
            controls = [control_record(name, control) for name, control in self.controls.items()]
            records = [*self.first_rows, *setup, *controls, *(line for line in story if line["step"] == 0), *records]
        logged = [{name: value for name, value in record.items() if name not in NOT_LOGGED} for record in records]
        rows = self.log.stamped(logged, self.format) if logged else []

        def whole() -> None:
            try:
                change()
                self.log.put(rows)
            except KeyboardInterrupt:
                whole()
                raise

        whole()
