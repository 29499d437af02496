"""Presents a checkup as a table, as text, and as one page for a notebook or a file."""

import textwrap
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

import pandas as pd
from markupsafe import Markup

from workbench.analysis.checkup.examination import Examination
from workbench.analysis.checkup.finding import KINDS, Finding, by_cause
from workbench.analysis.display.pages import page, render
from workbench.analysis.display.results import Result, listed
from workbench.analysis.estimates import counted
from workbench.analysis.player_words import label_words
from workbench.analysis.simulated.caveats import joined
from workbench.core.errors import BadInput, RuleError, match, whole_number
from workbench.core.files.folders import locate
from workbench.core.files.text import PathLike, about_file, write_whole
from workbench.play import Fight

State = Literal["found", "sound", "partly", "no time", "failed", "does not apply"]
HEADINGS: dict[State, str] = {
    "sound": "Checked, and sound",
    "partly": "Sound as far as there was time to look",
    "no time": "No time for",
    "failed": "Could not be checked",
    "does not apply": "Not checked",
}
ENCOUNTERS, MOST_LISTED = "The encounters, at a first look", 12
COLUMNS = ["kind", "finding", "evidence", "cure", "python", "part_of"]
STORY_START, STORY_END = 24, 8  # lines of a long fight that the page shows


class Outcome(NamedTuple):
    """How a check went. `text` says what it covered, or why it did not run."""

    state: State
    text: str


class Checkup(Result):
    """`findings` has one for each cause, the most important first, and `checks` says how each kind of check went.

    The table has a row for each finding, followed by any that it accounts for, which name its kind in `part_of`.
    """

    def __init__(self, exam: Examination, outcomes: Mapping[str, Outcome], was_interrupted: bool) -> None:
        self.findings, self.was_interrupted = by_cause(exam.findings), was_interrupted
        self._title, self._word = exam.game.title, exam.word
        self._variant = "" if exam.rules.label == "default" else label_words(exam.rules.label)
        self._encounters = _encounters(exam)
        found = {each.kind for each in exam.findings}
        self._outcomes = {
            kind: Outcome("found", "") if kind in found else outcomes[kind]
            for kind in KINDS
            if kind in found or kind in outcomes
        }
        self.checks = pd.DataFrame(
            [(kind, *each) for kind, each in self._outcomes.items()], columns=["kind", "state", "about"]
        )
        rows = [
            (each.kind, each.sentence, each.evidence, each.cure.sentence if each.cure else "", each.python, part_of)
            for cause in self.findings
            for each, part_of in [(cause, ""), *((effect, cause.kind) for effect in cause.effects)]
        ]
        super().__init__(self._sentence(), pd.DataFrame(rows, columns=COLUMNS), None, self._note(exam))

    def fight(self, which: int | str = 1) -> Fight:
        """Open the fight that shows a finding, given by its number on the page or by its kind."""
        everything = [each for cause in self.findings for each in (cause, *cause.effects)]
        if not everything:
            raise BadInput("Nothing was found, so there is no fight to open.")
        if not isinstance(which, str):
            return self.findings[whole_number("The finding's number", which, 1, len(self.findings)) - 1].fight()
        kind = match("finding of the kind", which, dict.fromkeys(each.kind for each in everything))
        return next(each for each in everything if each.kind == kind).fight()

    def save(self, path: PathLike) -> Path:
        """Write the page as one HTML file, which needs no network and fits a phone."""
        with about_file((file := page_file(path)).name):
            write_whole(file, page(f"Checkup: {self._title}", self.to_html()).encode(errors="replace"))
        return file

    # Words

    def _kinds(self, *states: State) -> list[str]:
        return [kind for kind, each in self._outcomes.items() if each.state in states]

    def _sentence(self) -> str:
        sound, missed = len(self._kinds("sound", "partly")), len(self._kinds("no time", "failed"))
        parts = [f"{counted(sound, 'check')} found nothing"] if sound else []
        parts += [f"{missed if sound else counted(missed, 'check')} did not finish"] if missed else []
        rest = f"{listed(parts)}." if parts else ""
        if not self.findings:
            return f"Nothing was found wrong with {self._title}: {rest}" if sound else "Nothing could be checked."
        counts = Counter(each.kind for each in self.findings)
        kinds = listed((kind if count == 1 else f"{kind} ({count})" for kind, count in counts.items()), 8)
        return joined(f"{self._title} has {counted(len(self.findings), 'finding')}: {kinds}.", rest)

    def _note(self, exam: Examination) -> str:
        allowance, why = exam.allowance, exam.obstacle.rstrip(".")
        given = f"{allowance.total / 60:g} minute{'s' * (allowance.total != 60)}" if allowance.is_timed else ""
        more = (
            f"A larger {'minutes' if given else 'budget'}= would look further."
            if self._kinds("no time", "partly")
            else ""
        )
        source = f"its {counted(len(exam.encounters), 'encounter')} and its roster" if exam.encounters else "its roster"
        return joined(
            "It was interrupted, and this is what it had found by then." if self.was_interrupted else "",
            exam.obstacle and f"These rules run as plain Python, so they got fewer checks. That is because {why}.",
            f"It played {source}, on a budget of {given or counted(int(allowance.total), 'fight')}.",
            "" if self.was_interrupted else more,
            "" if exam.encounters else "Give the game its encounters, and it will judge the fights that you intend.",
        )

    def _groups(self) -> dict[State, list[tuple[str, str]]]:
        """Group the checks that found nothing by how they went. Kinds of which the same is said share a line."""
        groups: dict[State, list[tuple[str, str]]] = {}
        for state in HEADINGS:
            lines: dict[str, list[str]] = {}
            for kind in self._kinds(state):
                lines.setdefault(self._outcomes[kind].text, []).append(kind)
            if lines:
                groups[state] = [(", ".join(kinds).capitalize(), text) for text, kinds in lines.items()]
        return groups

    def __repr__(self) -> str:
        parts = [self.sentence]
        for number, finding in enumerate(self.findings, 1):
            lines = [finding.evidence, *(f"A side effect ({each.kind}): {each.sentence}" for each in finding.effects)]
            if cure := finding.cure:
                lines.append(joined(f"A cure: {cure.sentence}", cure.impact.sentence if cure.impact else ""))
            lines.append(textwrap.indent(finding.python, "    "))
            parts.append(f"{number}. {finding}\n" + textwrap.indent("\n".join(lines), "   "))
        if self._encounters:
            parts.append("\n".join([f"{ENCOUNTERS}:", *(f"   {name}: {how}" for name, how in self._encounters)]))
        for state, checks in self._groups().items():
            parts.append(
                "\n".join([f"{HEADINGS[state]}:", *(f"   {kinds}. {text}".rstrip() for kinds, text in checks)])
            )
        return "\n\n".join([*parts, self.note])

    # The page

    @cached_property
    def _stories(self) -> dict[Finding, list[str]]:
        return {each: _story(each) for each in self.findings}

    def to_html(self, with_chart: bool = True) -> Markup:
        shown = {"title": self._title, "variant": self._variant, "word": self._word, "stories": self._stories}
        groups = self._groups()
        return render(
            "checkup.html",
            __package__,
            checkup=self,
            encounters={ENCOUNTERS: self._encounters} if self._encounters else {},
            groups=groups,
            headings=HEADINGS,
            outcomes=self._outcomes,
            **shown,
        )

    def _rows(self) -> list[list[str]]:
        return []  # the text has them all


def page_file(path: PathLike) -> Path:
    """Return where a page would be saved, or raise BadInput if that is no name for one."""
    if (file := locate(path)).suffix.lower() not in (".html", ".htm"):
        raise BadInput(f"A checkup is saved as a web page, so {file.name} must end in .html.")
    return file


def _encounters(exam: Examination) -> list[tuple[str, str]]:
    """Say how each encounter goes, the hardest first. Only the designer knows how hard one is meant to be."""
    played = [each for each in exam.survey.played.values() if each.matchup.kind == "encounter"]
    lines = []
    for each in sorted(played, key=lambda each: each.tallies[0].share(0))[:MOST_LISTED]:
        tally = each.tallies[0]
        wins, rounds = round(tally.share(0) * tally.fights), tally.mean_rounds()
        lines.append((each.matchup.name, f"the party won {wins} of {tally.fights}, in {rounds:.1f} rounds on average."))
    rest = len(played) - len(lines)
    return lines + [(counted(rest, "other"), "no harder than those.")] * bool(rest)


def _story(finding: Finding) -> list[str]:
    try:
        lines = finding.fight().story
    except (BadInput, RuleError):
        return []
    if (skipped := len(lines) - STORY_START - STORY_END) > 1:
        return [*lines[:STORY_START], f"… {skipped:,} more lines …", *lines[-STORY_END:]]
    return lines
