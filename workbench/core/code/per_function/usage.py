"""What one of a designer's functions uses: all that is written in it, or only what can affect play."""

import ast
import builtins
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from types import BuiltinMethodType, CodeType, FunctionType, ModuleType
from typing import Any

from workbench.core.code import source
from workbench.core.code.class_members import wrapped
from workbench.core.code.per_function.caches import caches_in
from workbench.core.code.per_function.liveness import READ_ONLY, Callee, Context, Liveness
from workbench.core.code.per_function.name_lookup import MISSING, outside, outside_names, resolved
from workbench.core.code.per_function.tree_text import TreeText
from workbench.core.code.syntax import Chain, Definition, called_in, calls_in, nodes_of, writes_in

PURE_MODULES = ("math", "time", "datetime", "random", "textwrap", "string")
PURE_BUILTINS = {
    *("str", "repr", "format", "len", "int", "float", "bool", "round", "abs", "min", "max", "sum", "any", "all"),
    *("sorted", "list", "tuple", "dict", "set", "range", "zip", "enumerate", "isinstance", "print", "locals"),
}
RUN_BY_A_WRITE = ("__setitem__", "__getitem__", "__delitem__", "__setattr__", "__iadd__", "__isub__", "__ior__")
ACTING = ast.Global | ast.Nonlocal | ast.Raise | ast.Yield | ast.YieldFrom
HOLDING = ast.Attribute | ast.Subscript
DEEPEST_CALL = 3


@dataclass(frozen=True)
class Usage:
    reads: tuple[Chain, ...]  # dotted names from outside the function
    attributes: frozenset[str]
    text: str = ""  # to be hashed
    has_source: bool = True
    defines: frozenset[str] = frozenset()  # names that it may give to an object's attributes
    # The rest is known only of its part in play.
    deciding: tuple[Chain, ...] = ()  # the reads that do more than feed a tally
    writes: tuple[Chain, ...] = ()
    caches: tuple[Chain, ...] = ()
    narrated: frozenset[int | str] = frozenset()  # the positions and names of the arguments that it only narrates
    makes_sets: bool = False


def from_bytecode(function: FunctionType) -> Usage:
    """Counts everything that the bytecode mentions. It needs no source, but its text differs between Pythons."""
    names, mentioned = source.names_in(function.__code__)
    values = source.outside_values(function)
    reads: list[Chain] = [(name,) for name in (*names, *function.__code__.co_freevars)]
    modules = [chain for chain in reads if isinstance(values.get(chain[0]), ModuleType)]
    reads = [chain for chain in reads if chain not in modules]
    for chain in modules:
        for name in vars(resolved(values, chain)).keys() & (set(mentioned) - set(chain[1:])):
            is_module = isinstance(resolved(values, (*chain, name)), ModuleType)
            (modules if is_module and len(chain) < 3 else reads).append((*chain, name))
    text = [
        (each.co_code, each.co_names, [_spelt(value) for value in each.co_consts if not isinstance(value, CodeType)])
        for each in source.nested(function.__code__)
    ]
    found = tuple(sorted(reads))
    return Usage(found, frozenset(mentioned), repr(text), has_source=False, deciding=found)


def _spelt(constant: object) -> str:
    return repr(sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant)


def as_written(function: FunctionType, redefined: frozenset[str]) -> Usage:
    """Counts everything in the syntax tree. `redefined` are the standard method names that the designer uses too."""
    tree = source.tree_of(function.__code__)
    if tree is None:
        return from_bytecode(function)
    return _as_written(tree, outside_names(function.__code__), "tell" not in redefined)


@lru_cache(maxsize=4096)
def _as_written(tree: Definition, names: frozenset[str], tell_is_the_tables: bool) -> Usage:
    written, defines = TreeText(tree, names, tell_is_the_tables), set()
    for node in nodes_of(tree)[1:]:
        match node:
            case ast.Attribute(_, name, ast.Store()) | ast.keyword(str(name)) | ast.FunctionDef(name):
                defines.add(name)
    reads = tuple(chain for chain in written.reads if chain[0] in names)
    return Usage(reads, frozenset(written.attributes), written.text, defines=frozenset(defines))


def in_play(
    function: FunctionType,
    is_unknown: Callable[[Any], bool],
    redefined: frozenset[str],
    callers: tuple[FunctionType, ...] = (),
) -> Usage:
    """Counts only what can affect play. Nothing is assumed of a callee that `is_unknown`, as one may be replaced."""
    tree = source.tree_of(function.__code__)
    if tree is None:
        return from_bytecode(function)
    return _in_play(tree, _context(function, tree, is_unknown, redefined, callers))


@lru_cache(maxsize=4096)
def _in_play(tree: Definition, context: Context) -> Usage:
    play = Liveness(tree, context)
    deciding = Liveness(tree, context, skips_tallied=True) if play.writes else play
    dead = {node.id for node in nodes_of(tree) if isinstance(node, ast.Name)} - play.live
    places: list[tuple[int | str, ast.arg]] = [
        *enumerate([*tree.args.posonlyargs, *tree.args.args]),
        *((each.arg, each) for each in tree.args.kwonlyargs),
    ]
    return Usage(
        tuple(chain for chain in play.reads if chain[0] in context.outside),
        frozenset(play.attributes),
        deciding=tuple(chain for chain in deciding.reads if chain[0] in context.outside),
        writes=tuple(play.writes),
        caches=tuple(caches_in(tree)),
        narrated=frozenset(key for place, each in places if each.arg in dead for key in (place, each.arg)),
        makes_sets=play.makes_sets,
    )


def _context(
    function: FunctionType,
    tree: Definition,
    is_unknown: Callable[[Any], bool],
    redefined: frozenset[str],
    callers: tuple[FunctionType, ...],
) -> Context:
    values, names, known = outside(function), outside_names(function.__code__), {}
    for chain in called_in(tree):
        value = resolved(values, chain) if chain[0] in names else MISSING
        value = value.__func__ if isinstance(value, staticmethod | classmethod) else value
        if source.is_designers(value):
            known[chain] = _designers_callee(value, chain, is_unknown, redefined, (*callers, function))
        elif value is not MISSING:
            known[chain] = Callee(_is_pure(value, chain, redefined))
        elif chain[0] in names and len(chain) == 1 and hasattr(builtins, chain[0]):
            known[chain] = Callee(chain[0] in PURE_BUILTINS)
    active = frozenset(node for node, target in writes_in(tree) if _runs_designers_code(target, values))
    return Context(names, tuple(known.items()), redefined, active)


def _is_pure(value: Any, chain: Chain, redefined: frozenset[str]) -> bool:
    """Says whether a library's function or method is known to change nothing."""
    owner = getattr(value, "__self__", None)
    home = getattr(value, "__module__", None) or (owner if isinstance(owner, type) else type(owner)).__module__
    if str(home).lstrip("_") in PURE_MODULES and chain[-1] not in ("shuffle", "seed"):
        return True
    is_standard = isinstance(value, BuiltinMethodType) or chain[-1] not in redefined
    return len(chain) > 1 and chain[-1] in READ_ONLY and is_standard


def _designers_callee(
    value: Any,
    chain: Chain,
    is_unknown: Callable[[Any], bool],
    redefined: frozenset[str],
    callers: tuple[FunctionType, ...],
) -> Callee:
    tree = source.tree_of(value.__code__) if isinstance(value, FunctionType) else None
    if tree is None or value in callers or is_unknown(value) or len(callers) > DEEPEST_CALL or _stores(tree):
        return Callee(is_designers=True)
    context = _context(value, tree, is_unknown, redefined, callers)
    is_pure = all(map(context.is_pure, calls_in(tree)))
    is_plain = value.__qualname__.isidentifier() or len(chain) == 1
    narrates = any(each[-1].startswith("tell") for each in called_in(tree))
    return Callee(is_pure, True, _in_play(tree, context).narrated if is_plain and narrates else frozenset())


@lru_cache(maxsize=4096)
def _stores(tree: Definition) -> bool:
    """Says whether a function may do more than return a value, apart from what it calls."""
    return any(
        isinstance(node, ACTING)
        or (isinstance(node, HOLDING) and not isinstance(node.ctx, ast.Load))
        or (isinstance(node, ast.AugAssign) and isinstance(node.value, ast.List | ast.Set | ast.Name))
        for node in nodes_of(tree)
    )


def _runs_designers_code(target: ast.expr, values: dict[str, Any]) -> bool:
    """Says whether writing to a target such as `EFFECTS[name].update` may run the designer's own code."""
    steps: list[str | None] = []  # attributes, with None for a subscript
    while isinstance(target, ast.Attribute | ast.Subscript):
        steps.insert(0, getattr(target, "attr", None))
        target = target.value
    holders = [values[target.id]] if isinstance(target, ast.Name) and target.id in values else []
    for at, step in enumerate(steps or [None]):
        kinds = filter(source.is_designers_class, set(map(type, holders)))
        found = [inspect.getattr_static(kind, name, None) for kind in kinds for name in RUN_BY_A_WRITE]
        if step:
            found += (holders := [resolved({"": each}, ("", step)) for each in holders])
        elif at < len(steps) - 1:
            holders = [item for each in holders for item in _items(each)]
        if any(source.is_designers(part) for each in found for part in _functions_in(each)):
            return True
    return False


def _items(holder: Any) -> list[Any]:
    return [*holder.values()] if isinstance(holder, dict) else [*holder] if isinstance(holder, list | tuple) else []


def _functions_in(value: Any) -> list[Any]:
    return [each for each in wrapped(value) or [value] if isinstance(each, FunctionType)]
