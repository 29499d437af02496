"""Works out each fighter's figures from logs, counting them as a simulation does."""

from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial
from typing import Any

import pandas as pd

from workbench.analysis.display.results import Result
from workbench.analysis.estimates import counted
from workbench.analysis.fighter_statistics import FighterTotals, Figures, anyone_goes_down, who_goes_down
from workbench.analysis.played.grouping import KEYS, caution, ranked, setting, settled
from workbench.core.deciders import GAME_MASTERS_SEAT
from workbench.core.figures import keys
from workbench.core.figures.damage import DAMAGE_EVENT, damage_figures
from workbench.core.figures.keys import EVENT, OPTION, OWN, STATE, VALUE, Key, as_amount, as_name
from workbench.core.names import distinct
from workbench.logs.columns import COLUMNS
from workbench.logs.reader import Logs, word_for
from workbench.logs.recording import LogRow, Recording

Heard = dict[str, Counter[Key]]  # by fighter
MATCHUP = [*KEYS, "matchup"]


def figures(logs: Logs) -> Result:
    fights, left_out = settled(logs.fights[logs.fights.played_as != "rest"])
    word = word_for(fights if len(fights) else logs.fights)
    if fights.empty:
        return Result(f"No {word} has been played to its end.", pd.DataFrame(), note=left_out)
    fights = fights.fillna({"matchup": "unknown"})
    order = ranked(fights.value_counts(MATCHUP, sort=False).rename("fights").reset_index(), "fights")
    groups, present = fights.groupby(MATCHUP), logs.fighters.groupby("fight").fighter.agg(set)
    everyone: list[list[FighterTotals]] = []
    values: set[Key] = set()
    is_coarse = False
    for *key, _ in order.itertuples(index=False):
        sums: dict[tuple[str, Any], dict[Key, list[float]]] = defaultdict(lambda: defaultdict(lambda: [0, 0]))
        deciders: set[tuple[str, Any]] = set()
        scenes: set[tuple[str, Any]] = set()
        for at, fight in (group := groups.get_group(tuple(key))).fight.items():
            logged = _LoggedFight(logs.recordings[at])  # type: ignore[call-overload]
            is_coarse |= not logged.has_turns
            deciders.update(logged.deciders.items())
            scenes.update(logged.scene.items())
            sides = {name: side for name, side in logged.sides.items() if name in present.get(fight, ())}
            for name, side in (sides | logged.deciders | logged.scene).items():
                for figure, amount in logged.heard[name].items():
                    both = sums[name, side][figure]
                    both[0], both[1] = both[0] + amount, both[1] + amount * amount
                    values |= {figure} if figure[0] == VALUE else set()
        named = {who: {figure[1] for figure in each if figure[0] in (VALUE, STATE)} for who, each in sums.items()}
        tracked = {name for who, names in named.items() if who not in scenes for name in names}
        about = dict(zip(MATCHUP, key, strict=True))
        everyone.append(
            [
                FighterTotals(
                    {**about, "fighter": name, "side": side},
                    len(group) if (name, side) in deciders else int(each[OWN, "", keys.PRESENT][0]),
                    dict(each),
                    named[name, side] if (name, side) in deciders | scenes else tracked,
                    is_fighter=(name, side) not in deciders | scenes,
                )
                for (name, side), each in sorted(sums.items(), key=lambda item: item[0] in deciders | scenes)
            ]
        )
    top, party = order.iloc[0], [each for each in everyone[0] if each.about["side"] == 0]
    party = [each for each in party if each.is_fighter and (EVENT, "", "joins") not in each.sums]
    if not party:
        return Result(f"No {word}'s rounds are whole enough to count.", pd.DataFrame(), note=left_out)
    has_fights, word = any(fights.played_as == "fight"), word_for(groups.get_group(tuple(top[MATCHUP])))
    falls = who_goes_down(party, f"{word}s") if word == "fight" or anyone_goes_down(party) else "these are the means"
    sample = f"in a single {word}" if top.fights == 1 else f"over {counted(top.fights, word)}"
    sentence = f"{setting(top)}, {sample} of {top.matchup}, {falls}."
    coarse = "Older logs do not record turns, and show going down only as a round ends." if is_coarse else ""
    note = " ".join(filter(None, [caution(top.fights, word), coarse, left_out]))
    return Figures([each for group in everyone for each in group], sentence, note, values, has_fights)


def _count_ends(heard: Counter[Key], ends: Any) -> None:
    with suppress(TypeError, ValueError):  # damaged data is left to `read_logs`, which lists it
        for name, part, *amount in ends:
            heard[VALUE if amount else STATE, str(name), str(part)] += amount[0] if amount else 1


class _LoggedFight:
    """The figures of one logged fight. `sides` maps each fighter with recorded rounds to their starting side."""

    def __init__(self, recording: Recording) -> None:
        self._recording, self._get = recording, recording.get
        self.heard: Heard = defaultdict(Counter)
        self.deciders: dict[str, Any] = {}  # the sides of the game master and any groups, by name
        rounds: dict[str, list[LogRow]] = defaultdict(list)
        began: dict[str, Any] = {}
        for line in recording.live:
            name = self._get(line, "fighter")
            if line.kind in ("event", "choice") and (self._get(line, "seat") or 0) <= GAME_MASTERS_SEAT:
                self.deciders[name] = self._get(line, "side")
            if line.kind == "event":
                self._event(line, name)
            elif line.kind == "choice":
                self.heard[name][OPTION, self._word(line, "topic"), self._word(line, "choice")] += 1
            elif line.kind in ("round", "fighter"):
                began.setdefault(name, self._get(line, "side"))
                if line.kind == "round":
                    rounds[name].append(line)
        self.has_turns = all("ends" in self._data(lines[-1]) for lines in rounds.values() if lines)
        self.sides = {name: began[name] for name, lines in rounds.items() if lines}
        for name in self.sides:
            self._rounds(self.heard[name], rounds[name])
        self.scene: dict[str, None] = {}  # the name of its row, which has no side, if it has lasting values
        last = next((line for line in reversed(recording.live) if line.kind == "scene"), None)
        if last and (ends := self._data(last).get("ends")):
            (name,) = distinct([keys.SCENE], [*self.sides, *self.deciders])
            self.scene[name], self.heard[name][OWN, "", keys.PRESENT] = None, 1
            _count_ends(self.heard[name], ends)

    def _event(self, line: LogRow, who: str) -> None:
        self.heard[who][EVENT, "", event := self._word(line, "topic")] += 1
        if event == DAMAGE_EVENT:
            # A target that is no fighter gets an entry too, but only fighters' entries are read.
            for name, key, amount in damage_figures(who, partial(self._get, line), lambda each: as_name(each) or None):
                self.heard[name][key] += amount

    def _rounds(self, heard: Counter[Key], lines: list[LogRow]) -> None:
        is_standing = not self.has_turns or keys.ROUNDS in self._data(lines[0])
        was_up = is_standing
        for line in lines:
            data = self._data(line)
            has_left = bool(data.get(keys.LEFT)) or (not self.has_turns and self._word(line, "text") == "Left")
            is_out = bool(self._get(line, "out")) and not has_left
            noticed = {name: as_amount(data.get(name)) or 0 for name in (keys.TURNS, keys.ROUNDS, keys.TIMES_DOWN)}
            # The game master's word at a round's end, like an older log, shows only in how the round ended.
            noticed[keys.TIMES_DOWN] = max(noticed[keys.TIMES_DOWN], int(was_up and is_out))
            if not self.has_turns:
                noticed[keys.ROUNDS] = int(is_standing)
            heard.update({(OWN, "", name): count for name, count in noticed.items()})
            was_up, is_standing = not is_out, not (is_out or has_left)
        ends = {keys.PRESENT: 1, keys.OUT: is_out, keys.LEFT: has_left, keys.DOWN: heard[OWN, "", keys.TIMES_DOWN] > 0}
        heard.update({(OWN, "", name): int(count) for name, count in ends.items()})
        _count_ends(heard, data["ends"] if "ends" in data else self._cells(lines[-1]))

    def _cells(self, line: LogRow) -> list[list[Any]]:
        own = {name: self._get(line, name) for name in self._recording.places if name not in (*COLUMNS, "out")}
        return [
            [name, each] if isinstance(each, str) else [name, "", each]
            for name, each in own.items()
            if each is not None
        ]

    def _data(self, line: LogRow) -> dict[str, Any]:
        with suppress(ValueError):
            return self._recording.data(line)
        return {}

    def _word(self, line: LogRow, column: str) -> str:
        return "" if (value := self._get(line, column)) is None else str(value)
