"""Turns the events that a game reports into sentences."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import lru_cache
from string import Formatter
from typing import Any, TypeAlias

from workbench.core.errors import folded

Total: TypeAlias = tuple[int, int] | int | None  # a bonus and a roll, or a plain number


def named(value: Any) -> Any:
    """Return the name of a fighter or a piece of gear. Numbers and text are returned unchanged."""
    if value is None or isinstance(value, int | float | str):
        return value
    return value.item() if hasattr(value, "item") else getattr(value, "name", None) or str(value)


def sentence(story: str, values: Mapping[str, Any]) -> str:
    return "".join(part.format_map(values) for part, needs in _parts(story) if not needs or any(map(values.get, needs)))


@lru_cache(maxsize=1024)
def _parts(story: str) -> list[tuple[str, list[str]]]:
    return [
        (part, [name for _, name, _, _ in Formatter().parse(part) if name] if at % 2 else [])
        for at, part in enumerate(re.split(r"\[([^\[\]]*\{[^\[\]]*)\]", story))
    ]


class Narrator(ABC):
    """Gives a table the standard sentences for an attack and for damage, with their arithmetic spelled out."""

    @abstractmethod
    def tell(self, event: str, who: Any, story: str, /, **numbers: Any) -> None: ...

    def tell_attack(
        self, who: Any, target: Any, hit: bool, total: Total = None, against: Total = None, /, **numbers: Any
    ) -> None:
        caught = numbers.pop("caught", "")
        whom = (f"the {_literal(caught)} " if caught else "") + "{target}"
        whom = f" {whom}" if target is not None else ""
        whom += " with {weapon}" if numbers.get("weapon") is not None else ""
        sums = {
            **_added(total, "total", "bonus", "roll"),
            **_added(against, "against", "defence_bonus", "defence_roll"),
        }
        if total is None:
            story = f"{{who}} {'hits' if hit else 'misses'}{whom}" + (", critically" if numbers.get("critical") else "")
        else:
            is_opposed = isinstance(against, tuple)
            if is_opposed:
                sums["lead"] = sums["total"] - sums["against"]
            mark = "" if against is None else " against {against}" if is_opposed else " needing {against}"
            blow = "a critical" if numbers.get("critical") else "hit" if is_opposed else "a hit"
            parts = ["{bonus}{roll:+}" if "roll" in sums else "{total}", "{defence_bonus}{defence_roll:+}"]
            working = f" ({' against '.join(parts[: 1 + is_opposed])})" if "roll" in sums or is_opposed else ""
            blow += " by {lead}" if sums.get("lead", -1) >= 0 else ""
            story = f"{{who}} attacks{whom}: {{total}}{mark}, {blow if hit else 'a miss'}"
            story += working
        self.tell("attack", who, story, **{"target": target, **sums, "hit": hit, **numbers})

    def tell_damage(
        self, who: Any, target: Any, dealt: int, stages: Mapping[str, int], taken: int, /, **numbers: Any
    ) -> None:
        unit = str(numbers.get("unit") or numbers.get("damage_type") or "damage")
        amount = "{dealt} " + _literal(unit.removesuffix("s") if dealt == 1 and not unit.endswith("ss") else unit)
        amount += " ({damage_type})" if numbers.get("unit") and numbers.get("damage_type") else ""
        amount += "".join(_literal(f", {number} {words}") for words, number in stages.items() if number)
        story = f"{amount}: {{target}} takes {{taken}}" if target is not None else f"{amount}: {{taken}} in all"
        if numbers.get("location") is not None:
            whose = "the" if target is None else "{target}'s"
            story = f"On {whose} {{location}}, {amount}: {{taken}}"
        columns = {folded(words): number for words, number in stages.items()}
        self.tell("damage", who, story, **{"target": target, "dealt": dealt, **columns, "taken": taken, **numbers})


def _added(value: Total, total: str, bonus: str, roll: str) -> dict[str, int]:
    if isinstance(value, tuple):
        if len(value) != 2:
            raise ValueError(f"an attack's {total} is a number or (bonus, roll), and this is {value}")
        return {bonus: value[0], roll: value[1], total: value[0] + value[1]}
    return {} if value is None else {total: value}


def _literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
