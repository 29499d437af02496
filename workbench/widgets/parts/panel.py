"""The base class of every panel. It shows errors in place, adds a static table, and closes with its cell."""

import os
import sys
import threading
from collections import defaultdict
from collections.abc import Callable
from typing import Any, ClassVar
from weakref import WeakSet

import ipywidgets as w

from workbench.analysis.display import pages
from workbench.core.errors import BadInput, NoEffect, RuleError
from workbench.widgets import KERNEL, WIDGET
from workbench.widgets.parts.debounce import Pace, PacedButton
from workbench.widgets.parts.elements import box_class, column, dispose, fill, html, notice, render, row

_by_cell: dict[str, list["Panel"]] = defaultdict(list)


def scroll_anchor() -> w.Label:
    """Return an invisible widget whose `focus()` scrolls the page to it. A box or HTML cannot take the focus."""
    return w.Label(tabbable=False, _dom_classes=("wb-edge",))


class Panel(w.VBox):
    all_open: ClassVar[WeakSet["Panel"]] = WeakSet()

    def __init__(self) -> None:
        self._style = box_class(w.HTML(f"<style>{render('style.css')}</style>"), "wb-style")
        self._notice, self._offered, self._pace = html(), row(), Pace()
        self._message_end = scroll_anchor()
        self.message_box = column(self._notice, self._offered, self._message_end, classes="wb-message")
        self.error = ""  # the plain text of the error on show
        self._lock = threading.RLock()
        super().__init__([self._style, self.message_box])
        self.add_class("wb")
        self.all_open.add(self)
        _close_when_rerun(self)

    def attempt(self, action: Callable[[], object]) -> None:
        """Run a callback. ipywidgets would hide an exception, so it is shown here."""
        with self._lock:
            try:
                self.say("")
                action()
            except (BadInput, RuleError, NoEffect) as error:
                self.say(str(error), "error")
            except Exception as error:
                self.say(f"That went wrong. {type(error).__name__}: {error}", "error")

    def say(self, text: str, tone: str = "good") -> None:
        """Show a message in place of the last one, and withdraw any question that `confirm` asked."""
        self._notice.value, self.error = notice(text, tone), text if tone == "error" else ""
        if self._offered.children:
            fill(self._offered, [])

    def confirm(self, question: str, label: str, action: Callable[[], object]) -> None:
        """Ask before an action that loses something. The answer is a new button, so a double click cannot give it."""
        self.say(question, "warning")
        fill(self._offered, [self.paced_button(label, action, "wb-danger"), self.paced_button("Cancel", lambda: None)])
        self._message_end.focus()  # on a phone, the button that raised the question may be a screen away

    def paced_button(self, label: str, action: Callable[[], object], *classes: str) -> w.Button:
        """Return a button that ignores the second half of a double click, even if the first hit another button."""
        return PacedButton(self._pace, label, lambda: self.attempt(action), *classes)

    def button(self, label: str, action: Callable[[], object], *classes: str, tip: str = "") -> w.Button:
        button = box_class(w.Button(description=label, tooltip=tip), *classes)
        button.on_click(lambda _: self.attempt(action))
        return button

    def on_change(self, widget: Any, action: Callable[[], object]) -> Any:
        """Run the action whenever the widget's value changes, and return the widget."""
        widget.observe(lambda _: self.attempt(action), "value")
        return widget

    def on_edit(self, widget: Any, store: Callable[[Any], object]) -> None:
        """Pass each new value of the widget to `store`, leaving the message as it is."""

        def edited(change: dict[str, Any]) -> None:
            with self._lock:
                store(change["new"])

        widget.observe(edited, "value")

    def files_changed(self) -> None:
        """Redraw anything that lists files. This is called when any panel has saved a character or variant."""

    def announce_files(self) -> None:
        """Tell every open panel that the workspace's files have changed."""
        for panel in list(self.all_open):
            panel.files_changed()

    def _static(self) -> tuple[str, list[str], list[list[Any]]]:
        """Return the caption, header and rows of the table that shows without a kernel, and that nbval compares."""
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        caption, header, rows = self._static()
        text = "\n".join([caption, *(" | ".join(map(str, row)) for row in rows)])
        page = render("static.html", caption=caption, table=pages.render("table.html", header=header, rows=rows))
        bundle: dict[str, Any] = super()._repr_mimebundle_(**options)
        bundle[WIDGET][KERNEL] = os.getpid()
        return {**bundle, "text/plain": text, "text/html": str(page)}

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def close(self) -> None:
        if self in self.all_open:
            self.all_open.discard(self)
            dispose(*self.children, self.layout)
        super().close()


class _CellTracker:
    """Tracks which notebook cell is running, and closes the panels that its previous run made."""

    running: str | None = None

    @classmethod
    def starts(cls, info: Any) -> None:
        cls.running = info.cell_id
        for panel in _by_cell.pop(info.cell_id, []):
            panel.close()

    @classmethod
    def ends(cls, result: Any) -> None:
        cls.running = None


def is_in_kernel() -> bool:
    return hasattr(sys.modules["IPython"].get_ipython(), "kernel")


def _close_when_rerun(panel: Panel) -> None:
    if not is_in_kernel():
        return
    shell = sys.modules["IPython"].get_ipython()
    if _CellTracker.starts not in shell.events.callbacks["pre_run_cell"]:
        shell.events.register("pre_run_cell", _CellTracker.starts)
        shell.events.register("post_run_cell", _CellTracker.ends)
        _CellTracker.running = shell.get_parent().get("metadata", {}).get("cellId")
    if _CellTracker.running:
        _by_cell[_CellTracker.running].append(panel)
