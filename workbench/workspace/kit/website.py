"""Lays out a kit's files, and writes them to a folder and a zip."""

import hashlib
import io
import json
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from workbench.analysis.display.pages import render
from workbench.core.errors import BadInput
from workbench.core.files.text import write_whole
from workbench.workspace.kit.bundled_files import Bundle, libraries
from workbench.workspace.kit.inside.recipe import Recipe
from workbench.workspace.kit.notices import NOTICES, STANDARD_TEXTS, files_named_by, notices
from workbench.workspace.kit.runtime import PINS

FORMAT = 1
MANIFEST = "kit.json"
TEMPLATES = "workbench.workspace.kit"
PAGE = Path(__file__).with_name("page")
# Some hosts do not serve .mjs as JavaScript.
RENAMED = {"pyodide.mjs": "pyodide.js", "pyodide.asm.mjs": "pyodide.asm.js", "libembed-amd.js": "widgets.js"}


def site_files(
    recipe: Recipe, bundle: Bundle, runtime: Mapping[str, bytes], send_to: str, kit_id: str
) -> dict[str, bytes]:
    """Return the site's files. Folders are named by a hash of their content, so that no cache can mix two kits."""
    fetched = {RENAMED.get(name, name): data for name, data in runtime.items() if not name.endswith(".whl")}
    del fetched[STANDARD_TEXTS]
    fetched |= files_named_by(fetched["widgets.js"])
    parts = {
        "runtime": {**fetched, "libraries.zip": zipped(libraries(runtime))},
        "game": {"game.zip": zipped(bundle.files)},
        "page": _page_files(),
    }
    folders = {part: f"{part}-{_content_hash(files)}" for part, files in parts.items()}
    files = {f"{folders[part]}/{name}": data for part in parts for name, data in parts[part].items()}
    report = bundle.report
    kit = {"recipe": asdict(recipe), "version": report.version, "id": kit_id, "sendTo": send_to, "folders": folders}
    kit["python"] = {"python": PINS["python"], "abi_version": PINS["abi"]}
    kit["sizes"] = {name: len(data) for name, data in files.items()}
    about = {"kit": kit, "report": report, "tonight": recipe.headings["tonight"]}
    kit["build"] = _content_hash({"": render("index.html", TEMPLATES, **about).encode()})
    files["index.html"] = render("index.html", TEMPLATES, **about).encode()
    files[NOTICES] = notices(runtime)
    files["offline.js"] = render("offline.js", TEMPLATES, build=kit["build"], files=list(files)).encode()
    manifest = {
        "format": FORMAT,
        "id": kit_id,
        "game": recipe.game,
        "version": report.version,
        "carries": bundle.game_files,
    }
    files[MANIFEST] = json.dumps({**manifest, "files": list(files)}, indent=1).encode()
    return files


def _page_files() -> dict[str, bytes]:
    """Return the page's scripts and styles, with those that it shares with a guest's page."""
    files = {file.name: file.read_bytes() for file in sorted(PAGE.glob("*.*"))}
    keys, touch = (render(name, "workbench.widgets").encode() for name in ("keys.js", "touch.css"))
    return {**files, "keys.js": keys, "kit.css": touch + b"\n" + files["kit.css"]}


def zip_beside(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.zip")


def earlier_files(folder: Path) -> list[Path]:
    """Return the files of the kit that is in the folder now. Raise if the folder or the zip is not a kit's."""
    if not folder.name or (folder.exists() and not folder.is_dir()):
        raise BadInput(f"{folder} cannot be the kit's folder. Name a new one.")
    if (archive := zip_beside(folder)).exists():
        is_ours = False
        with suppress(zipfile.BadZipFile, OSError), zipfile.ZipFile(archive) as opened:
            is_ours = MANIFEST in opened.namelist()
        if not is_ours:
            raise BadInput(f"{archive} is in the way, and is not a kit. Move it, or name another folder.")
    with suppress(OSError, ValueError, KeyError, TypeError):
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] == FORMAT:
            return [folder / name for name in manifest["files"] if folder in (folder / name).resolve().parents]
    if any(folder.glob("[!.]*")):
        raise BadInput(f"{folder} holds files that are not a kit's, and would be public with it. Name a new folder.")
    return []


def write_site(folder: Path, files: Mapping[str, bytes]) -> None:
    old = set(earlier_files(folder)) - {folder / name for name in files}
    for name in sorted(files, key=lambda name: (name != MANIFEST, name == "index.html")):
        write_whole(folder / name, files[name])
    for file in old:
        file.unlink(missing_ok=True)
        with suppress(OSError):
            file.parent.rmdir()
    write_whole(zip_beside(folder), zipped(files))


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Zip the files reproducibly: the same files always give the same bytes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in sorted(files):
            member = zipfile.ZipInfo(name, (2020, 1, 1, 0, 0, 0))
            member.external_attr = 0o644 << 16
            archive.writestr(member, files[name], zipfile.ZIP_STORED if name.endswith(".zip") else zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _content_hash(files: Mapping[str, bytes]) -> str:
    return hashlib.sha256(b"".join(name.encode() + data for name, data in files.items())).hexdigest()[:10]
