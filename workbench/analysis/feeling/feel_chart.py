"""Draws how long fights take, and how many are still in doubt round by round."""

from typing import Any

import numpy as np

from workbench.analysis.display import charts
from workbench.analysis.side_names import unit_of
from workbench.analysis.simulated.felt.feel_study import FeelStudy
from workbench.simulation.feel.chances import SETTLED

MOST_BINS = 24


def draw(study: FeelStudy, figure: Any) -> None:
    left, right = charts.axes(figure, 2.6, (1, 1))
    word = unit_of(study.lineup)
    minutes = np.array([study.pace.seconds(each.rolls, each.choices) / 60 for each in study.doings])
    most = max(float(np.quantile(minutes, 0.998)), 0.1)
    width = next(each for each in (0.5, 1, 2, 5, 10, 20, 60, most) if most / each <= MOST_BINS)
    shares = np.bincount((minutes[minutes <= most] / width).astype(int)) / len(minutes)
    left.bar((np.arange(len(shares)) + 0.5) * width, shares, 0.88 * width, color=charts.colour(0))
    left.grid(axis="y", color=charts.PALE)
    charts.in_percent(left.yaxis)
    charts.titled(left, "Minutes at a table", f"Share of {word}s")

    courses = study.chances.courses[: study.fights]
    last = max(1, int(np.quantile([len(each.positions) for each in courses], 0.99)))
    counts = np.zeros((2, last))
    for course in courses:
        for at, position in enumerate(course.positions[:last]):
            counts[int(position.chances.max() > SETTLED), at] += 1 / len(courses)
    rounds = np.arange(1, last + 1)
    charts.columns(right, rounds, counts[0], "", charts.colour(0))
    charts.columns(right, rounds, counts[1], f"{word.capitalize()}s that reach each round", charts.GREY, counts[0])
    right.set(ylim=(0, 1), xlim=(0.4, last + 0.6))
    names = ["Still in doubt", "Foregone"]
    right.legend(right.containers, names, frameon=False, fontsize=9, ncols=2, loc="lower right", bbox_to_anchor=(1, 1))
