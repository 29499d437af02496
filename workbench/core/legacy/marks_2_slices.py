"""The second release's text for one function, from which it left out whatever it took to be wording.

It judged methods by their spelling, and could be wrong. It is kept only for `marks_2`, and its results must not change.
"""

import ast
import builtins
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from workbench.core.code import source
from workbench.core.code.per_function.name_lookup import MISSING, outside, outside_names, resolved
from workbench.core.code.syntax import Chain, Definition, chain_of

# For each call that narrates, the places of the arguments that odds count. Any other only tells the story.
COUNTED_AT = {"tell": (0,), "tell_attack": (2,), "tell_damage": (4,)}
COUNTED = ("hit", "critical", "taken", "unit")
ADDING = {"append", "appendleft", "add", "extend", "insert", "update", "clear", "write", "debug", "info", "warning"}
LOOKING = {name for name in dir(str) if name[0] != "_"} | {"get", "items", "keys", "values", "strftime", "isoformat"}
UNPLAYED = {"annotation", "returns", "type_comment", "type_params", "kind", "ctx", "decorator_list"}
CONDITIONAL = ast.BoolOp | ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp | ast.Lambda
FRESH = ast.Constant | ast.JoinedStr | ast.List | ast.ListComp
HARMLESS_MODULES = ("math", "time", "datetime", "random", "textwrap", "string")
HARMLESS_BUILTINS = {
    *("str", "repr", "format", "len", "int", "float", "bool", "round", "abs", "min", "max", "sum", "any", "all"),
    *("sorted", "list", "tuple", "dict", "set", "range", "zip", "enumerate", "isinstance", "print", "locals"),
}


class Sliced(NamedTuple):
    text: str
    reads: tuple[Chain, ...]
    attributes: frozenset[str]
    written: tuple[Chain, ...] = ()
    told: frozenset[int | str] = frozenset()
    has_text: bool = True


@dataclass(frozen=True)
class Callee:
    """What is known of something that a function calls by name."""

    is_harmless: bool = False  # it changes nothing, so it matters only if its answer does
    is_designers: bool = False
    told: frozenset[int | str] = frozenset()  # the places and names of arguments that it only narrates


def sliced(function: FunctionType, is_closed: Callable[[Any], bool], within: tuple[FunctionType, ...] = ()) -> Sliced:
    tree = source.tree_of(function.__code__)
    if tree is None:
        return unsliced(function)
    names = outside_names(function.__code__)
    play = Slice(tree, names, _callees(function, tree, is_closed, within))
    unneeded = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} - play.live
    places: list[tuple[int | str, ast.arg]] = [
        *enumerate([*tree.args.posonlyargs, *tree.args.args]),
        *((each.arg, each) for each in tree.args.kwonlyargs),
    ]
    told = frozenset(key for place, each in places if each.arg in unneeded for key in (place, each.arg))
    reads = tuple(chain for chain in play.reads if chain[0] in names)
    return Sliced(play.text, reads, frozenset(play.attributes), tuple(play.written), told)


def unsliced(function: FunctionType) -> Sliced:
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
        (each.co_code, each.co_names, [_spelt(value) for value in each.co_consts if not isinstance(value, CodeType)])
        for each in source.nested(function.__code__)
    ]
    return Sliced(repr(text), tuple(sorted(reads)), frozenset(mentioned), has_text=False)


def _spelt(constant: object) -> str:
    return repr(sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant)


def _callees(
    function: FunctionType, tree: Definition, is_closed: Callable[[Any], bool], within: tuple[FunctionType, ...]
) -> dict[Chain, Callee]:
    values, names, found = outside(function), outside_names(function.__code__), {}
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
    harmless = all(is_harmless(node, callees) for node in ast.walk(tree) if isinstance(node, ast.Call))
    is_plain = value.__qualname__.isidentifier() or len(chain) == 1
    narrates = any(chain[-1].startswith("tell") for chain in _called(tree))
    return Callee(harmless, True, sliced(value, is_closed, within).told if is_plain and narrates else frozenset())


def _called(tree: Definition) -> list[Chain]:
    return list(
        dict.fromkeys(filter(None, (chain_of(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call))))
    )


def _only_looks(tree: Definition) -> bool:
    return not any(
        isinstance(node, ast.Global | ast.Nonlocal | ast.Raise | ast.Yield | ast.YieldFrom)
        or (isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load))
        or (isinstance(node, ast.AugAssign) and isinstance(node.value, ast.List | ast.Set | ast.Name))
        for node in ast.walk(tree)
    )


def written_by(statement: ast.AST) -> Chain:
    """What a statement such as `HITS[name] += 1` or `Stats.hits.append(3)` changes."""
    target: ast.AST
    match statement:
        case ast.Assign(targets=[target]) | ast.AugAssign(target=target) | ast.Delete(targets=[target]):
            pass
        case ast.Expr(ast.Call(ast.Attribute(target, method))) if method in ADDING:
            pass
        case _:
            return ()
    while not chain_of(target) and isinstance(target, ast.Subscript | ast.Attribute):
        target = target.value
    return chain_of(target)


def is_harmless(call: ast.Call, callees: Mapping[Chain, Callee]) -> bool:
    if known := callees.get(chain_of(call.func)):
        return known.is_harmless
    return isinstance(call.func, ast.Attribute) and call.func.attr in LOOKING


class Slice:
    """`text` leaves out wording, and the locals that only feed it. `reads` and `attributes` are what is left in.

    Something outside the function that is only written to is not read.
    """

    def __init__(self, tree: Definition, outside: Iterable[str], callees: Mapping[Chain, Callee]) -> None:
        self._outside, self._callees = set(outside), callees
        nodes = list(ast.walk(tree))
        fresh = {id(to) for node in nodes if isinstance(node, ast.Assign) for to in node.targets if _is_fresh(node)}
        fresh |= {id(node.target) for node in nodes if isinstance(node, ast.AugAssign)}
        bound = [node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
        self._aliases = {node.id for node in bound if id(node) not in fresh}
        self._aliases |= {node.arg for node in nodes if isinstance(node, ast.arg)}
        self.live: set[str] = set()
        self._writing: Chain = ()
        while True:
            self.reads: dict[Chain, None] = {}
            self.attributes: set[str] = set()
            self.written: list[Chain] = []
            body = self._all(tree.body) if isinstance(tree.body, list) else self._text(tree.body)
            names = {chain[0] for chain in self.reads}
            if names & {"locals", "eval", "exec"} or any(isinstance(node, ast.ClassDef) for node in nodes):
                names |= {node.id for node in bound}
            if names <= self.live:
                break
            self.live |= names
        given = tree.args
        parameters: list[list[Any]] = [given.posonlyargs, given.args, [given.vararg], given.kwonlyargs, [given.kwarg]]
        self.text = f"{[[each.arg for each in kind if each] for kind in parameters]}{body}"

    def _all(self, nodes: Iterable[Any]) -> str:
        return ",".join(filter(None, map(self._text, nodes)))

    def _text(self, node: Any) -> str:
        if isinstance(node, list):
            return self._all(node)
        if not isinstance(node, ast.AST):
            return ascii(node)
        if isinstance(node, ast.stmt):
            return self._statement(node)
        if chain := chain_of(node):
            self._read(chain if isinstance(getattr(node, "ctx", None), ast.Load) else chain[:-1])
            return ".".join(chain)
        match node:
            case ast.Attribute(attr=name, ctx=ast.Load()) | ast.Constant(str(name)):
                self.attributes.add(name)
            case ast.MatchClass(kwd_attrs=names):
                self.attributes.update(names)
            case ast.JoinedStr(parts):  # 3.12 cuts the plain text up differently
                pieces = (
                    ascii([*str(each.value)])[1:-1] if isinstance(each, ast.Constant) else self._text(each)
                    for each in parts
                )
                return f"f({', '.join(filter(None, pieces))})"
            case ast.Call():
                return self._call(node)
        return self._fields(node)

    def _fields(self, node: ast.AST) -> str:
        fields = sorted((name, value) for name, value in ast.iter_fields(node) if value is not None)
        is_nested = isinstance(node, ast.FunctionDef | ast.ClassDef)  # whose decorators run in play
        kept = [(name, value) for name, value in fields if name not in UNPLAYED or (is_nested and name[0] == "d")]
        texts = [f"{name}={text}" for name, value in kept if (text := self._text(value))]
        return f"{type(node).__name__}({' '.join(texts)})"

    def _read(self, chain: Chain) -> None:
        if chain and not (self._writing and self._writing[: len(chain)] == chain[: len(self._writing)]):
            self.reads[chain] = None
            self.attributes.update(chain[1:])

    def _statement(self, node: ast.stmt) -> str:
        if isinstance(node, ast.AnnAssign) and node.value:
            node = ast.copy_location(ast.Assign([node.target], node.value), node)
        written = written_by(node)
        callee = self._callees.get(chain_of(getattr(getattr(node, "value", None), "func", node)), Callee())
        if written and written[0] in self._outside and not (isinstance(node, ast.Expr) and callee.is_designers):
            self.written.append(written)
            self._writing = written
            text = self._fields(node)
            self._writing = ()
            return text
        match node:
            case ast.Pass() | ast.AnnAssign() | ast.Expr(ast.Constant()):
                return ""
            case ast.Assign(targets, value) if all(map(self._is_unneeded, targets)):
                return self._effects(value)
            case ast.AugAssign(ast.Name(name) as target, _, value):
                if self._is_unneeded(target) and (name not in self._aliases or _is_text(value)):
                    return self._effects(value)
                self._read((name,))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name) as target)) as call) if written:
                if self._is_unneeded(target) and name not in self._aliases:
                    return self._effects(*call.args)
            case ast.Expr(ast.Call(ast.Name("print")) | ast.IfExp() as unused):
                return self._effects(unused)
            case ast.If(test, body, orelse):
                then, otherwise = self._all(body), self._all(orelse)
                if not (then or otherwise):
                    return self._effects(test)
                self._writing = () if self._effects(test) else self._only_written([*body, *orelse])
                asked, self._writing = self._text(test), ()
                return f"If({asked}:{then}|{otherwise})"
            case ast.Assert(test):
                return f"Assert({self._text(test)})"
            case ast.Raise(ast.Call(kind, arguments)) if all(map(_is_text, arguments)):
                return f"Raise({self._text(kind)}{self._effects(*arguments)})"
        return self._fields(node)

    def _only_written(self, statements: list[ast.stmt]) -> Chain:
        """What `if len(LOG) < 50: LOG.append(roll)` writes to. If that is all that it does, its test is no read."""
        written = {written_by(each) for each in statements if written_by(each) or not self._is_idle(each)}
        chain = written.pop() if len(written) == 1 else ()
        given = [part for each in statements if isinstance(each, ast.Expr) for part in getattr(each.value, "args", ())]
        given += [each for each in statements if not isinstance(each, ast.Expr)]
        is_plain = not any(self._is_effect(node) for each in given for node in ast.walk(each))
        return chain if chain and chain[0] in self._outside and is_plain else ()

    def _is_idle(self, statement: ast.stmt) -> bool:
        return isinstance(statement, ast.Expr) and not any(map(self._is_effect, ast.walk(statement)))

    def _is_unneeded(self, target: ast.expr) -> bool:
        if isinstance(target, ast.Tuple):
            return all(map(self._is_unneeded, target.elts))
        return isinstance(target, ast.Name) and target.id not in self.live and target.id not in self._outside

    def _call(self, call: ast.Call) -> str:
        given: list[tuple[int | str, ast.expr]] = [*enumerate(call.args)]
        given += [(each.arg or "**", each.value) for each in call.keywords]
        is_spread = any(isinstance(each, ast.Starred) for each in call.args)
        method = call.func.attr if isinstance(call.func, ast.Attribute) else ""
        told: Iterable[int | str] = self._callees.get(chain_of(call.func), Callee()).told
        if method in COUNTED_AT and len(given) >= 3 and chain_of(call.func) not in self._callees:
            told = [place for place, _ in given if place not in (*COUNTED_AT[method], *COUNTED, "**")]
        texts = [
            (place, self._effects(each) if place in told and not is_spread else self._text(each))
            for place, each in given
        ]
        return f"{self._text(call.func)}({','.join(f'{place}={text}' for place, text in texts if text)})"

    def _effects(self, *nodes: ast.AST) -> str:
        """What is left of expressions whose values do not matter: whatever they change on the way."""
        return ",".join(text for node in nodes for text in self._changes(node))

    def _changes(self, node: ast.AST) -> Iterator[str]:
        if not any(map(self._is_effect, ast.walk(node))):
            return
        if self._is_effect(node) or isinstance(node, CONDITIONAL):
            yield self._text(node)
        elif isinstance(node, ast.IfExp):
            yield f"If({self._text(node.test)}:{self._effects(node.body)}|{self._effects(node.orelse)})"
        else:
            for child in ast.iter_child_nodes(node):
                yield from self._changes(child)

    def _is_effect(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Call):
            return not is_harmless(node, self._callees)
        return isinstance(node, ast.NamedExpr | ast.Yield | ast.YieldFrom)


def _is_fresh(assignment: ast.Assign) -> bool:
    return len(assignment.targets) == 1 and isinstance(assignment.value, FRESH)


def _is_text(node: ast.AST) -> bool:
    match node:
        case ast.JoinedStr() | ast.Constant(str()):
            return True
        case ast.BinOp(one, _, other) | ast.IfExp(_, one, other):
            return _is_text(one) or _is_text(other)
    return False
