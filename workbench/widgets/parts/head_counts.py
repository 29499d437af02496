"""A picker that shows sides, or an adventure's party and scenes, as a count of each character."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any

import ipywidgets as w

from workbench.core.adventure import Adventure
from workbench.core.errors import whole_number
from workbench.core.game import Game, everybody
from workbench.core.lineup import Entrant, Side
from workbench.core.names import MOST_FIGHTERS
from workbench.core.rules import Rules, checked_rules
from workbench.core.sheet import Character
from workbench.widgets.parts.character_picker import Adders
from workbench.widgets.parts.elements import as_number, box_class, column, fill, html, render, row, text_box
from workbench.widgets.parts.panel import Panel
from workbench.widgets.parts.side_picker import character_warnings


def first_sides(rules: Rules) -> list[Side]:
    """Return the sides that a panel starts with when it is given none."""
    ready: list[Side] = [*checked_rules(rules).game.roster.values()][:2]
    return (ready * 2 or [rules.game.character()] * 2)[: min(2, rules.game.most_sides)]


@dataclass
class CountedCharacter:
    who: Character | Entrant
    typed: str

    @property
    def count(self) -> int:
        return whole_number(f"The count of {self.who.name}", as_number(self.typed), 0, MOST_FIGHTERS)


class HeadCounts:
    """The picker. Changing a count does not redraw it, so that quick clicks all reach the same button."""

    def __init__(self, panel: Panel, game: Game, sides: Sequence[Any], changed: Callable[[], object]) -> None:
        self._panel, self._game, self._changed = panel, game, changed
        self._adventure = next((each for each in sides if isinstance(each, Adventure)), None)
        members = self._adventure.sides if self._adventure else sides
        runs = [groupby(side if isinstance(side, list | tuple) else [side]) for side in members]
        self._sides = [[CountedCharacter(who, str(len(list(run)))) for who, run in side] for side in runs]
        self._sides += [[] for _ in range(min(2, game.most_sides) - len(members))]
        self._roster, _ = everybody(game)
        self.box, self._adders = column(), Adders(panel)
        self.refresh()

    @property
    def sides(self) -> list[Any]:
        """The sides in the form that an analysis takes. An empty side is dropped, unless the game needs it."""
        sides = [[each.who for each in side for _ in range(each.count)] for side in self._sides]
        if self._adventure:
            return [self._adventure.with_sides(sides)]
        return [side for at, side in enumerate(sides) if side or at < self._game.fewest_sides]

    def refresh(self) -> None:
        """Redraw the sides from the files on disk. A character that was saved again replaces its older version."""
        before, (self._roster, problems) = self._roster, everybody(self._game)
        newer = [(old, self._roster.get(label, old)) for label, old in before.items()]
        for each in (each for side in self._sides for each in side):
            each.who = next((new for old, new in newer if old == each.who), each.who)
        sides = row(*map(self._side, range(len(self._sides))), classes="wb-sides")
        style = box_class(w.HTML(f"<style>{render('encounter.css')}</style>"), "wb-style")
        fill(self.box, [style, sides, *character_warnings(problems)])

    def _side(self, at: int) -> Any:
        adder = self._adders.redrawn(at, self._roster, lambda name: self._add(self._sides[at], self._roster[name]))
        foes = f"Scene {at}" if self._adventure else "Foes" if len(self._sides) == 2 else f"Side {at + 1}"
        heading = html(foes if at else "Party", "wb-heading")
        lines = [self._line(self._sides[at], each) for each in self._sides[at]]
        return column(heading, *lines, adder, classes=f"wb-side wb-side-{min(at, 1) if self._adventure else at % 6}")

    def _line(self, side: list[CountedCharacter], heads: CountedCharacter) -> Any:
        box, name, button = text_box("", heads.typed, "wb-number"), heads.who.name, self._panel.button

        def typed() -> None:
            heads.typed = box.value
            self._changed()

        def step(by: int) -> None:
            box.value = str(min(max(0, heads.count + by), MOST_FIGHTERS))

        return row(
            html(name, "wb-grow"),
            button("−", partial(step, -1), tip=f"One {name} fewer"),
            self._panel.on_change(box, typed),
            button("+", partial(step, 1), tip=f"One more {name}"),
            button("✕", partial(self._remove, side, heads), "wb-quiet", tip=f"Take out {name}"),
            classes="wb-heads",
        )

    def _add(self, side: list[CountedCharacter], who: Character) -> None:
        if heads := next((each for each in side if each.who == who), None):
            heads.typed = str(heads.count + 1)
        else:
            side.append(CountedCharacter(who, "1"))
        self.refresh()
        self._changed()

    def _remove(self, side: list[CountedCharacter], heads: CountedCharacter) -> None:
        side[:] = [each for each in side if each is not heads]
        self.refresh()
        self._changed()
