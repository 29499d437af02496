"""Serves notebooks to JupyterLab so that a panel which is gone shows its static table, and not "model not found"."""

import uuid
from collections.abc import Container
from queue import Empty
from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from tornado.web import HTTPError

from workbench.widgets import KERNEL, WIDGET

PATIENCE = 3  # seconds to wait for a kernel to list its widgets


class Contents(AsyncLargeFileManager):
    async def get(self, path: str, *arguments: Any, **options: Any) -> Any:
        model = await super().get(path, *arguments, **options)
        if model["type"] == "notebook" and model.get("content") and _our_widget_outputs(model["content"]):
            drop_dead_panels(model["content"], await self._live_widgets(model["path"]))
        return model

    async def _live_widgets(self, path: str) -> Container[str]:
        """Ask the notebook's kernel for the ids of its open widgets. A kernel that is busy or absent has none."""
        server: Any = self.parent
        try:
            session = await server.session_manager.get_session(path=path)
            client = server.kernel_manager.get_kernel(session["kernel"]["id"]).client()
        except (HTTPError, KeyError):
            return ()
        client.session.session = str(uuid.uuid4())  # replies are routed by this, so no two clients may share it
        try:
            client.comm_info("jupyter.widget")
            return set((await client.get_shell_msg(timeout=PATIENCE))["content"].get("comms", ()))
        except Empty:
            return ()
        finally:
            client.stop_channels()


def drop_dead_panels(notebook: Any, live: Container[str]) -> None:
    """Remove the views of widgets whose ids are not in `live`. The file itself changes only when it is next saved."""
    for data in _our_widget_outputs(notebook):
        if data[WIDGET].get("model_id") not in live:
            del data[WIDGET]


def _our_widget_outputs(notebook: Any) -> list[dict[str, Any]]:
    """Return the data of every saved panel and progress bar. Other libraries' widgets are left alone."""
    saved = [output.get("data", {}) for cell in notebook["cells"] for output in cell.get("outputs", [])]
    return [data for data in saved if WIDGET in data and _is_ours(data)]


def _is_ours(data: dict[str, Any]) -> bool:
    is_progress_bar = len(data) == 1
    is_from_first_release = "A still of a live panel" in data.get("text/html", "")
    return KERNEL in data[WIDGET] or is_progress_bar or is_from_first_release
