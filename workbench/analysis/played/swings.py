"""Charts each side's chance through a logged fight, and says what turned it: the dice, a choice or the game master."""

import math
from typing import Any, NamedTuple

import pandas as pd
from markupsafe import Markup

from workbench.analysis.display import charts
from workbench.analysis.display.pages import render
from workbench.analysis.display.results import Result, listed
from workbench.analysis.estimates import Estimate, counted
from workbench.analysis.played.fights import plain_rows
from workbench.analysis.side_names import opening, roll_call
from workbench.analysis.simulated.caveats import joined
from workbench.analysis.simulated.from_here import Outlook, odds_from
from workbench.analysis.simulated.tallies import check_engine, checked_fights
from workbench.core.dice.stream import checked_seed
from workbench.core.errors import BadInput, RuleError, match
from workbench.core.rules import Rules
from workbench.logs.reader import Logs
from workbench.play import Departure, Onward, Reopened
from workbench.simulation.runner import Engine

TURNING = 0.15  # the least swing in one round that is a turning point
MOST_TURNS = 3
MOST_WEIGHED = 4  # choices and overrides, since each takes two simulations from the middle of a round
WEIGHING = 400  # fights for each of those
MOST_ROUNDS = 60
DICE, CHOICE, GAME_MASTER, UNTOLD = "the dice", "a choice", "the game master", "the dice or a choice"


class Turn(NamedTuple):
    round: int
    before: float  # the first side's chance
    after: float
    cause: str
    text: str  # what happened


def swings(
    logs: Logs, fight: str | None, fights: int, seed: int, rules: Rules | None, engine: Engine, threads: int | None
) -> Result:
    if logs.fights.empty:
        return Result("There is no fight to chart.", pd.DataFrame())
    ids = list(logs.fights.fight)
    fight = match("fight", fight, ids) if fight else ids[-1]
    settings = checked_fights(fights), checked_seed(seed), engine, threads
    check_engine(engine, threads)
    try:
        return Swings(logs, fight, Reopened(logs.recordings[ids.index(fight)], rules), *settings)
    except (BadInput, RuleError) as cause:
        why = logs.hide_players(str(cause))
        return Result(f"The chances in this fight cannot be worked out: {why}", pd.DataFrame())


class Swings(Result):
    """The table has each side's chance at the start of each round. `turns` has a row for each turning point."""

    def __init__(
        self, logs: Logs, fight: str, logged: Reopened, fights: int, seed: int, engine: Engine, threads: int | None
    ) -> None:
        self._logged, self._fights, self._settings, self._hide = (
            logged,
            fights,
            (seed, engine, threads),
            logs.hide_players,
        )
        starts = logged.rounds[:MOST_ROUNDS]
        outlooks = [odds_from(each, fights, *self._settings) for each in starts]
        self._is_whole = len(starts) == len(logged.rounds)
        if self._is_whole and (logged.outcome is not None or logged.steps > len(starts[-1].entries)):
            outlooks.append(self._from(logged.at(logged.steps)))
        self._rounds = [each.start.round + 1 for each in starts]
        self._outlooks, self.players = outlooks, self._hide(outlooks[0].players)
        sides = max((each.sides for each in outlooks), key=len)
        self._sides = {side: roll_call(members) for side, members in enumerate(sides) if members}
        if len(set(self._sides.values())) < len(self._sides):
            self._sides = {side: f"{name} (side {side + 1})" for side, name in self._sides.items()}
        self._weighed = 0
        self._turns = self._turning_points()
        self.turns = pd.DataFrame(self._turns, columns=list(Turn._fields))
        events = logs.events[(logs.events.fight == fight) & (logs.events.kind == "note")]
        self._notes = plain_rows(events.reindex(columns=["round", "topic", "text", "player"]))
        when = [*(f"start of round {each}" for each in self._rounds), "now" if logged.outcome is None else "the end"]
        rows = [
            {"when": at, "side": name, **each.wins[side].cells("chance")}
            for at, each in zip(when, outlooks, strict=False)
            for side, name in self._sides.items()
            if side < len(each.wins)
        ]
        note = joined(
            f"Each chance is from {counted(fights, 'fight')} played on by the tactics.",
            logged.note,
            "" if self._is_whole else f"Only the first {MOST_ROUNDS} rounds are charted.",
        )
        super().__init__(self._sentence(), pd.DataFrame(rows), self._chart, note)

    def _from(self, position: Onward) -> Outlook:
        return odds_from(position, min(self._fights, WEIGHING), *self._settings)

    def _turning_points(self) -> list[Turn]:
        chances = [each.wins[0] for each in self._outlooks]
        steps = [
            each for each in zip(self._rounds, chances, chances[1:], strict=False) if _is_swing(*each[1:], TURNING)
        ]
        largest = sorted(steps, key=lambda each: -abs(each[2] - each[1]))[:MOST_TURNS]
        return sorted(Turn(at, float(a), float(b), *self._cause(at, b - a)) for at, a, b in largest)

    def _cause(self, round_: int, swing: float) -> tuple[str, str]:
        """Blame a choice or an override that made half of the swing by itself, and otherwise the dice."""
        departures = [each for each in self._logged.departures if each.round == round_]
        is_untold = False
        for run in sorted(_in_runs(departures), key=lambda run: not any(each.is_override for each in run)):
            if self._weighed == MOST_WEIGHED:
                is_untold = True
                break
            self._weighed += 1
            before, after = (self._from(self._logged.at(step)).wins[0] for step in (run[0].step - 1, run[-1].step))
            if (after - before) / swing >= 0.5 and _is_swing(before, after, 0):
                steps = {each.step for each in run}
                lines = [each for each in self._logged.lines if each["step"] in steps and each["kind"] in KINDS]
                said = f"{self._told(lines)} That alone moved it from {before:.0%} to {after:.0%}."
                return GAME_MASTER if any(each.is_override for each in run) else CHOICE, said
        return UNTOLD if is_untold else DICE, self._highlights(round_, swing)

    def _highlights(self, round_: int, swing: float) -> str:
        """Tell who fell in the round, or else its hardest blow, on the side that the swing went against."""
        lines = [each for each in self._logged.lines if each["round"] == round_]
        earlier = {each["fighter"] for each in self._logged.lines if each["round"] == round_ - 1 and each.get("out")}
        ends = [each for each in lines if each["kind"] == "round" and (each["side"] == 0) == (swing < 0)]
        if fallen := [each["fighter"] for each in ends if each.get("out") and each["fighter"] not in earlier]:
            return f"{listed(fallen, 4)} went out."
        victims = {each["fighter"] for each in ends}
        blows = [each for each in lines if each.get("target") in victims and isinstance(each.get("taken"), int | float)]
        hardest = max(blows, key=lambda each: each["taken"], default=None)
        return self._told([hardest]) if hardest and hardest["taken"] else ""

    def _told(self, lines: list[Any]) -> str:
        return self._hide(" ".join(f"{each['text'].rstrip('.')}." for each in lines[:3] if each.get("text")))

    def _sentence(self) -> str:
        start, outcome = self._outlooks[0].wins[0], self._logged.outcome
        ending = "" if outcome is None else ", and won" if outcome == 0 else ", and did not win"
        lead = f"{opening(self._sides[0])} began with a chance of {start.text}{ending}."
        if outcome is not None and (start < 0.2 if outcome else start > 0.8):
            return f"{lead} The encounter itself made that likely."
        turns = self._turns
        if outcome is not None:
            turns = [each for each in turns if (each.after > each.before) == (outcome == 0)]
        if not turns:
            return f"{lead} No one round turned it."
        turn = max(turns, key=lambda each: abs(each.after - each.before))
        return (
            f"{lead} It turned most in round {turn.round}, from {turn.before:.0%} to {turn.after:.0%}, on {turn.cause}."
        )

    def _remarks(self) -> list[tuple[str, str]]:
        """List the turning points and the notes, each with its mark on the chart."""
        turns = [
            (_letter(at), f"Round {each.round}, {each.before:.0%} to {each.after:.0%}, on {each.cause}. {each.text}")
            for at, each in enumerate(self._turns)
        ]
        notes = [(str(at), f"Round {each['round'] or 1}, {_said(each)}") for at, each in enumerate(self._notes, 1)]
        return turns + notes

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), *(f"{mark}. {text}".strip() for mark, text in self._remarks())])

    def to_html(self, with_chart: bool = True) -> Markup:
        return super().to_html(with_chart) + render("remarks.html", remarks=self._remarks())

    def _chart(self, figure: Any) -> None:
        (panel,) = charts.axes(figure, 3.1)
        places = [self._rounds[0] - 0.5 + at for at in range(len(self._outlooks))]  # round n spans n ± 0.5
        lines = []
        for side in self._sides:
            found = [each.wins[side] if side < len(each.wins) else Estimate(0, 0, 0, 0) for each in self._outlooks]
            style = {"color": charts.colour(side), "linewidth": 2.4 if side == 0 else 1.2, "clip_on": False}
            lines += panel.plot(places, found, "o-", markersize=4, zorder=4 - bool(side), **style)
            low, high = ([getattr(each, end) for each in found] for end in ("low", "high"))
            panel.fill_between(places, low, high, color=charts.colour(side), alpha=0.15, linewidth=0)
        for at, turn in enumerate(self._turns):
            panel.axvspan(turn.round - 0.48, turn.round + 0.48, color=charts.PALE, alpha=0.6, linewidth=0, zorder=0)
            label = f"{_letter(at)}: {turn.cause}" if len(places) <= 7 and turn.cause != UNTOLD else _letter(at)
            panel.text(turn.round, 1.04, label, ha="center", fontsize=9, color=charts.INK)
        by_round: dict[int, list[str]] = {}
        for at, note in enumerate(self._notes, 1):
            by_round.setdefault(min(note["round"] or 1, self._rounds[-1]), []).append(str(at))
        for round_, marks in by_round.items():
            around = [each.wins[0] for each in self._outlooks[max(0, round_ - self._rounds[0]) :][:2]]
            box = {"boxstyle": "round,pad=0.3", "facecolor": "#fff3c4", "edgecolor": "#b7791f"}
            label = ", ".join(marks) if len(marks) < 3 else f"{marks[0]} to {marks[-1]}"
            place = round_, sum(around) / len(around)
            panel.text(*place, label, ha="center", va="center", fontsize=8, color=charts.INK, bbox=box, zorder=6)
        panel.set(ylim=(0, 1), xlim=(places[0], max(places[-1], places[0] + 1)))
        panel.grid(axis="y", color=charts.PALE)
        panel.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)
        charts.in_percent(panel.yaxis)
        charts.titled(panel, "Round" + (" (numbers mark the players' notes)" if by_round else ""), "Chance to win")
        charts.legend(panel, lines, list(self._sides.values()))


KINDS = ("choice", "override")


def _is_swing(before: Estimate, after: Estimate, least: float) -> bool:
    noise = math.hypot(before.high - before.low, after.high - after.low) / 2
    return abs(after - before) > max(least, noise)


def _in_runs(departures: list[Departure]) -> list[list[Departure]]:
    """Group those that follow one another with no step between."""
    runs: list[list[Departure]] = []
    for each in departures:
        if runs and each.step == runs[-1][-1].step + 1 and each.is_override == runs[-1][-1].is_override:
            runs[-1].append(each)
        else:
            runs.append([each])
    return runs


def _letter(at: int) -> str:
    return chr(ord("A") + at)


def _said(note: dict[Any, Any]) -> str:
    who, tag = note["player"] or "someone", note["topic"] or "note"
    lead = f"{who} noted" if tag == "note" else f"{who} found it {tag}"
    return f"{lead}: “{note['text']}”" if note["text"] else f"{lead}."
