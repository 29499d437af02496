"""Defines `Fight`, the programmatic interface to a fight that the stepper's widgets also use."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from workbench.core.adventure import PARTS_APART, Adventure, lasting, stays_behind
from workbench.core.code.watchdog import designers_code
from workbench.core.dice.stream import checked_seed, fight_key
from workbench.core.errors import BadInput, match, whole_number
from workbench.core.fighter import Fighter
from workbench.core.files.folders import locate
from workbench.core.files.text import PathLike, about_file
from workbench.core.lineup import Entrant, Lineup, Side
from workbench.core.rules import Rules
from workbench.core.table import scene_of
from workbench.logs.columns import FORMAT, STEPS, Record, as_logged
from workbench.logs.recording import Recording
from workbench.logs.writing import LogFile
from workbench.play.adventure_plan import saved_lineup
from workbench.play.controls import Control, control_record
from workbench.play.game_master import GameMaster
from workbench.play.journal import Journal
from workbench.play.locking import locked
from workbench.play.replay import compared, one_recording
from workbench.play.setup import HEADINGS, MOVE, SavedFight, saved_fight
from workbench.play.stepping.entries import Answer, Entry, Override
from workbench.play.stepping.feedback import checked_text, debrief_record, note_record
from workbench.play.stepping.questions import Question
from workbench.play.stepping.stepped_table import Autopilot, SteppedTable
from workbench.play.stepping.timeline import Timeline
from workbench.play.view import View


class LeftOut(UserWarning):
    """Warns that a fallen fighter was left out of a side's survivors, or an earlier part out of an adventure."""


class Fight(GameMaster):
    """One fight between two or more sides, a question at a time.

    `log` is a folder for the CSV, or None to write nothing. `number` picks which of a seed's simulated fights this is.
    `playtest`, `group` and `tonight` (tonight's question) head the log.
    """

    def __init__(
        self,
        rules: Rules,
        *sides: Side,
        seed: int | None = None,
        log: PathLike | None = None,
        number: int = 0,
        playtest: str = "",
        group: str = "",
        tonight: str = "",
    ) -> None:
        if any(isinstance(side, Adventure) for side in sides):
            raise BadInput("An adventure is several fights, and needs no other side: wb.Journey(rules, adventure).")
        if any(isinstance(side, int) for side in sides):
            raise BadInput("A side is a character or a list of them. Give a seed by name: wb.Fight(..., seed=4).")
        given = {"playtest": playtest, "group": group, "tonight": tonight}
        self._begin(Lineup(rules, sides), seed, number, log, given)

    def _begin(
        self,
        lineup: Lineup,
        seed: int | None,
        number: int,
        log: PathLike | None,
        given: dict[str, str],
        table_class: type[SteppedTable] = SteppedTable,
    ) -> None:
        self.seed, self.number = checked_seed(seed), whole_number("number", number, 0, 10**15)
        headings = {name: checked_text(name, text) for name, text in given.items()}
        file = LogFile(lineup.rules.game.name, None if log is None else locate(log))
        lineup.book.extend_tables(self.number // PARTS_APART)  # a fighter who is added later may have a learned tactic
        self._timeline = Timeline(lineup, fight_key(self.seed, self.number), table_class)
        self._journal = Journal(lineup, self.seed, self.number, headings, file)
        self._undone: list[Entry] = []  # in the order that they would be played again
        self._moves: list[int] = []  # how many entries there were before each click or call that added some

    @classmethod
    def resume(cls, path: PathLike, rules: Rules | None = None, adventure: Adventure | None = None) -> Self:
        """Carry on from a log, with the same dice to come and the same steps to redo.

        Pass any Python house rules that it had in `rules`. For a rest's log, `adventure` supplies the function.
        """
        file = locate(path)
        recording = one_recording(file)
        with about_file(file.name):
            saved = saved_fight(recording, rules)
        return cls._resumed(file, recording, saved, adventure)

    @classmethod
    def _resumed(cls, file: Path, recording: Recording, saved: SavedFight, adventure: Adventure | None = None) -> Self:
        with about_file(file.name):
            verdict, unwritten = compared(file.name, saved, adventure)
            if verdict.verdict != "same":
                raise BadInput(f"today's code plays it differently, so it cannot go on. {verdict.text}")
        fight = cls.__new__(cls)
        fight._restore(file, recording, saved, adventure)
        if unwritten:
            fight._record(unwritten)
        return fight

    def _restore(self, file: Path, recording: Recording, saved: SavedFight, adventure: Adventure | None) -> None:
        self._begin(saved_lineup(saved, adventure), saved.seed, saved.number, None, {}, saved.table_class)
        self._timeline.adopt(self._timeline.try_out(0, saved.entries))
        self._undone = self._timeline.playable(saved.undone)
        self._moves, journal = saved.moves, self._journal
        journal.headings, journal.log = saved.headings, LogFile.reopen(recording, file)
        if saved.summons:
            journal.format = FORMAT
        for record in saved.records:
            if record["kind"] == "control":
                journal.controls[record["fighter"]] = Control(record["choice"], record["dice"])

    # Where things stand

    @property
    def question(self) -> Question | None:
        """What the fight is waiting to be told, or None once it is over."""
        return self._table.question

    @property
    def round(self) -> int:
        """The number of the round in play."""
        return self._table.round

    @property
    def winner(self) -> int | None:
        """The winning side's index."""
        return self._table.ending.winner if self._table.ending else None

    @property
    def result(self) -> str | None:
        """None until it is "won", "draw", "unfinished", "called", or for a single side "lost"."""
        return self._table.ending.result if self._table.ending else None

    @property
    def rules(self) -> Rules:
        """The rules in force, with any changes that the game master has made."""
        return self._table.state.rules

    @property
    def fighters(self) -> list[Any]:
        """Everyone in the fight, in their present state."""
        return list(self._table.fighters)

    @property
    def scene(self) -> Any:
        """The scene's own state, if the game has any."""
        return scene_of(self._table)

    @property
    def steps(self) -> int:
        """How many answers and overrides the fight has had."""
        return len(self._timeline.entries)

    @property
    def story(self) -> list[str]:
        """What has happened so far, as a list of sentences."""
        return [
            line["text"]
            for line in self._timeline.story
            if line["kind"] in ("event", "draw", "text", "override", "end") and line["text"]
        ]

    @property
    def path(self) -> Path | None:
        """The log's file, which appears at the first step."""
        return self._journal.log.path

    @property
    def warning(self) -> str:
        """A sentence that says why the log is out of date or has moved, or an empty string."""
        return self._journal.log.warning

    def survivors(self, side: int | None = None, fallen: bool | None = None) -> list[Entrant]:
        """Those who are standing or who fled, wounds and all, as a side for the next fight. Summons stay behind.

        With `fallen=True` they bring their fallen, as far as the game's `comes_along` allows. If `fallen` is not
        given, a warning names anyone whom that would have brought.
        """
        table = self._table
        members = [each for each in table.fighters if side in (None, each.side) and not table._is_summoned(each)]
        with designers_code():
            up = [each for each in members if table.is_standing(each) or each.how_left]
            sides = {each.side for each in up}
            down = [each for each in members if each not in up and each.side in sides and not stays_behind(table, each)]
        if down and fallen is None:
            names = ", ".join(each.name for each in down)
            advice = "survivors(fallen=True) brings the fallen along, and fallen=False leaves them without this warning"
            warnings.warn(LeftOut(f"Down, and so left out: {names}. {advice}."), stacklevel=2)
        return [self.carried(each) for each in members if each in up or (fallen and each in down)]

    def carried(self, who: str | Fighter) -> Entrant:
        """Return any fighter in their present state, to put on a side of the next fight or to `add` to one."""
        fighter = self.fighter(who)
        entrant: Entrant = self._table.state.entrants[fighter.seat]
        return replace(entrant, side=fighter.side, condition=lasting(fighter), place=None, left=False)

    # Playing

    @locked
    def answer(self, value: Any) -> None:
        """Answer the open question: a total or the faces for a roll, an option's name for a choice."""
        self._play([self._open_question().read(value)])

    @locked
    def auto(self) -> None:
        """Let the dice or the tactic answer the open question."""
        self._play([self._open_question().automatic()])

    @locked
    def finish_round(self) -> Self:
        """Let dice and tactics play the rest of this round, and return the fight."""
        now = self.round
        self._play(autopilot=lambda question, table: question.automatic() if table.round == now else None)
        return self

    @locked
    def finish(self) -> Self:
        """Let dice and tactics play to the end, and return the fight."""
        self._play(autopilot=lambda question, table: question.automatic())
        return self

    @locked
    def run(self, who: str | Fighter, by: str | None = None, dice: str | None = None) -> None:
        """Say who decides for a fighter, "person" or "tactic", and how they roll, "hand" or "auto".

        `who` may also be "Game master" or a group such as "Side 1", in a game that has them choose.
        """
        name = self._anyone(who).name
        before = self._journal.controls[name]
        by = match("runner", by or before.by, ("person", "tactic"))
        self._hand_over(name, Control(by, match("way to roll", dice or before.dice, ("hand", "auto"))))

    def advance(self) -> None:
        """Play on until a person is needed."""
        self.submit([])

    @locked
    def undo(self, steps: int = 1) -> None:
        """Take back the last steps."""
        if not self.steps:
            raise BadInput("There is nothing to undo.")
        keep = self.steps - whole_number("steps", steps, 1, self.steps)
        self._adopt(self._timeline.try_out(keep), [*self._timeline.entries[keep:], *self._undone], self._moves)

    @locked
    def redo(self, steps: int = 1) -> None:
        """Play again the steps that were last undone, with the same dice."""
        if not self._undone:
            raise BadInput("There is nothing to redo.")
        count = whole_number("steps", steps, 1, len(self._undone))
        self._adopt(self._timeline.try_out(more=self._undone[:count]), self._undone[count:], self._moves)

    # Feedback

    def note(self, tag: str, text: str = "", rule: str = "", player: str = "") -> None:
        """Pin "confusing", "slow", "fun", "broken" or a plain "note" to this step, and to a rule if one is named."""
        self.add_feedback(note_record(self.rules.game, tag, text, rule, player))

    def debrief(
        self, player: str, fun: int | None = None, clarity: int | None = None, pace: int | None = None, text: str = ""
    ) -> None:
        """Log one player's ratings, from 1 to 5. Their later debriefs replace only the ratings that those give."""
        self.add_feedback(debrief_record(player, text, fun, clarity, pace))

    def __repr__(self) -> str:
        ending = self._table.ending
        return f"<fight: {ending.text if ending else f'round {self.round}, {self.question}'}>"

    # For a screen

    @property
    def view(self) -> View:
        """The fight as the stepper draws it. Its parts may change between releases."""
        return View(self._timeline, self._journal, len(self._undone), tuple(self._moves))

    @locked
    def submit(self, answers: Sequence[tuple[Question, Any]], player: str = "", waited: float | None = None) -> None:
        """Answer several questions, None meaning automatically, and play on until a person is needed.

        If any answer is refused, none is applied. The log names any `player`, and the seconds `waited` for each answer.
        """
        waiting = list(answers)

        def autopilot(question: Question, table: SteppedTable) -> Answer | None:
            if waiting and waiting[0][0].is_like(question):
                value = waiting.pop(0)[1]
                with about_file(f"{question.fighter}, {question.topic}"):
                    answer = question.automatic() if value is None else question.read(value)
                return replace(answer, player=player, waited=waited)
            return None if self._journal.controls.needs_person(question) else question.automatic()

        self._play(autopilot=autopilot)

    @locked
    def add_feedback(self, record: Record, step: int | None = None) -> None:
        """Log a `note_record` or `debrief_record` against the present step, or against an earlier one."""
        view = self.view if step is None else self.view.at(step)
        self._record([{**record, "step": view.steps, "round": view.round}])

    @locked
    def back(self) -> None:
        """Undo the last click or call, with all that followed from it."""
        self.undo(self.steps - max((at for at in self._moves if at < self.steps), default=0))

    @locked
    def forward(self) -> None:
        """Redo what `back` undid."""
        end = self.steps + len(self._undone)
        self.redo(min((at for at in self._moves if self.steps < at < end), default=end) - self.steps)

    @locked
    def save(self, log: PathLike | None = None) -> None:
        """Bring the log's file up to date. A fight that has none starts one in the folder `log`."""
        file = self._journal.log
        if file.path is None and log is not None:
            file.path = file.file_in(locate(log))
        file.save()

    @locked
    def begin_log(self) -> None:
        """Write the setup now and not with the first step, so that the fight can already be resumed."""
        if not self._journal.has_begun:
            first = self._table.fighters[0].name
            self._record([control_record(first, self._journal.controls[first])])

    # Entries and the log

    def _open_question(self) -> Question:
        if self.question is None:
            raise BadInput("The fight is over, so there is no question to answer.")
        return self.question

    @locked
    def _enter(self, override: Override) -> None:
        self._play([override])
        if override.topic == "add":
            comrades = [each for each in self._table.fighters if each.side == override.details["side"]]
            controls, name = self._journal.controls, override.details["name"]
            self._hand_over(name, controls.usual(each for each in comrades if each.name != name))

    def _hand_over(self, name: str, control: Control) -> None:
        controls = self._journal.controls
        if control != controls[name] or controls.follows_side(name):
            records = [control_record(name, control)] if self._journal.has_begun else []
            self._journal.commit(records, [], lambda: controls.update({name: control}))

    def _play(self, more: Sequence[Entry] = (), autopilot: Autopilot | None = None) -> None:
        table = self._timeline.try_out(more=more, autopilot=autopilot)
        if len(table.entries) > self.steps:
            self._adopt(table, [], [*(at for at in self._moves if at < self.steps), self.steps])
        else:
            self._adopt(table, self._undone, self._moves)

    def _adopt(self, table: SteppedTable, undone: list[Entry], moves: list[int]) -> None:
        before, after = self.steps, len(self._timeline.checked(table).entries)
        records = [_with_origin(line, table.entries, moves) for line in table.lines if line["step"] > before]
        if after < before:
            records = [{"kind": "undo", "step": after + 1, "round": table.round, "value": before - after}]

        def change() -> None:
            self._timeline.adopt(table)
            self._undone, self._moves = undone, moves

        self._journal.commit(records, self._timeline.story, change)

    def _record(self, records: list[Record]) -> None:
        self._journal.commit(records, self._timeline.story)


def _with_origin(line: Record, entries: Sequence[Entry], moves: Sequence[int]) -> Record:
    """Add to a step's line who gave it, and whether it begins a click or call."""
    if line["kind"] not in STEPS:
        return line
    if isinstance(entry := entries[line["step"] - 1], Answer) and entry.player:
        line = {**line, "player": entry.player, "waited": as_logged("waited", entry.waited)}
    return {**line, "data": {**line.get("data", {}), MOVE: 1}} if line["step"] - 1 in moves else line


def simulated_fight(lineup: Lineup, seed: int, number: int) -> Fight:
    """Play out one of a simulation's fights so that `back` and `forward` move one event at a time."""
    fight = Fight.__new__(Fight)
    fight._begin(lineup, seed, number, None, dict.fromkeys(HEADINGS, ""))
    return played_out(fight)


def played_out(fight: Fight) -> Fight:
    table = fight._timeline.try_out(autopilot=lambda question, table: question.automatic())
    told = {line["step"] for line in table.lines if line["kind"] == "event" and line["text"]}
    fight._adopt(table, [], sorted({0, *told} - {len(table.entries)}))
    return fight
