"""Adapts Voilà for `workbench play`: the printed address includes the token, and abandoned kernels are stopped."""

import asyncio
import secrets
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from tornado.ioloop import IOLoop
from tornado.web import OutputTransform
from voila.app import Voila

GRACE = 120  # seconds for a page that lost its connection to come back


class PlayServer(Voila):  # type: ignore[misc]
    on_listening: Callable[[int], None]  # is called with the port, which may not be the one that was asked for

    def listen(self) -> None:
        IOLoop.current().add_callback(lambda: self.on_listening(self.port))  # the loop starts once a port is bound
        super().listen()

    @property
    def display_url(self) -> str:
        """The address with its token. Voilà would hide a token that it did not generate itself."""
        address, _, query = str(super().display_url).partition("?")
        return f"{address}?{urlencode({'token': self.identity_provider.token})}" if query else address

    def launch_browser(self) -> None:
        def open_page() -> None:
            with suppress(webbrowser.Error):  # the address has been printed
                webbrowser.get(self.browser or None).open(self.display_url, new=self.webbrowser_open_new)

        threading.Thread(target=open_page, daemon=True).start()

    def init_settings(self) -> dict[str, Any]:
        # A page that is closed or reloaded asks for its kernel to stop, which needs a cookie that Voilà never sets.
        return {**super().init_settings(), "transforms": [_WithXsrfCookie]}


class _WithXsrfCookie(OutputTransform):
    def __init__(self, request: Any) -> None:
        self._is_missing = "_xsrf" not in request.cookies

    def transform_first_chunk(self, status_code: int, headers: Any, chunk: bytes, finishing: bool) -> Any:
        if self._is_missing:
            headers.add("Set-Cookie", f"_xsrf={secrets.token_hex(16)}; Path=/; SameSite=Lax")
        return status_code, headers, chunk


class Kernels(AsyncMappingKernelManager):
    """Stops a kernel whose page disconnected without shutting it down, as when the browser is killed."""

    def notify_disconnect(self, kernel_id: str) -> None:
        super().notify_disconnect(kernel_id)
        asyncio.get_running_loop().call_later(GRACE, self._stop_if_abandoned, kernel_id)

    def _stop_if_abandoned(self, kernel_id: str) -> None:
        if self._kernel_connections.get(kernel_id) == 0:
            self._stopping = asyncio.ensure_future(self.shutdown_kernel(kernel_id))
