"""Real JupyterLab and Voilà, started by the `workbench` command and driven in Chromium."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
import uuid
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest

from workbench.workspace.new_game import notebook_from

TOKEN = "testing"
KERNEL = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
READY = (
    f"{KERNEL}?.status === 'idle' && {KERNEL}.connectionStatus === 'connected'"
    " && !document.querySelector('#jupyterlab-splash')"
)
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false"},
    "notebook-extension/tracker": {"windowingMode": "none"},
}


def need(program):
    """A program's path. Without it a test skips, except in CI."""
    path = shutil.which(program)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return path


@contextmanager
def chromium():
    path = need("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-quic", "--disable-gpu"]
        yield playwright.chromium.launch(executable_path=path, args=flags)


def new_page(browser, **options):
    page = browser.new_context(**{"viewport": {"width": 1280, "height": 1100}, **options}).new_page()
    page.route(
        lambda url: url.startswith("http") and not url.startswith("http://127.0.0.1"), lambda route: route.abort()
    )
    page.set_default_timeout(40_000)
    return page


@contextmanager
def served(folder, command, *options):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    scratch = folder.parent / f"jupyter-{port}"
    for name, values in SETTINGS.items():
        file = scratch / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(values))
    places = {f"JUPYTER_{name}_DIR": str(scratch / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    places |= {
        "JUPYTERLAB_SETTINGS_DIR": str(scratch / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(scratch / "spaces"),
    }
    if command == "lab":
        options += ("--LabApp.expose_app_in_browser=True",)
        places["JUPYTER_TOKEN"] = TOKEN
    else:
        options += (f"--token={TOKEN}",)
    words = [sys.executable, "-m", "workbench", command, *options, "--no-browser", f"--port={port}"]
    with (scratch / "server.log").open("w") as log:
        server = subprocess.Popen(words, cwd=folder, env={**os.environ, **places}, stdout=log, stderr=log)
    try:
        for _ in range(600):
            assert server.poll() is None, (scratch / "server.log").read_text()
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait(30)


def status_without_token(url):
    try:
        return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url).status
    except urllib.error.HTTPError as error:
        return error.code


def open_notebook(page, url, path):
    page.goto(f"{url}/lab/workspaces/{uuid.uuid4().hex}/tree/{path}?token={TOKEN}")
    page.wait_for_function(READY)
    command(page, "application:toggle-left-area")


def write_notebook(path, *cells):
    path.parent.mkdir(exist_ok=True)
    nbformat.write(notebook_from("\n".join(f"```python\n{cell}\n```" for cell in cells)), path)


def command(page, name, **arguments):
    page.evaluate(
        "([name, args]) => window.jupyterapp.commands.execute(name, args).then(() => null)", [name, arguments]
    )


def run_all(page):
    page.wait_for_function(READY)
    command(page, "notebook:run-all-cells")


def run_cell(page, index, source=None, wait=True):
    page.evaluate(
        """([index, source]) => {
            const notebook = window.jupyterapp.shell.currentWidget.content;
            notebook.deselectAll();
            notebook.activeCellIndex = index;
            if (source) notebook.activeCell.model.sharedModel.setSource(source);
        }""",
        [index, source],
    )
    command(page, "notebook:run-cell") if wait else page.evaluate(
        "void jupyterapp.commands.execute('notebook:run-cell')"
    )


def press(panel, name):
    """Click as a person would: not so soon after the last click that it passes for a double one."""
    time.sleep(0.45)
    panel.get_by_role("button", name=name, exact=True).click()


def answer(stepper, name):
    """Press one of the question's buttons, and wait for the next question."""
    button = stepper.locator(".wb-answers").get_by_role("button", name=name, exact=True).element_handle()
    press(stepper.locator(".wb-answers"), name)
    button.wait_for_element_state("hidden")


def photograph(target, name):
    """Set SCREENSHOTS to a folder to look at what the tests saw."""
    if folder := os.environ.get("SCREENSHOTS"):
        time.sleep(0.5)
        target.screenshot(path=Path(folder, f"{name}.png"))
