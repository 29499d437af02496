"""Defines what every analysis returns: a sentence, a chart, a table and a note."""

import base64
from typing import TYPE_CHECKING, Any

import pandas as pd
from markupsafe import Markup

from workbench.analysis.display import charts
from workbench.analysis.display.pages import render
from workbench.analysis.display.progress import lasting

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_ROWS_SHOWN = 200


class Result:
    players = ""  # who played, if tactics did: which scripts, or a learner
    _shows_table = False  # even beside a chart

    def __init__(self, sentence: str, table: pd.DataFrame, draw: charts.Draw | None = None, note: str = "") -> None:
        self.sentence = sentence
        self.table = table
        self.note = note
        self._draw = draw

    def figure(self) -> "Figure":
        """Return the chart as a matplotlib figure, to change or save."""
        return charts.drawn(self._draw or (lambda figure: None))

    def __repr__(self) -> str:
        return f"{self.sentence} {lasting(self.note)}".strip() + (f"\n{self.players}" if self.players else "")

    def to_html(self, with_chart: bool = True) -> Markup:
        image = base64.b64encode(charts.png(self._draw)).decode() if with_chart and self._draw else ""
        rows = self._rows()[:MOST_ROWS_SHOWN]
        header = [str(name).replace("_", " ") for name in self._shown().columns]
        is_open = self._shows_table or not self._draw
        shown = {"header": header, "rows": rows, "left_out": len(self._shown()) - len(rows), "is_open": is_open}
        return render(
            "result.html", sentence=self.sentence, players=self.players, note=lasting(self.note), image=image, **shown
        )

    def _shown(self) -> pd.DataFrame:
        return self.table

    def _rows(self) -> list[list[str]]:
        return [[_cell(value) for value in row] for row in self._shown().head(5_000).itertuples(index=False)]

    def _ipython_display_(self) -> None:
        # nbval ignores pictures and compares text, so every figure is in the text and the chart stands apart.
        from IPython.display import display

        text = "\n".join([repr(self), *(" | ".join(row) for row in self._rows())])
        display({"text/plain": text, "text/html": str(self.to_html(with_chart=False))}, raw=True)
        if self._draw:
            size = {"image/png": {"width": round(charts.WIDTH * 92), "alt": self.sentence}}
            display({"image/png": base64.b64encode(charts.png(self._draw)).decode()}, metadata=size, raw=True)


class TextResult(Result):
    """A result whose body is HTML text in place of a chart."""

    def __init__(self, sentence: str, table: pd.DataFrame, body: Markup) -> None:
        super().__init__(sentence, table)
        self._body = body

    def to_html(self, with_chart: bool = True) -> Markup:
        # A notebook asks for it without the chart, and has none of a page's styles.
        return render("written.html", sentence=self.sentence, body=self._body, with_style=not with_chart)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return "" if value != value else f"{round(value, 4) + 0.0:g}"
    return "" if value is None or value is pd.NA or value is pd.NaT else str(value)


def listed(names: Any, most: int = 6) -> str:
    """Join names with commas and "and". Beyond `most`, the rest are only counted."""
    names = [str(name) for name in names]
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
