"""What a fighter's figure is called."""

from workbench.core.errors import folded
from workbench.core.figures import keys
from workbench.core.figures.keys import DEALT, EVENT, OPTION, OWN, STATE, TAKEN, UNATTRIBUTED, VALUE, Key

DAMAGE = {DEALT: "dealt", TAKEN: "taken", UNATTRIBUTED: "unattributed"}
IN_ORDER = (keys.OUT, keys.LEFT, keys.DOWN, keys.TIMES_DOWN, keys.TURNS, keys.ROUNDS)
OURS = {*map(folded, (*IN_ORDER, *DAMAGE.values())), "fighter", "side", "fights", "part", "game", "play", "version"}


def label(key: Key) -> str:
    """It is "" for a key that is no figure of a fighter's."""
    sort, first, second = key
    if sort in (VALUE, STATE):
        name = f"game_{first}" if folded(first) in OURS else first
        return f"{name} {second}".strip() if sort == VALUE else f"{name} is {second}" * bool(second)
    if sort in DAMAGE:
        return f"{DAMAGE[sort]} {second}".strip()
    return {OWN: second * (second in IN_ORDER), EVENT: f"told {second}", OPTION: f"{first}: {second}"}.get(sort, "")


def is_called(key: Key, name: str) -> bool:
    """Damage also goes by "dealt" or "taken" alone, whatever its unit."""
    return _plain(name) in filter(None, (_plain(label(key)), DAMAGE.get(key[0])))


def _plain(name: str) -> str:
    return folded(name.replace(":", " "))
