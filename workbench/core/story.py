"""Turning what a round tells the table into a sentence."""

import re
from collections.abc import Mapping
from functools import lru_cache
from string import Formatter
from typing import Any


def named(value: Any) -> Any:
    """Fighters and gear go by their names; numbers and words stay as they are."""
    if value is None or isinstance(value, int | float | str):
        return value
    return value.item() if hasattr(value, "item") else getattr(value, "name", None) or str(value)


def sentence(story: str, values: Mapping[str, Any]) -> str:
    return "".join(part.format_map(values) for part, needs in _parts(story) if not needs or any(map(values.get, needs)))


@lru_cache(maxsize=1024)
def _parts(story: str) -> list[tuple[str, list[str]]]:
    return [
        (part, [name for _, name, _, _ in Formatter().parse(part) if name] if at % 2 else [])
        for at, part in enumerate(re.split(r"\[([^\[\]]*\{[^\[\]]*)\]", story))
    ]
