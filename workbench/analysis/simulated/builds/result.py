"""Presents what a build search found, as sentences, tables and a chart."""

from typing import Any

import numpy as np
import pandas as pd

from workbench.analysis.display import charts
from workbench.analysis.display.results import listed
from workbench.analysis.estimates import counted, figure
from workbench.analysis.player_words import spoken
from workbench.analysis.simulated.builds.hunt import MOST_ROUNDS
from workbench.analysis.simulated.builds.verdict import Verdict
from workbench.analysis.simulated.caveats import joined
from workbench.analysis.simulated.multi_result import MultiResult
from workbench.analysis.simulated.tallies import slow_note
from workbench.analysis.tactic_credits import played_by
from workbench.core.lineup import Lineup
from workbench.core.model import fields_of
from workbench.core.sheet import Character
from workbench.core.story import named

MOST_CHARTED = 16  # variables
ENDINGS = {
    "survived": "",
    "unsettled": f"Each of {MOST_ROUNDS} searches for a counter found one, so there may be more.",
    "out of fights": "The budget ran out before the search for a counter had ended."
    " A budget= of more than {fights:,} fights would go further.",
    "interrupted": "It was interrupted before the search for a counter had ended.",
}


class Builds(MultiResult):
    """`best` holds the finalists as sheets, the strongest first, and `matchups` how often each beats each other.

    `is_dominant` says that the first survived a whole search for a counter, and on fresh seeds lost to no finalist and
    beat every random build. `circle` holds builds that each beat the next, back to the first. `dead` names the levels
    that changed nothing, and `held` the fields that were not varied. `crashes` has each legal build that made the
    rules raise an error, and `spent` counts the fights.
    """

    def __init__(self, verdict: Verdict) -> None:
        self._verdict, self._space = verdict, verdict.hunt.space
        self._varied = list(dict.fromkeys(dial.field.name for dial in self._space.dials))
        self.best, self.dead, self.is_dominant = verdict.builds, verdict.dead, verdict.dominant[0]
        self.circle = [self.best[place] for place in verdict.circle]
        self.held = [name for name in fields_of(type(self._space.like)) if name not in ("name", *self._varied)]
        self._live = [name for name in self._varied if name not in self.dead and not verdict.is_idle(name)]
        self.crashes, self.spent = verdict.duels.crashes, verdict.duels.spent
        names = [each.name for each in self.best]
        shares = {pair: float(duel.wins) for pair, duel in verdict.results.items()}
        grid = [[shares.get((first, second), np.nan) for second in verdict.places] for first in verdict.places]
        self.matchups = pd.DataFrame(grid, names, names)
        rows = [
            {"build": sheet.name, **self._cells(sheet), **wins.cells("wins"), "dominant": is_dominant}
            for sheet, wins, is_dominant in zip(self.best, verdict.wins, verdict.dominant, strict=True)
        ]
        tallies = [duel.tallies[0] for duel in verdict.results.values()]
        self.with_tallies(tallies, [[f"{names[first]} v {names[second]}"] for first, second in verdict.results])
        self._usual, tallies = 0, tallies or [each.tallies[0] for each in verdict.against_field[0]]
        self.players = played_by(Lineup(self._space.rules, [each, each]) for each in self.best)
        super().__init__(self._sentence(), pd.DataFrame(rows), self._chart(), joined(self._note(), slow_note(tallies)))

    def _cells(self, sheet: Character) -> dict[str, Any]:
        return {name: _cell(getattr(sheet, name)) for name in self._varied}

    def _described(self, sheet: Character) -> str:
        cells, levels = self._cells(sheet), [dial.name for dial in self._space.levels]
        names = sorted(self._live, key=lambda name: name == "tactic")
        return ", ".join(_in_words(name, cells[name]) for name in names if cells[name] or name in levels) or "any"

    def _unlike(self, sheet: Character, others: list[Character]) -> str:
        """Describe only what sets a build apart from some others."""
        cells, theirs = self._cells(sheet), [self._cells(each) for each in others]
        names = [name for name in self._varied if any(each[name] != cells[name] for each in theirs)]
        return ", ".join(_in_words(name, cells[name]) for name in names if name in self._live or name not in self.dead)

    def _sentence(self) -> str:
        verdict, build = self._verdict, self._described(self.best[0])
        word = self._space.rules.game.scene_word
        dead = f"With this gear, {listed(map(spoken, self.dead), 9)} changed no {word}." if self.dead else ""
        if not (wins := verdict.wins[0]).n:
            return joined(f"The search found only one build, {build}, so it has nothing to compare it with.", dead)
        others = len(verdict.against_field[0])
        foes = f"random legal builds, over {counted(wins.n, word)} against each of {others}"
        kind = "A dominant build was found:" if self.is_dominant else "The best found is"
        peers = [
            self.best[place].name
            for place in verdict.places[1:]
            if not (verdict.beats(0, place) or verdict.beats(place, 0)) and self._described(self.best[place]) != build
        ]
        return joined(
            self._circle(),
            f"{kind} {build}. On fresh seeds it wins {wins.text} against {foes if others else 'the others'}.",
            f"It is too close to tell from {listed(peers)}." if peers else "",
            dead,
        )

    def _circle(self) -> str:
        places = self._verdict.circle
        steps = [
            f"{self.best[place].name} ({self._unlike(self.best[place], self.circle)}) beats {self.best[after].name}"
            f" {figure(self._verdict.results[place, after].wins, 'share')} of the time"
            for place, after in zip(places, [*places[1:], *places[:1]], strict=True)
        ]
        return f"Builds beat each other in a circle, so none is best against all: {'; '.join(steps)}." if steps else ""

    def _note(self) -> str:
        space, like = self._space, self._space.like
        faults = " ".join(space.catalogue.faults(like))
        is_lucky = self._verdict.climbs_that_agree < 2 and not self.circle and self._verdict.hunt.ending == "survived"
        return joined(
            faults and f"{like.name} is illegal as given, though the builds are legal: {faults}",
            self._crashes(),
            f"The search left {like.name}'s {listed(map(spoken, self.held), 20)} unchanged." if self.held else "",
            space.budget_note,
            f"The levels add up to at most {space.points}, as {like.name}'s do; points= changes that."
            if space.is_capped_by_like
            else "",
            "Only one climb got this far, so more starts may find a better build." if is_lucky else "",
            ENDINGS[self._verdict.hunt.ending].format(fights=self.spent),
            self._counter(),
        )

    def _crashes(self) -> str:
        if not self.crashes:
            return ""
        build, foe, error = self.crashes[0]
        duels, why = counted(len(self.crashes), "duel"), " ".join(str(error).split()).rstrip(".")
        first = f"{self._described(build)} against {self._described(foe)}"
        return f"The rules went wrong in {duels} of legal builds, which were left out. The first was {first}: {why}."

    def _counter(self) -> str:
        """Say how near the search for a counter came."""
        verdict, tried = self._verdict, counted(len(self._verdict.duels.tried), "legal build")
        if self.circle or not verdict.wins[0].n:
            return ""
        if winners := [place for place in verdict.places if verdict.beats(place, 0)]:
            rival, wins = self.best[winners[0]], verdict.results[winners[0], 0].wins
            return f"With {self._unlike(rival, self.best[:1])}, {rival.name} beats it {wins.text} of the time."
        if any(each.reversed.is_won(verdict.tests) for each in verdict.against_field[0]):
            return "One of the random builds beats it, so search again with more starts or more fights."
        if verdict.hunt.ending != "survived":
            return f"It tried {tried}."
        if not verdict.has_survived:
            return f"It tried {tried}, and the best are so close that it would take more fights to rank them."
        found = f"A search for a counter found none among {tried}, which is evidence and not proof."
        if self.is_dominant or self.crashes:
            return found
        return f"{found} It does not clearly beat every random build and hold every rival; more fights may show that."

    def _chart(self) -> charts.Draw | None:
        if self.circle:
            return charts.heat_map(self.matchups, "How often each beats", "", "share")
        space = self._space
        shown = [dial for dial in space.amounts if dial in space.levels or any(map(dial.of, self.best))][:MOST_CHARTED]
        grid = pd.DataFrame([[int(dial.of(sheet)) for dial in shown] for sheet in self.best], self.matchups.index)
        grid.columns = pd.Index([spoken(dial.name) for dial in shown])
        title = (
            "Levels and picks in the best builds"
            if any(each.is_pick for each in shown)
            else "Levels in the best builds"
        )
        return charts.heat_map(grid, title, "", "level", is_contest=False) if shown else None


def _cell(value: Any) -> Any:
    if isinstance(value, dict):
        return ", ".join(f"{key} {each}" for key, each in value.items())
    if isinstance(value, tuple | list | set | frozenset):
        return ", ".join(sorted(str(named(each)) for each in value))
    return value


def _in_words(name: str, cell: Any) -> str:
    name = spoken(name)
    if isinstance(cell, bool):
        return name if cell else f"not {name}"
    if cell in ("", None):
        return f"no {name}"
    cell = str(cell).replace("_", " ")
    return f"{name} ({cell})" if " " in cell else f"{name} {cell}"
