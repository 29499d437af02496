"""Lays a table's objects out as a block of memory for compiled code."""

from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from workbench.core.dice.distribution import Dice
from workbench.core.errors import quoted
from workbench.core.model import Model
from workbench.core.pieces.piece import Piece
from workbench.core.table import Table
from workbench.simulation.compiler import precomputed
from workbench.simulation.compiler.classes import field_kind, is_computed, is_only_itself, own_hook
from workbench.simulation.compiler.kinds import (
    BOOK,
    EXACT,
    FLAG,
    FLOAT,
    NOTHING,
    NUMBER,
    SCALARS,
    TACTIC,
    WHOLE,
    WHOLE_OR_FLAG,
    WORD,
    Group,
    Items,
    Kind,
    Maybe,
    Member,
    NotCompilable,
    Thing,
    has_list,
)
from workbench.simulation.compiler.memo import Memo
from workbench.simulation.compiler.operations.assembly import bits
from workbench.simulation.compiler.operations.is_out_cache import can_change
from workbench.simulation.compiler.plan import (
    DICE_BY_WORD,
    LIST_HEAD,
    PLACES,
    PREPARED,
    REMEMBERED,
    ROLL_CALL,
    SPARES,
    TABLE,
    Plan,
    RowCases,
    RowField,
)
from workbench.simulation.compiler.queries import MISSING, attribute

ROOM_TO_GROW = 16  # items, in a list that a fighter, a piece or the table holds


class Address(NamedTuple):
    is_frozen: bool
    at: int


class Packed:
    """Whatever can change comes first, so that a fight is reset by one copy.

    Each object is packed once, so an address stands for an identity. Raises NotCompilable if a value is not what the
    code was translated for.
    """

    def __init__(self, plan: Plan, table: Table[Any], answers: list[Any]) -> None:
        self.plan, self._answers, self.words = plan, answers, dict(plan.words)
        self.mixes_flags = plan.mixes_flags
        self._tactics = [answers[number] for number in plan.tactics]
        self._row_slots = {name: slot for slot, name in plan.row_slots.items()}
        self._zones: tuple[list[Any], list[Any]] = ([], [])
        self._places: dict[tuple[int, Kind], Address] = {}
        self._kinds: dict[int, Kind] = {}
        self.objects: dict[Address, Any] = {}
        self._unequal: dict[Kind, list[Any]] = {}
        self._vetted: set[tuple[type, Kind]] = set()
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
        offsets = [8 * (cell.at + cell.is_frozen * self.changing) if type(cell) is Address else cell for cell in cells]
        return np.array([offsets, [type(cell) is Address for cell in cells]], np.int64)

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

    def field(self, owner: Any, name: str) -> Any:
        return self._answers[self.plan.globals[name]] if name in self.plan.globals else getattr(owner, name, MISSING)

    def fields(self, kind: Kind) -> dict[str, tuple[int, Kind]]:
        """Gives the packed fields of a kind, without those that exist only in compiled code."""
        fields = self.plan.fields.get(kind, {})
        return {
            name: place for name, place in fields.items() if name not in (REMEMBERED, *PREPARED, *self.plan.tallies)
        }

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
        if isinstance(kind, Maybe):
            return [0] * kind.width if value is None else [1, *self._pack(value, kind.inner, name, is_shared)]
        if isinstance(kind, Group):
            if not is_group(value, kind):
                raise _misfit(name, value)
            return [
                cell for at, inner in enumerate(kind.parts) for cell in self._pack(value[at], inner, name, is_shared)
            ]
        if isinstance(kind, Thing | Items) or kind == TACTIC:
            return [self._address(value, kind, name, is_shared)]
        if kind == BOOK or (kind == NOTHING and value is None):
            return []
        if isinstance(kind, Member) and type(value) is kind.cls:
            return [kind.place(value)]
        if kind == WORD and type(value) is str:
            return [self.words.setdefault(value, len(self.words))]
        is_whole = type(value) in (int, bool)
        if kind in (FLOAT, NUMBER) and (type(value) is float or (is_whole and abs(value) < EXACT)):
            return [bits(value)]
        is_flag = type(value) is bool or (is_whole and value in (0, 1) and not self.plan.needs_true_flags)
        if (kind == FLAG and is_flag) or (kind in (WHOLE, WHOLE_OR_FLAG) and is_whole and -(2**63) <= value < 2**63):
            self.mixes_flags |= (type(value) is bool) != (kind == FLAG)
            return [int(value)]
        raise _misfit(name, value)

    def _address(self, value: Any, kind: Kind, name: str, is_shared: bool) -> Address:
        if isinstance(kind, Thing) and kind.family != kind:
            if not isinstance(value, kind.cls):
                raise _misfit(name, value)
            kind = kind.family
        is_frozen = kind.is_fixed if isinstance(kind, Items) else not isinstance(kind, Thing) or kind.is_frozen
        may_change = kind in self.plan.written or can_change(kind.item if isinstance(kind, Items) else kind)
        if may_change and (id(value), kind) in self._others:  # a newcomer is what `enter` gave, and not a copy
            raise NotCompilable(f"`enter` gives every newcomer the same {name}, and a rule may change it")
        if kind in self.plan.written and (is_shared or isinstance(value, tuple)):
            raise NotCompilable(f"{name} is a tuple or is shared between fights, and a rule may change it")
        if (id(value), kind) in self._places:
            return self._places[id(value), kind]
        if (other := self._kinds.setdefault(id(value), kind)) != kind and ({kind, other} & self.plan.written):
            raise NotCompilable(f"{name} is also held in a field that is declared with another type")
        zone = self._zones[is_frozen]
        address = self._places[id(value), kind] = Address(is_frozen, len(zone))
        self.objects[address] = value
        if isinstance(kind, Items):
            if not (type(value) is list or type(value) is tuple):
                raise _misfit(name, value)
            room = len(value) + ROOM_TO_GROW * (kind in self.plan.grown and not has_list(kind.item))
            zone += [len(value), room, *[0] * (room * kind.item.width)]
            if kind.item == WHOLE and {*map(type, value)} == {int} and max(map(abs, value)) < 2**63:
                cells = list(value)  # dice have hundreds of these
            else:
                cells = [cell for item in value for cell in self._pack(item, kind.item, name, is_shared)]
            zone[address.at + LIST_HEAD : address.at + LIST_HEAD + len(cells)] = cells
            return address
        self._vet(value, kind, name)
        zone += [self._head(value, kind, address), *[0] * (self.plan.size(kind) - 1)]
        for field, (at, inner) in self.fields(kind).items():
            if slot := self._row_slots.get(field):
                zone[address.at + at : address.at + at + inner.width] = self._row_cells(value, slot)
                continue
            held = self.field(value, field)
            is_uncopied = field in self.plan.globals or (isinstance(value, Piece) and type(held) is not list)
            cells = self._pack(held, inner, field, is_shared or is_frozen or is_uncopied)
            zone[address.at + at : address.at + at + len(cells)] = cells
        return address

    def _row_cells(self, row: Any, slot: RowField | RowCases) -> list[Any]:
        if isinstance(slot, RowCases):
            return [next((at for at, group in enumerate(slot.groups) if row.__class__ in group), -1)]
        if field_kind(Thing(row.__class__), slot.name) != slot.kind:
            return [0] * slot.kind.width
        return self._pack(getattr(row, slot.name), slot.kind, slot.name, is_shared=True)

    def _vet(self, value: Any, kind: Kind, name: str) -> None:
        """Checks that an object, which may be of a subclass, behaves like the class that was translated."""
        cls, plan = type(value), self.plan
        if kind == TACTIC and (cls not in self._tactics or plan.tactic_members & set(vars(value))):
            raise NotCompilable(f"the tactic {cls.__name__} has methods or values that are not its class's")
        for member, answer in plan.members.get(kind, {}).items():
            if member in getattr(value, "__dict__", ()) or attribute(cls, member) is not self._answers[answer]:
                raise NotCompilable(f"{cls.__name__} has a {member} of its own")
        if (cls, kind) in self._vetted:
            return
        if isinstance(kind, Thing):
            is_by_fields = kind in plan.compared and not kind.is_frozen
            is_alike = value.__class__ is kind.cls or not is_by_fields or all(map(is_only_itself, (cls, kind.cls)))
            if not (isinstance(value, kind.cls) and is_alike and Thing(cls).is_frozen == kind.is_frozen):
                raise _misfit(name, value)
        if kind in plan.row_classes:
            own = plan.row_classes[kind].get(value.__class__)
            if own is None or cls is not self._answers[own]:
                raise NotCompilable(f"{name} holds a {cls.__name__}, a class that neither a table nor a rule names")
        computed = (field for field in plan.fields.get(kind, {}) if is_computed(cls, field))
        if special := own_hook(cls, *plan.hooks.get(kind, ())) or next(computed, ""):
            raise NotCompilable(f"{cls.__name__} has a {special} of its own")
        self._vetted.add((cls, kind))

    def _head(self, value: Any, kind: Kind, address: Address) -> Any:
        if kind == TACTIC:
            return self._tactics.index(type(value))
        if kind not in self.plan.compared or not address.is_frozen:
            return address
        if not _is_settled(value):
            raise NotCompilable(f"a rule compares {kind}, which holds something that can change")
        unequal = self._unequal.setdefault(kind, [])
        if value not in unequal:
            unequal.append(value)
        return unequal.index(value)


def is_group(value: Any, kind: Group) -> bool:
    return len(value) == len(kind.parts) if kind.cls is getattr(value, "__class__", None) else False


def _is_settled(value: Any) -> bool:
    """Says whether a frozen value will compare in the same way throughout a fight."""
    if isinstance(value, tuple | frozenset):
        return all(map(_is_settled, value))
    if isinstance(value, Model | Dice | Enum) or is_only_itself(type(value)):
        return True
    if Thing(type(value)).is_frozen:
        return all(_is_settled(getattr(value, name, None)) for name in value.__dataclass_fields__)
    return type(value) in SCALARS and value == value


def _misfit(name: str, value: object) -> NotCompilable:
    name = "a global" if name.startswith("global ") else name
    held = "nothing" if value is MISSING else quoted(value)
    return NotCompilable(f"{name} holds {held}, which is not of the type that it is declared with")
