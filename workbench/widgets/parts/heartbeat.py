"""Shows a warning on a page whose kernel has stopped.

A stopped kernel cannot send anything. So the style sheet reveals the warning after a delay, and a live kernel keeps
replacing the element, which restarts the delay.
"""

import itertools
import threading
import time
from typing import Any

from markupsafe import Markup

from workbench.widgets.parts.elements import html

BEAT = 2.0  # seconds; style.css waits for four of them
WARNING = Markup(
    '<div class="wb-silence" role="alert" data-beat="{}"><b>This page has lost touch with the workbench.</b>'
    " Every step until now is in the log. Reload the page and resume; if it will not load, start the workbench again."
    "</div>"
)


def pulse() -> Any:
    widget = html(WARNING.format(0), "wb-pulse")

    def beat() -> None:
        for count in itertools.count(1):
            time.sleep(BEAT)
            if not widget.comm:
                return
            widget.value = WARNING.format(count)

    try:
        threading.Thread(target=beat, name="workbench-pulse", daemon=True).start()
    except RuntimeError:  # in a browser, which has no threads and no server to lose
        widget.value = ""
    return widget
