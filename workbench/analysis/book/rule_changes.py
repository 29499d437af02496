"""Says what is different about some rules, for players: from the game's usual rules, or from those last played."""

import inspect
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from workbench.analysis.book.blocks import text_of, value_words
from workbench.core.code.house_rules import NeedsHouseRules
from workbench.core.errors import BadInput
from workbench.core.fields import label_for
from workbench.core.files.differences import change_in_words, plain_changes
from workbench.core.model import by_name, fields_of, plain, tables_of
from workbench.core.rules import Rules, game_code_of, has_version, house_of, recorded_rules, with_house_rules
from workbench.logs.recording import Recording
from workbench.play import logged_rules

CODE_CHANGED = "The designer has changed how the game works, in ways that no number shows."


class Difference(NamedTuple):
    sentence: str
    words: str = ""  # the designer's own
    name: str = ""  # of the rule, the table or the replaced function
    row: str = ""
    is_house_rule: bool = False


def from_usual(rules: Rules) -> list[Difference]:
    """List how a variant and its house rules differ from the game as it comes."""
    return _merged([*_house_rules(rules, house_of(rules).added), *_values(rules, plain(rules.game.defaults))])


def from_log(rules: Rules, recording: Recording) -> list[Difference]:
    """List how these rules differ from those that a logged fight began with."""
    values, setup = logged_rules(recording, type(rules))
    marks = setup.get("house rules", {}).get("data", {})
    new = [name for name in house_of(rules).added if not _is_same(rules, name, marks)]
    gone = [name for name in marks if name not in rules.house_rules and name.isidentifier()]
    found = _merged([*_house_rules(rules, new), *_values(rules, values)])
    found += [Difference(f"The house rule for {label_for(name).lower()} is gone.") for name in gone]
    found += [Difference(f"{label_for(name)} is no longer a rule.") for name in values if name not in vars(rules)]
    version = (setup.get("rules version") or setup.get("version") or {}).get("text")
    with suppress(BadInput):  # If the old rules cannot be made again, the reason is among the differences.
        if version and not has_version(recorded_rules(type(rules), values, marks, rules, ""), version):
            found.append(Difference(CODE_CHANGED))
    return found


def _is_same(rules: Rules, name: str, marks: Mapping[str, str]) -> bool:
    if name not in marks:
        return False
    try:
        with_house_rules(rules, {name: marks[name]}, rules, "")
    except NeedsHouseRules:
        return False
    return True


def _merged(found: list[Difference]) -> list[Difference]:
    """Keep one difference for each row: the last, since a change of its cells says more than that of its class."""
    return list({(each.name, each.row, each.is_house_rule and not each.row): each for each in found}.values())


def _values(rules: Rules, then: Mapping[str, Any]) -> Iterator[Difference]:
    fields = fields_of(type(rules))
    for change in plain_changes(rules, then):
        field = fields[change.field]
        row = (
            next((each for each in getattr(rules, field.name) if each.name == change.row), None) if field.row else None
        )
        words = text_of(row, field.row) if row else "" if field.row else f"{field.about.meaning.rstrip('.')}."
        yield Difference(change_in_words(rules, change, then), words, field.name, change.row)


def _house_rules(rules: Rules, names: Any) -> Iterator[Difference]:
    """Describe the house rules of these names. A tactic is no rule, and is left out."""
    house = house_of(rules)
    for name, function in house.functions.items():
        if name in names:
            usual = docstring(game_code_of(rules).function(name), rules)
            unsaid = "Its designer has not said how it works." + (f" It replaces this: {usual}" if usual else "")
            sentence = f"House rule for {label_for(name).lower()}."
            yield Difference(sentence, docstring(function, rules) or unsaid, name, "", True)
    kinds = [kind for name, kind in house.rows.items() if f"row {name}" in names]
    for table, base in tables_of(type(rules)).items():
        for row in getattr(rules, table):
            if row.__class__ in kinds:
                yield Difference(f"House rule for {row.name}.", text_of(row, base), table, row.name, True)


def docstring(function: Any, rules: Rules) -> str:
    """Return a docstring as one line, with the value of each `{rule}` filled in."""
    values, text = by_name(rules), " ".join(inspect.cleandoc(function.__doc__ or "").split())
    return re.sub(r"\{(\w+)\}", lambda found: value_words(values[found[1]]) if found[1] in values else found[0], text)
