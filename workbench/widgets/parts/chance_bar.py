"""Shows the game master each side's chance, if they ask. It plays on in plain Python, so it works in the kit too."""

import threading
import time
from collections import Counter

from markupsafe import Markup

from workbench.core.errors import BadInput, RuleError
from workbench.core.lineup import side_name
from workbench.core.table import DRAW
from workbench.play import FIGHT_LOCK, Onward, View, outcome_of, sides_of
from workbench.widgets.parts.elements import html, render, row
from workbench.widgets.parts.panel import Panel

FIGHTS = 1_000
FIRST_SHOWN = 50  # fights, and again each time that they double
MOST_SECONDS = 10.0  # for one position
AT_A_TAP = 1.5  # seconds, where there are no threads
QUIET = 0.3  # seconds after a step, in which the screen is drawn and a quick next step may come


class _Count:
    """The fights that have been played on from one position."""

    def __init__(self, position: Onward) -> None:
        self._position, self.fights, self.problem = position, 0, ""
        self._outcomes: Counter[int] = Counter()
        self._names: list[str] = []

    @property
    def is_done(self) -> bool:
        return self.fights >= FIGHTS or bool(self.problem)

    def play_one(self) -> None:
        try:
            with FIGHT_LOCK:  # the fight shares its copy of the rules with these
                table = self._position.finished(1, self.fights)
        except (BadInput, RuleError) as error:
            self.problem = f"The chances cannot be worked out. {error}"
            return
        self._names = max(self._names, [side_name(each) for each in sides_of(table)], key=len)
        self._outcomes[outcome_of(table)] += 1
        self.fights += 1

    def html(self) -> Markup:
        if self.problem or not self.fights:
            return render("chances.html", parts=[], about=self.problem or "Working out the chances…")
        names = dict(enumerate(self._names)) | {DRAW: "Draw" if len(self._names) > 1 else "Lost"}
        parts = [
            (outcome, names.get(outcome, "Unfinished"), self._outcomes[outcome] / self.fights)
            for outcome in dict.fromkeys([*range(len(self._names)), *self._outcomes])
        ]
        about = f"Chances from here if the tactics play on, give or take {100 / self.fights**0.5:.0f} points"
        return render("chances.html", parts=parts, about=about)


class ChanceBar:
    """It is off until its `switch` is pressed, since knowing the chances would sway a playtest.

    A step only tells it the new position. A thread then plays on from there, and stops as soon as there is another.
    """

    def __init__(self, panel: Panel) -> None:
        self.switch = panel.button("Chances", self._toggle, "wb-quiet", tip="Show each side's chance to win")
        self._bar, self._ask = html(classes="wb-grow"), panel.button("Work out the chances", self._work_now)
        self.box = row(self._bar, self._ask)
        self._is_on = self._is_allowed = False
        self._view: View | None = None
        self._position: Onward | None = None
        self._count: _Count | None = None
        self._thread: threading.Thread | None = None
        self._drawing = threading.Lock()
        self.box.layout.display = self._ask.layout.display = "none"

    def refresh(self, view: View, is_game_masters: bool) -> None:
        """Follow the position on show. The chances go by every secret, so only the game master may see them."""
        self._view, self._is_allowed, self.switch.disabled = view, is_game_masters, not is_game_masters
        if self._is_on or self._position:
            self._follow()

    def wait(self) -> None:
        if self._thread:
            self._thread.join()

    def close(self) -> None:
        with self._drawing:
            self._count = None

    def _toggle(self) -> None:
        self._is_on = not self._is_on
        (self.switch.add_class if self._is_on else self.switch.remove_class)("wb-open")
        self._follow()

    def _follow(self) -> None:
        view = self._view if self._is_on and self._is_allowed else None
        position = Onward.of(view) if view and view.question else None
        if position and self._position and position.entries == self._position.entries:
            return
        with self._drawing:
            self._position, self._count = position, _Count(position) if position else None
            self._bar.value = self._count.html() if self._count else ""
        self.box.layout.display = None if position else "none"
        if self._count:
            thread = threading.Thread(target=self._work, args=[self._count], name="workbench-chances", daemon=True)
            try:
                thread.start()
                self._thread = thread
            except RuntimeError:  # in a browser, where the work would hold up the next step, so it waits for a tap
                self._bar.value, self._ask.layout.display = "", None

    def _work(self, count: _Count) -> None:
        time.sleep(QUIET)
        until, due = time.monotonic() + MOST_SECONDS, FIRST_SHOWN
        while self._count is count and not count.is_done and time.monotonic() < until:
            count.play_one()
            time.sleep(0.0002)  # so that a step gets the lock
            if count.fights == due:
                due *= 2
                self._show(count)
        self._show(count)

    def _work_now(self) -> None:
        if count := self._count:
            until = time.monotonic() + AT_A_TAP
            while not count.is_done and time.monotonic() < until:
                count.play_one()
            self._ask.layout.display = "none"
            self._show(count)

    def _show(self, count: _Count) -> None:
        with self._drawing:
            if self._count is count:
                self._bar.value = count.html()
