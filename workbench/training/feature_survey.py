"""Chooses a learner's features and options, by playing a matchup half at random and seeing what varies."""

import dataclasses
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

import numpy as np

from workbench.core.dice.stream import draw_at
from workbench.core.errors import folded
from workbench.core.table import rulebook_of, scene_of
from workbench.learning import field_readers, senses
from workbench.learning.field_readers import ABSENT
from workbench.learning.learner_table import LearnerExtension, LearnerTable
from workbench.learning.memory import HIGHEST_FACE, ROLLED, ROLLS, is_seen, recall
from workbench.learning.player import ANYONE, CROWD, Player
from workbench.learning.senses import ALLY, CANDIDATE, ENEMY, ME, OTHER, TABLE, Sense

ENOUGH_DECISIONS, FEWEST_FIGHTS, MOST_FIGHTS = 3_000, 60, 1_500
SAMPLED = 800  # decisions that are all looked at
MOST_STEPS = 32  # bins for one feature
MOST_SENSES = 60  # for each role
MOST_OPTIONS = 200
Noticed = dict[Sense, int]


class _SurveyTable(LearnerTable):
    """A table at which the learner follows the script some of the time, and otherwise chooses at random."""

    _survey: "FeatureSurvey"

    def _pause(self) -> None:
        self._survey.heard.update(each.topic for each in self._memory.happenings)
        super()._pause()

    def _play_round(self) -> None:
        super()._play_round()
        self._survey.heard.update(each.topic for each in self._memory.happenings)

    def _revised(self, who: Any, topic: str, names: list[str], wish: int) -> int:
        if who.tactic.name != self._survey.name:
            return super()._revised(who, topic, names, wish)
        self._survey.notice(self, who, topic, names)
        return wish if (lot := self._random_draw()) is None else lot % len(names)

    def _favourites(self, who: Any, topic: str, favourites: Sequence[Any], candidates: Sequence[Any]) -> list[Any]:
        if who.tactic.name != self._survey.name:
            return super()._favourites(who, topic, favourites, candidates)
        for each in candidates[:CROWD] if self._survey.notice(self, who, topic, [ANYONE]) else ():
            self._survey.notice_fighter(self, who, CANDIDATE, each, each in favourites)
        return list(favourites if self._random_draw() is None else candidates)

    def _random_draw(self) -> int | None:
        """Return a random number to choose by, or None to follow the script. Its rate differs between fights."""
        self._memory.lots += 1
        lot = draw_at(self._key, (self.round + 1 << 40) + self._memory.lots)
        return lot >> 8 if lot % 8 <= self._key % 8 else None


class FeatureSurvey(LearnerExtension):
    """Replaces a rulebook's table extension while it surveys. `hidden` names fields and topics to leave out."""

    table_class = _SurveyTable

    def __init__(self, players: Sequence[Player], name: str, hidden: Collection[str] = ()) -> None:
        super().__init__([dataclasses.replace(each, reads_faces=True) for each in players])
        self.hides_topics = True  # so that all that happens is listed, with its topic
        self.name, self.fights = name, 0
        self.seats: set[int] = set()  # of those who had a decision to make
        self.topics: list[str] = []  # of each decision
        self.offered: Counter[tuple[str, str]] = Counter()
        self.roll_names: dict[tuple[str, int], set[str]] = defaultdict(set)  # what each roll was for, by topic
        self.readers: dict[str, Any] = {}  # by field
        self.heard: set[str] = set()  # the topics of anyone's rolls, draws and choices
        self.flags: set[str] = set()
        self.among_friends: set[str] = set()  # topics at which the other fighter is not always a foe
        self.characters: dict[str, list[str]] = defaultdict(list)  # whom each sample of a role is of
        self.samples: dict[str, list[Noticed]] = defaultdict(list)
        self._hidden, self._has_pools = set(map(folded, hidden)), False

    def __call__(self, table: Any) -> None:
        super().__call__(table)
        table._survey = self

    def run(self, play: Callable[[int], object], most: int = MOST_FIGHTS) -> None:
        while self.fights < min(most, MOST_FIGHTS) and (
            len(self.topics) < ENOUGH_DECISIONS or self.fights < FEWEST_FIGHTS
        ):
            play(self.fights)
            self.fights += 1

    def notice(self, table: Any, me: Any, topic: str, names: list[str]) -> bool:
        """Count a decision, and return whether its features were sampled. Sampling is slow, so it grows rarer."""
        self.topics.append(topic)
        self.seats.add(me.seat)
        self.offered.update((topic, name) for name in names)
        if draw_at(0, len(self.topics)) % len(self.topics) > SAMPLED:
            return False
        memory = table._memory
        hidden = [each.topic for each in memory.happenings if self._is_hidden(each.topic)]
        recall(memory, me, hidden)
        self._has_pools |= memory.has_faces and sum(memory.faces) > 2
        rolled = [each.topic for each in memory.happenings if each.kind == ROLLED and is_seen(each, me, hidden)]
        for at, name in enumerate(rolled[::-1][: len(ROLLS)]):
            self.roll_names[topic, at].add(name)
        found = [Sense(TABLE, what) for what in (*senses.OF_TABLES, senses.CARD) if what != senses.SCENE]
        if scene := scene_of(table):
            parts = [each for each in self._parts(scene) if senses.sees_in_scene(table, me, each[0])]
            found += [Sense(TABLE, senses.SCENE, *each) for each in parts]
        found += [Sense(TABLE, senses.CHOSEN, *each) for each in memory.choices]
        found += [Sense(TABLE, senses.ROLL, at=at) for at in range(len(ROLLS))]
        if memory.has_faces:
            faces = range(1, HIGHEST_FACE + 1)
            found += [Sense(TABLE, what, at=face) for what in (senses.FACE, senses.FACE_UP) for face in faces]
        noticed = {sense: senses.of_table(table, me, sense) for sense in found}
        self.samples[TABLE].append(noticed)
        self.characters[TABLE].append(topic)
        self.notice_fighter(table, me, ME, me)
        self.notice_fighter(table, me, OTHER, other := senses.other_than(table, me))
        if other.side == me.side:
            self.among_friends.add(topic)
        for each in table.other_allies(me)[:CROWD]:
            self.notice_fighter(table, me, ALLY, each)
        if (enemies := table.enemies(me)) != [other]:
            for each in enemies[:CROWD]:
                self.notice_fighter(table, me, ENEMY, each)
        return True

    def notice_fighter(self, table: Any, me: Any, role: str, fighter: Any, is_favourite: bool = False) -> None:
        parts = [each for each in self._parts(fighter) if senses.sees(table, me, fighter, each[0])]
        found = [Sense(role, senses.VALUE, *each) for each in parts]
        if role != ME:
            found += [Sense(role, what) for what in (senses.AHEAD, senses.MYSELF, senses.FAVOURITE)]
            if (places := rulebook_of(table).game.places) and type(getattr(fighter, places.value)) is int:
                found.append(Sense(role, senses.APART, places.value))
        self.samples[role].append({each: senses.of_fighter(table, me, fighter, is_favourite, each) for each in found})
        self.characters[role].append(fighter.name)

    def options(self) -> tuple[tuple[str, str], ...]:
        commonest = dict(self.offered.most_common(MOST_OPTIONS))
        topics = list(dict.fromkeys(topic for topic, _ in self.offered))
        return tuple(sorted((each for each in self.offered if each in commonest), key=lambda at: topics.index(at[0])))

    def hidden_topics(self) -> list[str]:
        """Return the hidden topics, as the game spells them."""
        return sorted(filter(self._is_hidden, self.heard))

    def _is_hidden(self, name: object) -> bool:
        return bool(self._hidden) and folded(str(name)) in self._hidden

    def senses(self, sees_script: bool) -> tuple[Sense, ...]:
        """Return the features that vary and that no earlier feature determines."""
        kept, row = [], 2 * len(self.options())
        for role in senses.ROLES:
            # A feature that the topic determines adds no information.
            told = [np.unique(self.characters[TABLE], return_inverse=True)[1]] if role == TABLE else []
            for sense in dict.fromkeys(sense for sample in self.samples[role] for sense in sample):
                is_of_faces = sense.what in (senses.FACE, senses.FACE_UP)
                is_barred = self._is_hidden(sense.name) or (sense.what == senses.FAVOURITE and not sees_script)
                if is_barred or (is_of_faces and not self._has_pools):
                    continue
                sense, steps = _stepped(sense, self.values(sense))
                if (
                    steps.min() == steps.max()
                    or any(_determines(each, steps) for each in told)
                    or len(told) > MOST_SENSES
                ):
                    continue
                told.append(steps)
                kept.append(sense._replace(row=row))
                row += 1 + sense.count
        return tuple(kept)

    def noticed(self, kept: Sequence[Sense]) -> float:
        """Estimate how many of these features are read for one decision."""
        return sum(len(self.samples[sense.role]) for sense in kept) / max(1, len(self.samples[TABLE]))

    def values(self, sense: Sense) -> Any:
        unmet = ABSENT if sense.what in (senses.FACE, senses.FACE_UP) else 0
        key = Sense(*sense[:5])
        return np.array([sample.get(key, unmet) for sample in self.samples[sense.role]])

    def _parts(self, thing: Any) -> Iterator[tuple[str, str]]:
        for field in dataclasses.fields(thing):
            if field_readers.is_read(field.name) and (value := getattr(thing, field.name)) is not None:
                self.readers[field.name] = field_readers.reader_for(value.__class__)
                if type(value) is bool:
                    self.flags.add(field.name)
                yield from ((field.name, part) for part in field_readers.parts_of(value))


def _stepped(sense: Sense, values: Any) -> tuple[Sense, Any]:
    """Choose a feature's bins to cover these values, and return it with the bin of each value."""
    there = values[values != ABSENT] if (values != ABSENT).any() else np.zeros(1, int)
    low, high, step = int(there.min()), int(there.max()), max(1, int(np.gcd.reduce(there - there.min())))
    if (high - low) // step >= MOST_STEPS:
        ends = [int(each) for each in np.quantile(there, (0.005, 0.995), method="nearest")]
        low, high = ends if ends[0] < ends[1] else (low, high)
        step *= math.ceil(((high - low) // step + 1) / MOST_STEPS)
    count = (high - low) // step + 1
    steps = np.where(values == ABSENT, 0, 1 + np.clip((values - low) // step, 0, count - 1))
    return sense._replace(low=low, step=step, count=count), steps


def _determines(known: Any, steps: Any) -> bool:
    """Return whether each value of `known` always goes with the same value of `steps`."""
    by_known = np.zeros(known.max() + 1, int)
    by_known[known] = steps
    return bool((by_known[known] == steps).all())
