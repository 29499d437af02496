"""Looks for must-haves, traps and combos among the picks that the game prices or limits."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from workbench.analysis.balance.picks.pick_values import FEWEST_FIGHTS, pick_values
from workbench.analysis.balance.picks.priced_fields import priced_fields
from workbench.analysis.balance.picks.result import PickValues
from workbench.analysis.checkup.cases import Case
from workbench.analysis.checkup.checks.errors import against_the_like
from workbench.analysis.checkup.crashes import report_error
from workbench.analysis.checkup.examination import Bar, DoesNotApply, Examination
from workbench.analysis.checkup.finding import Finding
from workbench.analysis.display.results import listed
from workbench.analysis.estimates import Estimate, counted
from workbench.analysis.player_words import spoken
from workbench.core.errors import BadInput, RuleError
from workbench.core.picks.pick_fields import Option
from workbench.core.sheet import Character

COMBO = Bar(0.15, 0.07)  # of synergy
MOST_STUDIED, MOST_WITNESSES = 4, 12  # seats
FIGHTS = 1_000  # for each pick


class Seat(NamedTuple):
    """A player's character in one matchup."""

    sheet: Character
    case: Case

    @property
    def words(self) -> str:
        return f"{self.sheet.name} in {self.case.words}" if self.case.is_encounter else self.sheet.name


class Standout(NamedTuple):
    seat: Seat
    worth: PickValues
    row: Any  # of `verdicts`


def check(exam: Examination) -> str:
    fields = {sheet: priced_fields(exam.catalogue, sheet) for sheet in exam.players}
    free = dict.fromkeys(name for sheet in fields for name in exam.catalogue.fields(sheet) if name not in fields[sheet])
    unjudged = f"{listed(f'“{spoken(name)}”' for name in free)} {'are' if len(free) > 1 else 'is'} not judged"
    seats = [seat for seat in _seats(exam) if fields[seat.sheet]]
    if not seats:
        raise DoesNotApply(
            f"No pick has a price or a limit, so {unjudged}" if free else "The sheet has nothing to pick"
        )
    first = seats[: min(MOST_STUDIED, len({seat.sheet for seat in seats}))]

    def study(seat: Seat) -> PickValues:
        only = {name: exam.catalogue.names(exam.catalogue.fields(seat.sheet)[name]) for name in fields[seat.sheet]}
        with exam.allowance.portion(0.7 if first[first.index(seat) + 1 :] else 1):
            return _valued(exam, seat, only, with_pairs=True)

    studies = exam.screen(first, study, share=0.75)
    if not studies:
        raise DoesNotApply("None of the picks could be played")
    exam.is_cut |= any(each.is_rough and not each.is_lopsided for each in studies.values())
    verdicts: dict[str, dict[Option, list[Standout]]] = {"must-have": defaultdict(list), "trap": defaultdict(list)}
    for seat, worth in studies.items():
        for name, message in [] if exam.errors else list(worth.errors.items())[:1]:
            report_error(exam, RuleError(message), f"when {seat.words} takes {name}", _python(seat, fields[seat.sheet]))
        for row in worth.verdicts.itertuples():
            verdicts[str(row.verdict)][_option(worth, str(row.pick))].append(Standout(seat, worth, row))
    _report_combo(exam, studies, fields)
    # A pick must stand out for at least half of those who could take it.
    common = [
        found[0]
        for option, found in verdicts["must-have"].items()
        if 2 * len(found) >= sum(option in _gains(each) for each in studies.values())
    ]
    _report(exam, "must-have", common, "")
    _report_traps(exam, verdicts["trap"], studies, [each for each in seats if each not in studies][:MOST_WITNESSES])
    count = counted(len({option for each in studies.values() for option in _gains(each)}), "pick")
    aside = f"; {unjudged}, having no price or limit" if free else ""
    return f"None stands out among {count}, for {listed(seat.sheet.name for seat in studies)}{aside}"


def _seats(exam: Examination) -> Iterator[Seat]:
    """Yield each player in their closest matchup, and then in their others. Those with the most picks come first."""
    players = sorted(exam.players, key=lambda sheet: -len(exam.catalogue.held(sheet)))
    cases = {each: [case for case in exam.meant if case.is_encounter and each in case.teams[0]] for each in players}
    for sheet in players:
        cases[sheet] = cases[sheet] or [against_the_like(exam, sheet, sheet)]
        if exam.game.most_sides > 1 and not exam.encounters:  # some picks are for allies, or against several foes
            cases[sheet].append(Case(f"2 × {sheet.name} v 2 × {sheet.name}", [[sheet] * 2] * 2))
    for turn in range(max(map(len, cases.values()))):
        yield from (Seat(sheet, cases[sheet][turn]) for sheet in players if cases[sheet][turn:])


def _valued(exam: Examination, seat: Seat, only: dict[str, list[str]], with_pairs: bool) -> PickValues:
    count = sum(map(len, only.values()))
    least = FEWEST_FIGHTS * (2 * count + 11)
    budget = exam.allowance.grant(least, max(least, FIGHTS * (4 if with_pairs else 2) * (count + 3)))
    me, *against = seat.case.sides[:2]
    worth = pick_values(
        *(exam.rules, me, against[0] if against else None, FIGHTS, exam.seed, exam.engine, exam.threads),
        who=seat.sheet.name,
        only=only,
        budget=budget,
        pairs=with_pairs,
    )
    exam.stop_if(worth.was_interrupted)
    return worth


def _option(worth: PickValues, name: str) -> Option:
    field = worth.table.set_index("pick").field[name]
    return Option(field, name.removesuffix(f" ({field})"))


def _gains(worth: PickValues) -> dict[Option, Any]:
    return {_option(worth, str(row.pick)): row for row in worth.table.itertuples()}


def _python(seat: Seat, fields: Sequence[str]) -> str:
    who = [f"who={seat.sheet.name!r}"] if seat.case.teams[0][1:] else []
    return seat.case.python("wb.pick_values", *who, f"only={list(dict.fromkeys(fields))}", f"fights={FIGHTS:_}")


def _points(value: float, low: float, high: float) -> str:
    return Estimate(value, low, high, 1, "points").text


def _report_traps(
    exam: Examination, traps: dict[Option, list[Standout]], studies: dict[Seat, PickValues], witnesses: list[Seat]
) -> None:
    """Report the traps that are of no real use to anyone, in any matchup. Most picks suit only some."""

    def is_useful(trap: Option, worth: PickValues) -> bool:
        gains, first = _gains(worth), traps[trap][0]
        rivals = _gains(first.worth)[_option(first.worth, first.row.rival)].gain
        is_judged = any(each.worth is worth for each in traps[trap])
        return not is_judged and trap in gains and bool(gains[trap].low > 0 and gains[trap].gain > rivals / 3)

    left = [trap for trap in traps if not any(is_useful(trap, each) for each in studies.values())]
    for seat in witnesses:
        fields = exam.catalogue.fields(seat.sheet)
        only = {
            one.field: [each.name for each in left if each.field == one.field] for one in left if one.field in fields
        }
        with suppress(BadInput, RuleError):  # this character may take none of them
            worth = _valued(exam, seat, only, with_pairs=False) if only else None
            left = [trap for trap in left if not (worth and is_useful(trap, worth))]
    tried = len(studies) + len(witnesses)
    others = " It was of little use wherever else it was tried." if tried > 1 else ""
    _report(exam, "trap", [traps[each][0] for each in left], others)


def _report(exam: Examination, kind: str, verdicts: list[Standout], more: str) -> None:
    verdicts = sorted(verdicts, key=lambda each: -abs(each.row.lead))
    for seat, worth, row in verdicts[:1]:
        gains, option = worth.table.set_index("pick").gain, _option(worth, row.pick)
        others = f" So {'are' if verdicts[2:] else 'is'} {listed(each.row.pick for each in verdicts[1:])}."
        exam.findings.append(
            Finding(
                kind,
                f"“{row.pick}” is a {kind}: it adds {100 * gains[row.pick]:.0f} points of wins for {seat.words}, where"
                f" “{row.rival}” adds {100 * gains[row.rival]:.0f} and costs no {'more' if kind == 'trap' else 'less'}."
                + (others if verdicts[1:] else ""),
                f"On fresh dice the difference is {_points(row.lead, row.low, row.high)}.{more}",
                _python(seat, [option.field]),
                example=partial(worth.fight, "typical", at=row.pick),
                subjects=[_option(each.worth, each.row.pick).name for each in verdicts],
            )
        )


def _report_combo(exam: Examination, studies: dict[Seat, PickValues], fields: dict[Character, list[str]]) -> None:
    found: list[tuple[Seat, Any]] = [
        (seat, row)
        for seat, worth in studies.items()
        for row in worth.combos.itertuples()
        if COMBO.is_passed(Estimate(row.synergy, row.low, row.high, 1))  # type: ignore[arg-type]
    ]
    found.sort(key=lambda each: -each[1].synergy)
    pairs = {frozenset([row.first, row.second]): f"{row.first} with {row.second}" for _, row in found}
    for seat, row in found[:1]:
        others = f" Other such pairs: {listed([*pairs.values()][1:], 4)}." if len(pairs) > 1 else ""
        exam.findings.append(
            Finding(
                "combo",
                f"“{row.first}” and “{row.second}” add {100 * row.together:.0f} points of wins together for"
                f" {seat.words}, but only {100 * row.first_alone:.0f} and {100 * row.second_alone:.0f} apart.",
                f"On fresh dice they add {_points(row.synergy, row.low, row.high)} more than expected.{others}",
                _python(seat, fields[seat.sheet]),
                example=partial(studies[seat].fight, "typical", at=(row.first, row.second)),
                subjects=[_option(studies[seat], name).name for name in (row.first, row.second)],
            )
        )
