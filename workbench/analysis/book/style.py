"""The book's style, and the page that holds a book on its own."""

from functools import cache
from pathlib import Path

from markupsafe import Markup

from workbench.analysis.book.blocks import draw
from workbench.core.errors import BadInput
from workbench.core.files.folders import locate
from workbench.core.files.text import PathLike, write_whole

# The class is repeated to outweigh the styles that Jupyter gives to every table, heading and paragraph.
SCOPE = ".wb-book.wb-book.wb-book"


@cache
def book_style() -> Markup:
    """Return the `<style>` element that a book and its passages need. It follows Jupyter's theme, if there is one."""
    css = (Path(__file__).parent / "templates" / "book.css").read_text(encoding="utf-8")
    return Markup(f"<style>{css.replace('&', SCOPE)}</style>")


def whole_page(title: str, body: Markup) -> str:
    return str(draw("page", title=title, style=book_style(), body=body))


def write_page(path: PathLike, title: str, body: Markup) -> Path:
    file = locate(path)
    if file.suffix.lower() not in (".html", ".htm"):
        raise BadInput(f"The book is a web page, so {file.name} must end in .html. Print it to make a PDF.")
    try:
        write_whole(file, whole_page(title, body).encode(errors="replace"))
    except OSError as cause:
        raise BadInput(f"{file} cannot be written ({cause.strerror}).") from None
    return file
