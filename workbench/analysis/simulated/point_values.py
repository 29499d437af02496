"""`point_values` measures what one more level of each attribute is worth."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import pandas as pd

from workbench.analysis.display import charts
from workbench.analysis.display.results import listed
from workbench.analysis.estimates import Estimate, overlapping
from workbench.analysis.player_words import spoken
from workbench.analysis.side_names import fights_of
from workbench.analysis.simulated.caveats import joined, sheets_note
from workbench.analysis.simulated.legality import first_allowed
from workbench.analysis.simulated.multi_result import MultiResult
from workbench.analysis.simulated.tallies import play_paired, slow_note
from workbench.core.adventure import Adventure
from workbench.core.dice.stream import checked_seed
from workbench.core.errors import BadInput, match
from workbench.core.lineup import Entrant, Lineup, Side, as_entrant
from workbench.core.model import fields_of
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules, checked_rules
from workbench.core.sheet import Character, levels
from workbench.simulation.runner import Engine

MOST_SKIPPED = 1_000  # values that `review` forbids, in each direction


def point_values(
    rules: Rules,
    character: Character,
    against: Side | Adventure | None = None,
    fights: int = 50_000,
    seed: int | None = 1,
    engine: Engine = "auto",
    threads: int | None = None,
) -> MultiResult:
    """Find what one more level of each attribute adds to a character's wins, against their twin or `against`.

    The next level is the next value that the level's steps and the game's `review` allow. An attribute that can go no
    higher is valued by its last level. Against an adventure, the character takes the place of their namesake in it.
    """
    character = as_entrant(checked_rules(rules), character, 0).sheet
    names = levels(type(character))
    if not names:
        raise BadInput(f"A {rules.game.name} sheet declares no attribute with level(), so there is nothing to value.")
    book = Rulebook(rules)
    sheets = [_next_level(book, rules, character, name) for name in names]
    steps = [getattr(sheet, name) - getattr(character, name) for name, sheet in zip(names, sheets, strict=True)]
    against = against or (character if rules.game.most_sides > 1 else None)
    lineups = [Lineup(rules, _sides(sheet, against)) for sheet in [character, *sheets]]
    baseline, *tallies = play_paired([lineups], fights, checked_seed(seed), engine, threads)[0]
    worth = {}
    for name, step, tally in zip(names, steps, tallies, strict=True):
        change = tally.change(0, len(names))
        worth[name] = change if step >= 0 else Estimate(-change, -change.high, -change.low, change.n, "points")
    ranked = sorted(worth, key=lambda name: -worth[name])
    table = pd.DataFrame(
        [{"attribute": name, **worth[name].cells("worth"), "detectable": worth[name].is_detectable} for name in ranked]
    )
    idle = [spoken(name) for name in ranked if not worth[name].is_detectable]
    whose = "the party" if baseline.lineup.adventure else character.name
    start = f"As given, {whose} wins {baseline.share(0):.1%} of {fights_of(baseline.lineup, baseline.fights)}."
    if len(idle) == len(ranked):
        sentence = "No single level makes a detectable difference."
    else:
        rest = f" Nothing detectable comes of raising {listed(idle)}." if idle else ""
        moving = {spoken(name): worth[name] for name in ranked if worth[name].is_detectable}
        top = next(iter(moving))
        if moving[top] < 0:
            sentence = f"No level detectably adds to that, and one of {listed(moving)} lowers it."
        elif (best := overlapping(top, moving))[1:]:
            lead = f"Levels of {listed(best)} add the most, and are too close to tell apart"
            sentence = f"{lead}: {top} adds {moving[top].text}.{rest}"
        else:
            sentence = f"A level of {top} adds the most: {moving[top].text}.{rest}"
    draw = charts.bar_chart([*map(spoken, ranked)], table, "worth", "Points of win share for one more level", "points")
    places = [[name] for name in ("as given", *names)]
    note = joined(sheets_note(lineups[0]), *_step_notes(book, rules, character, names, sheets), slow_note([baseline]))
    return MultiResult(f"{start} {sentence}", table, draw, note).with_tallies([baseline, *tallies], places)


def _next_level(book: Rulebook, rules: Rules, sheet: Character, name: str) -> Character:
    """Move one level to the next allowed value above, or else below. If `review` allows none, take the nearest."""
    numbers = fields_of(type(sheet))[name].numbers
    at = numbers.index(getattr(sheet, name))

    def changed() -> Iterator[Character]:
        for value in chain(numbers[at + 1 :][:MOST_SKIPPED], numbers[:at][::-1][:MOST_SKIPPED]):
            yield sheet.replace(**{name: value})

    return first_allowed(book, rules, sheet, changed()) or next(changed(), sheet)


def _step_notes(
    book: Rulebook, rules: Rules, given: Character, names: list[str], sheets: list[Character]
) -> Iterator[str]:
    """Say which steps were priced where they are not one up, and which of them the game forbids."""
    unusual, forbidden = [], []
    for name, sheet in zip(names, sheets, strict=True):
        before, after = getattr(given, name), getattr(sheet, name)
        if after != before + 1:
            unusual.append(f"{spoken(name)} from {min(before, after)} to {max(before, after)}")
        if not first_allowed(book, rules, given, [sheet]):
            forbidden.append(f"{spoken(name)} {after}")
    if unusual:
        yield f"The level that was priced is {listed(unusual, 20)}."
    if forbidden:
        yield f"{given.name} is illegal with {listed(forbidden, 20)}, and was priced so for want of a legal step."


def _sides(sheet: Character, against: Side | Adventure | None) -> list[Side | Adventure]:
    if not isinstance(against, Adventure):
        return [sheet, against] if against else [sheet]
    party, *foes = against.sides
    names = [each.name for each in party]
    seat = names.index(match("member of the party", sheet.name, names))
    member = replace(old, sheet=sheet) if isinstance(old := party[seat], Entrant) else sheet
    return [against.with_sides([[*party[:seat], member, *party[seat + 1 :]], *foes])]
