"""Turns identifiers into the words that players use, for sentences and charts. Tables keep the identifiers."""

import re
import textwrap
from typing import Any

from workbench.core.errors import folded
from workbench.core.fields import cell_text, label_for

GROUPS = {"all": "everyone's", "party": "the party's", "foes": "the foes'"}
FIGURES = {"down": "{} goes down", "out": "{} ends out", "left": "{} leaves"}
FIGURES |= {"idle": "{} is idle", "out_before_acting": "{} is out before acting"}


def spoken(name: str) -> str:
    """Turn an identifier into words, such as "speed up AP" for speed_up_ap."""
    return " ".join(
        label_for(word) if label_for(word)[1:].isupper() else word for word in name.replace("_", " ").split()
    )


def whose(who: str) -> str:
    return GROUPS.get(who, f"{who}'s")


def value_words(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    text = "none" if value is None else str(cell_text(value))
    return textwrap.shorten(spoken(text), 60, placeholder="…")


def setting_words(name: str, value: Any) -> str:
    """Describe a setting, such as "attack cost 3" or "damage types ‘one’". `name` is in words already."""
    is_word = isinstance(value, str) and not re.match(r"-?\d*d[\dF%]|-?\d", value)
    return f"{name} ‘{value_words(value)}’" if is_word else f"{name} {value_words(value)}"


def rule_words(name: str, value: Any) -> str:
    """Describe a rule and its value. A switch that is on needs only its name, such as "margin adds damage"."""
    return spoken(name) if value is True else setting_words(spoken(name), value)


def label_words(label: str) -> str:
    """Turn a label of rules, which logs keep as "damage_types=one, weapons edited", into words."""

    def part(text: str) -> str:
        if found := re.fullmatch(r"([a-z]\w*)=(.+)", text):
            return rule_words(found[1], {"yes": True, "no": False}.get(found[2], found[2]))
        return spoken(text) if re.fullmatch(r"[a-z0-9]+(_[a-z0-9]+)+( edited)?", text) else text

    return ", ".join(map(part, label.split(", ")))


def measure_words(name: str) -> str:
    """Turn a measure's name into words, such as "slots left" for slots_left or "Wizard goes down" for Wizard.down."""
    if not (found := re.fullmatch(r"(.+)\.([^\W\d].*)", name)):
        return spoken(name)
    who, figure = found[1], spoken(found[2])
    if folded(figure) in FIGURES:
        return FIGURES[folded(figure)].format(who)
    verb, _, unit = figure.partition(" ")
    return f"{who}'s {unit or 'damage'} {verb}" if verb in ("dealt", "taken") else f"{who}'s {figure}"
