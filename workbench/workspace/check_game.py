"""`check_game` plays a game at random, to check that it works in every part of the workbench."""

import random
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from workbench.analysis.display.progress import PlainPython
from workbench.analysis.simulated.odds import attack_odds
from workbench.analysis.simulated.rank_rulings import rivals
from workbench.analysis.simulated.tallies import play_out
from workbench.core.code.watchdog import designers_code
from workbench.core.dice.faces import faces_for
from workbench.core.errors import BadInput, RuleError, TooManyOutcomes, described, whole_number
from workbench.core.fighter import condition
from workbench.core.game import Game, load_game
from workbench.core.lineup import Lineup
from workbench.core.model import fields_of
from workbench.core.rules import Rules
from workbench.core.sheet import Character, levels
from workbench.core.table import scene_of
from workbench.play import Fight, Question
from workbench.simulation.compiler.blockers import blockers
from workbench.simulation.compiler.kinds import NotCompilable
from workbench.simulation.compiler.suggestions import instead
from workbench.simulation.compiling import has_compiler
from workbench.simulation.runner import Runner
from workbench.widgets.builder import builder

SIZES = ((1, 1), (1, 1), (2, 2), (1, 3), (1, 1, 1), (1,), (2,), (3,))  # the fighters on each side
MOST_STEPS = 400  # questions answered one at a time, after which tactics finish the fight
MOST_FALLS = 1_000  # outcomes of the dice tried for an attack's odds, since a big pool's would take minutes
KEEP = "A rule must keep its state on the fighters or the scene, and take all chance from the table."


class GameFails(AssertionError):
    """A game broke one of the checks. The message says which, in what fight, and where."""

    def _render_traceback_(self) -> list[str]:
        """Return the lines that Jupyter shows in place of a traceback."""
        return [str(self)]


def check_game(game: str | ModuleType | Game | Rules, fights: int = 25, seed: int = 1) -> str:
    """Play random fights and return a summary, or raise GameFails.

    Fights must end, always have a legal answer, undo, resume, replay, and come out the same stepped, interpreted and
    compiled. Sheets must open in the builder. Use it as a test: `def test_my_game(): wb.check_game("my_game")`.
    """
    found: Any = load_game(game) if isinstance(game, str) else game
    rules: Rules = found if isinstance(found, Rules) else getattr(found, "game", found).rules()
    generator, fights = random.Random(seed), whole_number("fights", fights, 1, 100_000)
    game, finished, steps = rules.game, 0, 0
    obstacles = ""
    with _explained("With a new character"):
        _check_builder(rules, None)
    with tempfile.TemporaryDirectory() as folder:
        for number in range(fights):
            variant = _random_variant(rules, generator) if number % 2 else rules
            sizes = generator.choice([each for each in SIZES if game.fewest_sides <= len(each) <= game.most_sides])
            sides = [[_random_sheet(variant, generator) for _ in range(size)] for size in sizes]
            who = " against ".join(", ".join(map(repr, side)) for side in sides)
            with _explained(f"In a fight under the rules “{variant.label}”, of {who}"):
                fight = _check_play(variant, sides, generator, Path(folder))
                note = _check_simulation(variant, sides, number)
                _check_sheets(variant, sides)
                _check_builder(variant, sides[0][0])
                if note and not obstacles:
                    lines = _obstacles(Lineup(variant, sides))
                    obstacles = (lines or note) if has_compiler() else f"{note} {lines}".strip()
            finished += fight.result != "unfinished"
            steps += fight.steps
    if not finished:
        raise GameFails(f"None of {fights} fights ended before max_rounds. Can anyone be put out? See is_out.")
    compiled = obstacles or "It plays the same compiled and interpreted."
    return (
        f"{rules.game.name} passed: {fights} random fights ({steps:,} steps) stopped, always had a legal answer, undid,"
        f" resumed and replayed. Its sheets open in the builder. {compiled}"
    )


@contextmanager
def _explained(where: str) -> Iterator[None]:
    try:
        yield
    except (BadInput, RuleError, GameFails) as cause:
        raise GameFails(f"{cause}\n{where}.") from None


def _random_variant(rules: Rules, generator: random.Random) -> Rules:
    switches = [(name, each) for name, field in fields_of(type(rules)).items() for each in field.choices]
    changes = [*rivals(rules), *switches]
    return rules.replace(**dict(generator.sample(changes, min(3, len(changes)))))


def _random_sheet(rules: Rules, generator: random.Random) -> Character:
    kind = rules.game.character
    sheet: Character = generator.choice(list(rules.game.roster.values()) or [kind()])
    changes: dict[str, Any] = {"tactic": generator.choice(list(rules.tactics))}
    for name in levels(kind):
        if not rules.game.roster or generator.random() < 0.2:
            changes[name] = generator.choice(fields_of(kind)[name].numbers)
    return sheet.replace(**changes)


def _random_answer(question: Question, generator: random.Random) -> str:
    if not question.dice:
        return generator.choice(question.options or ("anything at all",))
    total = generator.choice(list(question.dice.ways))
    return faces_for(question.dice, total, generator.getrandbits(32)) if question.wants_faces else f"={total}"


def _state(fighters: list[Any], scene: Any) -> list[Any]:
    return [condition(each) for each in (*fighters, scene) if each]


def _view(fight: Fight) -> tuple[Any, ...]:
    return fight.question, fight.round, fight.result, fight.story, _state(fight.fighters, fight.scene)


def _expect(holds: bool, failure: str) -> None:
    if not holds:
        raise GameFails(f"{failure} {KEEP}")


def _resumed(path: Path, rules: Rules) -> Fight:
    try:
        return Fight.resume(path, rules)
    except BadInput as cause:
        raise GameFails(f"{cause} {KEEP}") from None


def _check_play(rules: Rules, sides: list[Any], generator: random.Random, folder: Path) -> Fight:
    fight = Fight(rules, *sides, seed=generator.getrandbits(32), log=folder)
    while (question := fight.question) and fight.steps < MOST_STEPS:
        before = _view(fight)
        answer = _random_answer(question, generator)
        fight.answer(answer) if answer and generator.random() < 0.7 else fight.auto()
        after = _view(fight)
        if generator.random() < 0.1:
            fight.undo()
            _expect(_view(fight) == before, f"Undoing the answer to “{question.prompt}” did not bring the fight back.")
            fight.redo()
            _expect(_view(fight) == after, f"Answering “{question.prompt}” again the same way led somewhere else.")
        if generator.random() < 0.02 and fight.path:
            fight = _resumed(fight.path, rules)
            _expect(_view(fight) == after, f"Resumed from its log after “{question.prompt}”, the fight was different.")
    fight.finish()
    assert fight.path
    _expect(_view(_resumed(fight.path, rules)) == _view(fight), "Replayed from its log, the fight ended differently.")
    return fight


def _check_simulation(rules: Rules, sides: list[Any], seed: int) -> str:
    lineup = Lineup(rules, sides)
    plain, fast = Runner(lineup, seed, "interpreted"), Runner(lineup, seed, "compiled")
    stepped, table = Fight(rules, *sides, seed=seed).finish(), plain.play(0)
    ends = [_state(stepped.fighters, stepped.scene), _state(table.fighters, scene_of(table))]
    _expect(ends[0] == ends[1], "The same dice gave one fight in the stepper and another in simulation.")
    with warnings.catch_warnings(action="ignore", category=PlainPython):  # the summary says so
        agree = (play_out(plain, 20).counts == play_out(fast, 20).counts).all()
    if not agree or fast.build.has_disagreed:
        raise GameFails(fast.note or "The same dice gave different fights compiled and interpreted.")
    return fast.note


def _obstacles(lineup: Lineup) -> str:
    """List every line that does not compile. The result is empty if the obstacle is a value, or is in llvmlite."""
    found = []
    with suppress(NotCompilable):
        for why, lines in blockers(lineup.book).items():
            places = "".join(f"\n    {line}" for line in lines)
            found.append(f"\n\n- It {why}.{places}\n  Instead: {instead(why)}.")
    heading = "These rules run as plain Python, a few hundred times slower, until these are changed:"
    return heading + "".join(found) if found else ""


def _check_builder(rules: Rules, sheet: Character | None) -> None:
    """Open a sheet in the builder, and require the form to give the same sheet back. A blank one need only open."""
    try:
        with closing(builder(rules, sheet)) as panel:
            problem = panel.problem
            shown = panel.character if sheet and not problem else None
    except (BadInput, RuleError):
        raise
    except Exception as error:
        raise GameFails(f"The character builder cannot show this game's sheet. {described(error)}") from error
    if sheet and problem:
        raise GameFails(f"The character builder cannot show {sheet.name}. {problem}")
    if sheet and shown and (changed := [name for name, value in sheet if getattr(shown, name) != value]):
        raise GameFails(f"The character builder changes {sheet.name}'s {' and '.join(changed)} just by opening it.")


def _check_sheets(rules: Rules, sides: list[Any]) -> None:
    lineup = Lineup(rules, sides)
    sheet, book = sides[0][0], lineup.book
    book.remarks(rules, sheet)
    with designers_code():
        book.derived(rules, sheet, lineup.fighters[0])
    with suppress(TooManyOutcomes):
        if rules.game.attack:
            attack_odds(rules, sheet, sides[1][0] if sides[1:] else None, {}, {}, MOST_FALLS)
