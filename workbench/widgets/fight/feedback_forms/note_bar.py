"""The bar in which a player writes a note about the step on show."""

from collections.abc import Callable
from functools import partial

import ipywidgets as w

from workbench.core.game import own_rules
from workbench.play import NOTE_TAGS, Fight
from workbench.widgets.fight.feedback_forms.feedback_draft import FeedbackDraft
from workbench.widgets.parts.debounce import Typing
from workbench.widgets.parts.elements import row, text_box
from workbench.widgets.parts.panel import Panel


class NoteBar:
    """`step` returns the step on show, which is an earlier one while the player is looking back."""

    def __init__(
        self, panel: Panel, fight: Fight, draft: FeedbackDraft, step: Callable[[], int], changed: Callable[[], None]
    ) -> None:
        self._panel, self._draft, self._step, self._changed = panel, draft, step, changed
        self._text = text_box("A note on this moment (optional)", draft.get("note", ""), "wb-grow")
        game = fight.rules.game
        names = {*own_rules(game.rules), *(each.name for each in game.rulings), draft.rule} - {""}
        rules = [(name.replace("_", " "), name) for name in sorted(names)]
        self._rule = w.Dropdown(options=[("No particular rule", ""), *rules], value=draft.rule)
        panel.on_edit(self._text, lambda text: draft.update(note=text))
        panel.on_edit(self._rule, lambda rule: draft.update(rule=rule))
        typing = Typing()  # after `on_edit`, so that a slow write of the draft is not taken for a pause in typing
        typing.listen(
            self._text, lambda: typing.when_quiet(lambda: panel.attempt(self._save) if draft.has_note else None)
        )
        pins = [
            panel.paced_button(tag.title(), partial(self._save, tag), "wb-chip") for tag in NOTE_TAGS if tag != "note"
        ]
        self.box = row(self._text, self._rule, *pins, classes="wb-notes")

    def refresh(self) -> None:
        """Show the draft's values, which are empty once the note has been logged."""
        self._text.value, self._rule.value = self._draft.get("note", ""), self._draft.rule

    def _save(self, tag: str = "note") -> None:
        step = self._step()
        self._draft.submit_note(tag, step)
        self.refresh()
        self._panel.say(f"Pinned {'the note' if tag == 'note' else f'“{tag}”'} to step {step}.")
        self._changed()
