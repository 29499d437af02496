"""`search_builds` looks for the strongest legal build, and then for whatever beats it."""

import math
from collections.abc import Sequence

from workbench.analysis.display.progress import progress, reported_to
from workbench.analysis.simulated.builds.duels import Duels
from workbench.analysis.simulated.builds.hunt import Hunt
from workbench.analysis.simulated.builds.result import Builds
from workbench.analysis.simulated.builds.space import BuildSpace
from workbench.analysis.simulated.builds.verdict import Verdict
from workbench.analysis.simulated.tallies import check_engine, checked_fights
from workbench.core.adventure import Adventure
from workbench.core.dice.stream import checked_seed
from workbench.core.errors import BadInput, whole_number
from workbench.core.lineup import as_entrant
from workbench.core.rules import Rules, checked_rules
from workbench.core.sheet import Character
from workbench.simulation.runner import Engine

USUAL_DUELS = 5_000  # With a long list of picks, the time goes on setting up each duel and not on its fights.


def search_builds(
    rules: Rules,
    like: Character,
    points: int | None = None,
    starts: int = 4,
    fights: int = 4_000,
    seed: int | None = 1,
    also: Sequence[str] = (),
    hold: Sequence[str] = (),
    engine: Engine = "auto",
    threads: int | None = None,
    budget: int | None = None,
) -> Builds:
    """Climb from `starts` random legal builds by duels, and then search for a counter to the best until none is found.

    It varies the levels, the flags, the tactic and whatever the game prices or limits, such as a list of feats. All
    else stays as on `like`: name such fields in `also` to vary them, and any in `hold` to keep them. `points` caps the
    sum of the levels: by default the game's budget decides, or if levels cost nothing there, the sum on `like`. A field
    that sets the budget, such as a rank, is held unless `also` names it, and so is a number that the game's `advance`
    sets. A level with `steps` counts 1 for each step above its first.

    Each duel is `fights` long. `budget` stops the search after so many fights, and so does an interrupt. With no
    `budget`, it stops after 5,000 duels. However it stops, what was found is then judged on fresh seeds.
    """
    if isinstance(like, list | tuple | Adventure):
        raise BadInput(
            "The build search varies one character in duels, so give it one sheet. For a member of a party or an"
            " adventure, use wb.pick_values with who=."
        )
    sheet = as_entrant(checked_rules(rules), like, 0).sheet
    check_engine(engine, threads)
    if rules.game.most_sides < 2:
        raise BadInput(
            f"The build search sets builds against each other, and a scene of {rules.game.name} has one side."
            " Use wb.point_values or wb.pick_values, or wb.sweep a sheet's levels."
        )
    fights, seed, starts = checked_fights(fights), checked_seed(seed), whole_number("starts", starts, 1, 100)
    most = math.inf if budget is None else whole_number("budget, which counts fights,", budget, fights, 10**12)
    space = BuildSpace(rules, sheet, points, also, hold)
    with progress(0) as advance, reported_to(advance):
        hunt = Hunt(Duels(space, fights, seed, engine, threads, advance))
        hunt.run(starts, most, USUAL_DUELS if budget is None else math.inf)
        return Builds(Verdict(hunt, starts))
