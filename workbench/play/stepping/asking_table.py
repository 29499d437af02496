"""Defines the part of the stepper's table that turns each roll, draw and choice into a question."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from workbench.core.dice.display import short_notation
from workbench.core.dice.distribution import Dice, as_dice, together
from workbench.core.dice.resizing import has_dice, resized
from workbench.core.dice.throw import ANY, Throw
from workbench.core.model import Row
from workbench.core.pieces.deck import Deck
from workbench.core.story import named
from workbench.core.table import NO_DICE
from workbench.logs.columns import Record
from workbench.play.stepping.entries import Answer, Override
from workbench.play.stepping.modifiers import TrackedThrow, amount_in_words, fits
from workbench.play.stepping.questions import ChoiceQuestion, DrawQuestion, Question, RollQuestion, TextQuestion
from workbench.play.stepping.story_table import StoryTable


class AskingTable(StoryTable):
    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self._more_dice = 0  # what the game master added to the throw in progress
        self._tracked_rolls: list[Record] = []

    @abstractmethod
    def _ask(self, question: Question) -> Answer:
        """Return the answer to a question, or stop the round if there is none yet."""

    @abstractmethod
    def _take_override(self, at_pause: bool) -> bool:
        """Consume the next entry if it is an override, and say whether it was."""

    @abstractmethod
    def _recall(self, who: Any, topic: str) -> Answer | None:
        """Use up the next answer if it is known already, and then neither its question nor its line need be made."""

    # What a round calls

    def roll(self, who: Any, topic: str, dice: Dice | str, times: int = 1) -> int:
        self._begin_answer(who, topic)
        dice, times, more = self._resized(who, topic, as_dice(dice), times)
        rolled = super().roll(who, topic, dice, times)
        if times < 1 or dice.low == dice.high:
            return rolled
        if known := self._recall(who, topic):
            return int(known.value)
        dice = dice.times(times) if times > 1 else dice
        answer = self._ask_roll(who, topic, f"{who.name} rolls {short_notation(dice)} for {topic}", dice, rolled)
        return int(answer.value + self._modified(who, answer, str(answer.value), more))

    def throw(
        self, who: Any, topic: str, dice: Dice | str, times: int = 1, plus: Dice | str = NO_DICE, plus_times: int = 1
    ) -> Throw:
        self._begin_answer(who, topic)
        has_others = plus_times > 0 and has_dice(as_dice(plus))
        dice, times, self._more_dice = self._resized(who, topic, as_dice(dice), times, has_others)
        throw = super().throw(who, topic, dice, times, plus, plus_times)
        self._more_dice = 0
        return self._tracked(throw, []) if throw.modifier else throw

    def reroll(self, who: Any, topic: str, throw: Throw, keep: Sequence[int] = (), most: int = ANY) -> Throw:
        self._begin_answer(who, topic)
        first, lines = (throw.untracked, throw.lines) if isinstance(throw, TrackedThrow) else (throw, [])
        again = super().reroll(who, topic, first, keep, most)
        if again.modifier != first.modifier:
            return self._tracked(again, lines)
        return TrackedThrow(again, lines) if lines else again

    def ask(self, who: Any, topic: str, stand_in: str) -> str:
        prompt = self._prompt(who, topic, "{who}: " + topic)
        answer = self._ask(TextQuestion(who.name, topic, prompt, suggested=stand_in, seat=who.seat))
        self._write_answer(answer, f"{who.name}'s {topic}: {answer.value}")
        return str(answer.value)

    # Hooks

    def _roll_off(self, first: int, last: int) -> int:
        tied = self.order[first : last + 1]
        rolled = super()._roll_off(first, last) - first + 1
        if known := self._recall(tied[0], "roll-off"):
            return int(first + known.value - 1)
        prompt = "Roll-off: " + ", ".join(f"{face} for {fighter.name}" for face, fighter in enumerate(tied, 1))
        is_moot = all(fighter.seat in self._idle for fighter in tied)
        # The 0 keeps a tie of 66 from being d66.
        answer = self._ask_roll(tied[0], "roll-off", prompt, as_dice(f"d0{len(tied)}"), rolled, is_moot=is_moot)
        self._write_answer(answer, f"{tied[answer.value - 1].name} wins the roll-off", rule="roll_off")
        return int(first + answer.value - 1)

    def _decide(self, who: Any, topic: str, suggested: int, options: Sequence[Any], tied: int = 1) -> int:
        self._begin_answer(who, topic)
        if not options:
            raise ValueError(f"{who.name} has no legal answer for {topic}")
        if len(options) == 1:
            return 0
        names = tuple(str(named(option)) for option in options)
        if len(set(names)) < len(names):
            raise ValueError(f"two of {who.name}'s options for {topic} have the same name: {', '.join(names)}")
        if known := self._recall(who, topic):
            return names.index(known.value)
        prompt = self._prompt(who, topic, "{who} chooses: " + topic)
        question = ChoiceQuestion(who.name, topic, prompt, None, names, names[suggested], who.seat)
        rows = tuple(each for each in options if isinstance(each, Row))
        answer = self._ask(replace(question, rows=rows, is_of_words=isinstance(options[0], str)))
        lot = f", by a fair roll among {tied}" if tied > 1 and answer.source == "tactic" else ""
        self._write_answer(answer, f"{who.name}'s {topic}: {answer.value}{lot}")
        return names.index(answer.value)

    def _cast(self, who: Any, topic: str, dice: list[Dice], showing: Sequence[int]) -> tuple[list[int], int]:
        each, _ = super()._cast(who, topic, dice, showing)
        if not dice:
            return [], 0
        if known := self._recall(who, topic):
            return list(known.each), 0
        pool, cast = together(dice), tuple(zip(dice, each, strict=True))
        prompt = f"{who.name} rolls {short_notation(pool)} for {topic}"
        if showing:
            prompt += f", in place of the {' '.join(map(str, showing))}"
        answer = self._ask_roll(who, topic, prompt, pool, sum(each), _cast=cast, is_reroll=bool(showing))
        return list(answer.each), self._modified(who, answer, " ".join(map(str, answer.each)), self._more_dice)

    def _deal(self, who: Any, topic: str, deck: Deck[Any], pile: list[int]) -> int:
        self._begin_answer(who, topic)
        dealt, places = super()._deal(who, topic, deck, pile), {deck.cards[at].name: at for at in pile}
        places[name := deck.cards[dealt].name] = dealt
        prompt = self._prompt(who, topic, "{who} draws for " + topic)
        answer = self._ask(
            DrawQuestion(who.name, topic, prompt, options=tuple(places), seat=who.seat, _dealt=name, _deck=deck.cards)
        )
        self._write_answer(answer, f"{who.name} draws {answer.value} for {topic}")
        return places[answer.value]

    def _prompt(self, who: Any, topic: str, usual: str) -> str:
        return self._book.game.prompts.get(topic, usual).replace("{who}", who.name)

    def _ask_roll(self, who: Any, topic: str, prompt: str, dice: Dice, rolled: int, **more: Any) -> Answer:
        draw = (rolled, self._key + self._draws)
        return self._ask(RollQuestion(who.name, topic, prompt, dice, seat=who.seat, _rolled=draw, **more))

    # The game master's changes to rolls

    def _modifiers(self, kind: str, who: Any, topic: str) -> list[Override]:
        return [each for each in self.state.modifiers if each.topic == kind and fits(each, who.seat, topic)]

    def _use_up(self, modifiers: list[Override]) -> int:
        """Remove these modifiers from those that are waiting, and return their sum."""
        if modifiers:
            left = tuple(each for each in self.state.modifiers if each not in modifiers)
            self.state = replace(self.state, modifiers=left)
        return int(sum(each.details["amount"] for each in modifiers))

    def _resized(self, who: Any, topic: str, dice: Dice, times: int, has_others: bool = False) -> tuple[Dice, int, int]:
        """Apply any dice that the game master added or removed. Return the dice, their multiple, and the change."""
        while True:
            # An empty pool is not "the next roll", so it only gains dice that were meant for its topic.
            waiting = self._modifiers("dice", who, topic)
            mine = [each for each in waiting if has_dice(dice) and (times > 0 or each.details["roll"])]
            more = sum(each.details["amount"] for each in mine)
            pool, count = (resized(dice, times, more), 1) if more else (dice, times)
            # Overrides that follow in the list were made at this roll's question, if it has one.
            is_asked = has_others or (count > 0 and pool.low != pool.high)
            if not (is_asked and self._take_override(at_pause=False)):
                return pool, count, self._use_up(mine)

    def _modified(self, who: Any, answer: Answer, shown: str, more_dice: int) -> int:
        """Write a roll in the story. Use up any number that the game master has added to it, and return that."""
        mine = self._modifiers("modifier", who, answer.topic)
        modifier = self._use_up(mine)
        given = [amount_in_words("dice", more_dice)] if more_dice else []
        given += [amount_in_words("modifier", modifier)] if mine else []
        story = f"{who.name} rolls {shown} for {answer.topic}"
        story += f", with {' and '.join(given)} from the game master" if given else ""
        data = {"data": {"each": list(answer.each)}} if answer.each else {}
        self._write_answer(answer, story, modifier=modifier if mine else None, **data)
        return modifier

    def _tracked(self, throw: Throw, earlier: Sequence[Record]) -> Throw:
        """Track a throw whose roll, the story's last line, has just taken a modifier."""
        self._tracked_rolls.append(self.lines[-1])
        return TrackedThrow(throw, [*earlier, self.lines[-1]])
