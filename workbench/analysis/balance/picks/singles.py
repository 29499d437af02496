"""Values each pick alone, and judges it against its rivals of the same cost."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from workbench.analysis.balance.picks.bench import VERDICTS, Bench
from workbench.analysis.balance.picks.changes import Change
from workbench.analysis.balance.trials import Trial
from workbench.analysis.estimates import Estimate
from workbench.core.picks.pick_fields import Option

if TYPE_CHECKING:
    from workbench.analysis.learned.learn import Learned

Kind = Literal["trap", "must-have"]
TRAP_MARGIN, MUST_HAVE_MARGIN = 0.04, 0.08  # the least lead that counts, as parts of the scale's whole
SWAP_MARGIN = 0.15  # for a pick that can only replace another, whose gain has no natural zero
NEAR = 0.25  # costs of picks with levels that differ by this share are the same, since levels come in steps


class Verdict(NamedTuple):
    """`lead` is how much more the pick added than `rival`, which is typical of its rivals, in fresh fights."""

    kind: Kind
    rival: str
    lead: Estimate


@dataclass(eq=False)
class Valued:
    """One pick and all that is known of it. `bare` and `full` are its fights, which are played later."""

    name: str
    option: Option
    change: Change
    cost: int
    is_swap: bool
    is_free_gear: bool  # which is meant to be unequal, and so gets no verdict
    bare: Trial = field(init=False, repr=False)
    full: Trial = field(init=False, repr=False)
    gain: Estimate = field(init=False, repr=False)
    is_unused: bool = False
    learned: "tuple[Learned, Learned] | None" = None  # without it and with it
    verdict: Verdict | None = None

    @property
    def can_be_judged(self) -> bool:
        return self.gain.n > 0 and (not self.is_unused or self.learned is not None)

    def play(self, bench: Bench, stage: int, fights: int) -> tuple[Trial, Trial] | None:
        if self.learned:
            bare, full = (bench.trials.play(each.sides, fights, stage, each.rules) for each in self.learned)
            return bare, full
        without, with_it = (bench.kept(each, [self.name], stage, fights) for each in self.change[:2])
        return (without, with_it) if without and with_it else None


def judge(bench: Bench, picks: Sequence[Valued], budget: int) -> None:
    """Give a verdict to each pick that stands far from its rivals, and does so again in fresh fights."""
    judged = [each for each in picks if each.can_be_judged and not each.is_free_gear]
    suspects = [(pick, *found) for pick in judged for found in _suspicions(bench, pick, judged)]
    playing = list(dict.fromkeys(each for pick, _, rival in suspects for each in (pick, rival)))
    fights = min(2 * bench.fights, budget // max(1, 2 * len(playing)))
    fresh = {each: each.play(bench, VERDICTS, fights) for each in playing if fights > 1}
    for pick, kind, rival in suspects:
        if (ours := fresh.get(pick)) and (theirs := fresh.get(rival)):
            lead = bench.scale.contrast([*ours, *theirs], lambda a, b, c, d: (b - a) - (d - c), len(suspects))
            margin = _margin(bench, pick, kind, bench.scale.gain(*theirs, 1))
            size, least = (-lead, -lead.high) if kind == "trap" else (lead, lead.low)
            if size >= margin and least > margin / 2:
                pick.verdict = Verdict(kind, rival.name, lead)


def _suspicions(bench: Bench, pick: Valued, picks: Sequence[Valued]) -> Iterator[tuple[Kind, Valued]]:
    """Yield what a pick may be, with the rival to test it against.

    A trap is measured against the middling rival, and a must-have against one that three quarters of them reach or
    fall short of. With no rival of the same cost, a trap must lose to cheaper picks and a must-have beat dearer ones.
    """
    place = pick.option.field, pick.option.on
    others = [each for each in picks if each is not pick and (each.option.field, each.option.on) == place]
    others.sort(key=lambda each: each.gain)
    slack = NEAR * abs(pick.cost) if pick.option.level is not None else 0
    equals = [each for each in others if abs(each.cost - pick.cost) <= slack]
    if not pick.cost:  # and then its prerequisites are all the price that it has
        equals = [each for each in equals if len(each.change.needs) == len(pick.change.needs)]
    if rivals := equals or [each for each in others if each.cost < pick.cost]:
        rival = rivals[(len(rivals) - 1) // 2]
        if rival.gain - pick.gain >= _margin(bench, pick, "trap", rival.gain):
            yield "trap", rival
    rivals = equals or [each for each in others if each.cost > pick.cost]
    if rivals[1:]:  # of two picks, the weaker is called a trap, and that says it all
        rival = rivals[round(0.75 * (len(rivals) - 1))]
        if pick.gain - rival.gain >= _margin(bench, pick, "must-have", rival.gain):
            yield "must-have", rival


def _margin(bench: Bench, pick: Valued, kind: Kind, rivals_gain: float) -> float:
    """A trap adds at most a third of what its rival does, and a must-have at least twice as much."""
    if pick.is_swap:
        return SWAP_MARGIN * bench.scale.whole
    if kind == "trap":
        return max(TRAP_MARGIN * bench.scale.whole, abs(rivals_gain) * (2 / 3 if rivals_gain > 0 else 2))
    return max(MUST_HAVE_MARGIN * bench.scale.whole, abs(rivals_gain) * (1 if rivals_gain > 0 else 2 / 3))
