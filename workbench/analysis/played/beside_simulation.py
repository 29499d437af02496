"""Compares logged fights with simulations of the same matchups."""

from collections import defaultdict
from typing import Any

import pandas as pd

from workbench.analysis import estimates
from workbench.analysis.display import charts
from workbench.analysis.display.results import Result
from workbench.analysis.estimates import counted
from workbench.analysis.played.grouping import KEYS, caution, ranked, setting, settled, spelt_out
from workbench.analysis.player_words import label_words
from workbench.analysis.simulated.caveats import sheets_note
from workbench.analysis.simulated.tallies import check_engine, checked_fights, play_each
from workbench.analysis.tactic_credits import played_by
from workbench.core.dice.stream import checked_seed
from workbench.logs.reader import Logs, word_for
from workbench.logs.recording import Recording
from workbench.play import saved_fight, simulated_lineup, stock_rules_finder
from workbench.simulation.runner import Engine

MOST_MATCHUPS = 30


def beside_simulation(logs: Logs, fights: int, seed: int, engine: Engine, threads: int | None) -> Result:
    matchups: dict[Any, list[tuple[Any, Any]]] = defaultdict(list)
    is_comparable = logs.fights.play.isin(["table", "automatic"]) & (logs.fights.played_as != "rest")
    played, left_out = settled(logs.fights[is_comparable])
    word = word_for(played if len(played) else logs.fights)
    for at, fight in zip(played.index, played.itertuples(), strict=True):
        recording = logs.recordings[at]
        matchups[fight.game, fight.play, fight.version, fight.matchup, _starting_state(recording)].append(
            (recording, fight)
        )
    chosen = sorted(matchups.values(), key=lambda group: (group[0][1].play != "table", -len(group)))
    excuses = [f"Only the {MOST_MATCHUPS} most played matchups are simulated."] if len(chosen) > MOST_MATCHUPS else []
    excuses += [left_out] if left_out else []
    fights, seed = checked_fights(fights), checked_seed(seed)
    check_engine(engine, threads)  # here, since an error in the loop is put down to the log
    rows, lineups, stock_rules = [], [], stock_rules_finder()
    for group in chosen[:MOST_MATCHUPS]:
        recording, first = group[0]
        try:
            saved = saved_fight(recording, stock_rules(recording.game))
            lineup = simulated_lineup(saved)
            (tally,) = play_each([lineup], fights, seed, engine, threads)
        except Exception as cause:  # one log must not cost the rest
            excuses.append(f"{first.matchup} was not simulated: {logs.hide_players(str(cause))}")
            continue
        lineups.append(tally.lineup)
        wins = estimates.share(sum(fight.winner is not pd.NA and fight.winner == 0 for _, fight in group), len(group))
        rounds = estimates.mean_of([fight.rounds for _, fight in group])
        rows.append(
            {
                **{key: getattr(first, key) for key in (*KEYS, "matchup")},
                **wins.cells("wins"),
                **{f"simulated_{name}": value for name, value in tally.share(0).cells("wins").items()},
                **{"rounds": float(rounds), "rounds_low": rounds.low, "rounds_high": rounds.high},
                "simulated_rounds": float(tally.mean_rounds()),
                "agrees": estimates.could_happen(round(wins * len(group)), len(group), tally.share(0)),
            }
        )
    excuses += filter(None, [logs.hide_players(sheets_note(*lineups))])
    if not rows:
        return Result(
            f"There is no finished {word} that can be simulated.", pd.DataFrame(), note=" ".join(dict.fromkeys(excuses))
        )
    table = ranked(pd.DataFrame(rows), "fights")
    top = table.iloc[0]
    word = word_for(played[played.matchup == top.matchup])
    sentence = (
        f"{setting(top)}, the first side of {spelt_out(logs, top)} won {top.wins * top.fights:.0f} of"
        f" {counted(top.fights, word)}, which {'fits' if top.agrees else 'does not fit'} the"
        f" {top.simulated_wins:.0%} of {top.simulated_fights:,} simulated ones."
    )

    def draw(figure: Any) -> None:
        (panel,) = charts.axes(figure, charts.bars_height(len(table)) + 0.2)
        labels = [
            f"{row.matchup} · {row.play} · {label_words(str(row.rules))} ({row.fights})" for row in table.itertuples()
        ]
        charts.bars(panel, labels, table, "wins", "First side's wins as played (diamonds: simulated)", "share")
        panel.plot(table.simulated_wins, range(len(table)), "D", color=charts.COLOURS[1], clip_on=False, zorder=5)
        panel.set_xlim(0, 1.16)

    result = Result(sentence, table, draw, " ".join([caution(top.fights, word), *dict.fromkeys(excuses)]).strip())
    result.players = logs.hide_players(
        played_by(lineups).replace("Played by", f"The simulated {word}s were played by", 1)
    )
    return result


def _starting_state(recording: Recording) -> tuple[str, ...]:
    """Return what a fight began with besides its rules: its fighters, its summons and the scene's carried values."""
    return tuple(
        str(recording.get(line, "data"))
        for line in recording.live
        if line.kind == "fighter" or (line.kind == "setup" and recording.get(line, "topic") in ("scene", "summons"))
    )
