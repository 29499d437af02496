"""`Fight`: the stepper without widgets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from workbench.core.dice.stream import checked_seed, fight_key
from workbench.core.errors import BadInput, match, whole_number
from workbench.core.fighter import Fighter, condition
from workbench.core.files.folders import locate
from workbench.core.files.text import PathLike, about_file
from workbench.core.lineup import Entrant, Lineup, Side
from workbench.core.rules import Rules
from workbench.logs.columns import Record
from workbench.logs.writing import LogFile
from workbench.play import screens
from workbench.play.entries import Answer, Entry, Override, Question, automatic, typed
from workbench.play.game_master import GameMaster, checked_text
from workbench.play.replay import compared, one_recording
from workbench.play.setup import saved_fight, setup_records
from workbench.play.stepped_table import Autopilot, SteppedTable
from workbench.play.timeline import Timeline

NOTE_TAGS = ("confusing", "slow", "fun", "broken")


class Control(NamedTuple):
    by: str = "person"
    dice: str = "hand"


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
        self._lineup = Lineup(rules, sides)
        self.seed, self.number = checked_seed(seed), whole_number("number", number, 0, 10**15)
        headings = {"playtest": playtest, "group": group, "tonight": tonight}
        self._headings = {name: checked_text(name, text) for name, text in headings.items()}
        self._timeline = Timeline(self._lineup, fight_key(self.seed, self.number))
        self._log = LogFile(rules.game.name, None if log is None else locate(log))
        self._controls: dict[str, Control] = {}
        self._undone: list[Entry] = []
        self._moves: list[int] = []  # how many entries there were before each call that added some

    @classmethod
    def resume(cls, path: PathLike, rules: Rules | None = None) -> Self:
        """Carry on from a log, with the same dice to come. Pass any Python house rules that it had in `rules`."""
        file = locate(path)
        recording = one_recording(file)
        with about_file(file.name):
            saved = saved_fight(recording, rules)
            verdict, unwritten = compared(file.name, saved)
            if verdict.verdict != "same":
                raise BadInput(f"today's code plays it differently, so it cannot go on. {verdict.text}")
        fight = cls(saved.rules, *saved.sides, seed=saved.seed, number=saved.number)
        fight._headings = saved.headings
        fight._timeline.adopt(fight._timeline.rehearse(0, saved.entries))
        for record in saved.records:
            if record["kind"] == "control":
                fight._controls[record["fighter"]] = Control(record["choice"], record["dice"])
        fight._moves = [
            at for at, each in enumerate(saved.entries) if not isinstance(each, Answer) or each.source == "typed"
        ]
        fight._log = LogFile.reopen(recording, file)
        if unwritten:
            fight._log.append(unwritten)
        return fight

    # Where things stand

    @property
    def question(self) -> Question | None:
        return self._table.question

    @property
    def round(self) -> int:
        return self._table.round

    @property
    def winner(self) -> int | None:
        """The winning side's index."""
        return self._table.ending.winner if self._table.ending else None

    @property
    def result(self) -> str | None:
        """None while it goes on; then "won", "draw", "unfinished" or "called"."""
        return self._table.ending.result if self._table.ending else None

    @property
    def rules(self) -> Rules:
        return self._table.state.rules

    @property
    def fighters(self) -> list[Any]:
        return list(self._table.fighters)

    @property
    def steps(self) -> int:
        return len(self._timeline.entries)

    @property
    def story(self) -> list[str]:
        return [
            line["text"]
            for line in self._timeline.story
            if line["kind"] in ("event", "override", "end") and line["text"]
        ]

    @property
    def path(self) -> Path | None:
        """The log's file, which appears at the first step."""
        return self._log.path

    @property
    def warning(self) -> str:
        """Why the log is behind or has moved, if it is or has."""
        return self._log.warning

    def survivors(self, side: int | None = None) -> list[Entrant]:
        """Those still standing, wounds and all, to use as a side in the next fight."""
        table = self._table
        return [
            replace(entrant, side=fighter.side, condition=condition(fighter, "lasting"))
            for fighter, entrant in zip(table.fighters, table.state.entrants, strict=True)
            if table.is_standing(fighter) and side in (None, fighter.side)
        ]

    # Playing

    def answer(self, value: Any) -> None:
        """Answer the open question: a total or the faces for a roll, an option's name for a choice."""
        self._play([typed(self._open_question(), value)])

    def auto(self) -> None:
        """Let the dice or the tactic answer the open question."""
        self._play([automatic(self._open_question())])

    def finish_round(self) -> Self:
        now = self.round
        self._play(autopilot=lambda question, table: automatic(question) if table.round == now else None)
        return self

    def finish(self) -> Self:
        self._play(autopilot=lambda question, table: automatic(question))
        return self

    def run(self, who: str | Fighter, by: str | None = None, dice: str | None = None) -> None:
        """Say who decides for a fighter, "person" or "tactic", and how they roll, "hand" or "auto"."""
        name = self.fighter(who).name
        before = self._control(name)
        control = Control(
            match("runner", by or before.by, ("person", "tactic")),
            match("way to roll", dice or before.dice, ("hand", "auto")),
        )
        if control != before:
            self._controls[name] = control
            if self._log.rows:
                self._record([self._control_record(name)])

    def advance(self) -> None:
        """Play on until a person is needed."""
        self._submit([])

    def undo(self, steps: int = 1) -> None:
        if not self.steps:
            raise BadInput("There is nothing to undo.")
        keep = self.steps - whole_number("steps", steps, 1, self.steps)
        dropped = self._timeline.entries[keep:]
        self._timeline.adopt(self._timeline.rehearse(keep))
        self._undone += dropped[::-1]
        self._record([{"kind": "undo", "step": keep + 1, "round": self.round, "value": len(dropped)}])

    def redo(self, steps: int = 1) -> None:
        if not self._undone:
            raise BadInput("There is nothing to redo.")
        again = self._undone[-whole_number("steps", steps, 1, len(self._undone)) :]
        self._adopt(self._timeline.rehearse(more=again[::-1]))
        del self._undone[-len(again) :]

    # Feedback

    def note(self, tag: str, text: str = "", rule: str = "", player: str = "") -> None:
        """Pin "confusing", "slow", "fun" or "broken" to this step, and to a rule if one is named."""
        rule = rule and match("rule", rule, self.rules.game.glossary)
        self._remark("note", text, player, topic=match("note tag", tag, NOTE_TAGS), rule=rule)

    def debrief(
        self, player: str, fun: int | None = None, clarity: int | None = None, pace: int | None = None, text: str = ""
    ) -> None:
        """One player's ratings, 1 to 5. A later debrief by the same player replaces theirs."""
        given = {"fun": fun, "clarity": clarity, "pace": pace}
        ratings = {name: whole_number(name, value, 1, 5) for name, value in given.items() if value is not None}
        if not ratings and not text:
            raise BadInput("A debrief needs at least one rating, or some text.")
        self._remark("debrief", text, player, **ratings)

    def __repr__(self) -> str:
        ending = self._table.ending
        return f"<fight: {ending.text if ending else f'round {self.round}, {self.question}'}>"

    # For the stepper

    def _control(self, name: str) -> Control:
        return self._controls.get(name, Control())

    def _needs_person(self, question: Question) -> bool:
        control = self._control(question.fighter)
        return control.dice == "hand" if question.kind == "roll" else control.by == "person"

    def _screen(self, chosen: Mapping[int, str]) -> list[Question]:
        return screens.screen(self._timeline, self._needs_person, chosen)

    def _submit(self, given: Sequence[tuple[Question, Any]]) -> None:
        """Answer a screen, None meaning automatically, and play on until a person is needed. All of it, or none."""
        waiting = list(given)

        def autopilot(question: Question, table: SteppedTable) -> Answer | None:
            if waiting and replace(waiting[0][0], suggested=question.suggested) == question:
                value = waiting.pop(0)[1]
                with about_file(f"{question.fighter}, {question.topic}"):
                    return automatic(question) if value is None else typed(question, value)
            return None if self._needs_person(question) else automatic(question)

        self._play(autopilot=autopilot)

    def _undo_move(self) -> None:
        self.undo(self.steps - max((at for at in self._moves if at < self.steps), default=self.steps - 1))

    def _redo_move(self) -> None:
        end = self.steps + len(self._undone)
        self.redo(min((at for at in self._moves if at > self.steps), default=end) - self.steps)

    # Entries and the log

    @property
    def _table(self) -> SteppedTable:
        return self._timeline.table

    def _open_question(self) -> Question:
        if self.question is None:
            raise BadInput("The fight is over, so there is no question to answer.")
        return self.question

    def _enter(self, override: Override) -> None:
        self._play([override])

    def _play(self, more: Sequence[Entry] = (), autopilot: Autopilot | None = None) -> None:
        before = self.steps
        self._adopt(self._timeline.rehearse(more=more, autopilot=autopilot))
        if self.steps > before:
            self._moves = [at for at in self._moves if at < before] + [before]
            self._undone.clear()

    def _adopt(self, table: SteppedTable) -> None:
        before = self.steps
        self._timeline.adopt(table)
        self._record([line for line in table.lines if line["step"] > before])

    def _remark(self, kind: str, text: str, player: str, **cells: Any) -> None:
        said = {"text": checked_text("text", text), "player": checked_text("player", player).strip()}
        self._record([{"kind": kind, "step": self.steps, "round": self.round, **said, **cells}])

    def _control_record(self, name: str) -> Record:
        return {
            "kind": "control",
            "fighter": name,
            "choice": self._controls[name].by,
            "dice": self._controls[name].dice,
        }

    def _record(self, records: list[Record]) -> None:
        if not self._log.rows and (records or self.result):
            opening = [line for line in self._timeline.story if line["step"] == 0]
            setup = setup_records(self._lineup, self.seed, self.number, self._headings)
            records = [*setup, *map(self._control_record, self._controls), *opening, *records]
        if records:
            self._log.append(records)
        else:
            self._log.save()
