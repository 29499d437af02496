"""What every panel shares: the style, errors shown in place, a static twin, and a clean end."""

import base64
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, ClassVar
from weakref import WeakSet

import ipywidgets as w
from markupsafe import Markup, escape

from workbench.analysis.display import pages
from workbench.core.errors import BadInput, RuleError

_by_cell: dict[str, list["Panel"]] = defaultdict(list)


def render(template: str, /, **values: Any) -> Markup:
    return pages.render(template, "workbench.widgets", **values)


class Panel(w.VBox):
    _open: ClassVar[WeakSet["Panel"]] = WeakSet()

    def __init__(self) -> None:
        self._style = box_class(w.HTML(f"<style>{render('style.css')}</style>"), "wb-style")
        self._message = html()
        self._lock = threading.RLock()
        super().__init__([self._style, self._message])
        self.add_class("wb")
        self._open.add(self)
        _close_when_rerun(self)

    def _attempt(self, action: Callable[[], object]) -> None:
        """Run a callback. ipywidgets would hide an exception, so it is shown here."""
        with self._lock:
            try:
                self._say("")
                action()
            except (BadInput, RuleError) as error:
                self._say(str(error), "error")
            except Exception as error:
                self._say(f"That went wrong. {type(error).__name__}: {error}", "error")

    def _say(self, text: str, tone: str = "good") -> None:
        self._message.value = notice(text, tone)

    def _button(self, label: str, action: Callable[[], object], *classes: str, tip: str = "") -> w.Button:
        button = box_class(w.Button(description=label, tooltip=tip), *classes)
        button.on_click(lambda _: self._attempt(action))
        return button

    def _watch(self, widget: Any, action: Callable[[], object]) -> Any:
        widget.observe(lambda _: self._attempt(action), "value")
        return widget

    def _files_changed(self) -> None:
        """A character or variant was saved by some panel."""

    def _announce_files(self) -> None:
        for panel in list(self._open):
            panel._files_changed()

    def _static(self) -> tuple[str, list[str], list[list[Any]]]:
        """A caption, header and rows: what shows without a kernel, and what nbval compares."""
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        caption, header, rows = self._static()
        text = "\n".join([caption, *(" | ".join(map(str, row)) for row in rows)])
        page = render("static.html", caption=caption, table=pages.render("table.html", header=header, rows=rows))
        return {**super()._repr_mimebundle_(**options), "text/plain": text, "text/html": str(page)}

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def close(self) -> None:
        if self in self._open:
            self._open.discard(self)
            dispose(*self.children, self.layout)
        super().close()


def dispose(*widgets: Any) -> None:
    """Close widgets and all that they own. ipywidgets leaves children, layouts, styles and observers alive."""
    for widget in widgets:
        if not isinstance(widget, Panel):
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
    """Text is escaped unless it is already Markup."""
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
    """Typed text as an int if it is one. If not, it goes on as it is, to be refused with the reason."""
    with suppress(ValueError):
        return int(text.replace("−", "-"))
    return text


class _Cells:
    """Knows which notebook cell is running, and closes the panels that its last run made."""

    running: str | None = None

    @classmethod
    def starts(cls, info: Any) -> None:
        cls.running = info.cell_id
        for panel in _by_cell.pop(info.cell_id, []):
            panel.close()

    @classmethod
    def ends(cls, result: Any) -> None:
        cls.running = None


def _close_when_rerun(panel: Panel) -> None:
    shell = sys.modules["IPython"].get_ipython()
    if not hasattr(shell, "kernel"):
        return
    if _Cells.starts not in shell.events.callbacks["pre_run_cell"]:
        shell.events.register("pre_run_cell", _Cells.starts)
        shell.events.register("post_run_cell", _Cells.ends)
        _Cells.running = shell.get_parent().get("metadata", {}).get("cellId")
    if _Cells.running:
        _by_cell[_Cells.running].append(panel)
