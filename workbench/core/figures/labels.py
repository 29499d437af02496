"""Gives each figure the name that users see."""

from workbench.core.errors import folded
from workbench.core.figures import keys
from workbench.core.figures.keys import DEALT, EVENT, OPTION, OWN, STATE, TAKEN, UNATTRIBUTED, VALUE, Key

DAMAGE = {DEALT: "dealt", TAKEN: "taken", UNATTRIBUTED: "unattributed"}
IN_ORDER = (keys.OUT, keys.LEFT, keys.DOWN, keys.TIMES_DOWN, keys.TURNS, keys.ROUNDS)
OURS = {*map(folded, (*IN_ORDER, *DAMAGE.values())), "fighter", "side", "fights", "part", "game", "play", "version"}


def label(key: Key) -> str:
    """Names a figure. It gives "" for a key that is only for internal use."""
    sort, first, second = key
    if sort in (VALUE, STATE):
        name = f"game_{first}" if folded(first) in OURS else first
        if sort == VALUE:
            return f"{name} {second}".strip()
        return f"{name} is {second}" if second else ""
    if sort in DAMAGE:
        return f"{DAMAGE[sort]} {second}".strip()
    if sort == OWN:
        return second if second in IN_ORDER else ""
    return {EVENT: f"told {second}", OPTION: f"{first}: {second}"}.get(sort, "")


def is_called(key: Key, name: str) -> bool:
    """Says whether a name means this figure. Damage also goes by "dealt" or "taken" alone, whatever its unit."""
    return _plain(name) in filter(None, (_plain(label(key)), DAMAGE.get(key[0])))


def _plain(name: str) -> str:
    return folded(name.replace(":", " "))
