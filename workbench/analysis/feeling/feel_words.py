"""Puts the measures of feel into a sentence and two tables."""

import math
from collections.abc import Mapping

from workbench.analysis.estimates import Estimate
from workbench.analysis.side_names import unit_of
from workbench.analysis.simulated.felt.feel_study import FeelStudy
from workbench.core.figures.measures import FELT, FELT_BY_FIGHTERS, SPIRAL
from workbench.simulation.feel.chances import AHEAD, BEHIND, SETTLED

Table = tuple[list[str], list[list[str]]]  # its header and its rows
Measures = Mapping[str, Estimate]
MEANINGS = {
    "minutes": "at a table, if people make every roll and choice",
    "rolls": "by everyone",
    "choices": "by everyone",
    "comebacks": f"the winner began some round with a chance under {BEHIND:.0%}",
    "foregone": f"of rounds begin with one side's chance over {SETTLED:.0%}",
    "lead changes": f"a side wins or goes over {AHEAD:.0%}, after another had",
    "first mover": "of wins go to the side that acts first",
    SPIRAL: "less harm done in a round, for being hurt",
}
HEADINGS = ("Decisions", "Seconds' wait", "Idle rounds", "Out before acting", "Death spiral")
NOTABLE = 0.05  # the least share that the sentence mentions


def sentence(study: FeelStudy, measures: Measures) -> str:
    word, minutes = unit_of(study.lineup), measures["minutes"]
    about = f"about {minutes:.0f} minutes" if minutes >= 1.5 else f"about {60 * minutes:.0f} seconds"
    said = [f"{'An' if word[0] in 'aeiou' else 'A'} {word} takes {about}."]
    if measures["foregone"].n:
        comebacks, foregone = measures["comebacks"], measures["foregone"]
        said.append(
            f"The winner comes from far behind {comebacks:.0%} of the time, and {foregone:.0%} of rounds are played"
            " when the result is all but certain."
        )
    for figure, least, says in (
        ("wait", 0, "{who} waits {value:.0f} seconds for a go{longest}."),
        ("idle", NOTABLE, "{who} is idle in {value:.0%} of rounds."),
        ("out before acting", NOTABLE, "{who} goes out before acting {value:.0%} of the time."),
    ):
        # The first side are the players, whose time is the one that matters.
        found = {who: measures[f"{who}.{figure}"] for who in study.fighters if study.side_of(who) == 0}
        if known := [who for who, each in found.items() if each.n and each > least]:
            who = max(known, key=found.__getitem__)
            said.append(
                says.format(who=who, value=found[who], longest=", the longest of their side" * (len(found) > 1))
            )
    if (spiral := measures[SPIRAL]).low > 0:
        said.append(f"A hurt fighter does {spiral:.0%} less harm.")
    elif spiral.n:
        is_sure = spiral.high < 2 * NOTABLE
        said.append("Being hurt costs little or nothing." if is_sure else "More fights may show a death spiral.")
    return " ".join(said)


def tables(study: FeelStudy, measures: Measures, played: Measures) -> list[Table]:
    beside = ["At your table"] if played else []
    whole = [
        [name.capitalize(), _cell(measures[name]), *(_cell(played.get(name)) for _ in beside), MEANINGS[name]]
        for name in FELT
        if measures[name].n
    ]
    fighters = []
    for who in study.fighters:
        names = [f"{who}.{figure}" for figure in FELT_BY_FIGHTERS]
        fighters.append([who, *(_cell(measures[name]) for name in names)])
        if any(name in played for name in names):
            fighters.append([f"{who}, at your table", *(_cell(played.get(name)) for name in names)])
    header = [f"Each {unit_of(study.lineup)}", "Simulated", *beside, "Meaning"]
    return [(header, whole), (["Who", *HEADINGS], fighters)]


def _cell(found: Estimate | None) -> str:
    """Give a figure no more digits than a few thousand fights can bear."""
    if found is None or not found.n:
        return ""
    style = ".0%" if found.unit == "share" else ".0f" if found >= 20 else ".1f"
    value, low, high = (format(each, style) for each in (found, found.low, found.high))
    return value if math.isnan(found.low) or low == high else f"{value} ({low.rstrip('%')} to {high.rstrip('%')})"
