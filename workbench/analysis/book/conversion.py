"""Converts a rulebook's Markdown to a Jinja template of HTML, which a kit can fill in with no Markdown library.

The Markdown is converted before any value is filled in, so a value is never read as Markdown. Each tag ends up on the
line that it had in the Markdown file, so Jinja's line numbers are the designer's.
"""

import base64
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from html import unescape
from pathlib import Path
from urllib.parse import unquote

from workbench.analysis.book.blocks import slug
from workbench.analysis.book.sections import HEADING
from workbench.core.errors import BadInput, quoted, unknown
from workbench.core.files.encodings import decode
from workbench.core.files.text import about_file, read_bytes

MOST_MARKDOWN_BYTES = 2_000_000
MOST_PICTURE_BYTES = 2_000_000
MOST_CONVERTED_BYTES = 20_000_000
PICTURES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp", ".svg": "svg+xml"}
CONVERTED = "{# converted from Markdown #}"  # starts the file that a kit carries in place of the Markdown

# A `{% ... %}` alone on its line cuts the text into pieces, which are converted apart and joined once filled in.
SEAM, GAP = "<!--seam-->", "<!--gap-->"  # where two pieces meet, and a blank line at the edge of one
MORE_ROWS = "<table data-more><tbody>"  # starts rows that continue the table before them
BETWEEN = r"((?:<!--[^>]*-->)*<!--seam-->(?:<!--[^>]*-->)*)"

TAG = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}|(\{[{%#])", re.DOTALL)
STAND_IN = re.compile("\ue000(\\d+)\ue001")  # holds a tag's place while the Markdown is converted
SILENT_TAG = re.compile(r"\{#|\{\{\W*(book\.)?about\(")  # one that writes nothing
DISARMED_LINK = "harmful-link"  # what mistune puts in place of an address such as "javascript:..."
BLOCKS = "p|ul|ol|li|table|thead|tbody|tr|th|td|h[1-6]|blockquote|hr"
TABLE_RULE = re.compile(r"[\s|:]*-[\s|:-]*")


def template_in(file: Path) -> str:
    """Return the template for a Markdown file, or the file's own text if it has been converted already."""
    with about_file(file.name):
        data = read_bytes(file, MOST_CONVERTED_BYTES)
        if data.startswith(CONVERTED.encode()):
            return data.decode(errors="replace")
        if len(data) > MOST_MARKDOWN_BYTES:
            raise BadInput(f"it is larger than the limit of {MOST_MARKDOWN_BYTES / 1e6:g} MB.")
        text = decode(data, file.name)
        if not text.strip():
            raise BadInput("it is empty.")
        if "\0" in text:
            raise BadInput("it is not text. Save it as plain text, in UTF-8.")
    text = re.sub("[\ue000\ue001]", "", re.sub(r"\r\n?", "\n", text))
    # A word processor may put a no-break space after a heading's or a list's mark, where Markdown needs a plain one.
    template = _Conversion(file).template(re.sub(r"(?m)^( *(?:#+|[-*+]|\d+\.))\xa0", r"\1 ", text))
    if len(template.encode()) > MOST_CONVERTED_BYTES:
        raise BadInput(f"{file.name}: with its pictures it is over the limit of {MOST_CONVERTED_BYTES / 1e6:g} MB.")
    return template


def joined(html: str) -> str:
    """Join the paragraphs, lists and tables that a line of `{% ... %}` had cut in two, and drop the empty ones."""
    html = re.sub(rf"</tbody></table>{BETWEEN}{MORE_ROWS}", r"\1", html)
    html = re.sub(rf"</(ul|ol)>{BETWEEN}<\1[^>]*>", r"\2", html)
    html = re.sub(rf"</p>{BETWEEN}<p>", lambda found: found[0] if GAP in found[1] else f" {found[1]}", html)
    html = html.replace(SEAM, "").replace(GAP, "")
    return re.sub(r"<(p|li)>((?:\s|<!--[^>]*-->)*)</\1>", r"\2", html)


class _Conversion:
    def __init__(self, file: Path) -> None:
        import mistune  # only here, since a kit does not carry it

        self._file = file
        self._markdown = mistune.create_markdown(escape=True, plugins=["table", "strikethrough"])
        self._tags: list[tuple[str, int]] = []  # each with its line
        self._table_head: list[str] = []  # the first two lines of the latest table
        self._text = ""
        self._read_to, self._line = 0, 1

    def template(self, text: str) -> str:
        self._text = text
        html = "".join(self._pieces(TAG.sub(self._stand_in, text)))
        html = re.sub(rf"(</?(?:{BLOCKS})\b[^>]*>)\s*\n\s*", r"\1", html)
        headings = [self._anchor_of(title) for _, title in HEADING.findall(html)]
        html = re.sub(r'(?<=href="#)[^"]*', lambda found: self._linked(found[0], headings), html)
        html = html.replace("\n", "&#10;").replace("{", "&#123;")
        self._line = 1
        template = CONVERTED + STAND_IN.sub(self._restored, html)
        kept = set(map(int, STAND_IN.findall(re.sub("<[^>]*>", "", html))))
        for number, (tag, line) in enumerate(self._tags):
            if number not in kept and not tag.startswith("{#"):
                raise self._fault(line, f"{tag} is in a link's address, a picture or a cell too many. Move it out.")
        return template

    def _fault(self, line: int, message: str) -> BadInput:
        return BadInput(f"{self._file.name}, line {line}: {message}")

    def _line_of(self, words: str) -> int:
        return self._text.count("\n", 0, max(0, self._text.find(words))) + 1

    def _anchor_of(self, title: str) -> str:
        """Return the name by which a link reaches a heading, with a * for whatever its tags fill in."""
        first, *rest = STAND_IN.split(unescape(re.sub("<[^>]*>", "", title)))
        parts = [first]
        for number, text in zip(rest[::2], rest[1::2], strict=True):
            if SILENT_TAG.match(self._tags[int(number)][0]):
                parts[-1] += text
            else:
                parts.append(text)
        return "*".join(map(slug, parts))

    def _linked(self, address: str, headings: list[str]) -> str:
        """Return the anchor for a link within the book. Headings that share a name are numbered from the second."""
        written = unquote(unescape(address))
        name = slug(written)
        if address == DISARMED_LINK or STAND_IN.search(written):  # A tag in an address is refused later.
            return address
        if not any(fnmatchcase(each, heading) for each in (name, re.sub(r"-\d+$", "", name)) for heading in headings):
            raise self._fault(self._line_of(f"#{written})"), str(unknown("heading to link to called", name, headings)))
        return f"book-{name}"

    def _stand_in(self, found: re.Match[str]) -> str:
        self._line += self._text.count("\n", self._read_to, found.start())
        self._read_to = found.start()
        opening = found[0][:2]
        if found[1] or (opening != "{#" and opening in re.sub(r"\"[^\"\n]*\"|'[^'\n]*'", "", found[0][2:])):
            raise self._fault(self._line, f"this {opening} is never closed.")
        self._tags.append((found[0], self._line))
        return f"\ue000{len(self._tags) - 1}\ue001"

    def _restored(self, found: re.Match[str]) -> str:
        tag, line = self._tags[int(found[1])]
        newlines = max(0, line - self._line)
        self._line += newlines + tag.count("\n")
        return ("{#" + "\n" * newlines + "#}" if newlines else "") + tag

    def _pieces(self, text: str) -> Iterator[str]:
        lines: list[str] = []
        for line in text.split("\n"):
            tags = [self._tags[int(number)][0] for number in STAND_IN.findall(line)]
            if tags and not STAND_IN.sub("", line).strip() and not any(tag.startswith("{{") for tag in tags):
                yield self._piece(lines) + SEAM + line.strip()
                lines = []
            else:
                lines.append(line)
        yield self._piece(lines)

    def _piece(self, lines: list[str]) -> str:
        if not "".join(lines).strip():
            return GAP if lines else ""
        heads = [at for at, line in enumerate(lines[1:]) if "|" in line and TABLE_RULE.fullmatch(line)]
        continues = bool(self._table_head) and lines[0].lstrip().startswith("|") and 0 not in heads
        html = str(self._markdown("\n".join([*(self._table_head if continues else []), *lines, ""]))).strip()
        if continues:
            html = re.sub(r"(?s)^<table>.*?<tbody>", MORE_ROWS, html, count=1)
        if heads:
            self._table_head = lines[heads[-1] : heads[-1] + 2]
        html = re.sub(r'(?<=<img src=")[^"]*', self._embedded, html)
        return f"{'' if lines[0].strip() else GAP}{html}{'' if lines[-1].strip() else GAP}"

    def _embedded(self, found: re.Match[str]) -> str:
        """Return a picture's content as an address, so that the book needs no other file."""
        name = unquote(unescape(found[0]))
        picture = self._file.parent / name
        line = self._line_of(name)
        if "//" in name or picture.suffix.lower() not in PICTURES:
            kinds = ", ".join(PICTURES)
            raise self._fault(line, f"the picture {quoted(name)} must be a file near the book, ending in {kinds}.")
        with about_file(f"{self._file.name}, line {line}: {name}"):
            content = base64.b64encode(read_bytes(picture, MOST_PICTURE_BYTES)).decode()
        return f"data:image/{PICTURES[picture.suffix.lower()]};base64,{content}"
