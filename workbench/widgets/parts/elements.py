"""Helpers that make small widgets and bits of HTML, and that close widgets completely."""

import base64
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import ipywidgets as w
from markupsafe import Markup, escape

from workbench.analysis.display import pages


def render(template: str, /, **values: Any) -> Markup:
    return pages.render(template, "workbench.widgets", **values)


def dispose(*widgets: Any) -> None:
    """Close widgets and all that they own. ipywidgets leaves children, layouts, styles and observers alive."""
    for widget in widgets:
        if "wb" not in getattr(widget, "_dom_classes", ()):  # a panel closes its own
            parts = (getattr(widget, name, None) for name in ("layout", "style"))
            dispose(*getattr(widget, "children", ()), *(part for part in parts if isinstance(part, w.Widget)))
            widget.unobserve_all()
        widget.close()


def fill(box: w.Box, children: Iterable[Any]) -> None:
    """Give a box new children, and close those that it loses."""
    before, box.children = box.children, tuple(children)
    dispose(*(child for child in before if child not in box.children))


def box_class(widget: Any, *classes: str) -> Any:
    widget._dom_classes = (*widget._dom_classes, *classes)
    return widget


def row(*children: Any, classes: str = "") -> w.HBox:
    return w.HBox(children, _dom_classes=("wb-row", *classes.split()))


def column(*children: Any, classes: str = "") -> w.VBox:
    return w.VBox(children, _dom_classes=("wb-column", *classes.split()))


def html(text: str = "", classes: str = "") -> w.HTML:
    """Make an HTML widget. The text is escaped unless it is already Markup."""
    return w.HTML(str(escape(text)), _dom_classes=tuple(classes.split()))


def text_box(placeholder: str, value: str = "", classes: str = "") -> w.Text:
    return w.Text(value, placeholder=placeholder, _dom_classes=tuple(classes.split()))


def notice(text: str, tone: str) -> Markup:
    role = "alert" if tone == "error" else "status"
    return Markup('<div class="wb-notice wb-{}" role="{}">{}</div>').format(tone, role, text) if text else Markup()


def download(label: str, filename: str, content: bytes, kind: str) -> Markup:
    link = Markup('<a class="wb-link" download="{}" href="data:{};base64,{}">{}</a>')
    return link.format(filename, kind, base64.b64encode(content).decode(), label)


def as_number(text: str) -> int | str:
    """Return typed text as an int if it is one. Other text is returned as it is, for validation to refuse."""
    with suppress(ValueError):
        return int(text.replace("−", "-"))
    return text
