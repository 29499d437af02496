"""Checks a game's declaration of its secrets, since a misspelt name would leave the real one in plain sight."""

import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from types import FunctionType
from typing import Any

from workbench.core.code import source
from workbench.core.code.walk import reachable
from workbench.core.errors import BadInput, NoEffect, match, quoted, unknown
from workbench.core.fighter import Fighter, Scene, fields_by_name
from workbench.core.pieces.secrecy import AUDIENCES


def checked_secrets(given: Any) -> dict[str, str]:
    """Returns each secret's audience by its name, or raises BadInput."""
    if not isinstance(given, Mapping) or not all(isinstance(name, str) and name for name in given):
        raise BadInput(f'secrets is {quoted(given)}, but must give each name an audience, as in {{"hand": "holder"}}.')
    if public := sorted(given.keys() & fields_by_name(Fighter).keys()):
        raise BadInput(f"A fighter's {public[0]} is known to all, so nothing of that name can be a secret.")
    return {name: match(f"audience for {name} called", audience, AUDIENCES) for name, audience in given.items()}


def warn_of_unknown_secrets(secrets: Iterable[str], module: str, code: Iterable[Any]) -> None:
    """Warns of each name that is neither a field nor a word in the game's code or its module."""
    everything = [*code, *getattr(sys.modules.get(module), "__dict__", {}).values()]
    known = dict.fromkeys(_names_in(everything))
    for name in secrets:
        if name not in known:
            why = unknown("value, topic or event called", name, known)
            warnings.warn(NoEffect(f"The secret {name!r} may hide nothing. {why}"), stacklevel=4)


def _names_in(everything: list[Any]) -> Iterator[str]:
    for each in everything:
        if isinstance(each, str):
            yield each
        elif isinstance(each, type) and issubclass(each, Fighter | Scene) and each is not Scene:
            yield from fields_by_name(each)
    own = [each for each in everything if isinstance(each, FunctionType | type)]
    for function in reachable(*own):
        for code in source.nested(function.__code__):
            yield from (each for each in code.co_consts if isinstance(each, str))
