"""Puts what `impact` found, and what it covered, into words."""

from collections.abc import Sequence

from workbench.analysis.balance.impact.shifts import CONFIRMING, Aspect, Shift, apart, largest, suspects
from workbench.analysis.balance.impact.versions import Version
from workbench.analysis.balance.matchups.matchup_survey import MOST_COPIES, MOST_FAILURES, Failure, MatchupSurvey
from workbench.analysis.display.results import listed
from workbench.analysis.estimates import counted
from workbench.analysis.simulated.caveats import code_note, illegal_note, joined
from workbench.analysis.simulated.tallies import slow_note

MOST_NAMED = 3
MOST_DIFFERENCES = 4


def sentence(versions: Sequence[Version], survey: MatchupSurvey, shifts: Sequence[Shift]) -> str:
    is_partial = shifts and not survey.is_complete and not any(each.moved for each in shifts)
    caution = "It did not try every matchup, and the others may move." if is_partial else ""
    return joined(_failures(versions, [*survey.failures.values()]), _moves(versions, shifts), caution)


def arrow(shift: Shift, aspect: Aspect, between: str = "→") -> str:
    """Give a figure before and after, as in "100% → 1%"."""
    before, after = (f"{each:.1f}" if aspect == "rounds" else _percent(each) for each in shift.ends(aspect))
    return f"{before} {between} {after}"


def cells(shift: Shift) -> list[str]:
    """Give the wins, their change, the length and the stalls, as a table shows them."""
    stalls = arrow(shift, "unfinished") if any(shift.ends("unfinished")) else ""
    return [arrow(shift, "wins"), shift.changes["wins"].text.replace(" points", ""), arrow(shift, "rounds"), stalls]


def unconfirmed(shifts: Sequence[Shift]) -> list[Shift]:
    """List the matchups that seemed to move, and were never played again."""
    return suspects([each for each in shifts if not each.is_fresh])


def _percent(share: float) -> str:
    return f"{share:.{1 if 0 < min(share, 1 - share) < 0.01 else 0}%}"


def _moves(versions: Sequence[Version], shifts: Sequence[Shift]) -> str:
    (old, new), tried = (f"“{each.label}”" for each in versions), counted(len(shifts), "matchup")
    if not shifts:
        return "No matchup was played under both."
    word = versions[0].rules.game.scene_word
    if all(each.after.is_unchanged for each in shifts):
        return f"Nothing moved: in {tried}, every {word} ends in the same way and round under {old} and {new}."
    if not (moved := [each for each in shifts if each.moved]):
        if unconfirmed(shifts):
            return f"No change from {old} to {new} has been confirmed so far, in {tried}."
        return f"Nothing moved detectably: in {tried}, {word}s under {new} differ from {old} no more than by chance."
    count = f"at least {len(moved):,}" if unconfirmed(shifts) else f"{len(moved):,}"
    written, with_picks = (
        [f"{each.matchup.name} ({arrow(each, 'wins', 'to')})" for each in largest(some, "wins")]
        for some in apart(moved)
    )
    named = listed((written or with_picks)[:MOST_NAMED])
    parts = [f"The first side's wins move most in {named}." if named else "The first side wins about as often."]
    parts += [f"Among gear and picks, they move most in {each}." for each in with_picks[:1] if written]
    for each in largest(moved, "rounds")[:1]:
        parts.append(f"Length moves most in {each.matchup.name} ({arrow(each, 'rounds', 'to')} rounds).")
    stalls = largest(moved, "unfinished")
    # A new stall matters more than one that was cured, however large.
    for each in sorted(stalls, key=lambda each: each.changes["unfinished"] < 0)[:1]:
        way = "rise" if each.changes["unfinished"] > 0 else "fall"
        parts.append(f"Stalls {way} most in {each.matchup.name} ({arrow(each, 'unfinished', 'to')} never finish).")
    return joined(f"Against {old}, {new} moves {count} of {tried}.", *parts)


def _failures(versions: Sequence[Version], failures: Sequence[Failure]) -> str:
    """Say which matchups raise an error, beginning with those that the change broke."""
    old, new = (f"“{each.label}”" for each in versions)
    sentences = []
    for raised, rules in (([False, True], f"{new} alone"), ([True, False], f"{old} alone"), ([True, True], "both")):
        if found := [each for each in failures if [error is not None for error in each.errors] == raised]:
            first, error = found[0].matchup.name, found[0].errors[1] or found[0].errors[0]
            which = f"{first} fails" if len(found) == 1 else f"{len(found)} matchups, such as {first}, fail"
            sentences.append(f"{which} under {rules}: {' '.join(str(error).split()).rstrip('.')}.")
    return joined(*sentences)


def note(versions: Sequence[Version], survey: MatchupSurvey, shifts: Sequence[Shift], is_interrupted: bool) -> str:
    old, new = versions
    differences = new.rules.differences(old.rules)
    if len(differences) > MOST_DIFFERENCES:
        differences[MOST_DIFFERENCES - 1 :] = [f"There are {len(differences) - MOST_DIFFERENCES + 1} more differences."]
    sheets = [each.name for each in survey.plan.roster if each.is_edited]
    unshared = [
        f"Only “{version.label}” has {listed(names)}, which got no matchup."
        for version, names in zip(versions, survey.plan.unshared, strict=True)
        if names
    ]
    tallies = [tally for each in shifts for tally in (each.before, each.after)]
    as_written = (
        (f"under “{version.label}”", tally.lineup)
        for each in shifts
        if each.matchup.kind != "pick"
        for version, tally in zip(versions, (each.before, each.after), strict=True)
    )
    return joined(
        *differences,
        f"The sheets differ for {listed(sheets)}." if sheets else "",
        _coverage(survey, shifts),
        _shortfall(survey, shifts, is_interrupted),
        *unshared,
        illegal_note(as_written),
        code_note(*(each.lineup for each in tallies[:2])),
        slow_note(tallies),
    )


def _coverage(survey: MatchupSurvey, shifts: Sequence[Shift]) -> str:
    parts, totals = [], survey.plan.totals
    for kind, total in totals.items():
        if total:
            done = len(survey.covered(kind))
            parts.append(counted(total, kind) if done == total else f"{done:,} of {counted(total, kind)}")
    heads = f", with up to {MOST_COPIES} on a side" if totals["pairing"] else ""
    each_way = counted(survey.fights, survey.plan.versions[0].game.scene_word)
    fresh = sum(each.is_fresh for each in shifts)
    again = f", and {fresh:,} of them had {survey.fights * CONFIRMING:,} more on fresh seeds" if fresh else ""
    tried = {*survey.covered("pick"), *(each.matchup.covers for each in survey.failures.values())}
    barred = [name for name in survey.plan.picks if name not in tried] if survey.is_complete else []
    return joined(
        f"It covered {listed(parts)}{heads}. The matchups had {each_way} under each version{again}.",
        "Picks were handed out whatever they cost." if survey.covered("pick") else "",
        f"Nobody in the roster could be played both with and without {listed(barred, 4)}." if barred else "",
    )


def _shortfall(survey: MatchupSurvey, shifts: Sequence[Shift], is_interrupted: bool) -> str:
    left = len(unconfirmed(shifts))
    waiting = f"{counted(left, 'more matchup')} seemed to move, and went unconfirmed." if left else ""
    if is_interrupted:
        return joined("It was interrupted.", waiting)
    if len(survey.failures) >= MOST_FAILURES:
        return joined(f"It stopped looking after {MOST_FAILURES} matchups had failed.", waiting)
    return joined(waiting, "A larger budget= would go further.") if left or not survey.is_complete else ""
