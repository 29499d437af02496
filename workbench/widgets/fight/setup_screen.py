"""Before a fight: who fights, who runs them, and under which rules."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as w

from workbench.core.adventure import Adventure
from workbench.core.fighter import Fighter
from workbench.core.files.shelf import variant_shelf
from workbench.core.lineup import Entrant, placed
from workbench.core.pieces.places import Zones
from workbench.core.rules import Rules
from workbench.play import Fight, Journey, Seat
from workbench.widgets.fight.drawers import RUNNERS
from workbench.widgets.parts.panel import Panel
from workbench.widgets.parts.pieces import as_number, column, fill, html, render, row, text_box
from workbench.widgets.parts.side_picker import SidePicker

HEADINGS = {"playtest": "Playtest name", "group": "Group", "tonight": "Tonight's question"}
AS_LAST_TIME = "Played as last time"


def play_on(fight: Fight) -> None:
    """To the first question for a person. A fight with nobody in it to ask is left to be watched."""
    if any(fight.view.control(each.name) != ("tactic", "auto") for each in fight.fighters):
        fight.advance()


class SetupScreen:
    """`own` is the rules that the panel was made with. The `last` fight's rules, headings and runners carry over.

    The `fallen` of that fight can be brought along or left. Each of the `encounters` is sides, or starts an adventure.
    """

    def __init__(
        self,
        panel: Panel,
        own: Rules,
        last: Fight | None,
        sides: Sequence[Sequence[Any]],
        headings: dict[str, str],
        start: Callable[[], None],
        offer: Any,
        encounters: Mapping[str, Sequence[Sequence[Any]] | Callable[[], None]],
        fallen: Sequence[Seat] = (),
    ) -> None:
        self._panel, self._last, self._fallen, self._bringing = panel, last, fallen, row(classes="wb-bringing")
        latest = last.view.latest_rules if last else own
        self._latest = latest
        self._offered = [latest] + [own] * (own.game.name == latest.game.name and own != latest)
        if own.label == latest.label:  # the last fight was resumed from before these rules were revised
            self._offered.reverse()
        self._runners: dict[int, tuple[str, ...]] = {}
        self._places: dict[int, Any] = {}
        self._picker = SidePicker(panel, latest.game, sides, self._list_fallen, self._extras)
        self._boxes = {name: text_box(label, headings[name], "wb-grow") for name, label in HEADINGS.items()}
        self._variant = w.Dropdown(_dom_classes=("wb-variant",))
        title = html(render("title.html", title=latest.game.title, detail="Who fights?"))
        go = row(panel._paced("Start the fight", start, "wb-primary"), self._variant)
        ready = [
            panel._paced(f"Set out: {name}", each, "wb-chip")
            if callable(each)
            else panel._button(name, partial(self._prepare, each), "wb-chip")
            for name, each in encounters.items()
        ]
        prepared = row(*([html("Prepared:", "wb-meaning"), *ready] if ready else []), classes="wb-prepared")
        who = [prepared, self._picker.box, self._bringing]
        self.children = [title, offer, *who, row(*self._boxes.values()), go, panel._message]
        self._list_fallen()
        self._list_variants()

    @property
    def rules(self) -> Rules:
        chosen = self._variant.value
        return (
            self._offered[chosen] if isinstance(chosen, int) else type(self._offered[0]).load(chosen, self._offered[-1])
        )

    @property
    def _headings(self) -> dict[str, Any]:
        return {name: box.value.strip() for name, box in self._boxes.items()}

    def journey(self, adventure: Adventure, log: Path | None) -> Journey:
        journey = Journey(self.rules, adventure, log=log, **self._headings)
        self._hand_over(journey.fight)
        return journey

    def fight(self, seed: int | None, log: Path | None) -> Fight:
        sides = [
            placed(side, self._places[at]) if self._places.get(at, "") != "" else side
            for at, side in enumerate(self._picker.sides)
        ]
        return self._hand_over(Fight(self.rules, *sides, seed=seed, log=log, **self._headings))

    def _hand_over(self, fight: Fight) -> Fight:
        for fighter in fight.fighters:
            fight.run(fighter.name, *(self._runners.get(fighter.side) or self._as_last_time(fighter)))
        play_on(fight)
        return fight

    def files_changed(self) -> None:
        self._picker.refresh()
        self._list_variants()

    def _prepare(self, sides: Sequence[Sequence[Any]]) -> None:
        self._places = {}
        self._picker.show(sides)
        self._list_fallen()

    def _list_fallen(self) -> None:
        coming = {each.name for side in self._picker.sides for each in side if isinstance(each, Entrant)}
        words = {seat.fighter.name: f"{seat.fighter.name} ({seat.status})" for seat in self._fallen}
        carried = ", ".join(words[name] for name in words if name in coming)
        buttons = [
            self._panel._button(f"+ {words[name]}", partial(self._bring, name), "wb-chip", tip="Bring along")
            for name in words
            if name not in coming
        ]
        said = [f"Down, and coming along: {carried}."] * bool(carried) + ["Left behind:"] * bool(buttons)
        fill(self._bringing, [*(html(each, "wb-meaning") for each in said), *buttons])

    def _bring(self, name: str) -> None:
        assert self._last
        ally, sides = self._last.carried(name), [list(side) for side in self._picker.sides]
        theirs = (side for side in sides if any(isinstance(each, Entrant) and each.side == ally.side for each in side))
        next(theirs, sides[0]).append(ally)
        self._picker.show(sides)
        self._list_fallen()

    def _as_last_time(self, fighter: Fighter) -> tuple[str, ...]:
        return self._last.view.control(fighter.name, fighter.side) if self._last else ()

    def _extras(self, side: int) -> Any:
        places, chosen = self._offered[0].game.places, self._places.get(side, "")
        if not places:
            return self._runner(side)
        usual = places.usual(self._offered[0], side)
        if isinstance(places, Zones):
            where = w.Dropdown(options=[(f"Starts in: {name}", name) for name in places.names], value=chosen or usual)
        else:
            where = text_box(f"Starts at {usual} {places.unit}", str(chosen))
        self._panel._watch(where, lambda: self._places.update({side: as_number(where.value.strip())}))
        return column(self._runner(side), where)

    def _runner(self, side: int) -> Any:
        options = [(AS_LAST_TIME, ())] * bool(self._last) + list(RUNNERS.items())
        picker = w.Dropdown(options=options, value=self._runners.get(side) or options[0][1])
        return self._panel._watch(picker, lambda: self._runners.update({side: picker.value}))

    def _list_variants(self) -> None:
        saved, chosen = variant_shelf(self._offered[0].game.name).names(), self._variant.value
        labels = [rules.label for rules in self._offered]
        if self._offered[0] is not self._latest:
            labels[1] = f"older {labels[1]}, as last played"
        elif self._last and labels[0] != "default":
            labels[0] += ", as last played"
        self._variant.options = [(f"Rules: {name}", key) for key, name in [*enumerate(labels), *saved.items()]]
        self._variant.value = chosen if chosen in (*saved, *range(len(labels))) else 0
