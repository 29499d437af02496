"""Translates a rulebook into LLVM IR text.

Each function is translated from its syntax tree, once for each set of kinds that it is called with. The translator
knows the kind of every value, so it can do one of three things with an operation: write code that gives Python's own
answer; add a guard that hands the fight back to plain Python, if that depends on the values; or decline. Some
kinds depend on rules that come later, so the whole is translated again until they settle; see inference.py.
"""

import ast
from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from types import FunctionType
from typing import Any

from workbench.core.deciders import Decider
from workbench.simulation.compiler import queries
from workbench.simulation.compiler.inference import Inference
from workbench.simulation.compiler.kinds import (
    BOOK,
    FLAG,
    UNSET,
    WHOLE,
    WORD,
    Group,
    Items,
    Kind,
    NotCompilable,
    Thing,
    Unsupported,
    Value,
    within,
)
from workbench.simulation.compiler.operations import arithmetic, heap, inlining, result_cache
from workbench.simulation.compiler.operations.assembly import SMALL, Dead, Function, metadata
from workbench.simulation.compiler.operations.entries import known_word
from workbench.simulation.compiler.operations.flow import Flow, grouped, parts
from workbench.simulation.compiler.operations.forgetters import forgetters
from workbench.simulation.compiler.plan import TABLE, Plan
from workbench.simulation.compiler.queries import RulebookReader
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import calls, members
from workbench.simulation.compiler.syntax.iteration import count_lap
from workbench.simulation.compiler.syntax.scope import Routine
from workbench.simulation.compiler.syntax.statements import Statements
from workbench.simulation.figures.counting_table import CountingTable

Key = tuple[object, ...]  # of one translation of a function
Words = tuple[tuple[int, str], ...]  # the arguments that are written out, by the places of their cells
MOST_PASSES = 30
MOST_VERSIONS = 8  # of one function, that may be under way at once
DEEPEST = 50  # calls of functions by themselves, within each other
TOO_DEEP = Remedy.WHILE.after(f"calls itself more than {DEEPEST} deep")


# In the order of translation. The last two come when it is known which of a fighter's values the rules use.
STEPS: dict[Any, list[Kind]] = {
    CountingTable._step_begin: [TABLE, WHOLE, WHOLE],
    CountingTable._step_next_round: [TABLE],
    CountingTable._step_measure: [TABLE],
    CountingTable._step_hand_on: [TABLE],
    CountingTable._step_outcome: [TABLE],
}


class _WordsWanted(Exception):
    """Stops the translation of a function, so that it can be done again for the very words that it is given."""


def _key(routine: Routine, kinds: list[Kind], words: Words) -> Key:
    # Containers that are still empty have one kind, but each must learn for itself what is put in it.
    nested = [each for kind in kinds for each in within(kind)]
    return routine, words, *kinds, *(each.origin for each in nested if isinstance(each, Items) and each.item == UNSET)


class Translator:
    """Translates one rulebook. It raises NotCompilable, with a sentence for the designer, if it cannot."""

    scope_class = Statements

    def __init__(self, book: RulebookReader) -> None:
        self.reading, self._inference = book, Inference(book)
        self._names: dict[Key, str] = {}  # which last, since containers' origins are made from them
        self._results: dict[Key, Kind | None] = {}  # of the functions that call themselves
        self._by_words: set[ast.AST] = set()  # the functions that are translated once for each word they are given
        self._start_again()

    def _start_again(self) -> None:
        book, self.plan, self._inference.has_news = self.reading, Plan(self._inference), False
        rules, fighter = (book.ask(queries.game_kind, book.book, name).value for name in ("rules", "fighter"))
        self.plan.table_fields = {
            **dict.fromkeys(
                ("_key", "_draws", "round", "ordered_in", "_is_measured", "_fork_round", "_fork_key"), WHOLE
            ),
            **dict.fromkeys(("_rest", "_part", "_parts_left", "_part_row", "_rounds_before"), WHOLE),
            **dict.fromkeys(("_rows_after", "_gains"), Items(WHOLE, True)),
            "_side_names": Items(WORD, True),
            "_next": Items(TABLE, False),
            **dict.fromkeys(("fighters", "order"), Items(fighter, False)),
            **dict.fromkeys(("_is_challenge", "_verdict"), WHOLE),
            "game_master": Thing(Decider),
            "_deciders": Items(Thing(Decider), False),
            "_rules": rules,
            "_book": BOOK,
        }
        if scene := book.ask(queries.scene_kind, book.book).value:
            self.plan.table_fields["scene"] = scene
        self.is_out_inputs: set[str] | None = None
        self._is_out: Function | None = None  # if it has such inputs, and gives a flag
        self._functions: dict[Key, Function] = {}
        self._under_way: dict[Key, Routine] = {}
        self._recursive: dict[Key, None] = {}

    def steps(self) -> list[Function]:
        try:
            for _ in range(MOST_PASSES):
                try:
                    steps = self._one_pass()
                    if self.plan.is_settled:
                        return steps
                except Unsupported:
                    if self.plan.is_settled:  # or it may be of a kind that was only half known
                        raise
                self._start_again()
            raise Unsupported("keeps values whose types the compiler cannot settle", Remedy.ONE_TYPE)
        except Unsupported as why:
            raise NotCompilable(f"{self.plan.line} {why}", why.remedy) from None

    def _one_pass(self) -> list[Function]:
        steps = []
        self._study_is_out()
        for name in ("_draws", "order"):  # compared after a fight, whether or not a rule uses them
            self.plan.place(TABLE, name, self.plan.table_fields[name])
        if scene := self.plan.table_fields.get("scene"):
            self.plan.place(TABLE, "scene", scene)
        for step, kinds in STEPS.items():
            routine = calls.routine_of(Value(self.reading.ask(queries.itself, step))).kind
            assert isinstance(routine, Routine)
            steps.append(self._translate(step.__name__.removeprefix("_step_"), routine, kinds))
        return steps

    def text(self) -> str:
        """Gives the IR of the STEPS, each under its own name, and of all that they call."""
        steps = self.steps()
        self._inference.note_what_fits()
        # A step stays a call, so that nothing is moved across the point where scratch space is taken back.
        texts = [step.text("noinline") for step in steps]
        recursive = [self._functions[key] for key in self._recursive if key in self._functions]
        by_name = [*recursive, self._is_out] if self._is_out else recursive
        called = {name: each for caller in (*steps, *by_name) for name, each in caller.body.called.items()}
        called |= {each.name: each for each in by_name}
        attributes = inlining.attributes(steps, called.values(), [each.name for each in recursive])
        if self._is_out and self._is_out.size < SMALL:
            attributes[self._is_out.name] = "alwaysinline"
        texts += [each.text(attributes.get(name, "")) for name, each in called.items()]
        after_stores = forgetters(self.plan, self._is_out, self.is_out_inputs or set())
        texts += [each.text("alwaysinline") for each in after_stores]
        return "\n".join([*texts, arithmetic.DECLARATIONS, heap.declarations(self.plan), metadata(self.plan)])

    def _study_is_out(self) -> None:
        """Finds which fields decide `is_out`, so that nobody need look for the fallen until one of those is set."""
        plan, is_out = self.plan, self.reading.ask(queries.attribute, self.reading.book, "is_out")
        if type(is_out.value) is not FunctionType:
            return
        routine = calls.routine_of(Value(is_out))
        fighters = plan.table_fields["fighters"]
        assert isinstance(routine.kind, Routine) and isinstance(fighters, Items)
        if len(routine.kind.parameters) != 2 or calls.is_generator(routine.kind.tree):
            return
        kinds = [plan.table_fields["_rules"], fighters.item]
        function = self._function(routine.kind, kinds)
        self.is_out_inputs = result_cache.inputs_of(function, kinds)
        if self.is_out_inputs is not None and function.result and function.result.kind == FLAG:
            self._is_out = function

    def call(self, flow: Flow, routine: Value, arguments: Sequence[Value]) -> Value:
        assert isinstance(routine.kind, Routine)
        kinds, cells = [each.kind for each in arguments], grouped([*arguments, routine]).cells
        words = self._words(flow, arguments) if routine.kind.tree in self._by_words else ()
        if (key := _key(routine.kind, kinds, words)) in self._under_way:
            return self._call_again(flow, key, cells)
        line = self.plan.line
        try:
            function = self._function(routine.kind, kinds, words)
        except _WordsWanted:
            self.plan.line = line
            return self.call(flow, routine, arguments)
        return result_cache.recalled(flow, function, arguments, lambda: self.call_of(flow, function, cells))

    def ask_for_words(self) -> None:
        """Starts the function in hand again, if the words that it is given may tell which attribute is meant."""
        for key, routine in [*self._under_way.items()][-1:]:
            if WORD in key and routine.tree not in self._by_words:
                self._by_words.add(routine.tree)
                raise _WordsWanted

    def _words(self, flow: Flow, arguments: Sequence[Value]) -> Words:
        if any(each.kind == WORD and each.cell.startswith("%a") for each in arguments):  # which the caller passes on
            self.ask_for_words()
        places = accumulate((each.kind.width for each in arguments), initial=0)
        words = zip(places, (known_word(flow, each) for each in arguments), strict=False)
        return tuple((at, word) for at, word in words if word is not None)

    def call_of(self, flow: Flow, function: Function, cells: Sequence[str]) -> Value:
        return flow.call(function, cells)

    def _call_again(self, flow: Flow, key: Key, cells: Sequence[str]) -> Value:
        """Emits a function's call of itself, on the assumption that it gives what it gave on the last pass."""
        self._recursive[key] = None
        count_lap(flow)
        depth = flow.context("depth")
        flow.hand_back_if(flow.holds(depth, "sge", DEEPEST), TOO_DEEP)
        flow.set_context("depth", flow.get(f"add i64 {depth}, 1"))
        if (result := self._results.get(key)) is None:
            flow.hand_back(TOO_DEEP)
        found = flow.call_by_name(self._names[key], result, cells)
        flow.set_context("depth", depth)
        return found

    def _function(self, routine: Routine, kinds: list[Kind], words: Words = ()) -> Function:
        if (key := _key(routine, kinds, words)) not in self._functions:
            if sum(each.tree is routine.tree for each in self._under_way.values()) > MOST_VERSIONS:
                raise Unsupported("calls itself with values of ever new types", Remedy.WHILE)
            line, name = self.plan.line, self._names.setdefault(key, f"rule{len(self._names)}")
            self._under_way[key] = routine
            result = None
            try:
                function = self._functions[key] = self._translate(name, routine, kinds, words)
                result = function.result.kind if function.result else None
            finally:
                del self._under_way[key]
                if key in self._recursive:  # even if it failed, since its callers must then not count on it
                    self._inference.has_news |= self._results.get(key) != result
                    self._results[key] = result
            self.plan.line = line
        return self._functions[key]

    def _translate(self, name: str, routine: Routine, kinds: list[Kind], words: Words = ()) -> Function:
        given = Group((*kinds, *(kind for _, kind in routine.borrowed)))
        known = {at: str(self.plan.word(word)) for at, word in words}
        cells = tuple(known.get(at, f"%a{at}") for at in range(given.width))
        learned: dict[object, dict[object, Kind]] = {}
        for _ in range(MOST_PASSES):
            flow, result = Flow(self.plan, learned), None
            scope = self.scope_class(self, flow, routine, name)
            flow.callers_line = None if scope.is_designers else self.plan.line
            flow.special, flow.decline = partial(members.special, scope), scope.decline
            try:
                result = scope.play(parts(Value(given, cells)))
            except Dead:
                pass
            except Unsupported:
                if not flow.has_learned:  # or it may be of a kind that was only half known
                    raise
            if not flow.has_learned:
                break
        else:
            raise Unsupported("has variables whose types the compiler cannot settle", Remedy.ONE_TYPE)
        return Function(name, len(cells), flow, result)
