"""Records the memory layout that translated code expects, and what its numbered branches and exits stand for."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

from workbench.core.code import source
from workbench.core.table import Table
from workbench.simulation.compiler.classes import is_field
from workbench.simulation.compiler.inference import Inference
from workbench.simulation.compiler.kinds import UNSET, Group, Kind, Maybe, Thing, layout_of, within

TABLE = Thing(Table)
LIST_HEAD = 2  # cells before a list's items: its length and its room
KEYED_HEAD = 3  # the cells of a dict, a set or a deque: its entries' address, its changes and a deque's `maxlen`
MADE_AT_ONCE = 2**62  # in a set's count of changes: Python did not add one member at a time, so its layout is unknown
THING_HEAD = 1  # the cell before a thing's fields: a number that equal things share
# Cells that packing works out: a class's place in its family, and whether all fights share the object.
CLASS, SHARED = "class number", "is shared"
TALLY = "tally of "  # starts the names of fields that only compiled fighters have; see figure_cells.py
# Fields that only the compiled table has; see precomputed.py.
PREPARED = DICE_BY_WORD, SPARES, ROLL_CALL, PLACES = "dice by word", "spare fighters", "roll call", "usual places"
# A thread's own cells. One byte for each branch follows them.
_CELLS = "table scratch free limit laps depth exit figures index stale contested block memo memo_mask"
CONTEXT = {name: at for at, name in enumerate(_CELLS.split())}


class SourceLine(NamedTuple):
    filename: str
    number: int
    function: str

    def __str__(self) -> str:
        return source.place(*self) if self.filename else "a rule"


class Operation(NamedTuple):
    """A pure function that compiled code leaves to Python; see memo.py."""

    function: Callable[..., Any]
    given: Group
    result: Kind


class Plan:
    def __init__(self, inference: Inference) -> None:
        self.inference = inference
        self.line = SourceLine("", 0, "")  # the designer's line that is being translated
        self.words = {"": 0}
        self.table_fields: dict[str, Kind] = {}
        self.globals: dict[str, int] = {}  # the answers that are packed as if they were fields of the table
        # The slots that are used, by family. A name has another slot for each other kind that a class gives it.
        self.fields: dict[Kind, dict[str, tuple[int, Kind]]] = defaultdict(dict)
        self.field_kinds: dict[Thing, dict[str, Kind]] = defaultdict(dict)  # by class; UNSET must be missing
        self.hooks: dict[type, set[str]] = defaultdict(set)  # special methods that must be the usual ones
        # The answer that each class must have for a name, and for `super().name` within the class that is an answer.
        self.members: dict[type, dict[tuple[str, int | None], int]] = defaultdict(dict)
        self.written: set[Kind] = set()
        self.grown: set[Kind] = set()  # lists that need spare room
        self.caches: dict[str, set[str]] = {}  # the fighter's fields that each depends on; see result_cache.py
        self.forgetters: dict[str, str] = {}  # the function that is called when each of those fields is set
        self.compared: set[Thing] = set()
        self.numbered: dict[Thing, SourceLine] = {}  # where each is compared by a number that packing gives it
        self.copied: set[Kind] = set()  # dicts that `copy` is used on
        self.hashed: set[Thing] = set()
        self.needs_exact_classes = False  # for `isinstance` and `type`
        self.needs_true_flags = False  # `is True` tells True from 1
        self.mixes_flags = False  # a rule may keep a flag where a whole number is declared
        self.operations: dict[Operation, int] = {}
        self.values_counted: set[str] = set()  # the tracked values that a rule uses; the others never change
        self.figure_keys: dict[tuple[int, int, int], int] = {}  # those that are written out, as a sort and two words
        self.tallies: dict[str, tuple[int, str, str]] = {}  # the key of each
        self.is_for_some_classes = False  # whether what is being translated is one class's version of something
        self.branches: dict[object, int] = {}
        self.exits: dict[tuple[SourceLine, str], int] = {}
        self.tags: dict[str, int] = {}

    def word(self, text: str) -> int:
        return self.words.setdefault(text, len(self.words))

    def size(self, owner: Kind) -> int:
        return THING_HEAD + sum(kind.width for _, kind in self.fields.get(owner, {}).values())

    def place(self, owner: Kind, name: str, kind: Kind) -> int:
        slots = self.fields[owner := layout_of(owner)]
        while name in slots and slots[name][1] != kind:
            name += "'"
        if name not in slots:
            slots[name] = self.size(owner), kind
            for each in (owner, *within(kind)):
                if isinstance(each, Thing):  # so that packing, on whatever thread, need put no new query
                    self.inference.classes(each.family)
        return slots[name][0]

    def is_used(self, owner: Kind, name: str) -> bool:
        return name in self.fields.get(layout_of(owner), ())

    def field_kind(self, cls: type, name: str, of: tuple[Kind, ...] = ()) -> Kind:
        """Gives the kind of the slot in which objects of exactly this class keep an attribute, or UNSET for none."""
        self.field_kinds[Thing(cls, of)].setdefault(name, kind := self._slot_kind(cls, name, of))
        return kind

    @property
    def is_settled(self) -> bool:
        """Says whether all that has been translated went by the kinds that are known now."""
        used = [(owner, *each) for owner, kinds in self.field_kinds.items() for each in kinds.items()]
        are_same = all(self._slot_kind(owner.cls, name, owner.of) == kind for owner, name, kind in used)
        return are_same and not self.inference.has_news

    def _slot_kind(self, cls: type, name: str, of: tuple[Kind, ...]) -> Kind:
        kind = self.inference.field(cls, name, of)
        return kind if kind == UNSET or is_field(cls, name) else Maybe(kind, UNSET)
