"""Private copies of a designer's classes, and of functions whose text must change a little to run in private."""

import ast
import copy
import dataclasses
import sys
from abc import ABCMeta
from collections.abc import Callable
from enum import Enum
from functools import cache, lru_cache
from types import CellType, CodeType, FunctionType, GetSetDescriptorType, MemberDescriptorType
from typing import Any

from workbench.core.code import source
from workbench.core.code.members import defaults_of, members, state_of, validators, wrapped
from workbench.core.code.names import outside
from workbench.core.code.set_order import put_in_order, sees_order
from workbench.core.code.syntax import Chain, chain_of
from workbench.core.fighter import Tactic

THEIRS = "_their_globals"


def original(cls: type) -> type:
    found: type = vars(cls).get("_twin_of", cls)
    return found


def is_needed(cls: type, has_sets: bool) -> bool:
    """Whether it has constants, or code that looks outside its arguments. An enum's members cannot be copied."""
    if not source.is_designers_class(cls) or issubclass(cls, Enum | BaseException | type):
        return False
    own = [each for each in cls.__mro__ if source.is_designers_class(each)]
    found = [value for each in own for name, value in members(each).items() if name not in validators(each)]
    return (
        issubclass(cls, Tactic)
        or any(_looks_out(part, has_sets) for value in found for part in _parts(value))
        or _makes_twins(defaults_of(cls), has_sets, set())
    )


def _makes_twins(value: Any, has_sets: bool, seen: set[int]) -> bool:
    """Whether a field's default, or its factory, leads to code that is copied."""
    if isinstance(value, FunctionType):
        return source.is_designers(value) and (value.__name__ != "<lambda>" or _looks_out(value, has_sets))
    if isinstance(value, type) or id(value) in seen:
        return isinstance(value, type) and is_needed(value, has_sets)
    inner = wrapped(value) or ([*value.items()] if isinstance(value, dict) else [])
    if isinstance(value, list | tuple | set | frozenset):
        inner = [*value]
    if source.is_designers_class(type(value)) and not isinstance(value, Enum):
        inner = [*inner, type(value), *state_of(value).values()]
    return any(_makes_twins(each, has_sets, seen | {id(value)}) for each in inner)


def _parts(value: Any) -> list[Any]:
    return [each for each in wrapped(value) if each is not None] or [value]


def _looks_out(value: Any, has_sets: bool) -> bool:
    if not isinstance(value, FunctionType) or outside(value) or value.__defaults__ or value.__kwdefaults__:
        return True
    return "id" in source.names_in(value.__code__)[0] or (has_sets and sees_order(source.tree_of(value.__code__)))


def twin_of(cls: type, parents: tuple[type, ...]) -> type:
    """A class with the same body. Its instances give `cls` as their `__class__`, so they pass for the real thing."""
    body = {name: vars(cls)[name] for name in ("__module__", "__slots__", "__orig_bases__") if name in vars(cls)}
    body |= {"__qualname__": cls.__qualname__, "_twin_of": cls}
    body["__class__"] = property(_class_of) if dataclasses.is_dataclass(cls) else cls
    # Not by the class's own metaclass, which would declare its fields or register it a second time.
    maker: Any = ABCMeta if isinstance(cls, ABCMeta) else type
    twin: type = maker.__new__(_passing(type(cls)), cls.__name__, parents, body)
    for name in vars(twin).keys() - vars(cls).keys() - {*body, "__dict__", "__weakref__", "__doc__", "_abc_impl"}:
        type.__delattr__(twin, name)
    for name, value in vars(cls).items():
        is_slot = isinstance(value, MemberDescriptorType | GetSetDescriptorType)
        if not is_slot and name not in (*body, "_abc_impl", "__init_subclass__"):
            type.__setattr__(twin, name, value)
    return twin


def _class_of(value: object) -> type:
    """`dataclasses.replace` asks in order to make another, which must be a twin too."""
    asker = sys._getframe(1)
    is_remade = asker.f_globals is vars(dataclasses) and asker.f_code.co_name.endswith("replace")
    return type(value) if is_remade else original(type(value))


def relinked(init: FunctionType, link: Callable[[Any], Any]) -> FunctionType:
    """The `__init__` that Python wrote for a dataclass, taking its defaults and factories from the copies."""
    cells = [
        CellType(link(cell.cell_contents)) if "_dflt_" in name else cell
        for name, cell in zip(init.__code__.co_freevars, init.__closure__ or (), strict=True)
    ]
    made = FunctionType(init.__code__, init.__globals__, init.__name__, link(init.__defaults__), tuple(cells))
    made.__kwdefaults__ = {name: link(each) for name, each in (init.__kwdefaults__ or {}).items()}
    made.__qualname__ = init.__qualname__
    return made


@cache
def _passing(metaclass: type) -> type:
    def has(twin: type, value: object) -> bool:
        return isinstance(value, original(twin))

    def is_parent(twin: type, other: type) -> bool:
        return type.__subclasscheck__(original(twin), original(other))

    parents = (type,) if metaclass is type else (_passing(type), metaclass)
    return type(metaclass.__name__, parents, {"__instancecheck__": has, "__subclasscheck__": is_parent})


@lru_cache(maxsize=4096)
def rewritten(
    file: str, code: CodeType, notes: frozenset[Chain], imported: frozenset[str], ordered: frozenset[str] | None
) -> CodeType:
    """The same code, taking the `imported` names from its globals, and keeping its `notes` in the real ones.

    `__class__` would lead out of a twin, so it becomes `type`. Sets are walked in order, except by the designer's own
    functions in `ordered`, unless that is None.
    """
    tree = source.tree_of(code)
    if tree is None:
        return code

    class Rewriter(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Any:
            if isinstance(node, ast.Import | ast.ImportFrom):
                node.names = [each for each in node.names if (each.asname or each.name.split(".")[0]) not in imported]
                return node if node.names else ast.copy_location(ast.Pass(), node)
            if chain_of(node) in notes:
                return _in_theirs(node)
            node = self.generic_visit(node)
            if ordered is not None:
                put_in_order(node, ordered)
            if isinstance(node, ast.Attribute) and node.attr == "__class__" and isinstance(node.ctx, ast.Load):
                return ast.copy_location(ast.Call(ast.Name("type", ast.Load()), [node.value], []), node)
            return node

    inner = Rewriter().visit(copy.deepcopy(tree))
    inner.args.defaults, inner.args.kw_defaults = [], [None] * len(inner.args.kwonlyargs)
    # In a class of the same name, where `self.__own` means the same.
    owner = next(filter(str.isidentifier, [*code.co_qualname.split(".")[-2:-1], "_"]))
    module: Any = ast.parse(f"def around({', '.join(code.co_freevars)}):\n global {owner}\n class {owner}: pass")
    around = module.body[0].body
    around[1].body = [ast.Expr(inner) if isinstance(inner, ast.Lambda) else inner]
    if owner in code.co_freevars:
        del around[0]
    compiled = compile(ast.fix_missing_locations(module), file, "exec")
    made = next(each for each in list(source.nested(compiled))[3:] if each.co_name == code.co_name)
    source.rewritten(made := made.replace(co_qualname=code.co_qualname), tree)
    return made


def _in_theirs(node: Any) -> Any:
    if isinstance(node, ast.Attribute):
        node.value = _in_theirs(node.value)
        return node
    return ast.copy_location(ast.Subscript(ast.Name(THEIRS, ast.Load()), ast.Constant(node.id), node.ctx), node)
