"""Sets a matchup up for training: checks the arguments, chooses features and a budget, and makes training runs."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from workbench.core.adventure import Adventure
from workbench.core.deciders import GAME_MASTER, GAME_MASTERS_SCRIPT
from workbench.core.dice.stream import draw_at
from workbench.core.errors import BadInput, folded, match, quoted, whole_number
from workbench.core.figures.measures import Measure
from workbench.core.lineup import Entrant, Lineup
from workbench.core.rulebook import game_masters_data_tactic
from workbench.core.rules import Rules, data_tactics, house_of, with_house
from workbench.learning.player import GAME_MASTERS_COLUMN
from workbench.learning.tactic import LearnedTactic, training_rules
from workbench.simulation.plain import PlainFights
from workbench.simulation.runner import Engine, Runner
from workbench.training.feature_survey import FeatureSurvey
from workbench.training.network import Network
from workbench.training.plain_practice import GUMBEL_NOISE, Objective
from workbench.training.practice_runner import PracticeRunner
from workbench.training.training_run import TrainingRun

MOST_FIGHTS = 100_000_000
# The usual budget is WORK units. A decision costs one for each row of weights that it reads, plus OVERHEAD.
WORK, OVERHEAD, PLAIN_SHARE = 5e8, 25, 1 / 10
USUAL_FIGHTS = (2_000, 500_000)  # the fewest and the most
WORTH_COMPILING = WORTH_SHARING = 1_000  # fights
FIRST_FIGHTS = 30


class Trainer(ABC):
    """Trains some sides of one matchup. Every argument is checked in the constructor, before any training."""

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
        self.is_game_master, count = is_game_master(side), len(given.sides)
        self.learning_sides = self._learning_sides(side)
        # The game master is judged by how the first side does.
        self.side = min(self.learning_sides, default=0)
        trains_game_master = self.is_game_master or (side == "all" and given.book.has_game_master)
        self.learners = self.learning_sides + [GAME_MASTERS_COLUMN] * trains_game_master
        self.is_all = len(self.learners) > 1
        self.aim = self._aim(match("aim", aim, ("most", "least")))
        hidden = [hidden] if isinstance(hidden, str) else hidden
        if not isinstance(hidden, list | tuple | set) or not all(isinstance(each, str) for each in hidden):
            raise BadInput(f"hidden is {quoted(hidden)}, but must be a list of fields and topics, such as ['bluff'].")
        self._hidden = hidden
        # A script is any Python, and may read what its seat cannot. Its suggestion would then give that away.
        self.sees_script = not (hidden or rules.game.secrets)
        others = [each for each in given.entrants if each.side not in self.learning_sides]
        scripts = self._scripts()
        version = training_rules(rules, scripts.values()).version
        against = " and ".join(self._described(at) for at in range(count) if at not in self.learning_sides)
        against = "itself" if self.is_all else against
        blank = LearnedTactic(name="learned", game=rules.game.name, version=version, against=against, scripts=scripts)
        self.script = blank.named(name)  # With no weights, it plays exactly as the script does.
        if any(folded(each.sheet.tactic) == folded(self.script.name) for each in others):
            raise BadInput(f"The opposition's tactic is called {self.script.name!r}, so give this one another name=.")
        game_masters = game_masters_data_tactic(rules)
        if folded(game_masters) == folded(self.script.name) and not trains_game_master:
            raise BadInput(f"The game master's tactic is called {game_masters!r}, so give this one another name=.")
        played = {
            each.tactic.name for stage in given.stages for each in stage.fighters if each.side in self.learning_sides
        }
        if trains_game_master and game_masters:  # The new tactic takes the place of the one that they have.
            kept: dict[str, Any] = dict(data_tactics(rules))
            theirs = kept.pop(game_masters)
            if any(each.tactic.name == game_masters for stage in given.stages for each in stage.fighters):
                kept |= {} if game_masters == self.script.name else {game_masters: _for_fighters(theirs)}
            self.rules = with_house(rules, replace(house_of(rules), data_tactics=kept))
        self.rules.with_tactic(self.script)
        # An earlier learned tactic is the baseline to beat, but training always starts from the script.
        played |= {game_masters} if self.is_game_master else set()
        earlier: list[Any] = [data_tactics(rules)[each] for each in played if each in data_tactics(rules)]
        if earlier and len(played) > 1:
            raise BadInput(
                "Some of those who are to learn have a learned tactic and some another. Give them one, or none."
            )
        self.before: LearnedTactic = earlier[0].named(name) if earlier else self.script
        if earlier:  # It may have been learned with the game master or without.
            theirs = {key: script for key, script in scripts.items() if key == GAME_MASTERS_SCRIPT}
            self.before = self.before.with_parts(scripts=_for_fighters(self.before).scripts | theirs)
        self.before_in_words = "its earlier tactic" if earlier else "the script"

    def _learning_sides(self, side: int | str) -> list[int]:
        count = len(self.given.sides)
        if self.is_game_master and not self.given.book.has_game_master:
            raise BadInput("The game master has nothing to learn, since these rules never ask table.game_master.")
        if self.is_game_master or side == "all":
            return [] if self.is_game_master else list(range(count))
        if isinstance(side, str):
            raise BadInput(f'side is {quoted(side)}, but must be a side\'s number, from 0, or "all" or "game master".')
        return [whole_number("side", side, 0, count - 1)]

    @property
    def who(self) -> str:
        """The name of the side that learns, or of the first if all do."""
        return GAME_MASTER if self.is_game_master else self.given.side_names[self.side]

    def name_of(self, learner: int) -> str:
        """Return the name of one of the `learners`, which is a side or the game master."""
        return GAME_MASTER if learner == GAME_MASTERS_COLUMN else self.given.side_names[learner]

    def _aim(self, way: str) -> Objective:
        name = next(iter(self.given.measures), "wins")
        if name == "wins" and way == "least":
            raise BadInput('aim="least" is for a measure. A learner cannot aim to lose.')
        name = "rounds" if folded(name) == "rounds" else name
        if name not in ("wins", "rounds", *(each.name for each in PlainFights(self.given, 0).watched)):
            raise BadInput(
                f"A learner can aim at wins, rounds, a function of yours or a starter's figure, not {name!r}."
            )
        sign = -1 if way == "least" or (name == "wins" and self.is_game_master) else 1
        return Objective(name, sign, self.is_all)

    def _scripts(self) -> dict[str, str]:
        """Map each learning character to the scripted tactic that it starts from. The key "" holds the commonest."""
        game_masters = {}
        if GAME_MASTERS_COLUMN in self.learners:
            name = self.given.deciders[0].tactic.name
            earlier = data_tactics(self.rules).get(name)
            game_masters[GAME_MASTERS_SCRIPT] = earlier.script_for(GAME_MASTERS_SCRIPT) if earlier else name
        if self.is_game_master:
            return {"": game_masters[GAME_MASTERS_SCRIPT]} | game_masters
        found: dict[str, str] = {}
        for stage in self.given.stages:
            for entrant, fighter in zip(stage.entrants, stage.fighters, strict=True):
                if entrant.side in self.learning_sides:
                    earlier, who = data_tactics(self.rules).get(fighter.tactic.name), entrant.sheet.name
                    script = earlier.script_for(who) if earlier else fighter.tactic.name
                    if found.setdefault(who, script) != script:
                        raise BadInput(f"Two learners are called {who} and differ in tactic, so rename one of them.")
        usual = Counter(found.values()).most_common(1)[0][0]
        return {"": usual} | {who: script for who, script in found.items() if script != usual} | game_masters

    def _described(self, side: int) -> str:
        tactics = dict.fromkeys(each.sheet.tactic for each in self.given.sides[side])
        return f"{self.given.side_names[side]} ({', '.join(tactics)})"

    # Lineups

    def seated(self, *tactics: LearnedTactic) -> tuple[Rules, list[Any]]:
        """Return the rules and sides with one tactic for all who learn, or with one for each of the `learners`."""
        names = {side: tactics[at % len(tactics)].name for at, side in enumerate(self.learners)}
        rules, adventure = self.rules, self.given.adventure
        for tactic in tactics:
            is_game_masters = tactic.name == names.get(GAME_MASTERS_COLUMN)
            rules = rules.with_tactic(tactic if is_game_masters else _for_fighters(tactic))
        if adventure:
            sides = [_playing(side, names.get(min(at, 1))) for at, side in enumerate(adventure.sides)]
            return rules, [Adventure.with_sides(adventure, sides)]
        return rules, [_playing(side, names.get(at)) for at, side in enumerate(self.sides)]

    def lineup(self, *tactics: LearnedTactic) -> Lineup:
        return Lineup(*self.seated(*tactics), measures=self.measures)

    # Training

    def prepare(self, fights: int | None, share: float = 1) -> None:
        """Survey the matchup, compile it, and set the budget to `fights`, or else to `share` of the usual budget."""
        fights = None if fights is None else whole_number("fights", fights, 10, MOST_FIGHTS)
        lineup = self.lineup(self.script)
        lineup.book.table_extension = self.survey = survey = FeatureSurvey(
            lineup.book.table_extension.players, self.script.name, self._hidden
        )
        play = partial(PlainFights(lineup, draw_at(self.seed, 3)).play, just_once=True)
        survey.run(play, max(FIRST_FIGHTS, (fights or MOST_FIGHTS) // 10))
        for name in self._hidden:
            match("field or topic to hide called", name, dict.fromkeys([*survey.readers, *survey.heard]))
        self.decisions = len(survey.topics) / survey.fights
        self.options, self.senses = survey.options(), survey.senses(self.sees_script)
        self.noticed = 4 + survey.noticed(self.senses)
        self.untrained = self.tactic(self.network().numbers())
        self.fights = fights or USUAL_FIGHTS[0]
        if self.options:
            self.practice = self.practice_for(self.untrained, is_long=(fights or MOST_FIGHTS) > WORTH_COMPILING)
            work = WORK * share * (1 if self.practice.runner.is_compiled else PLAIN_SHARE)
            usual = np.clip(work / self.decisions / (self.noticed + OVERHEAD), USUAL_FIGHTS[0], USUAL_FIGHTS[1] * share)
            self.fights = fights or int(float(f"{usual:.2g}"))

    def practice_for(self, *tactics: LearnedTactic, learner: str = "", is_long: bool = True) -> PracticeRunner:
        engine: Engine = "compiled" if is_long and self.engine == "auto" else self.engine
        runner = Runner(self.lineup(*tactics), draw_at(self.seed, 4), engine, self.threads)
        self.warm_up(runner)
        return PracticeRunner(runner, learner or self.script.name, self.aim, is_long)

    def network(self, serial: int = 0) -> Network:
        return Network(len(self.options), self.senses, self.noticed, draw_at(self.seed, 5 + serial), self.sees_script)

    def new_run(self, network: Network, fights: int, practice: PracticeRunner | None = None) -> TrainingRun:
        return TrainingRun(network, practice or self.practice, max(10, fights), self.decisions)

    def tactic(self, numbers: tuple[Any, Any]) -> LearnedTactic:
        weights, heads = (each.tolist() for each in numbers)
        seen = {"options": self.options, "senses": self.senses, "hidden": self.survey.hidden_topics()}
        return self.script.with_parts(**seen, weights=weights, heads=heads)

    def at_random(self) -> LearnedTactic:
        """Return a tactic that chooses uniformly among its options."""
        weights, heads = map(np.zeros_like, self.network().numbers())
        return self.tactic((weights, heads)).with_parts(whims=GUMBEL_NOISE.tolist())

    @abstractmethod
    def warm_up(self, runner: Runner) -> None:
        """Play the first fights with this runner, so that it compiles and a bad measure is refused before training."""


def is_game_master(side: object) -> bool:
    return isinstance(side, str) and folded(side) == folded(GAME_MASTER)


def _for_fighters(tactic: LearnedTactic) -> LearnedTactic:
    """Return the tactic without the entry that gives it to the game master."""
    if GAME_MASTERS_SCRIPT not in tactic.scripts:
        return tactic
    return tactic.with_parts(scripts={who: each for who, each in tactic.scripts.items() if who != GAME_MASTERS_SCRIPT})


def _playing(side: Any, tactic: str | None) -> Any:
    if tactic is None:
        return side
    if isinstance(side, list | tuple):
        return [_playing(each, tactic) for each in side]
    return (
        replace(side, sheet=_playing(side.sheet, tactic)) if isinstance(side, Entrant) else side.replace(tactic=tactic)
    )
