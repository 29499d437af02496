"""The `stepper` panel, in which people play a fight, from picking the sides to the debrief."""

import atexit
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.core.adventure import Adventure
from workbench.core.code.house_rules import NeedsHouseRules
from workbench.core.encounters.prepared import Prepared, declared_encounters
from workbench.core.errors import BadInput, RuleError
from workbench.core.files.folders import LOGS, locate
from workbench.core.files.text import PathLike
from workbench.core.game import load_game
from workbench.core.rules import Rules, checked_rules
from workbench.core.sheet import levels
from workbench.play import FIGHT_LOCK, ClosedLog, Fight, Journey, LeftOut, Recent
from workbench.widgets.fight.adventure_bar import AdventureBar
from workbench.widgets.fight.feedback_forms.feedback_draft import FeedbackDraft, has_unsubmitted_draft
from workbench.widgets.fight.fight_screen import FightScreen
from workbench.widgets.fight.next_fight import NextFight
from workbench.widgets.fight.questions.answer_route import AnswerRoute
from workbench.widgets.fight.recent_offer import RecentOffer
from workbench.widgets.fight.rules_picker import RulesPicker
from workbench.widgets.fight.setup_screen import SetupScreen
from workbench.widgets.parts.elements import fill
from workbench.widgets.parts.panel import Panel, is_in_kernel

if TYPE_CHECKING:
    from workbench.guests.invitation import Invitation
    from workbench.widgets.fight.hosting.hosting import Hosting


def stepper(
    rules: Rules | Fight | Journey,
    *sides: Any,
    seed: int | None = None,
    log: PathLike | None = LOGS,
    playtest: str = "",
    group: str = "",
    tonight: str = "",
) -> "Stepper":
    """Play a fight, or an `Adventure` given in place of the sides.

    With no sides it offers the game's encounters and its roster. Given a `Fight` or a `Journey` in place of the
    rules, it opens that.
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
    """Switches between the setup screen and the fight screen.

    `fight` is the fight on show, or None while sides are being picked, and `journey` is its adventure, if any.
    `encounters` are offered in place of the game's own. `route` returns the stepper in which a recent fight should
    open, on a page that has one for each game. Unless it `can_invite`, it is a single device, as in a kit.
    """

    def __init__(
        self,
        rules: Rules,
        fight: Fight | Journey | None,
        log: PathLike | None,
        headings: dict[str, str],
        seed: int | None = None,
        encounters: Mapping[str, Prepared] | None = None,
        route: Callable[[Recent], "Stepper"] | None = None,
        can_invite: bool = True,
    ) -> None:
        self._encounters, self._encounters_fault = _offered(rules) if encounters is None else (encounters, "")
        self._rules, self._headings, self._seed = rules, dict(headings), seed
        self._own_headings = {name: text for name, text in headings.items() if text}
        self._log = None if log is None else locate(log)
        self._screen: SetupScreen | FightScreen | None = None
        self._route = route or (lambda recent: self)
        self._is_reopened = False  # whether the latest fight came from the list of recent ones
        self.on_rules_shown: Callable[[], object] = lambda: None  # called for each new screen, and each pick of rules
        self.fight: Fight | None = None
        self.journey: Journey | None = None
        self._adventure = fight.adventure if isinstance(fight, Journey) else None  # supplies the code of the rests
        super().__init__()
        self.add_class("wb-stepper")
        self._lock = FIGHT_LOCK
        self._hosting: Hosting | None = None
        if can_invite:
            from workbench.widgets.fight.hosting import hosting  # A kit does not carry it.

            self._hosting = hosting.Hosting(self, self._fight_on_show, lambda: self.rules, self._follow)
        if fight:
            self._show_fight(fight)
        else:
            self._show_setup(self._first_encounter())

    @property
    def log(self) -> Path | None:
        """The path of the fight's CSV log, or None until the file exists."""
        path = self.fight and self.fight.path
        return path if path and path.exists() else None

    @property
    def rules(self) -> Rules:
        """The rules in play, or those picked for the next fight."""
        if isinstance(self._screen, SetupScreen):
            return self._screen.rules
        return self.fight.view.latest_rules if self.fight else self._rules

    def invite(self, host: str | None = None, port: int | None = None, public_url: str | None = None) -> "Invitation":
        """Let players join from their own phones, and show them the link.

        It listens on this computer's address on the local network, unless given another `host`. `public_url` is the
        address of a tunnel or proxy that leads to `port`; with that, it listens on this computer only.
        """
        if not self._hosting:
            raise BadInput("A kit is played on a single device, so it cannot invite players.")
        invitation = self._hosting.invite_at(host, port, public_url)
        if not is_in_kernel():
            print(invitation.as_text())
        return invitation

    def hand_guests_to(self, other: "Stepper") -> None:
        """Move any guests to another stepper, with the same link and seats."""
        if self._hosting and other._hosting:
            self._hosting.hand_over(other._hosting)

    def close(self) -> None:
        with FIGHT_LOCK:
            if self._hosting:
                self._hosting.suspend()
            with suppress(BadInput):
                self.close_screen()
            super().close()

    def _fight_on_show(self) -> Fight | None:
        return self.journey.fight if self.journey else self.fight

    def _follow(self) -> None:
        if self.journey and self.journey.fight is not self.fight:  # a cell has gone on to another part
            self._show_fight(self.journey)
        elif isinstance(self._screen, FightScreen):
            self._screen.follow()

    def close_screen(self) -> None:
        """Release the screen on show. What was typed into it stays a draft."""
        if isinstance(self._screen, FightScreen):
            self._screen.close()
        self._screen = None

    def submit_drafts(self) -> None:
        """Log every note and debrief that is filled in, for this game's earlier fights too."""
        self._submit_on_show()
        game, parts = self._rules.game, {each.path: each for each in self.journey.fights} if self.journey else {}
        for file in sorted(self._log.glob("*.csv")) if self._log else ():
            try:
                if has_unsubmitted_draft(file) and (log := ClosedLog(file)).game == game.name.lower():
                    FeedbackDraft(parts.get(file, log), game).submit()
            except BadInput as cause:
                self.say(f"An unsaved note or debrief could not be added to {file.name}: {cause}", "error")

    def _submit_on_show(self) -> None:
        if isinstance(self._screen, FightScreen):
            self._screen.submit_drafts()

    def _show(self, screen: SetupScreen | FightScreen) -> None:
        self._screen = screen
        fill(self, [self._style, *screen.children, *([self._hosting.bar.box] if self._hosting else [])])
        self.on_rules_shown()

    def _show_setup(self, coming: NextFight) -> None:
        self._submit_on_show()
        self.close_screen()
        last, self.fight, self.journey = self.fight, None, None
        is_outdated = last is not None and self._is_reopened and self._is_outdated(last)
        headings = last.view.headings if last else self._headings
        if self._is_reopened:
            headings |= self._own_headings
        rules, offer = RulesPicker(self, self._rules, last, is_outdated), self._offer(self._log)
        rules.dropdown.observe(lambda _: self.on_rules_shown(), "value")
        screen = SetupScreen(self, rules, last, coming, headings, self._encounters, offer, self._start, self._set_out)
        if is_outdated and self._encounters and not coming.has_survivors:
            screen.prepare(self._first_encounter().sides)  # the old sides would bring back the old sheets
        self._show(screen)
        if self._encounters_fault:
            self.say(self._encounters_fault, "warning")

    def _is_outdated(self, fight: Fight) -> bool:
        """Return whether a fight began under other rules than this panel's, or for another playtest or question."""
        view = fight.view
        is_asked_anew = any(view.headings[name] != text for name, text in self._own_headings.items() if name != "group")
        return is_asked_anew or view.at(0).rules.replace() != self._rules  # a copy leaves out a rest's code

    def _first_encounter(self) -> NextFight:
        """Return the first prepared sides, or else the party of the first prepared adventure."""
        prepared = list(self._encounters.values())
        sides = next((each for each in prepared if not isinstance(each, Adventure)), None)
        return NextFight(sides or [each.party for each in prepared[:1] if isinstance(each, Adventure)])

    def _set_out(self, adventure: Adventure) -> None:
        assert isinstance(self._screen, SetupScreen)
        self._show_fight(self._screen.journey(adventure, self._log))
        self._is_reopened = False

    def _start(self) -> None:
        assert isinstance(self._screen, SetupScreen)
        self._show_fight(self._screen.fight(self._seed, self._log))
        self._seed, self._is_reopened = None, False

    def _show_fight(self, played: Fight | Journey) -> None:
        self.close_screen()
        journey, fight = (played, played.fight) if isinstance(played, Journey) else (None, played)
        self.journey, self.fight = journey, fight
        offer = self._offer(None if fight.steps or (journey and journey.part) else self._log).box
        bar = AdventureBar(self, journey, self._move) if journey else None
        self._show(FightScreen(self, fight, self._log, self._show_setup, offer, bar, self._hosting or AnswerRoute()))
        if self._hosting:
            self._hosting.resume(fight)

    def _move(self, turn: Callable[[], object]) -> None:
        """Call `turn` to move to another part of the adventure, and show the part reached even if a rule raises."""
        assert self.journey
        self._submit_on_show()
        try:
            turn()
        finally:
            if self.journey.fight is not self.fight:
                self._show_fight(self.journey)

    def _offer(self, folder: Path | None) -> RecentOffer:
        """Make the next screen's list of recent fights. With no folder it is empty, and can still show a refusal."""
        self._recent = RecentOffer(self, folder, self._rules.game, lambda each: self._route(each).reopen(each))
        return self._recent

    def reopen(self, recent: Recent) -> None:
        """Show a fight from the list of recent ones."""
        rules = self._rules if recent.game == self._rules.game.name.lower() else None

        def resume() -> None:
            try:
                with warnings.catch_warnings(action="ignore", category=LeftOut):  # the adventure's bar shows it
                    played = (self._resumed if recent.is_adventure else Fight.resume)(recent.file, rules)
            except (BadInput, RuleError) as cause:
                self._recent.refuse(
                    recent, _refusal(cause, self._rules.game.scene_word), lambda: self._submit_closed(recent)
                )
            else:
                self._show_fight(played)
                self._is_reopened = True

        self.attempt(resume)

    def _submit_closed(self, recent: Recent) -> None:
        game = self._rules.game
        if recent.game != game.name.lower():
            with suppress(BadInput, RuleError):  # the game only vouches for the rule that a note names
                game = load_game(recent.game).game
        FeedbackDraft(ClosedLog(recent.file), game).submit()

    def _resumed(self, file: Path, rules: Rules | None) -> Journey:
        """Resume an adventure. A log names its rests without their code, so a prepared adventure supplies that."""
        for prepared in (each for each in self._encounters.values() if isinstance(each, Adventure)):
            with suppress(BadInput):
                journey = Journey.resume(file, rules, prepared)
                if all(part in prepared.parts for part in journey.adventure.parts if not isinstance(part, tuple)):
                    return journey
        return Journey.resume(file, rules, self._adventure)

    def files_changed(self) -> None:
        if isinstance(self._screen, SetupScreen):
            self._screen.files_changed()

    def _static(self) -> tuple[str, list[str], list[list[Any]]]:
        title = "Combat stepper" if self._rules.game.attack else "Stepper"
        if not self.fight:
            rows = [
                [sheet.name, _listed({name: getattr(sheet, name) for name in levels(type(sheet))})]
                for sheet in self._rules.game.roster.values()
            ]
            return title, ["Ready to fight" if self._rules.game.attack else "Ready to play", ""], rows
        sight = self.fight.view.seen_by()  # This is saved with the notebook, so it holds no secret.
        rows = [[each.name, each.side + 1, each.status, _listed(each.parts.facts)] for each in sight.cards]
        now = self.fight.question.prompt if self.fight.question else self.fight.story[-1]
        if self.fight.view.is_covered(()):
            now = f"waiting for {sight.waiting_for}"
        part = f"part {self.journey.part + 1} of {len(self.journey.adventure.parts)}, " if self.journey else ""
        when = self.fight.view.rest or f"round {self.fight.round}"
        return f"{title}, {part}{when}: {now}", ["Fighter", "Side", "State", ""], rows


def _offered(rules: Rules) -> tuple[Mapping[str, Prepared], str]:
    """Return the game's encounters, or else none and the reason. A slip in them must not stop anyone from playing."""
    try:
        return declared_encounters(rules.game), ""
    except (BadInput, RuleError) as cause:
        return {}, f"The game's encounters cannot be offered. {cause}"


def _refusal(cause: BadInput | RuleError, word: str) -> str:
    """Say that a recent fight does not open, what can be done about it, and why."""
    if isinstance(cause, NeedsHouseRules):
        return f"That {word} had other rules than these, so it cannot go on here. Its log is kept. ({cause.reason})"
    return (
        f"That {word} cannot be opened. Its log is kept. If the game has changed since, as when a field is renamed,"
        f" start a new {word}, or change the game back and reload to go on with this one."
        f" ({cause.problem if isinstance(cause, BadInput) else cause})"
    )


def _listed(facts: Mapping[str, object]) -> str:
    return ", ".join(f"{name} {value}" for name, value in facts.items())


@atexit.register
def _close_screens() -> None:
    """Log any draft that could not be found again. Reloading or closing the play page stops its kernel."""
    for panel in list(Panel.all_open):
        if isinstance(panel, Stepper):
            with suppress(BadInput):
                panel.close_screen()
