"""Translates expressions, with one method for each type of syntax node. Any other type is declined."""

import ast
import copy
import dataclasses
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from logging import Logger, RootLogger
from operator import contains
from re import Pattern
from types import FunctionType, ModuleType
from typing import is_typeddict

from workbench.core.dice.distribution import Dice
from workbench.simulation.compiler import queries
from workbench.simulation.compiler.classes import is_named_tuple
from workbench.simulation.compiler.kinds import (
    BOOK,
    CLASH,
    FLAG,
    SPAN,
    TRUTH,
    WHOLES,
    Found,
    Group,
    Inner,
    Items,
    Keyed,
    Member,
    Method,
    OneOf,
    OrWord,
    Thing,
    Unsupported,
    Value,
    View,
    is_dict,
)
from workbench.simulation.compiler.operations import arithmetic, keyed, story_text
from workbench.simulation.compiler.operations.assembly import whole
from workbench.simulation.compiler.operations.comparing import equal, truth
from workbench.simulation.compiler.operations.entries import is_mapping
from workbench.simulation.compiler.operations.flow import NONE, Arm, Path, grouped
from workbench.simulation.compiler.operations.memo_calls import DICE, memoised
from workbench.simulation.compiler.plan import TABLE, SourceLine
from workbench.simulation.compiler.queries import Known
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import (
    calls,
    closures,
    containers,
    iteration,
    members,
    spreading,
    words,
)
from workbench.simulation.compiler.syntax.library import (
    builtin_functions,
    function_values,
    loggers,
    ordering,
    regular_expressions,
)
from workbench.simulation.compiler.syntax.library.function_values import for_each_name, for_each_option
from workbench.simulation.compiler.syntax.library.iterators import WALKERS
from workbench.simulation.compiler.syntax.scope import Scope
from workbench.simulation.compiler.syntax.table_hooks import figure_counting
from workbench.simulation.compiler.syntax.values import (
    copies,
    deques,
    dicts,
    instances,
    lists,
    operators,
    reflection,
    sets,
)

DECLINED = {
    "Global": ("changes a variable outside itself", Remedy.ON_SCENE),
    "ClassDef": ("defines a class within a rule", Remedy.IMPORT),
    "GeneratorExp": ("keeps a generator instead of looping over it", Remedy.ON_THE_SPOT),
    "With": ("uses `with`", Remedy.DO_WITHOUT),
    "Starred": ("unpacks with *", Remedy.NAME_EACH),
    "Yield": ("uses what yield gives", Remedy.DO_WITHOUT),
}
LIBRARY: dict[object, builtin_functions.Translation] = {
    **builtin_functions.LIBRARY,
    **loggers.LIBRARY,
    **regular_expressions.LIBRARY,
    callable: reflection.callable_call,
    Counter: dicts.counter_call,
    copy.copy: partial(copies.copy_call, False),
    copy.deepcopy: partial(copies.copy_call, True),
    dataclasses.replace: instances.replace_call,
    deque: deques.deque_call,
    defaultdict: dicts.defaultdict_call,
    dict: dicts.dict_call,
    frozenset: partial(sets.set_call, frozenset),
    getattr: reflection.getattr_call,
    hasattr: reflection.hasattr_call,
    isinstance: reflection.isinstance_call,
    range: operators.range_call,
    set: partial(sets.set_call, set),
    setattr: reflection.setattr_call,
    tuple: lists.tuple_call,
    type: reflection.type_call,
}
OBJECTS = {Logger: loggers.method, RootLogger: loggers.method, Pattern: regular_expressions.method}


class Expressions(Scope):
    walkers = WALKERS

    @contextmanager
    def at(self, node: ast.expr | ast.stmt) -> Iterator[str]:
        """Attributes any failure within to this node's line, and gives the name of the method for the node."""
        plan, name = self.flow.plan, type(node).__name__
        before = plan.line
        if self.is_designers:
            plan.line = SourceLine(self.filename, node.lineno, self.routine.function.value.__code__.co_name)
        if not hasattr(self, f"on_{name}"):
            raise Unsupported(*DECLINED.get(name, (f"uses Python's {name}", Remedy.DO_WITHOUT)))
        yield f"on_{name}"
        plan.line = before

    def value(self, node: ast.expr) -> Value:
        with self.at(node) as method:
            found: Value = getattr(self, method)(node)
        return found

    def test(self, node: ast.expr) -> str:
        if not isinstance(node, ast.BoolOp):
            return truth(self.flow, self.value(node))
        condition = self._chain(node, node.values)
        self.flow.marked_conditions.add(condition)
        return condition

    def _chain(self, node: ast.BoolOp, operands: list[ast.expr]) -> str:
        """Tests an `and` or an `or` of which only the truth matters, so that its operands may differ in kind."""
        yes, no = partial(self.literal, True), partial(self.literal, False)
        arms: list[Arm] = [yes, no]
        if operands[1:]:
            arms[isinstance(node.op, ast.Or)] = lambda: self.flow.flag(self._chain(node, operands[1:]))
        return truth(self.flow, self.branch((node, len(operands)), self.test(operands[0]), *arms))

    def branch(self, node: object, condition: str, yes: Arm, no: Arm = lambda: None) -> Value:
        match node:
            case ast.If(test) | ast.IfExp(test) | ast.While(test) | (ast.expr() as test, "kept"):
                pass
            case (ast.BoolOp(values=operands), int(left)):
                test = operands[-left]
            case _:
                return super().branch(node, condition, yes, no)

        def knowing(is_true: bool, arm: Arm) -> Value | None:
            reflection.narrow(self, test, is_true)
            return arm()

        return super().branch(node, condition, partial(knowing, True, yes), partial(knowing, False, no))

    def on_Constant(self, node: ast.Constant) -> Value:
        return self.literal(node.value)

    def on_Name(self, node: ast.Name) -> Value:
        return self.look_up(node.id)

    def on_Lambda(self, node: ast.Lambda) -> Value:
        if not self.is_outermost:
            raise Unsupported("keeps a lambda that a comprehension or a generator makes", Remedy.TOP_LEVEL)
        return closures.defined(self, node)

    def on_NamedExpr(self, node: ast.NamedExpr) -> Value:
        self.assign(node.target, value := self.value(node.value))
        return value

    def on_Attribute(self, node: ast.Attribute) -> Value:
        owner = self.flow.present(self.value(node.value))
        if isinstance(owner.kind, OneOf):
            return for_each_option(self, node, owner, lambda option: self.attribute(option, node.attr))
        return self.attribute(owner, node.attr)

    def attribute(self, owner: Value, name: str) -> Value:
        if owner.kind == BOOK:
            return self.outside(self.ask(queries.attribute, self.program.reading.book, name), name)
        if isinstance(owner.kind, Known) and isinstance(owner.kind.value, type) and name == "__name__":
            return self.outside(self.ask(getattr, owner.kind, name), name)
        if name == "__class__" and isinstance(owner.kind, Thing):
            return reflection.class_of(self, owner)
        if isinstance(owner.kind, Known) and isinstance(owner.kind.value, ModuleType | type):
            return self.outside(self.ask(queries.attribute, owner.kind, name), name)
        return function_values.bound(self, owner, name) or members.attribute(self, owner, name)

    def on_Subscript(self, node: ast.Subscript) -> Value:
        items = self.flow.narrowed(self.flow.present(self.value(node.value)), to_word=True)
        if items.kind in story_text.TEXTS:
            return words.subscript(self, items, node.slice)
        if isinstance(node.slice, ast.Slice):
            return containers.sliced(self, items, node.slice)
        if isinstance(items.kind, Found):
            return regular_expressions.group(self, node, items, self.value(node.slice))
        return self.item(items, self.value(node.slice))

    def item(self, items: Value, index: Value) -> Value:
        return operators.item(self, items, index)

    def set_item(self, items: Value, index: Value, value: Value) -> None:
        operators.set_item(self, items, index, value)

    def on_Slice(self, node: ast.Slice) -> Value:
        """Gives the bounds of a slice that is set or deleted."""
        if node.step:
            raise Unsupported("changes a slice that has a step", Remedy.LOOP)
        return grouped([self.value(each) if each else NONE for each in (node.lower, node.upper)], slice)

    def on_Delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if not isinstance(target, ast.Subscript):
                raise Unsupported("uses del on something other than an item", Remedy.DO_WITHOUT)
            operators.delete_item(self, self.value(target.value), self.value(target.slice))

    def on_Tuple(self, node: ast.Tuple) -> Value:
        if ast.Slice in map(type, node.elts):
            raise Unsupported("takes several slices at once", Remedy.LOOP)
        return lists.written_out(self, node)

    def on_List(self, node: ast.List) -> Value:
        return lists.written_out(self, node)

    def on_ListComp(self, node: ast.ListComp) -> Value:
        return iteration.listed(self, node, iteration.comprehension(self, node))

    def on_Dict(self, node: ast.Dict) -> Value:
        return dicts.written_out(self, node)

    def on_DictComp(self, node: ast.DictComp) -> Value:
        return dicts.comprehension(self, node)

    def on_Set(self, node: ast.Set) -> Value:
        return sets.written_out(self, node)

    def on_SetComp(self, node: ast.SetComp) -> Value:
        return sets.comprehension(self, node)

    def on_JoinedStr(self, node: ast.JoinedStr) -> Value:
        return words.f_string(self, node)

    def on_UnaryOp(self, node: ast.UnaryOp) -> Value:
        flow = self.flow
        match node:
            case ast.UnaryOp(ast.Not()):
                return flow.flag(flow.negated(self.test(node.operand)))
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as written)):
                return self.literal(-written)
        value = flow.present(self.value(node.operand))
        if isinstance(node.op, ast.Invert) and isinstance(value.kind, Member) and value.kind.is_flag:
            return Value(value.kind, (flow.get(f"xor i64 {value.cell}, {len(value.kind.every) - 1}"),))
        value = arithmetic.number(flow, value)
        if isinstance(node.op, ast.Invert):
            return arithmetic.calculate(flow, value, "^", whole(-1))
        if isinstance(node.op, ast.USub):
            return arithmetic.negative(flow, value)
        return whole(value.cell) if value.kind in WHOLES else value

    def on_BinOp(self, node: ast.BinOp) -> Value:
        return self.combined(node, self.value(node.left), self.value(node.right))

    def combined(self, node: ast.BinOp | ast.AugAssign, left: Value, right: Value) -> Value:
        return operators.combined(self, node, left, right)

    def on_IfExp(self, node: ast.IfExp) -> Value:
        return self.branch(node, self.test(node.test), lambda: self.value(node.body), lambda: self.value(node.orelse))

    def on_BoolOp(self, node: ast.BoolOp) -> Value:
        key = self.key, node, "operands"
        if self.flow.learned.setdefault(key, {}):
            return Value(TRUTH, self.flow.flag(self.test(node)).cells)
        value = self._short_circuit(node, node.values)
        if value.kind == CLASH:
            self.flow.learn(key, "result", TRUTH)
        return value

    def _short_circuit(self, node: ast.BoolOp, operands: list[ast.expr]) -> Value:
        first = self.value(operands[0])
        if not operands[1:]:
            return first
        key, is_true = (node, len(operands)), truth(self.flow, first)
        the_rest = partial(self._short_circuit, node, operands[1:])
        if isinstance(node.op, ast.Or):
            return self.branch(key, is_true, lambda: self.flow.present(first), the_rest)
        return self.branch(key, is_true, the_rest, lambda: first)

    def on_Compare(self, node: ast.Compare) -> Value:
        def from_here(left: Value, at: int) -> Value:
            operator, is_last = node.ops[at], at + 1 == len(node.ops)
            if isinstance(operator, ast.In | ast.NotIn) and is_last:
                holds = self._is_among(left, node.comparators[at])
            elif isinstance(operator, ast.In | ast.NotIn):
                raise Unsupported("chains another comparison onto `in`", Remedy.DO_WITHOUT)
            else:
                holds = operators.compared(self, left, operator, right := self.value(node.comparators[at]))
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
            if isinstance(node, ast.Tuple | ast.List | ast.Set) and ast.Starred not in map(type, node.elts):
                items = calls.spread(self, node.elts)
                for key in (wanted, *items) if isinstance(node, ast.Set) else ():
                    keyed.check_key(flow, key)
                for item in items:
                    look_at(item)
            elif isinstance(among := iteration.walk_or_value(self, node), iteration.Walk):
                among.run(look_at)
            elif isinstance(among.kind, Known):  # versions of Python differ over enums
                raise Unsupported(f"looks into {among.kind}", Remedy.PLAIN_VALUES, among.kind)
            elif among.kind in story_text.TEXTS or isinstance(among.kind, OrWord):
                return memoised(flow, contains, [among, wanted], FLAG)
            elif among.kind == SPAN and (is_in := operators.is_in_range(self, wanted, among)):
                return is_in
            elif operators.is_flags(among, wanted):
                return flow.flag(flow.holds(flow.get(f"and i64 {among.cell}, {wanted.cell}"), "eq", wanted.cell))
            elif isinstance(among.kind, Keyed) and not deques.is_deque(among.kind):
                return keyed.has(flow, among, wanted)
            elif said := flow.special(among, "__contains__", wanted):
                return flow.flag(truth(flow, said))
            else:
                if is_dict(among.kind) or (isinstance(among.kind, View) and among.kind.name != "values"):
                    keyed.check_key(flow, wanted)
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
            return self._on_parent(node, node.func.attr)
        elif isinstance(receiver.kind, OneOf):
            return for_each_option(self, node, receiver, partial(self.call_on, node))
        elif isinstance(receiver.kind, Known) and isinstance(receiver.kind.value, type):
            return self._on_class(node, receiver.kind, node.func.attr)
        elif isinstance(receiver.kind, Known) and type(receiver.kind.value) in OBJECTS:
            return OBJECTS[type(receiver.kind.value)](self, node, receiver.kind, node.func.attr)
        elif receiver.kind == BOOK or isinstance(receiver.kind, Known):
            callee = self.attribute(receiver, node.func.attr)
        else:
            return self._method(node, receiver, node.func.attr)
        return self._call(node, callee)

    def _call(self, node: ast.Call, callee: Value) -> Value:
        match (callee := self.flow.present(callee)).kind:
            case OneOf():
                return for_each_option(self, node, callee, partial(self._call, node))
            case Method():
                return for_each_name(self, node, callee, partial(self._method, node))
            case Inner() as function:
                return calls.call_inner(self, node, function)
            case Thing() if callee.kind != TABLE:
                return members.method(self, node, callee, "__call__")
        known = callee.kind.value if isinstance(callee.kind, Known) else None
        if known in self.walkers and known not in LIBRARY:
            raise Unsupported(f"keeps {ast.unparse(node.func)}(...) instead of looping over it", Remedy.ON_THE_SPOT)
        if known in LIBRARY:
            return LIBRARY[known](self, node)
        if is_typeddict(known):
            return dicts.dict_call(self, node)
        if isinstance(callee.kind, Known) and instances.is_makeable(known):
            return instances.made(self, callee.kind, calls.arguments_of(self, node))
        calls.check_callable(callee)
        match node:
            case ast.Call(args=[*_, ast.Starred(source)], keywords=[]) if type(known) is FunctionType:
                return spreading.call(self, node, callee, source)
        return calls.call(self, callee, calls.arguments_of(self, node))

    def _on_parent(self, node: ast.Call, name: str) -> Value:
        """Emits `super().name(...)`."""
        child = self.ask(queries.outside, self.routine.function, "__class__")
        if not isinstance(child.value, type) or not isinstance(self.routine.tree, ast.FunctionDef):
            raise Unsupported("uses super() outside a method", Remedy.TOP_LEVEL)
        owner = self.look_up(self.routine.parameters[0])
        if owner.kind == TABLE and not self.is_designers:  # a learned tactic's table, calling the usual one
            return calls.on_usual_table(self, owner, name, calls.arguments_of(self, node))
        if name == "__init__" and isinstance(owner.kind, Thing):
            return instances.initialise_parent(self, owner, calls.arguments_of(self, node), child)
        return members.method(self, node, owner, name, child)

    def _on_class(self, node: ast.Call, cls: Known, name: str) -> Value:
        if cls.value is dict and name == "fromkeys":
            return dicts.from_keys(self, node)
        found = self.ask(queries.attribute, cls, name)
        if type(found.value) not in (staticmethod, classmethod):
            return self._call(node, self.attribute(Value(cls), name))
        function, arguments = Value(self.ask(queries.function_of, found)), calls.arguments_of(self, node)
        return calls.call(
            self, function, arguments.after(Value(cls)) if type(found.value) is classmethod else arguments
        )

    def _is(self, node: ast.expr, wanted: object) -> bool:
        return getattr(self.value(node).kind, "value", None) is wanted

    def _method(self, node: ast.Call, owner: Value, name: str) -> Value:
        kind = owner.kind
        if kind == TABLE:
            return figure_counting.on_table(self, owner, name, calls.arguments_of(self, node))
        if kind in story_text.TEXTS or (isinstance(kind, OrWord) and hasattr(str, name)):
            return words.method(self, node, self.flow.narrowed(owner, to_word=True), name)
        if isinstance(kind, Found):
            return regular_expressions.on_match(self, node, owner, name)
        if kind == DICE and name == "times" and len(node.args) == 1 and not node.keywords:
            return memoised(self.flow, Dice.times, [owner, self.value(node.args[0])], DICE)
        if isinstance(kind, Items) and name in ("sort", "reverse"):
            return ordering.reorder(self, node, owner, name)
        if sets.is_set(kind):
            return sets.method(self, node, owner, name)
        if is_mapping(kind):
            return dicts.method(self, node, owner, name)
        if isinstance(kind, Items) or (isinstance(kind, Group) and not is_named_tuple(kind.cls)):
            return lists.method(self, node, owner, name)
        if deques.is_deque(kind):
            return deques.method(self, node, owner, name)
        if isinstance(kind, Group) and name == "_replace":
            return instances.replaced_in_tuple(self, node, owner)
        if members.is_kept(self, kind, name):
            return self._call(node, self.attribute(owner, name))
        return members.method(self, node, owner, name)
