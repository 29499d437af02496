"""Logs written row by row, for what no shipped game tells."""

import itertools
from pathlib import Path
from zlib import crc32

from workbench.logs.columns import column_for
from workbench.logs.writing import LogFile

minutes = itertools.count()


def event(topic, side=0, /, **told):
    own = {name if name in ("target", "rule") else column_for(name): value for name, value in told.items()}
    return {"kind": "event", "topic": topic, "fighter": ("Ann", "Ben")[side], "side": side, "text": topic, **own}


def write_log(*rows, winner=0, result="won", rules="default", tracked=(), setup=(), game="toy"):
    """Ann against Ben for one round at a table, a minute after the last such fight."""
    log = LogFile(game, Path("playtest-logs").resolve())
    at = next(minutes)
    log.fight = f"f20260101-{at // 60 % 24:02}{at % 60:02}00-{at:08}"
    log.path = log.file_in(log.path.parent)
    facts = {"matchup": "Ann v Ben", "rules": rules, "version": f"v{crc32(rules.encode()):x}", "playtest": "Test"}
    people = [{"fighter": name, "side": side} for side, name in enumerate(["Ann", "Ben"])]
    numbers = {column_for(name): value for name, value in dict(tracked).items()}
    story = [
        {"kind": "roll", "topic": "attack", "source": "typed", "value": 1, "modifier": 2},
        *rows,
        *({"kind": "round", **each, **numbers, "out": False, "text": "Fine", "value": 10} for each in people),
        *[{"kind": "end", "topic": result, "side": winner, "text": "Over"}] * (result != "open"),
    ]
    records = [
        *({"kind": "setup", "topic": topic, "text": text} for topic, text in facts.items()),
        *setup,
        *({"kind": "fighter", **each, "data": {"sheet": {"name": each["fighter"]}}} for each in people),
        *({"step": 1, "round": 1, **row} for row in story),
    ]
    log.put(log.stamped(records))
    return log


def note(text, player="", rule="", tag="note"):
    return {"kind": "note", "topic": tag, "text": text, "player": player, "rule": rule}


def debrief(player, text="", **ratings):
    return {"kind": "debrief", "round": None, "player": player, "text": text, **ratings}
