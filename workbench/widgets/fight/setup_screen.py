"""The screen before a fight, on which people pick who fights, who runs them, and under which rules."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as w
from markupsafe import escape

from workbench.core.adventure import Adventure
from workbench.core.encounters.prepared import Prepared
from workbench.core.fighter import Fighter
from workbench.core.lineup import Entrant, placed
from workbench.core.pieces.places import Zones
from workbench.core.rules import Rules
from workbench.core.sheet import Character
from workbench.play import Fight, Journey
from workbench.widgets.fight.drawers import RUNNERS
from workbench.widgets.fight.next_fight import NextFight
from workbench.widgets.fight.party import Parties
from workbench.widgets.fight.recent_offer import RecentOffer
from workbench.widgets.fight.rules_picker import RulesPicker
from workbench.widgets.parts.elements import as_number, column, fill, html, render, row, text_box
from workbench.widgets.parts.panel import Panel
from workbench.widgets.parts.side_picker import SidePicker

HEADINGS = {"playtest": "Playtest name", "group": "Group", "tonight": "Tonight's question"}
AS_LAST_TIME = "Played as last time"


def play_on(fight: Fight) -> None:
    """Play as far as the first question for a person. A wholly automatic fight is left at its start, to be watched."""
    if any(fight.view.control(each.name) != ("tactic", "auto") for each in fight.fighters):
        fight.advance()


class SetupScreen:
    """Collects the sides, rules and headings for the next fight. Who ran each fighter carries over from the `last`.

    Each of the `encounters` is a list of sides or an adventure. The buttons call `start` and `set_out`.
    """

    def __init__(
        self,
        panel: Panel,
        rules: RulesPicker,
        last: Fight | None,
        coming: NextFight,
        headings: dict[str, str],
        encounters: Mapping[str, Prepared],
        offer: RecentOffer,
        start: Callable[[], None],
        set_out: Callable[[Adventure], None],
    ) -> None:
        self._panel, self._rules, self._last, self._offer = panel, rules, last, offer
        self._fallen, self._bringing, self._parties = coming.fallen, row(classes="wb-bringing"), html("", "wb-meaning")
        self._encounters = encounters
        self._runners: dict[int, tuple[str, ...]] = {}
        self._places: dict[int, Any] = {}
        self._picker = SidePicker(panel, rules.game, coming.sides, self._sides_changed, self._extras)
        self._suggested = self._first_side()  # to tell whom the player has added or taken out
        self._boxes = {name: text_box(label, headings[name], "wb-grow") for name, label in HEADINGS.items()}
        title = html(
            render(
                "title.html", title=rules.game.title, detail="Who fights?" if rules.game.attack else "Who takes part?"
            )
        )
        go = row(panel.paced_button(f"Start the {rules.game.scene_word}", start, "wb-primary"), rules.dropdown)
        ready = [
            panel.paced_button(f"Set out: {name}", partial(set_out, each), "wb-chip")
            if isinstance(each, Adventure)
            else panel.button(name, partial(self.prepare, each), "wb-chip")
            for name, each in encounters.items()
        ]
        prepared = row(*([html("Prepared:", "wb-meaning"), *ready] if ready else []), classes="wb-prepared")
        self._remark = html(coming.remark, "wb-meaning")
        who = [prepared, self._parties, self._picker.box, self._remark, self._bringing]
        self.children = [title, offer.box, *who, row(*self._boxes.values()), rules.remark, go, panel.message_box]
        self._sides_changed()

    @property
    def rules(self) -> Rules:
        return self._rules.picked

    @property
    def _headings(self) -> dict[str, Any]:
        return {name: box.value.strip() for name, box in self._boxes.items()}

    def journey(self, adventure: Adventure, log: Path | None) -> Journey:
        party = self._parties_now().setting_out(adventure.party, self._suggested, self._first_side())
        adventure = adventure.with_sides([party, *adventure.sides[1:]])
        journey = Journey(self.rules, adventure, log=log, **self._headings)
        self._assign_runners(journey.fight)
        return journey

    def fight(self, seed: int | None, log: Path | None) -> Fight:
        sides = [
            placed(side, self._places[at]) if self._places.get(at, "") != "" else side
            for at, side in enumerate(self._picker.sides)
        ]
        return self._assign_runners(Fight(self.rules, *sides, seed=seed, log=log, **self._headings))

    def _assign_runners(self, fight: Fight) -> Fight:
        for fighter in fight.fighters:
            fight.run(fighter.name, *(self._runners.get(fighter.side) or self._as_last_time(fighter)))
        play_on(fight)
        return fight

    def files_changed(self) -> None:
        self._picker.refresh()
        self._rules.refresh()
        self._offer.refresh()
        self._sides_changed()

    def prepare(self, sides: Sequence[Sequence[Any]]) -> None:
        """Lay out prepared sides. The player's own characters stay on the first."""
        party = self._parties_now().with_own(sides[0], self._first_side())
        self._places, self._remark.value = {}, ""
        self._picker.show([party, *sides[1:]])
        self._suggested = self._first_side()
        self._sides_changed()

    def _first_side(self) -> list[Character | Entrant]:
        return [each for side in self._picker.sides[:1] for each in side]

    def _parties_now(self) -> Parties:
        return Parties(self._rules.game, self._encounters.values())

    def _sides_changed(self) -> None:
        self._parties.value = str(escape(self._who_sets_out()))
        self._list_fallen()

    def _who_sets_out(self) -> str:
        """Say who would go on each adventure. Those with the same party share a sentence."""
        adventures = {name: each for name, each in self._encounters.items() if isinstance(each, Adventure)}
        if not adventures:
            return ""
        parties, by_party = self._parties_now(), defaultdict(list)
        for name, adventure in adventures.items():
            party = parties.setting_out(adventure.party, self._suggested, self._first_side())
            by_party[", ".join(each.name for each in party) or "nobody"].append(f"“{name}”")
        lines = [
            f"{', '.join(names)} {'set' if names[1:] else 'sets'} out with {party}."
            for party, names in by_party.items()
        ]
        return " ".join([*lines, "Whoever you add to side 1 goes too."])

    def _list_fallen(self) -> None:
        coming = {each.name for side in self._picker.sides for each in side if isinstance(each, Entrant)}
        words = {name: f"{name} ({status})" for name, status in self._fallen.items()}
        carried = ", ".join(words[name] for name in words if name in coming)
        buttons = [
            self._panel.button(f"+ {words[name]}", partial(self._bring, name), "wb-chip", tip="Bring along")
            for name in words
            if name not in coming
        ]
        said = [f"Down, and coming along: {carried}." if carried else "", "Left behind:" if buttons else ""]
        fill(self._bringing, [*(html(each, "wb-meaning") for each in said if each), *buttons])

    def _bring(self, name: str) -> None:
        assert self._last
        ally, sides = self._last.carried(name), [list(side) for side in self._picker.sides]
        theirs = (side for side in sides if any(isinstance(each, Entrant) and each.side == ally.side for each in side))
        next(theirs, sides[0]).append(ally)
        self._picker.show(sides)
        self._sides_changed()

    def _as_last_time(self, fighter: Fighter) -> tuple[str, ...]:
        return self._last.view.control(fighter.name, fighter.side) if self._last else ()

    def _extras(self, side: int) -> Any:
        places, chosen = self._rules.game.places, self._places.get(side, "")
        if not places:
            return self._runner(side)
        usual = places.usual(self._rules.default, side)
        if isinstance(places, Zones):
            where = w.Dropdown(options=[(f"Starts in: {name}", name) for name in places.names], value=chosen or usual)
        else:
            where = text_box(f"Starts at {usual} {places.unit}", str(chosen))
        self._panel.on_change(where, lambda: self._places.update({side: as_number(where.value.strip())}))
        return column(self._runner(side), where)

    def _runner(self, side: int) -> Any:
        options = [(AS_LAST_TIME, ()), *RUNNERS.items()] if self._last else list(RUNNERS.items())
        picker = w.Dropdown(options=options, value=self._runners.get(side) or options[0][1])
        return self._panel.on_change(picker, lambda: self._runners.update({side: picker.value}))
