"""Draws the few kinds of chart that analyses use, in one shared style."""

import io
import textwrap
import unicodedata
import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.analysis import estimates
from workbench.analysis.display.fonts import fit_fonts
from workbench.core.table import DRAW

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLOURS = ("#2f6fb7", "#d9772b", "#3a9a6b", "#8a5fb8", "#c44e6b", "#8c7a3c")
GREY, INK, PALE = "#9aa3ad", "#2b3138", "#e6e9ed"
WIDTH = 8.0
DPI = 130
MOST_BARS = 30
Draw = Callable[["Figure"], None]


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def outcome_colour(outcome: int) -> str:
    return colour(outcome) if outcome >= 0 else INK if outcome == DRAW else GREY


def words(text: object, width: int = 48) -> str:
    """Make a user's text safe as a label: it is wrapped, shortened, and never read as mathematics."""
    if any(unicodedata.east_asian_width(letter) == "W" for letter in str(text)):
        width = width * 2 // 3
    return "\n".join(textwrap.wrap(str(text), width, max_lines=2, placeholder="…")).replace("$", r"\$")


def drawn(draw: Draw) -> "Figure":
    from matplotlib.figure import Figure

    figure = Figure((WIDTH, 3), layout="constrained", facecolor="white")
    draw(figure)
    fit_fonts(figure)
    return figure


def png(draw: Draw) -> bytes:
    image = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|constrained_layout")
        drawn(draw).savefig(image, format="png", dpi=DPI, metadata={"Software": None})
    return image.getvalue()


def axes(figure: "Figure", height: float, widths: Sequence[float] = (1,)) -> list[Any]:
    figure.set_figheight(height)
    panels = list(figure.subplots(1, len(widths), squeeze=False, width_ratios=widths)[0])
    for panel in panels:
        panel.spines[["top", "right", "left"]].set_visible(False)
        panel.spines["bottom"].set_color(GREY)
        panel.tick_params(length=0, labelsize=9, labelcolor=INK, pad=5)
        panel.set_axisbelow(True)
    return panels


def titled(panel: Any, x: str = "", y: str = "") -> None:
    panel.set_xlabel(words(x, 90), fontsize=9, color=INK)
    panel.set_ylabel(words(y), fontsize=9, color=INK)


def in_percent(axis: Any, sign: str = "%") -> None:
    axis.set_major_formatter(lambda value, _: f"{round(100 * value, 2):g}{sign}")


def bars_height(count: int) -> float:
    return 0.9 + 0.32 * min(count, MOST_BARS)


def bars(
    panel: Any,
    labels: Sequence[Any],
    rows: Any,
    value: str,
    title: str,
    unit: str,
    colours: Any = None,
    room: float = 0.16,
) -> None:
    """Draw a bar for each row's `value`, with a whisker from `low` to `high`. `room` is the space for its label."""
    if len(rows) > MOST_BARS:
        title += f" (the first {MOST_BARS} of {len(rows)} rows)"
    rows, places = rows[:MOST_BARS], np.arange(min(len(rows), MOST_BARS))
    values = rows[value].to_numpy(float)
    low, high = (rows[end].to_numpy(float) if end in rows else values for end in ("low", "high"))
    panel.barh(places, values, 0.62, color=COLOURS[0] if colours is None else list(colours)[:MOST_BARS])
    panel.hlines(places, low, high, color=INK, linewidth=1)
    for place, each, end in zip(places, values, np.fmax(np.fmax(high, values), 0), strict=True):
        text = f"{each:g}" if unit == "count" else estimates.figure(each, unit)  # type: ignore[arg-type]
        panel.annotate(text, (end, place), (5, 0), textcoords="offset points", va="center", fontsize=9, color=INK)
    panel.set_yticks(places, [words(label) for label in labels][:MOST_BARS])
    panel.set_ylim(len(places) - 0.4, -0.6)
    least, most = np.nanmin([0, *low, *values]), np.nanmax([0, *high, *values])
    span = max(most - least, 0.02 if unit in ("share", "points") else 1)
    panel.set_xlim(least - 0.02 * span * (least < 0), least + span * (1 + room))
    panel.axvline(0, color=GREY, linewidth=0.8)
    panel.grid(axis="x", color=PALE)
    if unit in ("share", "points"):
        in_percent(panel.xaxis, "%" if unit == "share" else "")
    if unit == "share":
        panel.set_xticks([tick for tick in panel.get_xticks() if 0 <= tick <= min(1.001, panel.get_xlim()[1])])
    elif unit == "count":
        panel.xaxis.get_major_locator().set_params(integer=True)
    titled(panel, title)


def bar_chart(labels: Sequence[Any], rows: Any, value: str, title: str, unit: str, colours: Any = None) -> Draw:
    return lambda figure: bars(axes(figure, bars_height(len(rows)))[0], labels, rows, value, title, unit, colours)


def columns(panel: Any, places: Any, shares: Any, title: str, colours: Any = COLOURS[0], bottom: Any = 0) -> None:
    panel.bar(places, shares, 0.85, bottom=bottom, color=colours)
    panel.grid(axis="y", color=PALE, visible=True)
    panel.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)
    in_percent(panel.yaxis)
    titled(panel, title)


def legend(panel: Any, lines: Sequence[Any], labels: Sequence[Any]) -> None:
    shown = [words(label, 28) for label in labels[:12]]
    panel.legend(lines[:12], shown, frameon=False, fontsize=9, loc="center left", bbox_to_anchor=(1, 0.5))


def heat_map(grid: Any, across: str, down: str, unit: str, is_contest: bool = True) -> Draw:
    """Return a function that draws `grid`, a DataFrame whose index and columns are the labels."""

    def draw(figure: "Figure") -> None:
        (panel,) = axes(figure, min(9, 1.5 + 0.38 * len(grid)))
        values = grid.to_numpy(float)
        scale = {"vmin": 0, "vmax": 1} if unit == "share" else {}
        image = panel.imshow(values, cmap="RdBu" if is_contest else "Blues", aspect="auto", **scale)
        is_crowded = sum(len(str(label)) for label in grid.columns) > 60
        slant = {"rotation": 30, "ha": "right"} if is_crowded else {}
        panel.set_xticks(range(grid.shape[1]), [words(label, 22) for label in grid.columns], **slant)
        panel.set_yticks(range(grid.shape[0]), [words(label, 30) for label in grid.index])
        panel.spines["bottom"].set_visible(False)
        if grid.shape[1] <= 16 and grid.shape[0] <= 24:
            for (row, column), value in np.ndenumerate(values):
                if not np.isnan(value):
                    ink = "white" if sum(image.to_rgba(value)[:3]) < 1.55 else INK
                    text = f"{value:.0%}" if unit == "share" else f"{value:.{0 if unit == 'level' else 1}f}"
                    panel.text(column, row, text, ha="center", va="center", fontsize=9, color=ink)
        else:
            figure.colorbar(image)
        titled(panel, across, down)

    return draw
