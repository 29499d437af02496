"""Gives the engine a game's functions for one set of rules, as private copies that call any house rules."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from workbench.core.code import source
from workbench.core.code.isolation.guards import refuse_what_cannot_be_copied
from workbench.core.code.isolation.snapshot import Function, code_of
from workbench.core.code.missing_return import never_answers, returned_none_message
from workbench.core.code.walk import reachable
from workbench.core.code.watchdog import designers_code
from workbench.core.deciders import (
    FIRST_SIDES_SEAT,
    GAME_MASTER,
    GAME_MASTERS_SCRIPT,
    GAME_MASTERS_SEAT,
    GAME_MASTERS_SIDE,
    TACTIC_RULE,
    Decider,
)
from workbench.core.errors import BadInput, RuleError, folded, match, unknown
from workbench.core.fighter import Fighter, Scene, Tactic
from workbench.core.game import Game
from workbench.core.names import distinct
from workbench.core.picks.requirements import Requirements
from workbench.core.rules import Rules, adopted, data_tactics, game_code_of, house_of
from workbench.core.sheet import USUAL_TACTIC, Character
from workbench.core.views import Budget, Card, Remark

MUST_ANSWER = ("enter", "card", "derived", "review")


class Rulebook:
    """Has each of the game's hooks as an attribute, and makes fighters from sheets."""

    enter: Callable[[Any, Any], Fighter]
    play_round: Callable[[Any, Any], Any]  # which gives a challenge's ending
    is_out: Callable[[Any, Any], bool]
    attack: Callable[[Any, Any, Any, Any], None]  # only if the game has one
    card: Callable[[Any, Any], Card]
    derived: Callable[[Any, Any, Any], Mapping[str, Any]]
    budget: Callable[[Any, Any], Budget | None]
    review: Callable[[Any, Any], Sequence[Remark]]
    join: Callable[[Any, Any, Any], None]
    objection: Callable[[Any, Any, Any, str, Any], str | None]
    after_override: Callable[[Any, Any], None] | None = None
    scene: Callable[[Any, Any], Scene | None]
    is_dying: Callable[[Any, Any], bool]
    outcome: Callable[[Any, Any], int | None]
    comes_along: Callable[[Any, Any], bool | None]
    scene_class: type[Scene] | None = None  # set by the lineup, once it has called `scene`
    scene_classes: tuple[type[Scene], ...] = ()  # set by the lineup: those of all its parts
    challenges: Sequence[bool] = ()  # set by the lineup: which of the `rests` are challenges, or whether the `rest` is
    level_ups: Sequence[int] = ()  # set by the lineup: which of its parts end with the party gaining a level
    _requirements: Requirements | None = None  # of the rules that a sheet was last reviewed under

    def __init__(
        self,
        rules: Rules,
        rest: Function | None = None,
        measures: Sequence[Function] = (),
        rests: Sequence[Function] | None = None,
        scenes: Sequence[Function] = (),
        summons: Sequence[Character] = (),
    ) -> None:
        """A `rest` replaces the game's round. `rests` lists them all when a whole adventure is simulated.

        `scenes` make the scenes of challenges that have their own. `summons` are sheets from a log, which replace the
        game's own of the same names.
        """
        self.game: Game = rules.game
        self.starting: list[Any] = []  # each lineup's rules, scenes and fighters, until the compiler has studied them
        self.summonable = {sheet.name: sheet for sheet in (*self.game.summons, *summons)}
        self.rest, self.is_rest, self.comes_along = rest, rest is not None, self.game.comes_along
        code, house = game_code_of(rules), house_of(rules)
        extras = {each: house.as_in_game(code, each) for each in (*measures, *(rests or ()), *scenes)}
        played, scene = rest and house.as_in_game(code, rest), extras[scenes[0]] if rest and scenes else None
        self.snapshot = code_of(code, house, played, (*extras.values(),), scene).snapshot()
        copies = {given: self.snapshot.extras[each] for given, each in extras.items()}
        self.house_marks = self.snapshot.house_marks | house_of(rules).data_marks
        self.measures, self.rests = ([copies[each] for each in some] for some in (measures, rests or ()))
        self.scenes = {each: copies[each] for each in scenes}
        self.extras = measures, rests, scenes
        self.has_parts = rests is not None
        # Adding up every number that is told takes time, so it is done only for a measure that may ask.
        reached = reachable(*measures, self.game.fighter) if measures else []
        self.hears_numbers = any("told" in source.names_in(each.__code__)[1] for each in reached)
        for hook, function in self.snapshot.hooks.items():
            setattr(self, hook, _answering(function) if hook in MUST_ANSWER else function)
        if never_answers(self.is_out):
            raise RuleError(returned_none_message(self.is_out))
        self._kinds = {name: self.snapshot.tactics[tactic] for name, tactic in rules.tactics.items()}
        self._data_tactics = data = data_tactics(rules)
        self.table_extension: Any = None  # until someone has a tactic that is data
        # Seats that a game never asks for would cost it time, and would show on its screens.
        self.has_game_master = self.snapshot.code.uses_game_master
        self.has_whole_sides = self.snapshot.code.uses_whole_sides
        self.may_make_effects = self.snapshot.code.names_effects
        self._game_masters_data = game_masters_data_tactic(rules) if self.has_game_master else ""
        summons_tactics = {folded(each.tactic) for each in self.summonable.values()}
        if self._game_masters_data or summons_tactics & set(map(folded, data)):
            self.extend_tables()
        # One instance of each scripted tactic, to be inspected and never played.
        self.tactics = {name: Tactic.__new__(kind) for name, kind in self._kinds.items() if name not in data}

    def extend_tables(self, part: int = 0) -> None:
        """Lets the rules' data tactics, if any, play at every table made from now on. `part` is of an adventure."""
        if tactics := list(self._data_tactics.values()):
            self.table_extension = tactics[0].table_extension(tactics, part)

    def fighter(self, rules: Rules, sheet: Character) -> Fighter:
        """Returns a fresh fighter, with gear and tactic looked up by name."""
        adopt, kinds = self.snapshot.adopt, self._kinds
        is_unnamed = sheet.tactic == USUAL_TACTIC and USUAL_TACTIC not in kinds
        with designers_code():
            fighter = self.enter(adopted(rules, self.snapshot), adopt(sheet))
            fighter.name = sheet.name
            name = next(iter(kinds)) if is_unnamed else match("tactic", sheet.tactic, kinds)
            fighter.tactic = self._tactic(name, sheet.name)
        if name in self._data_tactics and not self.table_extension:
            self.extend_tables()
        refuse_what_cannot_be_copied(fighter)
        return fighter

    def _tactic(self, name: str, character: str) -> Tactic:
        data = self._data_tactics.get(name)
        tactic: Tactic = self._kinds[data.script_for(character) if data else name]()
        if data:
            vars(tactic)["name"] = name
        return tactic

    def deciders(self, rules: Rules, fighters: Sequence[Fighter]) -> list[Decider]:
        """Makes the game master and then a group for each side of these fighters, so far as the game uses them."""
        if not (self.has_game_master or self.has_whole_sides):
            return []
        found = []
        if self.has_game_master:
            tactic = self._tactic(self._game_masters_data or self._game_masters_script(rules), GAME_MASTERS_SCRIPT)
            found.append(Decider(name=GAME_MASTER, side=GAME_MASTERS_SIDE, seat=GAME_MASTERS_SEAT, tactic=tactic))
        leaders = {each.side: each for each in reversed(fighters)} if self.has_whole_sides else {}
        for side, leader in sorted(leaders.items()):
            vars(tactic := type(leader.tactic)())["name"] = leader.tactic.name
            found.append(Decider(name=f"Side {side + 1}", side=side, seat=FIRST_SIDES_SEAT - side, tactic=tactic))
        names = distinct([each.name for each in found], [each.name for each in fighters])
        for decider, name in zip(found, names, strict=True):
            decider.name = name
        return found

    def _game_masters_script(self, rules: Rules) -> str:
        usual = USUAL_TACTIC if USUAL_TACTIC in self.tactics else next(iter(self.tactics))
        return match("tactic for the game master called", getattr(rules, TACTIC_RULE, usual), self.tactics)

    def seat(self, rules: Rules, fighter: Fighter, name: str, side: int, seat: int, place: object = None) -> None:
        fighter.name, fighter.side, fighter.seat = name, side, seat
        if places := self.game.places:
            setattr(fighter, places.value, places.usual(rules, side) if place is None else places.checked(place))
        elif place is not None:
            raise BadInput(f"The game {self.game.name} has no places to start at.")

    def summons(self, name: str) -> Character:
        if name not in self.summonable:
            raise ValueError(str(unknown("character among the game's summons called", name, self.summonable)))
        return self.summonable[name]

    def remarks(self, rules: Rules, sheet: Character) -> list[Remark]:
        """Returns what is illegal or doubtful about a character sheet."""
        with designers_code():
            budget = self.budget(adopted(rules, self.snapshot), self.snapshot.adopt(sheet))
        remarks = self.reviewed(rules, sheet)
        if budget and budget.spent > budget.total:
            over = budget.spent - budget.total
            remarks.insert(0, Remark(f"It costs {budget.spent} {budget.unit}, {over} over the {budget.total} allowed."))
        elif budget and budget.spent < budget.total:
            remarks.append(Remark(f"Still to spend: {budget.total - budget.spent} {budget.unit}.", "hint"))
        return remarks

    def reviewed(self, rules: Rules, sheet: Character) -> list[Remark]:
        """Returns the remarks that are not about the budget: broken requirements of picks, and the game's `review`."""
        if self._requirements is None or self._requirements.rules is not rules:
            self._requirements = Requirements(rules)
        with designers_code():
            broken = map(Remark, self._requirements.faults(sheet))
            return [*broken, *self.review(adopted(rules, self.snapshot), self.snapshot.adopt(sheet))]


def game_masters_data_tactic(rules: Rules) -> str:
    """Returns the name of the added tactic that was made for the game master, or "" if there is none."""
    names = [name for name, each in data_tactics(rules).items() if GAME_MASTERS_SCRIPT in each.scripts]
    if names[1:]:
        raise BadInput(f"These rules have the tactics {names[0]!r} and {names[1]!r} for the game master. Add only one.")
    return "".join(names)


def _answering(hook: Callable[..., Any]) -> Callable[..., Any]:
    """Wraps a hook so that returning None raises an error that names it."""

    def answer(*given: Any) -> Any:
        if (found := hook(*given)) is None:
            raise RuleError(returned_none_message(hook))
        return found

    return answer
