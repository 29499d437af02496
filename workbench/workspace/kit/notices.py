"""Gathers the licence texts of everything that a kit bundles into one file."""

import io
import json
import re
import tomllib
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from workbench.analysis.display.pages import render
from workbench.workspace.kit.runtime import pins

NOTICES = "notices.txt"
STANDARD_TEXTS = "spdx-full.json"
CONTENTS = tomllib.loads(Path(__file__).with_name("linked_software.toml").read_text(encoding="utf-8"))
LICENCE_FILE = re.compile(r"\.dist-info/(licenses/.*[^/]|(LICEN[CS]E|COPYING|NOTICE)[^/]*)$")


class Licence(NamedTuple):
    covers: str
    source: str
    text: str  # This is empty if none was found.


def notices(runtime: Mapping[str, bytes]) -> bytes:
    """Return the text of notices.txt. Its byte order mark tells browsers the encoding, which hosts often do not."""
    wheels = {name: data for name, data in runtime.items() if name.endswith(".whl")}
    found = [
        *_standard(runtime[STANDARD_TEXTS]),
        *_of_widgets(),
        *(each for wheel in wheels.items() for each in _of_wheel(*wheel)),
    ]
    by_text = defaultdict(list)
    for licence in (each for each in found if each.text):
        by_text[licence.text.strip()].append(licence)
    lacking = {each.covers: f"It is not in {each.source}." for each in found if not each.text}
    return render(
        NOTICES,
        "workbench.workspace.kit",
        used=dict.fromkeys(f"{pin.name} {pin.version}" for pin in pins() if pin.file != STANDARD_TEXTS),
        lacking=CONTENTS["lacking"] | lacking,
        linked={name.split("-")[0]: parts for name, data in wheels.items() if (parts := list(_linked_into(data)))},
        by_text=by_text,
    ).encode("utf-8-sig")


def files_named_by(script: bytes) -> dict[str, bytes]:
    """Return the licence files that the script's comments point to, each of which points on to the notices."""
    names = re.findall(rb"license information please see ([\w.]+\.LICENSE\.txt)", script)
    return {
        name.decode(): f"The licences of all that widgets.js holds are in ../{NOTICES}\n".encode() for name in names
    }


def _standard(spdx_list: bytes) -> Iterator[Licence]:
    """Give the standard text of each licence for software that came without its own, with the copyright holder."""
    texts = json.loads(spdx_list)
    named = [(f"{name}. Copyright {holder}.", licence) for name, (holder, licence) in CONTENTS["linked"].items()]
    for covers, licence in [*named, *(("Rust code, as listed above", each) for each in CONTENTS["for_rust"])]:
        yield Licence(covers, f"the SPDX list's {licence}", texts[licence]["licenseText"])


def _of_wheel(name: str, data: bytes) -> Iterator[Licence]:
    with zipfile.ZipFile(io.BytesIO(data)) as wheel:
        texts = [wheel.read(member) for member in wheel.namelist() if LICENCE_FILE.search(member)]
    for text in texts or [b""]:
        yield Licence(" ".join(name.split("-")[:2]), "its wheel", text.decode(errors="replace"))


def _linked_into(data: bytes) -> Iterator[str]:
    """Describe what is compiled into a wheel, from its CycloneDX bill of materials."""
    with zipfile.ZipFile(io.BytesIO(data)) as wheel:
        for member in wheel.namelist():
            if ".dist-info/sboms/" in member and member.endswith(".json"):
                for part in json.loads(wheel.read(member)).get("components", []):
                    terms = [each.get("expression") or each["license"].get("id") for each in part.get("licenses", [])]
                    words = [f"{part['name']} {part.get('version', '')}", *terms, part.get("author")]
                    yield "; ".join(filter(None, words))


def _of_widgets() -> Iterator[Licence]:
    """Read the texts from Voilà and JupyterLab, which bundle the same npm packages and list their licences."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for bundler in map(distribution, ("voila", "jupyterlab")):
        for file in bundler.files or ():
            if file.name == "third-party-licenses.json":
                for package in json.loads(file.read_binary())["packages"]:
                    if text := package.get("extractedText"):
                        found[package["name"]].setdefault(text, f"its {package['versionInfo']} in {bundler.name}")
    for name in CONTENTS["in_widgets"]:
        for text, source in (found[name] or {"": "the installed Voilà or JupyterLab"}).items():
            yield Licence(f"{name}, in widgets.js", source, text)
    for name, covers in (("jupyterlab", "@jupyterlab packages"), ("ipywidgets", "@jupyter-widgets/html-manager")):
        files = [file for file in distribution(name).files or () if LICENCE_FILE.search(file.as_posix())]
        yield Licence(f"{covers}, in widgets.js", name, "\n".join(file.read_text("utf-8") for file in files))
