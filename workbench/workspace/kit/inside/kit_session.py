"""The functions that the page's web worker calls. Structured values cross between the two as JSON."""

import json
import shutil
import signal
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from workbench.core.code import watchdog
from workbench.workspace.kit.inside.browser_storage import STORED_FOLDERS, BrowserStorage
from workbench.workspace.kit.inside.claims import Claims, ForeignFile
from workbench.workspace.kit.inside.comm_bridge import CommBridge
from workbench.workspace.kit.inside.log_export import LogExport
from workbench.workspace.kit.inside.recipe import Contents, Recipe


class KitSession:
    """One visit to a kit, in a copy of the designer's files. The logs can be sent even if the game fails to load."""

    def __init__(self, recipe: str, wake: Callable[[], object]) -> None:
        self._recipe, self._bridge = Recipe(**json.loads(recipe)), CommBridge(wake)
        self._storage, self._export = BrowserStorage(Path.cwd()), LogExport(Path.cwd(), self._recipe.game)
        self._claims = Claims(Path.cwd(), self._recipe.game)
        self._page: Any = None

    def load(self) -> Contents:
        """Load the designer's files. Their characters join the roster, so the folders hold only the playtester's."""
        try:
            self._prepared = self._recipe.follow()
            self._prepared.rules.game.roster.update(self._prepared.roster)
        finally:
            for folder in (*STORED_FOLDERS, "variants", "notebooks/variants"):
                shutil.rmtree(folder, ignore_errors=True)
        return self._prepared

    @property
    def version(self) -> str:
        return self._prepared.rules.version

    # The panels

    def open(self) -> str:
        """Make the play page, and return its widget's id."""
        from workbench.widgets.play_page import PlayPage  # ipywidgets must be imported after the bridge is made.

        self._page = PlayPage(self._prepared.rules, self._recipe.headings, self._prepared.encounters)
        return str(self._page.model_id)

    @property
    def fault(self) -> str:
        """Why the play page did not open, or an empty string."""
        return str(self._page.fault)

    def receive(self, message: str) -> None:
        self._bridge.receive(json.loads(message))

    def drain(self) -> str:
        return json.dumps(self._bridge.drain())

    # Storage

    def restore(self, files: Iterable[Any], is_wiped: bool) -> None:
        if is_wiped:
            self._storage.forget_storage()
        self._storage.restore({each.name: (each.data.to_bytes(), each.time / 1000) for each in files})
        self.announce_files()

    def changes(self) -> list[tuple[str, bytes | None]]:
        return list(self._storage.changes().items())

    def stored(self) -> None:
        self._storage.stored()

    def announce_files(self) -> None:
        if self._page:
            self._page.announce_files()

    # Other kits' files

    def offer(self, files: Iterable[Any]) -> None:
        found = (ForeignFile(f.name, f.data.to_bytes(), f.time / 1000, f.source, f.sendTo) for f in files)
        self._claims = Claims(Path.cwd(), self._recipe.game, found)
        self._claims.take_own()

    def claim_counts(self) -> str:
        return json.dumps({**self._claims.counts(), "ownsFormatOne": self._claims.owns_format_one()})

    def unclaimed(self, everything: bool) -> str:
        return json.dumps(self._claims.listed(everything))

    def claim(self, answers: str) -> None:
        self._claims.answer(*json.loads(answers))
        self.announce_files()

    # The logs

    def counts(self) -> str:
        return json.dumps(self._export.counts())

    def listed(self) -> str:
        return json.dumps(self._export.listed())

    def pack(self) -> tuple[str, bytes]:
        if self._page:
            self._page.submit_drafts()
        return self._export.pack()

    def confirm_download(self) -> None:
        self._export.confirm_download()


def heartbeat() -> tuple[int, float]:
    """Install the signal handler that drives the watchdog. Return the signal, and the seconds between signals."""
    signal.signal(signal.SIGTERM, lambda number, frame: watchdog.tick_without_threads())
    return int(signal.SIGTERM), watchdog.TICK
