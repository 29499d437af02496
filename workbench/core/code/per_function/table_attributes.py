"""Finds whether a game reads one of the table's attributes, or keeps a value of its own under that name."""

import dis
from collections.abc import Iterable
from functools import lru_cache
from types import CodeType, FunctionType

from workbench.core.code import source

_SETTING_BY_NAME = {"setattr", "vars", "__dict__", "__setattr__"}


def uses_tables_own(name: str, functions: Iterable[FunctionType]) -> bool:
    """Says whether these functions may read the table's attribute of this name, and never set one so named.

    A game may keep values of its own on the table. One that sets the name must find it as free as it always was.
    """
    uses = {use for function in functions for use in _uses(name, function.__code__)}
    return uses == {"read"}


@lru_cache(maxsize=8192)
def _uses(name: str, function: CodeType) -> frozenset[str]:
    uses = set()
    for code in source.nested(function):
        if name in code.co_consts and _SETTING_BY_NAME.intersection(code.co_names):
            uses.add("set")
        for step in dis.get_instructions(code) if name in code.co_names else ():
            if step.argval == name and step.opname in ("LOAD_ATTR", "LOAD_METHOD", "STORE_ATTR"):
                uses.add("set" if step.opname == "STORE_ATTR" else "read")
    return frozenset(uses)
