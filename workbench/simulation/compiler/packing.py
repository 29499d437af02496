"""Lays a table's objects out as a block of memory for compiled code."""

import inspect
from enum import Enum
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from workbench.core.code import source
from workbench.core.code.class_members import original
from workbench.core.dice.distribution import Dice
from workbench.core.errors import quoted
from workbench.core.model import FrozenDict, Model
from workbench.core.pieces.piece import Piece
from workbench.core.table import Table
from workbench.simulation.compiler import precomputed
from workbench.simulation.compiler.classes import factory_of, is_computed, is_only_itself, own_hook
from workbench.simulation.compiler.kinds import (
    BOOK,
    EXACT,
    FLAG,
    FLOAT,
    NOTHING,
    NUMBER,
    PLAIN_OBJECT,
    SCALARS,
    SPAN,
    UNSET,
    WHOLE,
    WHOLE_OR_FLAG,
    WORD,
    Group,
    Items,
    Keyed,
    Kind,
    Made,
    Maybe,
    Member,
    NotCompilable,
    OneOf,
    OrWord,
    Static,
    Thing,
    Varied,
    can_view,
    is_dict,
    is_frozen_class,
    options_of,
)
from workbench.simulation.compiler.memo import Memo
from workbench.simulation.compiler.operations.assembly import bits
from workbench.simulation.compiler.operations.result_cache import can_change
from workbench.simulation.compiler.plan import (
    CLASS,
    DICE_BY_WORD,
    LIST_HEAD,
    MADE_AT_ONCE,
    PLACES,
    PREPARED,
    ROLL_CALL,
    SHARED,
    SPARES,
    TABLE,
    Plan,
)
from workbench.simulation.compiler.queries import MISSING, attribute, inherited
from workbench.simulation.compiler.remedies import Remedy

# Spare room, in items, for a list that may grow: in one of the designer's fields, and anywhere else.
AMPLE_ROOM, SOME_ROOM = 128, 16


class Address(NamedTuple):
    is_frozen: bool
    at: int


class Slot(NamedTuple):
    name: str
    at: int
    kind: Kind


class Packed:
    """Whatever can change comes first, so that a fight is reset by one copy.

    Each object is packed once, so an address stands for an identity. Raises NotCompilable if a value is not what the
    code was translated for.
    """

    def __init__(self, plan: Plan, table: Table[Any], answers: list[Any], earlier: "Packed | None" = None) -> None:
        self.plan, self.answers, self.words = plan, answers, dict(plan.words)
        self.mixes_flags = plan.mixes_flags
        self._zones: tuple[list[Any], list[Any]] = ([], [])
        self._places: dict[tuple[int, Kind], Address] = {}
        self._kinds: dict[int, Kind] = {}
        self.objects: dict[Address, Any] = {}
        self._unequal: dict[Kind, list[Any]] = {}
        self._slots: dict[tuple[type, Kind], list[Slot]] = {}
        if earlier and earlier.answers is answers:  # and so the same classes need not be vetted again
            self._slots |= earlier._slots
        self._others: set[tuple[int, Kind]] = set()  # what was packed before the spare fighter now in hand
        self._pack(table, TABLE, "the table", is_shared=False)
        tables = [each for each in self.objects.values() if isinstance(each, Table)]
        if tables[1:]:
            precomputed.check_uncounted_values(tables, plan.values_counted)
        self._prepare(tables)
        self.changing = len(self._zones[0])
        self._laid_out = self._lay_out([*self._zones[0], *self._zones[1]])
        self.memo = Memo(self)

    def _lay_out(self, cells: list[Any]) -> Any:
        """Gives a row of cells, with each address as an offset, and a row that is 1 wherever there is an address."""
        places, offsets = [at for at, cell in enumerate(cells) if type(cell) is Address], list(cells)
        for at in places:
            offsets[at] = 8 * (cells[at].at + cells[at].is_frozen * self.changing)
        rows = np.zeros((2, len(cells)), np.int64)
        rows[0], rows[1, places] = offsets, 1
        return rows

    def block(self) -> Any:
        """Makes a copy of the cells for one thread, with real addresses. The table is at its start."""
        offsets, is_address = self._laid_out
        cells = np.empty_like(offsets)
        return np.add(offsets, is_address * cells.ctypes.data, out=cells)

    def add_frozen(self, value: Any, kind: Kind) -> int:
        """Packs one more object that never changes, into the blocks made from now on, and gives its offset."""
        before = len(self._zones[1])
        address = self._address(value, kind, "what a rule makes", is_shared=True)
        self._laid_out = np.hstack([self._laid_out, self._lay_out(self._zones[1][before:])])
        return 8 * (address.at + self.changing)

    def frozen_at(self, offset: int) -> Any:
        return self.objects[Address(True, offset // 8 - self.changing)]

    def mentions(self, items: list[Any]) -> Any:
        """Finds the places in a block that hold this list's address."""
        found = [
            8 * (at + is_frozen * self.changing) for (is_frozen, at), each in self.objects.items() if each is items
        ]
        offsets, is_address = self._laid_out
        return np.flatnonzero(is_address & np.isin(offsets, found))

    def held(self, owner: Any, slot: Slot) -> Any:
        """Gives what plain Python keeps for a slot. One that may be missing is never taken from the class."""
        if slot.name in self.plan.globals:
            return self.answers[self.plan.globals[slot.name]]
        is_optional = isinstance(slot.kind, Maybe) and slot.kind.absent == UNSET
        return _own(owner, slot.name) if is_optional else getattr(owner, slot.name, MISSING)

    def slots(self, value: Any, kind: Thing) -> list[Slot]:
        """Lists the slots that an object uses, without those that exist only in compiled code."""
        if (key := (type(value), kind)) not in self._slots:
            plan, cls = self.plan, self._vetted_class(value, kind)
            own = plan.field_kinds.get(Thing(cls, kind.of), {})
            every = [Slot(name.rstrip("'"), *place) for name, place in plan.fields.get(kind, {}).items()]
            given = plan.table_fields.keys() - PREPARED if kind == TABLE else ()
            self._slots[key] = [each for each in every if each.name in given or own.get(each.name) == each.kind]
        return self._slots[key]

    def class_of(self, value: Any, kind: Thing) -> type:
        """Gives the class that the object was translated as. If its family has only one, it may be of a subclass."""
        classes = self.plan.inference.classes(kind.family)
        if value.__class__ in classes:
            return value.__class__
        is_exact = self.plan.needs_exact_classes and kind != TABLE
        if classes[1:] or not isinstance(value, classes[0]) or is_exact:
            raise NotCompilable(
                f"a fight has a {type(value).__name__}, a class that neither a table nor a rule names",
                Remedy.PLAIN_CLASS,
            )
        return classes[0]

    def _prepare(self, tables: list[Table[Any]]) -> None:
        fields = self.plan.fields[TABLE]

        def give(table: Table[Any], name: str, value: Any) -> None:
            at = self._places[id(table), TABLE].at + fields[name][0]
            (self._zones[0][at],) = self._pack(value, fields[name][1], name, is_shared=False)

        for table in tables:
            if SPARES in fields:
                spares, fighters = precomputed.spares(table), self.plan.table_fields["fighters"]
                assert isinstance(fighters, Items)
                for name, fighter in spares:
                    self._others = set(self._places)
                    self._pack(fighter, fighters.item, name, is_shared=False)
                self._others = set()
                give(table, SPARES, spares)
                give(table, ROLL_CALL, [each.name for each in table.fighters])
            if PLACES in fields:
                give(table, PLACES, precomputed.usual_places(table))
        if DICE_BY_WORD in fields:  # last, when all the words are known
            dice = [precomputed.dice_written(word) for word in self.words]
            for table in tables:
                give(table, DICE_BY_WORD, dice)

    def _pack(self, value: Any, kind: Kind, name: str, is_shared: bool) -> list[Any]:
        """Gives a value's cells. `is_shared` is true for what plain Python does not copy afresh for each fight."""
        if kind is WHOLE and type(value) is int and -(2**63) <= value < 2**63:  # first, since most values are
            return [value]
        if type(value) is str and kind == WORD:
            return [self.words.setdefault(value, len(self.words))]
        if isinstance(kind, Maybe):
            is_absent = value is (MISSING if kind.absent == UNSET else None)
            return [0] * kind.width if is_absent else [1, *self._pack(value, kind.inner, name, is_shared)]
        if isinstance(kind, Static | OneOf):
            if not (numbers := [each.number for each in options_of(kind) if self.answers[each.number] is value]):
                raise _misfit(name, value)
            return numbers[: kind.width]
        if isinstance(kind, Group | Varied | Made | OrWord) or kind == SPAN:
            if (pairs := parts_of(value, kind)) is None:
                raise _misfit(name, value)
            self._check_members(type(value), value.__class__)
            cells = [cell for part, inner in pairs for cell in self._pack(part, inner, name, is_shared)]
            return cells + [0] * (kind.width - len(cells))
        if isinstance(kind, Thing | Items | Keyed):
            return [self._address(value, kind, name, is_shared)]
        if kind == BOOK or (kind == NOTHING and value is None):
            return []
        if isinstance(kind, Member) and type(value) is kind.cls:
            return [kind.place(value)]
        is_whole = type(value) in (int, bool)
        if kind in (FLOAT, NUMBER) and (type(value) is float or (is_whole and abs(value) < EXACT)):
            return [bits(value)]
        is_flag = type(value) is bool or (is_whole and value in (0, 1) and not self.plan.needs_true_flags)
        if (kind == FLAG and is_flag) or (kind in (WHOLE, WHOLE_OR_FLAG) and is_whole and -(2**63) <= value < 2**63):
            self.mixes_flags |= (type(value) is bool) != (kind == FLAG)
            return [int(value)]
        raise _misfit(name, value)

    def _address(self, value: Any, kind: Kind, name: str, is_shared: bool) -> Address:
        if not _is_of(value, kind):
            raise _misfit(name, value)
        if isinstance(kind, Thing):
            kind, is_shared = kind.family, is_shared or is_frozen_class(value.__class__)
            is_frozen = is_frozen_class(value.__class__) or (is_shared and kind == PLAIN_OBJECT)
            changes: Kind = kind
            may_change = not is_frozen
        else:
            assert isinstance(kind, Items | Keyed)
            changes = items = kind.entries if isinstance(kind, Keyed) else kind
            is_frozen, may_change = items.is_fixed, items in self.plan.written or can_change(items.item)
        if may_change and (id(value), kind) in self._others:  # a newcomer is what `enter` gave, and not a copy
            raise NotCompilable(
                f"`enter` gives every newcomer the same {name}, and a rule may change it", Remedy.ON_SCENE
            )
        if changes in self.plan.written and not is_frozen and (is_shared or isinstance(value, FrozenDict)):
            raise NotCompilable(f"{name} is shared between fights, and a rule may change it", Remedy.ON_SCENE)
        if isinstance(value, FrozenDict) and any(can_view(kind, each) for each in self.plan.copied):
            raise NotCompilable(
                f"a rule may use `copy` on {name}, which is part of a sheet or the rules; use dict(...)"
            )
        if (id(value), kind) in self._places:
            return self._places[id(value), kind]
        if (other := self._kinds.setdefault(id(value), changes)) != changes and {changes, other} & self.plan.written:
            raise NotCompilable(f"{name} is also held in a field that is declared with another type", Remedy.ON_SCENE)
        zone = self._zones[is_frozen]
        address = self._places[id(value), kind] = Address(is_frozen, len(zone))
        self.objects[address] = value
        if isinstance(kind, Thing):
            self._fill_object(value, kind, address, is_shared)
        elif isinstance(kind, Items):
            self._fill_list(value, kind, address, name, is_shared)
        else:
            # A newcomer's set is not a fresh copy, so what it once held may have disturbed the order of its numbers.
            is_in_order = not self._others and (not kind.is_set or _is_ascending(value))
            most = getattr(value, "maxlen", None)
            changed = len(value) + (not is_in_order) + MADE_AT_ONCE * bool(kind.is_set and value)
            zone += [0, changed, -1 if most is None else most]
            zone[address.at] = self._address(entries_of(value), kind.entries, name, is_shared)
        return address

    def _fill_list(self, value: Any, kind: Items, address: Address, name: str, is_shared: bool) -> None:
        zone, may_grow = self._zones[address.is_frozen], kind in self.plan.grown
        spare = (AMPLE_ROOM if kind.origin else SOME_ROOM) if may_grow else 4 * (kind in self.plan.written)
        room = len(value) + spare
        zone += [len(value), room, *[0] * (room * kind.item.width)]
        if kind.item == WHOLE and {*map(type, value)} == {int} and max(map(abs, value)) < 2**63:
            cells = list(value)  # dice have hundreds of these
        else:
            cells = [cell for item in value for cell in self._pack(item, kind.item, name, is_shared)]
        zone[address.at + LIST_HEAD : address.at + LIST_HEAD + len(cells)] = cells

    def _fill_object(self, value: Any, kind: Thing, address: Address, is_shared: bool) -> None:
        plan, zone, cls = self.plan, self._zones[address.is_frozen], self.class_of(value, kind)
        for name, held in plan.field_kinds.get(Thing(cls, kind.of), {}).items():
            if held == UNSET and _own(value, name) is not MISSING:
                raise NotCompilable(f"{cls.__name__} has a {name} of its own", Remedy.PLAIN_CLASS)
        zone += [self._head(value, cls, kind), *[0] * (plan.size(kind) - 1)]
        for name, cell in ((CLASS, plan.inference.number(cls)), (SHARED, int(is_shared))):
            if plan.is_used(kind, name):
                zone[address.at + plan.fields[kind][name][0]] = cell
        for slot in self.slots(value, kind):
            held = self.held(value, slot)
            is_uncopied = slot.name in plan.globals or (isinstance(value, Piece) and type(held) is not list)
            cells = self._pack(held, slot.kind, slot.name, is_shared or is_uncopied)
            zone[address.at + slot.at : address.at + slot.at + len(cells)] = cells

    def _vetted_class(self, value: Any, kind: Thing) -> type:
        """Checks that an object, whose class may be a subclass or another copy, behaves as was translated."""
        plan, own, cls = self.plan, type(value), self.class_of(value, kind)
        self._check_members(own, cls)
        used = (name for name, held in plan.field_kinds.get(Thing(cls, kind.of), {}).items() if held != UNSET)
        computed = (name for name in used if is_computed(own, name))
        hooks = [*plan.hooks.get(cls, ()), *["__deepcopy__"] * (kind in plan.written and not issubclass(cls, Piece))]
        if special := own_hook(own, *hooks) or next(computed, ""):
            raise NotCompilable(f"{own.__name__} has a {special} of its own", Remedy.PLAIN_CLASS)
        is_compared = any(each.includes(cls) for each in plan.compared) and not is_frozen_class(cls)
        if cls is not value.__class__ and (
            is_frozen_class(cls) != is_frozen_class(own) or (is_compared and not is_only_itself(own))
        ):
            raise _misfit(cls.__name__, value)
        return cls

    def _check_members(self, own: type, cls: type) -> None:
        for (name, child), answer in self.plan.members.get(cls, {}).items():
            found = attribute(own, name) if child is None else inherited(own, self.answers[child], name)
            if found is not self.answers[answer]:
                raise NotCompilable(f"{own.__name__} has a {name} of its own", Remedy.PLAIN_CLASS)

    def _head(self, value: Any, cls: type, kind: Thing) -> int:
        """Gives a number that frozen objects share exactly when they are equal, if a rule compares them."""
        if any(each.includes(cls) for each in self.plan.hashed) and not _is_hashable(value):
            raise NotCompilable(
                f"a rule looks for a {cls.__name__} in a dict or a set, and one cannot be hashed", Remedy.FIELD
            )
        lines = [line for each, line in self.plan.numbered.items() if each.includes(cls)]
        if not (is_frozen_class(cls) and lines):
            return 0
        if not _is_settled(value):
            name = next(name for name in value.__dataclass_fields__ if not _is_settled(getattr(value, name, None)))
            raise NotCompilable(f"{lines[0]} compares a {cls.__name__}, whose {name} can change", Remedy.FIELD)
        unequal = self._unequal.setdefault(kind, [])
        if value not in unequal:
            unequal.append(value)
        return unequal.index(value)


def parts_of(value: Any, kind: Kind) -> list[tuple[Any, Kind]] | None:
    """Pairs the parts of a tuple, a dict or the like with their kinds, or gives None if it is of another shape."""
    if isinstance(kind, Varied):
        return [(value[0], WORD), (value[1], kind.under(value[0]))]
    if isinstance(kind, OrWord):
        return [(is_word := type(value) is str, FLAG), (value, WORD if is_word else kind.number)]
    if kind == SPAN:
        return [(each, WHOLE) for each in (value.start, value.stop, value.step)] if type(value) is range else None
    if isinstance(kind, Made):
        return (
            [(getattr(value, name), own) for name, own in zip(kind.names, kind.fields.parts, strict=True)]
            if type(value) is kind.cls
            else None
        )
    assert isinstance(kind, Group)
    if is_dict(kind) and type(value) in (dict, FrozenDict) and kind.keys in ((), tuple(value)):
        value = [each for pair in value.items() for each in pair]
    elif kind.cls is dict or kind.cls is not getattr(value, "__class__", None):
        return None
    return list(zip(value, kind.parts, strict=True)) if len(value) == len(kind.parts) else None


def entries_of(value: Any) -> list[Any]:
    return [tuple(value)] if isinstance(value, list) else list(value.items() if isinstance(value, dict) else value)


def _is_of(value: Any, kind: Kind) -> bool:
    if isinstance(kind, Items):
        return type(value) is kind.sort or (kind.sort is None and type(value) in (list, tuple))
    if isinstance(kind, Keyed):
        cls = dict if type(value) is FrozenDict else type(value)
        return cls is kind.cls and factory_of(getattr(value, "default_factory", None)) == kind.factory
    return (
        isinstance(kind, Thing)
        and not kind.tops.isdisjoint(original(type(value)).__mro__)
        and not isinstance(value, type)
    )


def _own(value: Any, name: str) -> Any:
    if inspect.ismemberdescriptor(attribute(type(value), name)):
        return getattr(value, name, MISSING)
    return getattr(value, "__dict__", {}).get(name, MISSING)


def _is_ascending(members: Any) -> bool:
    return all(type(each) is int for each in members) and list(members) == sorted(members)


def _is_hashable(value: Any) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def _is_settled(value: Any) -> bool:
    """Says whether a frozen value will compare in the same way throughout a fight."""
    if isinstance(value, tuple | frozenset):
        return all(map(_is_settled, value))
    if isinstance(value, Model | Dice | Enum) or is_only_itself(type(value)):
        return True
    if is_frozen_class(type(value)):
        return all(_is_settled(getattr(value, name, None)) for name in value.__dataclass_fields__)
    return type(value) in SCALARS and value == value


def _misfit(name: str, value: object) -> NotCompilable:
    name = "a global" if name.startswith("global ") else name
    if isinstance(value, FunctionType) and value.__closure__:
        code = value.__code__
        line = source.place(code.co_filename, code.co_firstlineno, code.co_name)
        return NotCompilable(f"{line} is kept in {name}, and uses a variable from where it was made", Remedy.TOP_LEVEL)
    held = "nothing" if value is MISSING else quoted(value)
    return NotCompilable(
        f"{name} holds {held}, which is not of the type that the rules were compiled for", Remedy.PLAIN_VALUES
    )
