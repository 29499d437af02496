"""Fetches Pyodide, the widgets' script and the libraries. Each file is checked against its hash, and cached."""

import hashlib
import http.client
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import platformdirs

from workbench.core.errors import BadInput
from workbench.core.files.text import write_whole

PINS = tomllib.loads(Path(__file__).with_name("runtime.toml").read_text(encoding="utf-8"))
# Used only in place of npm.
PYODIDE_RELEASE = "https://cdn.jsdelivr.net/pyodide/v{version}/full/{file}"
NPM_FILE = "https://cdn.jsdelivr.net/npm/{name}@{version}/{file}"
TIMEOUT = 600  # seconds for npm or pip
MOST_BYTES = 50_000_000


class Pin(NamedTuple):
    name: str
    version: str
    file: str
    sha256: str

    @property
    def is_wheel(self) -> bool:
        return self.file.endswith(".whl")

    @property
    def addresses(self) -> list[str]:
        patterns = [PYODIDE_RELEASE, NPM_FILE] if self.name == "pyodide" else [NPM_FILE]
        return [each.format(**self._asdict()) for each in patterns]

    def fits(self, data: bytes) -> bool:
        return hashlib.sha256(data).hexdigest() == self.sha256


def pins() -> list[Pin]:
    scripts = [
        Pin(package.rpartition("@")[0], package.rpartition("@")[2], file, sha256)
        for package, files in PINS["npm"].items()
        for file, sha256 in files.items()
    ]
    return scripts + [Pin(file.split("-")[0], file.split("-")[1], file, sha) for file, sha in PINS["wheels"].items()]


def runtime_files(say: Callable[[str], object], direct: bool = False) -> dict[str, bytes]:
    """Return each pinned file by its name. With `direct`, npm is not used even if it is installed."""
    found = {pin: data for pin in pins() if (data := _cached(pin))}
    npm = None if direct else shutil.which("npm")
    scripts, wheels = ([pin for pin in pins() if pin not in found and pin.is_wheel == kind] for kind in (False, True))
    if scripts:
        say(f"Fetching Pyodide {'through npm' if npm else 'from its own release'}…")
    for pin, data in _through_npm(npm, scripts) if npm else map(_from_the_web, scripts):
        found[pin] = _verify_and_cache(pin, data)
    if wheels:
        say("Fetching its libraries through pip…")
    for pin, data in _through_pip(wheels) if wheels else ():
        found[pin] = _verify_and_cache(pin, data)
    return {PurePosixPath(pin.file).name: found[pin] for pin in pins()}


def _cache_file(pin: Pin) -> Path | None:
    """Return where the file is cached, or None if WORKBENCH_CACHE turns caching off."""
    given = os.environ.get("WORKBENCH_CACHE", "").strip()
    usual = platformdirs.user_cache_path("playtest-workbench", appauthor=False)
    return None if given.lower() == "off" else usual / os.path.expanduser(given) / "kit" / pin.sha256  # noqa: PTH111


def _cached(pin: Pin) -> bytes | None:
    with suppress(OSError):
        if (place := _cache_file(pin)) and pin.fits(data := place.read_bytes()):
            return data
    return None


def _verify_and_cache(pin: Pin, data: bytes) -> bytes:
    if not pin.fits(data):
        raise BadInput(f"The {pin.file} that came is not that of {pin.name} {pin.version}: its hash differs.")
    with suppress(OSError):
        if place := _cache_file(pin):
            write_whole(place, data)
    return data


def _through_npm(npm: str, wanted: Sequence[Pin]) -> Iterator[tuple[Pin, bytes]]:
    for package in dict.fromkeys((pin.name, pin.version) for pin in wanted):
        with tempfile.TemporaryDirectory() as folder:
            _run("npm", [npm, "pack", "@".join(package), "--ignore-scripts", "--loglevel=error"], folder)
            with tarfile.open(next(Path(folder).glob("*.tgz"))) as packed:
                for pin in (pin for pin in wanted if pin[:2] == package):
                    member = f"package/{pin.file}" in packed.getnames() and packed.extractfile(f"package/{pin.file}")
                    yield pin, member.read() if member else b""


def _through_pip(wanted: Sequence[Pin]) -> Iterator[tuple[Pin, bytes]]:
    options = ["--quiet", "--no-deps", "--only-binary=:all:", f"--python-version={PINS['python']}"]
    options += ["--disable-pip-version-check", *(f"--platform={each}" for each in PINS["platforms"])]
    with tempfile.TemporaryDirectory() as folder:
        names = [f"{pin.name}=={pin.version}" for pin in wanted]
        python = sys.executable
        if not find_spec("pip"):  # An environment that uv made has no pip, but a new venv does.
            _run("venv", [python, "-m", "venv", "with-pip"], folder)
            python = str(Path(folder, "with-pip", "Scripts" if os.name == "nt" else "bin", "python"))
        _run("pip", [python, "-m", "pip", "download", *options, *names], folder)
        for pin in wanted:
            yield pin, file.read_bytes() if (file := Path(folder, pin.file)).exists() else b""


def _run(tool: str, words: list[str], folder: str) -> None:
    try:
        done = subprocess.run(words, cwd=folder, capture_output=True, timeout=TIMEOUT, stdin=subprocess.DEVNULL)
        said = done.stderr.decode(errors="replace").strip()[-800:] or "it gave no reason"
    except (subprocess.TimeoutExpired, OSError) as cause:
        done, said = None, str(cause)
    if not done or done.returncode:
        way_round = " To do without it, add --direct." if tool == "npm" else ""
        raise BadInput(f"{tool} could not fetch the kit's runtime.{way_round} It said:\n{said}")


def _from_the_web(pin: Pin) -> tuple[Pin, bytes]:
    failures = []
    for address in pin.addresses:
        try:
            with urllib.request.urlopen(address, timeout=60) as response:
                if pin.fits(data := response.read(MOST_BYTES)):
                    return pin, data
            failures.append(f"{address} gave a file whose hash differs")
        except (OSError, http.client.HTTPException) as cause:
            failures.append(f"{address} failed ({getattr(cause, 'reason', cause)})")
    raise BadInput(f"{pin.file} could not be fetched, and the first kit needs the internet: {'; '.join(failures)}.")
