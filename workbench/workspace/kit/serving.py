"""Serves a kit on localhost as static files, so that the designer can try it."""

import webbrowser
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from workbench.core.errors import BadInput, whole_number
from workbench.core.files.folders import shown
from workbench.workspace.kit.website import MANIFEST

PORT = 8765  # It is fixed because a browser's storage is tied to the port.


class _QuietHandler(SimpleHTTPRequestHandler):
    # Windows takes these from its registry, where a script is sometimes plain text.
    extensions_map = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}  # noqa: RUF012

    def log_message(self, format: str, *args: Any) -> None:
        pass


def serve(folder: Path, port: int | None, opens_browser: bool) -> None:
    if not (folder / MANIFEST).is_file():
        raise BadInput(f"There is no kit in {shown(folder)}. Name a game to make one: workbench kit GAME --serve")
    port = PORT if port is None else whole_number("--port", port, 0, 65535)
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), partial(_QuietHandler, directory=str(folder)))
    except OSError as cause:
        raise BadInput(f"Port {port} cannot be used ({cause.strerror}). Pick another with --port.") from None
    with server:
        address = f"http://127.0.0.1:{server.server_port}/"
        print(f"The kit is at {address} for this computer alone. Ctrl-C stops it.", flush=True)
        if opens_browser:
            webbrowser.open(address)
        server.serve_forever()
