"""`analyse` answers a designer's questions about logged fights."""

from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any

import pandas as pd

from workbench.analysis import estimates
from workbench.analysis.display.results import Result, listed
from workbench.analysis.estimates import Estimate, counted
from workbench.analysis.event_values import as_amount, as_cost, as_flag
from workbench.analysis.played import feedback
from workbench.analysis.played.beside_simulation import beside_simulation
from workbench.analysis.played.challenges import challenges
from workbench.analysis.played.events import TopicEvents, of_kind
from workbench.analysis.played.fights import Fights
from workbench.analysis.played.grouping import KEYS, alongside, figures, finding, games_own, settled, spelt_out
from workbench.analysis.played.logged_figures import figures as fighters_figures
from workbench.analysis.played.swings import swings
from workbench.analysis.played.timeline import timeline
from workbench.analysis.played.versions import versions
from workbench.analysis.played.waits import waits
from workbench.core.deciders import GAME_MASTERS_SEAT
from workbench.core.errors import BadInput, match
from workbench.core.files.text import PathLike
from workbench.core.rules import Rules
from workbench.logs.reader import Logs, read_logs, word_for
from workbench.simulation.runner import Engine


def analyse(logs: Logs | PathLike | Iterable[PathLike]) -> "Playtests":
    """Return the analyses of some logs. All but those that simulate work without the game."""
    return Playtests(logs if isinstance(logs, Logs) else read_logs(logs))


class Playtests:
    """Each method gives a result with a sentence and a `table`, and most give a chart."""

    def __init__(self, logs: Logs) -> None:
        self.logs = logs
        self._keys = logs.fights[["fight", *KEYS]]
        self._own = games_own(logs.fights)  # Lengths and wins leave challenges out.
        self._word = word_for(logs.fights)
        self._own_word = word_for(self._own) if len(self._own) or logs.fights.empty else "scene"
        self._finding = partial(finding, word=self._word)

    @cached_property
    def fight_index(self) -> Fights:
        return Fights(self.logs)

    def story(self, fight: str | None = None) -> Result:
        """One fight round by round, with its notes and debriefs: by default the latest."""
        if self._keys.empty:
            raise BadInput("There are no fights in these logs.")
        return self.fight_index.story(match("fight", fight, self._keys.fight) if fight else self._keys.fight.iloc[-1])

    def timeline(self, fight: str | None = None) -> Result:
        """How close each fighter was to being out, round by round, in one fight: by default the latest."""
        return timeline(self.logs, fight)

    def chances(
        self,
        fight: str | None = None,
        fights: int = 1_000,
        seed: int = 1,
        rules: Rules | None = None,
        engine: Engine = "auto",
        threads: int | None = None,
    ) -> Result:
        """Each side's chance round by round in one fight, by default the latest, with its turning points and notes.

        It needs the game. Pass any Python house rules that the fight had in `rules`.
        """
        return swings(self.logs, fight, fights, seed, rules, engine, threads)

    def lengths(self, unit: str = "rounds") -> Result:
        """Mean length in "rounds", in "minutes", or in "minutes a round", of the fights that were played to an end."""
        unit = match("unit", unit, ("rounds", "minutes", "minutes a round"))
        fights, word = self._own, self._own_word
        fights, note = settled(fights if unit == "rounds" else fights[fights.play.isin(["table", "rules changed"])])

        def length(rows: Any) -> Estimate:
            return estimates.mean_of(rows[unit]) if unit in rows else estimates.per_chance(rows.minutes, rows.rounds)

        table = figures(fights.dropna(subset="rounds"), [], "length", length)
        absent = f"No {word} has been played to its end" + ("." if unit == "rounds" else " at a table.")
        title = f"Mean {unit}"
        return finding(
            table,
            [],
            "length",
            "number",
            title,
            lambda _, mean: f"a {word} takes {mean} {unit[:-1] if mean == '1' else unit}",
            absent,
            note,
            word,
        )

    def wins(self, by: str = "character") -> Result:
        """Wins by "character", by the "weapon" that a fighter used most, or of the first side by "rules" version."""
        by = match("grouping", by, ("character", "weapon", "rules"))
        fighters = self.logs.fighters.dropna(subset="won").merge(self._own[["fight", *KEYS]], on="fight")
        fighters["in_party"] = fighters.groupby(["fight", "side"]).character.transform("nunique") > 1
        if by == "weapon":
            attacks = TopicEvents(self.logs, "attack").need("weapon").rows
            used = attacks.value_counts(["fight", "fighter", "weapon"]).reset_index()
            fighters = fighters.merge(used.drop_duplicates(["fight", "fighter"]), on=["fight", "fighter"])
        if by == "rules":
            by = "matchup"
            fighters = fighters[fighters.side == 0].merge(self.logs.fights[["fight", "matchup"]], on="fight")

        def won(rows: Any) -> Estimate:
            each_fight = rows.groupby("fight").won.mean()  # four guards on one side are one piece of evidence
            return estimates.share(each_fight.sum(), len(each_fight))

        def says(tied: Any, value: str) -> str:
            if by == "matchup":
                matchups = listed([spelt_out(self.logs, row) for row in tied.itertuples()], 3)
                return f"the first side of {matchups} wins {value}{' each' if len(tied) > 1 else ''}"
            if not tied.wins.iloc[0]:
                return "nobody has won" + (" with a weapon" if by == "weapon" else "")
            theirs = fighters.merge(tied[[*KEYS, by]])
            if theirs.in_party.any():
                return f"{_sides_with(theirs, by)}{' most often,' if len(alongside(table)) > len(tied) else ''} {value}"
            if len(alongside(table)) == 1:
                return f"{listed(tied[by])} wins {value}"
            return f"{listed(tied[by])} {'tie for winning' if len(tied) > 1 else 'wins'} most often, {value}"

        table, (counting, note) = figures(fighters, [by], "wins", won), settled(self._own)
        if by != "matchup" and fighters.in_party.any():
            note += " A win is the whole side's, so it does not show who earned it."
        is_unarmed = by == "weapon" and len(counting)
        word = self._own_word
        absent = "No attack recorded its weapon." if is_unarmed else f"There are no finished {word}s to count wins in."
        return finding(table, [by], "wins", "share", f"Share of {word}s won", says, absent, note, word)

    def challenges(self) -> Result:
        """How often each challenge was won, lost or left unfinished, and its mean length in rounds."""
        return challenges(self.logs)

    def figures(self) -> Result:
        """Each fighter's figures in each matchup, as a simulation gives them."""
        return fighters_figures(self.logs)

    def hits(self, criticals: bool = False) -> Result:
        """The share of attacks that hit, or that were critical, by weapon."""
        name = "critical" if criticals else "hit"
        attacks = TopicEvents(self.logs, "attack").need(name, as_flag).word("weapon", "any attack")
        table = figures(attacks.rows, ["weapon"], name, lambda rows: _each_fight(estimates.rate, rows, name))

        def says(tied: Any, value: str) -> str:
            if not tied[name].iloc[0]:
                return f"no attack was a {name}"
            which = "attacks" if list(tied.weapon) == ["any attack"] else f"attacks with {listed(tied.weapon)}"
            if len(alongside(table)) == 1:
                return f"{value} of {which} are a {name}"
            return f"{which} {'tie for being' if len(tied) > 1 else 'are'} most often a {name}, {value}"

        title, absent = f"Share of attacks that are a {name}", f"No attack recorded whether it was a {name}."
        return self._finding(table, ["weapon"], name, "share", title, says, absent, attacks.note)

    def armor(self) -> Result:
        """For an average hit: what was dealt, what each stage did to it, and what was taken."""
        hits = TopicEvents(self.logs, "damage").need("taken", as_amount).word("unit", "damage")
        amounts = hits.amounts(but="unit")
        amounts["stage"] = amounts.stage.astype("str").str.replace("_", " ")
        by = ["unit", "stage"]
        table = figures(amounts, by, "a_hit", lambda rows: _each_fight(estimates.per_chance, rows, "amount"))
        note = hits.note
        if (amounts.groupby([*KEYS, *by]).size().groupby([*KEYS, "unit"]).nunique() > 1).any():
            note += " Some hits record fewer stages than others, so the means need not add up."

        def says(tied: Any, value: str) -> str:
            stages = (
                f"{mean:.1f} {stage}" for stage, mean in alongside(table, "unit")[["stage", "a_hit"]].values if mean
            )
            return f"an average hit's {tied.unit.iloc[0]} comes to {', '.join(stages) or 'nothing'}"

        return self._finding(table, by, "a_hit", "number", "Mean for a hit", says, "No damage was recorded.", note)

    def spending(self, game_master: bool = False) -> Result:
        """What the fighters' AP, or whatever the game spends, went on; or else the game master's own points."""
        told = TopicEvents(self.logs, "spend").need("cost", as_cost).need("on")
        spent, keys = told.rows[told.rows.cost > 0], ["fight", *KEYS]
        is_theirs = spent.reindex(columns=["seat"]).seat.isin([GAME_MASTERS_SEAT])
        spent = spent[is_theirs if game_master else ~is_theirs]
        apart = " The game master's points are in spending(game_master=True)."
        note = told.note + (apart if is_theirs.any() and not game_master else "")
        totals = spent.groupby(keys).cost.sum().rename("total").reset_index()
        parts = totals.merge(spent[[*KEYS, "on"]].drop_duplicates(), on=KEYS)
        parts = parts.merge(spent.groupby([*keys, "on"]).cost.sum().reset_index(), "left", [*keys, "on"])
        table = figures(parts, ["on"], "share", lambda rows: estimates.rate(rows.cost.fillna(0), rows.total))

        points = "of the game master's points" if game_master else "points"

        def says(tied: Any, value: str) -> str:
            if len(tied) > 1:
                return f"{listed(tied.on)} tie for the most {points} spent, {value}"
            return f"most {points} go on {tied.on.iloc[0]}, {value}"

        by = " by the game master" if game_master else " by the fighters" if is_theirs.any() else ""
        title, absent = f"Share of the points spent{by}", f"No spending{by} was recorded."
        return self._finding(table, ["on"], "share", "share", title, says, absent, note)

    def first_mover(self) -> Result:
        """How often the side that attacked first went on to win, among the fights that someone won."""
        fights, note = settled(self._own)
        firsts = TopicEvents(self.logs, "attack").rows.drop_duplicates("fight").dropna(subset="side")
        firsts = firsts.merge(fights[["fight", "winner"]].dropna(), on="fight")
        table = figures(firsts, [], "wins", lambda rows: estimates.share((rows.side == rows.winner).sum(), len(rows)))
        title, absent = "Wins of the side that attacks first", "No fight with an attack in it has been won."
        return finding(
            table, [], "wins", "share", title, lambda _, wins: f"the side that attacks first wins {wins}", absent, note
        )

    def idle(self) -> Result:
        """The share of rounds, among those they started standing, in which a character had nothing to do."""
        turn = ["fight", "round", "fighter"]
        rounds = self.logs.rounds.reindex(columns=[*turn, "out"])
        rounds = rounds[rounds.groupby(["fight", "fighter"]).out.shift().fillna(0) == 0]
        idle = TopicEvents(self.logs, "idle").rows[turn].drop_duplicates().assign(idle=1)
        rows = rounds.merge(idle, "left", turn).fillna({"idle": 0}).merge(self.logs.fighters).merge(self._keys)
        table = figures(rows, ["character"], "idle", lambda rows: _each_fight(estimates.rate, rows, "idle"))

        def says(tied: Any, value: str) -> str:
            if not tied.idle.iloc[0]:
                return "nobody is recorded as sitting out a round"
            most = "tie for most often having" if len(tied) > 1 else "most often has"
            return f"{listed(tied.character)} {most} nothing to do, in {value} of rounds"

        title, absent = "Rounds with nothing to do", "No round has been finished."
        return self._finding(table, ["character"], "idle", "share", title, says, absent)

    def waits(self, by: str = "rule") -> Result:
        """Where the table's time went, by "rule" or by "player", in fights that were played with guests."""
        return waits(self.logs, match("grouping", by, ("rule", "player")))

    def corrections(self) -> Result:
        """Overrides of each kind, and undos, for an average fight."""
        rows = of_kind(self.logs, "override", "undo")
        rows = rows.assign(what=rows.topic.fillna(rows.kind))
        counts = self._keys.merge(rows[[*KEYS, "what"]].drop_duplicates(), on=KEYS)
        counts = counts.merge(rows.value_counts(["fight", "what"]).rename("times").reset_index(), "left")
        table = figures(counts, ["what"], "a_fight", lambda rows: estimates.mean_of(rows.times.fillna(0)))

        def says(tied: Any, value: str) -> str:
            names = listed(f"“{each}”" for each in tied.what)
            if len(tied) > 1:
                return f"the commonest corrections are {names}, each {value} times a {self._word}"
            return f"the commonest correction is {names}, {value} times a {self._word}"

        title, absent = f"Times a {self._word}", "Nothing was overridden or undone."
        return self._finding(table, ["what"], "a_fight", "number", title, says, absent)

    def notes(self) -> Result:
        """Pinned notes, counted by rule and tag."""
        return feedback.notes(self.logs)

    def comments(self) -> Result:
        """Every note and debrief comment in full, with its fight and round, gathered by rule."""
        return feedback.comments(self.logs, self.fight_index)

    def ratings(self) -> Result:
        """Debrief ratings by version. A fight counts once, however many players rated it."""
        return feedback.ratings(self.logs)

    def versions(self, *rules: str) -> Result:
        """Each version of the rules, or those named, in the order first played, with what changed from the last."""
        return versions(self.logs, self.fight_index, rules)

    def beside_simulation(
        self, fights: int = 5_000, seed: int = 1, engine: Engine = "auto", threads: int | None = None
    ) -> Result:
        """Each matchup that was played, beside the same rules and sheets played by their tactics."""
        return beside_simulation(self.logs, fights, seed, engine, threads)

    def __repr__(self) -> str:
        methods = ", ".join(name for name in vars(Playtests) if not name.startswith("_"))
        return f"<analyses of {counted(len(self._keys), self._word)}: {methods}>"


def _sides_with(fighters: pd.DataFrame, by: str) -> str:
    """Return a phrase such as "sides with Cleric win", since a party's wins belong to no one member."""
    names = list(dict.fromkeys(fighters[by]))
    if (fighters.groupby(["fight", "side"])[by].nunique() == len(names)).all():
        return f"sides with {listed(names)} win"
    return f"sides with any of {listed(names)} win"


def _each_fight(estimate: Any, rows: pd.DataFrame, name: str) -> Estimate:
    """Call `estimate` with each fight's total of a column and its number of rows."""
    values = rows.groupby("fight")[name]
    found: Estimate = estimate(values.sum(), values.size())
    return found
