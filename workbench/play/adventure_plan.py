"""Stores an adventure's whole plan in each part's log, so that any one log is enough to resume from."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from types import FunctionType
from typing import Any, TypeAlias

from workbench.core.adventure import MOST_PARTS, Adventure, Members, foes_of, rest_name
from workbench.core.building.level_up import LevelUp, level_up
from workbench.core.code import source
from workbench.core.code.fingerprint import fingerprint
from workbench.core.code.house_rules import suits_a_part
from workbench.core.code.per_function.name_lookup import outside
from workbench.core.code.per_function.tree_text import TreeText
from workbench.core.encounters.prepared import declared_encounters
from workbench.core.errors import BadInput, RuleError, whole_number
from workbench.core.game import Game
from workbench.core.lineup import Challenge, Entrant, Lineup, Rest, as_entrant, function_of, scene_function
from workbench.core.names import MOST_FIGHTERS
from workbench.core.rules import Rules, game_code_of
from workbench.logs.columns import Record
from workbench.play.setup import SavedFight
from workbench.play.stepping.entrant_json import entrant_data, entrant_from

Function: TypeAlias = Callable[[Any, Any], Any]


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
        if name := self.plan.get("name"):
            yield {"kind": "setup", "topic": "adventure name", "text": name}
        if rest := (part := parts[self.part]).get("rest"):
            yield {"kind": "setup", "topic": "challenge" if part.get("challenge") else "rest", "text": part["words"]}
        data = {"plan": self.plan, "part": self.part, "after": self.after, "handed": self.handed}
        yield {"kind": "setup", "topic": "plan", "text": rest or "scene", "data": data}


def plan_of(rules: Rules, adventure: Adventure) -> dict[str, Any]:
    def side(members: Members) -> list[Any]:
        alike = groupby(entrant_data(as_entrant(rules, each, 0)) for each in members)
        return [[len(list(copies)), data] for data, copies in alike]

    def named(function: Function, words: str) -> dict[str, Any]:
        is_games = _is_games(rules.game, function)
        return {"rest": function.__name__, "words": words, "mark": _mark(function), "in_game": is_games}

    def rest(part: Rest) -> dict[str, Any]:
        found = named(function_of(part), rest_name(part))
        if isinstance(part, Challenge):
            found |= {"challenge": True, "opponents": side(foes_of(part))}
            found |= {"scene": named(part.scene, f"scene of the {rest_name(part)}")} if part.scene else {}
        elif isinstance(part, LevelUp):
            found["level_up"] = "alone" if part.rest is level_up else "after the rest"
        return found

    parts = [{"foes": side(part)} if isinstance(part, tuple) else rest(part) for part in adventure.parts]
    return {"party": side(adventure.party), "parts": parts} | ({"name": adventure.name} if adventure.name else {})


def saved_link(saved: SavedFight, donor: Adventure | None) -> tuple[PartLink, Adventure] | None:
    """Return a log's place in its adventure, and the adventure; or None for a fight on its own.

    Rest functions come from `donor` or the game. One that is in neither raises NeedsRest when it is played.
    """
    if donor is not None and not isinstance(donor, Adventure):
        raise BadInput("adventure= must be a wb.Adventure, which supplies the rests.")
    setup = {each["topic"].lower(): each for each in saved.records if each["kind"] == "setup"}
    if "adventure" not in setup:
        return None
    try:
        data = setup["plan"]["data"]
        plan = data["plan"]
        name = plan.get("name", "")
        donor = donor or _games_adventure(saved.rules.game, plan)
        parts = [
            _side(saved.rules, each["foes"]) if "foes" in each else _rest(saved.rules, each, at, donor)
            for at, each in enumerate(plan["parts"][: MOST_PARTS + 1])
        ]
        part = whole_number("its part", data["part"], 0, len(parts) - 1)
        link = PartLink(setup["adventure"]["text"], plan, part, data["after"], data["handed"])
        return link, Adventure(_side(saved.rules, plan["party"]), *parts, name=name)
    except BadInput:
        raise
    except (KeyError, TypeError, ValueError, AttributeError) as cause:
        raise BadInput(f"its plan of the adventure is damaged ({type(cause).__name__}: {cause}).") from None


def saved_lineup(saved: SavedFight, donor: Adventure | None = None) -> Lineup:
    """Return the lineup of a saved fight, scene or rest."""
    found = saved_link(saved, donor) if _setup_topics(saved) & {"rest", "challenge"} else None
    part = found[1].parts[found[0].part] if found else ()
    rest = None if isinstance(part, tuple) else part
    return Lineup(saved.rules, saved.sides, rest, scene_values=saved.scene_values, summons=saved.summons)


def simulated_lineup(saved: SavedFight) -> Lineup:
    """Return the lineup that simulates a saved fight from its start. A challenge becomes an adventure of one part."""
    sides: list[Any] = saved.sides
    if "challenge" in _setup_topics(saved) and (found := saved_link(saved, None)):
        challenge: Any = found[1].parts[found[0].part]
        sides = [Adventure(sides[0], replace(challenge, foes=sides[1] if sides[1:] else ()))]
    return Lineup(saved.rules, sides, scene_values=saved.scene_values, summons=saved.summons)


def _setup_topics(saved: SavedFight) -> set[str]:
    return {each.get("topic", "").lower() for each in saved.records if each["kind"] == "setup"}


def _side(rules: Rules, counted: list[Any]) -> list[Any]:
    side: list[Any] = []
    for count, data in counted[: MOST_FIGHTERS + 1]:
        entrant = entrant_from(rules, data)
        is_plain = entrant == Entrant(entrant.sheet, entrant.sheet.name)
        side += [entrant.sheet if is_plain else entrant] * whole_number("a head count", count, 1, MOST_FIGHTERS)
    return side


def _games_adventure(game: Game, plan: dict[str, Any]) -> Adventure | None:
    """Return the game's encounter that a plan is of, unless the plan only shares its name and has other rests."""
    rests = [each for part in plan["parts"] if "rest" in part for each in (part, part.get("scene")) if each]
    with suppress(BadInput, RuleError):  # a fault in the game's encounters must not keep a log from opening
        if "name" in plan and isinstance(found := declared_encounters(game).get(plan["name"]), Adventure):
            marks = set(map(_mark, found.functions))
            return found if all(each["in_game"] or each["mark"] in marks for each in rests) else None
    return None


def _rest(rules: Rules, part: dict[str, Any], at: int, donor: Adventure | None) -> Rest:
    rests = {place: each for place, each in enumerate(donor.parts if donor else ()) if not isinstance(each, tuple)}
    function = _function(rules.game, part, at, {place: function_of(each) for place, each in rests.items()})
    if "level_up" in part:
        return LevelUp() if part["level_up"] == "alone" else LevelUp(function)
    if not part.get("challenge"):
        return function
    scenes = {place: own for place, each in rests.items() if (own := scene_function(each))}
    scene = _function(rules.game, part["scene"], at, scenes) if "scene" in part else None
    return Challenge(function, _side(rules, part.get("opponents", [])), scene)


def _function(game: Game, part: dict[str, Any], at: int, offered: dict[int, Function]) -> Function:
    """Find the function that a plan names, among those `offered` by their places in an adventure, or in the game."""
    name, words = part["rest"], part["words"]
    named = {place: each for place, each in offered.items() if each.__name__ == name}
    if at in named or len(set(named.values())) == 1:
        return named.get(at, next(iter(named.values())))
    if part["in_game"] and (own := _games_rests(game).get(name)):
        return own
    known = [*offered.values()] or [*(_games_rests(game).values() if part["in_game"] else ())]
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


def _games_rests(game: Game) -> dict[str, Function]:
    """Find the game's own functions that could be a rest or make a scene. Reading a log never imports anything."""
    code = game_code_of(game.rules)
    return {name: each for name, each in (code.functions | code.adventure_functions).items() if suits_a_part(each)}


def _is_games(game: Game, function: Function) -> bool:
    """Say whether a function is the game's own, from this load of the game or another."""
    own = _games_rests(game).get(function.__qualname__)
    return own is function or (own is not None and own.__module__ == function.__module__ != "__main__")


def _mark(rest: Function) -> str:
    """Return a fingerprint of a rest's own lines without its name, by which it is found after being renamed."""
    if isinstance(rest, FunctionType) and (tree := source.definition(rest)):
        return fingerprint(TreeText(tree, outside(rest), True).text, "t")
    return ""
