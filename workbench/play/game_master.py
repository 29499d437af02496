"""The game master's word: each method checks what is asked, words it, and enters it as one step that can be undone."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any

from workbench.core.errors import BadInput, match, quoted, whole_number
from workbench.core.fighter import Fighter, fields_by_name, settable
from workbench.core.files import variants
from workbench.core.lineup import MOST_FIGHTERS, Entrant, as_entrant, check_count, distinct, seated
from workbench.core.rules import Rules, checked_rules
from workbench.core.sheet import Character
from workbench.play import overrides
from workbench.play.entries import Override
from workbench.play.stepped_table import SteppedTable

MOST_TEXT = 5_000
LARGEST = 100_000


def checked_text(what: str, text: object) -> str:
    if not isinstance(text, str) or len(text) > MOST_TEXT:
        raise BadInput(f"{what} is {quoted(text)}, but must be text of at most {MOST_TEXT:,} characters.")
    return text


class GameMaster(ABC):
    """Modifiers and endings apply at once. The rest apply between actions, so one in progress finishes first."""

    @property
    @abstractmethod
    def _table(self) -> SteppedTable: ...

    @abstractmethod
    def _enter(self, override: Override) -> None: ...

    def fighter(self, who: str | Fighter) -> Any:
        """A fighter by name, as they are now."""
        by_name = {fighter.name: fighter for fighter in self._table.fighters}
        return by_name[match("fighter", getattr(who, "name", who), by_name)]

    def modify(self, who: str | Fighter, amount: int, reason: str = "", roll: str = "") -> None:
        """Add to a fighter's next roll, or to their next one for `roll`, such as "attack"."""
        fighter, amount = self.fighter(who), whole_number("amount", amount, -1000, 1000)
        roll = checked_text("roll", roll).strip()
        text = f"{amount:+} to {fighter.name}'s next {roll + ' ' if roll else ''}roll"
        self._say("modifier", text, reason, fighter.seat, amount=amount, roll=roll)

    def set(self, who: str | Fighter, name: str, value: int, reason: str = "") -> None:
        """Set any of a fighter's numbers or flags."""
        fighter = self.fighter(who)
        name = match("value", name, settable(fighter))
        field = fields_by_name(type(fighter)).get(name)
        if isinstance(getattr(fighter, name), bool):
            value = value if isinstance(value, bool) else bool(whole_number(name, value, 0, 1))
        else:
            value = whole_number(name, value, field.metadata.get("low", -LARGEST) if field else -LARGEST, LARGEST)
        self._say("set", f"{fighter.name}'s {name} is set to {value}", reason, fighter.seat, name=name, value=value)

    def act(self, who: str | Fighter, action: str, cost: int = 0, reason: str = "") -> None:
        """An action that the rules do not cover. The cost is in what the game spends, such as AP, or else in turns."""
        fighter, table = self.fighter(who), self._table
        if not checked_text("action", action).strip():
            raise BadInput("Say what the action is.")
        spends = table._book.game.spends
        cost = whole_number("cost", cost, 0, getattr(fighter, spends) if spends else 100)
        is_their_go = table.question is not None and table.question.seat == fighter.seat and table.is_between_actions
        turns = int(bool(cost) and is_their_go) if spends else cost
        price = f", for {cost} {spends.upper() if spends else 'turn' + 's' * (cost > 1)}" if cost else ""
        self._say("action", f"{fighter.name}: {action}{price}", reason, fighter.seat, cost=cost, turns=turns)

    def add(self, who: Character | Entrant, side: int, reason: str = "") -> str:
        """Bring in a fighter, last in the order until it is next set. Gives the name that they fight under."""
        table = self._table
        names = [each.name for each in table.fighters] + [each.details["name"] for each in self._waiting("add")]
        check_count(len(names) + 1)
        entrant = as_entrant(self._latest_rules(), who, self._side(side))
        entrant = replace(entrant, name=distinct([entrant.name], names)[0])
        if any(name.startswith(f"{entrant.name} ") and name[len(entrant.name) :].strip().isdigit() for name in names):
            entrant = replace(entrant, name=distinct([entrant.name], [*names, entrant.name])[0])
        seated(table._book, self._latest_rules(), entrant, len(names))
        self._say("add", f"{entrant.name} joins side {side + 1}", reason, len(names), **overrides.entrant_data(entrant))
        return entrant.name

    def remove(self, who: str | Fighter, reason: str = "") -> None:
        fighter = self.fighter(who)
        self._say("remove", f"{fighter.name} leaves the fight", reason, fighter.seat)

    def change_side(self, who: str | Fighter, side: int, reason: str = "") -> None:
        """Move a fighter to a side, counted from 0. This also brings back one who was removed."""
        fighter, side = self.fighter(who), self._side(side)
        self._say("side", f"{fighter.name} goes over to side {side + 1}", reason, fighter.seat, side=side)

    def end(self, winner: int | None = None, reason: str = "") -> None:
        """Declare the fight over, with or without a winning side."""
        if self._table.ending:
            raise BadInput("The fight is already over.")
        if winner is not None:
            winner = whole_number("winner", winner, 0, max(fighter.side for fighter in self._table.fighters))
        self._say("end", "The fight is declared over", reason, None, winner=winner)

    def change_rules(self, rules: Rules | None = None, reason: str = "", **changes: Any) -> None:
        """Play on under other rules, or with some fields changed. What has happened stays as it was."""
        current = self._latest_rules()
        rules = checked_rules(current if rules is None else rules).replace(**changes)
        if rules.game.name != current.game.name or rules.house_rules != current.house_rules:
            raise BadInput("In the middle of a fight, values and tables can change; the game and its Python cannot.")
        if not (content := variants.to_content(rules, current)):
            raise BadInput("Those are the rules already in play.")
        for seat, entrant in enumerate(self._table.state.entrants):
            seated(self._table._book, rules, entrant, seat)
        self._say(
            "rules", "From here on: " + " ".join(rules.differences(current))[:MOST_TEXT], reason, None, changes=content
        )

    def _side(self, side: int) -> int:
        return whole_number("side", side, 0, min(MOST_FIGHTERS, max(each.side for each in self._table.fighters) + 1))

    def _waiting(self, topic: str) -> list[Override]:
        return [override for override in self._table.waiting if override.topic == topic]

    def _latest_rules(self) -> Rules:
        rules = self._table.state.rules
        for override in self._waiting("rules"):
            rules = overrides.changed_rules(rules, override.details)
        return rules

    def _say(self, topic: str, text: str, reason: str, seat: int | None, /, **details: Any) -> None:
        table = self._table
        if table.ending and table.ending.result == "called":
            raise BadInput("The fight was declared over. Undo that to change it.")
        self._enter(Override(topic, text, checked_text("reason", reason), seat, details, (table.round, table.told)))
