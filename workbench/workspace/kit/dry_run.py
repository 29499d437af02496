"""Loads and plays a recipe in a subprocess, to find the files that it reads and to check that a browser could."""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from importlib.machinery import PathFinder
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from workbench.core.adventure import Adventure
from workbench.core.code import source
from workbench.core.errors import BadInput, RuleError
from workbench.core.files.games import GROUP
from workbench.core.files.shelf import Shelf
from workbench.core.rules import unseen_code
from workbench.play import Fight, Journey
from workbench.workspace.kit.inside.recipe import Contents, Recipe

TIMEOUT = 300  # seconds
MOST_DUELS = 4
# Python itself reads these, for the time zone and the like.
SYSTEM = ("/etc/", "/usr/", "/proc/", "/sys/", "/var/db/", "/private/etc/", "/System/", "/Library/", "C:\\Windows\\")


class DryRunReport(NamedTuple):
    title: str
    credit: str
    label: str
    version: str
    unseen: list[str]
    house_rules: list[str]
    characters: list[str]
    encounters: list[str]
    stories: str  # a hash of some seeded fights, and of the players' book
    files: list[str]  # every file that was read, except the libraries' and the engine's
    refused: list[str]  # the libraries whose import was blocked
    faults: list[str]  # in the spreadsheets of characters
    rulebook: str  # the path of the game's Markdown, or ""


def dry_run(recipe: Recipe, home: Path, packages: Path | None = None, libraries: Sequence[str] = ()) -> DryRunReport:
    """Play the recipe in a subprocess, and report what happened.

    Given a kit's `packages` folder and its `libraries`, the subprocess imitates a browser: it can import nothing else,
    it has no threads, and it also opens the play page.
    """
    path = os.pathsep.join(filter(None, [str(packages or ""), os.environ.get("PYTHONPATH")]))
    with tempfile.TemporaryDirectory() as folder:
        answer = Path(folder, "report.json")
        asked = json.dumps([asdict(recipe), list(libraries), str(answer)]).encode()
        words = [sys.executable, "-P", *(["-B"] if packages else []), "-m", __name__]
        try:
            done = subprocess.run(
                words,
                input=asked,
                cwd=home,
                env=os.environ | {"PYTHONPATH": path},
                capture_output=True,
                timeout=TIMEOUT,
            )
        except subprocess.TimeoutExpired:
            raise BadInput(f"The game was still being tried after {TIMEOUT} s.") from None
        if not answer.exists():
            raise BadInput(f"The game could not be tried:\n{done.stderr.decode(errors='replace')[-1500:]}")
        report = json.loads(answer.read_bytes())
    if isinstance(report, str):
        raise BadInput(report)
    return DryRunReport(*report)


class _ImportBlocker:
    """An import finder that refuses every installed library that the kit does not carry."""

    def __init__(self, libraries: Sequence[str]) -> None:
        self._allowed = {*libraries, *sys.stdlib_module_names}
        self.refused: dict[str, None] = {}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        if path is None and name not in self._allowed and not name.startswith("_sysconfigdata"):
            found = PathFinder.find_spec(name)
            if found and source.is_library(found.origin or next(iter(found.submodule_search_locations or ()), "")):
                self.refused[name] = None
                raise ModuleNotFoundError(f"a kit does not carry the library {name}", name=name)


def _no_thread(self: threading.Thread) -> None:
    raise RuntimeError("can't start new thread")


def _record_reads() -> set[str]:
    """Return a set that an audit hook fills with the path of each file opened for reading."""
    read: set[str] = set()

    def hear(event: str, given: Any) -> None:
        if event == "open" and not isinstance(given[0], int) and not given[2] & (os.O_WRONLY | os.O_RDWR):
            frame: Any = sys._getframe()
            while frame and frame.f_code is not Shelf.names.__code__:  # That method opens every file to find one.
                frame = frame.f_back
            if not frame:
                read.add(os.path.abspath(os.fsdecode(given[0])))  # noqa: PTH100 (Path's keeps "..")

    sys.addaudithook(hear)
    return read


def _stories(prepared: Contents) -> Iterator[list[str]]:
    rules, game = prepared.rules, prepared.rules.game
    for sides in prepared.encounters.values():
        yield (
            (Journey(rules, sides, 1) if isinstance(sides, Adventure) else Fight(rules, *sides, seed=1)).finish().story
        )
    sheets = list(prepared.roster.values())[::-1] or [game.character()]
    for at, sheet in enumerate(sheets[:MOST_DUELS]):
        with suppress(BadInput):  # not every pair need make a fight
            yield Fight(rules, *[sheet, sheets[at - 1]][: game.most_sides], seed=at).finish().story


def _run_and_report(recipe: Recipe, libraries: list[str]) -> DryRunReport:
    read, finder = _record_reads(), _ImportBlocker(libraries)
    if libraries:
        sys.meta_path.insert(0, finder)
        threading.Thread.start = _no_thread  # type: ignore[method-assign]
        from workbench.workspace.kit.inside.kit_session import KitSession

        session = KitSession(json.dumps(asdict(recipe)), lambda: None)
        prepared = session.load()
        session.open()
        if session.fault:
            raise BadInput(f"The page would not open. {session.fault}")
    else:
        prepared = recipe.follow()
        prepared.rules.game.roster.update(prepared.roster)  # as a kit does, since its book may draw on the roster
    from workbench.analysis.book.players_book import rulebook  # only now, so that it has only the kit's libraries

    rules, game = prepared.rules, prepared.rules.game
    stories = hashlib.sha256(json.dumps([*_stories(prepared), rulebook(rules).body]).encode()).hexdigest()
    about = (game.title, game.credit, rules.label, rules.version, unseen_code(rules), list(rules.house_rules))
    read |= {os.path.abspath(file) for each in list(sys.modules.values()) if (file := _file_of(each))}  # noqa: PTH100
    files = sorted(filter(partial(_is_game_file, packages_of(recipe.game)), list(read)))
    book = os.path.abspath(game.rulebook) if game.rulebook else ""  # noqa: PTH100
    contents = (list(prepared.roster), list(prepared.encounters))
    return DryRunReport(*about, *contents, stories, files, list(finder.refused), prepared.faults, book)


def _file_of(module: object) -> str | None:
    file = getattr(module, "__dict__", {}).get("__file__")
    return file if isinstance(file, str) else None


def _is_game_file(packages: list[Path], name: str) -> bool:
    file = Path(name)
    if file.suffix == ".pyc" or file.parent.suffix in (".dist-info", ".egg-info") or source.is_engine(name):
        return False
    is_others = source.is_library(name) or (name.startswith(SYSTEM) and not file.is_relative_to(Path.cwd()))
    return file.is_file() and (any(map(file.is_relative_to, packages)) or not is_others)


def packages_of(game: str) -> list[Path]:
    """Return the package folders that may hold the game: the workbench's own, and that of an installed game."""
    packages = [Path(source.PACKAGE)]
    for point in entry_points(group=GROUP, name=game):
        if found := find_spec(point.module.partition(".")[0]):
            packages += map(Path, found.submodule_search_locations or [str(found.origin)])
    return packages


if __name__ == "__main__":
    recipe, libraries, answer = json.loads(sys.stdin.buffer.read())
    try:
        report: DryRunReport | str = _run_and_report(Recipe(**recipe), libraries)
    except (BadInput, RuleError) as error:
        report = str(error)
    Path(answer).write_text(json.dumps(report), encoding="utf-8")
