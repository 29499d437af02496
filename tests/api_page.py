"""Rewrites the entries of docs/api.md from the code: `python -m tests.api_page`.

An entry is a line that starts with "- **`NAME`**". The rest of that line is made from the signature and the first
paragraph of the docstring. Every other line of the page is left as it is. To list a new name, add such a line.
"""

import inspect
import re
from pathlib import Path

from pydantic import BaseModel

import workbench as wb
from workbench import core

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
ENTRY = re.compile(r"(?m)^- \*\*`(\w+)\.(\w+)`\*\*.*$")
OWNERS = {"wb": wb, "core": core, "Fight": wb.Fight, "Journey": wb.Journey, "Rules": core.Rules}
OWNERS["Character"] = core.Character
# A designer subclasses, catches or is handed these, and never calls them.
NOT_CALLED = (BaseModel, Exception, core.Fighter, core.Scene, core.Tactic, core.Table, core.Throw)


class Shown(str):
    __repr__ = str.__str__


def public_names():
    members = [
        f"{label}.{name}"
        for label, owner in OWNERS.items()
        if isinstance(owner, type)
        for name in dir(owner)
        if name[0] != "_" and not hasattr(BaseModel, name)
    ]
    only_in_core = [name for name in core.__all__ if name not in wb.__all__ and callable(getattr(core, name))]
    return [*(f"wb.{name}" for name in wb.__all__), *(f"core.{name}" for name in only_in_core), *members]


def signature(thing):
    """The arguments with their defaults, and without the annotations, which few designers would want to read."""
    if not callable(thing) or (isinstance(thing, type) and issubclass(thing, NOT_CALLED)):
        return ""
    arguments = [
        each.replace(annotation=each.empty, default=_default(each))
        for each in inspect.signature(thing).parameters.values()
        if each.name != "self" and each.name[0] != "_"
    ]
    return f"`{inspect.Signature(arguments)}`"


def _default(argument):
    value = argument.default
    if value is argument.empty:
        return value
    if type(value) is int:
        return Shown(f"{value:_}")
    return Shown("..." if value is ... or repr(value).startswith("<") else repr(value).replace("'", '"'))


def _entry(found):
    thing = getattr(OWNERS[found[1]], found[2])
    assert thing.__doc__, f"{found[1]}.{found[2]} needs a docstring"
    sentence = " ".join(thing.__doc__.split("\n\n")[0].split())
    return f"- **`{found[1]}.{found[2]}`**{signature(thing)}<br>{sentence}"


def rewritten():
    return ENTRY.sub(_entry, PAGE.read_text(encoding="utf-8"))


if __name__ == "__main__":
    PAGE.write_text(rewritten(), encoding="utf-8", newline="\n")
