"""Controls for stepping through what has already been played, without changing the fight or its log."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial

from markupsafe import Markup

from workbench.play import Fight, View
from workbench.widgets.parts.elements import column, fill, html, row
from workbench.widgets.parts.panel import Panel

HEADING = Markup("Looking back: step {} of {}")


class LookBack:
    """`step` is the earlier step on show, or None for the present. `undo_to` really takes the fight back to a step."""

    def __init__(self, panel: Panel, fight: Fight, moved: Callable[[], None], undo_to: Callable[[int], None]) -> None:
        self._panel, self._fight, self._moved, self._undo_to = panel, fight, moved, undo_to
        self.step: int | None = None
        self.box = column(classes="wb-looking-back")

    @property
    def view(self) -> View:
        view = self._fight.view
        return view if self.step is None else view.at(min(self.step, view.steps))

    def start(self) -> None:
        button = self._panel.button  # not paced, since tapping quickly through the steps does no harm
        self._heading = html(classes="wb-prompt")
        self._earlier = button("← Earlier", partial(self._move, -1))
        self._later = button("Later →", partial(self._move, 1), "wb-primary")
        leave = self._panel.paced_button("Stop looking back", partial(self._go_to, None))
        self._play_on = self._panel.paced_button(
            "Play on from here…", lambda: self._undo_to(self.view.steps), "wb-quiet"
        )
        moves = row(self._earlier, self._later, button("Next round", self._next_round), classes="wb-answers")
        hint = html("Looking changes nothing. A note is pinned to the step on show.", "wb-meaning")
        fill(self.box, [self._heading, hint, moves, row(leave, self._play_on)])
        self._go_to(0)

    def stop(self) -> None:
        self.step = None
        fill(self.box, [])

    def _go_to(self, step: int | None) -> None:
        if step is None:
            self.stop()
        else:
            self.step, last = step, self._fight.steps
            self._heading.value = HEADING.format(step, last)
            self._earlier.disabled = step == 0
            self._later.disabled = self._play_on.disabled = step == last
        self._moved()

    def _move(self, by: int) -> None:
        """Go to the neighbouring click or event. A fight that one click played has events and no clicks."""
        view = self._fight.view
        told = {line["step"] for line in view.lines if line["kind"] == "event" and line["text"]}
        stops = sorted({*view.stops, *told, self.step or 0})
        at = bisect_left(stops, self.step or 0) + by
        self._go_to(stops[max(0, min(at, len(stops) - 1))])

    def _next_round(self) -> None:
        now = self.view.round
        later = (line["step"] for line in self._fight.view.lines if line["round"] > now)
        self._go_to(next(later, self._fight.steps))
