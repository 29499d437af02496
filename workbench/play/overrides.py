"""What each kind of override does to the table when its moment comes."""

from typing import TYPE_CHECKING, Any

from workbench.core.errors import folded, match
from workbench.core.fighter import condition, fields_by_name, settable
from workbench.core.files import variants
from workbench.core.lineup import Entrant, seated
from workbench.core.model import plain
from workbench.core.rules import Rules
from workbench.play.entries import Override

if TYPE_CHECKING:
    from workbench.play.stepped_table import SteppedTable

AT_ONCE = ("modifier", "end")  # the rest wait for a pause between actions, or they would break checks already made


def apply(table: "SteppedTable", override: Override) -> None:
    details, state = override.details, table.state
    fighter: Any = None if override.seat is None or override.topic == "add" else table.fighters[override.seat]
    match match_topic(override.topic):
        case "modifier":
            state.modifiers += (override,)
        case "set":
            setattr(fighter, match("value", details["name"], settable(fighter)), details["value"])
        case "action":
            if spends := table._book.game.spends:
                setattr(fighter, spends, max(0, getattr(fighter, spends) - details["cost"]))
            state.turns_owed += (fighter.seat,) * details["turns"]
        case "add":
            entrant = entrant_from(state.rules, details)
            newcomer = seated(table._book, state.rules, entrant, len(table.fighters))
            state.entrants += (entrant,)
            table.fighters.append(newcomer)
            table.order.append(newcomer)
        case "remove":
            fighter.left = True
        case "side":
            fighter.side, fighter.left = details["side"], False
        case "rules":
            _change_rules(table, changed_rules(state.rules, details))
        case "end":
            table.end("called", details["winner"])


def match_topic(topic: str) -> str:
    return match("override", topic, ("modifier", "set", "action", "add", "remove", "side", "rules", "end"))


def fits(modifier: Override, topic: str) -> bool:
    return not modifier.details["roll"] or folded(modifier.details["roll"]) == folded(topic)


def subject(table: "SteppedTable", override: Override) -> tuple[str | None, int | None]:
    """The name and side of the fighter that an override is about."""
    if override.topic == "add":
        return override.details["name"], override.details["side"]
    if override.seat is None or override.seat >= len(table.fighters):
        return None, None
    return table.fighters[override.seat].name, table.fighters[override.seat].side


def entrant_data(entrant: Entrant) -> dict[str, Any]:
    return {
        "name": entrant.name,
        "side": entrant.side,
        "sheet": plain(entrant.sheet),
        "condition": dict(entrant.condition),
    }


def entrant_from(rules: Rules, data: dict[str, Any]) -> Entrant:
    return Entrant(rules.game.character(**data["sheet"]), data["name"], data["side"], data["condition"])


def changed_rules(rules: Rules, details: dict[str, Any]) -> Rules:
    return rules.replace(**variants.from_content(details["changes"], rules)[2])


def _change_rules(table: "SteppedTable", rules: Rules) -> None:
    """Gear and derived numbers follow the new rules; wounds, and anything else that has happened, stay."""
    for fighter, entrant in zip(table.fighters, table.state.entrants, strict=True):
        before, after = (table._book.fighter(each, entrant.sheet) for each in (table.state.rules, rules))
        for name in fields_by_name(type(fighter)).keys() - condition(fighter).keys():
            if getattr(before, name) != getattr(after, name):
                setattr(fighter, name, getattr(after, name))
    table.state.rules = rules
    vars(table._rules).update(vars(rules))
