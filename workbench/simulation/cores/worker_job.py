"""Packs a lineup for a worker process, which rebuilds it and checks that it plays the same before using it."""

import io
import logging
import pickle
import sys
import threading
import warnings
import zlib
from functools import lru_cache
from types import FunctionType
from typing import Any, NamedTuple

from workbench.core.code import source
from workbench.core.code.house_rules import HouseRules
from workbench.core.code.isolation.snapshot import CodeState, code_of
from workbench.core.errors import BadInput, RuleError, quoted
from workbench.core.game import Game
from workbench.core.lineup import Lineup
from workbench.core.rules import game_code_of, house_of
from workbench.simulation.cores.pickling import Pickler
from workbench.simulation.plain import Batch, PlainFights, trace

SHOWING = ("print", "display", "breakpoint")


class NeedsOneProcess(Exception):
    """These fights must be played in this process. The message is a clause that says why."""


class WorkerJob(NamedTuple):
    code: bytes  # apart from the rest, as many lineups share it and a worker need read it only once
    sides: bytes
    version: str
    seed: int
    proof: tuple[tuple[int, str], ...]  # some fights' numbers, and how they ended here
    python: tuple[int, int]


def packed(fights: PlainFights, proof: dict[int, str]) -> WorkerJob:
    """Pickles the fights' lineup, or raises the reason that they must stay in this process."""
    lineup = fights.lineup
    rules, code = lineup.rules, lineup.book.snapshot.code
    try:
        sent, known = _packed_code(code, rules.game, house_of(rules))
        sides = [lineup.adventure] if lineup.adventure else lineup.sides
        summons = list(lineup.book.summonable.values())
        Pickler(file := io.BytesIO(), known).dump((rules, sides, lineup.measures, lineup.scene_values, summons))
    except NeedsOneProcess:
        raise
    except Exception as error:
        raise NeedsOneProcess(f"they cannot be sent to another process ({in_brief(error)})") from error
    return WorkerJob(sent, file.getvalue(), rules.version, fights.seed, tuple(proof.items()), sys.version_info[:2])


def play(job: WorkerJob, first: int, count: int) -> Batch | str:
    """Runs in a worker, and returns the fights that were asked for, or else the reason that it cannot."""
    try:
        fights = unpacked(job, threading.get_ident())
        batch = fights.batch(first, map(fights.play, range(first, first + count)))
        fights.lineup.book.snapshot.check()
    except Exception as error:
        unpacked.cache_clear()  # a rule may have changed what they hold
        _opened_code.cache_clear()
        if isinstance(error, NeedsOneProcess):
            return str(error)
        what = "went wrong in" if isinstance(error, BadInput | RuleError) else "cannot be sent to"
        return f"they {what} another process ({in_brief(error)})"
    return batch


def in_brief(error: BaseException) -> str:
    return f"{type(error).__name__}: {quoted(str(error), 120)}"


@lru_cache(maxsize=8)
def _packed_code(code: CodeState, game: Game, house: HouseRules) -> tuple[bytes, list[Any]]:
    if code_of(game_code_of(game.rules), house).mark != code.mark:
        raise NeedsOneProcess("something that they read has been changed since the job began")
    for unseen in code.unseen:
        if not unseen.startswith("The text of"):  # bytecode will do
            raise NeedsOneProcess(unseen.rstrip("."))
    for function in code.walk.functions:
        if name := _side_output(function, code):
            raise NeedsOneProcess(
                f"{function.__name__} uses {name}, and what another process wrote there would be lost"
            )
    pickler = Pickler(file := io.BytesIO())
    pickler.dump((source.game_folders, game, house))
    pickler.dump(known := list(pickler.copied))
    return zlib.compress(file.getvalue(), 1), known


def _side_output(function: FunctionType, code: CodeState) -> str:
    """Returns the name of something that the function prints or writes to for the designer, or an empty string."""
    names = [name for name in source.names_in(function.__code__)[0] if name in SHOWING]
    names += sorted(source.names_set(function.__code__))
    if usage := code.walk.play.functions.get(function):
        names += [".".join(chain) for chain in usage.writes if chain not in usage.caches]
    for name, value in source.outside_values(function).items():
        is_outlet = isinstance(value, logging.Logger | io.IOBase) or value is logging or value is warnings
        if is_outlet:
            names.append(name)
    return "".join(names[:1])


@lru_cache(maxsize=8)
def _opened_code(code: bytes, thread: int) -> list[Any]:
    unpickler = pickle.Unpickler(io.BytesIO(zlib.decompress(code)))
    source.add_game_folders(unpickler.load()[0])
    known: list[Any] = unpickler.load()
    return known


@lru_cache(maxsize=32)
def unpacked(job: WorkerJob, thread: int) -> PlainFights:
    """Unpacks and checks a job in a worker. `thread` gives each of a cluster's threads its own copy."""

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, at: int) -> Any:
            return known[at]

    if job.python != sys.version_info[:2]:
        raise NeedsOneProcess("the cluster has another version of Python")
    known = _opened_code(job.code, thread)
    rules, sides, measures, scene_values, summons = Unpickler(io.BytesIO(job.sides)).load()
    fights = PlainFights(Lineup(rules, sides, measures=measures, scene_values=scene_values, summons=summons), job.seed)
    if fights.lineup.rules.version != job.version:
        raise NeedsOneProcess("they were not the same rules once sent to another process")
    if any(trace(fights.play(number)) != end for number, end in job.proof):
        raise NeedsOneProcess("the same dice gave another fight in another process")
    return fights
