"""Looks for a declared rule that no fight, sheet or price reads."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from workbench.analysis.checkup.allowance import OutOfTime
from workbench.analysis.checkup.cases import Case
from workbench.analysis.checkup.examination import DoesNotApply, Examination
from workbench.analysis.checkup.finding import Finding
from workbench.analysis.display.results import listed
from workbench.analysis.estimates import counted
from workbench.analysis.player_words import spoken
from workbench.core.code.watchdog import designers_code
from workbench.core.deciders import TACTIC_RULE
from workbench.core.errors import BadInput, RuleError
from workbench.core.game import own_rules
from workbench.core.lineup import Lineup
from workbench.core.model import fields_of
from workbench.core.picks.pick_fields import pick_fields
from workbench.core.rules import Rules
from workbench.simulation.plain import PlainFights

FIGHTS = 2  # of each matchup


def check(exam: Examination) -> str:
    # The engine itself reads these, and the tables that sheets pick from.
    picked = {each.table for kind in exam.game.sheet_classes for each in pick_fields(kind).values()}
    declared = [name for name in own_rules(type(exam.rules)) if name not in ("max_rounds", TACTIC_RULE, *picked)]
    if not declared:
        raise DoesNotApply("The game declares no rules")
    read: set[str] = set()
    mentioned = set(filter(exam.catalogue.book.snapshot.code.walk.is_read, declared))
    tried = 0
    try:
        for rules, case in _trials(exam):
            if read.issuperset(declared):
                break
            exam.spend_plain(FIGHTS)
            with suppress(BadInput, RuleError):
                lineup = Lineup(rules, case.sides)
                mentioned.update(filter(lineup.book.snapshot.code.walk.is_read, declared))
                _note_reads(lineup, exam.seed, read)
                tried += 1
    except OutOfTime:
        exam.is_cut = True
    if not tried:
        raise OutOfTime
    unread = [name for name in declared if name not in read]
    if unused := [name for name in unread if name not in mentioned]:
        names, are, it = _quoted(unused), *(("are", "them") if unused[1:] else ("is", "it"))
        exam.findings.append(
            Finding(
                "unused rule",
                f"{names} {are} declared, but nothing reads {it}, so changing {it} does nothing.",
                f"No fight, sheet or price read {it} in {counted(tried, 'matchup')}, and none of the game's code"
                f" names {it}. Look for a number written in {'their' if unused[1:] else 'its'} place.",
                f"wb.reference(rules)  # look for {', '.join(unused)}",
            )
        )
    rare = f", though {_quoted(unread)} never came up in these {exam.word}s" if unread and not exam.is_cut else ""
    return f"The game's code uses {'its one rule' if len(declared) == 1 else f'all {len(declared)} rules'}{rare}"


def _quoted(names: list[str]) -> str:
    return listed(f"“{spoken(name)}”" for name in names)


def _trials(exam: Examination) -> Iterator[tuple[Rules, Case]]:
    """Yield one matchup of each family, and then the first under each other setting of each switch."""
    cases = [*exam.encounters, *(Case.of(each.matchup) for each in exam.survey.closest())]
    yield from ((exam.rules, case) for case in cases)
    for name, field in fields_of(type(exam.rules)).items():
        for value in field.choices or ((False, True) if field.kind is bool else ()):
            with suppress(BadInput):
                if value != getattr(exam.rules, name):
                    yield from ((exam.rules.replace(**{name: value}), case) for case in cases[:1])


def _note_reads(lineup: Lineup, seed: int, read: set[str]) -> None:
    """Review a matchup's sheets and play it, adding the name of each attribute of the rules that is read."""
    rules, book, kind = lineup.rules, lineup.book, type(lineup.rules)
    spy = _spying(kind)
    object.__setattr__(rules, "__class__", spy)  # these rules are the lineup's own copy
    try:
        for sheet in dict.fromkeys(each.sheet for each in lineup.entrants):
            book.remarks(rules, sheet)
            fighter = book.fighter(rules, sheet)
            with designers_code():
                book.derived(rules, book.snapshot.adopt(sheet), fighter)
                book.card(rules, fighter)
        plain = PlainFights(lineup, seed)
        lineup.scene_for(lineup.fighters)
        for number in range(FIGHTS):
            plain.play(number, just_once=True)
    finally:
        object.__setattr__(rules, "__class__", kind)
        read.update(_reads)
        _reads.clear()


_reads: set[str] = set()


@cache
def _spying(kind: type[Rules]) -> type[Rules]:
    def __getattribute__(self: Rules, name: str) -> Any:
        _reads.add(name)
        return object.__getattribute__(self, name)

    return type(kind.__name__, (kind,), {"__getattribute__": __getattribute__, "__module__": kind.__module__})
