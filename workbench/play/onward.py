"""Plays on from a fight's position with other dice, leaving the fight as it is. It needs no NumPy and no thread."""

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, Self

from workbench.core.adventure import PARTS_APART
from workbench.core.code.watchdog import designers_code
from workbench.core.dice.stream import draw_at, fight_key
from workbench.core.errors import BadInput, RuleError
from workbench.core.lineup import Entrant, Lineup
from workbench.core.rules import Rules, has_version
from workbench.core.table import DRAW, UNFINISHED
from workbench.logs.recording import Recording
from workbench.play.adventure_plan import saved_lineup
from workbench.play.replay import compared
from workbench.play.setup import saved_fight
from workbench.play.stepping.entries import Answer, Entry
from workbench.play.stepping.questions import Question, RollQuestion
from workbench.play.stepping.stepped_table import RoundSnapshot, SteppedTable
from workbench.play.stepping.timeline import Timeline
from workbench.play.view import View


@dataclass(frozen=True)
class Onward:
    """A position: the start of its round, and the fight's entries up to it. Later play does not change it."""

    lineup: Lineup
    table_class: type[SteppedTable]
    start: RoundSnapshot
    entries: tuple[Entry, ...]

    @classmethod
    def of(cls, view: View) -> Self:
        table = view._timeline.table
        return cls(view._journal.lineup, type(table), table.starts[-1], tuple(table.entries))

    @property
    def is_between_rounds(self) -> bool:
        """Whether a simulation can take over from `start` as it is."""
        return len(self.entries) == self.start.entries and self._can_hand_over(self.start)

    def finished(self, seed: int, number: int) -> SteppedTable:
        """Play to the end by dice and tactics."""
        return self._played(seed, number, to_the_end=True)

    def opening(self, seed: int, number: int) -> SteppedTable:
        """Play until the fight ends, or else until a simulation can take over from the table's `starts[-1]`."""
        return self._played(seed, number, to_the_end=False)

    def _can_hand_over(self, start: RoundSnapshot) -> bool:
        """A simulation knows nothing of the game master's modifiers or free actions, nor of a part played alone."""
        return not (start.state.modifiers or start.state.turns_owed or self.lineup.book.is_rest)

    def _played(self, seed: int, number: int, to_the_end: bool) -> SteppedTable:
        def autopilot(question: Question, table: SteppedTable) -> Answer | None:
            start = table.starts[-1]
            is_far_enough = not to_the_end and start is not self.start and self._can_hand_over(start)
            if is_far_enough:
                return None
            return question.unshown() if isinstance(question, RollQuestion) else question.automatic()

        key = fight_key(fresh_seed(seed, 1), number)
        table = _unrecorded(self.table_class)(self.lineup.book, key, self.start, list(self.entries), autopilot)
        with designers_code(lambda: table.round):
            table.play()
        if table.mismatch:
            raise RuleError(f"The fight's answers so far led somewhere new on other dice: {table.mismatch}.")
        return table


def sides_of(table: SteppedTable) -> list[list[Entrant]]:
    """Return the sides as they stand, without summons. One that everyone has changed from keeps its first members."""
    seats = list(zip(table.fighters, table.state.entrants, strict=True))
    own = [(each, entrant) for each, entrant in seats if not table._is_summoned(each)]
    return [
        [entrant for each, entrant in own if each.side == side]
        or [entrant for each, entrant in seats if side in (each.side, entrant.side)]
        for side in range(1 + max(max(each.side, entrant.side) for each, entrant in seats))
    ]


def fresh_seed(seed: int, use: int) -> int:
    """Return a seed that no fight is given, so that playing on never shows the dice that a fight has coming."""
    return draw_at(draw_at(seed, 0x0DD5), use)


def outcome_of(table: SteppedTable) -> int:
    """Return the side that won at a table whose fight has ended, or DRAW or UNFINISHED."""
    assert table.ending
    if table.ending.winner is not None:
        return table.ending.winner
    return UNFINISHED if table.ending.result == "unfinished" else DRAW


@cache
def _unrecorded(table_class: type[SteppedTable]) -> type[SteppedTable]:
    """Return a table that does not draw everyone's card at the end of each round."""
    return type(table_class.__name__, (table_class,), {"_close_round": lambda self: None})


class Departure(NamedTuple):
    """A step at which a person chose otherwise than the tactic would have, or the game master overrode the rules."""

    step: int  # from 1
    round: int
    is_override: bool


class Reopened:
    """A logged fight, replayed in memory so that any of its positions can be played on from. Its file is not touched.

    It raises BadInput if the game is absent, or no longer plays the log as it was. `note` warns of a lesser change.
    """

    def __init__(self, recording: Recording, rules: Rules | None = None) -> None:
        saved = saved_fight(recording, rules)
        if (verdict := compared(recording.file, saved)[0]).verdict != "same":
            raise BadInput(f"the game has changed, and today's code plays it differently. {verdict.text}")
        self._lineup, self._class, self._entries = saved_lineup(saved), saved.table_class, tuple(saved.entries)
        self._lineup.book.extend_tables(saved.number // PARTS_APART)
        departures = self.departures = list[Departure]()

        class Listening(saved.table_class):  # type: ignore[name-defined, misc]
            def _ask(self, question: Question) -> Answer:
                answer: Answer = super()._ask(question)
                if question.kind == "choice" and answer.value != question.suggested:
                    departures.append(Departure(self.step, self.round, False))
                return answer

        key = fight_key(saved.seed, saved.number)
        start = Timeline(self._lineup, key, self._class).try_out(0).starts[0]
        table: Any = Listening(self._lineup.book, key, start, list(self._entries), None)
        with designers_code(lambda: table.round):
            table.play()
        overrides = (line for line in table.lines if line["kind"] == "override")
        departures += [Departure(line["step"], line["round"], True) for line in overrides]
        departures.sort()
        self.steps, self.lines, self._starts = len(self._entries), table.lines, table.starts
        self.outcome = outcome_of(table) if table.ending else None
        version = recording.setup.get("rules version") or recording.setup.get("version")
        is_same = not version or has_version(saved.rules, str(version))
        self.note = "" if is_same else "The game has been edited since this was played, so these are today's chances."

    @property
    def rounds(self) -> list[Onward]:
        """The position at the start of each round."""
        return [Onward(self._lineup, self._class, each, self._entries[: each.entries]) for each in self._starts]

    def at(self, step: int) -> Onward:
        """Return the position after this many steps."""
        start = next(each for each in reversed(self._starts) if each.entries <= step)
        return Onward(self._lineup, self._class, start, self._entries[:step])
