"""Packs the logs into one file to send back, and tracks which of them the player has downloaded."""

import io
import zipfile
from datetime import datetime
from pathlib import Path
from typing import Any

from workbench.core.files.folders import LOGS
from workbench.core.files.text import file_stem, write_whole
from workbench.play import log_in_words
from workbench.workspace.kit.inside.browser_storage import SENT

MOST_DESCRIBED = 60  # Describing a log means parsing it, so older ones show only their names.


class LogExport:
    """A log only ever grows, so an empty receipt file, named for the log and its size, says that all of it was sent."""

    def __init__(self, home: Path, game: str) -> None:
        self._logs, self._sent, self._game = home / LOGS, home / SENT, game
        self._packed: set[Path] = set()  # the receipts for the latest zip

    def counts(self) -> dict[str, int]:
        files = self._files()
        return {"all": len(files), "unsent": sum(not self._receipt(file).exists() for file in files)}

    def listed(self) -> list[dict[str, Any]]:
        return [
            {"words": log_in_words(file) if at < MOST_DESCRIBED else file.name, "sent": self._receipt(file).exists()}
            for at, file in enumerate(self._files())
        ]

    def pack(self) -> tuple[str, bytes]:
        """Zip every log, sent before or not, so that a lost mail loses nothing. Return the zip's name and bytes."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for file in self._files():
                archive.write(file, file.name)
        self._packed = set(map(self._receipt, self._files()))
        return f"{file_stem(self._game)}-logs-{datetime.now():%Y%m%d-%H%M%S}.zip", packed.getvalue()

    def confirm_download(self) -> None:
        """Record that the latest zip arrived. Only the player can tell: a browser refuses a download in silence."""
        for receipt in self._packed:
            write_whole(receipt, b"")
        for outdated in set(self._sent.glob("*")) - set(map(self._receipt, self._files())):
            outdated.unlink()

    def _files(self) -> list[Path]:
        return sorted(self._logs.glob("*.csv"), reverse=True)

    def _receipt(self, file: Path) -> Path:
        from workbench.widgets.fight.feedback_forms.feedback_draft import (
            has_unsubmitted_draft,  # ipywidgets needs the bridge first.
        )

        # A debrief that was typed after the download makes its fight unsent again.
        draft = ".draft" if has_unsubmitted_draft(file) else ""
        return self._sent / f"{file.stem}.{file.stat().st_size}{draft}"
