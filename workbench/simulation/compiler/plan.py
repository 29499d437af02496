"""Records the memory layout that translated code expects, and what its numbered branches and exits stand for."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

from workbench.core.code import source
from workbench.core.table import Table
from workbench.simulation.compiler.kinds import Group, Kind, Thing, layout_of

TABLE = Thing(Table)
LIST_HEAD = 2  # cells before a list's items: its length and its room
THING_HEAD = 1  # the cell before a thing's fields: a tactic's class, or a number that equal things share
REMEMBERED = "is out"  # a field that only compiled fighters have; see is_out_cache.py
TALLY = "tally of "  # starts the names of others; see figure_cells.py
# Fields that only the compiled table has; see precomputed.py.
PREPARED = DICE_BY_WORD, SPARES, ROLL_CALL, PLACES = "dice by word", "spare fighters", "roll call", "usual places"
# A thread's own cells. One byte for each branch follows them.
_CELLS = "table", "scratch", "free", "limit", "laps", "exit", "figures", "index", "stale", "block", "memo", "memo_mask"
CONTEXT = {name: at for at, name in enumerate(_CELLS)}


class SourceLine(NamedTuple):
    filename: str
    number: int
    function: str

    def __str__(self) -> str:
        return source.place(*self) if self.filename else "a rule"


class RowField(NamedTuple):
    """A field that only some classes of a family of rows have with this kind. In the others its cells are zero."""

    name: str
    kind: Kind


class RowCases(NamedTuple):
    """A cell that compiled code branches on. It holds the place of the group that has the row's class, or else -1."""

    groups: tuple[frozenset[type], ...]


class Operation(NamedTuple):
    """A pure function that compiled code leaves to Python; see memo.py."""

    function: Callable[..., Any]
    given: Group
    result: Kind


class Plan:
    def __init__(self) -> None:
        self.line = SourceLine("", 0, "")  # the designer's line that is being translated
        self.words = {"": 0}
        self.table_fields: dict[str, Kind] = {}
        self.globals: dict[str, int] = {}  # the answers that are packed as if they were fields of the table
        self.fields: dict[Kind, dict[str, tuple[int, Kind]]] = defaultdict(dict)  # only those that are used
        self.hooks: dict[Kind, set[str]] = defaultdict(set)  # special methods that must be the usual ones
        self.members: dict[Kind, dict[str, int]] = defaultdict(dict)  # the answers that its class must have
        self.written: set[Kind] = set()
        self.grown: set[Kind] = set()  # lists that need spare room
        self.remembered_from: set[tuple[Kind, str]] = set()
        self.compared: set[Kind] = set()
        self.tactics: list[int] = []  # the answers that are their classes
        self.row_classes: dict[Kind, dict[type, int]] = {}  # by family, with the answer that is each class's copy
        self.row_slots: dict[RowField | RowCases, str] = {}  # the names under which these are placed
        self.tactic_members: set[str] = set()
        self.needs_true_flags = False  # `is True` tells True from 1
        self.mixes_flags = False  # a rule may keep a flag where a whole number is declared
        self.operations: dict[Operation, int] = {}
        self.values_counted: set[str] = set()  # the tracked values that a rule uses; the others never change
        self.figure_keys: dict[tuple[int, int, int], int] = {}  # those that are written out, as a sort and two words
        self.tallies: dict[str, tuple[int, str, str]] = {}  # the key of each
        self.branches: dict[object, int] = {}
        self.exits: dict[tuple[SourceLine, str], int] = {}
        self.tags: dict[str, int] = {}

    def word(self, text: str) -> int:
        return self.words.setdefault(text, len(self.words))

    def size(self, owner: Kind) -> int:
        return THING_HEAD + sum(kind.width for _, kind in self.fields.get(owner, {}).values())

    def place(self, owner: Kind, name: str, kind: Kind) -> int:
        owner = layout_of(owner)
        return self.fields[owner].setdefault(name, (self.size(owner), kind))[0]

    def row_slot(self, slot: RowField | RowCases) -> str:
        return self.row_slots.setdefault(slot, f"row slot {len(self.row_slots)}")
