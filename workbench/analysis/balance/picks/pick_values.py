"""`pick_values` ranks everything that a sheet can pick, and names the traps, the must-haves and the strong pairs."""

from collections.abc import Iterable, Mapping, Sequence

from workbench.analysis.balance.picks.changes import Changes
from workbench.analysis.balance.picks.matchup import Arena
from workbench.analysis.balance.picks.priced_fields import priced_fields
from workbench.analysis.balance.picks.result import PickValues
from workbench.analysis.balance.picks.singles import Valued
from workbench.analysis.balance.picks.study import MOST_LEARNED, TRAINING, Study
from workbench.analysis.balance.trials import Trials
from workbench.analysis.simulated.tallies import asked_measures, checked_fights
from workbench.core.adventure import Adventure
from workbench.core.building.catalogue import Catalogue
from workbench.core.errors import BadInput, folded, match
from workbench.core.figures.measures import Measure, Measures
from workbench.core.lineup import Side
from workbench.core.picks.pick_fields import Option
from workbench.core.rules import Rules
from workbench.simulation.runner import Engine

Only = str | Iterable[str] | Mapping[str, Iterable[str]]
MOST_PICKS = 2_000
FEWEST_FIGHTS = 100  # for each sheet, in a budget; of which a part goes on the pick alone


def pick_values(
    rules: Rules,
    me: Side | Adventure,
    against: Side | Adventure | None = None,
    fights: int = 4_000,
    seed: int | None = 1,
    engine: Engine = "auto",
    threads: int | None = None,
    *,
    who: str | None = None,
    only: Only | None = None,
    measure: Measure | None = None,
    measures: Measures = (),
    aim: str = "most",
    budget: int | None = None,
    pairs: bool = True,
    even: bool = True,
    learner: bool = False,
) -> PickValues:
    """Value everything that a character can pick, against their twin unless `against` says.

    `me` is a character, or a party or an adventure with `who` naming the member. `only` names the fields or picks to
    value, or lists them by field. With a `measure`, a gain is more of that, or less with `aim="least"`. `fights` is for
    each pick, and `budget` is the most to play in all. `even` lets it change the head counts of a lopsided matchup.
    With `learner`, a learner plays the picks that the script never chose. An interrupt keeps what was found.
    """
    asked = asked_measures(measure, measures)
    if len(asked) > 1:
        raise BadInput("Picks are ranked by one measure. Ask again for each of the others.")
    trials, fights = Trials(rules, seed, engine, threads, asked), max(2, checked_fights(fights))
    matchup = Arena.of(rules, me, against, who)
    sides = matchup.sides(matchup.sheet)
    changes = Changes(Catalogue(rules, trials.lineup(sides).book), matchup.sheet)
    picks, barred = _picks(changes, only)
    study = Study(trials, matchup, changes, picks, match("aim", aim, ("most", "least")))
    usual = fights * ((6 if pairs else 3) * study.sheets + 40 * pairs + 3 * learner * TRAINING * MOST_LEARNED)
    trials.set_budget(sides, budget, usual, FEWEST_FIGHTS * (study.sheets + 10))
    trials.run(lambda: study.run(fights, even and folded(trials.measure) == "wins", pairs, learner))
    if trials.was_interrupted and not study.valued:
        raise KeyboardInterrupt
    return PickValues(study, barred)


def _picks(changes: Changes, only: Only | None) -> tuple[list[Valued], dict[str, str]]:
    """Return the picks that the sheet may take, and the reason why it may not take each of the others."""
    sheet = changes.sheet
    # A table that several fields pick from lends its plain names to the one that holds a single pick.
    fields = sorted(changes.fields, key=lambda name: changes.fields[name].shape != "single")
    options = [each for field in fields for each in changes.options(field)]
    names: dict[str, Option] = {}
    for option in _listed_options(changes, only) if isinstance(only, Mapping) else options:
        names[f"{option.label} ({option.field})" if option.label in names else option.label] = option
    if not names:
        field = next(iter(fields), "feats")
        by_hand = f" Or list its picks here, as in only={{{field!r}: [...]}}." if fields else ""
        raise BadInput(
            f"{sheet.name}'s sheet has nothing to pick. Give a field a table of the rules, as in"
            f" entry((), table={field!r}).{by_hand} To value attributes, use point_values."
        )
    names = names if only is None or isinstance(only, Mapping) else _only(names, fields, only)
    if len(names) > MOST_PICKS:
        raise BadInput(f"There are {len(names):,} picks, and at most {MOST_PICKS:,} can be valued. Name some in only=.")
    picks, barred, priced = [], {}, priced_fields(changes.catalogue, sheet)
    for name, option in names.items():
        if change := changes.alone(option):
            is_free_gear = changes.fields[option.field].shape == "single" and option.field not in priced
            cost = 0 if is_free_gear else changes.cost(option, change)
            picks.append(Valued(name, option, change, cost, changes.is_swap(option), is_free_gear))
        else:
            barred[name] = changes.why_barred(option)
    if not picks:
        name, why = next(iter(barred.items()))
        raise BadInput(f"{sheet.name} may take none of these picks, so try another character. Of {name}: {why}")
    return picks, barred


def _only(names: dict[str, Option], fields: Sequence[str], only: str | Iterable[str]) -> dict[str, Option]:
    wanted = {match("field or pick", each, [*fields, *names]) for each in _as_list(only)}
    if not (found := {name: each for name, each in names.items() if wanted & {name, each.field}}):
        raise BadInput("only= names nothing that this sheet can pick. Give a field or some picks, or leave it out.")
    return found


def _listed_options(changes: Changes, only: Mapping[str, Iterable[str]]) -> list[Option]:
    """Read the picks that are listed by field. For a field with no table, they may be any names at all."""
    found = []
    for given, listing in only.items():
        field = changes.fields[match("field of picks", given, changes.fields)]
        known = {each.label: each for each in changes.options(field.name)}
        for name in _as_list(listing):
            is_new = isinstance(name, str) and name not in known and changes.catalogue.is_from_roster(field)
            found.append(Option(field.name, name) if is_new else known[match("pick", name, known)])
    return list(dict.fromkeys(found))


def _as_list(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)
