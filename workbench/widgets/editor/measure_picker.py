"""A dropdown for choosing extra figures for the rule editor to compare."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import ipywidgets as w

from workbench.analysis.player_words import measure_words
from workbench.analysis.simulated.tallies import Tally
from workbench.core.figures.measures import FELT, FELT_BY_FIGHTERS, Measure
from workbench.widgets.parts.elements import fill, row
from workbench.widgets.parts.panel import Panel

PROMPT = ("Compare a figure too…", "")  # a value of None would leave the dropdown blank
MOST_OFFERED = 600


class MeasurePicker:
    def __init__(self, panel: Panel, given: Mapping[str, Measure], changed: Callable[[], object]) -> None:
        self._panel, self._changed, self._given = panel, changed, dict(given)
        self.chosen = dict(given)
        self._list, self._chips = w.Dropdown(options=[PROMPT], index=0), row()
        self._list.observe(self._picked, "value")
        self.box = row(self._chips, self._list)
        self._draw()

    def offer(self, tally: Tally) -> None:
        """List the figures that these fights have. The background thread calls this, so it must not take the lock."""
        figures = [name for name, key in tally.reckoning.columns.keys.items() if key]
        names = [f"{who}.{figure}" for who in tally.reckoning.copies for figure in figures]
        theirs = [f"{who}.{figure}" for who in tally.reckoning.copies for figure in FELT_BY_FIGHTERS]
        has_sheet = {each.sheet.name for each in tally.lineup.entrants} | {each.name for each in tally.lineup.entrants}
        names = [*FELT, *names, *(name for name in theirs if name.rpartition(".")[0] in has_sheet)]
        options = (
            PROMPT,
            *((measure_words(name), name) for name in [*dict.fromkeys([*self._given, *names])][:MOST_OFFERED]),
        )
        if options != tuple(self._list.options):
            self._list.options = options
            self._list.index = 0

    def _picked(self, change: Any) -> None:
        if name := change.new:
            self._list.index = 0
            self._panel.attempt(partial(self._choose, {**self.chosen, name: self._given.get(name, name)}))

    def _choose(self, chosen: dict[str, Measure]) -> None:
        self.chosen = chosen
        self._draw()
        self._changed()

    def _draw(self) -> None:
        without = {name: {key: each for key, each in self.chosen.items() if key != name} for name in self.chosen}
        chips = [
            self._panel.button(
                f"{measure_words(name)}  ✕", partial(self._choose, rest), "wb-chip", tip="Stop comparing it"
            )
            for name, rest in without.items()
        ]
        fill(self._chips, chips)
