"""Collects the Python that a kit carries: the engine, the files that the designer's game reads, and the libraries."""

import io
import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import entry_points, version
from pathlib import Path
from typing import NamedTuple

from workbench.analysis.book.conversion import template_in
from workbench.core.code.source import PACKAGE
from workbench.core.errors import BadInput
from workbench.core.files.games import GROUP
from workbench.core.files.records.workbooks import WORKBOOKS, converted
from workbench.core.files.text import about_file
from workbench.workspace.kit.dry_run import DryRunReport, dry_run, packages_of
from workbench.workspace.kit.inside.recipe import Recipe
from workbench.workspace.kit.runtime import pins

NOT_ENGINE = ("games/", "starter/", "simulation/compiler/", "workspace/kit/page/", "guests/", "widgets/fight/hosting/")
MOST_BYTES = 50_000_000  # of the designer's files


class Bundle(NamedTuple):
    report: DryRunReport
    files: dict[str, bytes]  # Each name starts with home/ (the workspace) or packages/.
    game_files: list[str]  # the names of the game's and the designer's own files


def bundle_files(recipe: Recipe, home: Path, also: Sequence[Path]) -> Bundle:
    """Collect the files, and check that a copy of them alone plays the same fights as the workspace does."""
    report, packages = dry_run(recipe, home), packages_of(recipe.game)
    game_files = {_bundled_name(file, packages, home): file for file in (*map(Path, report.files), *also)}
    if sum(file.stat().st_size for file in game_files.values()) > MOST_BYTES:
        raise BadInput(f"The files that the game reads come to more than the limit of {MOST_BYTES / 1e6:g} MB.")
    files = {**dict(_engine_files(recipe.game)), **{name: _as_carried(file) for name, file in game_files.items()}}
    if report.rulebook:  # It keeps its name but is converted, since a kit has no Markdown library.
        files[_bundled_name(Path(report.rulebook), packages, home)] = template_in(Path(report.rulebook)).encode()
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder).resolve()
        (copy / "home").mkdir()
        for name, data in files.items():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            (copy / name).write_bytes(data)
        try:
            again = dry_run(recipe, copy / "home", copy / "packages", [pin.name for pin in pins() if pin.is_wheel])
        except BadInput as cause:
            raise BadInput(f"The game works here, but would not in a browser. {cause}") from None
    if strays := [file for file in again.files if not Path(file).is_relative_to(copy)]:
        raise BadInput(
            f"The game names {strays[0]} by its whole path, which a browser will not have. Name it from the"
            ' workspace, or from the file that reads it: Path(__file__).parent / "..."'
        )
    if (again.version, again.stories) != (report.version, report.stories):
        lacking = f" It asks for {', '.join(again.refused)}, which a kit does not carry." if again.refused else ""
        raise BadInput(f"The game would not be the same in a browser as it is here.{lacking}")
    return Bundle(report, files, sorted(game_files))


def libraries(runtime: Mapping[str, bytes]) -> dict[str, bytes]:
    """Unpack the wheels, leaving out their tests and any machine code that is not WebAssembly."""
    files = {}
    for name in (name for name in runtime if name.endswith(".whl")):
        with zipfile.ZipFile(io.BytesIO(runtime[name])) as wheel:
            useless = ("/", ".pyi", ".c") if "wasm32" in name else ("/", ".pyi", ".c", ".so")
            for member in wheel.namelist():
                if not member.endswith(useless) and "/tests/" not in member:
                    files[f"packages/{member}"] = wheel.read(member)
    return files


def _as_carried(file: Path) -> bytes:
    """Return a file's contents. A workbook keeps its name but is converted, since a kit cannot open a real one."""
    with about_file(file.name):
        return converted(file.read_bytes()) if file.suffix.lower() in WORKBOOKS else file.read_bytes()


def _engine_files(game: str) -> Iterator[tuple[str, bytes]]:
    for file in sorted(Path(PACKAGE).rglob("*")):
        name = file.relative_to(PACKAGE).as_posix()
        if file.suffix in (".py", ".html", ".css") and not name.startswith(NOT_ENGINE):
            yield f"packages/workbench/{name}", file.read_bytes()
    release = version("playtest-workbench")
    folder, points = f"packages/playtest_workbench-{release}.dist-info", entry_points(group=GROUP, name=game)
    yield f"{folder}/METADATA", f"Metadata-Version: 2.1\nName: playtest-workbench\nVersion: {release}\n".encode()
    yield (
        f"{folder}/entry_points.txt",
        "\n".join([f"[{GROUP}]", *(f"{game} = {each.value}" for each in points)]).encode(),
    )


def _bundled_name(file: Path, packages: list[Path], home: Path) -> str:
    for package in packages:
        if file.is_relative_to(package):
            return f"packages/{file.relative_to(package.parent).as_posix()}"
    return f"home/{from_home(file, home)}"


def from_home(file: Path, home: Path) -> str:
    if not file.is_relative_to(home):
        raise BadInput(f"The kit needs {file}, which is outside this workspace. Move it into {home}.")
    return file.relative_to(home).as_posix()
