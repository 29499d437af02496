"""What one of a designer's functions reads, writes and caches, given what its names stand for now."""

import ast
import builtins
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from types import CodeType, FunctionType, ModuleType
from typing import Any

from workbench.core.code import source
from workbench.core.code.syntax import Callee, Chain, Definition, Slice, chain_of, is_harmless, written_by

MISSING: Any = object()
HARMLESS_MODULES = ("math", "time", "datetime", "random", "textwrap", "string")
HARMLESS_BUILTINS = {
    *("str", "repr", "format", "len", "int", "float", "bool", "round", "abs", "min", "max", "sum", "any", "all"),
    *("sorted", "list", "tuple", "dict", "set", "range", "zip", "enumerate", "isinstance", "print", "locals"),
}


@dataclass(frozen=True)
class Reading:
    text: str
    reads: tuple[Chain, ...]  # of what lies outside it, in play
    deciding: tuple[Chain, ...]  # those reads that do more than feed a note
    attributes: frozenset[str]
    writes: tuple[tuple[Chain, ast.stmt], ...] = ()
    caches: tuple[Chain, ...] = ()
    told: frozenset[int | str] = frozenset()
    has_text: bool = True


def outside(function: FunctionType) -> dict[str, Any]:
    """Its globals and closure variables, and what it imports for itself."""
    values = source.outside_values(function)
    for name, module, attribute, is_whole in _imports(source.tree_of(function.__code__)):
        with suppress(Exception):  # which it will meet itself, if it gets there
            found = import_module(module, function.__globals__.get("__package__"))
            if attribute:
                found = (
                    getattr(found, attribute) if hasattr(found, attribute) else import_module(f"{module}.{attribute}")
                )
            values[name] = found if is_whole else import_module(name)
    return values


def resolved(values: dict[str, Any], chain: Chain) -> Any:
    """What a chain of names stands for, found without running any of the designer's code."""
    value = values.get(chain[0], MISSING)
    for name in chain[1:]:
        if value is not MISSING:
            is_theirs = source.is_designers_class(value if isinstance(value, type) else type(value))
            value = inspect.getattr_static(value, name, MISSING) if is_theirs else getattr(value, name, MISSING)
    return value


def read(function: FunctionType, is_closed: Callable[[Any], bool], within: tuple[FunctionType, ...] = ()) -> Reading:
    """Nothing is assumed of a function that `is_closed`."""
    tree = source.tree_of(function.__code__)
    if tree is None:
        return unsliced(function)
    return _sliced(tree, _outside_names(function.__code__), tuple(_callees(function, tree, is_closed, within).items()))


def unsliced(function: FunctionType) -> Reading:
    """From the bytecode, where everything that is mentioned counts."""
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
        (each.co_code, each.co_names, [spelt(value) for value in each.co_consts if not isinstance(value, CodeType)])
        for each in source.nested(function.__code__)
    ]
    return Reading(repr(text), tuple(sorted(reads)), tuple(sorted(reads)), frozenset(mentioned), has_text=False)


def spelt(constant: object) -> str:
    return repr(sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant)


@lru_cache(maxsize=4096)
def _sliced(tree: Definition, names: frozenset[str], callees: tuple[tuple[Chain, Callee], ...]) -> Reading:
    play = Slice(tree, names, dict(callees))
    deciding = Slice(tree, names, dict(callees), for_notes=True) if play.writes else play
    unneeded = {node.id for node in _nodes(tree) if isinstance(node, ast.Name)} - play.live
    places: list[tuple[int | str, ast.arg]] = [
        *enumerate([*tree.args.posonlyargs, *tree.args.args]),
        *((each.arg, each) for each in tree.args.kwonlyargs),
    ]
    return Reading(
        play.text,
        tuple(chain for chain in play.reads if chain[0] in names),
        tuple(chain for chain in deciding.reads if chain[0] in names),
        frozenset(play.attributes),
        tuple(play.writes),
        tuple(_caches(tree)),
        frozenset(key for place, each in places if each.arg in unneeded for key in (place, each.arg)),
    )


def _callees(
    function: FunctionType, tree: Definition, is_closed: Callable[[Any], bool], within: tuple[FunctionType, ...]
) -> dict[Chain, Callee]:
    values, names, found = outside(function), _outside_names(function.__code__), {}
    for chain in _called(tree):
        if chain[0] in names and (value := resolved(values, chain)) is not MISSING:
            found[chain] = _callee(value, chain, is_closed, (*within, function))
        elif chain[0] in names and len(chain) == 1 and hasattr(builtins, chain[0]):
            found[chain] = Callee(chain[0] in HARMLESS_BUILTINS)
    return {chain: callee for chain, callee in found.items() if callee}


def _callee(value: Any, chain: Chain, is_closed: Callable[[Any], bool], within: tuple[FunctionType, ...]) -> Any:
    value = getattr(value, "__func__", value) if isinstance(value, staticmethod | classmethod) else value
    if not source.is_designers(value):
        owner = getattr(value, "__self__", None)
        home = getattr(value, "__module__", None) or (owner if isinstance(owner, type) else type(owner)).__module__
        if str(home).lstrip("_") in HARMLESS_MODULES and chain[-1] not in ("shuffle", "seed"):
            return Callee(True)
        return None if len(chain) > 1 else Callee()
    tree = source.tree_of(value.__code__) if isinstance(value, FunctionType) else None
    if tree is None or value in within or is_closed(value) or len(within) > 3 or not _only_looks(tree):
        return Callee(False, True)
    callees = _callees(value, tree, is_closed, within)
    harmless = all(is_harmless(node, callees) for node in _nodes(tree) if isinstance(node, ast.Call))
    is_plain = value.__qualname__.isidentifier() or len(chain) == 1
    narrates = any(chain[-1].startswith("tell") for chain in _called(tree))
    return Callee(harmless, True, read(value, is_closed, within).told if is_plain and narrates else frozenset())


@lru_cache(maxsize=4096)
def _nodes(tree: Definition) -> list[ast.AST]:
    return list(ast.walk(tree))


@lru_cache(maxsize=4096)
def _called(tree: Definition) -> list[Chain]:
    return list(
        dict.fromkeys(filter(None, (chain_of(node.func) for node in _nodes(tree) if isinstance(node, ast.Call))))
    )


@lru_cache(maxsize=4096)
def _only_looks(tree: Definition) -> bool:
    return not any(
        isinstance(node, ast.Global | ast.Nonlocal | ast.Raise | ast.Yield | ast.YieldFrom)
        or (isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load))
        or (isinstance(node, ast.AugAssign) and isinstance(node.value, ast.List | ast.Set | ast.Name))
        for node in _nodes(tree)
    )


@lru_cache(maxsize=4096)
def _outside_names(code: CodeType) -> frozenset[str]:
    tree = source.tree_of(code)
    declared = [name for node in (_nodes(tree) if tree else ()) if isinstance(node, ast.Global) for name in node.names]
    return frozenset([*source.names_in(code)[0], *code.co_freevars, *declared, *(each[0] for each in _imports(tree))])


@lru_cache(maxsize=4096)
def _imports(tree: Definition | None) -> list[tuple[str, str, str, bool]]:
    found = []
    for node in _nodes(tree) if tree else ():
        if isinstance(node, ast.Import):
            found += [(each.asname or each.name.split(".")[0], each.name, "", bool(each.asname)) for each in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            found += [(each.asname or each.name, module, each.name, True) for each in node.names]
    return found


def _caches(tree: Definition) -> Iterator[Chain]:
    """Dicts used as `if key not in CACHE: CACHE[key] = work()`, or the like, by a function that rolls nothing."""
    uses: dict[Chain, list[tuple[str, ast.AST]]] = {}
    for node in _nodes(tree):
        match node:
            case ast.Compare(key, [ast.In() | ast.NotIn()], [holder]):
                use = "tests"
            case ast.Call(ast.Attribute(holder, "get"), [key]):
                use = "tests reads"
            case ast.Call(ast.Attribute(holder, "setdefault"), [key, _]):
                use = "tests reads stores"
            case ast.Subscript(holder, key, ast.Load()):
                use = "reads" + " tests" * any(isinstance(each, ast.Try) for each in _nodes(tree))
            case ast.Subscript(holder, key, ast.Store()):
                use = "stores"
            case _:
                continue
        uses.setdefault(chain_of(holder), []).append((use, key))
    if any(chain[-1] == "roll" or chain[-1].startswith("choose") for chain in _called(tree)):
        return
    for chain, found in uses.items():
        is_counted = any(
            written_by(node) == chain and (not isinstance(node, ast.Assign) or _is_flag_or_count(node.value, chain))
            for node in _nodes(tree)
        )
        kinds = {word for use, _ in found for word in use.split()}
        if chain and len(kinds) == 3 and len({ast.dump(key) for _, key in found}) == 1 and not is_counted:
            yield chain


def _is_flag_or_count(value: ast.expr, cache: Chain) -> bool:
    return isinstance(value, ast.Constant) or any(chain_of(node) == cache for node in ast.walk(value))
