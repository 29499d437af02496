"""Emits the counting of events, choices and final values. The runner checks it against `SimulatedTable`'s."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from workbench.core.code.syntax import TELLING
from workbench.core.errors import folded
from workbench.core.fighter import Fighter
from workbench.core.figures.damage import AMOUNT, DAMAGE_EVENT, TARGET, UNIT, attribute_damage
from workbench.core.figures.keys import (
    EVENT,
    MEASURE,
    OPTION,
    OWN,
    STATE,
    TIMES_DOWN,
    TOLD,
    TOLD_OF,
    VALUE,
    tracked_names,
)
from workbench.core.model import Row
from workbench.core.pieces.conditions import Conditions
from workbench.core.pieces.counters import Boxes, Clock, Counters
from workbench.core.table import Table
from workbench.simulation.compiler import queries
from workbench.simulation.compiler.kinds import (
    CLASH,
    FLAG,
    NOTHING,
    NUMBER,
    NUMBERS,
    TRUTH,
    WHOLE,
    WHOLES,
    WORD,
    Group,
    Items,
    Keyed,
    Maybe,
    Member,
    Thing,
    Unsupported,
    Value,
    is_dict,
    is_mixed_list,
    layout_of,
)
from workbench.simulation.compiler.operations import arithmetic, dispatch, figure_cells, result_cache, storage
from workbench.simulation.compiler.operations.assembly import double, whole
from workbench.simulation.compiler.operations.comparing import truth
from workbench.simulation.compiler.operations.entries import for_each_pair, is_mapping, key_at
from workbench.simulation.compiler.operations.flow import NONE, parts
from workbench.simulation.compiler.operations.memo_calls import is_readable
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import calls, helpers, words
from workbench.simulation.compiler.syntax.calls import Arguments
from workbench.simulation.compiler.syntax.scope import Scope
from workbench.simulation.compiler.syntax.table_hooks import adventures, passing_turns
from workbench.simulation.figures.rows import WHOLE_FIGHT

CHOOSING = ("choose", "choose_from", "choose_fighter")
ONE = double(1)
PIECES = {Counters: helpers.count_uses, Conditions: helpers.count_conditions}


def on_table(scope: Scope, table: Value, name: str, arguments: Arguments) -> Value:
    counter = _Counter(scope, table)
    if name in ("_notice", "_count", "_counted", "_count_values", "_hand_in", "_read_measures"):
        return getattr(counter, name[1:])(*arguments.placed) or NONE
    if name in ("_take_rest", "_carry", "_carry_scene"):
        return getattr(adventures, name[1:])(scope, table, *arguments.placed) or NONE
    if name in ("_keeps_effects", "_pass_for", "_pass_for_scene"):
        return getattr(passing_turns, name[1:])(scope, table, *arguments.placed) or NONE
    if name == "_may_have_changed" and scope.program.is_out_inputs is not None:
        return result_cache.if_stale(scope.flow)
    if name == "_survivor" and scope.program.is_out_inputs is not None:
        fighters = storage.field(scope.flow, table, "fighters")
        return result_cache.survivor(scope.flow, fighters, partial(calls.on_table, scope, table, name, arguments))
    result = calls.on_table(scope, table, name, arguments)
    if name == "_summoned":
        counter.seat(result)
    if name in (*TELLING, *CHOOSING):
        _, *given = calls.matched(inspect.signature(getattr(Table, name)), arguments.after(table), name)
        if name in TELLING:
            getattr(counter, name)(*given)
        else:
            counter.chosen(given[0], given[1], given[3], result)
    return result


def _is_a(value: Value, cls: Any) -> bool:
    return issubclass(getattr(value.kind, "cls", object), cls)


class _Counter:
    def __init__(self, scope: Scope, table: Value) -> None:
        self.scope, self.flow, self.table = scope, scope.flow, table
        self.book = scope.program.reading.book

    # What `Counting` leaves to each engine

    def notice(self, fighter: Value, what: Value, counts: Value | None = None) -> None:
        if what == self.scope.literal(TIMES_DOWN):  # which is read before the fight's tallies are handed in
            self._once(self._row(fighter), OWN, "0", what.cell)
        else:
            figure_cells.tally(self.flow, fighter, (OWN, "0", what.cell), counts.cell if counts else "1")

    def count(self, row: Value, sort: Value, first: Value, second: Value, amount: Value) -> None:
        at = figure_cells.column(self.flow, int(sort.cell), first.cell, second.cell)
        figure_cells.add(
            self.flow, row.cell, at if amount.kind == FLAG else figure_cells.known(self.flow, at), self._real(amount)
        )

    def counted(self, row: Value, sort: Value, first: Value, second: Value) -> Value:
        at = figure_cells.column(self.flow, int(sort.cell), self._word(first, "name"), self._word(second, "name"))
        found = self.flow.pick(
            figure_cells.is_new(self.flow, at), "0.0", figure_cells.read(self.flow, row.cell, at), "double"
        )
        return self.flow.from_real(NUMBER, found)

    def hand_in(self, fighter: Value) -> None:
        figure_cells.hand_in(self.flow, fighter, self._row(fighter))

    def seat(self, newcomer: Value) -> None:
        side, name = (storage.field(self.flow, newcomer, each) for each in ("side", "name"))
        side_name = storage.item(self.flow, storage.field(self.flow, self.table, "_side_names"), side)
        row = figure_cells.newcomers_row(self.flow, side_name.cell, name.cell)
        storage.set_field(self.flow, newcomer, "_figures_row", whole(row))

    def count_values(self, row: Value, fighter: Value) -> None:
        plan = self.flow.plan

        def count(names: tuple[str, ...], own: Value) -> None:
            for name in names:
                if plan.is_used(own.kind, name):
                    plan.values_counted.add(name)
                    value = storage.field(self.flow, own, name)
                    self._if_there(value, lambda there: self._count_value(row, name, there))  # noqa: B023

        dispatch.by_class(self.flow, fighter, tracked_names, count)

    def read_measures(self) -> None:
        flow, scope = self.flow, self.scope
        storage.set_field(flow, self.table, "_is_measured", whole(1))
        for at, measure in enumerate(adventures.extras(scope, "measures")):
            value = adventures.run(scope, measure, self.table)
            self._keep_measure(value, figure_cells.column(flow, MEASURE, "0", self._literal(str(at))))

    # Telling and choosing

    def tell(self, event: Value, who: Value, story: Value, numbers: dict[str, Value]) -> None:
        flow, row, word = self.flow, self._row(who), self._word(event, "event's name")
        if self._can_tally(who, word):
            figure_cells.tally(flow, who, (EVENT, "0", word), "1")
        else:
            self._once(row, EVENT, "0", word)
        damage = self._literal(DAMAGE_EVENT)
        if AMOUNT in numbers and (word == damage or word.startswith("%")):
            flow.when(
                flow.holds(word, "eq", damage),
                lambda: self._if_amount(numbers[AMOUNT], lambda taken: self._damage(row, taken, numbers)),
            )
        if self._hears_numbers:
            self._numbers(row, word, {"": whole(1), **numbers})

    def tell_attack(
        self, who: Value, target: Value, hit: Value, total: Any, against: Any, numbers: dict[str, Value]
    ) -> None:
        sums = {}
        if self._hears_numbers:
            sums = self._added(total, "total", "bonus", "roll")
            sums |= self._added(against, "against", "defence_bonus", "defence_roll")
            if "total" in sums and "defence_roll" in sums:
                sums["lead"] = arithmetic.calculate(self.flow, sums["total"], "-", sums["against"])
        told = {"target": target, **sums, "hit": hit, **numbers}
        self.tell(self.scope.literal("attack"), who, NONE, {name: told[name] for name in told if name != "caught"})

    def tell_damage(
        self, who: Value, target: Value, dealt: Value, stages: Value, taken: Value, numbers: dict[str, Value]
    ) -> None:
        columns = {}
        if self._hears_numbers:
            names = parts(stages)[::2] if is_dict(stages.kind) else [stages]
            if any(each.kind != WORD or each.cell.startswith("%") for each in names):
                raise Unsupported("tells stages of damage whose names are not written out", Remedy.TELL_PLAINLY)
            words, amounts = list(self.flow.plan.words), parts(stages)[1::2]
            columns = {folded(words[int(name.cell)]): each for name, each in zip(names, amounts, strict=True)}
        told = {"target": target, "dealt": dealt, **columns, "taken": taken, **numbers}
        self.tell(self.scope.literal(DAMAGE_EVENT), who, NONE, told)

    def chosen(self, who: Value, topic: Value, options: Value, answer: Value) -> None:
        flow, options, about = self.flow, self.flow.present(options), self._word(topic, "choice's topic")
        if not is_dict(options.kind):
            is_keyed = isinstance(options.kind, Keyed)
            open_ones = calls.helper(self.scope, helpers.count_allowed, options).cell if is_keyed else None
            has_choice = flow.holds(open_ones or storage.length(flow, options), "sgt", 1)
            flow.when(has_choice, lambda: self._once(self._row(who), OPTION, about, self._name(answer, "option")))
            return
        # What is allowed changes from one moment to the next, so a branch on it would be slow.
        count = "0"
        for allowed in parts(options)[1::2]:
            count = flow.get(f"add i64 {count}, {flow.flag(truth(flow, allowed)).cell}")
        names = [each.cell for each in parts(options)[::2]]
        if self._can_tally(who, about, *names):
            times = flow.flag(flow.holds(count, "sgt", 1)).cell
            names = list(dict.fromkeys(names))
            *arms, last = (partial(figure_cells.tally, flow, who, (OPTION, about, name), times) for name in names)
            flow.switch(answer.cell, arms, last, [[name] for name in names[:-1]])
            return
        amount = flow.get(f"sitofp i64 {flow.flag(flow.holds(count, 'sgt', 1)).cell} to double")
        figure_cells.add(flow, self._row(who), figure_cells.column(flow, OPTION, about, answer.cell), amount)

    def _damage(self, row: str, taken: str, numbers: dict[str, Value]) -> None:
        flow, target, unit = self.flow, numbers.get(TARGET, NONE), self._name(numbers.get(UNIT, NONE), "unit")

        def add(victim: str | None, has_target: bool = True) -> None:
            for whose, sort in attribute_damage(row, victim, has_target):
                self._add(whose, sort, "0", unit, taken)

        def add_without_victim() -> None:
            is_named = flow.holds(self._name(target, "target"), "ne", 0)
            flow.when(is_named, lambda: add(None, True), lambda: add(None, False))

        self._for_row_called(target, add, add_without_victim)

    def _numbers(self, row: str, event: str, numbers: dict[str, Value]) -> None:
        def add_all(row: str, sort: int) -> None:
            for name, value in numbers.items():
                word = self._literal(name)
                self._if_amount(value, lambda amount: self._add(row, sort, event, word, amount))  # noqa: B023

        add_all(str(WHOLE_FIGHT), TOLD)
        self.flow.when(self.flow.holds(row, "ne", WHOLE_FIGHT), lambda: add_all(row, TOLD))
        self._for_row_called(numbers.get("target", NONE), lambda theirs: add_all(theirs, TOLD_OF))

    def _added(self, value: Value | None, total: str, bonus: str, roll: str) -> dict[str, Value]:
        if value is None or value.kind == NOTHING:
            return {}
        if isinstance(value.kind, Group) and len(both := parts(value)) == 2:
            return {bonus: both[0], roll: both[1], total: arithmetic.calculate(self.flow, both[0], "+", both[1])}
        if value.kind not in NUMBERS:
            raise Unsupported(
                f"tells an attack's {total} whose type varies, and figures add up what is told", Remedy.TELL_PLAINLY
            )
        return {total: value}

    # How a fighter ends, as `end_values` has it

    def _count_value(self, row: Value, name: str, value: Value) -> None:
        kind, word = value.kind, self._literal(name)

        def number(part: str, amount: Value) -> None:
            self._add(row.cell, VALUE, word, self._literal(part), self._real(amount))

        if kind in NUMBERS:
            number("", value)
        elif kind == WORD or isinstance(kind, Member) or _is_a(value, Row | Fighter):
            self._once(row.cell, STATE, word, self._name(value, name))
        elif is_mapping(kind):
            for_each_pair(self.flow, value, partial(self._count_entry, row, name))
        elif isinstance(kind, Keyed) and kind.is_set:
            count = storage.length(self.flow, value)
            self.flow.count_up(count, lambda at: self._count_entry(row, name, key_at(self.flow, value, at), NONE))
        elif isinstance(kind, Items | Group) or is_mixed_list(kind):
            number("held", whole(storage.length(self.flow, value)))
        elif _is_a(value, Clock):
            number("", self.scope.attribute(value, "filled"))
        elif _is_a(value, Boxes):
            number("free", self.scope.attribute(value, "free"))
        for piece, helper in PIECES.items():
            if _is_a(value, piece):
                calls.helper(self.scope, helper, self.table, row, self.scope.literal(name), value)

    def _count_entry(self, row: Value, name: str, key: Value, held: Value) -> None:
        if isinstance(key.kind, Maybe):
            why = Remedy.UNTRACKED.after(f"tracks {name}, where a key is None")
            self.flow.hand_back_if(self.flow.holds(key.cell, "eq", 0), why)
        word, key = self._literal(name), self.flow.present(key)
        if key.kind == WHOLE or (isinstance(key.kind, Group) and is_readable(key.kind)):
            part = words.shown(str, self.flow, key).cell
        elif key.kind == WORD or isinstance(key.kind, Member) or _is_a(key, Row | Fighter):
            part = self._name(key, "key")
        else:
            raise Unsupported(f"tracks {name}, where a key is {key.kind}, which no figure can name", Remedy.UNTRACKED)

        def count(there: Value) -> None:
            if (there := self.flow.plain(there)).kind in NUMBERS:
                self._add(row.cell, VALUE, word, part, self._real(there))
            else:
                self._once(row.cell, STATE, word, part)

        if isinstance(held.kind, Maybe):
            is_there = self.flow.holds(held.cell, "ne", 0)
            self.flow.when(is_there, lambda: self.flow.split(self.flow.present(held), count), lambda: count(NONE))
        else:
            self.flow.split(held, count)

    def _keep_measure(self, value: Value, at: str) -> None:
        def keep(there: Value) -> None:
            if there.kind not in NUMBERS:
                raise Unsupported(f"is a measure that gives {there.kind}", Remedy.TELL_PLAINLY, there.kind)
            figure_cells.write(self.flow, str(WHOLE_FIGHT), at, self._real(there))

        figure_cells.write(self.flow, str(WHOLE_FIGHT), figure_cells.known(self.flow, at), double(float("nan")))
        self._if_there(value, keep)

    # Rows, words and amounts

    @property
    def _hears_numbers(self) -> bool:
        return bool(self.scope.ask(queries.attribute, self.book, "hears_numbers").value)

    def _can_tally(self, who: Value, *words: str) -> bool:
        if self.flow.plan.is_for_some_classes:  # every fight pays for every tally, even for a row that nobody holds
            return False
        return layout_of(who.kind) == Thing(Fighter) and all(map(str.isdigit, words))

    def _once(self, row: str, sort: int, first: str, second: str) -> None:
        figure_cells.add(self.flow, row, figure_cells.column(self.flow, sort, first, second), ONE)

    def _add(self, row: str, sort: int, first: str, second: str, real: str) -> None:
        # Amounts could cancel out in the first column, and so go unnoticed there.
        figure_cells.add(
            self.flow, row, figure_cells.known(self.flow, figure_cells.column(self.flow, sort, first, second)), real
        )

    def _row(self, who: Value) -> str:
        def there(who: Value) -> Value:
            if who.kind in (CLASH, TRUTH):
                raise Unsupported("tells of someone who may be a fighter or something else", Remedy.EACH_BRANCH)
            return storage.field(self.flow, who, "_figures_row") if _is_a(who, Fighter) else nobody

        return self._if_there(who, there, nobody := whole(WHOLE_FIGHT)).cell

    def _for_row_called(
        self, target: Value, use: Callable[[str], None], otherwise: Callable[[], None] = lambda: None
    ) -> None:
        """Emits `use(row)` for a target that is a fighter or a fighter's name, and `otherwise()` for any other."""
        flow = self.flow
        if target.kind == NOTHING:
            otherwise()
        elif isinstance(target.kind, Maybe):
            is_there = flow.holds(target.cell, "ne", 0)
            flow.when(is_there, lambda: self._for_row_called(flow.present(target), use, otherwise), otherwise)
        elif _is_a(target, Fighter):
            use(self._row(target))
        else:
            name = Value(WORD, (self._name(target, "target"),))
            row = calls.helper(self.scope, helpers.row_called, self.table, name).cell
            flow.when(flow.holds(row, "sge", 0), lambda: use(row), otherwise)

    def _literal(self, text: str) -> str:
        return self.scope.literal(text).cell

    def _word(self, value: Value, what: str) -> str:
        if (value := self.flow.narrowed(self.flow.present(value), to_word=True)).kind != WORD:
            raise Unsupported(
                f"uses {value.kind} as its {what}, by which figures are counted", Remedy.TELL_PLAINLY, value.kind
            )
        return value.cell

    def _name(self, value: Value, what: str) -> str:
        def there(value: Value) -> Value:
            is_named = isinstance(value.kind, Thing) or hasattr(getattr(value.kind, "cls", None), "name")
            if isinstance(value.kind, Member):  # whose name is None if it is a Flag with nothing set
                return Value(WORD, (self._name(self.scope.attribute(value, "name"), what),))
            return Value(WORD, (self._word(self.scope.attribute(value, "name") if is_named else value, what),))

        return self._if_there(value, there, self.scope.literal("")).cell

    def _real(self, amount: Value) -> str:
        real = self.flow.real(amount)
        return real if amount.kind in WHOLES else arithmetic.finite(self.flow, real)

    def _if_amount(self, value: Value, use: Callable[[str], None]) -> None:
        def there(value: Value) -> None:
            if (value := self.flow.plain(value)).kind in NUMBERS:
                use(self._real(value))
            elif value.kind in (TRUTH, CLASH):
                raise Unsupported(
                    f"tells {value.kind}, and figures add up what is told", Remedy.TELL_PLAINLY, value.kind
                )

        self._if_there(value, there)

    def _if_there(self, value: Value, use: Callable[[Value], Value | None], otherwise: Value = NONE) -> Value:
        if isinstance(value.kind, Maybe):
            there = self.flow.holds(value.cell, "ne", 0)
            return self.flow.when(there, lambda: self.flow.split(self.flow.present(value), use), lambda: otherwise)
        return otherwise if value.kind == NOTHING else self.flow.split(value, use)
