"""Our TOML files: a format and a game at the head, and tolerance for what word processors do."""

import re
import tomllib
from itertools import takewhile
from pathlib import Path
from textwrap import wrap
from typing import Any

import tomli_w

from workbench.core.errors import BadInput, folded, quoted
from workbench.core.files.encodings import decode
from workbench.core.files.text import MOST_NESTING, check_nesting, read_bytes, write_whole

TOML_FORMAT = 2  # 1 differs only in how some dice are read
MOST_TOML_BYTES = 2_000_000
CURLY_QUOTED = re.compile(r"(?m)(=\s*)[“”„‘’]([^\"\n]*)[“”‘’](\s*)$")
SHOUTED = re.compile(r"(?mi)(=\s*)(true|false)(\s*(?:#.*)?)$")


def write_toml(path: Path, game: str, content: dict[str, Any], comment: str = "") -> None:
    printable = re.sub(r"[\x00-\x1f\x7f]", " ", comment)  # TOML allows no control character in a comment
    head = "".join(f"# {line}\n" for line in wrap(printable, 100, break_long_words=False, break_on_hyphens=False))
    try:
        write_whole(path, (head + tomli_w.dumps({"format": TOML_FORMAT, "game": game, **content})).encode())
    except OSError as cause:
        raise BadInput(f"{path} cannot be written ({cause.strerror}).") from None


def opening_comment(path: Path) -> str:
    """Return the comment that a file starts with, as one line."""
    lines = decode(read_bytes(path, MOST_TOML_BYTES), path.name).strip().splitlines()
    return " ".join(line.lstrip("# ") for line in takewhile(lambda line: line.startswith("#"), lines))


def read_toml(path: Path, game: str) -> dict[str, Any]:
    """The content of one of our TOML files, once its format and game are known to fit."""
    return read_with_format(path, game)[1]


def read_with_format(path: Path, game: str) -> tuple[int, dict[str, Any]]:
    """A file that names no format is of format 1, which allowed that."""
    text = decode(read_bytes(path, MOST_TOML_BYTES), path.name)
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a\x00")
    check_nesting(text)
    if re.search(r"(?m)^[ \t]*\[*(?:[\w\"' -]*+\.){20}", text):
        raise BadInput(f"it nests keys more than {MOST_NESTING} deep.")
    try:
        content = tomllib.loads(text)
    except ValueError:
        try:
            content = tomllib.loads(_retyped(text))
        except ValueError as cause:
            raise BadInput(f"it is not valid TOML: {cause}.") from None
    head = {folded(key): content.pop(key) for key in list(content) if folded(key) in ("format", "game")}
    version = str(head.get("format", 1)).removesuffix(".0")
    if version not in map(str, range(1, TOML_FORMAT + 1)):
        raise BadInput(f"its format is {quoted(head['format'])}, and this release reads up to {TOML_FORMAT}.")
    if folded(str(head.get("game", game))) != folded(game):
        raise BadInput(f"it is for the game {quoted(head['game'])}, not {game!r}.")
    if not content and not head:
        raise BadInput("it is empty.")
    return int(version), content


def _retyped(text: str) -> str:
    """Undo what word processors and Python habits do to TOML."""
    text = CURLY_QUOTED.sub(r'\1"\2"\3', text.replace("\u00a0", " "))
    return SHOUTED.sub(lambda found: found[1] + found[2].lower() + found[3], text)
