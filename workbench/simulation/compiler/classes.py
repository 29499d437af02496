"""Works out the compiler's kinds from a designer's classes, annotations and values."""

import ast
import builtins
import dataclasses
import inspect
import typing
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from enum import STRICT, Enum, Flag
from functools import cached_property, lru_cache
from types import FunctionType, NoneType, UnionType
from typing import Annotated, Any, ClassVar, Literal, TypeVar, Union, get_args, get_origin

from workbench.core.code import source
from workbench.core.dice.distribution import Dice
from workbench.core.dice.throw import Throw
from workbench.core.fighter import Fighter, Scene, Tactic
from workbench.core.model import FrozenDict, Model
from workbench.core.pieces.deck import Deck
from workbench.core.pieces.piece import Piece
from workbench.simulation.compiler.kinds import (
    CLASH,
    NOTHING,
    NUMBER,
    SCALARS,
    SPAN,
    Group,
    Items,
    Keyed,
    Kind,
    Made,
    Member,
    Thing,
    are_mixed,
    clashes,
    differ,
    entry_kind,
    family_of,
    generalised,
    is_frozen_class,
    wider,
)

DEEPEST = 8  # containers within each other
LONGEST_MIXED = 16  # items, in a list whose items differ in kind
MOST_BITS = 8  # of a Flag, since each combination is listed
FACTORIES = {each.__name__: each for each in (int, float, bool, str, list, set, dict, Counter, defaultdict)}
UNKNOWN_FACTORY = "a defaultdict whose default is not a builtin class, or a lambda that writes its value out"
WRITTEN_OUT = (
    ast.Constant | ast.List | ast.Tuple | ast.Dict | ast.Call | ast.keyword | ast.UnaryOp | ast.USub | ast.Load
)
SPECIAL_METHODS = [name for cls in (int, str) for name in vars(cls) if name.startswith("__")]


def is_named_tuple(cls: object) -> bool:
    is_one = isinstance(cls, type) and issubclass(cls, tuple) and hasattr(cls, "_fields")
    return is_one and not own_hook(cls, *(name for name in dir(tuple) if name.startswith("__")), "__bool__")


def is_enum(cls: Any) -> bool:
    """Says whether this is an enum whose members behave in the usual way."""
    if not (isinstance(cls, type) and issubclass(cls, Enum)) or (issubclass(cls, Flag) and not _is_plain_flag(cls)):
        return False
    is_usual = not own_hook(cls, "__eq__", "__ne__", "__hash__", "__bool__", "__len__", "__getattribute__")
    if issubclass(cls, int | str) and own_hook(
        cls, *{*SPECIAL_METHODS} - {"__str__", "__repr__", "__format__", "__new__"}
    ):
        return False
    return is_usual and getattr(cls, "_member_type_", None) in (object, int, str) and len(cls) > 0


def _is_plain_flag(cls: Any) -> bool:
    """Says whether a Flag has a few bits in a row, as `auto()` gives them, and nothing that could make any other."""
    values = {each._value_ for each in cls.__members__.values()}
    return (
        not issubclass(cls, int)
        and cls._boundary_ is STRICT
        and len(cls) <= MOST_BITS
        and {2**bit for bit in range(len(cls))} <= values <= {*range(2 ** len(cls))}
        and not own_hook(cls, *SPECIAL_METHODS)
        and cls._missing_.__func__ is vars(Flag)["_missing_"].__func__
    )


def own_hook(cls: Any, *names: str) -> str:
    """Names the first of these special methods that a designer wrote for the class, or gives ""."""
    for name in names:
        hook = getattr(cls, name, None)
        # Dataclasses and named tuples make theirs from text, under a file name such as "<string>".
        if isinstance(hook, FunctionType) and source.is_designers(hook) and hook.__code__.co_filename != "<string>":
            return name
    return ""


def is_only_itself(cls: Any) -> bool:
    """Says whether the class's objects are compared by identity, as fighters are."""
    return cls.__eq__ is object.__eq__


def is_computed(cls: type, name: str) -> bool:
    """Says whether reading or setting this attribute runs code, as with a property."""
    found = next((vars(parent)[name] for parent in cls.__mro__ if name in vars(parent)), None)
    return hasattr(type(found), "__get__") and not (
        inspect.ismemberdescriptor(found) or type(found) in (FunctionType, cached_property)
    )


def declared(hint: Any, is_fixed: bool, of: tuple[Kind, ...] = ()) -> Kind | None:
    """Gives the kind that an annotation spells out in full, if it does. A frozen object's lists are read-only."""
    origin, arguments = get_origin(hint), get_args(hint)
    if isinstance(hint, TypeVar):
        return of[0] if len(of) == 1 else None
    if origin is Annotated:
        return declared(arguments[0], is_fixed, of)
    if origin is Literal:
        types = {type(value) for value in arguments}
        return declared(types.pop(), is_fixed) if len(types) == 1 else None
    if (origin is list and arguments) or (origin is tuple and arguments[1:] == (...,)):
        item, is_fixed = declared(arguments[0], is_fixed, of), is_fixed or origin is tuple
        return item and Items(item, is_fixed, None, origin if is_fixed else None)
    hints = [hints_of(hint).get(name) for name in hint._fields] if is_named_tuple(hint) else arguments
    parts = tuple(kind for each in hints if each is not NoneType and (kind := declared(each, is_fixed, of)))
    if origin in (Union, UnionType):
        kind = wider(*parts, *[NOTHING] * (NoneType in arguments))
        return None if len(parts) < len({*arguments} - {NoneType}) or differ(*parts) else kind
    if len(parts) < len(hints):
        return None
    if origin is tuple or is_named_tuple(hint):
        return Group(parts, origin or hint)
    if (origin, len(parts)) in ((dict, 2), (set, 1), (frozenset, 1), (deque, 1)):
        return Keyed(Items(Group(parts) if origin is dict else parts[0], is_fixed or origin is frozenset), origin)
    if isinstance(origin, type) and issubclass(origin, Piece):
        return Thing(origin, tuple(map(generalised, parts)))
    if origin or not isinstance(hint, type) or hint is object or issubclass(hint, Deck):
        return None
    if hint is Throw:
        fields = {name: declared(each, False) or CLASH for name, each in hints_of(hint).items()}
        return Made(hint, tuple(fields), Group(tuple(fields.values())))
    if issubclass(hint, Enum):
        return Member(hint) if is_enum(hint) else None
    return NUMBER if hint is float else Thing(hint) if is_thing(hint) else SCALARS.get(hint)  # an int is a float too


def is_thing(cls: type) -> bool:
    return family_of(cls) is object or dataclasses.is_dataclass(cls) or issubclass(cls, Model | Dice | Piece | Tactic)


@lru_cache(maxsize=16384)
def is_field(cls: type, name: str) -> bool:
    """Says whether every object of the class has this attribute. Any other may be missing, or be the class's."""
    hint, family = hints_of(cls).get(name, ClassVar), family_of(cls)
    if ClassVar in (hint, get_origin(hint)) or is_computed(cls, name):
        return False
    if family not in (object, Fighter, Scene, Tactic) or name in hints_of(family):
        return True
    if not dataclasses.is_dataclass(cls) or (family is object and own_hook(cls, "__init__")):
        return False
    return any(
        each.name == name and (each.init or each.default_factory is not dataclasses.MISSING)
        for each in dataclasses.fields(cls)
    )


def kind_of(
    value: Any, is_shared: bool = True, of_code: Callable[[Any], Kind] = lambda code: CLASH, depth: int = 0
) -> Kind:
    """Gives the kind of a value, or CLASH if compiled code cannot hold it. What fights share is read-only.

    `of_code` gives the kind of a function or a class. An instance of a rulebook's private copy of a class gives the
    declared class as its `__class__`.
    """

    def inner(items: Any) -> list[Kind]:
        return [SCALARS.get(type(each)) or kind_of(each, is_shared, of_code, depth + 1) for each in items]

    cls = type(value)
    if cls in SCALARS:
        return SCALARS[cls]
    if cls is range or cls is Throw:
        return (SPAN if cls is range else declared(cls, False)) or CLASH
    if depth > DEEPEST or isinstance(value, type | FunctionType):
        return CLASH if depth > DEEPEST else of_code(value)
    if isinstance(value, Enum):
        return Member(cls) if is_enum(cls) else CLASH
    if cls is tuple or is_named_tuple(cls):
        return Group(tuple(inner(value)), value.__class__)
    kind: Kind
    if cls is list:
        kind = Items(wider(*(items := inner(value))), is_shared, None, list if is_shared else None)
        if (clashes(kind) or are_mixed(*items)) and len(value) <= LONGEST_MIXED:
            kind = Keyed(Items(Group(tuple(items)), is_shared), list)
    elif cls in (set, frozenset, deque):
        kind = Keyed(Items(wider(*sorted(inner(value), key=str)), is_shared or cls is frozenset), cls)
    elif cls in (dict, FrozenDict, defaultdict, Counter):
        words = tuple(value) if all(type(key) is str for key in value) else ()
        entries = Items(entry_kind(inner(value), inner(value.values()), words), is_shared or cls is FrozenDict)
        factory = factory_of(getattr(value, "default_factory", None))
        if cls is defaultdict and (factory is None or is_shared):  # even reading one may change it
            return CLASH
        kind = Keyed(entries, dict if cls is FrozenDict else cls, factory)
    elif not is_thing(cls := value.__class__) or (is_shared and not (is_frozen_class(cls) or family_of(cls) is object)):
        return CLASH
    else:
        of = (generalised(wider(*inner(value.cards))),) if isinstance(value, Deck) else ()
        return CLASH if any(map(clashes, of)) else Thing(cls, of)
    return CLASH if clashes(kind) else kind


def stranger_in(value: Any, depth: int = 0) -> str:
    """Describes the first thing within a value that compiled code can never hold, or gives ""."""
    cls, is_code = type(value), isinstance(value, type | FunctionType)
    if cls is defaultdict and factory_of(value.default_factory) is None:
        return UNKNOWN_FACTORY
    if cls in (list, tuple, set, frozenset, deque, dict, FrozenDict, defaultdict, Counter):
        inside = [*value, *value.values()] if isinstance(value, dict) else value
        return next(filter(None, (stranger_in(each, depth + 1) for each in inside if depth < DEEPEST)), "")
    if is_code or is_named_tuple(cls) or kind_of(value, False) != CLASH:
        return ""
    library = next(each for each in cls.__mro__ if not source.is_designers_class(each))
    parent = "" if library in (cls, object) else f", which is built on {library.__name__}"
    return f"an object of the class {cls.__name__}{parent}"


def factory_of(function: Any) -> str | None:
    """Gives the `factory` of a defaultdict's kind, or None if it would take running code to know what it makes."""
    if isinstance(function, FunctionType):
        tree, names = source.tree_of(function.__code__), vars(builtins) | function.__globals__
        return None if function.__closure__ else written_factory(tree, names.get)
    return next((f"{name}()" for name, each in FACTORIES.items() if function is each), None)


def written_factory(tree: ast.AST | None, look_up: Callable[[str], object]) -> str | None:
    """Gives the text of a lambda that uses only literals and FACTORIES, as `lambda: defaultdict(int)` does."""

    def is_plain(node: ast.AST) -> bool:
        match node:
            case ast.Name(name):
                return name in FACTORIES and look_up(name) is FACTORIES[name]
            case ast.Lambda(ast.arguments([], [], None, [], [], None), body):
                return is_plain(body)
        return isinstance(node, WRITTEN_OUT) and all(map(is_plain, ast.iter_child_nodes(node)))

    return ast.unparse(tree.body) if isinstance(tree, ast.Lambda) and is_plain(tree) else None


@lru_cache(maxsize=1024)
def hints_of(cls: type) -> dict[str, Any]:
    if issubclass(cls, Model):
        return {name: field.annotation for name, field in cls.model_fields.items()}
    try:
        hints = typing.get_type_hints(cls)
    except (NameError, TypeError, SyntaxError):
        hints = {name: hint for parent in cls.__mro__[::-1] for name, hint in inspect.get_annotations(parent).items()}
    return {**hints, "tactic": Tactic} if issubclass(cls, Fighter) else hints
