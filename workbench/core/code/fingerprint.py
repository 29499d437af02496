"""Makes short hashes ("marks") of a designer's code, which are the same in every process and every Python."""

import hashlib
import re

from workbench.core.code.walk import CodeWalk

# Marks of code start with this. Any change to how they are made needs a new letter, and the old way in `legacy`.
CODE = "t"


def fingerprint(text: str, letter: str = "v") -> str:
    """Returns a short hash of the text. It starts with a letter, so that no spreadsheet takes it for a number."""
    return letter + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def whole_mark(walk: CodeWalk) -> str:
    """Returns one mark for everything that the walk reached."""
    return fingerprint("\n".join(text for _, text in walk.parts), CODE)


def part_marks(walk: CodeWalk) -> dict[str, str]:
    """Returns a mark for each of the designer's names, which a change to any other name leaves alone."""
    texts: dict[str, set[str]] = {}
    for name, text in walk.parts:
        if name:
            texts.setdefault(name, set()).add(re.sub(r"\0\d+\0", "", text))
    return {name: fingerprint("\n".join(sorted(texts[name])), CODE)[:7] for name in sorted(texts)}


def describe(value: object) -> str:
    """Returns text that changes whenever the value's behaviour could."""
    return "\n".join(text for _, text in CodeWalk({"": value}).parts)
