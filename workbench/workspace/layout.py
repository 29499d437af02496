"""Copies the starter notebooks and example logs into a workspace, without overwriting any file."""

from pathlib import Path

from workbench.core.files.folders import LOGS

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the starter files inside the package; a clone has them at its top.
STARTER = (
    _PACKAGE.parent
    if (_PACKAGE.parent / "notebooks" / "start.ipynb").exists() and (_PACKAGE.parent / "pyproject.toml").exists()
    else _PACKAGE / "starter"
)
STARTER_FILES = (
    "notebooks/*.ipynb",
    "notebooks/tactics/*.json",
    "notebooks/variants/*.toml",
    f"{LOGS}/examples/**/*.csv",
)


def lay_out(home: Path) -> list[Path]:
    """Add whichever starter files are missing, and return their paths."""
    (home / LOGS).mkdir(parents=True, exist_ok=True)
    starters = [file for pattern in STARTER_FILES for file in STARTER.glob(pattern)]
    return [
        target for file in sorted(starters) if create(target := home / file.relative_to(STARTER), file.read_bytes())
    ]


def create(path: Path, content: bytes) -> bool:
    """Write a file unless one of that name exists, and return whether it was written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        return False
    return True
