"""Using panels without a browser."""

import time

import ipywidgets as w

from workbench.play import FIGHT_LOCK
from workbench.widgets.parts import debounce


def inside(widget, kind=w.Widget, css=None):
    found = [widget] if isinstance(widget, kind) and (css is None or css in widget._dom_classes) else []
    with FIGHT_LOCK:  # With guests, another thread may be half way through a redraw.
        return found + [each for child in getattr(widget, "children", ()) for each in inside(child, kind, css)]


def button(panel, label):
    """What "Next fight" goes on to say depends on who won, so it is found by those words alone."""
    labels = (label, "Next fight, with the survivors") if label == "Next fight" else (label,)
    return next(each for each in inside(panel, w.Button) if each.description in labels)


def field(panel, name, kind=w.Text):
    return inside(inside(panel, css=f"wb-field-{name}")[0], kind)[0]


def shown(panel):
    return " ".join(each.value for each in inside(panel, w.HTML) if "<style>" not in each.value)


def roll(panel, *typed, label="Enter the dice"):
    for box, text in zip(inside(panel, css="wb-dice"), typed, strict=True):
        box.value = text
    button(panel, label).click()


def pick(panel, label):
    """Choose from the first list or row of buttons that offers this."""
    next(each for each in inside(panel, w.Dropdown | w.ToggleButtons) if label in each._options_labels).label = label


def box(panel, placeholder):
    return next(each for each in inside(panel, w.Text) if each.placeholder.startswith(placeholder))


def press_enter(text_box):
    time.sleep(debounce.QUIET)
    text_box._handle_custom_msg({"event": "submit"}, [])
