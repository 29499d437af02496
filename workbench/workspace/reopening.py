"""Opening a notebook whose panels' kernel is gone, so that it shows their stills and not "model not found"."""

from typing import Any

import psutil
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

from workbench.widgets import KERNEL, WIDGET


class Contents(AsyncLargeFileManager):
    async def get(self, path: str, *arguments: Any, **options: Any) -> Any:
        model = await super().get(path, *arguments, **options)
        if model["type"] == "notebook" and model.get("content"):
            drop_dead_panels(model["content"])
        return model


def drop_dead_panels(notebook: Any) -> None:
    """Only in what the browser is sent: the file changes when it is next saved."""
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if WIDGET in data and _is_dead(data):
                del data[WIDGET]


def _is_dead(data: dict[str, Any]) -> bool:
    if isinstance(process := data[WIDGET].get(KERNEL), int):
        return not psutil.pid_exists(process)
    # Panels and progress bars saved by an earlier release; other people's widgets are left alone.
    return len(data) == 1 or "A still of a live panel" in data.get("text/html", "")
