"""The encounter panel, which simulates a party against foes and updates its figures as their counts are changed."""

from functools import partial
from typing import Any

from workbench.analysis.side_names import roll_call
from workbench.analysis.simulated.simulate import Simulation
from workbench.analysis.simulated.tallies import Tally
from workbench.core.adventure import Adventure
from workbench.core.errors import BadInput, RuleError, whole_number
from workbench.core.figures.measures import Measures, named_measures
from workbench.core.lineup import Lineup, Side
from workbench.core.rules import Rules
from workbench.simulation.runner import Runner
from workbench.widgets.encounter.board import Board
from workbench.widgets.fight.stepper import stepper
from workbench.widgets.parts.background_job import SEED, BackgroundJob
from workbench.widgets.parts.elements import column, fill, html, notice, render, row
from workbench.widgets.parts.head_counts import HeadCounts, first_sides
from workbench.widgets.parts.panel import Panel


def encounter(rules: Rules, *sides: Side | Adventure, fights: int = 20_000, measures: Measures = ()) -> "Encounter":
    """Build an encounter by clicking. It starts from `sides`, or else from the roster's first two."""
    start = sides or first_sides(rules)
    Lineup(rules, start)
    return Encounter(rules, list(start), whole_number("fights", fights, 100, 1_000_000), named_measures(measures))


class LiveSimulation(BackgroundJob[Lineup, Simulation]):
    def _answer(self, job: Lineup) -> None:
        tally = Tally(Runner(job, SEED))
        self._count(job, tally, tally.add, lambda: Simulation(tally))


class Encounter(Panel):
    def __init__(self, rules: Rules, sides: list[Any], fights: int, measures: Measures) -> None:
        self._rules, self._measures = rules, measures
        self._live = LiveSimulation(fights, self._show)
        self._final: Simulation | None = None
        self._before: Board | None = None  # the last board whose simulation ran to the end
        super().__init__()
        self._result, self._playing = html(classes="wb-result"), column()
        self._picker = HeadCounts(self, rules.game, sides, self._refresh)
        self._watching = [
            self.paced_button(label, partial(self._open_fight, which))
            for label, which in (("See a typical fight", "typical"), ("See an upset", "upset"))
        ]
        title = render("title.html", title=rules.game.title, detail=f"Encounter · {rules.label}")
        buttons = row(self.paced_button("Play it", self._play, "wb-primary"), *self._watching)
        self.children = [
            self._style,
            html(title),
            self._picker.box,
            self._result,
            buttons,
            self.message_box,
            self._playing,
        ]
        self.add_class("wb-encounter")
        self._refresh()

    @property
    def sides(self) -> list[Any]:
        """The sides that are picked now, in the form that `wb.simulate(rules, *panel.sides)` takes."""
        return self._picker.sides

    def close(self) -> None:
        self._live.ask(None)
        super().close()

    def files_changed(self) -> None:
        self._picker.refresh()
        self._refresh()

    def _refresh(self) -> None:
        self._live.ask(None)
        self._settle(None)
        try:
            lineup = Lineup(self._rules, self.sides, measures=self._measures)
        except (BadInput, RuleError) as problem:
            self._show(problem, True)
            return
        self._result.add_class("wb-stale")
        self._live.ask(lineup)

    def _show(self, answer: Simulation | Exception, is_final: bool) -> None:
        if isinstance(answer, Exception):
            page = notice(str(answer), "error")
        else:
            board = Board(answer, self._before)
            page = render("encounter.html", board=board, is_final=is_final)
            if is_final:
                self._before = board
                self._settle(answer)
        with self._result.hold_sync():
            self._result.remove_class("wb-stale")
            self._result.value = page

    def _settle(self, final: Simulation | None) -> None:
        self._final = final
        for button in self._watching:
            button.disabled = final is None

    def _play(self) -> None:
        fill(self._playing, [stepper(self._rules, *self.sides)])

    def _open_fight(self, which: str) -> None:
        if final := self._final:
            fill(self._playing, [stepper(final.fight(which))])

    def _static(self) -> tuple[str, list[str], list[list[Any]]]:
        try:
            sides = Lineup(self._rules, self.sides).sides
        except (BadInput, RuleError):
            sides = []
        return "Encounter", ["Side", "Who"], [[at, roll_call(side)] for at, side in enumerate(sides, 1)]
