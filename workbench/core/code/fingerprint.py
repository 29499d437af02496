"""A short mark that changes whenever a designer's code could play differently."""

import ast
import hashlib
import re
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType

from workbench.core.code.source import definition, is_designers, methods, uses


@lru_cache(maxsize=4096)
def _unparsed(tree: ast.FunctionDef) -> str:
    return ast.unparse(tree)


def describe(value: object, skip: frozenset[FunctionType] = frozenset()) -> str:
    """Text that changes whenever the value's behaviour could, and is the same in every kernel."""
    if isinstance(value, FunctionType) and value not in skip and is_designers(value):
        tree = definition(value)
        code = _unparsed(tree) if tree else _bytecode(value.__code__)
        used = [f"{name}={describe(each, skip | {value})}" for name, each in uses(value)]
        return "\n".join([code, describe(value.__defaults__), describe(value.__kwdefaults__), *used])
    if isinstance(value, type) and is_designers(value):
        settings = {name: each for name, each in vars(value).items() if name[0] != "_" and not callable(each)}
        return describe(settings) + "".join(describe(method, skip) for method in methods(value).values())
    if isinstance(value, FunctionType | ModuleType | type):
        return value.__name__
    if isinstance(value, set | frozenset):
        return repr(sorted(map(repr, value)))
    return re.sub(r" at 0x\w+", "", repr(value))


def _bytecode(code: CodeType) -> str:
    constants = [_bytecode(each) if isinstance(each, CodeType) else describe(each) for each in code.co_consts]
    return repr((code.co_code, code.co_names, constants))


def fingerprint(text: str) -> str:
    # It starts with a letter, so that no spreadsheet takes it for a number.
    return "v" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]
