"""Drives an ordinary Firefox through WebDriver BiDi. Playwright needs a patched build of its own."""

import base64
import json
import os
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path

import websocket

from tests.browser import need

TIMEOUT = 300  # seconds
# Finds the innermost visible element that has this text.
FIND = """(selector, text) => [...document.querySelectorAll(selector)]
    .findLast((each) => each.checkVisibility() && !each.disabled && each.textContent.includes(text))"""


def until(get, what):
    deadline = time.monotonic() + TIMEOUT
    while not (found := get()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.3)
    return found


class Firefox:
    """`context` is the tab or frame that the methods act on."""

    def __init__(self, socket):
        self._socket = socket
        self.call("session.new", capabilities={})
        self.context = self.tabs()[0]["context"]

    def call(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self._socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def tabs(self):
        return self.call("browsingContext.getTree")["contexts"]

    def go(self, url):
        self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, function, *arguments):
        expression = f"({function})(...{json.dumps(arguments)})"
        reply = self.call("script.evaluate", expression=expression, target={"context": self.context}, awaitPromise=True)
        assert reply["type"] == "success", reply
        return reply["result"]

    def find(self, selector, text=""):
        return until(lambda: self.evaluate(FIND, selector, text).get("sharedId"), f"{selector} with {text!r}")

    def click(self, selector, text=""):
        self.find(selector, text)
        time.sleep(0.6)  # The page ignores what could be the second half of a double click.
        self.evaluate(f"(...given) => ({FIND})(...given).scrollIntoView({{ block: 'center' }})", selector, text)
        target = {"type": "element", "element": {"sharedId": self.find(selector, text)}}
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": target}
        self._act("pointer", [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}])

    def type_and_enter(self, text):
        self._act("key", [{"type": kind, "value": key} for key in f"{text}\ue007" for kind in ("keyDown", "keyUp")])

    def photograph(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            shot = self.call("browsingContext.captureScreenshot", context=self.context)
            Path(folder, f"{name}.png").write_bytes(base64.b64decode(shot["data"]))

    def _act(self, kind, actions):
        self.call(
            "input.performActions", context=self.context, actions=[{"type": kind, "id": kind, "actions": actions}]
        )


@contextmanager
def firefox(profile, downloads):
    profile.mkdir()
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "browser.download.alwaysOpenPanel": False,
        "network.cookie.cookieBehavior": 5,  # Frames get separate storage, as they do for ordinary users.
        "network.dns.disabled": True,  # Only loopback addresses can be reached.
        "network.proxy.type": 0,
    }
    lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items()]
    (profile / "user.js").write_text("".join(lines), encoding="utf-8")
    words = [need("firefox-esr"), "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(words, env=os.environ | {"HOME": str(profile)}, **quiet) as process:
        try:
            address = profile / "WebDriverBiDiServer.json"
            port = json.loads(until(lambda: address.exists() and address.read_bytes(), "Firefox"))["ws_port"]
            options = {"timeout": TIMEOUT, "suppress_origin": True, "http_no_proxy": ["127.0.0.1"]}
            with closing(websocket.create_connection(f"ws://127.0.0.1:{port}/session", **options)) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
