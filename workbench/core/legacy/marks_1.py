"""The first release's fingerprints of house rules, kept to match its logs and variants. The results must not change."""

import ast
import copy
import re
from collections.abc import Callable, Iterator, Sequence
from types import CodeType, FunctionType, ModuleType
from typing import Any

from workbench.core.code.fingerprint import fingerprint
from workbench.core.code.source import definition, is_designers, methods, names_in, outside_values

LETTER = "v"
QUOTES = ("'", '"', '"""', "'''")


def house_rule_marks(value: object, game_roots: Sequence[Any]) -> set[str]:
    """Returns one mark for each way in which the Python that saved the file may have written an f-string."""
    game_code = frozenset(each for each in _reachable(*game_roots) if each.__qualname__.isidentifier())
    spellings: list[Callable[[ast.AST], str]] = [ast.unparse, _Requoted(True).unparse, _Requoted(False).unparse]
    return {fingerprint(_describe(value, game_code, unparse), LETTER) for unparse in spellings}


def _uses(function: FunctionType) -> Iterator[tuple[str, Any]]:
    """Yields a function's outside values, and what it takes from a designer's modules."""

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


def _reachable(*roots: object) -> list[FunctionType]:
    found: dict[FunctionType, None] = {}
    waiting = list(roots)
    while waiting:
        value = waiting.pop()
        if isinstance(value, FunctionType) and is_designers(value) and value not in found:
            found[value] = None
            waiting += [used for _, used in _uses(value)]
        elif isinstance(value, type) and is_designers(value):
            waiting += methods(value).values()
    return list(found)


def _describe(value: object, skip: frozenset[FunctionType], unparse: Callable[[ast.AST], str]) -> str:
    if isinstance(value, FunctionType) and value not in skip and is_designers(value):
        tree = definition(value)
        code = unparse(tree) if tree else _bytecode(value.__code__)
        used = [f"{name}={_describe(each, skip | {value}, unparse)}" for name, each in _uses(value)]
        return "\n".join([code, _plain(value.__defaults__), _plain(value.__kwdefaults__), *used])
    if isinstance(value, type) and is_designers(value):
        settings = {name: each for name, each in vars(value).items() if name[0] != "_" and not callable(each)}
        return _plain(settings) + "".join(_describe(method, skip, unparse) for method in methods(value).values())
    return value.__name__ if isinstance(value, FunctionType | ModuleType | type) else _plain(value)


def _plain(value: object) -> str:
    if isinstance(value, set | frozenset):
        return repr(sorted(map(repr, value)))
    return re.sub(r" at 0x\w+", "", repr(value))


def _bytecode(code: CodeType) -> str:
    constants = [_bytecode(each) if isinstance(each, CodeType) else _plain(each) for each in code.co_consts]
    return repr((code.co_code, code.co_names, constants))


class _Requoted(ast.NodeTransformer):
    """Python 3.11 puts an f-string in quotes that its fields do not use; 3.12 looks only at its plain text."""

    def __init__(self, minds_fields: bool) -> None:
        self._minds_fields = minds_fields

    def unparse(self, tree: ast.AST) -> str:
        return ast.unparse(self.visit(copy.deepcopy(tree)))

    def visit_FormattedValue(self, node: ast.FormattedValue) -> Any:
        node.value = self.visit(node.value)
        return node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> Any:
        plain = "".join(str(each.value) for each in node.values if isinstance(each, ast.Constant))
        text = ast.unparse(self.generic_visit(node))[1:]
        width = 3 if text[:3] in QUOTES and len(text) > 5 else 1
        body = text[width:-width]
        free = [quote for quote in QUOTES if quote not in (body if self._minds_fields else plain)]
        return ast.Name(f"f{free[0]}{body}{free[0]}" if free else f"f{text}")
