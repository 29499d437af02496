"""Plays versions of one character's sheet in one matchup, and remembers those that are asked for again."""

from collections.abc import Hashable, Sequence
from contextlib import suppress

import numpy as np

from workbench.analysis.balance.picks.changes import key_of
from workbench.analysis.balance.picks.matchup import Arena
from workbench.analysis.balance.picks.scale import Scale
from workbench.analysis.balance.trials import Trial, Trials
from workbench.core.errors import BadInput, RuleError
from workbench.core.sheet import Character

# Each stage has dice of its own, so that no finding is confirmed on the fights that suggested it.
ALONE, EVENING, VERDICTS, COMBOS, SCREENING = range(5)


class Bench:
    """`errors` has the message of each error that a legal sheet raised, under the names of its new picks."""

    def __init__(self, trials: Trials, matchup: Arena, fights: int, wants_most: bool) -> None:
        self.trials, self.matchup, self.fights = trials, matchup, fights
        self.errors: dict[str, str] = {}
        self._kept: dict[Hashable, Trial | None] = {}
        self.given = trials.play(matchup.sides(matchup.sheet), fights, ALONE)
        self._kept[key_of(matchup.sheet), ALONE] = self.given
        if np.isnan(self.given.mean):
            raise BadInput(f"{trials.measure} applied in none of these fights, so choose another measure or matchup.")
        is_share = self.given.tally.measure(trials.measure).unit == "share"
        spread = 2 * float(np.nanstd(self.given.scores)) or max(1, abs(self.given.mean))
        self.scale = Scale(is_share, wants_most, 1 if is_share else spread)

    def play(self, sheet: Character, fights: int, stage: int, names: Sequence[str]) -> Trial | None:
        """Play a sheet, or note its error and give None. One pick that breaks the rules does not cost the rest."""
        try:
            return self.trials.play(self.matchup.sides(sheet), fights, stage)
        except (BadInput, RuleError) as error:
            if str(error) not in self.errors.values() or not names[1:]:
                self.errors[" with ".join(names)] = str(error)
            return None

    def kept(self, sheet: Character, names: Sequence[str], stage: int = ALONE, fights: int = 0) -> Trial | None:
        """Like `play`, but each sheet is played only once in a stage."""
        if (key := (key_of(sheet), stage)) not in self._kept:
            self._kept[key] = self.play(sheet, fights or self.fights, stage, names)
        return self._kept[key]


def typical_chance(trials: Trials, matchup: Arena, sheets: Sequence[Character], fights: int) -> float:
    """Return the party's chance with the given sheet, or with a middling one of `sheets` if that is more even."""
    given, shares = trials.play(matchup.sides(matchup.sheet), fights, EVENING).mean, []
    for sheet in sheets:
        with suppress(BadInput, RuleError):  # which is reported when the pick is valued
            shares.append(trials.play(matchup.sides(sheet), fights, EVENING).mean)
    middling = sorted(shares)[len(shares) // 2] if shares else given
    return min(given, middling, key=lambda each: abs(each - 0.5))
