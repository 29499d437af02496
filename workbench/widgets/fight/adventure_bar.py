"""The row of buttons that shows an adventure's parts and moves between them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from workbench.core.adventure import part_names
from workbench.core.lineup import Challenge
from workbench.play import Journey
from workbench.widgets.fight.setup_screen import play_on
from workbench.widgets.parts.elements import fill, html, notice, row
from workbench.widgets.parts.panel import Panel


class AdventureBar:
    """`move` calls a function that takes the journey to another part, and then shows that part."""

    def __init__(self, panel: Panel, journey: Journey, move: Callable[[Callable[[], object]], None]) -> None:
        self._panel, self._journey, self._move = panel, journey, move
        self._names = part_names(journey.adventure)
        self._drawn: object = None
        self.box = row(classes="wb-trail")

    @property
    def can_go_back(self) -> bool:
        return self._journey.part - 1 in self._journey.reached

    @property
    def can_go_on(self) -> bool:
        return self._journey.can_go_on

    @property
    def has_later_parts(self) -> bool:
        return self._journey.part + 1 in self._journey.reached

    def go_back(self) -> None:
        self._turn_to(self._journey.part - 1)

    def refresh(self) -> None:
        journey = self._journey
        if self._drawn != (now := (journey.reached, journey.can_go_on, journey.result)):
            self._drawn = now
            where = html(f"Part {journey.part + 1} of {len(self._names)}", "wb-meaning")
            parts = [self._part_button(part, now[0]) for part in range(len(self._names))]
            warning = [html(notice(journey.warning, "warning"), "wb-whole")] if journey.warning else []
            fill(self.box, [where, *parts, *warning])

    def afterwards(self) -> list[Any]:
        """Return what to show once this part is over: a button to the next part, or how the adventure ended."""
        journey, count = self._journey, len(self._names)
        if journey.can_go_on:
            return [self._panel.paced_button(f"On to: {self._names[journey.part + 1]}", self._go_on, "wb-primary")]
        if journey.result == "won":
            return [html(notice("The party has come through the adventure.", "good"), "wb-whole")]
        return [html(notice(f"The adventure ends here, in part {journey.part + 1} of {count}.", "warning"), "wb-whole")]

    def _part_button(self, part: int, reached: range) -> Any:
        journey = self._journey
        is_here, is_rest = part == journey.part, not isinstance(journey.adventure.parts[part], tuple | Challenge)
        is_through = part < reached[-1] or (is_here and (journey.can_go_on or journey.result == "won"))
        mark = "✓ " if is_through else "✕ " if is_here and journey.result else ""
        classes = ["wb-chip", *(["wb-open"] if is_here else []), *(["wb-rest"] if is_rest else [])]
        button = self._panel.paced_button(mark + self._names[part], partial(self._turn_to, part), *classes)
        button.disabled = part not in reached
        return button

    def _turn_to(self, part: int) -> None:
        if part != self._journey.part:
            self._move(partial(self._journey.turn_to, part))

    def _go_on(self) -> None:
        def go_on() -> None:
            is_new = self._journey.part + 1 not in self._journey.reached
            fight = self._journey.go_on()
            if is_new:
                play_on(fight)

        if self._journey.would_replace:
            question = "This part now ends differently, so the later ones will be played afresh. Their logs stay."
            self._panel.confirm(question, "Go on afresh", lambda: self._move(go_on))
        else:
            self._move(go_on)
