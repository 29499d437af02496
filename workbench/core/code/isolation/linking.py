"""Makes private copies of a game's functions, classes and globals, in which calls go to any house rules.

The game itself is never patched. Whatever only the story reads, or is only written to, is shared and not copied.
"""

import copy
from collections import ChainMap, deque
from collections.abc import Collection, Iterable
from enum import Enum
from functools import cached_property, partial
from types import CellType, CodeType, FunctionType, MappingProxyType, ModuleType, SimpleNamespace
from typing import Any

from pydantic import BaseModel

from workbench.core.code import source
from workbench.core.code.change_detector import ChangeDetector, is_array
from workbench.core.code.class_members import members, original, state_of, wrapped
from workbench.core.code.house_rules import GameCode, HouseRules
from workbench.core.code.isolation import class_copies, rewriting, set_order
from workbench.core.code.isolation.guards import CheckedCache, UnrepeatableGuard, is_unrepeatable, unrepeatable_reads
from workbench.core.code.isolation.value_copies import are_same, blank, filled, items_of, put, refilled, rewrapped
from workbench.core.code.per_function.name_lookup import MISSING, imported_by, outside, resolved
from workbench.core.code.per_function.usage import Usage
from workbench.core.code.play_walk import PlayWalk
from workbench.core.code.syntax import Chain
from workbench.core.code.walk import SCALARS, CodeWalk
from workbench.core.dice.distribution import Dice
from workbench.core.fighter import Fighter
from workbench.core.pieces.piece import Piece

Inside = FunctionType | None  # the game's function whose house rule is being copied; there, calls go to the original
NOT_IN_PLAY = Usage((), frozenset())


class Linker:
    """Copies each value once, and points every copy's references at the other copies."""

    def __init__(self, game_code: GameCode, house: HouseRules, walk: PlayWalk, has_sets: bool) -> None:
        self.guard = ChangeDetector()  # watches the copies, which no rule may change
        self.sources = ChangeDetector()  # watches the originals
        self.caches = {id(each) for function in walk.functions for each in _caches(function, walk)}
        self.copied: set[FunctionType] = set()
        self._game_code, self._walk, self._house = game_code, walk, house.replacements(game_code)
        self._copies: dict[tuple[int, Inside], Any] = {}
        self._spaces: dict[tuple[int, Inside], dict[str, Any]] = {}  # by the id of the real globals
        self._alive: list[Any] = []  # keeps the originals, so that their ids are not reused
        self._taken: set[tuple[int, str]] = set()
        self._has_sets = has_sets
        writes = [(function, chain) for function, each in walk.functions.items() for chain in each.writes]
        self.tallies = [(function, chain) for function, chain in writes if self._is_tally(function, chain)]
        holders = [resolved(outside(function), chain[:-1]) for function, chain in writes if chain[1:]]
        self._written_on = [each for each in holders if isinstance(each, FunctionType)]
        self.printers: list[dict[str, Any]] = []  # the globals of the copies that print

    def link(self, value: Any, inside: Inside = None, names: Collection[str] = ()) -> Any:
        """Returns the value's copy. For a module, `names` are the attributes that may be read from it."""
        if type(value) in SCALARS or isinstance(value, Dice | Enum):
            return value
        if isinstance(value, ModuleType):
            return self._module(value, inside, names) if source.is_designers(value) else value
        if isinstance(value, FunctionType) and source.is_designers(value):
            if value in self._house and not (inside and self._house[value] is self._house[inside]):
                value, inside = self._house[value], value
            elif value in self._game_code.everything:
                inside = None
            return self._copies.get((id(value), inside)) or self._function(value, inside)
        if inside and not self._reaches(value, inside):
            inside = None
        if (id(value), inside) not in self._copies:
            self._keep(value, inside, (self._class if isinstance(value, type) else self._data)(value, inside))
        return self._copies[id(value), inside]

    def adopt(self, value: Any) -> Any:
        """Returns rules, a sheet or other data, with each object in it made an instance of its class's copy."""
        if type(value) in SCALARS:
            return value
        kind = original(type(value))
        copied = self._copies.get((id(kind), None), kind)
        if isinstance(value, dict | list | tuple | set | frozenset):
            items = items_of(value, self.adopt)
            return value if copied is type(value) and are_same(items, value) else refilled(value, copied, items)
        if not isinstance(value, BaseModel) and (copied is type(value) or isinstance(value, Fighter)):
            return value
        state = vars(value) if isinstance(value, BaseModel) else state_of(value)
        items = items_of(state, self.adopt)
        return value if copied is type(value) and are_same(items, state) else filled(blank(value, copied), dict(items))

    def _reaches(self, value: Any, function: FunctionType) -> bool:
        kind = value if isinstance(value, type) else type(value)
        return kind not in self._game_code.everything and function in CodeWalk({"": value}).functions

    def _keep(self, value: Any, inside: Inside, made: Any) -> Any:
        self._alive.append(value)
        self._copies[id(value), inside] = made
        return made

    def _module(self, module: ModuleType, inside: Inside, names: Collection[str]) -> Any:
        real = vars(module)
        if (made := self._copies.get((id(module), inside))) is None:
            vars(made := self._keep(module, inside, ModuleType(module.__name__))).update(real)
        for name, value in list(real.items()):
            is_read = (id(real), name) in self._walk.bindings
            if name in names and isinstance(value, ModuleType):
                setattr(made, name, self.link(value, inside, set(names) - {name}))
            elif (name in names or is_read) and (id(made), name) not in self._taken:
                self._taken.add((id(made), name))
                self.sources.binding(real, name)
                setattr(made, name, self.link(value, inside))
                if is_read and not callable(value):
                    self.guard.binding(vars(made), name)
        return made

    def _function(self, function: FunctionType, inside: Inside) -> FunctionType:
        code, real, values = function.__code__, function.__globals__, source.outside_values(function)
        usage, mentioned = self._walk.functions.get(function, NOT_IN_PLAY), source.names_in(code)[1]
        real_cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        imported = frozenset((imports := imported_by(function)).keys() - values.keys())
        values |= imports
        guarded, code = unrepeatable_reads(values, usage), self._rewritten(function, imported)
        space = _own_globals(real) if imported or guarded else self._shared_globals(real, inside)
        if "print" in mentioned:
            self.printers.append(space)
        cells = {name: self._cell(real_cells[name], name) for name in code.co_freevars}
        made = self._keep(function, inside, FunctionType(code, space, function.__name__, None, tuple(cells.values())))
        self.copied.add(function)
        self.sources.function(function)
        made.__qualname__, made.__defaults__ = function.__qualname__, self.link(function.__defaults__, inside)
        made.__kwdefaults__ = function.__kwdefaults__ and self.link(function.__kwdefaults__, inside)
        if vars(function) or function in self._written_on:
            vars(made).update({name: self.link(each, inside) for name, each in vars(function).items()})
            self.guard.attributes(made, function.__name__, self._walk.is_read)
        for name in source.names_in(function.__code__)[0]:
            self.sources.binding(real, name)
        for name, value in values.items():
            linked = value if is_unrepeatable(value) else self.link(value, inside, mentioned)
            if paths := [chain[1:] for chain in guarded if chain[0] == name]:
                linked = UnrepeatableGuard(linked, name, paths)
            if name not in cells:
                space[name] = linked
            elif cells[name] is not real_cells[name]:
                cells[name].cell_contents = linked
                self.sources.cell(real_cells[name], name)
        for name in source.names_set(code) if function in self._walk.functions else ():
            if name in cells and cells[name] is not real_cells[name]:
                self.guard.cell(cells[name], name)
            elif name not in cells and (space.get(name, MISSING) is not None or code.co_argcount):
                self.guard.binding(space, name)  # but not a global that starts as None and is set up lazily
        return made  # type: ignore[no-any-return]

    def _shared_globals(self, real: dict[str, Any], inside: Inside) -> dict[str, Any]:
        if (id(real), inside) not in self._spaces:
            self._spaces[id(real), inside] = _own_globals(real)
        return self._spaces[id(real), inside]

    def _rewritten(self, function: FunctionType, imported: frozenset[str]) -> CodeType:
        code, real = function.__code__, function.__globals__
        used, mentioned = source.names_in(code)
        if not (self.tallies or imported or self._has_sets or "__class__" in mentioned):
            return code
        own = {name for each in source.nested(code) for name in (*each.co_varnames, *each.co_freevars)}
        tallies = frozenset(
            chain
            for writer, chain in self.tallies
            if writer.__globals__ is real and chain[0] not in (*own, *writer.__code__.co_freevars)
            if set(chain) <= set(mentioned)
        )
        ordered = None
        if self._has_sets and set_order.sees_order(source.tree_of(code)):
            ordered = frozenset(name for name in used if isinstance(real.get(name), FunctionType)) | own
        if tallies or imported or ordered is not None or "__class__" in mentioned:
            return rewriting.rewritten(code.co_filename, code, tallies, imported, ordered)
        return code

    def _cell(self, cell: CellType, name: str) -> CellType:
        is_counter = (id(cell), name) not in self._walk.bindings and any(
            name in source.names_set(function.__code__) and any(cell is each for each in function.__closure__ or ())
            for function in self._walk.functions
        )
        return cell if is_counter else CellType()

    def _is_tally(self, function: FunctionType, chain: Chain) -> bool:
        """Says whether no rule reads what is written there, so that it can go to the designer's real variable."""
        space = function.__globals__
        if chain[0] in function.__code__.co_freevars:
            return True  # if a rule reads it, the rules have their own cell and this one never changes
        if len(chain) > 1:
            return chain[0] in space and not self._walk.is_read(chain[-1])
        is_held = id(space.get(chain[0])) in self._walk.reached
        return not is_held and (id(space), chain[0]) not in self._walk.bindings

    def _class(self, cls: type, inside: Inside) -> Any:
        if not class_copies.needs_copy(cls, self._has_sets):
            return cls
        parents = tuple(self.link(each, inside) for each in cls.__bases__)
        if made := self._copies.get((id(cls), inside)):  # already copied, because a parent mentions it
            return made
        copied = self._keep(cls, inside, class_copies.private_copy(cls, parents))
        for name, value in members(cls).items():
            if name != "__init_subclass__":
                type.__setattr__(copied, name, linked := self.link(value, inside))
                if isinstance(linked, cached_property):
                    linked.__set_name__(copied, name)
        if "__dataclass_fields__" in vars(cls) and "__init__" in vars(cls).keys() - members(cls).keys():
            init = class_copies.relinked(vars(cls)["__init__"], partial(self.link, inside=inside))
            type.__setattr__(copied, "__init__", init)
        self.sources.values(cls)
        self.guard.attributes(copied, cls.__name__, self._walk.is_read)
        return copied

    def _data(self, value: Any, inside: Inside) -> Any:
        is_read, name = id(value) in self._walk.reached, self._walk.names.get(id(value), "a global")
        link = partial(self.link, inside=inside)
        if is_unrepeatable(value):
            return UnrepeatableGuard(value, name, [()]) if is_read else value
        if inner := wrapped(value):
            return rewrapped(value, [link(each) for each in inner])
        if isinstance(value, tuple | frozenset):
            items, kind = items_of(value, link), link(type(value))
            return value if kind is type(value) and are_same(items, value) else refilled(value, kind, items)
        if isinstance(value, MappingProxyType):
            return MappingProxyType(dict(items_of(dict(value), link)))
        if isinstance(value, dict | list | set | deque):
            if not is_read and not any(map(source.is_designers, value.values() if isinstance(value, dict) else value)):
                return value
            self.sources.contents(value, name)
            if id(value) in self.caches:
                return CheckedCache(dict(items_of(value, link)), name)
            made = self._keep(value, inside, refilled(value, link(type(value)), []))
            items = items_of(value, link)
            if isinstance(value, set) and are_same(items, value):
                set.update(made, value)  # which keeps their order
            else:
                put(made, items)
        elif is_read and isinstance(value, Piece) and not source.is_designers_class(type(value)):
            made = copy.deepcopy(value)
            self.guard.piece(made, name)
            self.sources.piece(value, name)
            return made
        elif is_read and (is_array(value) or isinstance(value, bytearray)):
            made = copy.copy(value)
        else:
            return self._object(value, inside, name) if is_read else value
        if is_read:
            self.guard.contents(made, name)
        return made

    def _object(self, value: Any, inside: Inside, name: str) -> Any:
        is_designers = source.is_designers_class(type(value)) or isinstance(value, SimpleNamespace)
        if not is_designers or isinstance(value, int | float | str | BaseException):
            return value
        made = self._keep(value, inside, blank(value, self.link(type(value), inside)))
        items = items_of(state := state_of(value), partial(self.link, inside=inside))
        is_frozen = isinstance(value, BaseModel) or getattr(getattr(value, "__dataclass_params__", 0), "frozen", False)
        if is_frozen and type(made) is type(value) and are_same(items, state):
            return value
        filled(made, dict(items))
        if not is_frozen:
            self.guard.attributes(made, name, self._walk.is_read)
        return made


def _own_globals(real: dict[str, Any]) -> dict[str, Any]:
    return {"id": _lasting_id, **real, **set_order.HELPERS, rewriting.REAL_GLOBALS: ChainMap(real)}


def _lasting_id(value: object) -> int:
    """Replaces `id`, so that a fighter keeps the same one although they are copied at every step."""
    return value.seat + 1 if isinstance(value, Fighter) and value.tactic else id(value)


def _caches(function: FunctionType, walk: PlayWalk) -> Iterable[Any]:
    code, given = function.__code__, function.__defaults__ or ()
    defaults = dict(zip(reversed(code.co_varnames[: code.co_argcount]), reversed(given), strict=False))
    for chain in walk.functions[function].caches:
        found = [resolved({**outside(function), **defaults, **(function.__kwdefaults__ or {})}, chain)]
        if chain[0] in ("self", "cls"):
            found = [walk.reached[key] for key, name in walk.names.items() if name.endswith(f".{chain[-1]}")]
        yield from (each for each in found if type(each) is dict)
