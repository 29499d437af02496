"""Records a game's code and house rules as they stand at one moment: their marks, and copies to play with."""

from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import replace
from types import FunctionType, ModuleType
from typing import Any, TypeAlias

from workbench.core.code import source
from workbench.core.code.change_detector import ChangeDetector
from workbench.core.code.fingerprint import part_marks, whole_mark
from workbench.core.code.house_rules import GameCode, HouseRules
from workbench.core.code.isolation.checkpoint import Checkpoint
from workbench.core.code.isolation.guards import DEPENDS, ROLL, unrepeatable_reads
from workbench.core.code.isolation.linking import Linker
from workbench.core.code.per_function.name_lookup import outside, resolved
from workbench.core.code.per_function.table_attributes import uses_tables_own
from workbench.core.code.play_walk import PlayWalk
from workbench.core.code.version_walk import version_walk
from workbench.core.code.walk import CodeWalk
from workbench.core.errors import RuleError
from workbench.core.fighter import Tactic
from workbench.core.model import Row
from workbench.core.pieces.effects import Effects

ONLY_SHOWN = ("card", "derived", "budget", "review", "objection")  # the hooks that cannot change play
MOVE = "It cannot be copied for a fight, as a plain function can: make it one."
MOST_KEPT = 16
Function: TypeAlias = Callable[..., Any]
# A simulation's measures and rests. They are copied with the rules, but are no part of their version.
Extras: TypeAlias = tuple[Function, ...]


class CodeState:
    """One state of the code. It has a `mark` for the whole, `marks` by name, and what they cannot cover in `unseen`."""

    def __init__(
        self,
        game_code: GameCode,
        house: HouseRules,
        rest: Function | None = None,
        extras: Extras = (),
        scene: Function | None = None,
    ) -> None:
        """A `rest` is played in place of the game's round, and a challenge's `scene` in place of the game's own."""
        hooks = {name: hook for name, hook in game_code.hooks.items() if name not in ONLY_SHOWN}
        tactics = {tactic.__name__: tactic for tactic in (*game_code.tactics, *house.tactics.values())}
        roots = {**hooks, **{kind.__name__: kind for kind in game_code.classes}, **tactics, "spends": game_code.spends}
        roots |= {**game_code.settings, **({"the rest": rest} if rest else {})}
        roots |= {"the challenge's scene": scene} if scene else {}
        roots |= {f"row {name}": row for name, row in house.rows.items()}
        roots |= {f"house rule {name}": game_code.function(name) for name in house.of_adventures(game_code)}
        roots |= {f"extra {at}": each for at, each in enumerate(extras)}
        self.walk = version_walk(roots, house.replacements(game_code), redefined=game_code.redefined)
        self.walk.detector.contents(game_code.tactics, "the tactics")  # which may be the designer's own list
        self.mark, self.marks, self.unseen = whole_mark(self.walk), part_marks(self.walk), list(self.walk.unseen)
        self.whole = self.mark  # unlike `mark`, this covers the extras too
        if extras:
            self.mark, self.marks = (without := code_of(game_code, house, rest, (), scene)).mark, without.marks
        self.game_code, self.house, self.rest, self.extras = game_code, house, rest, extras
        self._shared: Snapshot | None = None
        self.tried: set[Hashable] = set()  # the checks for repeatability that this code has passed
        self.uses_id = any(("id",) in each.reads for each in self.walk.play.functions.values())
        self.has_sets = self.walk.play.has_sets()
        self.uses_game_master = uses_tables_own("game_master", self.walk.functions)
        self.uses_whole_sides = uses_tables_own("whole_side", self.walk.functions)
        self.names_effects = _names_effects(self.walk)

    def snapshot(self) -> "Snapshot":
        """Returns copies of this code to play with. They are shared between fights for as long as that is safe."""
        if self._shared is None or not self._shared.can_be_shared:
            self._shared = Snapshot(self, self.game_code, self.house)
        return self._shared


class Snapshot:
    """Holds private copies of a game's hooks and tactics, which no later edit can reach."""

    def __init__(self, code: CodeState, game_code: GameCode, house: HouseRules) -> None:
        self.code, self.house_marks = code, replace(house, data_tactics={}).marks(game_code)
        self._linker = linker = Linker(game_code, house, code.walk.play, code.has_sets)
        self.hooks = {name: linker.link(hook) for name, hook in game_code.hooks.items()}
        if code.rest:
            self.hooks["play_round"] = linker.link(code.rest)
        self.extras = {each: linker.link(each) for each in code.extras}
        self.tactics = {tactic: linker.link(tactic) for tactic in (*game_code.tactics, *house.tactics.values())}
        classes = [each for each in code.walk.play.reached.values() if isinstance(each, type)]
        rows = [each for each in classes if issubclass(each, Row) and source.is_designers_class(each)]
        self.row_classes = sorted(rows, key=lambda each: each.__qualname__)  # all that play can meet
        self._copied_classes = {
            each for each in classes if linker.link(each) is not each and not issubclass(each, Tactic)
        }
        self._rules, *self._never_in_rules = game_code.classes[:3]  # so that `adopt` can skip the large rules
        self._uncopied = _uncopied(code.walk.play, linker, house.replacements(game_code))
        self.guard, self.clean = linker.guard, Checkpoint(*linker.guard.held)
        for tactic in self.tactics.values():
            tactic._is_unchanged = self.check

    @property
    def can_be_shared(self) -> bool:
        """False once anything has changed, or may have. A designer's cache may be right for only one set of rules."""
        linker = self._linker
        return not (linker.caches or self.code.unseen or linker.sources.changed() or linker.guard.changed())

    def copy_of(self, value: Any) -> Any:
        """Returns this snapshot's copy of one of the designer's functions or classes."""
        return self._linker.link(value)

    def adopt(self, value: Any) -> Any:
        """Returns rules, a sheet or other data whose objects use the copied classes."""
        copied = (
            self._copied_classes.difference(self._never_in_rules)
            if isinstance(value, self._rules)
            else self._copied_classes
        )
        return self._linker.adopt(value) if copied else value

    def watch(self, parts: Iterable[tuple[str, Any]]) -> None:
        """Guards these named containers as it does the globals, so that a change to one is judged by its effect."""
        watched = set(map(id, self.guard.held[1]))
        if new := [(name, part) for name, part in parts if id(part) not in watched]:
            for name, part in new:
                self.guard.contents(part, name)
            if not self.guard.changed():
                self.clean = Checkpoint(*self.guard.held)

    def check(self) -> None:
        """Raises RuleError if code that could not be copied reads something that has since changed."""
        for function, detector in self._uncopied:
            if name := detector.changed():
                raise RuleError(f"{_place(function)} reads {name}, which has changed since the fight began. {MOVE}")

    def tallies(self) -> Checkpoint:
        """Returns a checkpoint of the counts and lists that rules keep for the designer, and of their `print`."""
        bindings, values = [(space, "print") for space in self._linker.printers], []
        for function, chain in self._linker.tallies:
            holder = resolved(outside(function), chain[:-1]) if chain[1:] else None
            values.append(holder)
            if isinstance(holder, ModuleType):
                bindings.append((vars(holder), chain[-1]))
            elif chain[0] in (names := function.__code__.co_freevars):
                values.append((function.__closure__ or ())[names.index(chain[0])])
            else:
                bindings.append((function.__globals__, chain[0]))
        return Checkpoint(bindings, values)

    def silence_print(self) -> None:
        """Makes `print` do nothing in the rules, until a checkpoint from `tallies` is restored."""
        for space in self._linker.printers:
            space["print"] = lambda *given, **named: None

    def __reduce__(self) -> Any:
        return type(None), ()  # it is pickled as None


def _uncopied(
    walk: PlayWalk, linker: Linker, replaced: Collection[FunctionType]
) -> list[tuple[FunctionType, ChangeDetector]]:
    """Finds the functions that run uncopied: an enum's methods, a sheet's factories and those that a library wraps."""
    found = []
    for function in walk.beyond_copying:
        if function in walk.functions and function not in linker.copied:
            alone = PlayWalk({"": function}, redefined=walk.redefined)
            for each in alone.functions.keys() & replaced:
                raise RuleError(f"{_place(function)} would not call the house rule {each.__name__}. {MOVE}")
            for each, inner in alone.functions.items():
                for chain in unrepeatable_reads(outside(each), inner):
                    raise RuleError(f"{_place(each)} uses {'.'.join(chain)}. {DEPENDS} {ROLL}")
            found.append((function, alone.detector))
    return found


def _names_effects(walk: CodeWalk) -> bool:
    """Says whether a game's code names Effects, so that some may turn up in a fight that began with none."""
    is_reached = any(isinstance(each, type) and Effects in each.__mro__ for each in walk.reached.values())
    return is_reached or any("Effects" in source.names_in(each.__code__)[1] for each in walk.functions)


def _place(function: FunctionType) -> str:
    code = function.__code__
    return f"The rule {source.place(code.co_filename, code.co_firstlineno, code.co_qualname)}"


def code_of(
    game_code: GameCode,
    house: HouseRules,
    rest: Function | None = None,
    extras: Extras = (),
    scene: Function | None = None,
) -> CodeState:
    """Returns the present state of the code. It is walked again only if something that it reads has changed."""
    key = (*house.functions.items(), *house.tactics.items(), *house.rows.items(), rest, extras, scene)
    code: CodeState | None = game_code.known.pop(key, None)
    if code is None or code.walk.detector.changed():
        code = CodeState(game_code, house, rest, extras, scene)
    game_code.known[key] = code
    for oldest in list(game_code.known)[:-MOST_KEPT]:
        game_code.known.pop(oldest, None)
    return code


def read_ahead(game_code: GameCode) -> None:
    """Walks a new game's code so that its first use need not, unless the rest of its file could change it unnoticed."""
    if code_of(game_code, HouseRules()).walk.detector.overlooks_blanks:
        game_code.known.clear()


def edits(game_code: GameCode, earlier: GameCode) -> list[str]:
    """Says in words how a game's own code differs from an earlier load of it."""
    now, then = (code_of(each, HouseRules()) for each in (game_code, earlier))
    names = [name for name in {**now.marks, **then.marks} if now.marks.get(name) != then.marks.get(name)]
    where = f" in {', '.join(names)}" if names else ""
    return [f"The game's code differs{where}."] if now.mark != then.mark else []
