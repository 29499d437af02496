"""Defines the table that replays a list of entries, writes the story, and stops at an unanswered question."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from workbench.core.deciders import GAME_MASTERS_SEAT
from workbench.core.dice.display import short_notation
from workbench.core.dice.distribution import Dice, as_dice, together
from workbench.core.dice.resizing import has_dice, resized
from workbench.core.dice.throw import ANY, Throw
from workbench.core.fighter import Fighter
from workbench.core.figures.keys import LEFT, VALUE, end_values
from workbench.core.figures.observing_table import ObservingTable
from workbench.core.lineup import Entrant
from workbench.core.moment import Moment
from workbench.core.pieces.deck import Deck
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules
from workbench.core.story import Narrator, named, sentence
from workbench.core.table import DRAW, NO_DICE, UNFINISHED
from workbench.logs.columns import Record, column_for
from workbench.play.stepping import overrides
from workbench.play.stepping.entries import Answer, Entry, Override
from workbench.play.stepping.modifiers import TrackedThrow, amount_in_words, fits, mark_unread
from workbench.play.stepping.overrides import OverrideState
from workbench.play.stepping.questions import ChoiceQuestion, DrawQuestion, Question, RollQuestion, TextQuestion
from workbench.play.stepping.rules_in_play import RulesInPlay
from workbench.play.stepping.status_text import ending_text, status, tracked_cells

ACTION = "_action"  # a key in story lines, not in the log; lines between the same two pauses share its value
Autopilot: TypeAlias = Callable[[Question, "SteppedTable"], Answer | None]


class Stop(BaseException):
    """Unwinds the game's round function. It is not an Exception, so a game's `except Exception` cannot catch it."""


@dataclass(frozen=True)
class RoundSnapshot:
    """Holds a snapshot of the fight just before a round, from which play can be repeated."""

    state: OverrideState
    fighters: Moment
    order: Sequence[int]
    round: int = 0
    draws: int = 0
    entries: int = 0
    lines: int = 0
    ordered_in: int = 0
    has_carried_scene: bool = False


@dataclass
class Ending:
    result: str
    winner: int | None = None
    text: str = ""


class SteppedTable(Narrator, ObservingTable[Any]):
    def __init__(
        self, book: Rulebook, key: int, start: RoundSnapshot, entries: list[Entry], autopilot: Autopilot | None
    ) -> None:
        games_own: dict[str, Any] = {}
        super().__init__(book, RulesInPlay(start.state.rules), *start.fighters.restore(games_own), key)
        self.order = [self.fighters[seat] for seat in start.order]
        self.round, self._draws, self.ordered_in = start.round, start.draws, start.ordered_in
        self.state = start.state
        self.entries, self.step = entries, start.entries
        self.starts = [start]
        self.lines: list[Record] = []
        self.waiting: list[Override] = []  # overrides made in the middle of an action
        self.question: Question | None = None
        self.ending: Ending | None = None
        self.mismatch = ""
        self.told = self.pauses = 0
        self._idle: set[int] = set()  # seats with nothing to do this round
        self._noticed: dict[int, Counter[str]] = defaultdict(Counter)  # in this round, by seat
        self._autopilot = autopilot
        self._more_dice = 0  # what the game master added to the throw in progress
        self._tracked_rolls: list[Record] = []
        self.last_pause = (self.step, 0)  # the step, and how many events had been told
        # What a decider's tactic remembers goes from round to round with the game's own values.
        self._ours = {*vars(self), "_ours"} - ({"_deciders", "game_master"} if self._deciders else set())
        vars(self).update(games_own)

    @property
    def book(self) -> Rulebook:
        return self._book

    @property
    def latest_rules(self) -> Rules:
        rules = self.state.rules
        for override in self.waiting:
            if override.topic == "rules":
                rules = overrides.changed_rules(rules, override.details)
        return rules

    @property
    def is_between_actions(self) -> bool:
        return self.last_pause == (self.step, self.told)

    @property
    def _by_seat(self) -> dict[int, Any]:
        return {**dict(enumerate(self.fighters)), **{each.seat: each for each in self._deciders}}

    def _is_summoned(self, fighter: Fighter) -> bool:
        return any(self.state.entrants[fighter.seat].sheet is each for each in self._book.summonable.values())

    def play(self) -> None:
        try:
            while self.round or not self._is_over_already():
                self.told, self.pauses, self._idle = 0, 0, set()
                self._play_round()
                self._pause()
                if not self._has_next_round():
                    break
                self._close_round()
                self.starts.append(self._start())
            outcome = self._outcome()
            is_alone = len({entrant.side for entrant in self.state.entrants}) == 1
            self._end(
                {DRAW: "lost" if is_alone else "draw", UNFINISHED: "unfinished"}.get(outcome, "won"),
                outcome if outcome >= 0 else None,
            )
        except Stop:
            pass
        if self.step < len(self.entries) and not self.mismatch:
            self.mismatch = "the fight is already over"

    def _is_over_already(self) -> bool:
        """Return whether what was carried over from an earlier fight has already ended this, after any overrides."""
        if not (self.starts[0].has_carried_scene or any(each.condition or each.left for each in self.state.entrants)):
            return False
        self._pause()
        return not self._has_next_round()

    def _play_round(self) -> None:
        if self._is_resting():
            self._play_round_unwatched()
        else:
            super()._play_round()

    def _play_round_unwatched(self) -> None:
        if not self._rest:
            super()._play_round_unwatched()
            return
        self.round += 1
        self._pause()  # a rest or a challenge may never pause, yet earlier overrides should apply in it
        ending = self._book.play_round(self._rules, self)
        if self._is_challenge:
            self._settle(ending)

    def _end(self, result: str, winner: int | None) -> None:
        text = ending_text(self, result, winner)
        self.ending = Ending(result, winner, text)
        self._close_round()
        self._write("end", None, topic=result, side=winner, text=text)
        raise Stop

    # What a round calls

    def roll(self, who: Any, topic: str, dice: Dice | str, times: int = 1) -> int:
        dice, times, more = self._resized(who, topic, as_dice(dice), times)
        rolled = super().roll(who, topic, dice, times)
        if times < 1 or dice.low == dice.high:
            return rolled
        dice = dice.times(times) if times > 1 else dice
        answer = self._ask_roll(who, topic, f"{who.name} rolls {short_notation(dice)} for {topic}", dice, rolled)
        return int(answer.value + self._modified(who, answer, str(answer.value), more))

    def throw(
        self, who: Any, topic: str, dice: Dice | str, times: int = 1, plus: Dice | str = NO_DICE, plus_times: int = 1
    ) -> Throw:
        has_others = plus_times > 0 and has_dice(as_dice(plus))
        dice, times, self._more_dice = self._resized(who, topic, as_dice(dice), times, has_others)
        throw = super().throw(who, topic, dice, times, plus, plus_times)
        self._more_dice = 0
        return self._tracked(throw, []) if throw.modifier else throw

    def reroll(self, who: Any, topic: str, throw: Throw, keep: Sequence[int] = (), most: int = ANY) -> Throw:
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

    def tell(self, event: str, who: Fighter, story: str, /, **numbers: Any) -> None:
        values = {name: named(value) for name, value in numbers.items()}
        dice = {name: short_notation(value) for name, value in numbers.items() if isinstance(value, Dice)}
        text = sentence(story, {"who": who.name, **values, **dice})
        own = {name if name in ("target", "rule") else column_for(name): value for name, value in values.items()}
        self.told += 1
        if event == "idle":
            self._idle.add(who.seat)
        self._write("event", who, topic=event, text=text, **own)

    def may_act(self, fighter: Any) -> bool:
        if not super().may_act(fighter):
            return False
        owed = list(self.state.turns_owed)
        if fighter.seat in owed:
            owed.remove(fighter.seat)
            self.state = replace(self.state, turns_owed=tuple(owed))
            return False
        return True

    # Hooks

    def _roll_off(self, first: int, last: int) -> int:
        tied = self.order[first : last + 1]
        rolled = super()._roll_off(first, last) - first + 1
        prompt = "Roll-off: " + ", ".join(f"{face} for {fighter.name}" for face, fighter in enumerate(tied, 1))
        is_moot = all(fighter.seat in self._idle for fighter in tied)
        # The 0 keeps a tie of 66 from being d66.
        answer = self._ask_roll(tied[0], "roll-off", prompt, Dice(f"d0{len(tied)}"), rolled, is_moot=is_moot)
        self._write_answer(answer, f"{tied[answer.value - 1].name} wins the roll-off", rule="roll_off")
        return int(first + answer.value - 1)

    def _decide(self, who: Any, topic: str, suggested: int, options: Sequence[Any], tied: int = 1) -> int:
        if not options:
            raise ValueError(f"{who.name} has no legal answer for {topic}")
        if len(options) == 1:
            return 0
        names = tuple(str(named(option)) for option in options)
        if len(set(names)) < len(names):
            raise ValueError(f"two of {who.name}'s options for {topic} have the same name: {', '.join(names)}")
        prompt = self._prompt(who, topic, "{who} chooses: " + topic)
        answer = self._ask(ChoiceQuestion(who.name, topic, prompt, None, names, names[suggested], who.seat))
        lot = f", by a fair roll among {tied}" if tied > 1 and answer.source == "tactic" else ""
        self._write_answer(answer, f"{who.name}'s {topic}: {answer.value}{lot}")
        return names.index(answer.value)

    def _cast(self, who: Any, topic: str, dice: list[Dice], showing: Sequence[int]) -> tuple[list[int], int]:
        each, _ = super()._cast(who, topic, dice, showing)
        if not dice:
            return [], 0
        pool, cast = together(dice), tuple(zip(dice, each, strict=True))
        prompt = f"{who.name} rolls {short_notation(pool)} for {topic}"
        if showing:
            prompt += f", in place of the {' '.join(map(str, showing))}"
        answer = self._ask_roll(who, topic, prompt, pool, sum(each), _cast=cast, is_reroll=bool(showing))
        return list(answer.each), self._modified(who, answer, " ".join(map(str, answer.each)), self._more_dice)

    def _deal(self, who: Any, topic: str, deck: Deck[Any], pile: list[int]) -> int:
        dealt, places = super()._deal(who, topic, deck, pile), {deck.cards[at].name: at for at in pile}
        places[name := deck.cards[dealt].name] = dealt
        prompt = self._prompt(who, topic, "{who} draws for " + topic)
        answer = self._ask(DrawQuestion(who.name, topic, prompt, options=tuple(places), seat=who.seat, _dealt=name))
        self._write_answer(answer, f"{who.name} draws {answer.value} for {topic}")
        return places[answer.value]

    def _summoned(self, name: str, side: int) -> Any:
        fighter = super()._summoned(name, side)
        entrant = Entrant(self._book.summons(name), fighter.name, side)
        self.state = replace(self.state, entrants=(*self.state.entrants, entrant))
        return fighter

    def _notice(self, fighter: Any, what: str, counts: bool = True) -> None:
        self._noticed[fighter.seat][what] += counts

    def _names(self) -> list[str]:
        return super()._names() + [each.details["name"] for each in self.waiting if each.topic == "add"]

    def _pause(self) -> None:
        self.pauses += 1
        mark_unread(self._tracked_rolls)
        while self.waiting or self._take_override(at_pause=True):
            if self.waiting:
                self._apply(self.waiting.pop(0))
        self.last_pause = (self.step, self.told)

    # Entries

    def _take_override(self, at_pause: bool) -> bool:
        """Consume the next entry if it is an override. At a pause, leave one that was made later in the round."""
        entry = self.entries[self.step] if self.step < len(self.entries) else None
        if not isinstance(entry, Override) or (at_pause and entry.at > (self.round, self.told)):
            return False
        self.step += 1
        name, side = overrides.subject(entry, self._by_seat)
        words = {"topic": entry.topic, "text": entry.text, "reason": entry.reason}
        data = {**entry.details, "at": list(entry.at)}
        self._write("override", None, **words, fighter=name, seat=entry.seat, side=side, data=data)
        if entry.topic in overrides.AT_ONCE:
            self._apply(entry)
        else:
            self.waiting.append(entry)
        return True

    def _apply(self, override: Override) -> None:
        if override.topic == "end":
            self._end("called", override.details["winner"])
        self.state = overrides.apply(override, self._book, self.state, self.fighters, self._scene)
        self._rules.follow_(self.state.rules)
        if override.topic in ("add", "side", "rules"):
            self._update_deciders()
        if override.topic == "add":
            self.order.append(self.fighters[-1])
        if override.details.get("joins") and override.seat is not None:  # older logs lack "joins"
            self._book.join(self._rules, self, self.fighters[-1 if override.topic == "add" else override.seat])

    def _update_deciders(self) -> None:
        """Seat any new side, and give the game master the tactic that the rules now name."""
        seated = self._by_seat
        for fresh in self._book.deciders(self.state.rules, self.fighters):
            if fresh.seat not in seated:
                self._deciders.append(fresh)
            elif fresh.seat == GAME_MASTERS_SEAT and fresh.tactic.name != self.game_master.tactic.name:
                self.game_master.tactic = fresh.tactic

    def _prompt(self, who: Any, topic: str, usual: str) -> str:
        return self._book.game.prompts.get(topic, usual).replace("{who}", who.name)

    def _ask_roll(self, who: Any, topic: str, prompt: str, dice: Dice, rolled: int, **more: Any) -> Answer:
        draw = (rolled, self._key + self._draws)
        return self._ask(RollQuestion(who.name, topic, prompt, dice, seat=who.seat, _rolled=draw, **more))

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

    def _ask(self, question: Question) -> Answer:
        while self._take_override(at_pause=False):
            pass
        if self.step == len(self.entries):
            given = self._autopilot(question, self) if self._autopilot else None
            if given is None:
                self.question = question
                raise Stop
            self.entries.append(given)
        recorded = self.entries[self.step]
        assert isinstance(recorded, Answer)
        if not (answer := question.recheck(recorded)):
            self.mismatch = f"the question is “{question}”"
            raise Stop
        self.step += 1
        return answer

    # The story

    def _write(self, kind: str, who: Fighter | None, /, **cells: Any) -> None:
        subject = {"fighter": who.name, "seat": who.seat, "side": who.side} if who else {}
        when = {"step": self.step, "round": self.round, ACTION: self.pauses}
        self.lines.append({**when, "kind": kind, **subject, **cells})

    def _write_answer(self, answer: Answer, text: str, **more: Any) -> None:
        given = {
            "value" if answer.dice else "choice": answer.value,
            "dice": answer.dice,
            "faces": answer.faces,
        }
        self._write(
            answer.kind,
            self.fighters[answer.seat] if answer.seat >= 0 else self._by_seat[answer.seat],
            topic=answer.topic,
            text=text,
            source=answer.source,
            **given,
            **more,
        )

    def _close_round(self) -> None:
        for fighter in self.fighters:
            card = self._book.card(self._rules, fighter)
            cells = {**tracked_cells(fighter), "out": not self.is_standing(fighter)}
            words = status(fighter, card, self.state.entrants[fighter.seat])
            self._write(
                "round", fighter, **cells, text=words, value=round(100 * card.harm), data=self._figures(fighter)
            )
        if self._scene and (cells := tracked_cells(self._scene)):
            self._write("scene", None, **cells)

    def _figures(self, fighter: Fighter) -> dict[str, Any]:
        """Return the counts for a fighter's round that have no column of their own."""
        data: dict[str, Any] = dict(self._noticed.pop(fighter.seat, {}))
        if fighter.left and not self._book.is_out(self._rules, fighter):
            data[LEFT] = 1
        if self.ending:
            data["ends"] = [[*key[1:], +amount] if key[0] == VALUE else key[1:] for key, amount in end_values(fighter)]
        return data

    def _start(self) -> RoundSnapshot:
        if self._book.game.spends:
            self.state = replace(self.state, turns_owed=())
        games_own = {name: value for name, value in vars(self).items() if name not in self._ours}
        order, lines = [fighter.seat for fighter in self.order], self.starts[0].lines + len(self.lines)
        return RoundSnapshot(
            self.state,
            Moment(self.fighters, self._scene, games_own),
            order,
            self.round,
            self._draws,
            self.step,
            lines,
            self.ordered_in,
        )
