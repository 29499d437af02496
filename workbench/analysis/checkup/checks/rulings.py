"""Looks for a rule that was inferred or filled in, and on which results hang."""

from functools import partial

from workbench.analysis.checkup.cases import Case
from workbench.analysis.checkup.examination import Bar, DoesNotApply, Examination
from workbench.analysis.checkup.finding import Finding, Gauge
from workbench.analysis.display.results import listed
from workbench.analysis.estimates import Estimate
from workbench.analysis.player_words import setting_words, spoken
from workbench.analysis.simulated.rank_rulings import rank_rulings, rivals
from workbench.analysis.simulated.simulate import Simulation
from workbench.analysis.simulated.tallies import Tally, play_paired
from workbench.core.lineup import Lineup

BAR = Bar(0.3, 0.22)
LOOK, FRESH = 150, 1_000  # fights
MOST_CASES = 3


def check(exam: Examination) -> str:
    if not (flips := list(rivals(exam.rules))):
        raise DoesNotApply("The game has no inferred or filled rule to flip")
    look, fresh = (LOOK // 3, FRESH // 5) if exam.obstacle else (LOOK, FRESH)
    moves: dict[tuple[str, Case], tuple[Estimate, Tally]] = {}

    def largest_move(case: Case) -> Estimate:
        exam.allowance.spend(look * (1 + len(flips)))
        ranked = rank_rulings(
            exam.rules, case.sides, fights=look, seed=exam.seed, engine=exam.engine, threads=exam.threads
        )
        for (name, _), tally in zip(flips, ranked.tallies, strict=True):
            if (move := _size(tally)) >= moves.get((name, case), [0])[0]:
                moves[name, case] = move, tally
        return max(move for move, _ in moves.values())

    def again(flip: tuple[str, Case]) -> Estimate:
        exam.allowance.spend(2 * fresh)
        pair = [exam.lineup(flip[1]), Lineup(moves[flip][1].lineup.given_rules, flip[1].sides)]
        tally = play_paired([pair], fresh, exam.fresh_seed, exam.engine, exam.threads)[0][1]
        moves[flip] = _size(tally), tally
        return moves[flip][0]

    cases = exam.screen(exam.open_cases()[:MOST_CASES], largest_move)
    worst = {flip[0]: flip for flip in sorted(moves, key=lambda each: moves[each][0])}.values()
    found = list(exam.confirmed({flip: moves[flip][0] for flip in worst}, BAR, again))
    for (name, case), move in found[:1]:
        tally = moves[name, case][1]
        assert tally.baseline
        rival, standing = getattr(tally.lineup.given_rules, name), exam.game.glossary[name].standing
        standing = "filled in" if standing == "filled" else standing
        others = [f"“{spoken(other)}” ({100 * size:.0f} points)" for (other, _), size in found[1:]]
        exam.findings.append(
            Finding(
                "ruling",
                f"“{spoken(name).capitalize()}” is only {standing}, and much hangs on"
                f" it: with {setting_words(spoken(name), rival)}, the first side's wins in {case.words} go from"
                f" {tally.baseline.share(0):.0%} to {tally.share(0):.0%}.",
                f"They move by {tally.change(0).text} over {exam.fresh(fresh)}."
                + (f" Also worth settling: {listed(others)}." if others else ""),
                f"{case.setting_out}\nwb.rank_rulings(rules, sides, fights=2_000)",
                Gauge("of wins change hands", move, BAR.limit),
                partial(Simulation(tally).fight, "typical"),
                case,
            )
        )
    return f"No ruling moves a result a great deal, of the {len(worst)} tried in {exam.among(cases)}"


def _size(tally: Tally) -> Estimate:
    """Give the change in the first side's wins, without its sign."""
    change = tally.change(0)
    low, high = (change.low, change.high) if change >= 0 else (-change.high, -change.low)
    return Estimate(abs(change), max(0, low), high, change.n)
