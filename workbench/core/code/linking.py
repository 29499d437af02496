"""Private copies of a game's functions that call its house rules. The stock game is never patched."""

from collections.abc import Sequence
from types import CellType, FunctionType, ModuleType
from typing import Any

from workbench.core.code import source
from workbench.core.code.house_rules import HouseRules, Stock
from workbench.core.fighter import Tactic


class Linker:
    def __init__(self, stock: Stock, house: HouseRules) -> None:
        self._stock = stock
        self._house = {stock.functions[name]: function for name, function in house.functions.items()}
        self._copies: dict[tuple[FunctionType, FunctionType | None], FunctionType] = {}
        self._classes: dict[type, type] = {}
        self._is_stock = not house.functions and not house.tactics

    def tactic(self, tactic: type) -> type:
        if self._is_stock or not issubclass(tactic, Tactic) or tactic is Tactic:
            return tactic
        if tactic not in self._classes:
            parents = tuple(map(self.tactic, tactic.__bases__))
            body = {name: self.link(value) for name, value in vars(tactic).items() if name[:2] != "__"}
            copy = self._classes[tactic] = type(tactic.__name__, parents, body)
            for method in body.values():
                if isinstance(method, FunctionType) and "__class__" in method.__code__.co_freevars:
                    cells = method.__closure__ or ()
                    cells[method.__code__.co_freevars.index("__class__")].cell_contents = copy  # for super()
        return self._classes[tactic]

    def link(self, value: Any, inside: FunctionType | None = None, names: Sequence[str] = ()) -> Any:
        """`inside` is the stock function whose house rule is being copied: that rule may call it without looping."""
        if self._is_stock or not source.is_designers(value):
            return value
        if isinstance(value, ModuleType):
            module = ModuleType(value.__name__)
            vars(module).update(vars(value))
            for name in set(names) & set(vars(value)):
                setattr(module, name, self.link(getattr(value, name), inside, [n for n in names if n != name]))
            return module
        if not isinstance(value, FunctionType):
            return value
        if value in self._house and value is not inside:
            return self._copy(self._house[value], value)
        return self._copy(value, None if value in self._stock.functions.values() else inside)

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
            linked = self.link(value, inside, source.names_in(code)[1])
            if name in cells:
                cells[name].cell_contents = linked
            else:
                space[name] = linked
        return copy
