"""The rule editor's button that looks for everything a change moves, in the background, and shows what it found."""

import threading
import time
from collections.abc import Callable

import ipywidgets as w

from workbench.analysis.balance.impact import wording
from workbench.analysis.balance.impact.impact import Impact, impact
from workbench.analysis.display.progress import reported_to
from workbench.core.errors import BadInput, RuleError
from workbench.core.rules import Rules
from workbench.play import Fight
from workbench.widgets.parts.elements import box_class, column, html, notice, render, row
from workbench.widgets.parts.panel import Panel

PACE = 0.5  # seconds between counts of the fights played
PROMPT = ("Open one of these fights…", "")


class _Outdated(BaseException):
    """Ends a search whose rules have been edited since. No handler of errors in a game's code may catch it."""


class _Search:
    """One press of the button. `is_stopped` asks it to finish with what it has."""

    def __init__(self, old: Rules, new: Rules) -> None:
        self.old, self.new = old, new
        self.is_stopped = False
        self.played, self.due = 0, 0.0


class ImpactBox:
    """`found` is the result on show, if any. It is withdrawn when the rules change."""

    def __init__(
        self, panel: Panel, versions: Callable[[], tuple[Rules, Rules]], play: Callable[[Fight], None]
    ) -> None:
        self._versions, self._play = versions, play
        self._lock = threading.RLock()
        self._search: _Search | None = None
        self._thread: threading.Thread | None = None
        self.found: Impact | None = None
        tip = "Try the change on the game's encounters, its roster's pairings and its gear"
        self._start_button = panel.button("What else moves?", self._start, tip=tip)
        self._stop_button = panel.paced_button("Stop", self._stop, "wb-quiet")
        self._status, self._result = html(classes="wb-meaning"), html(classes="wb-impact")
        self._fights = panel.on_change(w.Dropdown(options=[PROMPT], index=0), self._open)
        style = box_class(w.HTML(f"<style>{render('impact.css')}</style>"), "wb-style")
        buttons = row(self._start_button, self._status, self._stop_button)
        self.box = column(style, buttons, self._result, row(self._fights))
        self.forget()

    def rules_changed(self, rules: Rules | None) -> None:
        """Withdraw the result or end the search, unless it is about these very rules."""
        if self._search and self._search.new != rules:
            self.forget()

    def forget(self) -> None:
        with self._lock:
            self._search = None
            self._show(None, "")

    def wait(self) -> None:
        if self._thread:
            self._thread.join()

    def _start(self) -> None:
        old, new = self._versions()
        if old == new:
            raise BadInput("The rules are as they were, so nothing can move. Change a rule first.")
        with self._lock:
            self._search = search = _Search(old, new)
            self._show(None, "", "Starting…")
        self._thread = threading.Thread(target=self._work, args=[search], name="workbench-impact", daemon=True)
        self._thread.start()

    def _stop(self) -> None:
        if self._search:
            self._search.is_stopped = True

    def _work(self, search: _Search) -> None:
        found = None
        try:
            with reported_to(lambda count: self._advance(search, count)):
                found = impact(search.old, search.new)
            body = render("impact.html", impact=found, arrow=wording.arrow)
        except _Outdated:
            return
        except Exception as error:
            is_known = isinstance(error, BadInput | RuleError)
            body = notice(str(error) if is_known else f"That went wrong. {error!r}", "error")
        with self._lock:
            if search is self._search:
                self._show(found, body)

    def _advance(self, search: _Search, count: int) -> None:
        search.played += count
        with self._lock:
            if search is not self._search:
                raise _Outdated
            if search.is_stopped:
                search.is_stopped = False
                raise KeyboardInterrupt  # which `impact` answers by keeping what it has found
            if time.monotonic() > search.due:
                search.due = time.monotonic() + PACE
                self._status.value = f"{search.played:,} fights so far…" if count else "Compiling the rules…"

    def _show(self, found: Impact | None, body: str, status: str = "") -> None:
        self.found, self._result.value, self._status.value = found, body, status
        names = [each.matchup.name for each in found.highlights] if found else []
        self._fights.options = [PROMPT, *((name, name) for name in names)]
        self._fights.index = 0
        self._start_button.disabled = bool(status)
        for widget, is_shown in ((self._stop_button, status), (self._result, body), (self._fights, names)):
            widget.layout.display = None if is_shown else "none"

    def _open(self) -> None:
        if (name := self._fights.value) and self.found:
            self._fights.index = 0
            self._play(self.found.fight("typical", at=name))
