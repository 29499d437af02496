"""Sorts classes into families, whose objects share one layout."""

from functools import lru_cache
from types import SimpleNamespace

from workbench.core.code import source
from workbench.core.dice.distribution import Dice
from workbench.core.fighter import Fighter, Scene, Tactic
from workbench.core.model import Model, Row
from workbench.core.sheet import Character

PLAIN_PARENTS = ("builtins.object", "abc.ABC", "typing.Generic", "typing.Protocol")


@lru_cache(maxsize=4096)
def family_of(cls: type) -> type:
    """Gives the class that heads a family. One family is all the classes that take nothing from a library."""
    if not source.is_designers_class(cls):
        return Tactic if issubclass(cls, Tactic) else object if cls is SimpleNamespace else cls
    for base in (Fighter, Scene, Tactic, Character):
        if issubclass(cls, base):
            return base
    if issubclass(cls, Model):
        top = Row if issubclass(cls, Row) else Model
        return next(each for each in cls.__mro__[::-1] if issubclass(each, top) and source.is_designers_class(each))
    others = (f"{each.__module__}.{each.__name__}" for each in cls.__mro__ if not source.is_designers_class(each))
    return object if all(each in PLAIN_PARENTS for each in others) else cls


def is_frozen_class(cls: type) -> bool:
    params = getattr(cls, "__dataclass_params__", None)
    return bool(params.frozen) if params else issubclass(cls, Model | Dice)
