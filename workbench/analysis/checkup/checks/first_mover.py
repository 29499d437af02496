"""Looks for even fights that are all but decided by who goes first. Twins make a fight that is exactly even."""

from functools import partial

from workbench.analysis.checkup.cases import Case
from workbench.analysis.checkup.examination import Bar, DoesNotApply, Examination, watched_fight
from workbench.analysis.checkup.finding import Finding, Gauge, Goal
from workbench.analysis.estimates import Estimate, counted

BAR = Bar(0.8, 0.72)
CURED = 0.7
LOOK, FRESH = 40, 200  # fights
MOST_TWINS = 8


def check(exam: Examination) -> str:
    if exam.game.most_sides < 2:
        raise DoesNotApply("The game has only one side")
    twins = [Case.duel(each, each) for each in exam.players[:MOST_TWINS]]
    looks = exam.screen(twins, lambda case: exam.watch(case, LOOK).measure("first mover"))
    looks = {case: share for case, share in looks.items() if share.n >= LOOK / 2}
    if not looks:
        raise DoesNotApply("Too few fights between twins were won by either")
    # One fragile character proves little about the rules, so it is the middling one who is tried again.
    middling = sorted(looks, key=looks.__getitem__)[len(looks) // 2]
    studies = {}

    def again(case: Case) -> Estimate:
        studies[case] = exam.watch(case, FRESH, is_fresh=True)
        return studies[case].measure("first mover")

    for case, share in exam.confirmed({middling: looks[middling]}, BAR, again):
        name = case.sheets[0].name
        typical = f" {name} is the middling case of {counted(len(looks), 'character')}." if len(looks) > 1 else ""
        exam.findings.append(
            Finding(
                "first mover",
                f"Going first all but decides an even {exam.word}: it wins {share:.0%} of {name}'s mirror matches.",
                f"The side that acted first won {share.text} of {exam.fresh(share.n)}.{typical}",
                case.python("wb.feel", "fights=300"),
                Gauge("won by the first to act", share, BAR.limit),
                partial(
                    watched_fight, studies[case], [each.winner == each.first_side for each in studies[case].doings]
                ),
                case,
                Goal("first mover", CURED),
                [each.sheets[0].name for each in looks if looks[each] >= BAR.floor],
            )
        )
    return f"Going first wins about {looks[middling]:.0%} of a typical character's mirror matches"
