"""Telling a designer's files from a library's."""

import runpy
import site
from pathlib import Path

from workbench.core.code import source


def test_a_game_beside_an_environments_own_folders_is_no_library(home, monkeypatch):
    packages = Path(home, "Lib", "site-packages")
    monkeypatch.setattr(site, "PREFIXES", [str(home)])
    monkeypatch.setattr(site, "getsitepackages", lambda: [str(home), str(packages)])  # as on Windows
    is_library = runpy.run_path(source.__file__)["is_library"]
    assert is_library(str(packages / "icepool.py")) and not is_library(str(home / "games" / "mine.py"))
