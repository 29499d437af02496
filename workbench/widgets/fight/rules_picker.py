"""The list of rules under which the next fight can be played."""

from pathlib import Path

import ipywidgets as w

from workbench.core.rules import Rules, doubts_about
from workbench.play import Fight
from workbench.widgets.parts.elements import html, notice
from workbench.widgets.parts.panel import Panel
from workbench.widgets.parts.variant_list import variant_labels

OUTDATED = "That {} had other rules. The next one uses the current rules, unless you pick the others below."


class RulesPicker:
    """Offers the panel's `own` rules, those of the `last` fight, and the saved variants.

    The last fight's rules are the default, unless it `is_outdated`, which means that it is from another playtest.
    """

    def __init__(self, panel: Panel, own: Rules, last: Fight | None, is_outdated: bool) -> None:
        latest = last.view.latest_rules if last else own
        self.game, self.remark = latest.game, html()
        as_played = f"{latest.label}, as last played" if last and latest.label != "default" else latest.label
        if own.game.name != latest.game.name or own == latest.replace():  # a copy leaves out a rest's code
            self._offered = [(as_played, latest)]
        elif is_outdated or own.label == latest.label:
            self._offered = [(own.label, own), (f"older {latest.label}, as last played", latest)]
            self.remark.value = notice(OUTDATED.format(own.game.scene_word), "hint")
        else:
            self._offered = [(as_played, latest), (own.label, own)]
        self._base = own if own.game.name == latest.game.name else latest  # it supplies a variant's house rules
        self.default = self._offered[0][1]
        self.dropdown = w.Dropdown(_dom_classes=("wb-variant",))
        self.refresh()
        panel.on_change(self.dropdown, lambda: panel.say(self._doubts(), "warning"))

    @property
    def picked(self) -> Rules:
        key = self.dropdown.value
        return self._offered[key][1] if isinstance(key, int) else type(self._base).load(key, self._base)

    def _doubts(self) -> str:
        """Return the warnings about the picked variant, since the play page shows none of Python's."""
        file = self.dropdown.value
        return " ".join(doubts_about(file, self._base)) if isinstance(file, Path) else ""

    def refresh(self) -> None:
        """List the variants that are on disk now, keeping the choice if it is still there."""
        names = {at: label for at, (label, _) in enumerate(self._offered)} | variant_labels(self._base)
        chosen, options = self.dropdown.value, tuple((f"Rules: {name}", key) for key, name in names.items())
        if options != self.dropdown.options:
            self.dropdown.options = options
            self.dropdown.value = chosen if chosen in names else 0
