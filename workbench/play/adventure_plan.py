"""Stores an adventure's whole plan in each part's log, so that any one log is enough to resume from."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from types import FunctionType
from typing import Any

from workbench.core.adventure import MOST_PARTS, Adventure, Members, rest_name
from workbench.core.code import source
from workbench.core.code.fingerprint import fingerprint
from workbench.core.code.per_function.name_lookup import outside
from workbench.core.code.per_function.tree_text import TreeText
from workbench.core.errors import BadInput, whole_number
from workbench.core.game import Game
from workbench.core.lineup import Challenge, Entrant, Lineup, Rest, as_entrant, function_of
from workbench.core.names import MOST_FIGHTERS
from workbench.core.rules import Rules
from workbench.logs.columns import Record
from workbench.play.setup import SavedFight
from workbench.play.stepping.entrant_json import entrant_data, entrant_from


class NeedsRest(BadInput):
    """Raised when a log needs a rest's function, which it names but cannot store."""


@dataclass(frozen=True)
class PartLink:
    """Places a fight in an adventure. `after` is the previous fight's id, and `handed` is its handover's digest."""

    id: str
    plan: dict[str, Any]
    part: int
    after: str = ""
    handed: str = ""

    def records(self) -> Iterator[Record]:
        parts = self.plan["parts"]
        yield {"kind": "setup", "topic": "adventure", "text": self.id}
        yield {"kind": "setup", "topic": "part", "text": f"{self.part + 1} of {len(parts)}"}
        if rest := parts[self.part].get("rest"):
            yield {"kind": "setup", "topic": "rest", "text": parts[self.part]["words"]}
        data = {"plan": self.plan, "part": self.part, "after": self.after, "handed": self.handed}
        yield {"kind": "setup", "topic": "plan", "text": rest or "scene", "data": data}


def plan_of(rules: Rules, adventure: Adventure) -> dict[str, Any]:
    def side(members: Members) -> list[Any]:
        alike = groupby(entrant_data(as_entrant(rules, each, 0)) for each in members)
        return [[len(list(copies)), data] for data, copies in alike]

    def rest(part: Rest) -> dict[str, Any]:
        function, more = function_of(part), {"challenge": True} if isinstance(part, Challenge) else {}
        is_games = _games_rests(rules.game).get(function.__name__) is function
        named = {"rest": function.__name__, "words": rest_name(part), "mark": _mark(function)}
        return {**named, "in_game": is_games, **more}

    parts = [{"foes": side(part)} if isinstance(part, tuple) else rest(part) for part in adventure.parts]
    return {"party": side(adventure.party), "parts": parts}


def saved_link(saved: SavedFight, donor: Adventure | None) -> tuple[PartLink, Adventure] | None:
    """Return a log's place in its adventure, and the adventure; or None for a fight on its own.

    Rest functions come from `donor` or the game. One that is in neither raises NeedsRest when it is played.
    """
    if donor is not None and not isinstance(donor, Adventure):
        raise BadInput("adventure= must be a wb.Adventure, which supplies the rests.")
    setup = {each["topic"].lower(): each for each in saved.records if each["kind"] == "setup"}
    if "adventure" not in setup:
        return None
    game = saved.rules.game
    try:
        data = setup["plan"]["data"]
        plan = data["plan"]
        parts = [
            _side(saved.rules, each["foes"]) if "foes" in each else _rest(game, each, at, donor)
            for at, each in enumerate(plan["parts"][: MOST_PARTS + 1])
        ]
        part = whole_number("its part", data["part"], 0, len(parts) - 1)
        link = PartLink(setup["adventure"]["text"], plan, part, data["after"], data["handed"])
        return link, Adventure(_side(saved.rules, plan["party"]), *parts)
    except BadInput:
        raise
    except (KeyError, TypeError, ValueError, AttributeError) as cause:
        raise BadInput(f"its plan of the adventure is damaged ({type(cause).__name__}: {cause}).") from None


def saved_lineup(saved: SavedFight, donor: Adventure | None = None) -> Lineup:
    """Return the lineup of a saved fight, scene or rest."""
    is_rest = any((each["kind"], each.get("topic", "").lower()) == ("setup", "rest") for each in saved.records)
    found = saved_link(saved, donor) if is_rest else None
    part = found[1].parts[found[0].part] if found else ()
    rest = None if isinstance(part, tuple) else part
    return Lineup(saved.rules, saved.sides, rest, scene_values=saved.scene_values, summons=saved.summons)


def _side(rules: Rules, counted: list[Any]) -> list[Any]:
    side: list[Any] = []
    for count, data in counted[: MOST_FIGHTERS + 1]:
        entrant = entrant_from(rules, data)
        is_plain = entrant == Entrant(entrant.sheet, entrant.sheet.name)
        side += [entrant.sheet if is_plain else entrant] * whole_number("a head count", count, 1, MOST_FIGHTERS)
    return side


def _rest(game: Game, part: dict[str, Any], at: int, donor: Adventure | None) -> Rest:
    function = _function(game, part, at, donor)
    return Challenge(function) if part.get("challenge") else function


def _function(game: Game, part: dict[str, Any], at: int, donor: Adventure | None) -> Callable[[Any, Any], Any]:
    name, words = part["rest"], part["words"]
    named = {
        place: function_of(each)
        for place, each in enumerate(donor.parts if donor else ())
        if not isinstance(each, tuple) and function_of(each).__name__ == name
    }
    if at in named or len(set(named.values())) == 1:
        return named.get(at, next(iter(named.values())))
    if part["in_game"] and (own := _games_rests(game).get(name)):
        return own
    known = [function_of(each) for each in (donor.parts if donor else ()) if not isinstance(each, tuple)]
    known = known or [*(_games_rests(game).values() if part["in_game"] else ())]
    renamed = {each for each in known if part.get("mark") and _mark(each) == part["mark"]}
    if len(renamed) == 1:
        return renamed.pop()

    gone = f" The game no longer has one called {name}." if part["in_game"] else ""

    def absent(rules: Any, table: Any) -> None:
        raise NeedsRest(
            f"The {words} is a Python function, which a log cannot hold.{gone}",
            remedy="Resume under wb.stepper(rules, adventure), or pass the adventure as adventure=.",
        )

    absent.__name__ = name
    return absent


def _games_rests(game: Game) -> dict[str, Callable[[Any, Any], Any]]:
    """Find the functions of (rules, table) in the game's own files. Reading a log never imports anything else."""
    spaces = {id(each.__globals__): each.__globals__ for each in game.functions.values()}
    return {
        name: found
        for space in reversed(spaces.values())
        for name, found in space.items()
        if isinstance(found, FunctionType)
        and source.is_designers(found)
        and list(inspect.signature(found).parameters)[1:] == ["table"]
    }


def _mark(rest: Callable[[Any, Any], Any]) -> str:
    """Return a fingerprint of a rest's own lines without its name, by which it is found after being renamed."""
    if isinstance(rest, FunctionType) and (tree := source.definition(rest)):
        return fingerprint(TreeText(tree, outside(rest), True).text, "t")
    return ""
