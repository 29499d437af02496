"""Works out which of the names that a function reads can affect play, and which feed only a story, a print or a tally.

Isolation needs this, so that a story may use the clock and a designer's tally still fills up. A version does not leave
out any code on the strength of it.
"""

import ast
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from workbench.core.code.syntax import (
    ADDING,
    COUNTED_AT,
    Chain,
    Definition,
    chain_of,
    children_of,
    nodes_of,
    written_by,
)

COUNTED = ("hit", "critical", "taken", "unit")  # the keywords of a narrating call that exact odds count
READ_ONLY = {name for name in dir(str) if name[0] != "_"} | {"get", "items", "keys", "values", "strftime", "isoformat"}
FORMATTING = ("__str__", "__repr__", "__format__")
CONDITIONAL = ast.BoolOp | ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp | ast.Lambda
NEW_VALUE = ast.Constant | ast.JoinedStr | ast.List | ast.ListComp


@dataclass(frozen=True)
class Callee:
    """What is known of something that a function calls by name."""

    is_pure: bool = False  # it changes nothing, so it matters only if its result does
    is_designers: bool = False
    narrated: frozenset[int | str] = frozenset()  # the positions and names of the arguments that it only narrates


@dataclass(frozen=True)
class Context:
    """What is known of a function's surroundings."""

    outside: frozenset[str]  # the names that are not its locals
    known: tuple[tuple[Chain, Callee], ...]
    redefined: frozenset[str]  # method names that the designer uses too, so that their spelling proves nothing
    active_writes: frozenset[ast.AST] = frozenset()  # statements that look like tallies, but run the designer's code

    @cached_property
    def callees(self) -> dict[Chain, Callee]:
        return dict(self.known)

    def standard_method(self, call: ast.Call) -> str:
        """Returns the name of the method that is called, unless it could be one of the designer's."""
        is_method = isinstance(call.func, ast.Attribute) and chain_of(call.func) not in self.callees
        name = getattr(call.func, "attr", "")
        return name if is_method and name not in self.redefined else ""

    def is_pure(self, call: ast.Call) -> bool:
        callee = self.callees.get(chain_of(call.func))
        return callee.is_pure if callee else self.standard_method(call) in READ_ONLY

    def tally_of(self, statement: ast.stmt) -> Chain:
        """Returns the name outside the function that a statement writes to, if it does nothing else there."""
        written = written_by(statement)
        return written if written and written[0] in self.outside and statement not in self.active_writes else ()


class Liveness:
    """Finds the dotted names (`reads`), `attributes` and `live` locals that play depends on, and the `writes` outside.

    What is only written to is not read. With `skips_tallied`, neither are the values that are written there.
    """

    def __init__(self, tree: Definition, context: Context, skips_tallied: bool = False) -> None:
        self._context, self._skips_tallied = context, skips_tallied
        nodes = nodes_of(tree)
        fresh = {node.targets[0] for node in nodes if isinstance(node, ast.Assign) and _makes_new_value(node)}
        fresh |= {node.target for node in nodes if isinstance(node, ast.AugAssign)}
        bound = [node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
        self._aliases = {node.id for node in bound if node not in fresh}  # locals that may refer to something shared
        self._aliases |= {node.arg for node in nodes if isinstance(node, ast.arg)}
        self._writing: Chain = ()
        self._acts: dict[ast.AST, bool] = {}  # the answers of `_has_effect`, which every pass asks for again
        self.live: set[str] = set()
        while True:
            self.reads: dict[Chain, None] = {}
            self.attributes: set[str] = set()
            self.writes: list[Chain] = []
            self.makes_sets = False
            self._taken_for_dead: set[str] = set()
            self._use_all(tree.body if isinstance(tree.body, list) else [tree.body])
            names = {chain[0] for chain in self.reads}
            if names & {"locals", "eval", "exec"} or any(isinstance(node, ast.ClassDef) for node in nodes):
                names |= {node.id for node in bound}
            self.live |= names
            if self._taken_for_dead.isdisjoint(names):
                break

    # Each of these methods records what play needs of a node, and returns whether it needs anything.

    def _use_all(self, nodes: Iterable[ast.AST]) -> bool:
        needed = [self._use(node) for node in nodes]
        return any(needed)

    def _use(self, node: ast.AST) -> bool:
        if isinstance(node, ast.stmt):
            return self._statement(node)
        if chain := chain_of(node):
            self._read(chain if isinstance(getattr(node, "ctx", None), ast.Load) else chain[:-1])
            return True
        match node:
            case ast.Attribute(attr=name, ctx=ast.Load()) | ast.Constant(str(name)):
                self.attributes.add(name)
            case ast.MatchClass(kwd_attrs=names):
                self.attributes.update(names)
            case ast.FormattedValue():
                self.attributes.update(FORMATTING)
            case ast.Set() | ast.SetComp():
                self.makes_sets = True
            case ast.Call():
                return self._call(node)
        return self._children(node)

    def _children(self, node: ast.AST) -> bool:
        annotations = getattr(node, "annotation", None), getattr(node, "returns", None)
        for each in children_of(node):
            if each not in annotations:
                self._use(each)
        return True

    def _statement(self, node: ast.stmt) -> bool:
        if isinstance(node, ast.AnnAssign) and node.value:
            node = ast.Assign([node.target], node.value)
        if tally := self._context.tally_of(node):
            return self._tally(tally, node)
        match node:
            case ast.Pass() | ast.AnnAssign() | ast.Expr(ast.Constant()):
                return False
            case ast.Assign(targets, value) if all(map(self._is_dead, targets)):
                return self._effects(value)
            case ast.AugAssign(ast.Name(name) as target, _, value):
                if self._is_dead(target) and (name not in self._aliases or _is_text(value)):
                    return self._effects(value)
                self._read((name,))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name) as target)) as call) if written_by(node):
                if self._is_dead(target) and name not in self._aliases:
                    return self._effects(*call.args)
            case ast.Expr(ast.Call(ast.Name("print")) | ast.IfExp() as unused):
                return self._effects(unused)
            case ast.If(test, body, orelse):
                if not self._use_all([*body, *orelse]):
                    return self._effects(test)
                self._writing = () if self._effects(test) else self._guarded_tally([*body, *orelse])
                self._use(test)
                self._writing = ()
                return True
            case ast.Assert(test):
                return self._use(test)
            case ast.Raise(ast.Call(kind, arguments)) if all(map(_is_text, arguments)):
                self._effects(*arguments)
                return self._use(kind)
        return self._children(node)

    def _tally(self, written: Chain, node: ast.stmt) -> bool:
        self.writes.append(written)
        self._writing = written
        is_needed = self._effects(*_tallied(node)) if self._skips_tallied else self._children(node)
        self._writing = ()
        return is_needed

    def _call(self, call: ast.Call) -> bool:
        given: list[tuple[int | str, ast.expr]] = [*enumerate(call.args)]
        given += [(each.arg or "**", each.value) for each in call.keywords]
        callee, method = self._context.callees.get(chain_of(call.func)), self._context.standard_method(call)
        narrated: Iterable[int | str] = callee.narrated if callee else ()
        if method in COUNTED_AT and len(given) >= 3:
            narrated = [place for place, _ in given if place not in (*COUNTED_AT[method], *COUNTED, "**")]
        if any(isinstance(each, ast.Starred) for each in call.args):
            narrated = ()
        self.makes_sets |= getattr(call.func, "attr", "") == "keys"
        self._use(call.func)
        writing = self._writing
        if self._is_effect(call) and (callee is None or callee.is_designers) and method not in ADDING:
            self._writing = ()  # a tally that is handed to the rules is read by them
        for place, each in given:
            (self._effects if place in narrated else self._use)(each)
        self._writing = writing
        return True

    def _effects(self, *nodes: ast.AST) -> bool:
        """For expressions whose values do not matter, uses only the parts that change something."""
        acting = [node for node in nodes if self._has_effect(node)]
        for node in acting:
            if self._is_effect(node) or isinstance(node, CONDITIONAL):
                self._use(node)
            elif isinstance(node, ast.IfExp):
                self._use(node.test)
                self._effects(node.body, node.orelse)
            else:
                self._effects(*children_of(node))
        return bool(acting)

    def _read(self, chain: Chain) -> None:
        if chain and not (self._writing and self._writing[: len(chain)] == chain[: len(self._writing)]):
            self.reads[chain] = None
            self.attributes.update(chain[1:])

    def _guarded_tally(self, statements: list[ast.stmt]) -> Chain:
        """Returns `LOG` for the body of `if len(LOG) < 50: LOG.append(roll)`, whose test is then no read of it."""
        acting = [each for each in statements if not isinstance(each, ast.Expr) or self._has_effect(each)]
        written = set(map(self._context.tally_of, acting))
        is_plain = not any(self._has_effect(part) for each in acting for part in _tallied(each))
        return written.pop() if len(written) == 1 and is_plain else ()

    def _is_dead(self, target: ast.expr) -> bool:
        if isinstance(target, ast.Tuple):
            return all(map(self._is_dead, target.elts))
        if not isinstance(target, ast.Name) or target.id in self.live or target.id in self._context.outside:
            return False
        self._taken_for_dead.add(target.id)
        return True

    def _has_effect(self, node: ast.AST) -> bool:
        if node not in self._acts:
            self._acts[node] = self._is_effect(node) or any(map(self._has_effect, children_of(node)))
        return self._acts[node]

    def _is_effect(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Call):
            return not self._context.is_pure(node)
        return isinstance(node, ast.NamedExpr | ast.Yield | ast.YieldFrom)


def _tallied(statement: ast.stmt) -> list[ast.AST]:
    """Returns the parts of a write that work out what is written."""
    is_call = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call)
    return [*statement.value.args] if is_call else [statement]  # type: ignore[attr-defined]


def _makes_new_value(assignment: ast.Assign) -> bool:
    return len(assignment.targets) == 1 and isinstance(assignment.value, NEW_VALUE)


def _is_text(node: ast.AST) -> bool:
    match node:
        case ast.JoinedStr() | ast.Constant(str()):
            return True
        case ast.BinOp(one, _, other) | ast.IfExp(_, one, other):
            return _is_text(one) or _is_text(other)
    return False
