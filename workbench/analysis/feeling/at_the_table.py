"""Finds the same measures in the logs of a matchup that was played at a table, under the same rules."""

from typing import Any

import numpy as np

from workbench.analysis.estimates import Estimate, counted
from workbench.analysis.played.grouping import settled
from workbench.analysis.side_names import fight_word
from workbench.analysis.simulated.felt.feel_study import FeelStudy
from workbench.analysis.simulated.felt.pace import CHOICES, ROLLS
from workbench.analysis.simulated.felt.samples import Sample
from workbench.analysis.simulated.from_here import odds_from
from workbench.core.errors import BadInput, RuleError
from workbench.core.rules import has_version
from workbench.core.table import DRAW
from workbench.logs.reader import Logs
from workbench.play import Reopened
from workbench.simulation.feel import taking_part
from workbench.simulation.feel.chances import tension_of

MOST_FOLLOWED, FIGHTS_A_ROUND = 20, 400  # for tension, which takes a simulation for each logged round


def at_the_table(study: FeelStudy, logs: Logs) -> tuple[dict[str, Estimate], str]:
    """Return the measures that the logs give, and a sentence about those logs."""
    lineup, fights = study.lineup, logs.fights
    is_alike = (fights.game == lineup.book.game.name.lower()) & (fights.matchup == " v ".join(lineup.side_names))
    fights = settled(fights[is_alike & (fights.play == "table") & fights.adventure.isna()])[0]
    if lineup.adventure or fights.empty:
        return {}, ""
    word, is_same = fight_word(lineup), [has_version(lineup.given_rules, str(each)) for each in fights.version]
    if not any(is_same):
        return {}, f"Your {counted(len(fights), f'logged {word}')} of this matchup had other rules."
    fights = fights[is_same]
    events, ones = logs.events[logs.events.fight.isin(fights.fight)], np.ones(len(fights))

    def each_fight(rows: Any) -> Any:
        return rows.groupby("fight").size().reindex(fights.fight, fill_value=0).to_numpy()

    choices = events[events.kind.isin(CHOICES)]
    samples = {
        "minutes": Sample(fights.minutes.to_numpy(), ones),
        "rolls": Sample(each_fight(events[events.kind.isin(ROLLS)]), ones),
        "choices": Sample(each_fight(choices), ones),
        **_tension(study, [logs.recordings[at] for at in fights.index[-MOST_FOLLOWED:]]),
    }
    rounds = logs.rounds[logs.rounds.fight.isin(fights.fight)].reindex(columns=["fight", "round", "fighter", "out"])
    begun_standing = rounds[rounds.groupby(["fight", "fighter"]).out.shift().fillna(0) == 0]
    idle = begun_standing.merge(events[events.topic == "idle"][["fight", "round", "fighter"]].drop_duplicates())
    names = {row: name for name, row in study.watched.runner.rows.starters.items()}
    for who, rows in study.fighters.items():
        if theirs := [names[row] for row in rows if row in names]:
            samples[f"{who}.decisions"] = Sample(each_fight(choices[choices.fighter.isin(theirs)]), ones * len(theirs))
            # A log shows only the idle rounds that the game tells.
            if study.total(taking_part.IDLE, rows).sum() == study.total(taking_part.TOLD_IDLE, rows).sum():
                counts = (each_fight(each[each.fighter.isin(theirs)]) for each in (idle, begun_standing))
                samples[f"{who}.idle"] = Sample(next(counts), next(counts), "share")
    about = f"“At your table” is from {counted(len(fights), f'logged {word}')} of this matchup and these rules."
    return {name: found for name, each in samples.items() if (found := each.estimate()).n}, about


def _tension(study: FeelStudy, recordings: list[Any]) -> dict[str, Sample]:
    runner, found = study.watched.runner, []
    engine: Any = runner.engine
    for recording in recordings:
        try:
            logged = Reopened(recording, study.lineup.given_rules)
            outlooks = [odds_from(each, FIGHTS_A_ROUND, runner.seed, engine, runner.threads) for each in logged.rounds]
        except (BadInput, RuleError):
            continue  # a damaged log, which the count of fights beside each figure then leaves out
        sides = max(len(each.wins) for each in outlooks)
        chances = np.array([[*each.wins, *[each.lost] * (max(2, sides) - len(each.wins))] for each in outlooks], float)
        winner = 1 if sides == 1 and logged.outcome == DRAW else logged.outcome
        found.append((*tension_of(chances, DRAW if winner is None else winner), len(chances)))
    comebacks, foregone, changes, rounds = np.array(found, float).reshape(-1, 4).T
    ones = np.ones(len(found))
    return {
        "comebacks": Sample(comebacks, ones, "share"),
        "foregone": Sample(foregone, rounds, "share"),
        "lead changes": Sample(changes, ones),
    }
