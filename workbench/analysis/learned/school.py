"""One matchup in which some sides learn: surveying it, practising it, and measuring tactics in it on fresh seeds."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from workbench.analysis.display.progress import progress, say_why_slow
from workbench.analysis.estimates import Estimate
from workbench.analysis.simulated.tallies import Tally, play_out, play_paired
from workbench.analysis.wording import measure_words
from workbench.core.adventure import Adventure
from workbench.core.dice.stream import draw_at
from workbench.core.errors import BadInput, folded, match, quoted, whole_number
from workbench.core.figures.measures import Measure
from workbench.core.lineup import Entrant, Lineup
from workbench.core.rules import Rules, data_tactics
from workbench.learning.tactic import LearnedTactic, training_rules
from workbench.learning.training.course import Course
from workbench.learning.training.network import Network
from workbench.learning.training.survey import Survey
from workbench.simulation.plain import PlainFights
from workbench.simulation.practice.ground import Ground
from workbench.simulation.practice.plain import WHIMS, Aim
from workbench.simulation.runner import Engine, Runner

MOST_FIGHTS = 100_000_000
# The usual budget is so much work, where a decision is a unit for each row that it calls up, and OVERHEAD more.
WORK, OVERHEAD, PLAIN_SHARE = 5e8, 25, 1 / 10
USUAL_FIGHTS = (2_000, 500_000)  # the fewest and the most
WORTH_COMPILING = WORTH_SHARING = 1_000  # fights
FIRST_FIGHTS = 30


class School:
    """Every argument is checked here, before any training."""

    def __init__(
        self,
        rules: Rules,
        sides: Sequence[Any],
        side: int | str,
        measures: Mapping[str, Measure],
        aim: str,
        hidden: Sequence[str],
        name: str,
        seed: int,
        engine: Engine,
        threads: int | None,
    ) -> None:
        if len(measures) > 1:
            raise BadInput(f"A learner aims at one measure, and was given {len(measures)}: {', '.join(measures)}.")
        self.measures = {name: each for name, each in measures.items() if folded(name) != "wins"}
        self.given = given = Lineup(rules, sides, measures=self.measures)
        self.rules, self.sides, self.seed, self.engine, self.threads = rules, sides, seed, engine, threads
        Runner(given, seed, engine, threads)
        self.is_all = side == "all"
        if isinstance(side, str) and not self.is_all:
            raise BadInput(f'side is {quoted(side)}, but must be a side\'s number, from 0, or "all".')
        count = len(given.sides)
        self.pupils = list(range(count)) if self.is_all else [whole_number("side", side, 0, count - 1)]
        self.side, self.is_all = self.pupils[0], len(self.pupils) > 1
        self.aim = self._aim(match("aim", aim, ("most", "least")))
        hidden = [hidden] if isinstance(hidden, str) else hidden
        if not isinstance(hidden, list | tuple | set) or not all(isinstance(each, str) for each in hidden):
            raise BadInput(f"hidden is {quoted(hidden)}, but must be a list of fields and topics, such as ['bluff'].")
        self._hidden = hidden
        others = [each for each in given.entrants if each.side not in self.pupils]
        scripts = self._scripts()
        version = training_rules(rules, scripts.values()).version
        against = " and ".join(self._described(at) for at in range(count) if at not in self.pupils)
        against = "itself" if self.is_all else against
        blank = LearnedTactic(name="learned", game=rules.game.name, version=version, against=against, scripts=scripts)
        self.script = blank.named(name)  # it revises nothing
        if any(folded(each.sheet.tactic) == folded(self.script.name) for each in others):
            raise BadInput(f"The opposition's tactic is called {self.script.name!r}, so give this one another name=.")
        rules.with_tactic(self.script)
        # What is to be beaten. Training itself starts from the script.
        played = {each.tactic.name for stage in given.stages for each in stage.fighters if each.side in self.pupils}
        earlier: list[Any] = [data_tactics(rules)[each] for each in played if each in data_tactics(rules)]
        if earlier and len(played) > 1:
            raise BadInput(
                "Some of those who are to learn have a learned tactic and some another. Give them one, or none."
            )
        self.before: LearnedTactic = earlier[0].named(name) if earlier else self.script
        self.before_in_words = "its earlier tactic" if earlier else "the script"

    def _aim(self, way: str) -> Aim:
        name = next(iter(self.given.measures), "wins")
        if name == "wins" and way == "least":
            raise BadInput('aim="least" is for a measure. A learner cannot aim to lose.')
        if name != "wins" and self.is_all:
            raise BadInput('With side="all" each side aims to win, so there can be no measure.')
        name = "rounds" if folded(name) == "rounds" else name
        if name not in ("wins", "rounds", *(each.name for each in PlainFights(self.given, 0).watched)):
            raise BadInput(
                f"A learner can aim at wins, rounds, a function of yours or a starter's figure, not {name!r}."
            )
        return Aim(name, 1 if way == "most" else -1)

    def _scripts(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for stage in self.given.stages:
            for entrant, fighter in zip(stage.entrants, stage.fighters, strict=True):
                if entrant.side in self.pupils:
                    earlier, who = data_tactics(self.rules).get(fighter.tactic.name), entrant.sheet.name
                    script = earlier.script_for(who) if earlier else fighter.tactic.name
                    if found.setdefault(who, script) != script:
                        raise BadInput(f"Two learners are called {who} and differ in tactic, so rename one of them.")
        usual = Counter(found.values()).most_common(1)[0][0]
        return {"": usual} | {who: script for who, script in found.items() if script != usual}

    def _described(self, side: int) -> str:
        tactics = dict.fromkeys(each.sheet.tactic for each in self.given.sides[side])
        return f"{self.given.side_names[side]} ({', '.join(tactics)})"

    # Lineups

    def seated(self, *tactics: LearnedTactic) -> tuple[Rules, list[Any]]:
        """The rules and sides with this tactic for all who learn, or with one for each side that does."""
        names = {side: tactics[at % len(tactics)].name for at, side in enumerate(self.pupils)}
        rules, adventure = self.rules, self.given.adventure
        for tactic in tactics:
            rules = rules.with_tactic(tactic)
        if adventure:
            sides = [_playing(side, names.get(min(at, 1))) for at, side in enumerate(adventure.sides)]
            return rules, [Adventure.with_sides(adventure, sides)]
        return rules, [_playing(side, names.get(at)) for at, side in enumerate(self.sides)]

    def lineup(self, *tactics: LearnedTactic) -> Lineup:
        return Lineup(*self.seated(*tactics), measures=self.measures)

    # Training

    def open(self, fights: int | None, share: float = 1) -> None:
        """Survey the matchup, compile it, and settle the budget: `fights`, or so much of the usual."""
        fights = None if fights is None else whole_number("fights", fights, 10, MOST_FIGHTS)
        lineup = self.lineup(self.script)
        lineup.book.table_extension = self.survey = survey = Survey(
            lineup.book.table_extension.players, self.script.name, self._hidden
        )
        play = partial(PlainFights(lineup, draw_at(self.seed, 3)).play, just_once=True)
        survey.run(play, max(FIRST_FIGHTS, (fights or MOST_FIGHTS) // 10))
        for name in self._hidden:
            match("field or topic to hide called", name, dict.fromkeys([*survey.readers, *survey.heard]))
        self.decisions = len(survey.topics) / survey.fights
        self.options, self.senses = survey.options(), survey.senses()
        self.noticed = 4 + survey.noticed(self.senses)
        self.untaught = self.tactic(self.network().numbers())
        self.fights = fights or USUAL_FIGHTS[0]
        if self.options:
            self.ground = self.ground_for(self.untaught, is_long=(fights or MOST_FIGHTS) > WORTH_COMPILING)
            work = WORK * share * (1 if self.ground.runner.is_compiled else PLAIN_SHARE)
            usual = np.clip(work / self.decisions / (self.noticed + OVERHEAD), USUAL_FIGHTS[0], USUAL_FIGHTS[1] * share)
            self.fights = fights or int(float(f"{usual:.2g}"))

    def ground_for(self, *tactics: LearnedTactic, pupil: str = "", is_long: bool = True) -> Ground:
        engine: Engine = "compiled" if is_long and self.engine == "auto" else self.engine
        runner = Runner(self.lineup(*tactics), draw_at(self.seed, 4), engine, self.threads)
        with progress(FIRST_FIGHTS) as advance:
            self.value(play_out(runner, FIRST_FIGHTS, advance))  # which refuses a figure that nobody has
        return Ground(runner, pupil or self.script.name, self.aim, is_long)

    def say_how_long(self, fights: int) -> None:
        """For plain Python, where it may be long."""
        if self.options and not self.ground.runner.is_compiled and fights > WORTH_SHARING:
            began, runner = time.perf_counter(), self.ground.runner
            count = next(
                at for at in range(1, 201) if runner.play(at) and (at == 200 or time.perf_counter() > began + 0.3)
            )
            minutes = fights * (time.perf_counter() - began) / count / self.ground.workers / 60 * 1.2
            cores = f"{self.ground.workers} core{'s' * (self.ground.workers > 1)}"
            length = f"about {minutes:.0f} minutes" if minutes >= 1.5 else "a minute or less"
            say_why_slow(f"Expect this to take {length}, in plain Python on {cores}.")

    def network(self, serial: int = 0) -> Network:
        return Network(len(self.options), self.senses, self.noticed, draw_at(self.seed, 5 + serial))

    def course(self, network: Network, fights: int, ground: Ground | None = None) -> Course:
        return Course(network, ground or self.ground, max(10, fights), self.decisions)

    def tactic(self, numbers: tuple[Any, Any]) -> LearnedTactic:
        weights, heads = (each.tolist() for each in numbers)
        return self.script._with(options=self.options, senses=self.senses, weights=weights, heads=heads)

    def at_random(self) -> LearnedTactic:
        weights, heads = map(np.zeros_like, self.network().numbers())
        return self.tactic((weights, heads))._with(whims=WHIMS.tolist())

    # Measuring

    @property
    def fresh_fights(self) -> int:
        return min(100_000, max(self.fights // 10, min(self.fights, 2_000)))

    def measured(self, lineups: Sequence[Lineup], fights: int = 0) -> list[Tally]:
        """On the seed's own fights, which training never sees. Each is paired with the first."""
        return play_paired([lineups], fights or self.fresh_fights, self.seed, self.engine, self.threads)[0]

    def value(self, tally: Tally) -> Estimate:
        return tally.share(self.side) if self.aim.measure == "wins" else tally.measure(self.aim.measure)

    def change(self, tally: Tally, tests: int = 1) -> Estimate:
        is_wins = self.aim.measure == "wins"
        return tally.change(self.side, tests) if is_wins else tally.change_in(self.aim.measure, tests)

    def is_better(self, tally: Tally) -> bool:
        return self.change(tally).is_detectable and self.aim.sign * self.change(tally) > 0

    @property
    def goal(self) -> str:
        return "Share of fights won" if self.aim.measure == "wins" else f"Mean of “{measure_words(self.aim.measure)}”"

    def does(self, value: Estimate) -> str:
        name = measure_words(self.aim.measure)
        return f"wins {value.text}" if self.aim.measure == "wins" else f"brings “{name}” to {value.text}"


def _playing(side: Any, tactic: str | None) -> Any:
    if tactic is None:
        return side
    if isinstance(side, list | tuple):
        return [_playing(each, tactic) for each in side]
    return (
        replace(side, sheet=_playing(side.sheet, tactic)) if isinstance(side, Entrant) else side.replace(tactic=tactic)
    )
