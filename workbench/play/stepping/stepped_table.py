"""Defines the table that replays a list of entries, round by round, and stops at an unanswered question."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from workbench.core.deciders import GAME_MASTERS_SEAT
from workbench.core.fighter import Fighter
from workbench.core.lineup import Entrant
from workbench.core.moment import Moment
from workbench.core.pieces.secrecy import Reveal, end_reveals
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules
from workbench.core.table import DRAW, UNFINISHED
from workbench.play.stepping import overrides
from workbench.play.stepping.asking_table import AskingTable
from workbench.play.stepping.entries import Answer, Entry, Override
from workbench.play.stepping.modifiers import mark_unread
from workbench.play.stepping.overrides import OverrideState
from workbench.play.stepping.questions import Question
from workbench.play.stepping.rules_in_play import RulesInPlay
from workbench.play.stepping.status_text import ending_text
from workbench.play.stepping.story_table import Ending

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
    reveals: Sequence[Reveal] = ()


class SteppedTable(AskingTable):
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
        self._reveals.extend(start.reveals)
        self.waiting: list[Override] = []  # overrides made in the middle of an action
        self.question: Question | None = None
        self.mismatch = ""
        self._autopilot = autopilot
        self._accepted: dict[int, Answer] = {}  # by step
        self._known: Mapping[int, Answer] = {}  # what an earlier table accepted, if this one only looks ahead
        self._is_for_everyone = False  # whether the round is in a loop over `everyone()`
        self._first_asked: int | None = None  # the seat that was first asked anything since the last pause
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

    def _is_summoned(self, fighter: Fighter) -> bool:
        return any(self.state.entrants[fighter.seat].sheet is each for each in self._book.summonable.values())

    def play(self) -> None:
        try:
            while self.round or not self._is_over_already():
                self.told, self.pauses, self._idle = 0, 0, set()
                end_reveals(self._reveals, None)
                self._play_round()
                self._pause()
                if not self._has_next_round():
                    break
                self._close_round()
                self.starts.append(self._start())
            outcome = self._outcome()
            is_alone = len({entrant.side for entrant in self.state.entrants}) == 1
            self._end(
                {DRAW: "lost" if is_alone or self._is_challenge else "draw", UNFINISHED: "unfinished"}.get(
                    outcome, "won"
                ),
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

    def everyone(self) -> Iterator[Any]:
        self._is_for_everyone = True
        yield from super().everyone()
        self._is_for_everyone = False

    def turns(self) -> Iterator[Any]:
        self._is_for_everyone = False  # the game may have left that loop early
        return super().turns()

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

    def _summoned(self, name: str, side: int) -> Any:
        fighter = super()._summoned(name, side)
        entrant = Entrant(self._book.summons(name), fighter.name, side)
        self.state = replace(self.state, entrants=(*self.state.entrants, entrant))
        return fighter

    def _names(self) -> list[str]:
        return super()._names() + [each.details["name"] for each in self.waiting if each.topic == "add"]

    def _pause(self) -> None:
        self.pauses += 1
        self._first_asked = None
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
        self._write(
            "override", None, **words, fighter=name, seat=entry.seat, side=side, data=data, **self._secrecy_of(entry)
        )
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
        if self._book.after_override and override.topic not in overrides.AT_ONCE:
            self._book.after_override(self._rules, self)

    def _update_deciders(self) -> None:
        """Seat any new side, and give the game master the tactic that the rules now name."""
        seated = self._by_seat
        for fresh in self._book.deciders(self.state.rules, self.fighters):
            if fresh.seat not in seated:
                self._deciders.append(fresh)
            elif fresh.seat == GAME_MASTERS_SEAT and fresh.tactic.name != self.game_master.tactic.name:
                self.game_master.tactic = fresh.tactic

    def _ask(self, question: Question) -> Answer:
        self._first_asked = turn_of(self, question)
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
        self._accepted[self.step] = answer
        self.step += 1
        return answer

    def _recall(self, who: Any, topic: str) -> Answer | None:
        answer = self._known.get(self.step)
        if not answer or self.state.modifiers or (answer.seat, answer.topic) != (who.seat, topic):
            return None
        if self._first_asked is None:
            self._first_asked = answer.seat
        self.step += 1
        return answer

    def _is_retelling(self) -> bool:
        return self.step in self._known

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
            reveals=tuple(self._reveals),
        )


def skip_what_is_known(table: SteppedTable, present: SteppedTable) -> None:
    """Have a table that only looks ahead hurry through what the present one has played, leaving gaps in its story."""
    table._known = present._accepted


def is_for_everyone(table: SteppedTable) -> bool:
    """Say whether the round is at something that all do at once, such as rolling initiative."""
    return table._is_for_everyone


def turn_of(table: SteppedTable, question: Question) -> int:
    """Return the seat of whoever began the action that this question is part of."""
    return question.seat if table._first_asked is None else table._first_asked
