"""Draws each matchup that moved as a line from its old figure to its new one."""

from collections.abc import Sequence
from typing import Any

from workbench.analysis.balance.impact.shifts import ASPECTS, Aspect, Shift
from workbench.analysis.display import charts

TITLES = {"wins": "The first side wins", "rounds": "Mean rounds", "unfinished": "Never finish"}


def before_and_after(shifts: Sequence[Shift], labels: Sequence[str]) -> charts.Draw:
    def draw(figure: Any) -> None:
        has_stalls = any("unfinished" in each.moved for each in shifts)
        aspects = ASPECTS if has_stalls else ASPECTS[:2]
        panels = charts.axes(figure, 1.2 + 0.36 * len(shifts), (2, 1, 1)[: len(aspects)])
        for panel, aspect in zip(panels, aspects, strict=True):
            dots = _lines(panel, shifts, aspect)
        panels[0].set_yticks(range(len(shifts)), [charts.words(each.matchup.name, 38) for each in shifts])
        names = [charts.words(label, 44) for label in labels]
        figure.legend(dots, names, loc="outside upper right", ncols=2, frameon=False, fontsize=9)

    return draw


def _lines(panel: Any, shifts: Sequence[Shift], aspect: Aspect) -> list[Any]:
    places = range(len(shifts))
    before, after = zip(*(each.ends(aspect) for each in shifts), strict=True)
    panel.hlines(places, before, after, color=charts.COLOURS[0], alpha=0.35, linewidth=3)
    old = panel.scatter(before, places, 42, facecolor="white", edgecolor=charts.GREY, linewidth=1.6, zorder=2)
    new = panel.scatter(after, places, 30, color=charts.COLOURS[0], zorder=3)
    most = max(*before, *after, 1)
    panel.set(xlim=(-0.06 * most, 1.06 * most), ylim=(len(shifts) - 0.4, -0.6), yticks=[])
    if aspect != "rounds":
        panel.set_xticks([0, 0.25, 0.5, 0.75, 1] if aspect == "wins" else [0, 0.5, 1])
        charts.in_percent(panel.xaxis)
    panel.grid(axis="x", color=charts.PALE)
    charts.titled(panel, TITLES[aspect])
    return [old, new]
