"""Asks before a large undo, and offers to restore what one took back."""

from collections.abc import Callable

from workbench.play import Fight
from workbench.widgets.fight.wording import part_word
from workbench.widgets.parts.elements import fill, html, row
from workbench.widgets.parts.panel import Panel

MOST_STEPS_UNASKED = 20


class UndoGuard:
    """`box` holds the offer to restore, while there is one. `changed` is called after an undo or a restore."""

    def __init__(self, panel: Panel, fight: Fight, changed: Callable[[], None]) -> None:
        self._panel, self._fight, self._changed = panel, fight, changed
        self._is_offered = fight.view.can_redo  # whoever opens a fight may not know that it was rewound
        self._drawn = 0
        self.box = row(classes="wb-restore")

    def undo_to(self, step: int, has_later_parts: bool) -> None:
        """Undo every step after this one. Ask first if that is many steps, a whole round or the fight's ending."""
        fight = self._fight
        before, is_over = fight.steps, fight.question is None
        count, back_in = before - step, fight.view.at(step).round
        loses_result = is_over and (has_later_parts or not fight.view.rest)
        is_large = loses_result or count > MOST_STEPS_UNASKED or fight.round - back_in > 1

        def undo() -> None:
            if fight.steps == before:  # or else it has been played on since the question was asked
                fight.undo(count)
                self._is_offered |= is_large
            self._changed()

        if not is_large:
            undo()
            return
        sentences = [f"Undo {_steps(count)}, back to {f'round {back_in}' if step else 'the very beginning'}?"]
        if loses_result:
            sentences.append(
                f"The {part_word(fight)} will count as unfinished. Looking back, unlike undoing, changes nothing."
            )
        if has_later_parts:
            sentences.append("If it then ends differently, the later parts will be played afresh.")
        self._panel.confirm(" ".join(sentences), f"Undo {_steps(count)}", undo)

    def refresh(self) -> None:
        undone = self._fight.view.undone
        self._is_offered = undone > MOST_STEPS_UNASKED or (self._is_offered and undone > 0)
        offered = undone if self._is_offered else 0
        if offered == self._drawn:
            return
        self._drawn = offered
        fill(self.box, [])
        if offered:
            words = (
                f"This {part_word(self._fight)} was taken back by {_steps(undone)}."
                " You can restore it until you play on from here."
            )
            fill(self.box, [html(words, "wb-grow"), self._panel.paced_button("Restore", self._restore, "wb-primary")])

    def _restore(self) -> None:
        self._fight.redo(self._fight.view.undone)
        self._changed()


def _steps(count: int) -> str:
    return "1 step" if count == 1 else f"{count:,} steps"
