"""A learned tactic as a value: plain data, which is saved as JSON and holds no code."""

import json
import re
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, StrictInt, ValidationError, model_validator

from workbench.core.code.fingerprint import fingerprint
from workbench.core.code.house_rules import DataTactic, HouseRules
from workbench.core.errors import BadInput, quoted
from workbench.core.files.encodings import decode
from workbench.core.files.folders import locate
from workbench.core.files.text import PathLike, about_file, check_nesting, read_bytes, write_whole
from workbench.core.model import Name
from workbench.core.rules import Rules, has_version, house_of, with_house
from workbench.learning import memory, senses
from workbench.learning.field_readers import ABSENT, is_read
from workbench.learning.learner_table import LearnerExtension
from workbench.learning.player import BITS, HALF, HEAD, LANES, UNITS, Player
from workbench.learning.senses import Sense

FORMAT = 2  # the newest, which only a tactic with hidden topics needs
MOST_BYTES = 10_000_000
Weight = Annotated[StrictInt, Field(gt=-HALF, lt=HALF)]
Score = Annotated[StrictInt, Field(gt=ABSENT, lt=-ABSENT)]


class LearnedTactic(BaseModel, DataTactic):
    """Add it to rules with `rules.with_tactic(tactic)`, and a sheet can then name it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    origin: ClassVar[str] = "learned"

    name: Name
    game: str
    version: str  # of the rules that it learned under
    against: str = ""  # whom it was trained against, in words
    scripts: dict[str, str] = Field(min_length=1)  # the tactic that it revises, by character; the first is for others
    options: tuple[tuple[str, str], ...] = ()
    senses: tuple[Sense, ...] = ()
    weights: tuple[Annotated[tuple[Weight, ...], Field(min_length=UNITS, max_length=UNITS)], ...] = ()
    heads: tuple[Annotated[tuple[Score, ...], Field(min_length=HEAD, max_length=HEAD)], ...] = ()
    whims: tuple[Score, ...] = ()  # noise that is added to the scores, to vary its choices
    hidden: tuple[str, ...] = ()  # the topics of rolls, draws and choices that it is not shown

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        row = 2 * len(self.options)
        for sense in self.senses:
            known = (*senses.OF_TABLES, *senses.OF_ACTIONS) if sense.role == senses.TABLE else senses.OF_FIGHTERS
            most = len(memory.ROLLS) - 1 if sense.what == senses.ROLL else memory.HIGHEST_FACE
            are_sound = 0 <= sense.at <= most and abs(sense.low) + sense.step < -ABSENT and sense.row == row
            is_open = sense.what == senses.CHOSEN or is_read(sense.name)
            is_known = sense.role in senses.ROLES and sense.what in known and is_open
            if not (is_known and are_sound and sense.step > 0 and sense.count > 0):
                raise ValueError(f"a sense is not one that can be played: {quoted(list(sense))}")
            row += 1 + sense.count
        if len(self.weights) != row or len(self.heads) != len(self.options):
            raise ValueError("its weights do not match its senses and options")
        return self

    @cached_property
    def mark(self) -> str:
        return fingerprint(self.model_dump_json(exclude=self._unused_parts))

    @property
    def _unused_parts(self) -> set[str]:
        """The fields to leave out, so that a tactic which fits format 1 keeps that format's file and mark."""
        return set() if self.hidden else {"hidden"}

    def named(self, name: str) -> Self:
        """Returns the same tactic under another name, so that rules can hold it beside others."""
        if not isinstance(name, str) or not 0 < len(name.strip()) <= 100:
            raise BadInput(f"A tactic's name is text of 1 to 100 characters, not {quoted(name)}.")
        return self.with_parts(name=name.strip())

    def with_parts(self, **changes: Any) -> Self:
        return type(self)(**{name: getattr(self, name) for name in type(self).model_fields} | changes)

    def note(self, rules: Rules) -> str:
        """Returns a warning if these are not the rules that it learned under, and otherwise an empty string."""
        if has_version(training_rules(rules, self.scripts.values()), self.version):
            return ""
        return f"The rules have changed since the tactic {self.name!r} was learned, so it may no longer play well."

    def save(self, path: PathLike) -> Path:
        """Write it as JSON, for `wb.load_tactic`. It replaces an earlier tactic, and never any other file."""
        content = {"format": FORMAT if self.hidden else 1, **self.model_dump(exclude=self._unused_parts)}
        lines = [f"{json.dumps(key)}: {json.dumps(each, separators=(',', ':'))}" for key, each in content.items()]
        try:
            if (file := locate(path)).exists() and not re.search(rb'"format"\s*:[^{]*"scripts"', file.read_bytes()):
                raise BadInput(f"{file.name} is already there and is not a saved tactic; choose another name.")
            write_whole(file, ("{\n" + ",\n".join(lines) + "\n}\n").encode())
        except OSError as cause:
            raise BadInput(f"{Path(path).name} cannot be written ({cause.strerror}).") from None
        return file

    @cached_property
    def _player(self) -> Player:
        by_role = [[sense for sense in self.senses if sense.role == role] for role in senses.ROLES]
        table, me, other, ally, enemy, candidate = by_role
        words = [
            sum(row[first + lane] << BITS * lane for lane in range(LANES))
            for row in self.weights
            for first in range(0, UNITS, LANES)
        ]
        numbers = words, [number for head in self.heads for number in head], list(self.whims)
        reads_faces = any(sense.what in (senses.FACE, senses.FACE_UP) for sense in table)
        seen = table, me, other, ally, enemy, candidate
        return Player(self.name, list(self.options), *seen, *numbers, False, reads_faces, list(self.hidden))

    @staticmethod
    def table_extension(tactics: Sequence[Any], part: int) -> LearnerExtension:
        return LearnerExtension([tactic._player for tactic in tactics], part)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LearnedTactic) and other.mark == self.mark

    def __hash__(self) -> int:
        return hash(self.mark)

    def __repr__(self) -> str:
        against = f", learned against {self.against}" if self.against else ""
        return f"<{self.game} tactic {self.name!r}{against}>"

    __str__ = __repr__


def training_rules(rules: Rules, scripts: Collection[str]) -> Rules:
    """Returns all that a learned tactic depends on: the rules, without any added tactic but the scripts it revises."""
    house = house_of(rules)
    tactics = {name: each for name, each in house.tactics.items() if name in scripts}
    return with_house(rules, HouseRules(house.functions, tactics))


def load_tactic(path: PathLike) -> LearnedTactic:
    """Reads a learned tactic that was saved. Add it to rules with `rules.with_tactic(tactic)`."""
    with about_file((file := locate(path)).name):
        check_nesting(text := decode(read_bytes(file, MOST_BYTES), file.name))
        try:
            content = json.loads(text)
        except ValueError as cause:
            raise BadInput(f"it is not a saved tactic, or is damaged ({cause}).") from None
        if not isinstance(content, dict) or type(version := content.pop("format", None)) is not int or version < 1:
            raise BadInput("it is not a saved tactic.")
        if version > FORMAT:
            raise BadInput("it was saved by a newer workbench. Update this one to open it.")
        try:
            return LearnedTactic.model_validate(content)
        except ValidationError as cause:
            fault = cause.errors()[0]
            where = ".".join(map(str, fault["loc"]))
            why = str(fault["ctx"]["error"]) if fault["type"] == "value_error" else fault["msg"]
            cause_text = f"{quoted(where)}: {why}" if where else why
            raise BadInput(f"it is damaged ({cause_text}).") from None
