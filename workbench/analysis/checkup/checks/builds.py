"""Looks for a legal build that nearly always beats the game's characters of the same cost."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from workbench.analysis import estimates
from workbench.analysis.checkup.allowance import OutOfTime
from workbench.analysis.checkup.cases import Case
from workbench.analysis.checkup.crashes import report_crash
from workbench.analysis.checkup.examination import Bar, DoesNotApply, Examination
from workbench.analysis.checkup.finding import Finding, Gauge
from workbench.analysis.display.progress import progress
from workbench.analysis.display.results import listed
from workbench.analysis.estimates import counted
from workbench.analysis.player_words import setting_words, spoken
from workbench.analysis.simulated.builds.breeding import Breeder
from workbench.analysis.simulated.builds.climbing import Climber
from workbench.analysis.simulated.builds.duels import Duels, OutOfFights
from workbench.analysis.simulated.builds.space import BuildSpace
from workbench.analysis.simulated.builds.variables import BuildVariable
from workbench.analysis.simulated.simulate import Simulation
from workbench.core.building.levels import has_levels, level_of
from workbench.core.errors import BadInput, RuleError
from workbench.core.sheet import Character, levels

BAR, EACH = Bar(0.9, 0.85), Bar(0.8, 0.75)  # of wins against all the rivals together, and against each
SAME_COST = 0.15  # the share by which two costs may differ
LOOK, FRESH = 150, 600  # fights in a duel
RANKING = 50, 500  # fights in a duel between rivals, on a small budget and otherwise
BUDGET = (6_000, 120_000)  # the fewest and the most fights for one search
SURE = 0.92  # of wins in the search's own fights, at which a build is put to the test at once
MOST_EXTREMES, SPECIALISTS = 30, 20  # builds with everything in one number, and in a few
FINALISTS, STARTS, BLENDS, CLIMBS = 4, 2, 4, 4
MOST_RIVALS, SEARCHES = 6, 3


def check(exam: Examination) -> str:
    if exam.game.most_sides < 2:
        raise DoesNotApply("The game has only one side")
    players = [each for each in exam.players if exam.is_legal(each)]
    if not players:
        raise DoesNotApply("None of the characters is legal, so there is nobody to compare a build with")
    rivals = _rivals(exam, max(players, key=partial(_cost, exam)))
    if not (spaces := list(_spaces(exam, rivals[0]))):
        raise DoesNotApply("The game has no budget and no limit on picks, so no two builds cost the same")
    exam.need_compiling()
    fights = RANKING[exam.allowance.is_timed or exam.allowance.left >= BUDGET[1]]
    wins = {sheet: {each: exam.play(Case.duel(sheet, each), fights).share(0) for each in rivals} for sheet in rivals}
    like = max(rivals, key=lambda sheet: sum(wins[sheet].values()))
    # If it already crushes most of them, as a fighter may a wizard in a duel, beating those says nothing of a build.
    crushed = [each for each in rivals if each != like and wins[like][each] >= EACH.limit]
    rivals = [each for each in rivals if each not in crushed] if 2 * len(crushed) >= len(rivals) else rivals
    spaces, tried, found = list(_spaces(exam, like)), 0, len(exam.findings)
    for at, space in enumerate(spaces):
        if at == 2 and any(each.kind == "broken build" for each in exam.findings[found:]):
            break  # varying everything would only find the same again
        try:
            with exam.allowance.portion((0.4, 0.9)[at] if spaces[at + 1 :] else 1):
                tried += _search(exam, space, rivals)
        except OutOfTime:
            exam.is_cut = True
    if not tried:
        raise OutOfTime
    return f"None of {counted(tried, 'legal build')} nearly always beats {listed(each.name for each in rivals)}"


def _cost(exam: Examination, sheet: Character) -> tuple[int, int]:
    """Give the points spent, and the sum of the levels, which some games leave out of their budget."""
    budget = exam.catalogue.budget(sheet)
    return budget.spent if budget else 0, sum(getattr(sheet, name) for name in levels(type(sheet)))


def _rivals(exam: Examination, like: Character) -> list[Character]:
    """List a character and the others of the same cost and level. Those with another kind of sheet are left out."""
    alike = [
        sheet
        for sheet in dict.fromkeys([like, *exam.players, *exam.game.roster.values()])
        if type(sheet) is type(like) and exam.is_legal(sheet)
        if not has_levels(exam.rules) or level_of(exam.rules, sheet) == level_of(exam.rules, like)
        if all(abs(a - b) <= SAME_COST * abs(b) for a, b in zip(_cost(exam, sheet), _cost(exam, like), strict=True))
    ]
    return alike[:MOST_RIVALS]


def _spaces(exam: Examination, like: Character) -> Iterator[BuildSpace]:
    """Yield the builds that differ only in levels, then only in picks, and then in both. Each has its own faults."""
    numbers, picks = [*levels(type(like))], [*exam.catalogue.fields(like)]
    spent = exam.catalogue.budget(like)

    def space(hold: Sequence[str]) -> BuildSpace | None:
        with suppress(BadInput):  # there is nothing to vary
            return BuildSpace(exam.rules, like, None, (), ["tactic", *hold])
        return None

    whole = space([] if spent else numbers)
    if not whole or not whole.amounts:
        return
    varied = {dial.field.name for dial in whole.dials}
    if varied & {*numbers} and varied & {*picks}:
        yield from filter(None, [space([*varied - {*numbers}]), space(numbers)])
    yield whole


def _search(exam: Examination, space: BuildSpace, rivals: list[Character]) -> int:
    """Climb toward a build that crushes the rivals, report it if it does, and return how many builds were tried."""
    with progress(0) as advance:
        duels = Duels(space, LOOK, exam.seed, exam.engine, exam.threads, advance)
        likeliest, most = None, BAR.floor
        try:
            with exam.allowance.portion(0.9):
                duels.budget = BUDGET[1] if exam.allowance.is_timed else min(BUDGET[1], exam.allowance.left)
                if duels.budget < BUDGET[0]:
                    raise OutOfTime
                for build in _candidates(Climber(duels), rivals, exam.seed):
                    if (wins := _merit(duels, build, rivals)) > SURE and _confirm(exam, duels, build, rivals):
                        likeliest = None
                        break
                    if most < wins <= SURE:
                        likeliest, most = build, wins
        except (OutOfFights, OutOfTime):
            exam.is_cut |= duels.spent < BUDGET[1] / 2
        for build, foe, error in duels.crashes[:1]:
            report_crash(exam, Case.duel(build.replace(name=f"Rebuilt {build.name}"), foe), error, exam.seed)
        duels.budget = float("inf")
        if likeliest:
            _confirm(exam, duels, likeliest, rivals)
        exam.allowance.charge(duels.spent)
    return len(duels.tried)


def _candidates(climber: Climber, rivals: list[Character], seed: int) -> Iterator[Character]:
    """Yield the best of some extreme builds, then blends of them, and then climbs in small steps."""
    duels, space, breeder = climber.duels, climber.space, Breeder(climber.space, seed)
    merit = partial(_merit, duels, rivals=rivals)

    def best_few(builds: Iterable[Character], against: Character) -> list[Character]:
        finalists = sorted(dict.fromkeys(builds), key=lambda each: -duels.score(each, {against: 1}))[:FINALISTS]
        return sorted(finalists, key=lambda each: -merit(each))

    def hardest(build: Character) -> Character:
        return min(rivals, key=lambda each: duels.score(build, {each: 1}))

    numbers = [dial for dial in space.amounts if dial.is_number][:MOST_EXTREMES]
    # The simplest come first, since a build with everything in one number says most plainly what is wrong.
    starts = best_few((_shifted(space, space.blank, dial) for dial in numbers), space.like)[:STARTS]
    yield from starts[:1]
    # Some builds are strong only with three things at once, and each small step toward them seems to gain nothing.
    for build in dict.fromkeys([space.like, *starts]):
        for _ in range(BLENDS):
            blend = best_few([build, *(_shifted(space, build, dial) for dial in numbers)], hardest(build))[0]
            if merit(blend) <= merit(build):
                break
            yield (build := blend)
        starts.append(build)
    starts += best_few((breeder.specialist() for _ in range(SPECIALISTS)), space.like)
    for build in sorted(dict.fromkeys(starts), key=lambda each: -merit(each))[:STARTS]:
        yield build
        for _ in range(CLIMBS):
            higher = climber.climb(build, {hardest(build): 1})
            # A climb stops once its foe is crushed, which may still be short of nearly always.
            if (higher := climber.climb(build, {build: 1}) if higher == build else higher) == build:
                break
            yield (build := higher)


def _shifted(space: BuildSpace, build: Character, dial: BuildVariable) -> Character:
    """Move a third of what a build has spent to one number, taking every discount. Failing that, leave it as it is."""
    held = [each for each in space.amounts if each.is_number and each.of(build) != each.values[0] and each is not dial]
    shifted = build
    for each in held:
        less = round(each.values.index(each.of(build)) / 3)
        shifted = space.discounted(space.stepped(shifted, each, -less) or shifted, each)
    raised = space.stepped(shifted, dial, 1)
    if not raised or not space.is_legal(raised := space.discounted(raised, dial)):
        return build
    return space.spent_on(raised, [dial, *held])


def _merit(duels: Duels, build: Character, rivals: list[Character]) -> float:
    """Give a build's mean share of wins, with a draw as half, or less if one rival stands up to it."""
    shares = [(1 + duels.score(build, {each: 1})) / 2 for each in rivals]
    return min(sum(shares) / len(shares), min(shares) + BAR.limit - EACH.limit)


def _confirm(exam: Examination, duels: Duels, build: Character, rivals: list[Character]) -> bool:
    """Play a build again on fresh dice, report it if it still crushes the rivals, and say whether it did."""
    space, like = duels.space, duels.space.like
    # A build may spend what its model left over, and then it is dearer than these rivals.
    costs = zip(_cost(exam, build), *(_cost(exam, each) for each in rivals), strict=True)
    is_dearer = any(ours > (1 + SAME_COST) * max(theirs) for ours, *theirs in list(costs)[:1])
    if build == like or is_dearer or not space.is_legal(build):
        return False
    named, results = build.replace(name=f"Rebuilt {like.name}"), {}
    for rival in rivals:
        try:
            duel = results[rival] = duels.duel(named, rival, 2, FRESH)
        except (BadInput, RuleError):
            return False
        if not EACH.is_passed(estimates.among(duel.wins, SEARCHES)):
            return False
    wins = estimates.share(sum(each.won for each in results.values()), FRESH * len(rivals), SEARCHES)
    if not BAR.is_passed(wins):
        return False
    hardest = min(results, key=lambda each: results[each].wins)
    changed = [dial for dial in space.dials if dial.of(build) != dial.of(like)]
    whom, (change, payment) = listed(each.name for each in rivals), _described(space, build)
    exam.findings.append(
        Finding(
            "broken build",
            f"{like.name} rebuilt {change} is legal, and beats characters of the same cost"
            f" {int(100 * wins)} times in 100.",
            f"It fought {whom}, from both seats. At worst, against {hardest.name}, it won"
            f" {results[hardest].wins.text} of {exam.fresh(FRESH)}.{payment}"
            f"{_leaning(space, build)}{_excess(space, build, rivals)}",
            Case.duel(named, hardest).python("wb.simulate", "fights=2_000"),
            Gauge("won", wins, BAR.limit),
            partial(Simulation(results[hardest].tallies[0]).fight, "typical"),
            subjects=[dial.key or str(dial.of(build)) for dial in changed if dial.of(build)],
        )
    )
    return True


def _described(space: BuildSpace, build: Character) -> tuple[str, str]:
    """Say what a build has more of than its model, with the largest rise first, and then what paid for it."""
    like, gained, lost = space.like, {}, []
    for dial in space.amounts:
        now, rise = dial.of(build), dial.values.index(dial.of(build)) - dial.values.index(dial.of(like))
        attached = [str(each.of(build)) for each in space.attached_to(dial) if each.of(build)]
        is_reworked = any(each.of(build) != each.of(like) for each in space.attached_to(dial))
        if rise > 0 or (now and is_reworked):
            words = spoken(dial.name) if dial.is_pick else f"{spoken(dial.name)} {now}"
            gained[words + (f" ({listed(attached)})" if attached else "")] = rise
        elif rise < 0:
            lost.append(spoken(dial.name))
    for dial in space.dials:
        if dial not in space.amounts and not dial.key and dial.of(build) != dial.of(like):
            gained[setting_words(spoken(dial.name), dial.of(build))] = 0
    if not gained:
        return f"with less {listed(lost)}", ""
    more = listed(sorted(gained, key=lambda words: -gained[words]))
    return f"with {more}", f" It is paid for out of {listed(lost, 8)}." if lost else ""


def _excess(space: BuildSpace, build: Character, rivals: list[Character]) -> str:
    """Name the level that is furthest above any rival's, if it is more than double."""
    highest = {dial: max(map(dial.of, rivals)) for dial in space.levels}
    for dial in sorted(highest, key=lambda each: highest[each] - each.of(build))[:1]:
        if dial.of(build) > 2 * highest[dial] > 0:
            return f" Nothing stops {spoken(dial.name)} at {dial.of(build)}, where they have at most {highest[dial]}."
    return ""


def _leaning(space: BuildSpace, build: Character) -> str:
    """Name an attached pick, such as a weakness, without which the build could not be afforded."""
    attached = Counter(dial.of(build) for dial in space.dials if dial.key and dial not in space.amounts)
    for name, count in attached.most_common():
        bare = build
        for dial in space.dials if name else ():
            if dial.key and dial not in space.amounts and dial.of(build) == name:
                bare = dial.turned(bare, dial.values[0])
        if count > 1 and (over := space.spent(bare)) > 0:
            return f" It takes {name} {count} times, without which it would be {over:g} over the budget."
    return ""
