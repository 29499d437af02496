"""Reports on a simulated adventure part by part: where parties are stopped, and what they have left."""

from typing import Any

import numpy as np
import pandas as pd

from workbench.analysis import estimates
from workbench.analysis.display import charts
from workbench.analysis.display.results import Result
from workbench.analysis.estimates import counted
from workbench.analysis.fighter_statistics import Columns
from workbench.analysis.player_words import spoken
from workbench.analysis.simulated.tallies import Tally
from workbench.analysis.tactic_credits import played_by
from workbench.core.adventure import part_names
from workbench.core.fighter import condition
from workbench.core.figures import keys
from workbench.core.figures.keys import OWN, STATE, VALUE
from workbench.core.table import UNFINISHED

MOST_CHARTED = 2  # tracked values


class Scenes(Result):
    """`table` has a row for each part. `left` has the party as it comes out of each, in those that it gets through."""

    def __init__(self, tally: Tally) -> None:
        reckoning, rows, lineup = tally.reckoning, tally.runner.rows, tally.lineup
        self._names = [f"Part {at}: {name}" for at, name in enumerate(part_names(lineup.adventure), 1)]
        lines, endings, self._after = [], {}, []
        for name, row, after in zip(self._names, rows.parts, rows.after, strict=True):
            part = reckoning.counted(row, None)
            falls = part.fights - int(part.sums.get((OWN, "", keys.WON), [0])[0])
            endings[name] = estimates.share(falls, tally.fights)
            lines.append(
                {
                    "part": name,
                    "reached": part.fights / tally.fights,
                    **endings[name].cells("ends_here"),
                    "rounds": float(part.figure((OWN, "", keys.ROUNDS))),
                }
            )
            party = zip(after, lineup.sides[0], strict=True)
            self._after.append([reckoning.counted(row, each.name, part=name) for row, each in party])
        everyone = [each for party in self._after for each in party]
        self._columns = Columns(everyone, reckoning.always)
        moot = ["side", "times_down", "turns", "rounds", "down"]
        self.left = self._columns.wide(everyone, (OWN, VALUE, STATE)).drop(columns=moot)
        table = pd.DataFrame(lines)
        worst = max(endings, key=endings.__getitem__)
        where = f"It is most often stopped at “{worst}”, in {endings[worst].text}." if endings[worst] else ""
        sentence = f"The party comes through {tally.share(0).text} of {counted(tally.fights, 'adventure')}. {where}"
        if (stalled := tally.share(UNFINISHED)) >= 0.005:
            sentence = f"{sentence.strip()} In {stalled.text} it is stopped by a scene that never finishes."
        self.players = played_by([lineup])
        self._lasting = set(condition(lineup.fighters[0], "lasting"))
        super().__init__(sentence.strip(), table, self._chart)

    def _chart(self, figure: Any) -> None:
        totals = {
            name: [[float(each.figure(key)) for each in party] for party in self._after]
            for name, key in self._columns.keys.items()
            if key and key[0] == VALUE and key[1] in self._lasting
        }
        # The largest say the most, as hit points do beside a flag.
        by_size = sorted(totals, key=lambda name: -np.abs(np.nan_to_num(totals[name])).sum())
        shown = by_size[:MOST_CHARTED]
        first, *others = charts.axes(figure, 0.4 + charts.bars_height(len(self._names)), [1] * (1 + len(shown)))
        charts.bars(first, self._names, self.table, "ends_here", "Ends here", "share", [charts.INK] * 100, room=0.45)
        stacks: list[Any] = []
        for panel, name in zip(others, shown, strict=True):
            amounts = np.nan_to_num(totals[name]).T
            starts, places = amounts.cumsum(0) - amounts, range(len(self._names))
            stacks = [
                panel.barh(places, amounts[seat], 0.62, starts[seat], color=charts.colour(seat))
                for seat in range(len(amounts))
            ]
            panel.set(yticks=[], ylim=first.get_ylim())
            panel.grid(axis="x", color=charts.PALE)
            charts.titled(panel, f"{spoken(name)} afterwards")
        if shown:
            names = [charts.words(each.about["fighter"], 20) for each in self._after[0]][:6]
            figure.legend(stacks[:6], names, loc="outside upper right", ncols=6, frameon=False, fontsize=9)
