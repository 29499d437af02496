"""Passes ipywidgets' comm messages to and from the page, in place of a Jupyter kernel."""

import sys
from collections.abc import Callable
from datetime import UTC, datetime
from types import ModuleType
from typing import Any

import comm
from comm.base_comm import BaseComm


class CommBridge:
    """Queues outgoing messages. Make it before any widget. `wake` is called when the queue stops being empty."""

    def __init__(self, wake: Callable[[], object]) -> None:
        self.outgoing: list[dict[str, Any]] = []
        self.cause: str | None = None
        bridge = self

        class Comm(BaseComm):
            def publish_msg(self, msg_type: str, data: Any = None, *more: Any, **named: Any) -> None:
                if not bridge.outgoing:
                    wake()
                bridge.outgoing.append({"type": msg_type, "comm": self.comm_id, "data": data, "cause": bridge.cause})

        comm.create_comm = Comm
        _do_without_ipython()

    def receive(self, message: dict[str, Any]) -> None:
        if target := comm.get_comm_manager().comms.get(message["comm"]):  # it may have closed since
            header, self.cause = {"date": datetime.fromtimestamp(message["time"] / 1000, UTC)}, message["id"]
            buffers = [memoryview(bytes.fromhex(each)) for each in message.get("buffers", ())]
            try:
                target.handle_msg({"header": header, "content": {"data": message["data"]}, "buffers": buffers})
            finally:
                self.cause = None

    def drain(self) -> list[dict[str, Any]]:
        taken, self.outgoing = self.outgoing, []
        return taken


def _do_without_ipython() -> None:
    """Stub out IPython. ipywidgets would spend seconds importing it, only to learn that it is not running."""
    names: dict[str, dict[str, Any]] = {
        "IPython": {"get_ipython": lambda: None},
        "IPython.core": {},
        "IPython.core.interactiveshell": {"InteractiveShell": None},
        "IPython.display": {"display": print, "clear_output": lambda wait=False: None},
    }
    for name, values in names.items():
        vars(sys.modules.setdefault(name, ModuleType(name))).update(values)
