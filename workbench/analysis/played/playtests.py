"""`analyse`: the questions that a designer asks of logs."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from workbench.analysis import estimates
from workbench.analysis.display import charts
from workbench.analysis.display.results import Result
from workbench.analysis.estimates import Estimate, counted
from workbench.analysis.played.beside_simulation import beside_simulation
from workbench.analysis.played.grouping import KEYS, figures, finding, ranked
from workbench.core.errors import match
from workbench.core.files.text import PathLike
from workbench.logs.columns import COLUMNS
from workbench.logs.reading import Logs, read_logs

RATINGS = ["fun", "clarity", "pace"]


def analyse(logs: Logs | PathLike | Iterable[PathLike]) -> "Playtests":
    """The analyses of some logs. They use what was recorded, so all but `beside_simulation` work without the game."""
    return Playtests(logs if isinstance(logs, Logs) else read_logs(logs))


class Playtests:
    """Each method gives a result with a sentence, a chart and a `table`."""

    def __init__(self, logs: Logs) -> None:
        self.logs = logs
        self._keys = logs.fights[["fight", *KEYS]]
        self._finished = logs.fights[logs.fights.result != "open"]

    def timeline(self, fight: str | None = None) -> Result:
        """How close each fighter was to being out, round by round, in one fight: by default the latest."""
        rounds = self.logs.rounds
        if rounds.empty:
            return Result("No round has been finished yet.", rounds)
        fight = match("fight", fight, rounds.fight.unique()) if fight else rounds.fight.iloc[-1]
        rows = rounds[rounds.fight == fight].dropna(axis="columns", how="all").reset_index(drop=True)
        about = self.logs.fights.set_index("fight").loc[fight]
        ends = self.logs.events.query("fight == @fight and kind == 'end'").text

        def draw(figure: Any) -> None:
            (panel,) = charts.axes(figure, 2.8)
            lines, fighters = [], dict(list(rows.groupby("fighter", sort=False)))
            for at, each in enumerate(fighters.values()):
                style = {"color": charts.colour(at), "linestyle": ("-", "--", ":")[int(each.side.iloc[0]) % 3]}
                lines += panel.plot(
                    each["round"].astype(float), each.harm.astype(float) / 100, marker="o", clip_on=False, **style
                )
            panel.set_ylim(0, 1)
            panel.grid(axis="y", color=charts.PALE)
            panel.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)
            charts.in_percent(panel.yaxis)
            charts.titled(panel, "End of round", "Of the way to being out")
            charts.legend(panel, lines, list(fighters))

        return Result(f"{about.matchup}: {ends.iloc[0] if len(ends) else 'not over yet'}.", rows, draw)

    def lengths(self, unit: str = "rounds") -> Result:
        """Mean length in "rounds", in "minutes", or in "minutes a round", of the fights that were played to an end."""
        unit = match("unit", unit, ("rounds", "minutes", "minutes a round"))
        fights = self._finished.dropna(subset="rounds")
        if unit != "rounds":
            fights = fights[fights.play.isin(["table", "rules changed"])]

        def length(rows: Any) -> Estimate:
            return estimates.mean_of(rows[unit]) if unit in rows else estimates.per_chance(rows.minutes, rows.rounds)

        table = figures(fights, [], "length", length)
        absent = "No fight has been played to its end" + ("." if unit == "rounds" else " at a table.")
        return finding(
            table, [], "length", "number", f"Mean {unit}", lambda _, value: f"a fight takes {value} {unit}", absent
        )

    def wins(self, by: str = "character") -> Result:
        """Wins by "character", by the "weapon" that a fighter used most, or of the first side by "rules" version."""
        by = match("grouping", by, ("character", "weapon", "rules"))
        fighters = self.logs.fighters.dropna(subset="won").merge(self._keys)
        if by == "weapon":
            used = self._events("attack", "weapon").value_counts(["fight", "fighter", "weapon"]).reset_index()
            fighters = fighters.merge(used.drop_duplicates(["fight", "fighter"]))
        if by == "rules":
            by = "matchup"
            fighters = fighters[fighters.side == 0].merge(self.logs.fights[["fight", "matchup"]])

        def won(rows: Any) -> Estimate:
            each_fight = rows.groupby("fight").won.mean()  # four guards on one side are one piece of evidence
            return estimates.share(each_fight.sum(), len(each_fight))

        def says(row: Any, value: str) -> str:
            return (
                f"the first side of {row[by]} wins {value}"
                if by == "matchup"
                else f"{row[by]} wins most often, {value}"
            )

        table = figures(fighters, [by], "wins", won)
        return finding(
            table, [by], "wins", "share", "Share of fights won", says, "There are no finished fights to count wins in."
        )

    def hits(self, criticals: bool = False) -> Result:
        """The share of attacks that hit, or that were critical, by weapon."""
        name = "critical" if criticals else "hit"
        attacks = self._events("attack", name)
        attacks["weapon"] = attacks.weapon.fillna("any attack") if "weapon" in attacks else "any attack"
        table = figures(attacks, ["weapon"], name, lambda rows: _each_fight(estimates.rate, rows, name))

        def says(row: Any, value: str) -> str:
            return (
                f"attacks with {row.weapon} are most often a {name}, {value}"
                if row[name]
                else f"no attack was a {name}"
            )

        title, absent = f"Share of attacks that are a {name}", f"No attack recorded whether it was a {name}."
        return finding(table, ["weapon"], name, "share", title, says, absent)

    def armor(self) -> Result:
        """For an average hit: what was dealt, what each stage did to it, and what was taken."""
        hits = self._events("damage", "taken")
        hits["unit"] = hits.unit.fillna("damage") if "unit" in hits else "damage"
        stages = [name for name in hits if name not in (*COLUMNS, *KEYS) and pd.api.types.is_numeric_dtype(hits[name])]
        amounts = hits.melt(["fight", *KEYS, "unit"], stages, "stage", "amount").dropna(subset="amount")
        amounts["stage"] = amounts.stage.astype("str").str.replace("_", " ")
        table = figures(
            amounts, ["unit", "stage"], "a_hit", lambda rows: _each_fight(estimates.per_chance, rows, "amount")
        )

        def says(top: Any, value: str) -> str:
            same = table[(table[[*KEYS, "unit"]] == top[[*KEYS, "unit"]]).all(axis="columns")]
            return f"an average hit's {top.unit} comes to " + ", ".join(
                f"{row.a_hit:.1f} {row.stage}" for row in same.itertuples() if row.a_hit
            )

        return finding(table, ["unit", "stage"], "a_hit", "number", "Mean for a hit", says, "No damage was recorded.")

    def spending(self) -> Result:
        """What AP, or whatever the game spends, went on."""
        spent = self._events("spend", "cost", "on").astype({"cost": float})
        sums = spent.pivot_table("cost", ["fight", *KEYS], "on", "sum", 0)
        parts = (
            sums.assign(_all=sums.sum(axis="columns"))
            .reset_index()
            .melt(["fight", *KEYS, "_all"], list(sums), "on", "cost")
        )
        parts = parts[parts.groupby([*KEYS, "on"]).cost.transform("sum") > 0]
        table = figures(parts, ["on"], "share", lambda rows: estimates.rate(rows.cost, rows._all))
        title, absent = "Share of the points spent", "No spending was recorded."
        return finding(
            table, ["on"], "share", "share", title, lambda row, value: f"most points go on {row.on}, {value}", absent
        )

    def first_mover(self) -> Result:
        """How often the side that attacked first went on to win, among the fights that someone won."""
        firsts = self._events("attack").drop_duplicates("fight").merge(self._finished[["fight", "winner"]].dropna())
        table = figures(firsts, [], "wins", lambda rows: estimates.share((rows.side == rows.winner).sum(), len(rows)))
        title, absent = "Wins of the side that attacks first", "No fight with an attack in it has been won."
        return finding(
            table, [], "wins", "share", title, lambda _, value: f"the side that attacks first wins {value}", absent
        )

    def idle(self) -> Result:
        """The share of rounds, among those they started standing, in which a character had nothing to do."""
        rounds = self.logs.rounds.reindex(columns=["fight", "round", "fighter", "out"])
        rounds = rounds[rounds.groupby(["fight", "fighter"]).out.shift().fillna(0) == 0]
        idle = self._events("idle")[["fight", "round", "fighter"]].drop_duplicates().assign(idle=1)
        rows = rounds.merge(idle, how="left").fillna({"idle": 0}).merge(self.logs.fighters).merge(self._keys)
        table = figures(rows, ["character"], "idle", lambda rows: _each_fight(estimates.rate, rows, "idle"))

        def says(row: Any, value: str) -> str:
            return (
                f"{row.character} most often has nothing to do, in {value} of rounds"
                if row.idle
                else "nobody sat out a round"
            )

        return finding(
            table, ["character"], "idle", "share", "Rounds with nothing to do", says, "No round has been finished."
        )

    def corrections(self) -> Result:
        """Overrides of each kind, and undos, for an average fight."""
        rows = self._rows("override", "undo")
        counts = pd.crosstab(rows.fight, rows.topic.fillna("undo").rename("what")).reindex(
            self._keys.fight, fill_value=0
        )
        counts = (
            counts.reset_index()
            .melt("fight", value_name="times")
            .rename(columns={"variable": "what"})
            .merge(self._keys)
        )
        counts = counts[counts.groupby([*KEYS, "what"]).times.transform("sum") > 0]
        table = figures(counts, ["what"], "a_fight", lambda rows: estimates.mean_of(rows.times))

        def says(row: Any, value: str) -> str:
            return f"the commonest correction is “{row.what}”, {value} times a fight"

        return finding(table, ["what"], "a_fight", "number", "Times a fight", says, "Nothing was overridden or undone.")

    def notes(self) -> Result:
        """Pinned notes, grouped by rule and tag."""
        notes = (
            self._rows("note").fillna({"rule": "no rule", "text": "", "topic": "note"}).rename(columns={"topic": "tag"})
        )
        said = ("text", lambda texts: " | ".join(filter(None, texts)))
        table = notes.groupby([*KEYS, "rule", "tag"]).agg(notes=("seq", "size"), fights=("fight", "nunique"), said=said)

        def says(row: Any, value: str) -> str:
            about = "" if row.rule == "no rule" else f" on {row.rule.replace('_', ' ')}"
            return f"the commonest note is “{row.tag}”{about}, pinned {counted(row.notes, 'time')}"

        return finding(
            ranked(table.reset_index(), "notes"),
            ["rule", "tag"],
            "notes",
            "count",
            "Notes",
            says,
            "No notes were pinned.",
        )

    def ratings(self) -> Result:
        """Debrief ratings by version. A fight counts once, however many players rated it."""
        debriefs = self._rows("debrief").reindex(columns=["fight", *KEYS, "player", *RATINGS])
        debriefs = debriefs[debriefs.player.isna() | ~debriefs.duplicated(["fight", "player"], keep="last")]
        given = debriefs.melt(["fight", *KEYS], RATINGS, "aspect", "rating").dropna()
        table = figures(
            given, ["aspect"], "rating", lambda rows: estimates.mean_of(rows.groupby("fight").rating.mean(), 1, 5)
        )

        def says(top: Any, value: str) -> str:
            same = table[(table[KEYS] == top[KEYS]).all(axis="columns")]
            return (
                "players rate " + ", ".join(f"{row.aspect} {row.rating:.1f}" for row in same.itertuples()) + " out of 5"
            )

        return finding(table, ["aspect"], "rating", "number", "Mean rating, 1 to 5", says, "Nobody gave a rating.")

    def beside_simulation(self, fights: int = 5_000, seed: int = 1) -> Result:
        """Each matchup that was played, beside the same rules and sheets played by their tactics."""
        return beside_simulation(self.logs, fights, seed)

    def __repr__(self) -> str:
        methods = ", ".join(name for name in vars(Playtests) if not name.startswith("_"))
        return f"<analyses of {counted(len(self._keys), 'fight')}: {methods}>"

    def _rows(self, *kinds: str) -> pd.DataFrame:
        events = self.logs.events
        return events[events.kind.isin(kinds)].drop(columns=KEYS, errors="ignore").merge(self._keys, on="fight")

    def _events(self, topic: str, *needed: str) -> pd.DataFrame:
        events = self.logs.events
        rows = events[(events.kind == "event") & (events.topic.str.lower() == topic)].drop(
            columns=KEYS, errors="ignore"
        )
        rows = rows.reindex(columns=list(dict.fromkeys([*rows.columns, *needed]))).dropna(subset=list(needed))
        return rows.merge(self._keys, on="fight")


def _each_fight(estimate: Any, rows: Any, name: str) -> Estimate:
    values = rows.groupby("fight")[name]
    found: Estimate = estimate(values.sum(), values.size())
    return found
