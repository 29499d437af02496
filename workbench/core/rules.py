"""A game's rules as one frozen value: numbers, switches, dice, tables and any house rules."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

from pydantic import PrivateAttr

from workbench.core.code.fingerprint import fingerprint
from workbench.core.code.house_rules import DataTactic, GameCode, HouseRules, NeedsHouseRules
from workbench.core.code.isolation.snapshot import CodeState, Snapshot, code_of, edits
from workbench.core.code.row_classes import (
    RowClasses,
    changeable_parts,
    classes_in,
    warn_of_unused_methods,
    with_rows_made,
)
from workbench.core.errors import BadInput, folded, match, quoted
from workbench.core.fields import filled
from workbench.core.fighter import Tactic, tactic_name
from workbench.core.files.differences import in_brief, in_words
from workbench.core.files.folders import locate
from workbench.core.files.records.columns import Renames
from workbench.core.files.tables import read_table, write_table
from workbench.core.files.text import PathLike, about_file
from workbench.core.files.toml import opening_comment
from workbench.core.files.variants import (
    find_variant,
    house_rules_of,
    read_variant,
    to_content,
    variant_doubts,
    write_variant,
)
from workbench.core.legacy.marks import had_mark, released_code_mark, released_values
from workbench.core.model import Model, Row, by_name, fields_of, plain, tables_of

MOST_ABOUT = 2_000


class Ruling(Row):
    """A rule with nothing to set, kept so that its standing can be shown."""

    meaning: str


class Rules(Model):
    """Subclass this and declare each rule with `stated`, `inferred` or `filled`."""

    # Set by the game. Rules know only its code and their own defaults; `game` is here for those who hold them.
    game: ClassVar[Any]
    _game_code: ClassVar[GameCode]
    _defaults: ClassVar[Callable[[], "Rules"]]
    _keeps_row_classes: ClassVar[bool] = True

    max_rounds: int = filled(50, "A fight still going after this many rounds is unfinished", 1, 1000)

    _name: str = PrivateAttr("")
    _about: str = PrivateAttr("")  # what a variant is for, in its designer's words
    _saved_with: HouseRules | None = PrivateAttr(None)  # the house rules that a variant was loaded with
    _house: HouseRules = PrivateAttr(HouseRules())
    _snapshot: Snapshot | None = PrivateAttr(None)  # of the fight that these rules came from, if any
    _is_in_play: bool = PrivateAttr(False)

    def __init__(self, /, **values: Any) -> None:
        code = getattr(type(self), "_game_code", None)  # there is none until the game has been made
        super().__init__(**with_rows_made(type(self), values, code.row_classes if code else ()))
        self._keep_house(self._house)

    # House rules

    def with_rule(self, function: Callable[..., Any], replaces: str | None = None) -> Self:
        """Returns these rules with a game's function replaced: the one named by `replaces`, or of the same name."""
        return self._with_house(self._house.with_rule(self._game_code, function, replaces))

    def with_tactic(self, tactic: type[Tactic] | DataTactic) -> Self:
        """Returns these rules with one more tactic for sheets to name: a class, or one from `learn` or a file."""
        return self._with_house(self._house.with_tactic(self._game_code, tactic))

    def with_row(self, row: Row, table: str | None = None) -> Self:
        """Returns these rules with one more row, or with it in place of the row of the same name.

        Its class may be new, and is then a house rule. It replaces any class of the same name, in other rows too.
        """
        tables = tables_of(type(self))
        fitting = [name for name, base in tables.items() if isinstance(row, base)]
        fitting = [name for name in fitting if name == self._table(table)] if table else fitting
        if not fitting:
            bases = ", ".join(dict.fromkeys(base.__name__ for base in tables.values())) or "Row"
            raise BadInput(
                f"{quoted(row)} is not a row for {table or 'any table'} of {self._game_code.game}. Pass a row such as"
                f" Brutal(name='brutal'), whose class is built on {bases} from the game as it was last loaded."
            )
        if fitting[1:]:
            raise BadInput(f"{row.name!r} would fit {' or '.join(fitting)}.", remedy="Say which with table=.")
        kind, key = row.__class__, folded(row.name)

        def updated(old: Row) -> Row:
            if old.__class__ is kind or old.__class__.__name__ != kind.__name__ or old.__class__ in tables.values():
                return old
            with about_file(f"{old.name!r} cannot become the new {kind.__name__}"):
                return kind(**{name: value for name, value in old if name in old.model_fields_set})

        rows = {folded(each.name): each for each in getattr(self, fitting[0])} | {key: row}
        held = {name: getattr(self, name) for name in tables} | {fitting[0]: rows.values()}
        rules = self.replace(**{name: tuple(map(updated, each)) for name, each in held.items()})
        if kind not in self._game_code.row_classes:
            warn_of_unused_methods(kind, self._game_code.row_classes, rules._code.walk.is_read)
        return rules

    @property
    def tactics(self) -> dict[str, type[Tactic]]:
        """The class of each tactic, by name. For a tactic that is data, it is the class that it builds on."""
        scripts = {**{tactic_name(tactic): tactic for tactic in self._game_code.tactics}, **self._house.tactics}
        return scripts | {name: scripts[each.script_for("")] for name, each in self._house.data_tactics.items()}

    @property
    def house_rules(self) -> dict[str, str]:
        """The name and fingerprint of each replaced function, added tactic and added class of row."""
        return self._house.marks(self._game_code)

    @property
    def _code(self) -> CodeState:
        snapshot = self._snapshot
        return snapshot.code if snapshot and self._is_in_play else code_of(self._game_code, self._house)

    def _with_house(self, house: HouseRules) -> Self:
        copy = self.replace()
        copy._keep_house(house)
        return copy

    def _keep_house(self, house: HouseRules) -> None:
        """Sets the house rules. Their classes of row always follow from the rows that the tables hold."""
        code = getattr(type(self), "_game_code", None)
        self._house = house.for_rows(code, classes_in(self)) if code else house

    # Variants

    def named(self, name: str, about: str | None = None) -> Self:
        """Returns the same rules under a name, which logs and charts then use. The rulebook tells players `about`."""
        if about is not None and (not isinstance(about, str) or len(about) > MOST_ABOUT):
            raise BadInput(f"about is {quoted(about)}, but must be text of up to {MOST_ABOUT:,} characters.")
        if not isinstance(name, str) or not 0 < len(name.strip()) <= 100:
            raise BadInput(f"A variant's name is text of 1 to 100 characters, not {quoted(name)}.")
        copy = self.replace()
        copy._name, copy._saved_with = name.strip(), None
        copy._about = self._about if about is None else " ".join(about.split())
        return copy

    def replace(self, /, **changes: Any) -> Self:
        """Returns these rules with some values changed, as in `rules.replace(attack_cost=3)`."""
        copy = super().replace(**with_rows_made(type(self), changes, every_row_class(self)))
        copy._keep_house(self._house)
        if changes and by_name(copy) != by_name(self):
            copy._name = copy._about = ""
        copy._is_in_play = False
        return self._snapshot.adopt(copy) if self._snapshot else copy

    @property
    def label(self) -> str:
        """The variant's name, or else its differences in brief."""
        if self._name:
            return self._name if self._saved_with in (None, self._house) else f"{self._name} (edited)"
        added = [*sorted(self._house.added), *(f"tactic {name}" for name in self._house.data_tactics)]
        return ", ".join(in_brief(self, type(self)._defaults()) + added) or "default"

    @property
    def version(self) -> str:
        """A fingerprint of every value and all the code. It ends in "?" if some of the code cannot be inspected."""
        code = self._code
        return _version(self, plain(self), code.mark, bool(code.unseen))

    def differences(self, baseline: "Rules | None" = None) -> list[str]:
        """Says in words how these rules differ from the baseline, or from the defaults."""
        baseline = baseline or type(self)._defaults()
        theirs = baseline.house_rules
        house = [f"House rule: {name}." for name, mark in self.house_rules.items() if theirs.get(name) != mark]
        gone = [f"Without the house rule {name}." for name in theirs if name not in self.house_rules]
        return in_words(self, baseline) + house + gone + edits(self._game_code, baseline._game_code)

    def save(self, name: str | None = None, path: PathLike | None = None) -> Path:
        """Write the differences from the defaults as TOML, by default to variants/GAME/NAME.toml."""
        name = self.named(self._name if name is None else name)._name
        content = to_content(self, type(self)._defaults())
        return write_variant(self._game_code.game, name, content, self.house_rules, path, self._about)

    @classmethod
    def load(cls, name_or_path: PathLike, house_rules: "Rules | None" = None) -> Self:
        """Reads a saved variant. If it was saved with house rules, pass any rules that have them as `house_rules`."""
        file = find_variant(cls._game_code.game, name_or_path)
        with about_file(file.name):
            game, defaults = cls._game_code.game, cls._defaults()
            house = _needed_house(house_rules_of(game, file), house_rules or (), "house_rules=")
            name, values = read_variant(game, file, defaults, _row_classes(cls, house))
            rules = _made(cls, values, house).named(name, opening_comment(file)[:MOST_ABOUT])
        rules._saved_with = rules._house
        return rules

    # Tables

    def save_table(self, table: str, path: PathLike) -> Path:
        """Write one table as CSV, to edit in a spreadsheet. An existing file is never replaced."""
        table = self._table(table)
        return write_table(locate(path), fields_of(type(self))[table].row, getattr(self, table))

    def with_table(
        self,
        table: str,
        path: PathLike,
        *,
        columns: Renames | None = None,
        sheet: str | None = None,
        skip_bad_rows: bool = False,
    ) -> Self:
        """Returns these rules with one table read from CSV, a workbook or JSON. The options are `read_table`'s."""
        classes = row_classes(self, table := self._table(table))
        rows = read_table(
            locate(path), classes.base, columns=columns, sheet=sheet, skip_bad_rows=skip_bad_rows, classes=classes
        )
        return self.replace(**{table: rows})

    def _table(self, name: str) -> str:
        return match("table", name, [field.name for field in fields_of(type(self)).values() if field.row])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rules) or other.__class__ is not self.__class__ or self.version != other.version:
            return False
        return not self._code.unseen or self._house.added == other._house.added

    def __hash__(self) -> int:
        return super().__hash__()

    def __repr__(self) -> str:
        return f"<{self._game_code.game} rules: {self.label}>"

    __str__ = __repr__


def _version(rules: Rules, values: Any, code_mark: str, has_unseen: bool) -> str:
    version = fingerprint(json.dumps([values, code_mark, *house_of(rules).data_marks.values()], sort_keys=True))
    return f"{version}?" if has_unseen else version


def checked_rules(rules: object) -> Rules:
    if not isinstance(rules, Rules) or not hasattr(rules, "game"):
        raise BadInput(f"rules is {quoted(rules)}, but must be a game's rules, made with its Rules().")
    return rules


R = TypeVar("R", bound=Rules)


# What the rest of the package needs of a `Rules`. As methods, their names could clash with a designer's own rules.


def row_classes(rules: Rules, table: str) -> RowClasses:
    """Returns the classes that a table's rows may have: the game's own, and those of these house rules."""
    return RowClasses(fields_of(type(rules))[table].row, every_row_class(rules), getattr(rules, table))


def every_row_class(rules: Rules) -> list[type[Row]]:
    """Returns the game's classes of row, and then those of these house rules, which hide any of the same names."""
    return _row_classes(type(rules), house_of(rules))


def with_house_rows(rules: R, donor: Rules) -> R:
    """Returns the rules with the donor's rows of each class that is a house rule of the donor's and not of theirs."""
    lacking = [each for name, each in house_of(donor).rows.items() if name not in house_of(rules).rows]
    for table in tables_of(type(donor)):
        for row in getattr(donor, table):
            if row.__class__ in lacking:
                rules = rules.with_row(row, table)
    return rules


def doubts_about(file: Path, rules: Rules) -> list[str]:
    """Returns the warnings that loading a variant with these house rules gives, for a panel to show."""
    kind, game = type(rules), game_code_of(rules).game
    if any(name.startswith("row ") and name not in house_of(rules).added for name in house_rules_of(game, file)):
        return []  # loading it will ask for them
    return variant_doubts(game, file, kind._defaults(), every_row_class(rules))


def _row_classes(kind: type[Rules], house: HouseRules) -> list[type[Row]]:
    for name, row in house.rows.items():
        if not issubclass(row, tuple(tables_of(kind).values())):
            raise BadInput(f"the class {name} is built on an earlier load of the game, so run its cell again.")
    return [*(kind._game_code.row_classes if hasattr(kind, "_game_code") else ()), *house.rows.values()]


def with_house_rules(rules: R, needed: Mapping[str, str], donors: Rules | Sequence[Rules] | None, argument: str) -> R:
    """Returns rules read from a file, with each house rule that it names taken from the first donor that has it."""
    return with_house(rules, _needed_house(needed, donors or rules, argument))


def recorded_rules(
    kind: type[Rules],
    values: Mapping[str, Any],
    needed: Mapping[str, str],
    donors: Rules | Sequence[Rules] | None,
    argument: str,
) -> Rules:
    """Makes rules from a log's plain values, with each house rule that it names from the first donor that has it."""
    house = _needed_house(needed, donors or (), argument)
    # Each file of house rules loads the game for itself, and its classes of row fit only that load.
    lenders = [each for each in donors if house_of(each).rows == house.rows] if isinstance(donors, list | tuple) else []
    return _made(type(lenders[0]) if house.rows and lenders else kind, values, house)


def _made(kind: type[R], values: Mapping[str, Any], house: HouseRules) -> R:
    if house.rows:  # one may replace a class of the game's, in a table that is otherwise unchanged
        values = {name: rows for name, rows in plain(kind._defaults()).items() if name in tables_of(kind)} | dict(
            values
        )
    return kind(**with_rows_made(kind, values, _row_classes(kind, house)))._with_house(house)


def _needed_house(needed: Mapping[str, str], donors: Rules | Sequence[Rules], argument: str) -> HouseRules:
    given: Sequence[object] = donors if isinstance(donors, list | tuple) else [donors]
    found, missing = HouseRules(), dict(needed)
    for donor in map(checked_rules, given):
        names = _recorded_among(donor, missing) if missing else []
        found = found.joined(house_of(donor), names)
        missing = {name: mark for name, mark in missing.items() if name not in names}
    if missing:
        raise NeedsHouseRules.naming(missing, argument)
    return found


def _recorded_among(donor: Rules, recorded: Mapping[str, str]) -> list[str]:
    """Returns the names of the donor's house rules that have the recorded marks, whichever release made those."""
    marks, added = donor.house_rules, house_of(donor).added
    return [
        name
        for name, mark in recorded.items()
        if marks.get(name) == mark or (name in added and had_mark(added[name], game_code_of(donor), str(mark)))
    ]


def has_version(rules: Rules, recorded: str) -> bool:
    """Says whether a version from a file is that of these rules, as today's or the second release marks code."""
    if recorded == rules.version:
        return True
    mark, has_unseen = released_code_mark(rules._code)
    return recorded == _version(rules, released_values(mark, plain(rules)), mark, has_unseen)


def about_variant(rules: Rules) -> tuple[str, str]:
    """Returns a variant's name and what its designer wrote about it. Either may be empty."""
    return rules.label if rules._name else "", rules._about


def house_of(rules: Rules) -> HouseRules:
    """Returns the functions and tactics that these rules add to their game."""
    return rules._house


def with_house(rules: R, house: HouseRules) -> R:
    """Returns the same values with other house rules."""
    return rules._with_house(house)


def data_tactics(rules: Rules) -> Mapping[str, DataTactic]:
    """Returns the added tactics that are data, by name."""
    return rules._house.data_tactics


def game_code_of(rules: Rules | type[Rules]) -> GameCode:
    """Returns the game's own code, without any house rules."""
    return rules._game_code


def attach_game(kind: type[Rules], code: GameCode, defaults: Callable[[], Rules]) -> None:
    """Gives a game's class of rules the game's code, and a way to get its default values."""
    kind._game_code, kind._defaults = code, defaults


def unseen_code(rules: Rules) -> list[str]:
    """Returns a sentence for each part of the code that the version cannot cover."""
    return list(rules._code.unseen)


def adopted(rules: R, snapshot: Snapshot) -> R:
    """Returns the rules with their objects using a fight's copied classes, unless they already do."""
    return rules if rules._snapshot is snapshot else snapshot.adopt(rules)


def pinned(rules: R, snapshot: Snapshot) -> R:
    """Returns the same rules tied to a fight's copy of the code, so that later edits do not change their version."""
    copy: R = snapshot.adopt(rules).model_copy()
    copy._snapshot, copy._is_in_play = snapshot, True
    snapshot.watch(changeable_parts(copy))
    return copy
