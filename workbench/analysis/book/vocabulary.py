"""Defines the names that a rulebook's template may use. They give plain values, never the rules' own objects."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from functools import cached_property
from typing import Any

from markupsafe import Markup

from workbench.analysis.book import blocks
from workbench.analysis.book.examples import MOST_ROUNDS, Example
from workbench.analysis.display.value_words import name_of
from workbench.core.dice.distribution import Dice
from workbench.core.errors import BadInput, folded, match, quoted, whole_number
from workbench.core.fields import label_for
from workbench.core.model import Model, fields_of, tables_of
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules, game_code_of
from workbench.core.sheet import Character

MOST_EXAMPLES = 50
HELPERS = ("about", "table", "stat_block", "example", "odds", "sheet", "ladder", "numbers", "standings")


class Block(Markup):
    """HTML that cannot sit inside a paragraph, such as a table."""

    __slots__ = ()


class Names:
    """Values that a template reads with a dot, such as the cells of a row. It prints as its name."""

    def __init__(self, name: str, what: str, values: Mapping[str, Any]) -> None:
        self._name, self._what, self._values = name, what, values

    def __getitem__(self, name: str) -> Any:
        return self._values[match(self._what, name, self._values)]

    def __contains__(self, name: object) -> bool:
        return folded(str(name)) in map(folded, self._values)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values.values())

    def __len__(self) -> int:
        return len(self._values)

    def __str__(self) -> str:
        return self._name

    def __eq__(self, other: object) -> bool:
        return self is other or other == self._name

    def __hash__(self) -> int:
        return hash(self._name)


class TableNames(Names):
    """A table's rows. One that a variant has removed can still be named, and the book says that it is gone."""

    def __init__(self, name: str, rows: Mapping[str, Names], usual: Mapping[str, Names]) -> None:
        super().__init__(name, f"row in {name} called", rows)
        self._usual = usual

    def __getitem__(self, name: str) -> Any:
        known = {**self._usual, **self._values}
        return known[match(self._what, name, known)]


class Vocabulary:
    """Holds a template's names for one set of rules, and collects the examples that it asks for."""

    def __init__(self, rules: Rules, changed: Collection[tuple[str, str]]) -> None:
        self._rules, self._changed = rules, changed
        self._sources: dict[int, tuple[str, Any]] = {}  # the table and the row behind each row's `Names`, by its id
        self.examples: list[Example] = []
        self.columns: dict[str, list[str]] = {}  # those that the book shows of each table, where it leaves some out
        self.place = ""  # the file and line of the tag that is being filled in
        values = {name: self._rule(name) for name in fields_of(type(rules))}
        self.helpers: dict[str, Callable[..., Any]] = {name: getattr(self, name) for name in HELPERS}
        # A game's own names come first, so `book.table` and `rules.range` are there for when two clash.
        spaces = {"rules": Names("rules", "rule", values), "book": Names("book", "helper", self.helpers)}
        self.names = {"min": min, "max": max, "len": len, **self.helpers, **_constants(rules), **spaces, **values}

    @cached_property
    def topics(self) -> list[str]:
        """The names that `about` takes: rules, rulings, the functions that a house rule may replace, and rows."""
        rules, code = self._rules, game_code_of(self._rules)
        rows = [
            row.name for each in (rules, rules.game.defaults) for t in tables_of(type(rules)) for row in vars(each)[t]
        ]
        return [*rules.game.glossary, *code.functions, *code.adventure_functions, *rows]

    @cached_property
    def _linked(self) -> Rulebook:
        return Rulebook(self._rules)

    def _rule(self, name: str) -> Any:
        if name not in tables_of(type(self._rules)):
            return _plain(getattr(self._rules, name))
        now, usual = ({row.name: self._row(name, row) for row in vars(each)[name]} for each in self._both_rules)
        return TableNames(name, now, usual)

    @property
    def _both_rules(self) -> tuple[Rules, Rules]:
        return self._rules, self._rules.game.defaults

    def _row(self, table: str, row: Any) -> Names:
        cells = {"text": blocks.text_of(row, tables_of(type(self._rules))[table]), **_cells(row)}
        names = Names(row.name, f"cell of {row.name} called", cells)
        self._sources[id(names)] = table, row
        return names

    # The helpers

    def about(self, *names: str) -> str:
        """Mark the section as the one that explains these rules. The marking is done when the template is read."""
        return ""

    def table(self, rows: Iterable[Any], *columns: str) -> Block:
        """Draw a table's rows, or some of them, with all its columns or those named."""
        given = [rows] if id(rows) in self._sources else list(rows)
        sources = [self._sources[id(row)] for row in given if id(row) in self._sources]
        if len(sources) < len(given) or len({table for table, _ in sources}) > 1:
            raise BadInput(f"table() takes the rows of one table, as in table(weapons), not {quoted(str(rows))}.")
        if not sources:
            return Block()
        table = sources[0][0]
        names = [
            match(f"column of {table} called", each, fields_of(tables_of(type(self._rules))[table])) for each in columns
        ]
        self.columns.setdefault(table, names)
        return Block(blocks.rows_block(self._rules, table, [row for _, row in sources], names, self._changed))

    def stat_block(self, *names: str) -> Block:
        """Draw characters of the game's roster."""
        drawn = [self._stat_block(self._rules.game.roster[name]) for name in names]
        return Block(Markup('<div class="bk-blocks">{}</div>').format(Markup().join(drawn)))

    def _stat_block(self, sheet: Character) -> Markup:
        try:
            return blocks.stat_block(self._rules, self._linked, sheet)
        except BadInput as cause:
            if not self._changed:
                raise
            return Markup('<p class="bk-aside">{} cannot be played under these rules. {}</p>').format(sheet.name, cause)

    def example(
        self,
        sides: str,
        *,
        seed: int = 1,
        rounds: int = 1,
        until: str = "",
        dice: Mapping[str, Any] | None = None,
        choices: Mapping[str, Any] | None = None,
        title: str = "",
    ) -> Block:
        """Leave a place for a worked example, which is played only when the whole book is wanted."""
        if len(self.examples) >= MOST_EXAMPLES:
            raise BadInput(f"A book may have up to {MOST_EXAMPLES} examples.")
        rounds, answers = whole_number("rounds", rounds, 1, MOST_ROUNDS), (_by_topic(dice), _by_topic(choices))
        example = Example(str(sides), seed, rounds, str(until), *answers, str(title), self.place)
        example.prepared(self._rules)  # so that a wrong name is found at once
        self.examples.append(example)
        return Block(f"<!--example:{len(self.examples) - 1}-->")

    def odds(self, dice: Dice | str) -> Block:
        """Explain some dice, and chart their totals."""
        return Block(blocks.dice_block(dice if isinstance(dice, Dice) else Dice(str(dice))))

    def sheet(self, kind: str = "") -> Block:
        """List the lines of a character sheet with their meanings. A game with several kinds names the class."""
        kinds = {each.__name__: each for each in self._rules.game.sheet_classes}
        return Block(blocks.sheet_block(kinds[match("sheet", kind, kinds)] if kind else self._rules.game.character))

    def ladder(self, line: str) -> Block:
        """Show the word for each value of a line of the sheet."""
        kinds = reversed(self._rules.game.sheet_classes)
        fields = {name: each for kind in kinds for name, each in fields_of(kind).items() if each.about.ladder}
        return Block(blocks.ladder_block(fields[match("line with a ladder called", line, fields)]))

    def numbers(self, *names: str) -> Block:
        """List rules with their values and meanings: those named, or all that are not tables."""
        chosen = [match("rule", name, self._rules.game.glossary) for name in names] or blocks.single_rules(self._rules)
        return Block(blocks.settings_block(self._rules, chosen, self._changed))

    def standings(self) -> Block:
        """List the rules that are not the author's own word: the readings, and the placeholders."""
        game = self._rules.game
        groups = {
            heading: list(map(label_for, names))
            for standing, heading in (("inferred", "Readings of unclear text"), ("filled", "Placeholders"))
            if (names := [name for name, each in game.glossary.items() if each.standing == standing])
        }
        return Block(blocks.draw("standings", groups=groups))


def _by_topic(given: Mapping[str, Any] | None) -> dict[str, Sequence[Any]]:
    if not isinstance(given, Mapping | None):
        raise BadInput(f'An example\'s dice and choices go by topic, as in {{"attack": [2, -1]}}, not {quoted(given)}.')
    return {str(topic): each if isinstance(each, list | tuple) else [each] for topic, each in (given or {}).items()}


def _cells(model: Model) -> dict[str, Any]:
    return {name: _plain(value) for name, value in model}


def _plain(value: Any) -> Any:
    if isinstance(value, Model):
        return Names(name := str(getattr(value, "name", "")), f"cell of {name or 'it'} called", _cells(value))
    if isinstance(value, Mapping):
        return {_plain(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return tuple(map(_plain, sorted(value, key=str) if isinstance(value, set | frozenset) else value))
    return name_of(value) if isinstance(value, Enum) else value


def _constants(rules: Rules) -> dict[str, Any]:
    """Return the values in the game's code whose names are in capitals, such as FAIR = 4."""
    spaces = {id(each.__globals__): each.__globals__ for each in game_code_of(rules).functions.values()}
    return {
        name: _plain(value)
        for space in spaces.values()
        for name, value in space.items()
        if name.isupper() and _is_data(value)
    }


def _is_data(value: Any) -> bool:
    if isinstance(value, tuple | list | dict):
        return all(map(_is_data, value.values() if isinstance(value, dict) else value))
    return isinstance(value, int | float | str | Dice | Model | Enum | None)
