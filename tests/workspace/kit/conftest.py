import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from workbench.workspace.kit import runtime


class Host(SimpleHTTPRequestHandler):
    def log_message(self, *said):
        pass


@pytest.fixture
def hosting():
    """A plain host for a folder, on localhost."""

    @contextmanager
    def host(folder, port=0):
        with ThreadingHTTPServer(("127.0.0.1", port), partial(Host, directory=str(folder))) as server:
            threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
            try:
                yield server.server_port
            finally:
                server.shutdown()

    return host


@pytest.fixture(autouse=True)
def kept_to_this_computer(monkeypatch):
    """No test asks the public addresses, or leaves a designer's folder on the path."""
    for name in ("PYODIDE_RELEASE", "NPM_FILE"):
        monkeypatch.setattr(runtime, name, "nowhere:{file}")
    monkeypatch.setattr(sys, "path", list(sys.path))
