"""Charts how hurt each fighter was after each round of one fight."""

from typing import Any

from workbench.analysis.display import charts
from workbench.analysis.display.results import Result
from workbench.core.errors import match
from workbench.logs.reader import Logs


def timeline(logs: Logs, fight: str | None) -> Result:
    rounds = logs.rounds
    if rounds.empty:
        return Result("No round has been finished yet.", rounds)
    fight = match("fight", fight, rounds.fight.unique()) if fight else rounds.fight.iloc[-1]
    rows = rounds[rounds.fight == fight].reset_index(drop=True)
    about = logs.fights.set_index("fight").loc[fight]
    ends = logs.events.text[(logs.events.fight == fight) & (logs.events.kind == "end")]

    def draw(figure: Any) -> None:
        (panel,) = charts.axes(figure, 2.8)
        lines, fighters = [], dict(list(rows.groupby("fighter", sort=False)))
        for at, each in enumerate(fighters.values()):
            style = {"color": charts.colour(at), "linestyle": ("-", "--", ":")[int(each.side.fillna(0).iloc[0]) % 3]}
            lines += panel.plot(
                each["round"].astype(float), each.harm.astype(float) / 100, marker="o", clip_on=False, **style
            )
        panel.set_ylim(0, 1)
        panel.grid(axis="y", color=charts.PALE)
        panel.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)
        charts.in_percent(panel.yaxis)
        charts.titled(panel, "End of round", "Of the way to being out")
        charts.legend(panel, lines, list(fighters))

    sentence = f"{about.matchup}: {ends.iloc[0] if len(ends) else 'not over yet'}."
    return Result(sentence, rows.dropna(axis="columns", how="all"), draw)
