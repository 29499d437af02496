"""The overrides that a game master can make. Each is validated, described, and entered as one undoable step."""

import copy
import warnings
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any

from workbench.core.code.watchdog import designers_code
from workbench.core.errors import BadInput, NoEffect, folded, match, unknown, whole_number
from workbench.core.fields import cell_text
from workbench.core.fighter import Fighter
from workbench.core.files import variants
from workbench.core.lineup import Entrant, as_entrant, seated
from workbench.core.names import check_count, next_name
from workbench.core.pieces.effects import LABEL, Effects
from workbench.core.rules import Rules, checked_rules
from workbench.core.sheet import Character
from workbench.core.table import deciders_of, scene_of
from workbench.core.values import assign, pieces_of, set_checked, values_of
from workbench.play.stepping.entrant_json import entrant_data
from workbench.play.stepping.entries import Override
from workbench.play.stepping.feedback import MOST_TEXT, checked_text
from workbench.play.stepping.lookahead import is_never_read, is_overwritten, reroll_ahead, roll_topics
from workbench.play.stepping.modifiers import amount_in_words, fits
from workbench.play.stepping.questions import RollQuestion
from workbench.play.stepping.stepped_table import SteppedTable
from workbench.play.stepping.timeline import Timeline

MOST_CHANGES_TOLD = 6
MOST_DICE_ADDED = 20


class GameMaster(ABC):
    """Adds overrides to `Fight`. Changes to rolls and endings apply at once, and the rest when an action ends."""

    _timeline: Timeline

    @abstractmethod
    def _enter(self, override: Override) -> None: ...

    @property
    def _table(self) -> SteppedTable:
        return self._timeline.table

    def fighter(self, who: str | Fighter) -> Any:
        """Return the fighter of this name, in their present state."""
        by_name = {fighter.name: fighter for fighter in self._table.fighters}
        return by_name[match("fighter", getattr(who, "name", who), by_name)]

    def _anyone(self, who: str | Fighter) -> Any:
        """Return the fighter of this name, or else the game master or the side as a group."""
        by_name = {each.name: each for each in (*deciders_of(self._table), *self._table.fighters)}
        return by_name[match("fighter", getattr(who, "name", who), by_name)]

    def modify(self, who: str | Fighter, amount: int, reason: str = "", roll: str = "") -> None:
        """Add to a fighter's next roll, or to their next one for `roll`, such as "attack"."""
        override = self._modifier("modifier", who, whole_number("amount", amount, -1000, 1000), reason, roll)
        if amount and is_never_read(self._timeline, override):
            advice = "." if reroll_ahead(self._timeline, override) else ": add or remove dice instead."
            why = f"The rules read that roll's faces and not its total{advice}"
            warnings.warn(NoEffect(f"{override.text} does nothing. {why}"), stacklevel=2)
        self._enter(override)

    def add_dice(self, who: str | Fighter, count: int, reason: str = "", roll: str = "") -> None:
        """Add dice to a fighter's next roll, or to their next one for `roll`. A negative count removes dice.

        They are of the first kind in that roll, so one more on `2d20kh1+5` makes `3d20kh1+5`. A reroll takes none.
        """
        if not (count := whole_number("count", count, -MOST_DICE_ADDED, MOST_DICE_ADDED)):
            raise BadInput("Say how many dice to add, or to remove with a minus.")
        override, now = self._modifier("dice", who, count, reason, roll), self._table.question
        why = "rolls again dice that are already thrown, so it cannot gain or lose any"
        if isinstance(now, RollQuestion) and now.is_reroll and fits(override, now.seat, now.topic):
            raise BadInput(f"The {now.topic} roll {why}. Undo to the first throw, or name a later roll.")
        if topic := reroll_ahead(self._timeline, override):
            later = "of that name that is not a reroll, if there is one" if override.details["roll"] else "after it"
            text = f"The {topic} roll {why}. “{override.text}” will wait for a roll {later}."
            warnings.warn(NoEffect(text), stacklevel=2)
        self._enter(override)

    def set(
        self, who: str | Fighter, name: str, value: int | str, reason: str = "", source: str | Fighter | None = None
    ) -> None:
        """Set a number, flag or place of a fighter's or of the "scene", or a part such as "conditions.prone".

        `source` is the fighter who causes an effect, such as "effects.blessed".
        """
        table = self._table
        is_scene = who == "scene" and scene_of(table) and all(each.name != who for each in table.fighters)
        holder = scene_of(table) if is_scene else self.fighter(who)
        seat, whose = (None, "The scene") if is_scene else (holder.seat, holder.name)
        before, after, game = self._as_it_will_be(holder, seat), self._as_it_will_be(holder, seat), table.book.game
        name, value = set_checked(after, checked_text("name", name), value, game)
        words = f"{whose}'s {name.replace('.', ': ', 1)}"
        said = cell_text(value) if "." in name else value
        details: dict[str, Any] = {"name": name, "value": value}
        if source is not None:
            piece, _, effect = name.partition(".")
            if not isinstance(getattr(holder, piece), Effects) or LABEL.fullmatch(effect):
                raise BadInput(f'A source goes with an effect\'s plain name, as in "effects.blessed", not {name!r}.')
            words, details["source"] = f"{words} (from {self.fighter(source).name})", self.fighter(source).seat
        override = self._override("set", f"{words} is set to {said}", reason, seat, **details)
        if values_of(before, game.places) != values_of(after, game.places):
            with designers_code():
                objection = None if is_scene else table.book.objection(table.state.rules, table, before, name, value)
            idle = f"Setting {words} to {value} does nothing."
            if objection:
                raise BadInput(f"{idle} {objection}")
            if is_overwritten(self._timeline, override):
                why = "The rules are about to set it themselves: set it once they have, or modify the roll."
                warnings.warn(NoEffect(f"{idle} {why}"), stacklevel=2)
        self._enter(override)

    def act(self, who: str | Fighter, action: str, cost: int = 0, reason: str = "") -> None:
        """Record an action that the rules do not cover. It costs what the game spends, such as AP, or else turns."""
        fighter, table = self.fighter(who), self._table
        if not checked_text("action", action).strip():
            raise BadInput("Say what the action is.")
        spends = table.book.game.spends
        cost = whole_number("cost", cost, 0, getattr(fighter, spends) if spends else 100)
        is_their_go = table.question is not None and table.question.seat == fighter.seat and table.is_between_actions
        turns = int(bool(cost) and is_their_go) if spends else cost
        unit = spends.upper() if spends else "turns" if cost > 1 else "turn"
        price = f", for {cost} {unit}" if cost else ""
        self._add_override("action", f"{fighter.name}: {action}{price}", reason, fighter.seat, cost=cost, turns=turns)

    def add(self, who: Character | Entrant, side: int, reason: str = "") -> str:
        """Bring in a fighter, last in the order until it is next set. Return the name that they fight under."""
        table = self._table
        names = table._names()
        check_count(len(names) + 1)
        entrant = as_entrant(self._table.latest_rules, who, self._side(side))
        entrant = replace(entrant, name=next_name(entrant.name, [*names, *(each.name for each in deciders_of(table))]))
        seated(table.book, self._table.latest_rules, entrant, len(names))
        self._add_override(
            "add", f"{entrant.name} joins side {side + 1}", reason, len(names), **entrant_data(entrant), joins=True
        )
        return entrant.name

    def remove(self, who: str | Fighter, reason: str = "") -> None:
        """Take a fighter out of the fight. `change_side` brings them back."""
        fighter = self.fighter(who)
        moves = [each for each in self._table.waiting if each.topic in ("remove", "side") and each.seat == fighter.seat]
        if moves and moves[-1].topic == "remove":
            raise BadInput(f"{fighter.name} is already leaving, as soon as this action is over.")
        if fighter.left and not moves:
            raise BadInput(f"{fighter.name} has already left the fight.")
        self._add_override("remove", f"{fighter.name} leaves the fight", reason, fighter.seat)

    def change_side(self, who: str | Fighter, side: int, reason: str = "") -> None:
        """Move a fighter to a side, counted from 0. This also brings back one who was removed."""
        fighter, side = self.fighter(who), self._side(side)
        gone = (("override", "remove"), ("event", "leaves"))
        removals = [each for each in self._timeline.story if (each["kind"], each.get("topic")) in gone]
        left_in = max((each["round"] for each in removals if each["seat"] == fighter.seat), default=0)
        moves = "comes back, on" if fighter.left else "goes over to"
        returning = {"joins": True} if fighter.left and left_in < self._table.round else {}
        self._add_override(
            "side", f"{fighter.name} {moves} side {side + 1}", reason, fighter.seat, side=side, **returning
        )

    def end(self, winner: int | None = None, reason: str = "") -> None:
        """Declare the fight over, with or without a winning side."""
        if self._table.ending:
            raise BadInput("The fight is already over.")
        if winner is not None:
            winner = whole_number("winner", winner, 0, max(fighter.side for fighter in self._table.fighters))
        self._add_override("end", "The fight is declared over", reason, None, winner=winner)

    def change_rules(self, rules: Rules | None = None, reason: str = "", **changes: Any) -> None:
        """Play on under other rules, or with some fields changed. What has happened stays as it was."""
        current = self._table.latest_rules
        rules = checked_rules(current if rules is None else rules).replace(**changes)
        if rules.game.name != current.game.name or rules.house_rules != current.house_rules:
            raise BadInput("In the middle of a fight, values and tables can change; the game and its Python cannot.")
        if not (content := variants.to_content(rules, current)):
            raise BadInput("Those are the rules already in play.")
        for seat, entrant in enumerate(self._table.state.entrants):
            seated(self._table.book, rules, entrant, seat)
        with designers_code():
            self._table.book.deciders(rules, self._table.fighters)
        differences = rules.differences(current)
        more = len(differences) - MOST_CHANGES_TOLD
        words = " ".join(differences[:MOST_CHANGES_TOLD])[:MOST_TEXT] + (f" And {more:,} more." if more > 0 else "")
        self._add_override("rules", f"From here on: {words}", reason, None, changes=content)

    def _modifier(self, topic: str, who: str | Fighter, amount: int, reason: str, roll: str) -> Override:
        fighter, roll = self._anyone(who), checked_text("roll", roll).strip()
        topics, is_all = roll_topics(self._timeline)
        if roll and is_all and folded(roll) not in map(folded, topics):
            warnings.warn(NoEffect(str(unknown("roll for", roll, topics))), stacklevel=3)
        text = f"{amount_in_words(topic, amount)} to {fighter.name}'s next {roll + ' ' if roll else ''}roll"
        return self._override(topic, text, reason, fighter.seat, amount=amount, roll=roll)

    def _side(self, side: int) -> int:
        return whole_number(
            "side",
            side,
            0,
            min(self._table.book.game.most_sides - 1, max(each.side for each in self._table.fighters) + 1),
        )

    def _waiting(self, topic: str) -> list[Override]:
        return [override for override in self._table.waiting if override.topic == topic]

    def _as_it_will_be(self, holder: Any, seat: int | None) -> Any:
        twin = copy.copy(holder)
        vars(twin).update(copy.deepcopy(pieces_of(holder)))
        for override in self._waiting("set"):
            if override.seat == seat:
                assign(twin, override.details["name"], override.details["value"], self._table.book.game.places)
        return twin

    def _add_override(self, topic: str, text: str, reason: str, seat: int | None, /, **details: Any) -> None:
        self._enter(self._override(topic, text, reason, seat, **details))

    def _override(self, topic: str, text: str, reason: str, seat: int | None, /, **details: Any) -> Override:
        table = self._table
        if table.ending and table.ending.result == "called":
            raise BadInput("The fight was declared over. Undo that to change it.")
        return Override(topic, text, checked_text("reason", reason), seat, details, (table.round, table.told))
