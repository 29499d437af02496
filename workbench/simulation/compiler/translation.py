"""Turning a rulebook's Python functions into Numba's, by rewriting a copy of each one's syntax tree."""

import ast
import builtins
import copy
import inspect
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

from workbench.core.code import source
from workbench.core.dice import stream
from workbench.core.dice.distribution import Dice
from workbench.core.model import Model
from workbench.core.rulebook import Rulebook
from workbench.core.table import Table
from workbench.simulation.compiler import lowering, natives
from workbench.simulation.compiler.jit import jit
from workbench.simulation.compiler.lifting import Lifter, local_names, located
from workbench.simulation.compiler.packing import Packed
from workbench.simulation.compiler.shapes import WORD, Constant, NotCompilable, object_type, word_number
from workbench.simulation.compiler.trimming import Unsupported, trim

SMALL = 150  # syntax nodes: a function below this size is always inlined
TABLE_METHODS = source.methods(Table)
origins: list[tuple[str, str]] = []  # the file and function behind each "<rule N>" that Numba may complain about
_jitted: dict[Any, Any] = {}  # shared between rulebooks, so a house rule recompiles only what calls it
_packed_globals: dict[Any, Any] = {}


class Translator:
    def __init__(self, book: Rulebook) -> None:
        self.book = book
        self.tactic_methods = {name for tactic in book.tactics.values() for name in source.methods(type(tactic))}
        self._done: dict[FunctionType, Any] = {}

    def function(self, function: FunctionType) -> Any:
        if function is stream.draw_at:
            return natives.draw_at
        code = function.__code__
        try:
            if function not in self._done:
                self._done[function] = None
                tree = source.definition(function)
                if tree is None:
                    raise Unsupported(ast.Pass(lineno=code.co_firstlineno), "is not a def whose text can be read")
                self._done[function] = self.tree(trim(copy.deepcopy(tree)), function)
            if self._done[function] is None:
                raise Unsupported(ast.Pass(lineno=code.co_firstlineno), "calls itself")
        except Unsupported as why:
            raise NotCompilable(f"{source.place(code.co_filename, why.line, code.co_name)} {why.reason}") from None
        return self._done[function]

    def tree(self, tree: ast.FunctionDef, function: FunctionType, given: dict[str, Any] | None = None) -> Any:
        outside = source.outside_values(function) if given is None else {}
        lifter = Lifter(tree, set(outside))
        lifter.generic_visit(tree)
        space = {each.name: self.tree(each, function) for each in lifter.lifted}
        space |= {"_room_for": lowering.room_for, "_keep": lowering.keep, **(given or {})}
        _Binder(self, outside, local_names(tree), space).generic_visit(tree)
        ast.fix_missing_locations(tree)

        origin = (function.__code__.co_filename, function.__name__)
        bound = tuple(
            (name, repr(value) if isinstance(value, int | float | tuple) else value) for name, value in space.items()
        )
        key = (origin, ast.dump(tree, include_attributes=True), bound)
        if key not in _jitted:
            origins.append(origin)
            exec(compile(ast.Module([tree], []), f"<rule {len(origins) - 1}>", "exec"), space)
            _jitted[key] = jit(space[tree.name], inline=sum(1 for _ in ast.walk(tree)) < SMALL)
        return _jitted[key]

    def tactic_method(self, name: str) -> tuple[FunctionType, Any]:
        """A model of the method, and one function that runs whichever tactic's version applies."""
        users: dict[FunctionType, list[str]] = {}
        for tactic in self.book.tactics.values():
            if hasattr(tactic, name):
                users.setdefault(getattr(type(tactic), name), []).append(tactic.name)
        usual, *others = users
        arguments = ", ".join(f"a{at}" for at in range(len(inspect.signature(usual).parameters)))
        lines = [f"def {name}({arguments}):"]
        for at, method in enumerate(others, 1):
            test = " or ".join(f"a0.name == {tactic!r}" for tactic in users[method])
            lines.append(f"    if {test}: return _version_{at}({arguments})")
        lines.append(f"    return _version_0({arguments})")
        versions = {f"_version_{at}": self.function(method) for at, method in enumerate(users)}
        tree: Any = located(ast.parse("\n".join(lines)).body[0], source.definition(usual) or ast.Pass())
        return usual, self.tree(tree, usual, versions)


@dataclass
class _Binder(ast.NodeTransformer):
    """Points every name, word and method call in one function at its compiled twin."""

    translator: Translator
    outside: dict[str, Any]
    locals: set[str]
    space: dict[str, Any]

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return self._constant(node, node.value) if isinstance(node.value, str) else node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        raise Unsupported(node, "builds text outside table.tell")

    def visit_Name(self, node: ast.Name | ast.Attribute) -> ast.AST:
        is_known, value = self._look_up(node)
        return self._constant(node, value) if is_known else self.generic_visit(node)

    visit_Attribute = visit_Name

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Not):
            node.operand = self._call(node, builtins.bool, [node.operand])
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        return self._call(node, natives.power, [node.left, node.right]) if isinstance(node.op, ast.Pow) else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        is_known, callee = self._look_up(node.func)
        if is_known and self._is_ours(callee):
            return self._call(node, self.translator.function(callee), self._arguments(node, callee))
        if is_known or not isinstance(node.func, ast.Attribute):
            return self.generic_visit(node)

        receiver, name = node.func.value, node.func.attr
        spoken = ast.unparse(receiver)
        if spoken == "self._book":
            hook = getattr(self.translator.book, name)
            return self._call(node, self.translator.function(hook), self._arguments(node, hook))
        if spoken == "super()" and "__class__" in self.outside:
            parent = next(vars(each)[name] for each in self.outside["__class__"].__mro__[1:] if name in vars(each))
            arguments = self._arguments(node, parent, ast.Name("self", ast.Load()))
            return self._call(node, self.translator.function(parent), arguments)
        is_tactic = spoken.endswith("tactic") or (spoken == "self" and name not in TABLE_METHODS)
        if is_tactic and name in self.translator.tactic_methods:
            model, dispatcher = self.translator.tactic_method(name)
            return self._call(node, dispatcher, self._arguments(node, model, receiver))
        if name == "choose":
            return self._call(node, natives.choose, self._arguments(node, TABLE_METHODS[name], receiver)[3:])
        if name in TABLE_METHODS:
            method = TABLE_METHODS[name]
            return self._call(node, self.translator.function(method), self._arguments(node, method, receiver))
        return self.generic_visit(node)

    def visit_Dict(self, node: ast.Dict) -> ast.AST:
        """The options of a choice. Any other use of a dict fails to compile, as the pair has none of its methods."""
        if None in node.keys:
            raise Unsupported(node, "unpacks one dict into another")
        names = ast.Tuple([self.visit(key) for key in node.keys if key], ast.Load())
        allowed = ast.Tuple([self._call(node, builtins.bool, [self.visit(each)]) for each in node.values], ast.Load())
        return self._call(node, natives.Options, [names, allowed])

    def _arguments(self, node: ast.Call, callee: FunctionType, *receiver: ast.expr) -> list[ast.expr]:
        """Every argument by position, defaults too."""
        try:
            if any(isinstance(each, ast.Starred) for each in node.args):
                raise TypeError
            bound = inspect.signature(callee).bind(
                *receiver, *node.args, **{str(k.arg): k.value for k in node.keywords}
            )
        except TypeError:
            raise Unsupported(node, f"calls {callee.__name__} with arguments that the compiler cannot match") from None
        bound.apply_defaults()
        return [
            self.visit(each) if isinstance(each, ast.AST) else self._constant(node, each)
            for each in bound.arguments.values()
        ]

    def _look_up(self, node: ast.expr) -> tuple[bool, Any]:
        """The value of a global, or of a module's attribute."""
        if isinstance(node, ast.Name) and node.id in self.outside and node.id not in self.locals:
            return True, self.outside[node.id]
        if isinstance(node, ast.Attribute):
            is_known, owner = self._look_up(node.value)
            if is_known and isinstance(owner, ModuleType) and hasattr(owner, node.attr):
                return True, getattr(owner, node.attr)
        return False, None

    @staticmethod
    def _is_ours(value: object) -> bool:
        return isinstance(value, FunctionType) and not source.is_library(value.__code__.co_filename)

    def _constant(self, node: ast.expr, value: Any) -> ast.expr:
        return self._bound(node, self._converted(node, value))

    def _converted(self, node: ast.expr, value: Any) -> Any:
        if isinstance(value, str):
            return Constant(WORD, word_number(value))
        if type(value) in (list, tuple):
            return tuple(self._converted(node, each) for each in value)
        if isinstance(value, Dice | Model):
            return _packed_global(value)
        if self._is_ours(value):
            return self.translator.function(value)
        if "random" in str(getattr(value, "__module__", "") or type(getattr(value, "__self__", None)).__module__):
            raise Unsupported(node, "uses a random generator of its own instead of table.roll")
        if not (value is None or isinstance(value, int | float | tuple) or callable(value)) or not _is_hashable(value):
            raise Unsupported(node, f"uses a global {type(value).__name__}")
        return value

    def _bound(self, node: ast.expr, value: Any) -> ast.expr:
        name = f"_bound_{len(self.space)}"
        self.space[name] = value
        return ast.copy_location(ast.Name(name, ast.Load()), node)

    def _call(self, node: ast.expr, callee: Any, arguments: list[ast.expr]) -> ast.expr:
        return ast.copy_location(ast.Call(self._bound(node, callee), arguments, []), node)


def _is_hashable(value: object) -> bool:
    return isinstance(value, tuple) or type(value).__hash__ is not None


def _packed_global(value: Any) -> Constant:
    kind = object_type(type(value))
    if (kind, value) not in _packed_globals:
        _packed_globals[kind, value] = Packed(value, kind, everything=True).block()
    return Constant(kind, _packed_globals[kind, value].ctypes.data)
