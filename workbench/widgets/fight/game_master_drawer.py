"""Shows a form for each kind of override that the game master can make."""

import warnings
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import ipywidgets as w

from workbench.core.errors import BadInput, NoEffect
from workbench.core.fields import cell_text, label_for
from workbench.core.game import everybody
from workbench.core.model import fields_of
from workbench.core.pieces.conditions import Conditions
from workbench.core.pieces.deck import Deck
from workbench.core.pieces.effects import Effects
from workbench.core.pieces.piece import Piece
from workbench.play import Fight
from workbench.widgets.fight.drawers import Drawer
from workbench.widgets.fight.wording import part_word
from workbench.widgets.parts.character_picker import CharacterPicker
from workbench.widgets.parts.dice_box import as_entered, dice_meaning
from workbench.widgets.parts.elements import as_number, fill, html, row, text_box
from workbench.widgets.parts.panel import Panel

FLAGS = {"yes": True, "true": True, "no": False, "false": False}
Form: TypeAlias = tuple[list[Any], Callable[[str], object]]  # its widgets, and a function that takes the reason


class GameMasterDrawer(Drawer):
    def __init__(self, panel: Panel, fight: Fight, changed: Callable[[], None]) -> None:
        super().__init__(panel, fight, changed)
        self._forms: dict[str, Callable[[], Form]] = {
            "Modify a roll": self._modify,
            "Add/remove dice": self._add_dice,
            "Set a value": self._set,
            "Free action": self._act,
            "Add a fighter": self._add,
            "Remove": self._remove,
            "Bring back": self._bring_back,
            "Change side": self._change_side,
            "Change a rule": self._change_rule,
            f"End the {part_word(fight)}": self._end,
        }
        self._picker, self._form = panel.on_change(w.ToggleButtons(options=list(self._forms)), self._show), row()
        self._drawn: object = None
        self.box.children = [self._picker, self._form]

    def refresh(self) -> None:
        """Redraw the form if it is blank. One that is being filled in is left alone."""
        is_blank = not any(each.value for each in self._form.children if isinstance(each, w.Text))
        if is_blank and self._drawn != self._fight.steps:
            self._show()

    def _show(self) -> None:
        fields, say = self._forms[self._picker.value]()
        reason = text_box("Reason, for the log", classes="wb-grow")

        def apply() -> None:
            with warnings.catch_warnings(action="error", category=NoEffect):
                say(reason.value)
            self._show()
            self._changed()

        fill(self._form, [*fields, reason, self._panel.paced_button("Apply", apply, "wb-primary")])
        self._drawn = self._fight.steps

    def _fighters(self, only_present: bool = False, with_deciders: bool = False) -> Any:
        question = self._fight.question
        fighters = [*self._fight.fighters, *(self._fight.view.deciders if with_deciders else ())]
        names = [each.name for each in fighters if not (only_present and each.left)] or [fighters[0].name]
        return w.Dropdown(options=names, value=question.fighter if question and question.fighter in names else names[0])

    def _sides(self, with_new: bool = True) -> list[tuple[str, int]]:
        sides = range(max(fighter.side for fighter in self._fight.fighters) + 1)
        has_room = with_new and len(sides) < self._fight.rules.game.most_sides
        return [(f"Side {side + 1}", side) for side in sides] + ([("A new side", len(sides))] if has_room else [])

    def _modify(self) -> Form:
        return self._change_roll("+2 or -1", self._fight.modify)

    def _add_dice(self) -> Form:
        return self._change_roll("+2 or -1 dice", self._fight.add_dice)

    def _change_roll(self, example: str, change: Callable[[str, int, str, str], None]) -> Form:
        who, amount = self._fighters(with_deciders=True), text_box(example, classes="wb-short")
        topics, question = self._fight.view.rolls, self._fight.question
        likely = ["attack", *([question.topic] if question and question.dice else []), ""]
        roll = w.Dropdown(
            options=[*((f"on their next {topic} roll", topic) for topic in topics), ("on their very next roll", "")],
            value=next(each for each in likely if each in (*topics, "")),
        )
        return [who, amount, roll], lambda reason: change(who.value, _number(amount), reason, roll.value)

    def _set(self) -> Form:
        who, name = self._fighters(), w.Dropdown()
        part, value = text_box(""), text_box("", classes="wb-short")
        sources = [(f"From {each.name}", each.name) for each in self._fight.fighters]
        source = w.Dropdown(options=[("No source", ""), *sources])
        if self._fight.scene:
            chosen = who.value
            who.options = [*((each, each) for each in who.options), ("The scene", "scene")]
            who.value = chosen

        def now() -> Any:
            return self._fight.view.settable(who.value).get(name.value.partition(".")[0]) if name.value else None

        def is_new_effect() -> bool:
            return isinstance(now(), Effects) and name.value.endswith(".")

        def list_values() -> None:
            chosen, options = name.value, list(_value_options(self._fight.view.settable(who.value)))
            name.options = options
            name.value = chosen if chosen in [key for _, key in options] else options[0][1] if options else None
            hint()

        def hint() -> None:
            is_named = bool(name.value) and name.value.endswith(".")
            part.layout.display = None if is_named else "none"
            source.layout.display = None if is_new_effect() else "none"
            is_card = isinstance(now(), Deck)
            part.placeholder = "Which card" if is_card else "Which condition"
            value.placeholder = "In the pile?" if is_named and is_card else "New value"
            if isinstance(now(), Conditions):
                value.placeholder = "Turns, yes, no"

        def say(reason: str) -> None:
            wanted = FLAGS.get(value.value.strip().lower(), _number(value))
            if not name.value:
                raise BadInput("There is nothing to set here.")
            if wanted == now() and not self._fight.view.waiting:
                raise BadInput(f"{who.label}'s {name.value} is {value.value.strip()} already.")
            key = name.value + part.value.strip() if name.value.endswith(".") else name.value
            self._fight.set(who.value, key, wanted, reason, source.value if source.value and is_new_effect() else None)

        list_values()
        return [self._panel.on_change(who, list_values), self._panel.on_change(name, hint), part, source, value], say

    def _act(self) -> Form:
        spends = self._fight.rules.game.spends
        who, action = self._fighters(), text_box("What they do")
        cost = text_box(f"Cost in {spends.upper() or 'turns'}", classes="wb-short")
        return [who, action, cost], lambda reason: self._fight.act(who.value, action.value, _number(cost) or 0, reason)

    def _add(self) -> Form:
        roster, _ = everybody(self._fight.rules.game)
        who, side = CharacterPicker(self._panel, roster), w.Dropdown(options=self._sides())

        def say(reason: str) -> None:
            if who.value is None:
                raise BadInput("Pick a character to add.")
            name = self._fight.add(roster[who.value], side.value, reason)
            if self._fight.question and self._fight.question.fighter == name:
                self._fight.advance()  # whatever they roll on joining may need no person

        return [who.box, side], say

    def _remove(self) -> Form:
        who = self._fighters(only_present=True)
        return [who], lambda reason: self._fight.remove(who.value, reason)

    def _bring_back(self) -> Form:
        gone = [(f"{each.fighter.name} ({each.status})", each.fighter) for each in self._fight.view.seats]
        who = w.Dropdown(options=[each for each in gone if each[1].left] or [("Nobody has left", None)])

        def say(reason: str) -> None:
            if who.value is None:
                raise BadInput("Nobody has left. To get someone who is down back on their feet, set a value.")
            self._fight.change_side(who.value.name, who.value.side, reason)

        return [who], say

    def _change_side(self) -> Form:
        who, side = self._fighters(), w.Dropdown(options=self._sides())
        return [who, side], lambda reason: self._fight.change_side(who.value, side.value, reason)

    def _change_rule(self) -> Form:
        rules = self._fight.view.latest_rules
        fields = [field for field in fields_of(type(rules)).values() if not field.row]
        rule = w.Dropdown(options=[(f"{each.label} ({cell_text(getattr(rules, each.name))})", each) for each in fields])
        value, meaning = text_box("New value"), html(classes="wb-meaning")

        def hint() -> None:
            value.placeholder = " or ".join(map(str, rule.value.choices)) or "New value"
            meaning.value = dice_meaning(rule.value, value.value)

        def say(reason: str) -> None:
            self._fight.change_rules(None, reason, **{rule.value.name: as_entered(rule.value, _number(value))})

        return [self._panel.on_change(rule, hint), self._panel.on_change(value, hint), meaning], say

    def _end(self) -> Form:
        endings = [("Nobody wins", -1), *((f"{name} wins", side) for name, side in self._sides(False))]
        if self._fight.view.challenge:
            endings = [
                ("It is called off", -1),
                ("The party wins it", 0),
                *(("Its foes win it", 1) for _ in endings[2:3]),
            ]
        winner = w.Dropdown(options=endings)
        return [winner], lambda reason: self._fight.end(None if winner.value < 0 else winner.value, reason)


def _number(box: Any) -> Any:
    return as_number(box.value.strip())


def _value_options(values: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield a label and a key for each settable value. A key that ends in a full stop needs a name after it."""
    for name, value in values.items():
        parts = value.parts() if isinstance(value, Piece) else {"": 0}
        if isinstance(value, Effects) or not isinstance(value, Conditions):
            for part in parts:
                yield (f"{label_for(name)}: {part}", f"{name}.{part}") if part else (label_for(name), name)
        if isinstance(value, Conditions | Deck):
            yield label_for(name) + (": a card" if isinstance(value, Deck) else ""), f"{name}."
