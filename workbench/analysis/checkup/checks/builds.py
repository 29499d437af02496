"""Looks for a legal build that nearly always beats every one of the game's characters of the same cost."""

from collections import Counter
from collections.abc import Iterator, Sequence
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
from workbench.analysis.simulated.simulate import Simulation
from workbench.core.errors import BadInput, RuleError
from workbench.core.sheet import Character, levels

BAR = Bar(0.9, 0.85)
SAME_COST = 0.15  # the share by which two costs may differ
LOOK, FRESH = 150, 600  # fights in a duel
BUDGET = (6_000, 90_000)  # the fewest and the most fights for one search
STARTS, CANDIDATES = 2, 6  # climbs from new builds, and the builds from which each is chosen
MOST_RIVALS = 6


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
    like = max(rivals, key=lambda sheet: sum(exam.play(Case.duel(sheet, each), 50).share(0) for each in rivals))
    spaces, tried, found = list(_spaces(exam, like)), 0, len(exam.findings)
    for at, space in enumerate(spaces):
        if at == 2 and any(each.kind == "broken build" for each in exam.findings[found:]):
            break  # varying everything would only find the same again
        try:
            with exam.allowance.portion(0.5 if spaces[at + 1 :] else 1):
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
    """List a character and the others of the same cost. Foes that have another kind of sheet are not rivals."""
    alike = [
        sheet
        for sheet in dict.fromkeys([like, *exam.players, *exam.game.roster.values()])
        if type(sheet) is type(like) and exam.is_legal(sheet)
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
        climber, found = Climber(duels), None
        try:
            with exam.allowance.portion(0.8):
                duels.budget = granted = exam.allowance.grant(*BUDGET) if not exam.allowance.is_timed else BUDGET[1]
                try:
                    found = next((each for each in _summits(climber, exam.seed) if _crushes(duels, each, rivals)), None)
                finally:
                    exam.allowance.refund(granted - duels.spent)
        except (OutOfFights, OutOfTime):
            exam.is_cut |= duels.spent < BUDGET[1] / 2
        duels.budget = float("inf")
        for build, foe, error in duels.crashes[:1]:
            report_crash(exam, Case.duel(build.replace(name=f"Rebuilt {build.name}"), foe), error, exam.seed)
        if found := found or climber.latest:
            with suppress(BadInput, RuleError):
                _confirm(exam, duels, found, rivals)
    return len(duels.tried)


def _summits(climber: Climber, seed: int) -> Iterator[Character]:
    """Yield better and better builds. The first are near the character as written, and so are easy to read."""
    duels, like, breeder = climber.duels, climber.space.like, Breeder(climber.space, seed)
    for at in range(1 + STARTS):
        starts = [breeder.specialist() for _ in range(CANDIDATES)] if at else [like]
        yield (summit := climber.climb(max(starts, key=lambda each: duels.score(each, {like: 1})), {like: 1}))
        for _ in range(2):
            if (higher := climber.climb(summit, {summit: 1})) == summit:
                break
            yield (summit := higher)


def _crushes(duels: Duels, build: Character, rivals: list[Character]) -> bool:
    """Say whether a build's lead over each rival is enough to be likely to pass on fresh dice."""
    return all((1 + duels.score(build, {each: 1})) / 2 > BAR.limit + 0.03 for each in rivals)


def _confirm(exam: Examination, duels: Duels, build: Character, rivals: list[Character]) -> None:
    space, like = duels.space, duels.space.like
    # A build may spend what its model left over, and then it is dearer than these rivals.
    costs = zip(_cost(exam, build), *(_cost(exam, each) for each in rivals), strict=True)
    is_dearer = any(ours > (1 + SAME_COST) * max(theirs) for ours, *theirs in list(costs)[:1])
    if build == like or is_dearer or not space.is_legal(build):
        return
    named, results = build.replace(name=f"Rebuilt {like.name}"), {}
    fights = FRESH if exam.allowance.left >= FRESH * len(rivals) else FRESH // 3
    for rival in rivals:
        exam.allowance.spend(fights)
        duel = results[rival] = duels.duel(named, rival, 2, fights)
        if not BAR.is_passed(estimates.among(duel.wins, 3)):
            return
    hardest = min(results, key=lambda each: results[each].wins)
    changed = [dial for dial in space.dials if dial.of(build) != dial.of(like)]
    whom = listed(each.name for each in rivals)
    exam.findings.append(
        Finding(
            "broken build",
            f"{like.name} rebuilt with {_described(space, build)} is legal, and beats everyone of the same cost"
            f" {int(100 * results[hardest].wins)} times in 100.",
            f"It fought {whom}, from both seats. Against {hardest.name} it won {results[hardest].wins.text} of"
            f" {exam.fresh(fights)}.{_leaning(space, build)}",
            Case.duel(named, hardest).python("wb.simulate", "fights=2_000"),
            Gauge(f"won against {hardest.name}", results[hardest].wins, BAR.limit),
            partial(Simulation(results[hardest].tallies[0]).fight, "typical"),
            subjects=[dial.key or str(dial.of(build)) for dial in changed if dial.of(build)],
        )
    )


def _described(space: BuildSpace, build: Character) -> str:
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
    paid = f", and less {listed(lost, 4)}," if lost else ""
    return listed(sorted(gained, key=lambda words: -gained[words])) + paid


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
