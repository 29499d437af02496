"""`rulebook` makes the players' book for a set of rules. Screens use `book_of`, and look up passages in it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup

from workbench.analysis.book import blocks, sections
from workbench.analysis.book.conversion import template_in
from workbench.analysis.book.examples import example_block
from workbench.analysis.book.filling import Filling
from workbench.analysis.book.from_docstrings import text_from_docstrings
from workbench.analysis.book.packet import packet_body
from workbench.analysis.book.rule_changes import Difference, from_log, from_usual
from workbench.analysis.book.style import book_style, write_page
from workbench.core.errors import BadInput, folded
from workbench.core.fields import label_for
from workbench.core.files.folders import locate
from workbench.core.files.text import PathLike, about_file
from workbench.core.game import own_rules
from workbench.core.model import tables_of
from workbench.core.rules import Rules, about_variant, checked_rules, game_code_of, house_of
from workbench.logs.recording import Recording
from workbench.play import latest_log, one_recording

MOST_KEPT = 8  # books that `book_of` remembers


def rulebook(rules: Rules, since: PathLike | None = None) -> "PlayersBook":
    """Make the players' book, from the game's Markdown file or else from its docstrings.

    `since` is a log, or a folder whose latest log of this game counts. The book then says what has changed since.
    """
    game, last_played = checked_rules(rules).game, None
    if since is not None:
        place = locate(since)
        last_played = latest_log(place, game.name) if place.is_dir() else one_recording(place)
        if last_played is None or last_played.game != game.name.lower():
            raise BadInput(f"{place.name} has no log of {game.name} to compare these rules with.")
    book = PlayersBook(rules, last_played, is_strict=True)
    _ = book.body  # so that a fault in an example is raised here, and not when the book is shown
    return book


_kept: list[tuple[Rules, object, "PlayersBook"]] = []


def book_of(rules: Rules) -> "PlayersBook":
    """Return the book for a screen. It is remembered, and a broken file gives the docstrings' book and a `fault`."""
    stamp = None
    with suppress(OSError):
        stamp = rules.game.rulebook and rules.game.rulebook.stat().st_mtime_ns
    for kept, kept_stamp, book in _kept:
        if kept is rules and kept_stamp == stamp:
            return book
    _kept[:] = [(rules, stamp, book := PlayersBook(rules)), *_kept[: MOST_KEPT - 1]]
    return book


class Passage(NamedTuple):
    """The part of a book that explains one rule or row."""

    title: str
    html: Markup  # needs `book_style()` somewhere on the page
    anchor: str  # the id of its place in the whole book, or "" if it has none


class PlayersBook:
    """The text that teaches a game under one set of rules. It has nothing to do with the engine's `Rulebook`."""

    def __init__(self, rules: Rules, last_played: Recording | None = None, is_strict: bool = False) -> None:
        self._rules, self._is_strict = rules, is_strict
        self._differences = from_usual(rules)
        self._since = self._changes_since(last_played)
        self._changed = {(each.name, each.row) for each in self._differences if each.row or not each.is_house_rule}
        self._mentioned: set[str] | None = None  # None if the book is made from docstrings
        self.fault = ""  # why the game's Markdown could not be used
        file = rules.game.rulebook
        try:
            filling = Filling(file.name, template_in(file), rules, self._changed) if file else None
        except BadInput as cause:
            if is_strict:
                raise
            filling, self.fault = None, str(cause)
        self._columns = filling.columns if filling else {}
        if filling:
            html, self._examples, self._mentioned = filling.html, filling.examples, filling.mentioned
        else:
            html, self._examples = text_from_docstrings(rules, self._changed)
        self._sections = sections.split(str(html))
        self._homes = sections.homes(self._sections)

    # For designers

    @property
    def title(self) -> str:
        return self._sections[0].title.striptags() or str(self._rules.game.title)

    @property
    def unmentioned(self) -> list[str]:
        """The rules, tables and rulings that the Markdown never mentions."""
        names = [*own_rules(type(self._rules)), *(each.name for each in self._rules.game.rulings)]
        return [] if self._mentioned is None else [name for name in names if name not in self._mentioned]

    @property
    def remark(self) -> str:
        """A sentence that lists what the Markdown never mentions, or an empty string."""
        return f"Its rulebook never mentions {', '.join(self.unmentioned)}." if self.unmentioned else ""

    def save(self, path: PathLike) -> Path:
        """Write the book as one page, which needs no network, fits a phone and prints on A4 or Letter."""
        return write_page(path, self.title, self.body)

    def save_packet(self, path: PathLike, party: Any = None, encounters: Any = None) -> Path:
        """Write one page to print, with the rules, a summary, sheets, stat blocks and a feedback form.

        `encounters` are by default the game's own, and `party` is by default the first side of each.
        """
        packet = packet_body(self._rules, self.title, self._summary(), self._columns, party, encounters)
        return write_page(path, f"{self.title}: playtest packet", self.body + packet)

    def _repr_html_(self) -> str:
        return str(self.html)

    def __repr__(self) -> str:
        chapters = [each.title.striptags() for each in self._sections if each.level == 2]
        return f"{self.title}, {self._rules.label} rules: {'; '.join(chapters)}. {self.remark}".strip()

    # For screens

    @property
    def html(self) -> Markup:
        """The whole book with its style, to put inside a page. It has no script and names no other file."""
        return book_style() + self.body

    @cached_property
    def body(self) -> Markup:
        """The whole book without its style. Its examples are played when this is first read."""
        is_strict = self._is_strict and self._mentioned is not None and not self._differences
        parts = [(each, self._notes(each), Markup(each.body)) for each in self._sections]
        html = blocks.draw("book", parts=parts, **self._heading())

        def played(found: re.Match[str]) -> str:
            return example_block(self._rules, self._examples[int(found[1])], is_strict)

        return Markup(re.sub(r"<!--example:(\d+)-->", played, _without_repeated_ids(str(html))))

    def welcome(self, last_played: Recording | None = None) -> Markup:
        """Return the short "how to play", after what is different and what has changed since a log, without style."""
        opening = next((each.body for each in self._sections[:2] if each.body.strip()), "")
        heading = {**self._heading(), "since": self._changes_since(last_played)}
        return blocks.draw("welcome", opening=_excerpt(opening), **heading)

    def passage(self, name: str, table: str = "") -> Passage | None:
        """Return what the book says of a rule, a ruling, a rule function or a row, or None for any other name.

        `table` asks for a row of that table, for when a name could mean several things.
        """
        glossary = {folded(each): each for each in self._rules.game.glossary}
        rule, home = glossary.get(folded(name)), self._homes.get(blocks.slug(name))
        if (table or not rule) and (row := self._row_passage(name, table)):
            return row
        if table:
            return None
        if home and (self._mentioned is not None or rule in tables_of(type(self._rules))):
            return self._passage(home.title.striptags() or self.title, home.body, home.anchor, self._notes(home))
        if rule is None:
            return None
        notes = [each for each in self._differences if each.name == rule]
        anchor = f"rule-{blocks.slug(rule)}"
        return self._passage(label_for(rule), blocks.settings_block(self._rules, [rule], self._changed), anchor, notes)

    def _row_passage(self, name: str, wanted: str) -> Passage | None:
        for table in tables_of(type(self._rules)):
            for row in getattr(self._rules, table) if wanted in ("", table) else ():
                if folded(row.name) == folded(name):
                    notes = [each for each in self._differences if (each.name, each.row) == (table, row.name)]
                    home = self._homes.get(blocks.slug(name))
                    body = blocks.rows_block(self._rules, table, [row], self._columns.get(table, ()), self._changed)
                    anchor = home.anchor if home else blocks.row_anchor(table, row.name)
                    return self._passage(row.name, f"{body}{home.body if home else ''}", anchor, notes)
        return None

    def _passage(self, title: str, body: str, anchor: str, notes: Sequence[Difference]) -> Passage:
        is_there = any(each.anchor == anchor or f'id="{anchor}"' in each.body for each in self._sections)
        return Passage(title, blocks.draw("passage", body=_excerpt(body), notes=notes), anchor if is_there else "")

    # What is different

    def _heading(self) -> dict[str, Any]:
        rules = self._rules
        name, about = about_variant(rules)
        return {
            "title": self.title,
            "credit": rules.game.credit,
            "variant": name,
            "about": about,
            "differences": [(each, getattr(self._home_of(each), "anchor", "")) for each in self._differences],
            "since": self._since,
            "fault": self.fault,
        }

    def _changes_since(self, last_played: Recording | None) -> list[Difference]:
        try:
            with about_file(last_played and last_played.file):
                return from_log(self._rules, last_played) if last_played else []
        except BadInput:
            if self._is_strict:
                raise
            return []

    def _notes(self, section: sections.Section) -> list[Difference]:
        """Return the differences to show in a section: those at home in it, and those that it says it is about."""
        return [
            each
            for each in self._differences
            if self._home_of(each) is section or (not each.row and blocks.slug(each.name) in section.about)
        ]

    def _home_of(self, difference: Difference) -> sections.Section | None:
        if difference.row:
            mark = f'id="{blocks.row_anchor(difference.name, difference.row)}"'
            if found := next((each for each in self._sections if mark in each.body), None):
                return found
        names = [difference.name]
        if difference.name in house_of(self._rules).functions:
            # With no section of its own, it goes beside the first rule that the function it replaces reads or cites.
            code = game_code_of(self._rules).function(difference.name).__code__
            names += [each for each in (*code.co_names, *code.co_consts) if each in list(self._rules.game.glossary)]
        return next(filter(None, (self._homes.get(blocks.slug(name)) for name in names)), None)

    def _summary(self) -> Markup:
        parts = [each for each in self._sections if each.in_summary]
        numbers = blocks.settings_block(self._rules, blocks.single_rules(self._rules), self._changed)
        texts = [(each.title if each.level > 2 else "", _excerpt(each.body)) for each in parts]
        return blocks.draw("summary", texts=texts or [("", _excerpt(numbers))], **self._heading())


def _excerpt(html: str) -> Markup:
    """Return part of the book to show elsewhere: without examples, anchors, or links to the rest of it."""
    html = re.sub(r'(<\w+) id="[^"]*"|<!--example:\d+-->', r"\1", str(html))
    return Markup(re.sub(r'(?s)<a href="#[^>]*>(.*?)</a>', r"\1", html))


def _without_repeated_ids(html: str) -> str:
    seen: set[str] = set()

    def once(found: re.Match[str]) -> str:
        is_new = found[2] not in seen
        seen.add(found[2])
        return found[0] if is_new else found[1]

    return re.sub(r'(<\w+) id="([^"]*)"', once, html)
