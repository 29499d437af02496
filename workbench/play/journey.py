"""Defines `Journey`, which plays an adventure as one `Fight` for each scene and rest."""

import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from workbench.core.adventure import (
    PARTS_APART,
    Adventure,
    carried,
    fight_number,
    lasting,
    part_lineup,
    part_names,
    setting_out,
    with_level_gained,
)
from workbench.core.building.level_up import LevelUp
from workbench.core.dice.stream import checked_seed
from workbench.core.errors import BadInput, RuleError, quoted, whole_number
from workbench.core.files.folders import locate
from workbench.core.files.text import PathLike, about_file
from workbench.core.lineup import Challenge, Entrant
from workbench.core.rules import Rules
from workbench.core.table import scene_of
from workbench.logs.columns import FORMAT
from workbench.logs.recording import Recording
from workbench.logs.writing import new_id
from workbench.play.adventure_plan import PartLink, plan_of, saved_link
from workbench.play.fight import Fight, LeftOut, played_out
from workbench.play.handover import Handover
from workbench.play.recent import logs_of_adventure
from workbench.play.replay import one_recording
from workbench.play.setup import saved_fight
from workbench.play.stepping.stepped_table import SteppedTable


class Journey:
    """An adventure, played a part at a time. `fight` is the scene or rest in play, and `go_on()` starts the next.

    `log` is a folder for the CSVs, one for each part. `number` picks which of a seed's simulated adventures this is.
    `warning` says which earlier parts `resume` had to leave out, and why. It is usually empty.
    """

    def __init__(
        self,
        rules: Rules,
        adventure: Adventure,
        seed: int | None = None,
        log: PathLike | None = None,
        number: int = 0,
        playtest: str = "",
        group: str = "",
        tonight: str = "",
    ) -> None:
        if not isinstance(adventure, Adventure):
            raise BadInput(f"A journey plays a wb.Adventure, and {quoted(adventure)} is not one.")
        self._folder = None if log is None else locate(log)
        if self._folder and self._folder.suffix.lower() == ".csv":
            raise BadInput(f"An adventure has a log for each part, so log= is a folder and not {self._folder.name}.")
        self.adventure, self.seed, self.number = adventure, checked_seed(seed), fight_number(number, 0)
        party, headings = setting_out(rules, adventure), {"playtest": playtest, "group": group, "tonight": tonight}
        self.warning = ""
        self._at = 0  # an index into `_played`, which lacks any early parts whose logs were not found
        self._played = [self._set_out(rules, PartLink(new_id("a"), plan_of(rules, adventure), 0), party, headings)]
        self._settle()

    @classmethod
    def resume(cls, path: PathLike, rules: Rules | None = None, adventure: Adventure | None = None) -> Self:
        """Carry on from any of its logs, as far on as those beside it go. `adventure` supplies the rests."""
        file = locate(path)
        journey = cls.__new__(cls)
        link, journey.adventure, fight = _reopened(file, one_recording(file), rules, adventure)
        journey.seed, journey.number, journey._folder = fight.seed, fight.number % PARTS_APART, file.parent
        journey._played = played = [(link, fight)]
        others = logs_of_adventure(file.parent, link.id)
        journey.warning = ""
        try:
            while played[0][0].part:
                played.insert(0, _part_before(*played[0], others, rules, adventure))
        except (BadInput, RuleError) as cause:  # earlier parts are not needed in order to play on
            journey.warning = _left_out(part_names(journey.adventure)[: played[0][0].part], cause)
        journey._at = len(played) - 1
        while after := _next_log(played[-1][1], others, rules):
            others.remove(after)
            link, _, fight = _reopened(*after, rules, adventure)
            played.append((link, fight))
        while journey._leads_on:
            journey._at += 1
        journey._keep_logs_together()
        if journey.warning:
            warnings.warn(LeftOut(journey.warning), stacklevel=2)
        return journey

    # Where things stand

    @property
    def fight(self) -> Fight:
        """The scene or rest in play, as a `Fight`."""
        return self._played[self._at][1]

    @property
    def part(self) -> int:
        """Which of the adventure's parts `fight` is, counted from 0."""
        return self._played[self._at][0].part

    @property
    def fights(self) -> list[Fight]:
        """The scenes and rests so far, ending with `fight`."""
        return [fight for _, fight in self._played[: self._at + 1]]

    @property
    def reached(self) -> range:
        """The parts that `turn_to` can show. The later ones drop out if this one comes to end differently."""
        last = self._played[-1 if self._leads_on else self._at][0].part
        return range(self._played[0][0].part, last + 1)

    @property
    def would_replace(self) -> bool:
        """Whether later parts were played from another ending of this one, and `go_on` would start them afresh."""
        return not self._leads_on and any(fight.steps for _, fight in self._played[self._at + 1 :])

    @property
    def can_go_on(self) -> bool:
        """Whether the party has come through this part, and another follows it."""
        return self._is_through and self.part + 1 < len(self.adventure.parts)

    @property
    def result(self) -> str | None:
        """None until the party has "won" its last part, or else has failed to win one: then it is "lost"."""
        if self.fight.result is None or self.can_go_on:
            return None
        return "won" if self._is_through else "lost"

    @property
    def party(self) -> list[Entrant]:
        """The party in the state that it would carry into the next part."""
        return list(_handover(self.fight).party)

    @property
    def story(self) -> list[str]:
        """What has happened so far in all the parts, as a list of sentences."""
        names = part_names(self.adventure)
        return [
            line
            for link, fight in self._played[: self._at + 1]
            for line in (f"Part {link.part + 1} of {len(names)}: {names[link.part]}", *fight.story)
        ]

    # Playing

    def go_on(self) -> Fight:
        """Start the next part, or come back to it as it was left."""
        if not self.can_go_on:
            raise BadInput("The adventure is over." if self.result else "This part is not over yet.")
        if not self._leads_on:
            link, last = self._played[self._at]
            handed = _handover(last)
            link = PartLink(link.id, link.plan, link.part + 1, last._journal.log.fight, handed.digest)
            link, fight = self._set_out(handed.rules, link, handed.party, last.view.headings, handed.scene_values)
            self._hand_over(fight)
            self._played[self._at + 1 :] = [(link, fight)]
            self._keep_logs_together()
        self._at += 1
        self._settle()
        return self.fight

    def turn_to(self, part: int) -> Fight:
        """Look at, or play on from, one of the parts `reached`."""
        reached = self.reached
        self._at = whole_number("part", part, reached[0], reached[-1]) - reached[0]
        return self.fight

    def finish(self) -> Self:
        """Let dice and tactics play all that is left."""
        self.fight.finish()
        while self.can_go_on:
            self.go_on().finish()
        return self

    def __repr__(self) -> str:
        names = part_names(self.adventure)
        state = {None: "in", "won": "won in", "lost": "lost in"}[self.result]
        return f"<journey: {state} part {self.part + 1} of {len(names)}, {names[self.part]}>"

    @property
    def _is_through(self) -> bool:
        return self.fight.winner == 0 or bool(self.fight.result == "called" and self.fight.view.rest)

    @property
    def _leads_on(self) -> bool:
        """Whether the next part has been started, and from the party as this one now leaves it."""
        later = self._played[self._at + 1 :]
        return bool(later) and self.can_go_on and _starts_from(*later[0], _handover(self.fight))

    def _set_out(
        self,
        rules: Rules,
        link: PartLink,
        party: Sequence[Entrant],
        headings: dict[str, str],
        scene_values: Mapping[str, Any] = {},
    ) -> tuple[PartLink, Fight]:
        fight, lineup = Fight.__new__(Fight), part_lineup(rules, self.adventure, link.part, party, scene_values)
        fight._begin(lineup, self.seed, fight_number(self.number, link.part), self._folder, headings)
        fight._journal.first_rows = list(link.records())
        if any(isinstance(part, Challenge | LevelUp) for part in self.adventure.parts):
            fight._journal.format = FORMAT
        return link, fight

    def _hand_over(self, fight: Fight) -> None:
        """Copy the controls to a new part. The party keeps its own, and foes get those of most of the last foes."""
        scenes = [each for each in self.fights if len(each.view.sides) > 1]
        foes = scenes and scenes[-1]._journal.controls.usual(each for each in scenes[-1].fighters if each.side)
        for fighter in fight.fighters:
            fight.run(fighter.name, *(foes if fighter.side else self.fight.view.control(fighter.name)))
        for decider in fight.view.deciders:
            # A rest has no foes to be run like, so it looks back to the last part that had some.
            for earlier in reversed(self.fights):
                is_set = decider.name in earlier._journal.controls
                if is_set or (decider.side and len(fight.view.sides) == 1 and len(earlier.view.sides) > 1):
                    fight.run(decider.name, *earlier.view.control(decider.name))
                    break

    def _keep_logs_together(self) -> None:
        """Let a step in any part write the others' logs again, should their files vanish."""
        logs = [fight._journal.log for _, fight in self._played]
        for log in logs:
            log.companions = logs

    def _settle(self) -> None:
        """Log a part that asks no questions, since it is over as soon as it starts."""
        if self.fight.question is None:
            self.fight.advance()


def simulated_journey(rules: Rules, adventure: Adventure, seed: int, number: int) -> Journey:
    """Play out one of a simulation's adventures so that `back` and `forward` move one event at a time."""
    journey = Journey(rules, adventure, seed, number=number)
    played_out(journey.fight)
    while journey.can_go_on:
        played_out(journey.go_on())
    return journey


def _handover(fight: Fight, table: SteppedTable | None = None) -> Handover:
    table = table or fight._table
    # A part whose scene lacks one of the values passes it on as it came.
    scene_values = fight.view.carried_in | lasting(scene_of(table))
    party = with_level_gained(table.latest_rules, table, carried(table, fight.view.sides[0]))
    return Handover(party, table.latest_rules, scene_values)


def _endings(fight: Fight) -> list[Handover]:
    """Return what a part hands over as it ends now, and as it would end if all its undone steps were redone."""
    tables = [fight._table, *([fight._timeline.branch(more=fight._undone).table] if fight._undone else [])]
    return [_handover(fight, table) for table in tables if table.ending]


def _starts_from(link: PartLink, fight: Fight, ending: Handover) -> bool:
    began = Handover(fight.view.sides[0], fight._journal.lineup.rules, fight.view.carried_in)
    return ending.has_digest(link.handed) or ending.matches(began)


def _part_before(
    link: PartLink, fight: Fight, logs: list[tuple[Path, Recording]], rules: Rules | None, donor: Adventure | None
) -> tuple[PartLink, Fight]:
    """Reopen the part that led to this one, and remove it from `logs`. If that cannot be done, the error says why."""
    if not (found := next((each for each in logs if each[1].fight == link.after), None)):
        raise BadInput("its log is missing from the folder, or cannot be read.")
    logs.remove(found)
    earlier_link, _, earlier = _reopened(*found, rules, donor)
    if earlier_link.part != link.part - 1 or not any(_starts_from(link, fight, each) for each in _endings(earlier)):
        raise BadInput(f"{found[0].name} no longer ends as the next part began.")
    return earlier_link, earlier


def _left_out(names: Sequence[str], cause: BadInput | RuleError) -> str:
    count, why = len(names), cause.problem if isinstance(cause, BadInput) else cause
    parts = "Part 1" if count == 1 else f"Parts 1 {'and' if count == 2 else 'to'} {count}"
    return (
        f"{parts} ({', '.join(names)}) {'is' if count == 1 else 'are'} left out, because part {count} cannot be"
        f" reopened: {why} You can still play on, and no log has been changed."
    )


def _next_log(fight: Fight, logs: list[tuple[Path, Recording]], rules: Rules | None) -> tuple[Path, Recording] | None:
    """Find the log of the part after this one. Others may follow endings that have since been undone."""
    for ending in _endings(fight):
        for file, recording in logs:
            after, handed = _link(recording)
            if after != fight._journal.log.fight:
                continue
            if ending.has_digest(handed):
                return file, recording
            with suppress(BadInput):
                saved = saved_fight(recording, rules)
                if ending.matches(Handover(saved.sides[0], saved.rules, saved.scene_values)):
                    return file, recording
    return None


def _link(recording: Recording) -> tuple[str, str]:
    """Return the id of the fight that a log follows, and the digest of what it was handed."""
    for line in recording.lines:
        if line.kind == "setup" and str(recording.get(line, "topic")).lower() == "plan":
            with suppress(ValueError, KeyError):
                data = recording.data(line)
                return data["after"], data["handed"]
    return "", ""


def _reopened(
    file: Path, recording: Recording, rules: Rules | None, donor: Adventure | None
) -> tuple[PartLink, Adventure, Fight]:
    with about_file(file.name):
        saved = saved_fight(recording, rules)
        if not (found := saved_link(saved, donor)):
            raise BadInput("it is a fight on its own, and no part of an adventure. Fight.resume opens it.")
    return *found, Fight._resumed(file, recording, saved, donor)
