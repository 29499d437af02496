"""Splits a book's HTML at its headings, and finds the section that explains each rule."""

import re
from dataclasses import dataclass, field
from itertools import count

from markupsafe import Markup

from workbench.analysis.book.blocks import slug

HEADING = re.compile(r"<h([1-6])>(.*?)</h\1>", re.DOTALL)
MARK = re.compile(r"<!--(uses|about):([^>]*)-->")
SUMMARY = "summary"


@dataclass(eq=False)
class Section:
    """A heading and the text up to the next one. The text before the first heading has level 0."""

    level: int
    title: Markup
    anchor: str
    body: str
    uses: list[str] = field(default_factory=list)  # the slugs of the rules that it fills in
    about: list[str] = field(default_factory=list)  # and of those that it says it explains
    in_summary: bool = False


def split(html: str) -> list[Section]:
    """Return the sections in order. The first is the opening: the text before any heading but the book's title."""
    first, *parts = HEADING.split(html)
    found = [(0, "", first), *zip(map(int, parts[::3]), parts[1::3], parts[2::3], strict=True)]
    if found[1:] and found[1][0] == 1 and not MARK.sub("", first).strip():
        found = [(0, found[1][1], first + found[1][2]), *found[2:]]
    sections: list[Section] = []
    anchors: set[str] = set()
    in_summary = False
    for level, heading, body in found:
        title, marks = Markup(MARK.sub("", heading).strip()), MARK.findall(heading + body)
        name = f"book-{slug(title.striptags()) if level else 'opening'}"
        anchor = next(each for n in count(1) if (each := name if n == 1 else f"{name}-{n}") not in anchors)
        anchors.add(anchor)
        in_summary = name == f"book-{SUMMARY}" or (in_summary and level > 2)
        uses, about = ([name for kind, name in marks if kind == wanted] for wanted in ("uses", "about"))
        sections.append(Section(level and max(level, 2), title, anchor, MARK.sub("", body), uses, about, in_summary))
    return sections


def homes(sections: list[Section]) -> dict[str, Section]:
    """Map each rule's slug to the first section that is `about` it, or else that uses it.

    The opening and the summary only touch on rules, so they count last.
    """
    ordered = sorted(sections, key=lambda each: each.level == 0 or each.in_summary)[::-1]
    used = {name: each for each in ordered for name in each.uses}
    return used | {name: each for each in ordered for name in each.about}
