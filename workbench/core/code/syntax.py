"""Small questions about a function's syntax tree, shared by the analyses in this folder."""

import ast
from functools import lru_cache
from typing import TypeAlias

Chain: TypeAlias = tuple[str, ...]  # a dotted name, such as matrix.damage
Definition: TypeAlias = ast.FunctionDef | ast.Lambda

# The table's methods that narrate, each with the positions of the arguments that exact odds count.
COUNTED_AT = {"tell": (0,), "tell_attack": (2,), "tell_damage": (4,)}
TELLING = tuple(COUNTED_AT)
ADDING = {"append", "appendleft", "add", "extend", "insert", "update", "clear", "write", "debug", "info", "warning"}
LEAVES = {ast.Name, ast.Constant}


def children_of(node: ast.AST) -> list[ast.AST]:
    """Lists a node's children in order, without the `Load` and `Store` markers that make up a third of a tree."""
    found = []
    for name in () if type(node) in LEAVES else node._fields:
        if type(value := getattr(node, name, None)) is list:
            found += [each for each in value if isinstance(each, ast.AST)]
        elif isinstance(value, ast.AST) and name != "ctx":
            found.append(value)
    return found


def descendants(tree: ast.AST) -> list[ast.AST]:
    """Lists a node and everything under it, level by level."""
    nodes = [tree]
    for node in nodes:
        nodes += children_of(node)
    return nodes


@lru_cache(maxsize=4096)
def nodes_of(tree: Definition) -> list[ast.AST]:
    return descendants(tree)


@lru_cache(maxsize=4096)
def calls_in(tree: Definition) -> list[ast.Call]:
    return [node for node in nodes_of(tree) if isinstance(node, ast.Call)]


@lru_cache(maxsize=4096)
def called_in(tree: Definition) -> list[Chain]:
    """Returns the dotted names that the function calls."""
    return list(dict.fromkeys(filter(None, (chain_of(call.func) for call in calls_in(tree)))))


def chain_of(node: ast.AST) -> Chain:
    """Returns the parts of a dotted name, or nothing for any other expression."""
    if isinstance(node, ast.Attribute):
        return (*start, node.attr) if (start := chain_of(node.value)) else ()
    return (node.id,) if isinstance(node, ast.Name) else ()


def target_of(statement: ast.AST) -> ast.expr | None:
    """Returns what a statement stores into, deletes, or calls to add something: `HITS[name]`, or `hits.append`."""
    match statement:
        case ast.Assign(targets=[target]) | ast.AugAssign(target=target) | ast.Delete(targets=[target]):
            return target
        case ast.Expr(ast.Call(ast.Attribute(_, name) as method)) if name in ADDING:
            return method
    return None


@lru_cache(maxsize=4096)
def writes_in(tree: Definition) -> list[tuple[ast.AST, ast.expr]]:
    """Returns the function's statements that have a target, each with that target."""
    return [(node, target) for node in nodes_of(tree) if isinstance(node, ast.stmt) and (target := target_of(node))]


def written_by(statement: ast.AST) -> Chain:
    """Returns the dotted name that a statement such as `HITS[name] += 1` or `Stats.hits.append(3)` changes."""
    target = target_of(statement)
    if isinstance(statement, ast.Expr) and isinstance(target, ast.Attribute):
        target = target.value
    while isinstance(target, ast.Subscript | ast.Attribute) and not chain_of(target):
        target = target.value
    return chain_of(target) if target else ()
