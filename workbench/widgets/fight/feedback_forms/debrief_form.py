"""The form in which each player rates a fight."""

from collections.abc import Callable
from functools import partial

import ipywidgets as w
from markupsafe import Markup

from workbench.play import RATINGS, Fight
from workbench.widgets.fight.feedback_forms.feedback_draft import FeedbackDraft
from workbench.widgets.parts.debounce import Typing
from workbench.widgets.parts.elements import column, dispose, html, row, text_box
from workbench.widgets.parts.panel import Panel, scroll_anchor


class DebriefForm:
    """Its box is hidden when closed, and not removed, so that the browser can scroll to it the moment it opens."""

    def __init__(self, panel: Panel, fight: Fight, draft: FeedbackDraft, changed: Callable[[], None]) -> None:
        self._panel, self._fight, self._draft, self._changed = panel, fight, draft, changed
        player = text_box("Player", draft.get("player", ""))
        text = text_box("Anything else?", draft.get("text", ""), "wb-grow")
        scales = {name: w.ToggleButtons(options=[1, 2, 3, 4, 5], value=draft.get(name)) for name in RATINGS}
        self._inputs = {"player": player, "text": text, **scales}
        for name, widget in self._inputs.items():
            panel.on_edit(widget, partial(self._edited, name))
        typing = Typing()
        typing.listen(text, lambda: typing.when_quiet(lambda: panel.attempt(self._save) if draft.has_debrief else None))
        ratings = [
            row(html(name.title()), scale, classes=f"wb-rating wb-rating-{name}") for name, scale in scales.items()
        ]
        self._heading = html(classes="wb-heading")
        self._fields = [
            row(*ratings, html("1 is poor, 5 is great", "wb-meaning")),
            row(player, text, panel.paced_button("Save debrief", self._save, "wb-primary")),
        ]
        self._body = column(classes="wb-debrief-body")
        self._top, self._bottom = scroll_anchor(), scroll_anchor()
        self.box = column(self._top, self._heading, self._body, self._bottom, classes="wb-debrief")

    def show(self, is_open: bool) -> None:
        self.box.layout.display = None if is_open else "none"
        self._body.children = self._fields if is_open else []
        self._heading.value = Markup("How was it? Each player in turn.") + self._so_far() if is_open else ""

    def close(self) -> None:
        dispose(*self._fields)

    def scroll_into_view(self) -> None:
        """Focus each edge in turn. A browser does not scroll to a box that is partly in sight."""
        self._bottom.focus()
        self._top.focus()  # not an input, which would raise a phone's keyboard

    def _so_far(self) -> Markup:
        debriefs = [each for each in self._fight.view.feedback if each["kind"] == "debrief"]
        by_form = {each.get("data", {}).get("form") or each["seq"]: each.get("player") for each in debriefs}
        by_form.pop(self._draft.get("form"), None)  # that one is still being filled in
        names = {name.casefold(): name for name in (player or "someone" for player in by_form.values())}
        return Markup(" <small>So far: {}</small>").format(", ".join(names.values())) if names else Markup()

    def _edited(self, name: str, value: object) -> None:
        self._draft.update(**{name: value})

    def _save(self) -> None:
        player = self._draft.get("player", "").strip()
        self._draft.finish_debrief()
        for name, widget in self._inputs.items():
            widget.value = None if name in RATINGS else ""
        self._panel.say(f"Thank you{', ' + player if player else ''}. The next player can go.")
        self._changed()
