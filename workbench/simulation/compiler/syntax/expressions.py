"""Translates expressions, with one method for each type of syntax node. Any other type is declined."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from operator import contains
from types import ModuleType

from workbench.simulation.compiler import queries
from workbench.simulation.compiler.classes import is_named_tuple
from workbench.simulation.compiler.kinds import (
    BOOK,
    CLASH,
    FLAG,
    TACTIC,
    TRUTH,
    WHOLES,
    Group,
    Items,
    Unsupported,
    Value,
    is_dict,
)
from workbench.simulation.compiler.operations import arithmetic, storage, story_text
from workbench.simulation.compiler.operations.assembly import whole
from workbench.simulation.compiler.operations.comparing import equal, ordered, truth
from workbench.simulation.compiler.operations.flow import Path, grouped
from workbench.simulation.compiler.operations.memo_calls import memoised
from workbench.simulation.compiler.plan import TABLE, SourceLine
from workbench.simulation.compiler.queries import Known
from workbench.simulation.compiler.syntax import calls, containers, figure_counting, iteration, members, words
from workbench.simulation.compiler.syntax.builtin_functions import LIBRARY
from workbench.simulation.compiler.syntax.scope import Scope

SIGNS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"}
SIGNS |= {ast.Pow: "**", ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"}
ORDERS: dict[type, str] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
DECLINED = {
    "Try": "catches exceptions",
    "Global": "changes a variable outside itself",
    "Nonlocal": "changes a variable outside itself",
    "FunctionDef": "defines a function inside another",
    "Lambda": "keeps a lambda instead of passing it",
    "GeneratorExp": "keeps a generator instead of looping over it",
    "Slice": "changes a slice",
    "Delete": "uses del",
    "Match": "uses match",
    "With": "uses with",
    "Import": "imports within a rule",
    "ImportFrom": "imports within a rule",
    "Starred": "unpacks with *",
    "Yield": "uses what yield gives",
    "YieldFrom": "uses yield from",
    "Set": "makes a set",
    "SetComp": "makes a set",
    "DictComp": "makes a dict in a loop",
}


class Expressions(Scope):
    @contextmanager
    def at(self, node: ast.expr | ast.stmt) -> Iterator[str]:
        """Attributes any failure within to this node's line, and gives the name of the method for the node."""
        plan, name = self.flow.plan, type(node).__name__
        before = plan.line
        if self.is_designers:
            plan.line = SourceLine(self.filename, node.lineno, self.routine.function.value.__code__.co_name)
        if not hasattr(self, f"on_{name}"):
            raise Unsupported(DECLINED.get(name, f"uses Python's {name}, which the compiler does not know"))
        yield f"on_{name}"
        plan.line = before

    def value(self, node: ast.expr) -> Value:
        with self.at(node) as method:
            found: Value = getattr(self, method)(node)
        return found

    def test(self, node: ast.expr) -> str:
        if isinstance(node, ast.BoolOp):  # only its truth matters, so its operands may differ in kind
            return truth(self.flow, self._short_circuit(node, node.values, as_flags=True))
        return truth(self.flow, self.value(node))

    def on_Constant(self, node: ast.Constant) -> Value:
        return self.literal(node.value)

    def on_Name(self, node: ast.Name) -> Value:
        return self.look_up(node.id)

    def on_NamedExpr(self, node: ast.NamedExpr) -> Value:
        self.assign(node.target, value := self.value(node.value))
        return value

    def on_Attribute(self, node: ast.Attribute) -> Value:
        return self.attribute(self.value(node.value), node.attr)

    def attribute(self, owner: Value, name: str) -> Value:
        if owner.kind == BOOK:
            return self.outside(self.ask(queries.attribute, self.program.reading.book, name), name)
        if isinstance(owner.kind, Known) and isinstance(owner.kind.value, ModuleType | type):
            return self.outside(self.ask(queries.attribute, owner.kind, name), name)
        return members.attribute(self, owner, name)

    def on_Subscript(self, node: ast.Subscript) -> Value:
        flow, items = self.flow, self.flow.present(self.value(node.value))
        if items.kind in story_text.TEXTS:
            return words.subscript(self, items, node.slice)
        if isinstance(node.slice, ast.Slice):
            return containers.sliced(self, items, node.slice)
        index, items = self.value(node.slice), flow.present(items)
        if is_dict(items.kind):
            return containers.looked_up(flow, items, index)
        return flow.special(items, "__getitem__", index) or storage.item(flow, items, index)

    def on_Tuple(self, node: ast.Tuple) -> Value:
        return grouped(calls.spread(self, node.elts))

    def on_List(self, node: ast.List) -> Value:
        items = calls.spread(self, node.elts)
        made = storage.new_list(self.flow, (self.key, node, "list"), str(len(items) + storage.USUAL_ROOM))
        for item in items:
            storage.append(self.flow, made, item)
        return made

    def on_ListComp(self, node: ast.ListComp) -> Value:
        return iteration.listed(self, node, iteration.comprehension(self, node))

    def on_Dict(self, node: ast.Dict) -> Value:
        if None in node.keys:
            raise Unsupported("unpacks one dict into another")
        pairs = zip(node.keys, node.values, strict=True)
        return storage.new_dict(self.flow, [self.value(each) for pair in pairs for each in pair if each])

    def on_JoinedStr(self, node: ast.JoinedStr) -> Value:
        return words.f_string(self, node)

    def on_UnaryOp(self, node: ast.UnaryOp) -> Value:
        flow = self.flow
        match node:
            case ast.UnaryOp(ast.Not()):
                return flow.flag(flow.negated(self.test(node.operand)))
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as written)):
                return self.literal(-written)
        value = arithmetic.number(flow, self.value(node.operand))
        if isinstance(node.op, ast.Invert):
            return arithmetic.calculate(flow, value, "^", whole(-1))
        if isinstance(node.op, ast.USub):
            return arithmetic.negative(flow, value)
        return whole(value.cell) if value.kind in WHOLES else value

    def on_BinOp(self, node: ast.BinOp) -> Value:
        return self.combined(self.value(node.left), node.op, self.value(node.right))

    def combined(self, left: Value, operator: ast.operator, right: Value) -> Value:
        if type(operator) not in SIGNS:
            raise Unsupported("uses @, which the compiler does not know")
        left, sign = self.flow.present(left), SIGNS[type(operator)]
        right = right if left.kind in story_text.TEXTS and sign == "%" else self.flow.present(right)
        if left.kind in story_text.TEXTS or right.kind in story_text.TEXTS:
            return words.combined(self.flow, left, sign, right)
        return arithmetic.calculate(self.flow, left, sign, right)

    def on_IfExp(self, node: ast.IfExp) -> Value:
        return self.branch(node, self.test(node.test), lambda: self.value(node.body), lambda: self.value(node.orelse))

    def on_BoolOp(self, node: ast.BoolOp) -> Value:
        key = self.key, node, "operands"
        if self.flow.learned.setdefault(key, {}):
            return Value(TRUTH, self._short_circuit(node, node.values, as_flags=True).cells)
        value = self._short_circuit(node, node.values, as_flags=False)
        if value.kind == CLASH:
            self.flow.learn(key, "result", TRUTH)
        return value

    def _short_circuit(self, node: ast.BoolOp, operands: list[ast.expr], as_flags: bool) -> Value:
        first = self.flow.flag(self.test(operands[0])) if as_flags else self.value(operands[0])
        if not operands[1:]:
            return first
        key, is_true = (node, len(operands)), truth(self.flow, first)
        the_rest = partial(self._short_circuit, node, operands[1:], as_flags)
        if isinstance(node.op, ast.Or):
            return self.branch(key, is_true, lambda: self.flow.present(first), the_rest)
        return self.branch(key, is_true, the_rest, lambda: first)

    def on_Compare(self, node: ast.Compare) -> Value:
        def from_here(left: Value, at: int) -> Value:
            operator, is_last = node.ops[at], at + 1 == len(node.ops)
            if isinstance(operator, ast.In | ast.NotIn) and is_last:
                holds = self._is_among(left, node.comparators[at])
            elif isinstance(operator, ast.In | ast.NotIn):
                raise Unsupported("chains another comparison onto `in`")
            elif type(operator) in ORDERS:
                holds = ordered(self.flow, left, ORDERS[type(operator)], right := self.value(node.comparators[at]))
            else:
                right = self.value(node.comparators[at])
                holds = equal(self.flow, left, right, by_identity=isinstance(operator, ast.Is | ast.IsNot))
            if isinstance(operator, ast.NotIn | ast.NotEq | ast.IsNot):
                holds = self.flow.negated(holds)
            if is_last:
                return self.flow.flag(holds)
            return self.branch((node, at), holds, lambda: from_here(right, at + 1), lambda: self.literal(False))

        return from_here(self.value(node.left), 0)

    def _is_among(self, wanted: Value, node: ast.expr) -> str:
        flow = self.flow
        found: list[Path] = []

        def look_at(item: Value) -> None:
            flow.leave_if(equal(flow, item, wanted), found, self.literal(True))

        def search() -> Value:
            if isinstance(node, ast.Tuple | ast.List | ast.Set):
                items = calls.spread(self, node.elts)
                if isinstance(node, ast.Set) and not all(containers.is_key(each.kind) for each in (wanted, *items)):
                    raise Unsupported(DECLINED["Set"])
                for item in items:
                    look_at(item)
            elif isinstance(among := iteration.walk_or_value(self, node), iteration.Walk):
                if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("keys", "items"):
                    containers.check_key(wanted)
                among.run(look_at)
            elif isinstance(among.kind, Known):  # versions of Python differ over enums
                raise Unsupported(f"looks into {among.kind}")
            elif among.kind in story_text.TEXTS:
                return memoised(flow, contains, [among, wanted], FLAG)
            elif said := flow.special(among, "__contains__", wanted):
                return flow.flag(truth(flow, said))
            else:
                if is_dict(among.kind):
                    containers.check_key(wanted)
                iteration.walk_into(self, node, among).run(look_at)
            return self.literal(False)

        flow.follow(search, found)
        return truth(flow, flow.meet(found))

    def on_Call(self, node: ast.Call) -> Value:
        return self.call_on(node, self.receiver(node))

    def receiver(self, node: ast.Call) -> Value | None:
        match node.func:
            case ast.Attribute(ast.Call(ast.Name("super") as inner, [], [])) if self._is(inner, super):
                return None
            case ast.Attribute(owner):
                return self.flow.present(self.value(owner))
        return None

    def call_on(self, node: ast.Call, receiver: Value | None) -> Value:
        if not isinstance(node.func, ast.Attribute):
            callee = self.value(node.func)
        elif receiver is None:
            child = self.ask(queries.outside, self.routine.function, "__class__")
            if not isinstance(child.value, type) or not isinstance(self.routine.tree, ast.FunctionDef):
                raise Unsupported("uses super() outside a tactic or a row")
            return members.on_tactic(self, node, self.look_up(self.routine.parameters[0]), node.func.attr, child)
        elif receiver.kind == BOOK or isinstance(receiver.kind, Known):
            callee = self.attribute(receiver, node.func.attr)
        else:
            return self._method(node, receiver, node.func.attr)
        known = callee.kind.value if isinstance(callee.kind, Known) else None
        if known in LIBRARY:
            return LIBRARY[known](self, node)
        if members.is_makeable(known):
            return members.made(self, known, calls.arguments_of(self, node))
        calls.check_callable(callee)
        return calls.call(self, callee, calls.arguments_of(self, node))

    def _is(self, node: ast.expr, wanted: object) -> bool:
        return getattr(self.value(node).kind, "value", None) is wanted

    def _method(self, node: ast.Call, owner: Value, name: str) -> Value:
        kind = owner.kind
        if kind == TABLE:
            return figure_counting.on_table(self, owner, name, calls.arguments_of(self, node))
        if kind == TACTIC:
            return members.on_tactic(self, node, owner, name)
        if kind in story_text.TEXTS:
            return words.method(self, node, owner, name)
        if isinstance(kind, Items) or (isinstance(kind, Group) and not is_named_tuple(kind.cls)):
            return containers.method(self, node, owner, name)
        return members.method(self, node, owner, name)
