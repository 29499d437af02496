"""`stepper`: a fight at the table, from picking sides to the debrief."""

import atexit
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from workbench.core.adventure import Adventure
from workbench.core.code.house_rules import NeedsHouseRules
from workbench.core.errors import BadInput
from workbench.core.files.folders import LOGS, locate
from workbench.core.files.text import PathLike
from workbench.core.rules import Rules, checked_rules
from workbench.core.sheet import levels
from workbench.play import Fight, Journey, Recent, Seat
from workbench.widgets.fight.fight_screen import FightScreen
from workbench.widgets.fight.recent_offer import recent_offer
from workbench.widgets.fight.setup_screen import SetupScreen
from workbench.widgets.fight.trail import Trail
from workbench.widgets.parts.panel import Panel
from workbench.widgets.parts.pieces import column, fill


def stepper(
    rules: Rules | Fight | Journey,
    *sides: Any,
    seed: int | None = None,
    log: PathLike | None = LOGS,
    playtest: str = "",
    group: str = "",
    tonight: str = "",
) -> "Stepper":
    """Play a fight, or an `Adventure` given in place of the sides. With no sides it offers the roster.

    Given a `Fight` or a `Journey` in place of the rules, it opens that.
    """
    headings = {"playtest": playtest, "group": group, "tonight": tonight}
    if isinstance(rules, Fight):
        return Stepper(rules.rules, rules, log, rules.view.headings)
    if isinstance(rules, Journey):
        return Stepper(rules.fight.rules, rules, log, rules.fight.view.headings)
    if len(sides) == 1 and isinstance(sides[0], Adventure):
        return Stepper(rules, Journey(rules, sides[0], seed, log, 0, playtest, group, tonight), log, headings)
    fight = Fight(rules, *sides, seed=seed, log=log, playtest=playtest, group=group, tonight=tonight) if sides else None
    return Stepper(checked_rules(rules), fight, log, headings, None if sides else seed)


class Stepper(Panel):
    """`fight` is the fight on show, or None while sides are being picked. `journey` is its adventure, if any."""

    def __init__(
        self,
        rules: Rules,
        fight: Fight | Journey | None,
        log: PathLike | None,
        headings: dict[str, str],
        seed: int | None = None,
        encounters: Mapping[str, Any] | None = None,
    ) -> None:
        self._encounters = encounters or {}  # sides and adventures that the designer has prepared, by name
        self._rules, self._headings, self._seed = rules, dict(headings), seed
        self._own_headings = {name: text for name, text in headings.items() if text}
        self._log = None if log is None else locate(log)
        self._screen: SetupScreen | FightScreen | None = None
        self._route: Callable[[Recent], Stepper] = lambda recent: self  # the stepper in which a recent fight opens
        self.fight: Fight | None = None
        self.journey: Journey | None = None
        self._adventure = fight.adventure if isinstance(fight, Journey) else None  # it has the rests that logs name
        super().__init__()
        self.add_class("wb-stepper")
        first: Any = next((each for each in self._encounters.values() if not isinstance(each, Adventure)), [])
        self._show_fight(fight) if fight else self._show_setup(first)

    @property
    def log(self) -> Path | None:
        """The CSV of the fight on show, once there is one."""
        path = self.fight and self.fight.path
        return path if path and path.exists() else None

    @property
    def rules(self) -> Rules:
        """The rules in play, or those picked for the next fight."""
        if isinstance(self._screen, SetupScreen):
            return self._screen.rules
        return self.fight.view.latest_rules if self.fight else self._rules

    def close(self) -> None:
        with suppress(BadInput):
            self._leave()
        super().close()

    def _save_typed(self) -> None:
        if isinstance(self._screen, FightScreen):
            self._screen.save_typed()

    def _leave(self) -> None:
        if isinstance(self._screen, FightScreen):
            self._screen.close()
        self._screen = None

    def _show(self, screen: SetupScreen | FightScreen) -> None:
        self._screen = screen
        fill(self, [self._style, *screen.children])

    def _show_setup(self, sides: Sequence[Sequence[Any]], fallen: Sequence[Seat] = ()) -> None:
        self._leave()
        last, self.fight, self.journey, offer = self.fight, None, None, self._offer()
        prepared = {
            name: partial(self._set_out, each) if isinstance(each, Adventure) else each
            for name, each in self._encounters.items()
        }
        self._show(SetupScreen(self, self._rules, last, sides, self._headings, self._start, offer, prepared, fallen))

    def _set_out(self, adventure: Adventure) -> None:
        assert isinstance(self._screen, SetupScreen)
        self._show_fight(self._screen.journey(adventure, self._log))

    def _start(self) -> None:
        assert isinstance(self._screen, SetupScreen)
        self._show_fight(self._screen.fight(self._seed, self._log))
        self._seed = None

    def _show_fight(self, played: Fight | Journey) -> None:
        self._leave()
        journey, fight = (played, played.fight) if isinstance(played, Journey) else (None, played)
        self.journey, self.fight, self._headings = journey, fight, fight.view.headings
        offer = column() if fight.steps or (journey and journey.part) else self._offer()
        trail = Trail(self, journey, self._move) if journey else None
        self._show(FightScreen(self, fight, self._log, self._show_setup, offer, trail))

    def _move(self, turn: Callable[[], object]) -> None:
        """To another part of the adventure. If a rule goes wrong on the way, the screen still shows where it got to."""
        assert self.journey
        self._save_typed()
        try:
            turn()
        finally:
            if self.journey.fight is not self.fight:
                self._show_fight(self.journey)

    def _offer(self) -> Any:
        return recent_offer(self, self._log, self._rules.game.name, lambda recent: self._route(recent)._reopen(recent))

    def _reopen(self, recent: Recent) -> None:
        rules = self._rules if recent.game == self._rules.game.name.lower() else None

        def resume() -> None:
            try:
                self._show_fight((self._resumed if recent.is_adventure else Fight.resume)(recent.file, rules))
                self._headings = self._headings | self._own_headings  # for the next fight, tonight's are the ones
            except NeedsHouseRules as need:
                why = str(need).split(" Pass ")[0]
                raise BadInput(
                    f"That fight had other rules than these, so it cannot go on here. Its log is kept. ({why})"
                ) from None

        self._attempt(resume)

    def _resumed(self, file: Path, rules: Rules | None) -> Journey:
        """With the rests of whichever prepared adventure has them all."""
        for prepared in (each for each in self._encounters.values() if isinstance(each, Adventure)):
            with suppress(BadInput):
                journey = Journey.resume(file, rules, prepared)
                if all(part in prepared.parts for part in journey.adventure.parts if callable(part)):
                    return journey
        return Journey.resume(file, rules, self._adventure)

    def _files_changed(self) -> None:
        if isinstance(self._screen, SetupScreen):
            self._screen.files_changed()

    def _static(self) -> tuple[str, list[str], list[list[Any]]]:
        if not self.fight:
            rows = [
                [sheet.name, _listed({name: getattr(sheet, name) for name in levels(type(sheet))})]
                for sheet in self._rules.game.roster.values()
            ]
            return "Combat stepper", ["Ready to fight", ""], rows
        rows = [
            [each.fighter.name, each.fighter.side + 1, each.card.status, _listed(each.card.facts)]
            for each in self.fight.view.seats
        ]
        now = self.fight.question.prompt if self.fight.question else self.fight.story[-1]
        part = f"part {self.journey.part + 1} of {len(self.journey.adventure.parts)}, " if self.journey else ""
        when = self.fight.view.rest or f"round {self.fight.round}"
        return f"Combat stepper, {part}{when}: {now}", ["Fighter", "Side", "State", ""], rows


def _listed(facts: Mapping[str, object]) -> str:
    return ", ".join(f"{name} {value}" for name, value in facts.items())


@atexit.register
def _save_what_was_typed() -> None:
    """A page that is reloaded or closed stops its kernel."""
    for panel in list(Panel._open):
        if isinstance(panel, Stepper):
            with suppress(BadInput):
                panel._leave()
