"""Writes a function's syntax tree as text to be hashed. Every version of Python gives the same text.

Only three things are left out: docstrings, annotations, and the literal words of the stories given to `table.tell`.
"""

import ast
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import Any

from workbench.core.code.syntax import Chain, Definition, called_in, chain_of, nodes_of

SKIPPED_FIELDS = {"annotation", "returns", "type_comment", "type_params", "kind", "ctx"}
SEE_LOCALS = {"locals", "vars", "eval", "exec"}
STORY = 2  # its position among the arguments of `tell`


class TreeText:
    """Holds the `text`, and every dotted name (`reads`) and possible attribute name (`attributes`) that is in it.

    `outside` are the names that are not the function's locals. Unless `tell_is_the_tables`, stories are kept too.
    """

    def __init__(self, tree: Definition, outside: Collection[str], tell_is_the_tables: bool) -> None:
        self.reads: dict[Chain, None] = {}
        self.attributes: set[str] = set()
        self._story_words = _story_words(tree, outside) if tell_is_the_tables else set()
        # The name, decorators and defaults are left to the caller, who has the values that they gave.
        given = tree.args
        parameters: list[list[Any]] = [given.posonlyargs, given.args, [given.vararg], given.kwonlyargs, [given.kwarg]]
        self.text = f"{[[each.arg for each in kind if each] for kind in parameters]}{self._text(tree.body)}"

    def _text(self, node: Any) -> str:
        if isinstance(node, list):
            return f"[{','.join(filter(None, map(self._text, node)))}]"
        if not isinstance(node, ast.AST):
            return ascii(node)
        if chain := chain_of(node):
            self.reads[chain] = None  # even where it is stored to, as that may run a property
            self.attributes.update(chain[1:])
            return ".".join(chain)
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                return ""
            case ast.AnnAssign(target, _, ast.expr() as value):
                return self._fields(ast.Assign([target], value))
            case ast.ClassDef(body=body):  # here an annotation declares a field
                declared = [each.target for each in body if isinstance(each, ast.AnnAssign)]
                return self._fields(node) + self._text(declared)
            case ast.Constant() if node in self._story_words:
                return "words"
            case ast.JoinedStr(parts):
                return self._f_string(parts)
            case ast.FormattedValue(value, conversion, spec):
                parts = spec.values if isinstance(spec, ast.JoinedStr) else [spec] if spec else []
                return f"{{{self._text(value)}!{conversion}:{self._f_string(parts)}}}"
            case ast.Attribute(attr=name):
                self.attributes.add(name)
            case ast.Constant(str(words)):  # which `getattr` or `"{0.hurt}".format` may take as attributes
                self.attributes.update([words, *(each.split("}")[0].split(":")[0] for each in words.split("."))])
            case ast.MatchClass(kwd_attrs=names):
                self.attributes.update(names)
        return self._fields(node)

    def _fields(self, node: ast.AST) -> str:
        # Empty fields are skipped, because newer Pythons add some.
        fields = [(name, getattr(node, name, None)) for name in _hashed_fields(node._fields)]
        texts = [f"{name}={self._text(each)}" for name, each in fields if each is not None and each != []]
        return f"{type(node).__name__}({' '.join(texts)})"

    def _f_string(self, parts: Iterable[ast.expr]) -> str:
        """Joins neighbouring literals and drops empty ones, because Python 3.12 cuts them up differently."""
        texts: list[str] = []
        kept: list[Any] = [each for each in parts if each not in self._story_words]
        for is_literal, run in groupby(kept, lambda each: isinstance(each, ast.Constant)):
            if not is_literal:
                texts += map(self._text, run)
            elif words := "".join(each.value for each in run):
                texts.append(ascii(words))
        return f"f({','.join(texts)})"


@cache
def _hashed_fields(fields: tuple[str, ...]) -> list[str]:
    return sorted({*fields} - SKIPPED_FIELDS)


def _story_words(tree: Definition, outside: Collection[str]) -> set[ast.AST]:
    """Finds the string literals that can reach nothing but the story of a `tell`, directly or through a local."""
    if not any(chain[-1] == "tell" for chain in called_in(tree)):
        return set()
    nodes = nodes_of(tree)
    told, assigned = [], []
    for node in nodes:
        match node:
            case ast.Call(ast.Attribute(ast.Name(table), "tell"), given) if table not in outside:
                if not any(isinstance(each, ast.Starred) for each in given[:STORY]):
                    told += given[STORY : STORY + 1]
            case (
                ast.Assign([ast.Name(name)], value)
                | ast.AnnAssign(ast.Name(name), _, ast.expr() as value)
                | ast.AugAssign(ast.Name(name), ast.Add(), value)
            ):
                assigned.append((name, value))
    loads = [node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)]
    stories = {name for name, _ in assigned} & {each.id for each in loads}
    stories -= {*outside, *(node.arg for node in nodes if isinstance(node, ast.arg))}
    if SEE_LOCALS & {each.id for each in loads} or any(isinstance(node, ast.ClassDef) for node in nodes):
        stories.clear()
    while True:
        sources = [*told, *(value for name, value in assigned if name in stories)]
        pieces = {piece for each in sources for piece in _pieces(each)}
        if not (used_elsewhere := stories & {each.id for each in loads if each not in pieces}):
            return {each for each in pieces if isinstance(each, ast.Constant) and isinstance(each.value, str)}
        stories -= used_elsewhere


def _pieces(story: ast.AST) -> Iterator[ast.AST]:
    """Yields the expressions whose values are joined to make a story."""
    match story:
        case ast.BinOp(one, ast.Add(), other) | ast.IfExp(_, one, other):
            yield from (*_pieces(one), *_pieces(other))
        case ast.JoinedStr(parts):
            yield from parts
        case ast.BinOp(ast.Constant() as words) | ast.Call(ast.Attribute(ast.Constant() as words, "format")):
            yield words
        case _:
            yield story
