"""Offering the latest fights, so that a reload loses none of them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets as w

from workbench.play import Recent, recent_fights
from workbench.widgets.parts.panel import Panel
from workbench.widgets.parts.pieces import column, html, row


def recent_offer(panel: Panel, folder: Path | None, game: str, reopen: Callable[[Recent], None]) -> Any:
    fights = recent_fights(folder) if folder else []
    if not fights:
        return column()
    words = [each.words if each.game == game.lower() else f"{each.game}: {each.words}" for each in fights]
    picker = w.Dropdown(options=[(each, at) for at, each in enumerate(words)], _dom_classes=("wb-grow",))
    button = panel._paced("", lambda: reopen(fights[picker.value]))

    def label() -> None:
        button.description = "Open" if fights[picker.value].is_over else "Resume"

    label()
    unfinished = sum(not each.is_over for each in fights)
    title = html("Recent fights" + (f", {unfinished} unfinished:" if unfinished else ":"))
    return column(row(title, panel._watch(picker, label), button, classes="wb-offer"))
