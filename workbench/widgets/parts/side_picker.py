"""A picker for choosing each side's fighters from the roster."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from workbench.core.building.levels import LEVEL
from workbench.core.game import Game, everybody
from workbench.core.lineup import Entrant
from workbench.core.names import check_count
from workbench.core.sheet import Character
from workbench.widgets.parts.character_picker import Adders
from workbench.widgets.parts.elements import column, fill, html, notice, row
from workbench.widgets.parts.panel import Panel


def character_warnings(problems: Sequence[str]) -> list[Any]:
    """Show what is wrong with saved characters, and say where they can be mended."""
    where = "The character builder lists all such faults, and can mend saved files. What will not load is left out."
    return [*(html(notice(each, "warning")) for each in problems), html(where, "wb-meaning")] if problems else []


class SidePicker:
    """The picker. `extra` is given a side's number, and returns a widget to show under that side."""

    def __init__(
        self,
        panel: Panel,
        game: Game,
        sides: Sequence[Sequence[Character | Entrant]],
        changed: Callable[[], object] = lambda: None,
        extra: Callable[[int], Any] | None = None,
    ) -> None:
        self._panel, self._game, self._changed, self._extra = panel, game, changed, extra
        self._roster, _ = everybody(game)
        self.box, self._adders = column(), Adders(panel)
        self.show(sides)

    def show(self, sides: Sequence[Sequence[Character | Entrant]]) -> None:
        self._sides = [list(side) for side in sides]
        self._sides += [[] for _ in range(min(2, self._game.most_sides) - len(sides))]
        self.refresh()

    @property
    def sides(self) -> list[list[Character | Entrant]]:
        """The chosen sides. An empty one is dropped unless the game needs it, in which case the fight refuses it."""
        return [side for at, side in enumerate(self._sides) if side or at < self._game.fewest_sides]

    def refresh(self) -> None:
        """Redraw the sides from the files on disk. A character that was saved again replaces its older version."""
        before, (self._roster, problems) = self._roster, everybody(self._game)
        newer = [(old, self._roster[label]) for label, old in before.items() if self._roster.get(label, old) != old]
        for side in self._sides:
            side[:] = [next((new for old, new in newer if old == each), each) for each in side]
        more = self._panel.button("+ Side", lambda: self._edit(self._sides.append, []), "wb-quiet")
        more.layout.display = None if len(self._sides) < self._game.most_sides else "none"
        sides = row(*map(self._side, range(len(self._sides))), more, classes="wb-sides")
        fill(self.box, [sides, *character_warnings(problems)])

    def _edit(self, change: Callable[[Any], object], value: Any) -> None:
        check_count(sum(map(len, self._sides)))
        change(value)
        self.refresh()
        self._changed()

    def _label(self, member: Any) -> str:
        """Name a member, and say how they differ from the roster's character of that name."""
        sheet = getattr(member, "sheet", member)
        level, usual = (getattr(each, LEVEL, None) for each in (sheet, self._roster.get(sheet.name, sheet)))
        notes = [f"level {level}"] if self._game.advance and level not in (usual, None) else []
        notes += ["as they were"] if getattr(member, "condition", None) else []
        return f"{member.name} ({', '.join(notes)})" if notes else str(member.name)

    def _side(self, at: int) -> Any:
        members = self._sides[at]
        chips = [
            self._panel.button(
                f"{self._label(each)}  ✕",
                partial(self._edit, members.pop, place),
                "wb-chip",
                tip="Take out",
            )
            for place, each in enumerate(members)
        ]
        adder = self._adders.redrawn(at, self._roster, lambda name: self._edit(members.append, self._roster[name]))
        extra = [self._extra(at)] if self._extra else []
        return column(
            html(f"Side {at + 1}", "wb-heading"), row(*chips), adder, *extra, classes=f"wb-side wb-side-{at % 6}"
        )
