"""Fetching the runtime without npm or pip, from a local stand-in for the public hosts."""

import hashlib
import io
import re
import subprocess
import zipfile
from pathlib import Path

import pytest

from tests.workspace.kit.designer import write
from workbench.core.errors import BadInput
from workbench.workspace.kit import runtime

HOSTED = {
    "release/v1.0/full/pyodide.mjs": "python",
    "npm/@widgets/manager@2.0/dist/embed.js": "widgets",
}
WHEEL = "dice-3.0-py3-none-any.whl"
with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
    archive.writestr("dice-3.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: dice\nVersion: 3.0\n")
    archive.writestr("dice-3.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
FETCHED = {Path(name).name: text.encode() for name, text in HOSTED.items()} | {WHEEL: packed.getvalue()}


@pytest.fixture
def web(home, hosting, monkeypatch):
    python, widgets, wheel = (hashlib.sha256(data).hexdigest() for data in FETCHED.values())
    scripts = {"pyodide@1.0": {"pyodide.mjs": python}, "@widgets/manager@2.0": {"dist/embed.js": widgets}}
    monkeypatch.setattr(runtime, "PINS", {**runtime.PINS, "npm": scripts, "wheels": {WHEEL: wheel}})
    (home / WHEEL).write_bytes(FETCHED[WHEEL])
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", home.as_uri())
    monkeypatch.setenv("WORKBENCH_CACHE", str(home / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name, text in HOSTED.items():
        write(home / "web" / name, text)
    with hosting(home / "web") as port:
        monkeypatch.setattr(runtime, "PYODIDE_RELEASE", f"http://127.0.0.1:{port}/release/v{{version}}/full/{{file}}")
        monkeypatch.setattr(runtime, "NPM_FILE", f"http://127.0.0.1:{port}/npm/{{name}}@{{version}}/{{file}}")
        yield home / "web"


@pytest.mark.slow
def test_without_node_or_pip_the_files_come_from_the_release_and_are_cached(web, home, monkeypatch):
    monkeypatch.setattr(runtime.shutil, "which", lambda name: None)
    monkeypatch.setattr(runtime, "find_spec", lambda name: None)
    said = []
    assert runtime.runtime_files(said.append) == FETCHED
    assert said == ["Fetching Pyodide from its own release…", "Fetching its libraries through pip…"]
    assert runtime.runtime_files(said.append) == FETCHED and len(said) == 2
    (home / "cache" / "kit" / runtime.pins()[0].sha256).write_bytes(b"damaged")
    assert runtime.runtime_files(said.append) == FETCHED and len(said) == 3


@pytest.mark.slow
def test_a_file_with_another_hash_is_refused(web):
    write(web / "release/v1.0/full/pyodide.mjs", "something else")
    with pytest.raises(BadInput, match=r"pyodide\.mjs could not be fetched.*hash differs.*failed \(File not found"):
        runtime.runtime_files(print, direct=True)
    write(web / "npm/pyodide@1.0/pyodide.mjs", "python")
    assert runtime.runtime_files(print, direct=True) == FETCHED


def test_a_failing_npm_is_reported_with_the_way_round_it(web, monkeypatch):
    monkeypatch.setattr(runtime.shutil, "which", lambda name: name)
    monkeypatch.setattr(subprocess, "run", lambda words, **more: subprocess.CompletedProcess(words, 1, b"", b"E403"))
    with pytest.raises(BadInput, match=r"(?s)npm could not fetch.*--direct.*E403"):
        runtime.runtime_files(print)


def test_the_browser_has_the_libraries_that_the_desktop_is_tested_with():
    lock = (Path(__file__).parents[3] / "requirements.lock").read_text(encoding="utf-8")
    wheels = {f"{pin.name.replace('_', '-')}=={pin.version}" for pin in runtime.pins() if pin.is_wheel}
    assert len(wheels) > 10 and wheels <= set(re.findall(r"(?m)^\S+", lock))
