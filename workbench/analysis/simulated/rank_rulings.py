"""`rank_rulings` finds which of the rules that the author did not state matter most."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from workbench.analysis.display import charts
from workbench.analysis.display.results import listed
from workbench.analysis.estimates import counted
from workbench.analysis.player_words import rule_words, setting_words, spoken
from workbench.analysis.side_names import fights_of, roll_call
from workbench.analysis.simulated.caveats import illegal_note, joined, sheets_note
from workbench.analysis.simulated.multi_result import MultiResult
from workbench.analysis.simulated.tallies import play_paired, slow_note
from workbench.analysis.tactic_credits import played_by
from workbench.core.adventure import Adventure
from workbench.core.dice.distribution import Dice
from workbench.core.dice.stream import checked_seed
from workbench.core.errors import BadInput
from workbench.core.fields import cell_text, label_for
from workbench.core.game import own_rules
from workbench.core.lineup import Lineup, Side
from workbench.core.model import fields_of
from workbench.core.names import distinct
from workbench.core.rules import Rules, checked_rules
from workbench.simulation.runner import Engine

COLUMNS = [
    "rule",
    "standing",
    "rival",
    "shift",
    "low",
    "high",
    "fights",
    "detectable",
    "matchup",
    "outcome",
    "first_side",
    "rounds",
]


def rank_rulings(
    rules: Rules,
    *matchups: Sequence[Side | Adventure] | Adventure,
    fights: int = 10_000,
    seed: int | None = 1,
    engine: Engine = "auto",
    threads: int | None = None,
) -> MultiResult:
    """Flip each inferred or filled rule in turn, and rank it by the furthest that it moves any outcome's share.

    A matchup is a list of sides, or an adventure. A switch takes each rival reading, but none of its `changes`; a
    number goes down and up by one, or by a quarter if that is more; dice go down and up by one. Tables are not
    flipped, and nor is the round limit unless the game declares it. All the intervals hold together. In the table,
    `first_side` is the signed change in the first side's wins, in the matchup that the rule moves most.
    """
    flips = list(rivals(checked_rules(rules)))
    if not matchups:
        raise BadInput("rank_rulings needs one or more matchups.")
    given = [[each] if isinstance(each, Adventure) else each for each in matchups]
    if not all(isinstance(sides, list | tuple) for sides in given):
        raise BadInput("Each matchup is a list of sides, such as [neo, guard] or [[neo], [guard, guard]].")
    versions = [rules, *(rules.replace(**{name: value}) for name, value in flips)]
    lineups = [[Lineup(each, sides) for each in versions] for sides in given]
    if not flips:
        sentence = "The game has no inferred or filled rule that can be flipped, so there is nothing to rank."
        note = sheets_note(*(group[0] for group in lineups))
        return MultiResult(sentence, pd.DataFrame(columns=COLUMNS), note=note).with_tallies([], [])
    played = play_paired(lineups, fights, checked_seed(seed), engine, threads)
    tests = sum(len(tally.outcomes) for tallies in played for tally in tallies[1:])
    rows, furthest = [], []
    for at, (name, value) in enumerate(flips, 1):
        tallies = [group[at] for group in played]
        moves = [
            (tally.change(each, tests), tally, label) for tally in tallies for each, label in tally.outcomes.items()
        ]
        change, tally, outcome = max(moves, key=lambda move: abs(move[0]))
        furthest.append(tally)
        # The furthest move may truly be another than the one that came out furthest, so every move bounds it.
        low = max(max(0, each.low, -each.high) for each, _, _ in moves)
        high = max(max(-each.low, each.high) for each, _, _ in moves)
        rows.append(
            {
                "rule": name,
                "standing": fields_of(type(rules))[name].about.standing,
                "rival": str(cell_text(value)),
                **{"shift": abs(change), "low": low, "high": high, "fights": change.n},
                "detectable": low > 0,
                "matchup": " v ".join(distinct([*map(roll_call, tally.lineup.sides)])) if change else "",
                "outcome": f"{outcome} {'more' if change > 0 else 'less'}" if change else "",
                "first_side": float(tally.change(0)),
                "rounds": float(max((each.change_in_rounds() for each in tallies), key=abs)),
            }
        )
    table = pd.DataFrame(rows, columns=COLUMNS).sort_values("shift", ascending=False, kind="stable", ignore_index=True)
    top = table.sort_values("detectable", ascending=False, kind="stable").drop_duplicates("rule").sort_index()
    moving = top[top.detectable]
    sample = f"{counted(len(matchups), 'matchup')} of {fights_of(played[0][0].lineup, played[0][0].fights)}"
    if len(moving):
        idle = f"{len(top) - len(moving)} of {len(top)} rulings make no detectable difference"
        most = 100 * moving["shift"].max()
        first = moving.rule[moving["shift"] >= moving["shift"].iloc[:3].min()]  # three, and any that tie with the third
        names = listed(f"“{spoken(rule)}”" for rule in first)
        lead = f"Decide {names} first: they move a result by up to {most:.0f} points"
        sentence = f"{lead}, while {idle} over {sample}."
    else:
        sentence = f"None of the {len(top)} rulings makes a detectable difference over {sample}."
    colours = [charts.colour(standing == "filled") for standing in top.standing]
    words = {(name, str(cell_text(value))): rule_words(name, value) for name, value in flips}
    labels = [label_for(words[flip]) for flip in zip(top.rule, top.rival, strict=True)]
    title = "Largest move in an outcome's share, in points (blue: inferred; orange: filled)"
    draw = charts.bar_chart(labels, top, "shift", title, "points", colours)
    wheres = ["as given", *(f"with {setting_words(spoken(name), value)}" for name, value in flips)]
    illegal = illegal_note(pair for group in lineups for pair in zip(wheres, group, strict=True))
    places = [[f"{name} {cell_text(value)}", {name: value}, rule_words(name, value)] for name, value in flips]
    result = MultiResult(sentence, table, draw, joined(illegal, slow_note(played[0]))).with_tallies(furthest, places)
    result.players = played_by(group[0].lineup for group in played)
    return result


def rivals(rules: Rules) -> Iterator[tuple[str, Any]]:
    """Yield each rule that is open to question, with each other value that it might reasonably have."""
    for name in own_rules(type(rules)):
        field, value = fields_of(type(rules))[name], getattr(rules, name)
        if field.about.standing == "stated":
            continue
        if field.choices or field.kind is bool:
            readings = [each for each in field.choices or (False, True) if each not in field.about.changes]
            yield from ((name, other) for other in readings if other != value)
        elif steps := field.about.steps:
            yield from ((name, other) for at, other in enumerate(steps) if abs(at - steps.index(value)) == 1)
        elif field.kind is int:
            step, (low, high) = max(1, abs(value) // 4), field.bounds
            yield from ((name, other) for other in (max(low, value - step), min(high, value + step)) if other != value)
        elif field.kind is Dice:
            yield from ((name, f"{value}{shift}") for shift in ("-1", "+1"))
