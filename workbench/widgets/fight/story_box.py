"""The scrolling story of a fight, with the players' notes in their places."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import ipywidgets as w
from markupsafe import Markup

from workbench.analysis.book.style import book_style
from workbench.core.game import standing_of
from workbench.core.model import row_text, tables_of
from workbench.logs.columns import Record
from workbench.play import ACTION, AUDIENCE, View
from workbench.widgets.fight.passages import PassageLinks
from workbench.widgets.parts.elements import box_class, column, fill, html, render

NOTHING_YET = Markup('<p class="wb-meaning">The story will be told here.</p>')
NEVER_ROLLED = ("reveal", "level")  # the workbench's own events, which no dice decide
BLOCK_LINES = 150
BLOCKS_AT_ONCE = 60  # a story with more than these shows its earlier ones on request


class StoryBlocks:
    """Draws a story as blocks of HTML. Only those that changed are drawn again, so a late step costs no more."""

    def __init__(self) -> None:
        self._blocks: dict[int, tuple[str, object]] = {}  # by first line: the HTML, and what it was drawn from
        self._links = PassageLinks()
        self.has_more = False  # whether earlier blocks were left out

    def draw(
        self, view: View, story: Sequence[Record], feedback: Sequence[Record], last_step: int, most: int
    ) -> dict[int, str]:
        """Return the latest blocks, by their first lines. `last_step` is how far the fight itself has got."""
        glossary, is_rest = _glossary(view), bool(view.rest)
        starts = _block_starts(story)
        notes = _notes_by_block(view, feedback, last_step, [_moment(story[at]) for at in starts[1:]])
        spans = list(enumerate(pairwise([*starts, len(story)])))
        blocks: dict[int, tuple[str, object]] = {}
        for number, (start, end) in spans[-most:]:
            told, drawn_from = self._blocks.get(start, ("", None))
            source = (story[start:end], notes.get(number, []), glossary, is_rest, view.rules)
            if source != drawn_from:
                lines, round_before = _lines(*source[:3]), _last_round_told(story, start)
                passages = self._links.for_block(view.rules, lines, start)
                told = render("story.html", lines=lines, round_before=round_before, is_rest=is_rest, **passages)
            blocks[start] = told or (NOTHING_YET if len(spans) == 1 else ""), source
        self._blocks, self.has_more = blocks, len(spans) > most
        return {start: told for start, (told, _) in blocks.items()}


class StoryBox:
    def __init__(self) -> None:
        self._blocks, self._widgets = StoryBlocks(), dict[int, w.HTML]()
        self._most: int = BLOCKS_AT_ONCE
        self._view: tuple[View, Sequence[Record], int] | None = None
        self._more = box_class(w.Button(description="Show earlier rounds"), "wb-quiet")
        self._more.on_click(lambda _: self._show_more())
        self._lines = column(classes="wb-story-lines")
        # The outer box is laid out from the bottom up, which keeps it scrolled to the latest line.
        story = column(self._lines, self._more, classes="wb-story")
        self.box = column(html(book_style(), "wb-style"), story, classes="wb-story-box")

    def show(self, view: View, story: Sequence[Record], last_step: int) -> None:
        """Draw as much of a view's story as may be seen. `last_step` is how far the fight itself has got."""
        self._view = view, story, last_step
        blocks = self._blocks.draw(view, story, view.feedback, last_step, self._most)
        self._widgets = {start: self._widgets.get(start) or html() for start in blocks}
        for start, told in blocks.items():
            self._widgets[start].value = told
        fill(self._lines, self._widgets.values())
        self._more.layout.display = None if self._blocks.has_more else "none"

    def _show_more(self) -> None:
        self._most += BLOCKS_AT_ONCE
        if self._view:
            self.show(*self._view)


def _block_starts(story: Sequence[Record]) -> list[int]:
    """Return where each block begins. A block does not end between an event and the rolls that it shows."""
    starts = [0]
    for usual in range(BLOCK_LINES, len(story), BLOCK_LINES):
        nearby = range(usual, min(usual + BLOCK_LINES, len(story)))
        starts += [at for at in nearby if story[at - 1]["kind"] not in ("roll", "choice")][:1]
    return starts


def _notes_by_block(
    view: View, feedback: Sequence[Record], last_step: int, later_blocks: list[tuple[int, int]]
) -> dict[int, list[Record]]:
    notes: dict[int, list[Record]] = {}
    for note in feedback:
        # A note on a step that has been undone stays in sight, at the end.
        if note["kind"] == "note" and (step := min(note["step"], last_step)) <= view.steps:
            placed = {**note, "step": step, "round": min(note["round"], view.round)}
            notes.setdefault(bisect_right(later_blocks, _moment(placed)), []).append(placed)
    return notes


def _moment(line: Record) -> tuple[int, int]:
    return line["round"], line["step"]


def _glossary(view: View) -> dict[str, dict[str, Any]]:
    """Describe each rule, and each row with a text that the story names as its rule."""
    rules, named = view.rules, {line.get("rule") for line in view.lines}
    found = {name: {**dict(each), "standing": standing_of(rules, name)} for name, each in rules.game.glossary.items()}
    for row in (row for table in tables_of(type(rules)) for row in getattr(rules, table) if row.name in named):
        if text := row_text(row).removesuffix("."):
            found.setdefault(row.name, {"name": row.name, "meaning": text, "standing": row.standing})
    return found


def _is_told(line: Record) -> bool:
    if line["kind"] == "choice":  # An open choice shows in what follows, and a secret one may not.
        return AUDIENCE in line
    return line["kind"] == "note" or (line["kind"] not in ("round", "scene") and bool(line["text"]))


def _last_round_told(story: Sequence[Record], before: int) -> int:
    return next((story[at]["round"] for at in reversed(range(before)) if _is_told(story[at])), 0)


def _lines(story: Sequence[Record], notes: list[Record], glossary: dict[str, dict[str, Any]]) -> list[Record]:
    lines: list[Record] = []
    for line in filter(_is_told, sorted([*story, *notes], key=_moment)):
        # An event shows the dice of its own action. Any other roll keeps a line of its own, which names who rolled.
        rolls: list[Record] = []
        while line["kind"] == "event" and line["topic"] not in NEVER_ROLLED and lines and _is_roll_for(lines[-1], line):
            rolls.insert(0, lines.pop())
        blank = {"reason": "", "side": None, "text": "", "player": "", "is_secret": AUDIENCE in line}
        lines.append({**blank, **line, "rolls": rolls, "rule": glossary.get(line.get("rule", ""))})
    return lines


def _is_roll_for(line: Record, event: Record) -> bool:
    is_same_action = all(line.get(name) == event[name] for name in ("round", ACTION))
    return line["kind"] == "roll" and not line["rule"] and is_same_action and line.get(AUDIENCE) == event.get(AUDIENCE)
