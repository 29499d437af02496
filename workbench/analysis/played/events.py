"""Selects events from logs. A game's own values are added only on request, so their names cannot clash with ours."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from workbench.analysis.estimates import counted
from workbench.analysis.event_values import WANTED, as_amount, as_word
from workbench.analysis.played.grouping import KEYS
from workbench.core.errors import quoted
from workbench.logs.columns import COLUMNS
from workbench.logs.reader import Logs


def of_kind(logs: Logs, *kinds: str) -> pd.DataFrame:
    """Return the standard columns of the rows of these kinds, with the game, play and rules of their fight."""
    return _keyed(logs, logs.events[logs.events.kind.isin(kinds)])


class TopicEvents:
    """The events of one topic. `rows` has none of the game's own columns until they are asked for."""

    def __init__(self, logs: Logs, topic: str) -> None:
        events = logs.events
        self._topic, self._all = topic, events[(events.kind == "event") & (events.topic.str.lower() == topic)]
        self.rows = _keyed(logs, self._all)
        self.note = ""

    def need(self, name: str, read: Callable[[Any], Any] = as_word) -> "TopicEvents":
        """Add the column `name`, converted by `read`.

        Events that lack it are dropped, and unreadable ones noted too.
        """
        told = self._told(name)
        values = _read(told, read)
        if len(odd := told[values.isna()]):
            self.note += (
                f" Left out: {counted(len(odd), f'{self._topic} event')} whose “{name}” is not {WANTED[read]},"
                f" such as {quoted(odd.tolist()[0])}."
            )
        self.rows = self.rows.assign(**{name: values.reindex(self.rows.index)}).dropna(subset=name)
        self.rows = self.rows.astype({name: "str" if read is as_word else float})
        return self

    def word(self, name: str, otherwise: str) -> "TopicEvents":
        """Add the column `name` as text, with `otherwise` where an event lacks it."""
        words = _read(self._told(name), as_word).reindex(self.rows.index)
        self.rows = self.rows.assign(**{name: words.fillna(otherwise).astype("str")})
        return self

    def amounts(self, but: str) -> pd.DataFrame:
        """Return a row for every number in every event, with its name in `stage` and its value in `amount`."""
        names = [name for name in self._all if name not in (*COLUMNS, but)]
        found = {str(name): _read(self._told(str(name)), as_amount).dropna().astype(float) for name in names}
        parts = [self.rows.loc[each.index].assign(stage=name, amount=each) for name, each in found.items() if len(each)]
        return pd.concat(parts, ignore_index=True) if parts else self.rows[:0].assign(stage="", amount=0.0)

    def _told(self, name: str) -> "pd.Series[Any]":
        return self._all[name].loc[self.rows.index].dropna() if name in self._all else pd.Series(dtype=object)


def _read(told: "pd.Series[Any]", read: Callable[[Any], Any]) -> "pd.Series[Any]":
    return pd.Series([read(value) for value in told.tolist()], told.index, object)


def _keyed(logs: Logs, events: pd.DataFrame) -> pd.DataFrame:
    own = [name for name in COLUMNS if name in events and name not in KEYS]
    return events[own].join(logs.fights.set_index("fight")[KEYS], on="fight")
