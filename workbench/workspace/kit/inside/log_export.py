"""The logs as one file to send back, and which of them have not gone into such a file as they now stand."""

import io
import zipfile
from datetime import datetime
from pathlib import Path
from typing import Any

from workbench.core.files.folders import LOGS
from workbench.core.files.text import file_stem, write_whole
from workbench.play import log_in_words
from workbench.workspace.kit.inside.browser_storage import SENT

MOST_DESCRIBED = 60  # each must be read


class LogExport:
    """A log only ever grows, so an empty file named for it and its size says that all of it was sent."""

    def __init__(self, home: Path, game: str) -> None:
        self._logs, self._sent, self._game = home / LOGS, home / SENT, game

    def counts(self) -> dict[str, int]:
        files = self._files()
        return {"all": len(files), "unsent": sum(not self._receipt(file).exists() for file in files)}

    def listed(self) -> list[dict[str, Any]]:
        return [
            {"words": log_in_words(file) if at < MOST_DESCRIBED else file.name, "sent": self._receipt(file).exists()}
            for at, file in enumerate(self._files())
        ]

    def pack(self) -> tuple[str, bytes]:
        """Every log, sent before or not: a lost mail then loses nothing, and a fight that comes twice counts once."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for file in self._files():
                archive.write(file, file.name)
        receipts = set(map(self._receipt, self._files()))
        for receipt in receipts ^ set(self._sent.glob("*")):
            write_whole(receipt, b"") if receipt in receipts else receipt.unlink()
        return f"{file_stem(self._game)}-logs-{datetime.now():%Y%m%d-%H%M%S}.zip", packed.getvalue()

    def _files(self) -> list[Path]:
        return sorted(self._logs.glob("*.csv"), reverse=True)

    def _receipt(self, file: Path) -> Path:
        return self._sent / f"{file.stem}.{file.stat().st_size}"
