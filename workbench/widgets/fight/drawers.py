"""The stepper's drawers: the game master's word, who plays whom, the debrief and the log."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as w

from workbench.core.fields import cell_text
from workbench.core.fighter import settable
from workbench.core.files.folders import shown
from workbench.core.game import everybody
from workbench.core.model import fields_of
from workbench.play.fight import Fight
from workbench.widgets.parts.panel import Panel, as_number, column, download, fill, html, row, text_box

RUNNERS = {
    "A person, real dice": ("person", "hand"),
    "A person, dice rolled for them": ("person", "auto"),
    "Their tactic, real dice": ("tactic", "hand"),
    "Their tactic, dice rolled for them": ("tactic", "auto"),
}


class Drawers:
    """Each method builds one drawer for the fight as it stands. `played` redraws the stepper."""

    def __init__(self, panel: Panel, fight: Fight, played: Callable[[], None]) -> None:
        self._panel, self._fight, self._played = panel, fight, played

    def game_master(self) -> Any:
        words: dict[str, Callable[[], tuple[list[Any], Callable[[str], object]]]] = {
            "Modify a roll": self._modify,
            "Set a value": self._set,
            "Free action": self._act,
            "Add a fighter": self._add,
            "Remove": self._remove,
            "Change side": self._change_side,
            "Change a rule": self._change_rule,
            "End the fight": self._end,
        }
        picker, form = w.ToggleButtons(options=list(words)), row()

        def show() -> None:
            fields, say = words[picker.value]()
            reason = text_box("Reason, for the log", classes="wb-grow")

            def apply() -> None:
                if button.comm:  # not the second half of a double click
                    say(reason.value)
                    self._played()
                    show()

            button = self._panel._button("Apply", apply, "wb-primary")
            fill(form, [*fields, reason, button])

        show()
        return column(self._panel._watch(picker, show), form)

    def who_plays(self) -> Any:
        def changed(name: str, picker: Any) -> None:
            self._fight.run(name, *picker.value)
            self._played()

        lines = []
        for fighter in self._fight.fighters:
            picker = w.Dropdown(options=list(RUNNERS.items()), value=tuple(self._fight._control(fighter.name)))
            self._panel._watch(picker, partial(changed, fighter.name, picker))
            lines.append(row(html(fighter.name, "wb-label"), picker, classes="wb-field"))
        return row(*lines, classes="wb-grid")

    def debrief(self) -> Any:
        player, text = text_box("Player"), text_box("Anything else?", classes="wb-grow")
        scales = {name: w.ToggleButtons(options=[1, 2, 3, 4, 5], value=None) for name in ("fun", "clarity", "pace")}

        def save() -> None:
            self._fight.debrief(player.value, text=text.value, **{name: scale.value for name, scale in scales.items()})
            self._played()
            self._panel._say(f"Thank you{', ' + player.value if player.value else ''}. The next player can go.")
            player.value = text.value = ""
            for scale in scales.values():
                scale.value = None

        ratings = [
            row(html(name.title()), scale, classes=f"wb-rating wb-rating-{name}") for name, scale in scales.items()
        ]
        actions = row(player, text, self._panel._button("Save debrief", save, "wb-primary"))
        return column(row(*ratings, html("1 is poor, 5 is great", "wb-meaning")), actions)

    def log(self) -> Any:
        log = self._fight._log
        log.save()
        if not log.rows:
            return html("The log begins with the first step.")
        name = log.path.name if log.path else f"{log.game}-{log.fight[1:]}.csv"
        where = f"Saved as you play, in {shown(log.path)}" if log.path else "This fight is not being written to disk."
        return row(html(download("Download the log", name, log.content(), "text/csv")), html(where, "wb-meaning"))

    def _fighters(self) -> Any:
        question = self._fight.question
        names = [fighter.name for fighter in self._fight.fighters]
        return w.Dropdown(options=names, value=question.fighter if question else names[0])

    def _sides(self, with_new: bool = True) -> list[tuple[str, int]]:
        sides = range(max(fighter.side for fighter in self._fight.fighters) + 1)
        return [(f"Side {side + 1}", side) for side in sides] + [("A new side", len(sides))] * with_new

    def _modify(self) -> Any:
        who, amount = self._fighters(), text_box("+2 or -1", classes="wb-short")
        return [who, amount], lambda reason: self._fight.modify(who.value, _number(amount), reason)

    def _set(self) -> Any:
        who, value = self._fighters(), text_box("New value", classes="wb-short")
        name = w.Dropdown(options=list(settable(self._fight.fighters[0])))

        def say(reason: str) -> None:
            flag = {"yes": 1, "true": 1, "no": 0, "false": 0}.get(value.value.strip().lower())
            self._fight.set(who.value, name.value, _number(value) if flag is None else flag, reason)

        return [who, name, value], say

    def _act(self) -> Any:
        spends = self._fight.rules.game.spends
        who, action = self._fighters(), text_box("What they do")
        cost = text_box(f"Cost in {spends.upper() or 'turns'}", classes="wb-short")
        return [who, action, cost], lambda reason: self._fight.act(who.value, action.value, _number(cost) or 0, reason)

    def _add(self) -> Any:
        roster, _ = everybody(self._fight.rules.game)
        who, side = w.Dropdown(options=list(roster)), w.Dropdown(options=self._sides())
        return [who, side], lambda reason: self._fight.add(roster[who.value], side.value, reason)

    def _remove(self) -> Any:
        who = self._fighters()
        return [who], lambda reason: self._fight.remove(who.value, reason)

    def _change_side(self) -> Any:
        who, side = self._fighters(), w.Dropdown(options=self._sides())
        return [who, side], lambda reason: self._fight.change_side(who.value, side.value, reason)

    def _change_rule(self) -> Any:
        rules = self._fight.rules
        fields = [field for field in fields_of(type(rules)).values() if not field.row]
        rule = w.Dropdown(options=[(f"{each.label} ({cell_text(getattr(rules, each.name))})", each) for each in fields])
        value = text_box("New value")

        def hint() -> None:
            value.placeholder = " or ".join(map(str, rule.value.choices)) or "New value"

        self._panel._watch(rule, hint)
        return [rule, value], lambda reason: self._fight.change_rules(None, reason, **{rule.value.name: _number(value)})

    def _end(self) -> Any:
        winner = w.Dropdown(
            options=[("Nobody wins", -1), *((f"{name} wins", side) for name, side in self._sides(False))]
        )
        return [winner], lambda reason: self._fight.end(None if winner.value < 0 else winner.value, reason)


def _number(box: Any) -> Any:
    return as_number(box.value.strip())
