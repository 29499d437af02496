"""A rulebook compiled into one function that plays many fights."""

import re
import threading
import warnings
from functools import cache
from typing import Any

import numba
import numpy as np
from numba.core.errors import NumbaWarning

from workbench.core.code import source
from workbench.core.dice.stream import fight_key
from workbench.core.game import Game
from workbench.core.lineup import Lineup
from workbench.core.rulebook import Rulebook
from workbench.core.table import Table
from workbench.simulation.compiler import translation
from workbench.simulation.compiler.lowering import at_address
from workbench.simulation.compiler.packing import SCRATCH_WORDS, Packed
from workbench.simulation.compiler.shapes import Constant, NotCompilable, ObjectType, object_type

NOT_PLAYED = -100
_threads = threading.local()


class Kernel:
    """Raises NotCompilable, with a sentence for the designer, if it cannot be made."""

    def __init__(self, book: Rulebook) -> None:
        self.table_type = _table_type(book.game)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", NumbaWarning)
                self._play = _compile(translation.Translator(book), self.table_type)
        except NotCompilable:
            raise
        except Exception as error:  # Numba's errors come in many types, and run to thousands of characters
            raise NotCompilable(f"{_place(error)} uses Python that the compiler does not know") from None

    def pack(self, lineup: Lineup) -> Packed:
        return Packed(Table(lineup.book, lineup.rules, lineup.fighters), self.table_type)

    def play(self, packed: Packed, seed: int, first: int, count: int) -> tuple[Any, Any, Any]:
        """Outcomes, lengths and the last fight's final state. From a fight that raised on, outcomes are NOT_PLAYED."""
        if not hasattr(_threads, "scratch"):
            _threads.scratch = np.empty(SCRATCH_WORDS, np.int64)
        scratch = _threads.scratch
        scratch[1] = scratch.ctypes.data + scratch.nbytes
        block = packed.block(scratch.ctypes.data)
        outcomes, rounds = np.full(count, NOT_PLAYED, np.int64), np.zeros(count, np.int64)
        try:
            self._play(block, block[: packed.changing].copy(), scratch, seed, first, outcomes, rounds)
        except Exception:
            return outcomes, rounds, None
        return outcomes, rounds, block


@cache
def _table_type(game: Game) -> ObjectType:
    fighters = list[game.fighter]  # type: ignore[name-defined]
    numbers = dict.fromkeys(("_key", "_draws", "round", "ordered_in"), int)
    fields = {"_rules": game.rules, **numbers, "fighters": fighters, "order": fighters}
    return object_type(type("Table", (), {"__annotations__": fields}))


def _compile(translator: translation.Translator, table_type: ObjectType) -> Any:
    has_next_round, play_round, outcome = (
        translator.function(translation.TABLE_METHODS[name]) for name in ("_has_next_round", "_play_round", "_outcome")
    )
    key_of = translator.function(fight_key)  # type: ignore[arg-type]
    any_table = Constant(table_type, 0)

    def play(block: Any, start: Any, scratch: Any, seed: int, first: int, outcomes: Any, rounds: Any) -> None:
        table = at_address(block.ctypes.data, any_table)
        for at in range(len(outcomes)):
            for word in range(len(start)):
                block[word] = start[word]
            table._key = key_of(seed, first + at)
            while True:
                scratch[0] = scratch.ctypes.data + 16
                if not has_next_round(table):
                    break
                play_round(table)
            rounds[at] = table.round
            outcomes[at] = outcome(table)

    words, word = numba.int64[::1], numba.int64
    return numba.njit(numba.void(words, words, words, word, word, words, words), nogil=True, no_cfunc_wrapper=True)(
        play
    )


def _place(error: Exception) -> str:
    """The innermost line of a designer's that Numba's message mentions."""
    for number, line in re.findall(r"<rule (\d+)>\"?(?:, line | \()(\d+)", str(error)):
        filename, function = translation.origins[int(number)]
        if not source.is_engine(filename):
            return source.place(filename, int(line), function)
    return "a rule"
