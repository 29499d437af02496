"""Finds the rulebook's passages for the rules that part of a story names."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any
from uuid import uuid4

from workbench.analysis.book.players_book import Passage, PlayersBook, book_of
from workbench.core.rules import Rules
from workbench.logs.columns import Record


class PassageLinks:
    """Gives each passage an id that no other story on the page has, so that it opens with no script."""

    def __init__(self) -> None:
        self._prefix = f"wb-{uuid4().hex[:8]}"

    def for_block(self, rules: Rules, lines: Sequence[Record], start: int) -> dict[str, Any]:
        """Return the values that story.html needs for these lines, which begin at `start` in the story."""
        names = dict.fromkeys(line["rule"]["name"] for line in lines if line["rule"])
        found = {name: passage for name in names if (passage := _passage(book_of(rules), name))}
        ids = {name: f"{self._prefix}-{start}-{at}" for at, name in enumerate(found)}
        return {"passage_ids": ids, "passages": [(ids[name], passage) for name, passage in found.items()]}


@lru_cache(maxsize=256)
def _passage(book: PlayersBook, name: str) -> Passage | None:
    return book.passage(name)
