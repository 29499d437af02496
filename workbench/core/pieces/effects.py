"""Conditions that count themselves down by somebody's turns, and that may be held from several sources at once."""

import re
from typing import Any

from workbench.core.errors import BadInput, folded, match, whole_number
from workbench.core.pieces.conditions import MOST_TURNS, NO_SOURCE, UNTIL_REMOVED, Conditions

BEARER = -1  # in place of the seat of the fighter whose turns are counted
PARTY_MEMBER = -1_000_000  # in place of a source's seat in an earlier fight; only their name is known
# When the next turn is counted off. A turn's end counts only if its start was seen.
AT_START, AT_NEXT_END, AT_THIS_END = 0, 1, 2
LABEL = re.compile(r"(.+?) \((?:from .+|no source)\)")


class Effects(Conditions):
    """Conditions that are held once for each source, and that the table counts down as turns start and end.

    This class is compiled.
    """

    # `names` has each condition once. The inherited `_turns` and `_sources`, and these, have an item for each effect.
    _conditions: list[str]
    _source_names: list[str]
    _is_from_party: list[bool]
    _timers: list[int]  # seats
    _timer_names: list[str]
    _moments: list[int]

    def __init__(self, *names: str) -> None:
        super().__init__()
        self._conditions, self._source_names, self._is_from_party = [], [], []
        self._timers, self._timer_names, self._moments = [], [], []
        for name in names:
            self.add(name)

    def add(
        self,
        name: str,
        turns: int | None = None,
        source: Any = None,
        *,
        until_start_of: Any = None,
        until_end_of: Any = None,
        this_turn: bool = False,
    ) -> None:
        """Add a condition, in place of the same one from the same source.

        It lasts until the start or end of a fighter's next turn, or with `turns` of a later one. Given only `turns`,
        it counts the ends of the bearer's. Given neither, it lasts until it is removed. A turn that is under way
        counts only with `this_turn`.
        """
        if until_start_of is not None and (until_end_of is not None or this_turn):
            raise ValueError("until_start_of goes with neither until_end_of nor this_turn")
        timer = until_end_of if until_start_of is None else until_start_of
        if timer is not None and timer.seat < 0:
            raise ValueError(f"{timer.name} has no turns, so {name} would never end")
        count = (UNTIL_REMOVED if timer is None and not this_turn else 1) if turns is None else turns
        for at in range(len(self._conditions) - 1, -1, -1):
            is_same = self._source_names[at] == "" if source is None else self._came_from(at, source)
            if self._conditions[at] == name and is_same:
                self._drop(at)
        if count:
            if name not in self.names:
                self.names.append(name)
            self._conditions.append(name)
            self._turns.append(max(UNTIL_REMOVED, count))
            self._sources.append(NO_SOURCE if source is None else source.seat)
            self._source_names.append("" if source is None else source.name)
            self._is_from_party.append(source is not None and source.side == 0)
            self._timers.append(BEARER if timer is None else timer.seat)
            self._timer_names.append("" if timer is None else timer.name)
            self._moments.append(AT_START if until_start_of is not None else AT_THIS_END if this_turn else AT_NEXT_END)

    def remove(self, name: str, source: Any = None) -> bool:
        """End a condition, from every source or from just one, and say whether there was any to end."""
        before = len(self._conditions)
        for at in range(before - 1, -1, -1):
            if self._conditions[at] == name and (source is None or self._came_from(at, source)):
                self._drop(at)
        return len(self._conditions) < before

    def remove_from(self, source: Any) -> None:
        """End all that one fighter caused, as when they lose concentration."""
        for at in range(len(self._conditions) - 1, -1, -1):
            if self._came_from(at, source):
                self._drop(at)

    def clear(self) -> None:
        """End everything, as a rest may."""
        for at in range(len(self._conditions) - 1, -1, -1):
            self._drop(at)

    def tick(self) -> None:
        """Refuse, since a round that was written for Conditions would count every turn twice."""
        raise ValueError("Effects count down by themselves as turns pass, so take out the call to tick()")

    def count(self, name: str) -> int:
        """Give the number of sources that a condition is held from."""
        return sum(1 for each in self._conditions if each == name)

    def turns_left(self, name: str) -> int:
        """Give the longest that it has to run: 0 if it is not there, and -1 if it lasts until removed."""
        most = 0
        for at in range(len(self._conditions)):
            if self._conditions[at] == name:
                if self._turns[at] == UNTIL_REMOVED:
                    return UNTIL_REMOVED
                most = max(most, self._turns[at])
        return most

    def is_from(self, name: str, source: Any) -> bool:
        return any(self._conditions[at] == name and self._came_from(at, source) for at in range(len(self._conditions)))

    def pass_turn(self, seat: int, is_bearers: bool, is_start: bool) -> None:
        """Count the start or the end of the turn of the fighter in this seat. Only the table calls this."""
        for at in range(len(self._conditions) - 1, -1, -1):
            if self._timers[at] == seat or (is_bearers and self._timers[at] == BEARER):
                moment = self._moments[at]
                if moment != AT_START:
                    self._moments[at] = AT_THIS_END if is_start else AT_NEXT_END
                if moment == (AT_START if is_start else AT_THIS_END) and self._turns[at] > 0:
                    self._turns[at] -= 1
                    if not self._turns[at]:
                        self._drop(at)

    def _came_from(self, at: int, source: Any) -> bool:
        if self._sources[at] == PARTY_MEMBER:
            return bool(source.side == 0 and source.name == self._source_names[at])
        return bool(self._sources[at] == source.seat)

    def _drop(self, at: int) -> None:
        name = self._conditions.pop(at)
        self._turns.pop(at)
        self._sources.pop(at)
        self._source_names.pop(at)
        self._is_from_party.pop(at)
        self._timers.pop(at)
        self._timer_names.pop(at)
        self._moments.pop(at)
        if name not in self._conditions:
            self.names.remove(name)

    def _move_on(self) -> None:
        """In the next fight a seat is somebody else's, and only the party's names mean the same people."""
        for at in range(len(self._conditions)):
            self._sources[at] = PARTY_MEMBER if self._is_from_party[at] else NO_SOURCE
            self._timers[at], self._timer_names[at] = BEARER, ""
            if self._moments[at] == AT_THIS_END:
                self._moments[at] = AT_NEXT_END

    # For the game master and the cards

    def parts(self) -> dict[str, int]:
        return {self._label(at): turns for at, turns in enumerate(self._turns)}

    def check_part(self, part: str) -> None:
        """Refuse a part that names an effect which is not there."""
        if LABEL.fullmatch(part.strip()):
            match("effect", part, self.parts())

    def set_part(self, part: str, value: object) -> None:
        """Set the turns of one effect by its label, or of a condition from every source. Nothing else about it changes.

        An effect may have run out by the time that an override applies, and it is then left so.
        """
        if not (part := part.strip()):
            raise BadInput("Name the condition.")
        turns = -value if isinstance(value, bool) else whole_number(part, value, UNTIL_REMOVED, MOST_TURNS)
        names = [(folded(name), folded(self._label(at, True))) for at, name in enumerate(self._conditions)]
        found = [at for at, each in enumerate(names) if folded(part) in each]
        for at in reversed(found):
            self._turns[at] = turns
            if not turns:
                self._drop(at)
        if not found and not LABEL.fullmatch(part):
            self.add(part, turns)

    def set_from(self, name: str, value: object, source: Any) -> None:
        """Set the turns of a condition from one source, and add it if that source has not caused it yet."""
        named = [at for at, each in enumerate(self._conditions) if folded(each) == folded(name)]
        if not (theirs := [at for at in named if self._came_from(at, source)]):
            self.add(name, None, source)
        self.set_part(self._label(theirs[0] if theirs else len(self._conditions) - 1, True), value)

    def tags(self, label: str) -> list[str]:
        tags = []
        for at, name in enumerate(self._conditions):
            about = ", ".join(filter(None, [self._origin(at), self._duration(at)]))
            tags.append(f"{name} ({about})" if about else name)
        return tags

    def __str__(self) -> str:
        return "; ".join(self.tags(""))

    def _label(self, at: int, is_full: bool = False) -> str:
        name, origin = self._conditions[at], self._origin(at)
        return f"{name} ({origin or 'no source'})" if is_full or origin or self.count(name) > 1 else name

    def _origin(self, at: int) -> str:
        name = self._source_names[at]
        return name and (f"from an earlier {name}" if self._sources[at] == NO_SOURCE else f"from {name}")

    def _duration(self, at: int) -> str:
        turns, timer, moment = self._turns[at], self._timer_names[at], self._moments[at]
        if turns == UNTIL_REMOVED:
            return ""
        if not timer and moment != AT_START:
            return f"{turns} turn{'s' if turns > 1 else ''}"
        whose, verb = f"{timer}'s" if timer else "their", "starts" if moment == AT_START else "ends"
        if turns > 1:
            return f"{turns} of {whose} turns"
        return f"until {whose} {'' if moment == AT_THIS_END else 'next '}turn {verb}"


def effects_on(holder: object) -> list[Effects]:
    """List the Effects among the values of a fighter or a scene. The holder may be None."""
    return [value for value in getattr(holder, "__dict__", {}).values() if Effects in type(value).__mro__]
