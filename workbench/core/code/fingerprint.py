"""Short marks that change whenever a designer's code could play differently, and are the same in every kernel."""

import hashlib
import re

from workbench.core.code.survey import Survey

CODE = "c"  # starts a mark of code; the first release's began with "v"


def fingerprint(text: str, letter: str = "v") -> str:
    # It starts with a letter, so that no spreadsheet takes it for a number.
    return letter + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def whole_mark(survey: Survey) -> str:
    return fingerprint("\n".join(text for _, text in survey.parts), CODE)


def part_marks(survey: Survey) -> dict[str, str]:
    """A mark for each of the designer's names, which a change to any other leaves alone."""
    texts: dict[str, set[str]] = {}
    for name, text in survey.parts:
        if name:
            texts.setdefault(name, set()).add(re.sub(r"\0\d+\0", "", text))
    return {name: fingerprint("\n".join(sorted(texts[name])), CODE)[:7] for name in sorted(texts)}


def describe(value: object) -> str:
    """Text that changes whenever the value's behaviour could."""
    return "\n".join(text for _, text in Survey({"": value}, whole=True).parts)
