"""One session to a kit: what the page's worker calls. Anything more than bytes or a word goes to it as JSON."""

import json
import shutil
import signal
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from workbench.core.code import watchdog
from workbench.workspace.kit.inside.browser_storage import STORED_FOLDERS, BrowserStorage
from workbench.workspace.kit.inside.comm_bridge import CommBridge
from workbench.workspace.kit.inside.log_export import LogExport
from workbench.workspace.kit.inside.recipe import Prepared, Recipe


class KitSession:
    """It runs in a copy of the designer's files. The logs can be had even if the game will not open."""

    def __init__(self, recipe: str, wake: Callable[[], object]) -> None:
        self._recipe, self._bridge = Recipe(**json.loads(recipe)), CommBridge(wake)
        self._storage, self._export = BrowserStorage(Path.cwd()), LogExport(Path.cwd(), self._recipe.game)
        self._page: Any = None

    def load(self) -> Prepared:
        """Read the designer's files. Their characters become ready ones, which leaves the folder to the playtester."""
        try:
            self._prepared = self._recipe.follow()
            self._prepared.rules.game.roster.update(self._prepared.roster)
        finally:
            for folder in (*STORED_FOLDERS, "variants"):
                shutil.rmtree(folder, ignore_errors=True)
        return self._prepared

    @property
    def version(self) -> str:
        return self._prepared.rules.version

    # The panels

    def open(self) -> str:
        """Make the play page, and give its widget's id."""
        from workbench.widgets.play_page import PlayPage  # only once the bridge is up

        self._page = PlayPage(self._prepared.rules, self._recipe.headings, self._prepared.encounters)
        return str(self._page.model_id)

    def hear(self, message: str) -> None:
        self._bridge.hear(json.loads(message))

    def take(self) -> str:
        return json.dumps(self._bridge.take())

    def save_typed(self) -> None:
        """A note or debrief that was typed and not saved."""
        for stepper, _ in self._page._games.values() if self._page else ():
            stepper._attempt(stepper._save_typed)

    # Storage

    def restore(self, files: Iterable[Any], is_wiped: bool) -> None:
        if is_wiped:
            self._storage.forget_storage()
        self._storage.restore({each.name: (each.data.to_bytes(), each.time / 1000) for each in files})
        if self._page:
            self._page._announce_files()

    def changes(self) -> list[tuple[str, bytes | None]]:
        return list(self._storage.changes().items())

    def stored(self) -> None:
        self._storage.stored()

    # The logs

    def counts(self) -> str:
        return json.dumps(self._export.counts())

    def listed(self) -> str:
        return json.dumps(self._export.listed())

    def pack(self) -> tuple[str, bytes]:
        self.save_typed()
        return self._export.pack()


def heartbeat() -> tuple[int, float]:
    """The signal with which the worker drives the watchdog, and the seconds between two."""
    signal.signal(signal.SIGTERM, lambda number, frame: watchdog.tick_without_threads())
    return int(signal.SIGTERM), watchdog.TICK
