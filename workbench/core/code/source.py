"""Tells a designer's code from a library's, and finds the source and the global names of their functions."""

import __future__

import ast
import dis
import linecache
import site
import sys
import sysconfig
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from workbench.core.code.syntax import descendants

PACKAGE = str(Path(__file__).parents[2])
_GAMES = str(Path(PACKAGE, "games"))
_LIBRARIES = (
    *(sysconfig.get_path(part) for part in ("stdlib", "purelib", "platlib")),
    str(Path(ast.__file__).parent),  # in a browser the standard library is a zip
    *(each for each in site.getsitepackages() if each not in site.PREFIXES),  # Windows lists the environment itself
    *filter(None, [site.getusersitepackages()]),  # a browser has none
    "<frozen",
)
_MADE_IN_PYTHON = 1 << 9
_OPERATORS = ("BINARY_OP", "COMPARE_OP", "CONTAINS_OP", "IS_OP")
_SET_GLOBALS = {dis.opmap["STORE_GLOBAL"], dis.opmap["DELETE_GLOBAL"]}
game_folders: set[str] = set()  # installed games live among the libraries, and are still a designer's code
_texts: dict[tuple[str, CodeType], str] = {}
_rewritten: dict[CodeType, ast.FunctionDef | ast.Lambda] = {}


def add_game_folders(folders: Iterable[str]) -> None:
    game_folders.update(folders)
    _is_designers_file.cache_clear()


def is_library(filename: str) -> bool:
    return filename.startswith(_LIBRARIES) and not filename.startswith((PACKAGE, *game_folders))


def is_engine(filename: str) -> bool:
    return filename.startswith(PACKAGE) and not filename.startswith(_GAMES)


@lru_cache(maxsize=4096)
def _is_designers_file(filename: str) -> bool:
    return not is_library(filename) and not is_engine(filename)


def is_designers(value: object) -> bool:
    """Says whether this is a function, class or module of a game or a notebook, and not of a library or the engine."""
    if isinstance(value, FunctionType):
        filename = value.__code__.co_filename
    elif isinstance(value, ModuleType):
        is_homemade = value.__spec__ is None and "." not in value.__name__  # by types.ModuleType("settings")
        filename = vars(value).get("__file__") or ("" if is_homemade else "<frozen")
    elif isinstance(value, type):
        return any(map(is_designers, methods(value).values()))
    else:
        return False
    return _is_designers_file(filename)


def is_designers_class(cls: type) -> bool:
    """Says whether a class is the designer's. Unlike `is_designers`, it recognises one that has no methods."""
    if cls.__module__ not in sys.modules:  # run by exec, or by runpy
        return True
    module = sys.modules[cls.__module__]
    if cls.__module__ in ("builtins", "types", "abc"):  # where classes made by exec or on the fly claim to live
        return bool(cls.__flags__ & _MADE_IN_PYTHON) and getattr(module, cls.__name__, None) is not cls
    return is_designers(module) or not (hasattr(module, "__file__") or cls.__module__ in sys.stdlib_module_names)


def methods(cls: type) -> dict[str, FunctionType]:
    everything = {name: value for parent in reversed(cls.__mro__) for name, value in vars(parent).items()}
    return {name: value for name, value in everything.items() if isinstance(value, FunctionType) and name[:2] != "__"}


@lru_cache(maxsize=4096)
def names_in(code: CodeType) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Returns the global names that code reads, and then every name that it mentions, including attributes."""
    loaded = [code.co_names[argument >> 1] for argument in _arguments_of("LOAD_GLOBAL", code)]
    mentioned = list(code.co_names)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            loaded += names_in(inner)[0]
            mentioned += names_in(inner)[1]
    return tuple(dict.fromkeys(loaded)), tuple(dict.fromkeys(mentioned))


def _arguments_of(instruction: str, code: CodeType) -> Iterator[int]:
    """Yields the argument of each such instruction. `dis` is far slower, as it describes all the others too."""
    wanted, steps, high = dis.opmap[instruction], code.co_code, 0
    for opcode, low in zip(steps[::2], steps[1::2], strict=True):
        if opcode == wanted:
            yield high | low
        high = (high | low) << 8 if opcode == dis.EXTENDED_ARG else 0


@lru_cache(maxsize=4096)
def names_set(code: CodeType) -> frozenset[str]:
    """Returns the globals and closure variables that code assigns to."""
    setting = _SET_GLOBALS | ({dis.opmap["STORE_DEREF"]} if code.co_freevars else set())
    if all(setting.isdisjoint(each.co_code[::2]) for each in nested(code)):
        return frozenset()  # as for most functions, and disassembling is slow
    steps = [step for each in nested(code) for step in dis.get_instructions(each)]
    outer = {step.argval for step in steps if step.opname == "STORE_DEREF"} & set(code.co_freevars)
    return frozenset({step.argval for step in steps if step.opname in ("STORE_GLOBAL", "DELETE_GLOBAL")} | outer)


def outside_values(function: FunctionType) -> dict[str, Any]:
    """Returns the globals and closure variables that a function reads, as they are now."""
    code = function.__code__
    values = {name: function.__globals__[name] for name in names_in(code)[0] if name in function.__globals__}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not filled in yet
            values[name] = cell.cell_contents
    return values


def _text(code: CodeType) -> str:
    key = (code.co_filename, code)
    if key not in _texts:
        linecache.checkcache(code.co_filename)
        _texts[key] = "".join(linecache.getlines(code.co_filename))
    return _texts[key]


@cache
def _definitions(text: str) -> dict[tuple[str, int], list[Any]]:
    found: dict[tuple[str, int], list[Any]] = {}
    with suppress(SyntaxError):
        for node in descendants(ast.parse(text)):
            if isinstance(node, ast.FunctionDef):
                found[node.name, (node.decorator_list[0] if node.decorator_list else node).lineno] = [node]
            elif isinstance(node, ast.Lambda):
                found.setdefault(("<lambda>", node.lineno), []).append(node)
    return found


@cache
def _compiled(text: str, flags: int) -> list[CodeType]:
    with suppress(SyntaxError), warnings.catch_warnings(action="ignore"):
        return list(nested(compile(text, "", "exec", flags | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)))
    return []


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from nested(inner)


def _gist(code: CodeType) -> object:
    # Only part of the bytecode is compared, as the rest depends on whether a cell was compiled whole or in pieces.
    return [
        (
            each.co_names,
            [value for value in each.co_consts if isinstance(value, int | float | str)],
            [step.argval for step in dis.get_instructions(each) if step.opname in _OPERATORS],
        )
        for each in nested(code)
    ]


@lru_cache(maxsize=4096)
def _tree(filename: str, code: CodeType) -> Any:
    text, key = _text(code), (code.co_name, code.co_firstlineno)
    spots = [(a, c, b, d) for a, b, c, d in code.co_positions() if a and b and c is not None and d]
    trees = [
        tree
        for tree in _definitions(text).get(key, [])
        if isinstance(tree, ast.FunctionDef)
        or all(
            (tree.lineno, tree.col_offset) <= spot[:2] and spot[2:] <= (tree.end_lineno, tree.end_col_offset)
            for spot in spots
        )
    ]
    if not trees or (code.co_name == "<lambda>" and not spots):
        return None
    # A file that was edited and not imported again no longer says what runs. Pytest rewrites what it runs.
    if not any("@pytest_ar" in each.co_names for each in nested(code)):
        again = _compiled(text, code.co_flags & __future__.annotations.compiler_flag)
        again = [each for each in again if (each.co_name, each.co_firstlineno) == key]
        if code not in again and _gist(code) not in map(_gist, again):
            return None
    return trees[-1]


def tree_of(code: CodeType) -> ast.FunctionDef | ast.Lambda | None:
    """Returns the syntax tree of a function or lambda, or None if no source matches its code."""
    tree: ast.FunctionDef | ast.Lambda | None = _rewritten.get(code) or _tree(code.co_filename, code)
    return tree


def rewritten(code: CodeType, tree: ast.FunctionDef | ast.Lambda) -> None:
    """Records the tree for code that was recompiled or unpickled, whose source `tree_of` could not find."""
    _rewritten[code] = tree


def definition(function: FunctionType) -> ast.FunctionDef | None:
    """Returns the function's syntax tree, or None if it has no source. The tree is shared, so do not change it."""
    return definition_of(function.__code__)


def definition_of(code: CodeType) -> ast.FunctionDef | None:
    return tree if isinstance(tree := tree_of(code), ast.FunctionDef) else None


def place(filename: str, line: int | None, function: str) -> str:
    """Describes a line of a designer's code, for an error message."""
    in_cell = "ipykernel" in filename or filename.startswith("<ipython")
    where = f"{function}, line {line} of {'its cell' if in_cell else Path(filename).name}"
    text = linecache.getline(filename, line or 0).strip()
    return f"{where} (`{text}`)" if text else where
