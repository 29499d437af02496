"""Applies each kind of override to a fight."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from workbench.core.fighter import Fighter, condition, fields_by_name
from workbench.core.files import variants
from workbench.core.lineup import Entrant, seated
from workbench.core.pieces.counters import Clock
from workbench.core.pieces.piece import Piece
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules
from workbench.core.values import assign
from workbench.play.stepping.entrant_json import entrant_from
from workbench.play.stepping.entries import Override

TOPICS = ("modifier", "dice", "set", "action", "add", "remove", "side", "rules", "end")
# The others wait for a pause between actions, because they could break checks that the rules have already made.
AT_ONCE = ("modifier", "dice", "end")


@dataclass(frozen=True)
class OverrideState:
    """Holds the game master's changes that are still in force."""

    rules: Rules
    entrants: tuple[Entrant, ...]
    modifiers: tuple[Override, ...] = ()
    turns_owed: tuple[int, ...] = ()  # seats, once for each turn that a free action cost


def apply(override: Override, book: Rulebook, state: OverrideState, fighters: list[Any], scene: Any) -> OverrideState:
    """Apply an override to the fighters, and return the new state. The table handles "end" itself."""
    details = override.details
    if override.topic in ("modifier", "dice"):
        return replace(state, modifiers=(*state.modifiers, override))
    fighter: Any = None if override.seat is None or override.topic == "add" else fighters[override.seat]
    match override.topic:
        case "set" if "source" in details:
            piece, _, effect = details["name"].partition(".")
            effects = getattr(scene if fighter is None else fighter, piece)
            effects.set_from(effect, details["value"], fighters[details["source"]])
        case "set":
            assign(scene if fighter is None else fighter, details["name"], details["value"], book.game.places)
        case "action":
            if spends := book.game.spends:
                setattr(fighter, spends, max(0, getattr(fighter, spends) - details["cost"]))
            return replace(state, turns_owed=state.turns_owed + (fighter.seat,) * details["turns"])
        case "add":
            entrant = entrant_from(state.rules, details)
            fighters.append(seated(book, state.rules, entrant, len(fighters)))
            return replace(state, entrants=(*state.entrants, entrant))
        case "remove":
            fighter.left = True
        case "side":
            fighter.side, fighter.left, fighter.how_left = details["side"], False, ""
        case "rules":
            rules = changed_rules(state.rules, details)
            _refit(book, state, rules, fighters, scene)
            return replace(state, rules=rules)
    return state


def subject(override: Override, fighters: Mapping[int, Fighter]) -> tuple[str | None, int | None]:
    """Return the name and side of the fighter that an override is about. `fighters` are by seat."""
    if override.topic == "add":
        return override.details["name"], override.details["side"]
    if override.seat is None or override.seat not in fighters:
        return None, None
    return fighters[override.seat].name, fighters[override.seat].side


def changed_rules(rules: Rules, details: dict[str, Any]) -> Rules:
    return rules.replace(**variants.from_content(details["changes"], rules)[2])


def _refit(book: Rulebook, state: OverrideState, rules: Rules, fighters: list[Any], scene: Any) -> None:
    """Update the values that are derived from the rules, such as gear. Tracked values, such as wounds, are kept."""
    before, after = (_new_fighters(book, each, state.entrants) for each in (state.rules, rules))
    for holder, old, new in zip([*fighters, scene], before, after, strict=True):
        for name in fields_by_name(type(holder)).keys() - fields_by_name(Fighter).keys() if holder else ():
            was, now, held = getattr(old, name), getattr(new, name), getattr(holder, name)
            if isinstance(now, Clock) and was != now:
                setattr(holder, name, Clock(now.size, min(now.size, held.filled)))
            elif name not in condition(holder) and not isinstance(now, Piece) and was != now:
                setattr(holder, name, now)


def _new_fighters(book: Rulebook, rules: Rules, entrants: Sequence[Entrant]) -> list[Any]:
    fighters = [book.fighter(rules, entrant.sheet) for entrant in entrants]
    for seat, (fighter, entrant) in enumerate(zip(fighters, entrants, strict=True)):
        fighter.name, fighter.side, fighter.seat = entrant.name, entrant.side, seat
    return [*fighters, book.scene(rules, fighters)]
