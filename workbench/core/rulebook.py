"""A game's functions as one rules value has them: the stock ones, or private copies that call its house rules."""

from collections.abc import Callable, Mapping, Sequence
from types import CellType, FunctionType, ModuleType
from typing import Any

from workbench.core import source
from workbench.core.errors import match
from workbench.core.fighter import Fighter, Tactic
from workbench.core.game import HOOKS
from workbench.core.rules import Rules
from workbench.core.sheet import Character
from workbench.core.views import Budget, Card, Remark
from workbench.core.watchdog import designers_code


class Rulebook:
    enter: Callable[[Any, Any], Fighter]
    play_round: Callable[[Any, Any], None]
    is_out: Callable[[Any, Any], bool]
    attack: Callable[[Any, Any, Any, Any], None]
    card: Callable[[Any, Any], Card]
    derived: Callable[[Any, Any, Any], Mapping[str, Any]]
    budget: Callable[[Any, Any], Budget | None]
    review: Callable[[Any, Any], Sequence[Remark]]

    def __init__(self, rules: Rules) -> None:
        self.game = game = rules.game
        self._house = {game.functions[name]: function for name, function in rules._functions.items()}
        self._copies: dict[tuple[FunctionType, FunctionType | None], FunctionType] = {}
        self._classes: dict[type, type] = {}
        self._is_stock = not rules._functions and not rules._tactics
        for hook in HOOKS:
            setattr(self, hook, self._link(getattr(game, hook)))
        self.tactics = {name: self._link_tactic(tactic)() for name, tactic in rules.tactics.items()}

    def fighter(self, rules: Rules, sheet: Character) -> Fighter:
        """A fresh fighter, with gear and tactic looked up by name."""
        with designers_code():
            fighter = self.enter(rules, sheet)
        fighter.name = sheet.name
        fighter.tactic = self.tactics[match("tactic", sheet.tactic, self.tactics)]
        return fighter

    def remarks(self, rules: Rules, sheet: Character) -> list[Remark]:
        """What is illegal or doubtful about a build."""
        with designers_code():
            budget, remarks = self.budget(rules, sheet), list(self.review(rules, sheet))
        if budget and budget.spent > budget.total:
            over = budget.spent - budget.total
            remarks.insert(0, Remark(f"It costs {budget.spent} {budget.unit}, {over} over the {budget.total} allowed."))
        elif budget and budget.spent < budget.total:
            remarks.append(Remark(f"Still to spend: {budget.total - budget.spent} {budget.unit}.", "hint"))
        return remarks

    def _link_tactic(self, tactic: type) -> type:
        if self._is_stock or not issubclass(tactic, Tactic) or tactic is Tactic:
            return tactic
        if tactic not in self._classes:
            parents = tuple(map(self._link_tactic, tactic.__bases__))
            body = {name: self._link(value) for name, value in vars(tactic).items() if name[:2] != "__"}
            copy = self._classes[tactic] = type(tactic.__name__, parents, body)
            for method in body.values():
                if isinstance(method, FunctionType) and "__class__" in method.__code__.co_freevars:
                    cells = method.__closure__ or ()
                    cells[method.__code__.co_freevars.index("__class__")].cell_contents = copy  # for super()
        return self._classes[tactic]

    def _link(self, value: Any, inside: FunctionType | None = None, names: Sequence[str] = ()) -> Any:
        """`inside` is the stock function whose house rule is being copied: that rule may call it without looping."""
        if self._is_stock or not source.is_designers(value):
            return value
        if isinstance(value, ModuleType):
            module = ModuleType(value.__name__)
            vars(module).update(vars(value))
            for name in set(names) & set(vars(value)):
                setattr(module, name, self._link(getattr(value, name), inside, [n for n in names if n != name]))
            return module
        if not isinstance(value, FunctionType):
            return value
        if value in self._house and value is not inside:
            return self._copy(self._house[value], value)
        return self._copy(value, None if value in self.game.functions.values() else inside)

    def _copy(self, function: FunctionType, inside: FunctionType | None) -> FunctionType:
        if (function, inside) in self._copies:
            return self._copies[function, inside]
        code, outside = function.__code__, source.outside_values(function)
        # The copy keeps the notebook's globals as they are now, so that a later change cannot rescore a fight.
        space = dict(function.__globals__)
        cells = {name: CellType() for name in code.co_freevars}
        copy = FunctionType(code, space, function.__name__, function.__defaults__, tuple(cells.values()))
        copy.__kwdefaults__ = function.__kwdefaults__
        self._copies[function, inside] = copy
        for name, value in outside.items():
            linked = self._link(value, inside, source.names_in(code)[1])
            if name in cells:
                cells[name].cell_contents = linked
            else:
                space[name] = linked
        return copy
