"""Replays a folder of logs for `workbench check`, and finds which of today's values differ from those recorded."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from workbench.core.adventure import Adventure
from workbench.core.building.level_up import LevelUp, risen
from workbench.core.code.house_rules import NeedsHouseRules
from workbench.core.code.row_classes import classes_in
from workbench.core.encounters.prepared import Prepared, declared_encounters
from workbench.core.errors import BadInput, RuleError
from workbench.core.files.differences import in_words
from workbench.core.files.folders import locate
from workbench.core.files.text import PathLike
from workbench.core.files.variants import find_variant, read_variant
from workbench.core.game import Game, everybody
from workbench.core.lineup import Entrant
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules, recorded_rules
from workbench.core.sheet import Character
from workbench.logs.parsing import FORKED, gather
from workbench.logs.recording import Recording
from workbench.logs.sources import SKIPPED, sheets_at
from workbench.play.adventure_plan import NeedsRest, saved_link
from workbench.play.replay import Replay, compared
from workbench.play.setup import SavedFight, saved_fight, stock_rules_finder
from workbench.play.stepping.entrant_json import entrant_from
from workbench.play.stepping.entries import Override


def check_logs(
    path: PathLike, house_rules: Rules | Sequence[Rules] | None = None, adventures: Sequence[Adventure] = ()
) -> Iterator[Replay]:
    """Replay every log in a file, folder or zip through today's code, under its recorded values.

    A log takes the version of each house rule that it was played with, if one of `house_rules` has it. Otherwise
    it is tried with the versions that they do have.
    """
    recordings, problems = gather(sheets_at(locate(path)))
    for file, row, cause in problems:
        if cause != SKIPPED:
            text = f"Row {row}: {cause}" if row else cause
            yield Replay(file, "another copy" if cause.endswith(FORKED) else "unreadable", text)
    checker = _Checker([house_rules] if isinstance(house_rules, Rules) else house_rules or [], adventures)
    for recording in recordings:
        yield replace(checker.check(recording), is_rest="rest" in recording.setup)


def changes_since(replays: Iterable[Replay]) -> list[str]:
    """Return lines that list each value that differs today, with how many of the logs it concerns."""
    counts = Counter(change for each in replays for change in each.changes)
    lines = [f"  {change} ({count} {'log' if count == 1 else 'logs'})" for change, count in counts.items()]
    return ["Logs replay with the values that they recorded. Today these differ:", *lines] if lines else []


class _Checker:
    def __init__(self, house_rules: Sequence[Rules], adventures: Sequence[Adventure]) -> None:
        self._house_rules, self._adventures = house_rules, adventures
        self._stock_rules = stock_rules_finder()
        self._characters = cache(lambda name: _characters_today(self._stock_rules(name).game, adventures))

    def check(self, recording: Recording) -> Replay:
        try:
            given = [each for each in self._house_rules if each.game.name.lower() == recording.game]
            donors = given or [self._stock_rules(recording.game)]
            try:
                return self._replay(recording, saved_fight(recording, donors[0], donors=donors), donors)
            except NeedsHouseRules as need:
                return self._with_other_versions(recording, donors, need)
        except NeedsRest as need:
            return Replay(recording.file, "needs its rest", need.problem)
        except (BadInput, RuleError) as cause:
            return Replay(recording.file, "unreadable", str(cause))

    def _with_other_versions(self, recording: Recording, donors: Sequence[Rules], need: NeedsHouseRules) -> Replay:
        text = need.reason
        for donor in donors:
            if need.missing.keys() <= (marks := donor.house_rules).keys():
                saved = saved_fight(recording, donor, donors=donors, swaps={name: marks[name] for name in need.missing})
                with suppress(RuleError):
                    replay = self._replay(recording, saved, donors)
                    if replay.verdict == "same":
                        edits = [f"The house rule {name} has been edited." for name in need.missing]
                        return replace(replay, changes=(*replay.changes, *edits))
                    text = f"{need.reason} The version given plays differently. {replay.text}"
        return Replay(recording.file, "needs house rules", text)

    def _replay(self, recording: Recording, saved: SavedFight, donors: Sequence[Rules]) -> Replay:
        changes = [*_changed_rules(saved, donors), *_changed_sheets(saved, self._characters(recording.game))]
        return replace(self._compare(recording.file, saved), changes=tuple(dict.fromkeys(changes)))

    def _compare(self, file: str, saved: SavedFight) -> Replay:
        for adventure in self._adventures:
            with suppress(NeedsRest):
                return compared(file, saved, adventure)[0]
        return compared(file, saved)[0]


def _changed_rules(saved: SavedFight, donors: Sequence[Rules]) -> list[str]:
    """Compare with the saved variant that the log names, or else with the nearest of the given and default rules."""
    recorded, kind = saved.rules, type(saved.rules)
    for donor in donors:
        with suppress(BadInput, OSError):  # most labels name no file
            return [f"In {recorded.label}: {each}" for each in in_words(kind.load(recorded.label, donor), recorded)]
    with suppress(BadInput, OSError):  # the variant's house rules have been edited, so only its values can be read
        game = recorded.game
        file = find_variant(game.name, recorded.label)
        _, values = read_variant(game.name, file, game.defaults, classes_in(recorded))
        today = recorded_rules(kind, values, recorded.house_rules, recorded, "")
        return [f"In {recorded.label}: {each}" for each in in_words(today, recorded)]
    return min((in_words(today, recorded) for today in (*donors, recorded.game.defaults)), key=len)


def _characters_today(game: Game, adventures: Sequence[Adventure]) -> list[Character]:
    """List the ready and saved characters, and those of encounters, who may be at another level."""
    encounters: list[Prepared] = [*adventures]
    with suppress(BadInput, RuleError):  # a fault in the game's encounters must not keep a log from being checked
        encounters += declared_encounters(game).values()
    sides = (side for each in encounters for side in (each.sides if isinstance(each, Adventure) else each))
    sheets = (each.sheet if isinstance(each, Entrant) else each for side in sides for each in side)
    return [*everybody(game)[0].values(), *{id(each): each for each in sheets}.values()]


def _after_level_ups(saved: SavedFight, characters: Sequence[Character]) -> list[Character]:
    """Give the party's namesakes the levels that the log's adventure has gained so far. Without any, return none."""
    with suppress(BadInput, RuleError):  # which the replay reports
        if found := saved_link(saved, None):
            link, adventure = found
            if gained := sum(isinstance(part, LevelUp) for part in adventure.parts[: link.part]):
                names, book = {each.sheet.name for each in saved.sides[0]}, Rulebook(saved.rules)
                sheets = [each for each in characters if each.name in names]
                for _ in range(gained):
                    sheets = [risen(saved.rules, each, book) for each in sheets]
                return sheets
    return []


def _changed_sheets(saved: SavedFight, characters: Sequence[Character]) -> Iterator[str]:
    """Compare each sheet with the nearest of today's characters of its name, and each summons with the game's."""
    characters = [*_after_level_ups(saved, characters), *characters]
    added = (each for each in saved.entries if isinstance(each, Override) and each.topic == "add")
    entrants = [each for side in saved.sides for each in side]
    entrants += [entrant_from(saved.rules, each.details) for each in added]
    for sheet in (each.sheet for each in entrants):
        namesakes = (in_words(today, sheet) for today in characters if today.name == sheet.name)
        yield from (f"{sheet.name}: {change}" for change in min(namesakes, key=len, default=[]))
    summons = {each.name: each for each in saved.rules.game.summons}
    for sheet in saved.summons:
        changes = in_words(summons[sheet.name], sheet) if sheet.name in summons else ["The game no longer has it."]
        yield from (f"{sheet.name}, when summoned: {change}" for change in changes)
