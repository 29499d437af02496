"""What a game hands to the screens: a fighter's card, remarks on a sheet, odds to show beside it, and hints."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

WHOLE_QUESTION = ""  # the key of the hint that is about a question, and not about one of its options


@dataclass(frozen=True)
class Card:
    """What the stepper shows of one fighter: a status, how hurt they are from 0 to 1, and any facts and tags."""

    status: str
    harm: float  # 0 is fresh and 1 is out; drawn as a bar unless there is a track
    facts: Mapping[str, int | str] = field(default_factory=dict)
    tags: Sequence[str] = ()
    track: Mapping[str, str] = field(default_factory=dict)  # a section's name and its boxes: "X" heavy, "/" light, "."


@dataclass(frozen=True)
class Budget:
    """Points spent on a sheet. Going over makes it illegal; leaving some gets a hint."""

    spent: int
    total: int
    unit: str = "points"


@dataclass(frozen=True)
class Remark:
    """One thing that a game's `review` says about a sheet: that it is illegal, or only a hint."""

    text: str
    weight: Literal["illegal", "hint"] = "illegal"


@dataclass(frozen=True)
class Chances:
    """A derived number that depends on dice: the odds of the fighter's `value` after `rule(rules, table, fighter)`."""

    rule: Callable[..., Any]
    value: str


@dataclass(frozen=True)
class Hint:
    """What the screens say beside a roll, or beside one option of a choice. It never affects play."""

    text: str = ""
    cost: str = ""  # such as "2 AP"
    barred: str = ""  # why an option cannot be chosen, which is shown only while it is not on offer
    adds: int | None = None  # what is added to a roll
    needs: int | None = None  # what the roll must reach, with that added
