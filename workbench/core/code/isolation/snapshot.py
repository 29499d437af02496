"""A game's code and its house rules, with every value that they read, as they stood at one moment."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import replace
from types import FunctionType, ModuleType
from typing import Any, TypeAlias

from workbench.core.code import source
from workbench.core.code.fingerprint import part_marks, whole_mark
from workbench.core.code.house_rules import HouseRules, Stock
from workbench.core.code.isolation.fences import DEPENDS, ROLL, unrepeatable_reads
from workbench.core.code.isolation.linking import Linker
from workbench.core.code.isolation.saved import Saved
from workbench.core.code.names import outside, resolved
from workbench.core.code.play_walk import PlayWalk
from workbench.core.code.version_walk import version_walk
from workbench.core.code.watch import Watch
from workbench.core.errors import RuleError
from workbench.core.fighter import Tactic

ONLY_SHOWN = ("card", "derived", "budget", "review", "objection")  # the hooks that cannot change play
MOVE = "It cannot be copied for a fight, as a plain function can: make it one."
MOST_KEPT = 16
Function: TypeAlias = Callable[..., Any]
Extras: TypeAlias = tuple[
    Function, ...
]  # a simulation's measures and rests: copied with the rules, and no part of them


class Code:
    """What the code was, for telling versions apart. `unseen` says what that cannot vouch for."""

    def __init__(self, stock: Stock, house: HouseRules, rest: Function | None = None, extras: Extras = ()) -> None:
        hooks = {name: hook for name, hook in stock.hooks.items() if name not in ONLY_SHOWN}
        tactics = {tactic.__name__: tactic for tactic in (*stock.tactics, *house.tactics.values())}
        roots = {**hooks, **{kind.__name__: kind for kind in stock.classes}, **tactics, "spends": stock.spends}
        roots |= {**stock.settings, **({"the rest": rest} if rest else {})}
        roots |= {f"extra {at}": each for at, each in enumerate(extras)}
        self.walk = version_walk(roots, house.replacements(stock), redefined=stock.redefined)
        self.survey = self.walk.play
        self.mark, self.marks, self.unseen = whole_mark(self.walk), part_marks(self.walk), list(self.walk.unseen)
        self.whole = self.mark  # with the extras
        if extras:
            self.mark, self.marks = (without := code_of(stock, house, rest)).mark, without.marks
        self.stock, self.house, self.rest, self.extras = stock, house, rest, extras
        self._shared: Snapshot | None = None
        self.tried: set[Hashable] = set()  # what has been played twice, and went alike
        self.uses_id = any(("id",) in each.reads for each in self.survey.functions.values())

    def snapshot(self) -> "Snapshot":
        if self._shared is None or not self._shared.can_be_shared:
            self._shared = Snapshot(self, self.stock, self.house)
        return self._shared


class Snapshot:
    """Copies to play with, which no later edit reaches."""

    def __init__(self, code: Code, stock: Stock, house: HouseRules) -> None:
        self.code, self.house_marks = code, replace(house, data_tactics={}).marks(stock)
        self._linker = linker = Linker(stock, house, code.survey)
        self.hooks = {name: linker.link(hook) for name, hook in stock.hooks.items()}
        if code.rest:
            self.hooks["play_round"] = linker.link(code.rest)
        self.extras = {each: linker.link(each) for each in code.extras}
        self.tactics = {tactic: linker.link(tactic) for tactic in (*stock.tactics, *house.tactics.values())}
        classes = [each for each in code.survey.reached.values() if isinstance(each, type)]
        self._twinned = {each for each in classes if linker.link(each) is not each and not issubclass(each, Tactic)}
        self._rules, *self._never_in_rules = stock.classes[:3]  # rules are large, and are passed over if they can be
        self._uncopied = _uncopied(code.survey, linker, house.replacements(stock))
        self.guard, self.clean = linker.guard, Saved(*linker.guard.held)
        for tactic in self.tactics.values():
            tactic._is_unchanged = self.check

    @property
    def can_be_shared(self) -> bool:
        """A cache may hold for only one set of rules, and what cannot be seen may have changed."""
        linker = self._linker
        return not (linker.caches or self.code.unseen or linker.sources.changed() or linker.guard.changed())

    def copy_of(self, value: Any) -> Any:
        """Returns this snapshot's copy of one of the designer's functions or classes."""
        return self._linker.link(value)

    def adopt(self, value: Any) -> Any:
        twinned = self._twinned.difference(self._never_in_rules) if isinstance(value, self._rules) else self._twinned
        return self._linker.adopt(value) if twinned else value

    def check(self) -> None:
        """Refuse if something has changed that is read by code which could not be copied."""
        for function, watch in self._uncopied:
            if name := watch.changed():
                raise RuleError(f"{_place(function)} reads {name}, which has changed since the fight began. {MOVE}")

    def notes(self) -> Saved:
        """The counts and lists that rules keep for the designer, as they are now, and what `print` means."""
        bindings, values = [(space, "print") for space in self._linker.printers], []
        for function, chain in self._linker.notes:
            holder = resolved(outside(function), chain[:-1]) if chain[1:] else None
            values.append(holder)
            if isinstance(holder, ModuleType):
                bindings.append((vars(holder), chain[-1]))
            elif chain[0] in (names := function.__code__.co_freevars):
                values.append((function.__closure__ or ())[names.index(chain[0])])
            else:
                bindings.append((function.__globals__, chain[0]))
        return Saved(bindings, values)

    def hush(self) -> None:
        """Until the notes are put back."""
        for space in self._linker.printers:
            space["print"] = lambda *given, **named: None

    def __reduce__(self) -> Any:
        return type(None), ()  # rules that are pickled leave it behind


def _uncopied(survey: PlayWalk, linker: Linker, replaced: Collection[FunctionType]) -> list[tuple[FunctionType, Watch]]:
    """An enum's methods, a sheet's factories and whatever a library has wrapped run as the designer has them."""
    found = []
    for function in survey.beyond_copying:
        if function in survey.functions and function not in linker.copied:
            alone = PlayWalk({"": function}, redefined=survey.redefined)
            for each in alone.functions.keys() & replaced:
                raise RuleError(f"{_place(function)} would not call the house rule {each.__name__}. {MOVE}")
            for each, inner in alone.functions.items():
                for chain in unrepeatable_reads(outside(each), inner):
                    raise RuleError(f"{_place(each)} uses {'.'.join(chain)}. {DEPENDS} {ROLL}")
            found.append((function, alone.watch))
    return found


def _place(function: FunctionType) -> str:
    code = function.__code__
    return f"The rule {source.place(code.co_filename, code.co_firstlineno, code.co_qualname)}"


def code_of(stock: Stock, house: HouseRules, rest: Function | None = None, extras: Extras = ()) -> Code:
    """As it stands now. It is looked into again only if something that it reads has changed."""
    key = (*house.functions.items(), *house.tactics.items(), rest, extras)
    code: Code | None = stock.known.pop(key, None)
    if code is None or code.walk.watch.changed():
        code = Code(stock, house, rest, extras)
    stock.known[key] = code
    for oldest in list(stock.known)[:-MOST_KEPT]:
        stock.known.pop(oldest, None)
    return code


def edits(stock: Stock, earlier: Stock) -> list[str]:
    """In words, how a game's own code differs from what it was when it was last loaded."""
    now, then = (code_of(each, HouseRules()) for each in (stock, earlier))
    names = [name for name in {**now.marks, **then.marks} if now.marks.get(name) != then.marks.get(name)]
    return [f"The game's code differs{' in ' * bool(names)}{', '.join(names)}."] * (now.mark != then.mark)
