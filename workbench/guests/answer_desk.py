"""Hands out a fight's open questions, holds the answers that come early, and plays them in the fight's own order."""

import hmac
import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from workbench.core.errors import BadInput, RuleError
from workbench.core.files.text import about_file
from workbench.guests.memory import Guest, HeldAnswer, InvitationMemory, LastAnswer
from workbench.guests.seating import Seating
from workbench.logs.columns import HOST
from workbench.play import Asked, DrawQuestion, Fight, Question

TOO_LATE = "That question has since been answered or undone, so your answer was not used."


class AnswerDesk:
    """Serves one fight. Whoever calls it holds the fight's lock, and calls `settle` after any other change.

    A page names a question by its *ticket*, which changes with every undo. So an answer to a question that was undone
    is refused even if the same question has been asked again.
    """

    def __init__(
        self, fight: Fight, memory: InvitationMemory, seating: Seating, tell_host: Callable[[str], None]
    ) -> None:
        self.fight, self._memory, self._seating, self._tell_host = fight, memory, seating, tell_host
        self._asked: list[Asked] = []
        self._undos = fight.view.undos
        self._met = {each.name for side in fight.view.sides for each in side}
        self._chosen: dict[str, str] = {}  # options that are picked and not yet sent
        self._since: dict[str, tuple[object, float]] = {}  # whom each question is waiting for, and since when

    # Questions

    @property
    def unanswered(self) -> list[Asked]:
        return [each for each in self._asked if each.key not in self._memory.held]

    def questions_for(self, guest: Guest) -> list[Asked]:
        """Return the questions that make up a guest's form: all their rolls, or one fighter's choices."""
        theirs = [each for each in self.unanswered if each.answerers.intersection(guest.fighters)]
        return [each for each in theirs if _shares_form(theirs[0].question, each.question)]

    def ticket(self, guest: Guest, key: str) -> str:
        named = repr((self.fight.view.id, self._undos, guest.id, guest.withdrawals, key))
        return hmac.new(self._memory.ticket_key.encode(), named.encode(), "sha256").hexdigest()[:24]

    def picked(self, asked: Asked) -> str:
        return self._chosen.get(asked.key, asked.question.suggested or "")

    def held_by(self, guest: Guest) -> dict[str, HeldAnswer]:
        return {key: each for key, each in self._memory.held.items() if each.guest == guest.id}

    def status(self, question: Question) -> str:
        """Say who has answered one of the questions on the host's screen, or which guests are being asked it."""
        if not (asked := _find(self._asked, question)):
            return ""
        if held := self._memory.held.get(asked.key):
            return f"✓ {held.player} has answered" if held.guest else "✓ Entered"
        names = [each.name for each in self._seating.holders(asked.answerers)]
        return f"Waiting for {' or '.join(names)}" if names else ""

    # Answers

    def pick(self, guest: Guest, ticket: str, option: str) -> None:
        """Note an option in a form of several choices, since the later ones may depend on it."""
        asked = self._redeemed(guest, ticket)
        if asked.question.is_private:
            self._chosen[asked.key] = asked.question.read(option).value

    def answer(self, guest: Guest, answers: Mapping[str, str | None]) -> None:
        """Take a guest's answers, by ticket. If any is refused, none is taken."""
        given = [(self._redeemed(guest, ticket), value) for ticket, value in answers.items()]
        # Only dice and cards are left to chance. A tactic's answer might tell what it has peeked at.
        given = [(each, each.question.suggested if value is None else value) for each, value in given]
        self._hold(given, guest)

    def answer_as_host(self, answers: Sequence[tuple[Question, Any]]) -> None:
        """Take the stepper's form. A box that is blank is left to its guest, unless only guests' boxes remain."""
        left, given = list(self._asked), []
        for question, value in answers:
            if asked := _find(left, question):
                left.remove(asked)
                given.append((asked, value))
        if not given:
            raise BadInput(TOO_LATE)
        if not answers[0][0].is_chance:
            self._tell_overruled(given)
            self.fight.submit(answers, HOST, self._waited([each for each, _ in given[:1]], len(answers)))
            return
        pending = [each for each, _ in given if each.key not in self._memory.held]
        own = [each for each in pending if not self._seating.holders(each.answerers)]
        may_roll = own or pending
        given = [(each, value) for each, value in given if value or each in (may_roll if value is None else own)]
        if not given:
            raise BadInput("Nothing was typed. Wait for the players, or fill in a box to answer for one of them.")
        self._hold(given, None)
        self._tell_overruled(given)

    def take_back_ticket(self, guest: Guest) -> str:
        """Return the ticket with which a guest can take back their last answer, or "" if they cannot."""
        if held := self.held_by(guest):
            return self.ticket(guest, "held " + list(held.values())[-1].batch)
        return self.ticket(guest, guest.last.batch) if guest.last and self._is_latest(guest.last) else ""

    def take_back(self, guest: Guest, ticket: str) -> None:
        if not ticket or ticket != self.take_back_ticket(guest):
            raise BadInput("Something has followed your answer, so only the host can undo it now.")
        if held := self.held_by(guest):
            batch = list(held.values())[-1].batch
            self._memory.held = {key: each for key, each in self._memory.held.items() if each.batch != batch}
            guest.withdrawals += 1
        elif guest.last:
            self.fight.undo(guest.last.steps_after - guest.last.steps_before)

    def drop_all(self) -> None:
        for key in list(self._memory.held):
            self._drop(key, "play has moved elsewhere.")

    def settle(self) -> None:
        """Play every held answer whose turn has come, and whatever needs nobody. Drop those that no longer fit."""
        try:
            while self._play_next():
                pass
        except RuleError:
            self._look()
            raise

    def _play_next(self) -> bool:
        self._look()
        fight, first = self.fight, next(iter(self._asked), None)
        if first and first.key in self._memory.held:
            self._play_held(first)
            return True
        has_players = bool(self._seating.holders(each.name for each in fight.fighters))
        if not (has_players and fight.question) or fight.view.can_redo:  # what the host has undone stays undone
            return False
        steps = fight.steps
        if not first or self._automates_summons(first.question.fighter):
            fight.advance()
        elif self._is_rolled_behind_the_screen(first):
            fight.submit([(first.question, None)])
        return fight.steps > steps

    def _automates_summons(self, name: str) -> bool:
        """Put a summoned fighter on their tactic when they are first asked, if the rest of their side are."""
        view = self.fight.view
        if name in self._met:
            return False
        self._met.add(name)
        summoned = next((each.fighter for each in view.seats if each.is_summoned and each.fighter.name == name), None)
        if summoned is None or self._seating.holder(name):
            return False
        comrades = [
            each.fighter.name for each in view.seats if each.fighter.side == summoned.side and not each.is_summoned
        ]
        if is_automatic := {view.control(each) for each in comrades} == {("tactic", "auto")}:
            self.fight.run(name, "tactic", "auto")
        return is_automatic

    def _is_rolled_behind_the_screen(self, asked: Asked) -> bool:
        """Say whether this is the game master's secret roll for a guest, and the game master rolls no real dice."""
        fight, question = self.fight, asked.question
        if asked.answerers or not question.is_chance or not self._seating.holder(question.fighter):
            return False
        hosts = [each.name for each in fight.fighters if not self._seating.holder(each.name)]
        return all(fight.view.control(name).dice == "auto" for name in hosts)

    def _look(self) -> None:
        """Work out what is being asked, and drop each held answer whose question is not among that."""
        held, view = self._memory.held, self.fight.view
        while True:
            self._asked = view.at_once({key: each.value for key, each in held.items()}, self._chosen)
            fitting = {each.key for each in self._asked if self._may_have_answered(each)}
            if not (gone := [key for key in held if key not in fitting]):
                break
            for key in gone:
                self._drop(key, "the question has changed, or was answered for you.")
        self._undos, now, before = view.undos, time.monotonic(), self._since
        self._chosen = {each.key: self._chosen[each.key] for each in self._asked if each.key in self._chosen}
        self._since = {}
        for each in self.unanswered:
            whom = self._undos, [guest.id for guest in self._seating.holders(each.answerers)]
            self._since[each.key] = before[each.key] if before.get(each.key, [None])[0] == whom else (whom, now)

    def _may_have_answered(self, asked: Asked) -> bool:
        held = self._memory.held.get(asked.key)
        return bool(held and held.guest in ("", *(each.id for each in self._seating.holders(asked.answerers))))

    def _play_held(self, asked: Asked) -> None:
        fight, held = self.fight, self._memory.held[asked.key]
        before = fight.steps
        try:
            fight.submit([(asked.question, held.value)], held.player, held.waited)
        except BadInput as cause:
            self._drop(asked.key, cause.problem.removeprefix(f"{held.about}: "))
            if held.guest and isinstance(asked.question, DrawQuestion) and fight.rules.game.secrets:
                # The refusal tells the guest something, so trying card after card must not go unnoticed.
                self._tell_host(f"{held.player} entered a card that has already been drawn, and now knows that it has.")
            return
        except RuleError:
            self._drop(asked.key, "the game's rules went wrong. The host can see why.")
            raise
        del self._memory.held[asked.key]
        if guest := self._giver(held):
            if guest.last and guest.last.batch == held.batch and guest.last.steps_after == before:
                before = guest.last.steps_before
            guest.last = LastAnswer(
                batch=held.batch, fight=fight.view.id, undos=self._undos, steps_before=before, steps_after=fight.steps
            )

    def _is_latest(self, last: LastAnswer) -> bool:
        """Say whether nothing has followed an answer but a tactic's choices, such as the target's to dodge."""
        view = self.fight.view
        if (last.fight, last.undos, last.steps_after) != (view.id, self._undos, view.steps) or not view.question:
            return False
        # What has been seen cannot be unseen. That goes for dice, the guest's own too, and for a hint of a secret.
        since = [line for line in view.lines if line["step"] > last.steps_before]
        if view.rules.game.secrets:
            return all(line.get("source") == "typed" for line in since if line.get("source") or line.get("text"))
        return all(line.get("source") != "rolled" for line in since)

    def _redeemed(self, guest: Guest, ticket: str) -> Asked:
        for asked in self._asked:
            if asked.answerers.intersection(guest.fighters) and self.ticket(guest, asked.key) == ticket:
                if held := self._memory.held.get(asked.key):
                    who = "You have" if held.guest == guest.id else f"{held.player} has"
                    raise BadInput(f"{who} already answered that, so this answer was not used.")
                return asked
        raise BadInput(TOO_LATE)

    def _hold(self, given: list[tuple[Asked, Any]], guest: Guest | None) -> None:
        for asked, value in given:
            if value is not None:
                with about_file(_about(asked.question)):
                    asked.question.read(value)
        waited, batch = self._waited([each for each, _ in given], len(given)), secrets.token_hex(6)
        giver = {"guest": guest.id if guest else "", "player": guest.name if guest else HOST}
        for asked, value in given:
            held = HeldAnswer(value=value, waited=waited, batch=batch, about=_about(asked.question), **giver)
            self._memory.held[asked.key] = held
        if self._asked[0].key not in self._memory.held:
            self.fight.begin_log()  # so that there is a fight to resume

    def _waited(self, asked: list[Asked], answers: int) -> float:
        """Return each answer's equal share of the seconds for which these questions have been open."""
        now = time.monotonic()
        since = min((self._since[each.key][1] for each in asked if each.key in self._since), default=now)
        return round((now - since) / answers, 1)

    def _tell_overruled(self, given: list[tuple[Asked, Any]]) -> None:
        for asked, _ in given:
            for guest in self._seating.holders(asked.answerers):
                guest.word = f"The host answered for you ({_about(asked.question)})."

    def _drop(self, key: str, why: str) -> None:
        held = self._memory.held.pop(key)
        word = f"Your answer ({held.about}) was not used: {why}"
        if guest := self._giver(held):
            guest.word, guest.withdrawals = word, guest.withdrawals + 1
        elif not held.guest:
            self._tell_host(word)

    def _giver(self, held: HeldAnswer) -> Guest | None:
        return next((each for each in self._seating.guests if each.id == held.guest), None)


def _shares_form(first: Question, other: Question) -> bool:
    return other.kind == first.kind and (other.is_chance or other.seat == first.seat)


def _find(asked: Sequence[Asked], question: Question) -> Asked | None:
    return next((each for each in asked if each.question.is_like(question)), None)


def _about(question: Question) -> str:
    return f"{question.fighter}, {question.topic}"
