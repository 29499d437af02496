"""Private copies of a designer's classes, and of functions whose text must change a little to run in private."""

import ast
import copy
from abc import ABCMeta
from collections.abc import Collection
from enum import Enum
from functools import cache
from types import CodeType, FunctionType, GetSetDescriptorType, MemberDescriptorType
from typing import Any

from workbench.core.code import source
from workbench.core.code.members import members, validators, wrapped
from workbench.core.code.reading import outside
from workbench.core.code.syntax import written_by
from workbench.core.fighter import Tactic

THEIRS = "_their_globals"


def original(cls: type) -> type:
    found: type = vars(cls)["__class__"] if "_is_twin" in vars(cls) else cls
    return found


def is_needed(cls: type) -> bool:
    """Whether it has constants, or methods that look outside their arguments. An enum's members cannot be copied."""
    if not source.is_designers_class(cls) or issubclass(cls, Enum | BaseException | type):
        return False
    own = [each for each in cls.__mro__ if source.is_designers_class(each)]
    found = [value for each in own for name, value in members(each).items() if name not in validators(each)]
    return issubclass(cls, Tactic) or any(_looks_out(part) for value in found for part in _parts(value))


def _parts(value: Any) -> list[Any]:
    return [each for each in wrapped(value) if each is not None] or [value]


def _looks_out(value: Any) -> bool:
    return not isinstance(value, FunctionType) or bool(outside(value) or value.__defaults__ or value.__kwdefaults__)


def twin_of(cls: type, parents: tuple[type, ...]) -> type:
    """A class with the same body. Its instances give `cls` as their `__class__`, so they pass for the real thing."""
    body = {name: vars(cls)[name] for name in ("__module__", "__slots__", "__orig_bases__") if name in vars(cls)}
    body |= {"__qualname__": cls.__qualname__, "__class__": cls, "_is_twin": True}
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


@cache
def _passing(metaclass: type) -> type:
    def has(twin: type, value: object) -> bool:
        return isinstance(value, original(twin))

    def is_parent(twin: type, other: type) -> bool:
        return type.__subclasscheck__(original(twin), original(other))

    parents = (type,) if metaclass is type else (_passing(type), metaclass)
    return type(metaclass.__name__, parents, {"__instancecheck__": has, "__subclasscheck__": is_parent})


def rewritten(code: CodeType, notes: Collection[ast.stmt], imported: Collection[str]) -> CodeType:
    """The same code, taking the `imported` names from its globals, and making its `notes` in the real ones.

    `__class__` would lead out of a twin, so it becomes `type`.
    """
    tree = source.definition_of(code)
    if tree is None:
        return code
    places = {(each.lineno, each.col_offset) for each in notes}

    class Rewriter(ast.NodeTransformer):
        root = ""

        def visit(self, node: ast.AST) -> Any:
            if isinstance(node, ast.Import | ast.ImportFrom):
                node.names = [each for each in node.names if (each.asname or each.name.split(".")[0]) not in imported]
                return node if node.names else ast.copy_location(ast.Pass(), node)
            if isinstance(node, ast.stmt):
                self.root = "".join(written_by(node)[:1]) if (node.lineno, node.col_offset) in places else ""
            if isinstance(node, ast.Name) and node.id == self.root:
                return ast.copy_location(
                    ast.Subscript(ast.Name(THEIRS, ast.Load()), ast.Constant(node.id), node.ctx), node
                )
            node = self.generic_visit(node)
            if isinstance(node, ast.Attribute) and node.attr == "__class__" and isinstance(node.ctx, ast.Load):
                return ast.copy_location(ast.Call(ast.Name("type", ast.Load()), [node.value], []), node)
            return node

    module: Any = ast.parse(f"def around({', '.join(code.co_freevars)}): pass")
    module.body[0].body = [inner := Rewriter().visit(copy.deepcopy(tree))]
    if tree.name not in code.co_freevars:
        module.body[0].body.insert(0, ast.Global([inner.name]))
    compiled = compile(ast.fix_missing_locations(module), code.co_filename, "exec")
    made = next(each for each in list(source.nested(compiled))[2:] if each.co_name == code.co_name)
    source.rewritten(made, tree)
    return made
