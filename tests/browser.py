"""Real JupyterLab and Voilà, started by the `workbench` command and driven in Chromium."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
import uuid
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from workbench.workspace.new_game import notebook_from

expect.set_options(timeout=40_000)

TOKEN = "testing"
WORKBENCH = shutil.which("workbench", path=Path(sys.executable).parent)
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


class Server(NamedTuple):
    process: subprocess.Popen
    printed: str  # the address in the terminal
    opened: Path  # a file that comes to hold whatever the browser was asked to open


@contextmanager
def started(folder, *words, **environment):
    """The command exactly as given, with a stand-in for the browser, and scratch folders for Jupyter's own files."""
    scratch = folder.parent / f"jupyter-{uuid.uuid4().hex}"
    for name, values in SETTINGS.items():
        file = scratch / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(values), encoding="utf-8")
    (browser := scratch / "browser").write_text(f'#!/bin/sh\necho "$1" > "{scratch}/opened"\n', encoding="utf-8")
    browser.chmod(0o755)
    environment |= {f"JUPYTER_{name}_DIR": str(scratch / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    environment |= {
        "JUPYTERLAB_SETTINGS_DIR": str(scratch / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(scratch / "spaces"),
        "BROWSER": str(browser),
        "XDG_STATE_HOME": str(folder.parent / "state"),  # where the play page's address is kept between starts
    }
    with (scratch / "server.log").open("wb") as log:
        server = subprocess.Popen([WORKBENCH, *words], cwd=folder, env=os.environ | environment, stdout=log, stderr=log)
    try:
        for _ in range(1_200):
            said = (scratch / "server.log").read_text(encoding="utf-8")
            assert server.poll() is None, said
            if printed := re.search(r"(http://127\.0\.0\.1:\d+/\S*token=\S+)\s", said):
                break
            time.sleep(0.1)
        yield Server(server, printed[1], scratch / "opened")
    finally:
        server.terminate()
        try:
            server.wait(15)
        except subprocess.TimeoutExpired:  # Jupyter can miss a signal that comes while it is starting
            server.kill()
            server.wait()


@contextmanager
def served(folder, command):
    """JupyterLab with its commands laid open to the test, and a known token."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = ("--LabApp.expose_app_in_browser=True", "--no-browser", f"--port={port}")
    with started(folder, command, *options, JUPYTER_TOKEN=TOKEN):
        yield f"http://127.0.0.1:{port}"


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
    """Pick the cell and run it in one go, since a panel that takes the focus in between makes its own cell active."""
    page.evaluate(
        """([index, source, wait]) => {
            const notebook = window.jupyterapp.shell.currentWidget.content;
            notebook.deselectAll();
            notebook.activeCellIndex = index;
            if (source) notebook.activeCell.model.sharedModel.setSource(source);
            const running = window.jupyterapp.commands.execute("notebook:run-cell");
            return wait ? running.then(() => null) : null;
        }""",
        [index, source, wait],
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


def set_field(panel, name, text):
    panel.locator(f".wb-field-{name} input[type=text]").first.fill(str(text))


def add_fighter(stepper, side, name):
    chips = stepper.locator(f".wb-side-{side} .wb-chip")
    before = chips.count()
    stepper.locator(f".wb-side-{side} select").first.select_option(label=name)
    expect(chips).to_have_count(before + 1)


def type_dice(page, stepper, *values):
    boxes = stepper.locator(".wb-dice input")
    expect(boxes).to_have_count(len(values))
    boxes.first.click()
    for at, value in enumerate(values):
        expect(boxes.nth(at)).to_be_focused()
        page.keyboard.type(value)
        page.keyboard.press("Enter")
