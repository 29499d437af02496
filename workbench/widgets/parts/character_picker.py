"""A list to pick a character from, which gains a search box when the roster is long."""

from collections.abc import Callable, Iterable
from functools import partial

import ipywidgets as w

from workbench.core.errors import folded, quoted
from workbench.widgets.parts.elements import column, fill, html, row, text_box
from workbench.widgets.parts.panel import Panel

LONG_LIST = 20
MOST_MATCHES = 6  # shown as buttons


def matching(names: Iterable[str], search: str) -> list[str]:
    """Return the names that hold every word of the search. Those that start with it come first, the shortest first."""
    wanted = folded(search)
    found = [name for name in names if all(word in folded(name) for word in wanted.split("_"))]
    return sorted(found, key=lambda name: (not folded(name).startswith(wanted), len(name))) if wanted else found


class CharacterPicker:
    """With a `prompt`, it reports each pick and shows the prompt again. Without one, it keeps the pick as `value`."""

    def __init__(
        self,
        panel: Panel,
        names: Iterable[str],
        prompt: str = "",
        picked: Callable[[str], object] | None = None,
        search: str = "",
    ) -> None:
        self._panel, self._prompt, self._picked = panel, prompt, picked
        self._list, self._search, self._matches = w.Dropdown(), text_box("", search), row(classes="wb-matches")
        self.box = column(self._list, self._search, self._matches, classes="wb-character-picker")
        self.show(names)
        panel.on_change(self._list, self._chosen_in_list)
        panel.on_change(self._search, self._filter)

    @property
    def value(self) -> str | None:
        return self._list.value or None

    @property
    def search(self) -> str:
        return str(self._search.value)

    def show(self, names: Iterable[str]) -> None:
        self._names = list(names)
        is_long = len(self._names) > LONG_LIST
        (self.box.add_class if is_long else self.box.remove_class)("wb-long-roster")
        self._search.placeholder = f"Search {len(self._names):,} characters"
        for each in (self._search, self._matches):
            each.layout.display = None if is_long else "none"
        self._filter()

    def _filter(self) -> None:
        search = self.search.strip() if len(self._names) > LONG_LIST else ""
        found = matching(self._names, search)
        # A dropdown whose value is None shows no option at all, so the prompt's value is an empty string.
        self._list.options = [*([(self._prompt, "")] if self._prompt else []), *((name, name) for name in found)]
        self._list.index = 0 if self._list.options else None
        shown = [self._panel.button(name, partial(self._choose, name)) for name in found[:MOST_MATCHES] if search]
        if search and not found:
            shown.append(html(f"No name has {quoted(search)} in it.", "wb-meaning"))
        elif search and len(found) > MOST_MATCHES:
            shown.append(html(f"{len(found) - MOST_MATCHES:,} more are in the list above.", "wb-meaning"))
        fill(self._matches, shown)

    def _choose(self, name: str) -> None:
        if self._picked:
            self._picked(name)
        else:
            self._list.value = name

    def _chosen_in_list(self) -> None:
        if self._picked and (name := self.value):
            self._list.index = 0
            self._picked(name)


class Adders:
    """Makes each side's picker afresh when the sides are redrawn. Its search stays, for adding more alike."""

    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self._last: dict[int, CharacterPicker] = {}

    def redrawn(self, side: int, names: Iterable[str], picked: Callable[[str], object]) -> w.VBox:
        search = self._last[side].search if side in self._last else ""
        self._last[side] = CharacterPicker(self._panel, names, "Add a fighter…", picked, search)
        return self._last[side].box
