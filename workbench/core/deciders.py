"""Defines `Decider`, for those who choose and roll without being fighters: the game master, and a side as a group."""

import dis
from collections.abc import Iterable
from functools import lru_cache
from types import CodeType, FunctionType

from workbench.core.code import source
from workbench.core.fighter import Fighter

GAME_MASTER = "Game master"
GAME_MASTERS_SIDE = 1  # so that their enemies are the party
TACTIC_RULE = "game_master_tactic"  # the rule that names their tactic, in a game that declares it
GAME_MASTERS_SCRIPT = "(the game master)"  # the key in `scripts` that marks a tactic that is data as theirs
# Fighters' seats count up from 0, and -1 is nobody's. The sides' seats count down.
GAME_MASTERS_SEAT, FIRST_SIDES_SEAT = -2, -3
_SETTING_BY_NAME = {"setattr", "vars", "__dict__", "__setattr__"}


class Decider(Fighter):
    """It has a name, a side, a seat and a tactic, but no sheet, and it is never among `table.fighters`."""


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
