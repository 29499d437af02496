"""A designer's functions as things to look into: their text, and what they use."""

import ast
import dis
import linecache
import site
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

PACKAGE = str(Path(__file__).parents[2])
_LIBRARIES = (
    *(sysconfig.get_path(part) for part in ("stdlib", "purelib", "platlib")),
    *site.getsitepackages(),
    site.getusersitepackages(),
    "<frozen",
)
game_folders: set[str] = set()  # installed games live among the libraries, and are still a designer's code
_texts: dict[tuple[str, CodeType], str] = {}


def is_library(filename: str) -> bool:
    return filename.startswith(_LIBRARIES) and not filename.startswith((PACKAGE, *game_folders))


def is_engine(filename: str) -> bool:
    return filename.startswith(PACKAGE) and not filename.startswith(str(Path(PACKAGE, "games")))


def is_designers(value: object) -> bool:
    """Whether this is a function, class or module of a game or a notebook, and not of a library or the engine."""
    if isinstance(value, FunctionType):
        filename = value.__code__.co_filename
    elif isinstance(value, ModuleType):
        filename = vars(value).get("__file__") or "<frozen"
    elif isinstance(value, type):
        return any(map(is_designers, methods(value).values()))
    else:
        return False
    return not is_library(filename) and not is_engine(filename)


def methods(cls: type) -> dict[str, FunctionType]:
    everything = {name: value for parent in reversed(cls.__mro__) for name, value in vars(parent).items()}
    return {name: value for name, value in everything.items() if isinstance(value, FunctionType) and name[:2] != "__"}


@lru_cache(maxsize=4096)
def names_in(code: CodeType) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The global names that code reads, and every name it mentions, attributes too."""
    loaded = [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]
    mentioned = list(code.co_names)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            loaded += names_in(inner)[0]
            mentioned += names_in(inner)[1]
    return tuple(dict.fromkeys(loaded)), tuple(dict.fromkeys(mentioned))


def outside_values(function: FunctionType) -> dict[str, Any]:
    """The globals and closure variables that a function reads, as they are now."""
    code = function.__code__
    values = {name: function.__globals__[name] for name in names_in(code)[0] if name in function.__globals__}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not filled in yet
            values[name] = cell.cell_contents
    return values


def uses(function: FunctionType) -> Iterator[tuple[str, Any]]:
    """Its outside values, and what it takes from a designer's modules."""

    def within(name: str, value: Any, seen: tuple[Any, ...]) -> Iterator[tuple[str, Any]]:
        if isinstance(value, ModuleType) and is_designers(value):
            for attribute in names_in(function.__code__)[1]:
                if attribute in vars(value) and not any(value is each for each in seen):
                    yield from within(f"{name}.{attribute}", vars(value)[attribute], (*seen, value))
        else:
            yield name, value

    for name, value in outside_values(function).items():
        if name != "__class__":
            yield from within(name, value, ())


def reachable(*roots: object) -> list[FunctionType]:
    """Every designer's function that these functions and classes can call."""
    found: dict[FunctionType, None] = {}
    waiting = list(roots)
    while waiting:
        value = waiting.pop()
        if isinstance(value, FunctionType) and is_designers(value) and value not in found:
            found[value] = None
            waiting += [used for _, used in uses(value)]
        elif isinstance(value, type) and is_designers(value):
            waiting += methods(value).values()
    return list(found)


def remember(*roots: object) -> None:
    """Keep the text of these functions now, because their file may be edited while they are still in use."""
    functions = reachable(*roots)
    for filename in {function.__code__.co_filename for function in functions}:
        linecache.checkcache(filename)
    for function in functions:
        _text(function.__code__)


def _text(code: CodeType) -> str:
    key = (code.co_filename, code)
    if key not in _texts:
        _texts[key] = "".join(linecache.getlines(code.co_filename))
    return _texts[key]


@cache
def _definitions(text: str) -> dict[tuple[str, int], ast.FunctionDef]:
    try:
        tree = ast.parse(text)
    except SyntaxError:
        return {}
    return {
        (node.name, (node.decorator_list[0] if node.decorator_list else node).lineno): node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef)
    }


def definition(function: FunctionType) -> ast.FunctionDef | None:
    """The function's syntax tree, which is shared: copy it before changing it. None if there is no text."""
    return definition_of(function.__code__)


def definition_of(code: CodeType) -> ast.FunctionDef | None:
    return _definitions(_text(code)).get((code.co_name, code.co_firstlineno))


def place(filename: str, line: int | None, function: str) -> str:
    """A line of a designer's code, in words."""
    in_cell = "ipykernel" in filename or filename.startswith("<ipython")
    where = f"{function}, line {line} of {'its cell' if in_cell else Path(filename).name}"
    text = linecache.getline(filename, line or 0).strip()
    return f"{where} (`{text}`)" if text else where
