"""The settings of chosen fighters: how many there are, their level, and the lines of their sheets."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from workbench.analysis.player_words import whose
from workbench.analysis.simulated.settings.paths import inside, path_words
from workbench.analysis.simulated.settings.setting import Matchup, Order, Setting, groups_of
from workbench.core.building.levels import LEVEL, at_level, has_levels, level_of
from workbench.core.errors import BadInput, folded, match, quoted, whole_number
from workbench.core.files.records.sheet_classes import fields_of_all
from workbench.core.lineup import Entrant
from workbench.core.model import fields_of
from workbench.core.names import MOST_FIGHTERS, distinct
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules
from workbench.core.sheet import Character

Chooser = Callable[[Matchup], list[list[bool]]]  # marks the fighters of each side whom a key names


def fighter_names(matchup: Matchup) -> list[list[tuple[str, ...]]]:
    """Return every name of each fighter: "Guard" and "Guard 2", and in an adventure also "Guard (scene 3)"."""
    if matchup.adventure:
        scenes = [fighter_names(Matchup(matchup.rules, [side], None))[0] for side in matchup.sides]
        return [
            [(*(f"{name} (scene {at})" for name in names if at), *names) for names in side]
            for at, side in enumerate(scenes)
        ]
    numbered = iter(distinct([each.name for side in matchup.sides for each in side]))
    return [[(each.sheet.name, each.name, next(numbered)) for each in side] for side in matchup.sides]


def _chosen(matchup: Matchup, who: str, is_fighter: bool) -> list[list[bool]]:
    sides = [] if is_fighter else groups_of(matchup)[who]
    return [
        [(who in names or who == f"{names[-1]} 1") if is_fighter else at in sides for names in side]
        for at, side in enumerate(fighter_names(matchup))
    ]


def of_fighters(rules: Rules, who: str, path: str, fighters: set[str]) -> Setting:
    """Return the setting for a fighter's or a group's head count, level or line of the sheet."""
    chosen = partial(_chosen, who=who, is_fighter=who in fighters)
    if folded(path) == LEVEL and has_levels(rules):
        return _level(chosen)._replace(words=f"{whose(who)} {LEVEL}")
    sheet = fields_of_all(rules.game.sheet_classes)
    counts = [name for name in ("count", "head_count") if name not in sheet]
    line = match("attribute", path.partition(".")[0], [*sheet, *counts])
    if line in counts and "." not in path:
        counting = _head_count(who, chosen)._replace(words=f"{whose(who)} head count")
        return counting._replace(words=f"copies of {who}", heads=who) if who in fighters else counting

    def has_line(each: Character) -> bool:
        return line in fields_of(type(each))

    def read(now: Matchup) -> list[Any]:
        return [inside(each, path)[0] for each in _sheets(now, chosen) if has_line(each)]

    def write(now: Matchup, value: Any) -> Matchup:
        # A group passes over those whose kind of sheet lacks the line, unless that is all of them.
        sheets = _sheets(now, chosen)
        if sheets and not any(map(has_line, sheets)):
            raise BadInput(f"The sheet of {sheets[0].name} has no {line}, so it cannot vary for “{who}”.")
        return _with_sheets(now, chosen, lambda each: inside(each, path)[1](value) if has_line(each) else each)

    return Setting(Order.DETAIL, read, write, f"{whose(who)} {path_words(sheet, path)}")


def _level(chosen: Chooser) -> Setting:
    """Return the setting that puts the chosen fighters at a level, through the game's `advance`."""

    def read(now: Matchup) -> list[Any]:
        book = Rulebook(now.rules)
        return [level for each in _sheets(now, chosen) if (level := level_of(now.rules, each, book)) is not None]

    def write(now: Matchup, level: Any) -> Matchup:
        return _with_sheets(now, chosen, partial(at_level, now.rules, level=level, book=Rulebook(now.rules)))

    return Setting(Order.LEVEL, read, write)


def _sheets(now: Matchup, chosen: Chooser) -> list[Character]:
    marked = (each for side in zip(now.sides, chosen(now), strict=True) for each in zip(*side, strict=True))
    return [each.sheet for each, is_chosen in marked if is_chosen]


def _with_sheets(now: Matchup, chosen: Chooser, change: Callable[[Character], Character]) -> Matchup:
    sides = [
        [replace(each, sheet=change(each.sheet)) if is_chosen else each for each, is_chosen in zip(*side, strict=True)]
        for side in zip(now.sides, chosen(now), strict=True)
    ]
    return now._replace(sides=sides)


def _head_count(who: str, chosen: Chooser) -> Setting:
    def recounted(side: list[Entrant], marks: list[bool], count: int) -> list[Entrant]:
        seats = [at for at, is_chosen in enumerate(marks) if is_chosen]
        if not seats:
            return side
        if len({side[at].sheet.name for at in seats}) > 1:
            example = quoted(f"{side[seats[-1]].sheet.name}.count")
            raise BadInput(f"“{who}” is several characters, so say whose heads to count, such as {example}.")
        last = seats[-1]
        more = [replace(side[last], name=side[last].sheet.name)] * (count - len(seats))
        return [each for at, each in enumerate(side[: last + 1]) if at not in seats[count:]] + more + side[last + 1 :]

    def write(now: Matchup, value: Any) -> Matchup:
        count = whole_number(f"{who}.count", value, 0, MOST_FIGHTERS)
        return now._replace(sides=[recounted(*each, count) for each in zip(now.sides, chosen(now), strict=True)])

    return Setting(Order.HEADS, lambda now: [sum(marks) for marks in chosen(now) if any(marks)], write)
