"""Recognises the dicts that a designer's function uses as caches. Each is then checked as it is used."""

import ast
from collections.abc import Iterator

from workbench.core.code.syntax import Chain, Definition, called_in, chain_of, nodes_of, written_by

LOOKING_UP = {ast.Compare, ast.Call, ast.Subscript}


def caches_in(tree: Definition) -> Iterator[Chain]:
    """Yields the dicts used as `if key not in CACHE: CACHE[key] = work()` or the like, unless the function rolls."""
    uses: dict[Chain, list[tuple[str, ast.AST]]] = {}
    for node in [each for each in nodes_of(tree) if type(each) in LOOKING_UP]:
        match node:
            case ast.Compare(key, [ast.In() | ast.NotIn()], [holder]):
                use = "tests"
            case ast.Call(ast.Attribute(holder, "get"), [key]):
                use = "tests reads"
            case ast.Call(ast.Attribute(holder, "setdefault"), [key, _]):
                use = "tests reads stores"
            case ast.Subscript(holder, key, ast.Load()):
                use = "reads tests" if any(isinstance(each, ast.Try) for each in nodes_of(tree)) else "reads"
            case ast.Subscript(holder, key, ast.Store()):
                use = "stores"
            case _:
                continue
        uses.setdefault(chain_of(holder), []).append((use, key))
    if any(chain[-1] == "roll" or chain[-1].startswith("choose") for chain in called_in(tree)):
        return
    for chain, found in uses.items():
        is_counted = any(
            written_by(node) == chain and (not isinstance(node, ast.Assign) or _is_flag_or_count(node.value, chain))
            for node in nodes_of(tree)
        )
        kinds = {word for use, _ in found for word in use.split()}
        if chain and len(kinds) == 3 and len({ast.dump(key) for _, key in found}) == 1 and not is_counted:
            yield chain


def _is_flag_or_count(value: ast.expr, cache: Chain) -> bool:
    return isinstance(value, ast.Constant) or any(chain_of(node) == cache for node in ast.walk(value))
