"""`check_game` plays a game at random, to check that it works in every part of the workbench."""

import random
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from workbench.analysis.book.players_book import PlayersBook, rulebook
from workbench.analysis.display.progress import PlainPython
from workbench.analysis.estimates import counted
from workbench.analysis.simulated.odds import attack_odds
from workbench.analysis.simulated.rank_rulings import rivals
from workbench.analysis.simulated.tallies import play_out
from workbench.core.adventure import Adventure
from workbench.core.code.watchdog import designers_code
from workbench.core.dice.faces import faces_for
from workbench.core.encounters.prepared import Prepared, Sides, as_arguments, encounters_of
from workbench.core.errors import BadInput, RuleError, TooManyOutcomes, described, whole_number
from workbench.core.fighter import condition
from workbench.core.game import Game, load_game
from workbench.core.lineup import Challenge, Entrant, Lineup, sheet_of
from workbench.core.model import fields_of
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules
from workbench.core.sheet import Character, levels
from workbench.core.table import scene_of
from workbench.play import Fight, Journey, Question
from workbench.simulation.compiler.blockers import blockers
from workbench.simulation.compiler.kinds import NotCompilable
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
    """Play a game at random to find its faults. Return a summary, or raise a kind of `AssertionError`.

    A game with encounters has each played as written, and then again with other tactics, levels and switches.
    Fights must end, always have a legal answer, undo, resume, replay, and come out the same stepped, interpreted and
    compiled. Sheets must open in the builder, and the rulebook must fill in.

    Use it as a test: `def test_my_game(): wb.check_game("my_game")`.
    """
    found: Any = load_game(game) if isinstance(game, str) else game
    rules: Rules = found if isinstance(found, Rules) else getattr(found, "game", found).rules()
    generator, fights = random.Random(seed), whole_number("fights", fights, 1, 100_000)
    game, finished, steps, obstacles = rules.game, 0, 0, ""
    with _explained("In the game's encounters"):
        encounters = encounters_of(rules)
    with _explained("With a new character"):
        _check_builder(rules, None)
    with _explained("In the game's rulebook"):
        unmentioned = rulebook(rules).remark if game.rulebook else ""
    names, fights = list(encounters), max(fights, len(encounters))
    with tempfile.TemporaryDirectory() as folder:
        for number in range(fights):
            is_as_written = number < len(names) if names else number % 2 == 0
            variant = rules if is_as_written else _random_variant(rules, generator)
            name = names[number % len(names)] if names else ""
            if not name:
                encounter: Prepared = _random_sides(variant, generator)
            else:
                encounter = encounters[name] if is_as_written else _altered(variant, encounters[name], generator)
            sides = [list(map(sheet_of, side)) for side in _sides_of(encounter)]
            who = " against ".join(", ".join(map(repr, side)) for side in sides)
            what = f"the encounter “{name}”" if name else f"a {game.scene_word}"
            with _explained(f"In {what} under the rules “{variant.label}”, of {who}"):
                played = _check_encounter(variant, encounter, generator, Path(folder))
                note = _check_simulation(variant, encounter, number)
                _check_sheets(variant, sides, generator if name else None)
                if game.rulebook and not is_as_written:
                    PlayersBook(variant, is_strict=True)
                if note and not obstacles:
                    lines = _obstacles(Lineup(variant, as_arguments(encounter)))
                    obstacles = (lines or note) if has_compiler() else f"{note} {lines}".strip()
            finished += played[-1].result != "unfinished"
            steps += sum(each.steps for each in played)
    if not finished:
        why = "Can anyone be put out? See is_out." if game.attack else "Does anything end them? See outcome."
        raise GameFails(f"None of {fights} {game.scene_word}s ended before max_rounds. {why}")
    compiled = obstacles or "It plays the same compiled and interpreted."
    what = f"plays of its {counted(len(names), 'encounter')}" if names else f"{game.scene_word}s"
    return (
        f"{game.name} passed: {fights} random {what} ({steps:,} steps) stopped, always had a legal answer, undid,"
        f" resumed and replayed. Its sheets open in the builder. {unmentioned and f'{unmentioned} '}{compiled}"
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


def _sides_of(encounter: Prepared) -> Sequence[Sequence[Character | Entrant]]:
    return encounter.sides if isinstance(encounter, Adventure) else encounter


def _random_sides(rules: Rules, generator: random.Random) -> Sides:
    game = rules.game
    sizes = generator.choice([each for each in SIZES if game.fewest_sides <= len(each) <= game.most_sides])
    sheets = list(game.roster.values()) or [kind() for kind in game.sheet_classes]
    return [[_random_sheet(rules, generator.choice(sheets), generator) for _ in range(size)] for size in sizes]


def _altered(rules: Rules, encounter: Prepared, generator: random.Random) -> Prepared:
    """Return an encounter with the same characters, whose tactics and some of whose levels are drawn at random."""

    def altered(member: Character | Entrant) -> Character | Entrant:
        sheet = _random_sheet(rules, sheet_of(member), generator)
        return replace(member, sheet=sheet) if isinstance(member, Entrant) else sheet

    sides = [list(map(altered, side)) for side in _sides_of(encounter)]
    return encounter.with_sides(sides) if isinstance(encounter, Adventure) else sides


def _random_sheet(rules: Rules, sheet: Character, generator: random.Random) -> Character:
    kind = type(sheet)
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


@contextmanager
def _as_hidden_state() -> Iterator[None]:
    """Put a log's failure to resume down to its usual cause."""
    try:
        yield
    except BadInput as cause:
        raise GameFails(f"{cause} {KEEP}") from None


def _check_encounter(rules: Rules, encounter: Prepared, generator: random.Random, folder: Path) -> list[Fight]:
    """Play a fight, or each part of an adventure, at random. A part that the party does not reach is played apart."""
    seed = generator.getrandbits(32)
    if not isinstance(encounter, Adventure):
        return [_check_play(Fight(rules, *encounter, seed=seed, log=folder), rules, None, generator)]
    journey = Journey(rules, encounter, seed, folder)
    played = [_check_play(journey.fight, rules, encounter, generator)]
    while True:
        assert played[-1].path
        with _as_hidden_state():
            journey = Journey.resume(played[-1].path, rules, encounter)
        _expect(not journey.warning, f"Resumed from its logs, the adventure was different. {journey.warning}")
        if not journey.can_go_on:
            break
        played.append(_check_play(journey.go_on(), rules, encounter, generator))
    rest = encounter.parts[journey.part + 1 :]
    if any(isinstance(part, tuple | Challenge) for part in rest):
        return _check_encounter(rules, Adventure(encounter.party, *rest), generator, folder) + played
    return played


def _check_play(fight: Fight, rules: Rules, adventure: Adventure | None, generator: random.Random) -> Fight:
    def resumed(path: Path) -> Fight:
        with _as_hidden_state():
            return Fight.resume(path, rules, adventure=adventure)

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
            fight = resumed(fight.path)
            _expect(_view(fight) == after, f"Resumed from its log after “{question.prompt}”, the fight was different.")
    fight.finish()
    fight.view.check_hints()
    assert fight.path
    _expect(_view(resumed(fight.path)) == _view(fight), "Replayed from its log, the fight ended differently.")
    return fight


def _check_simulation(rules: Rules, encounter: Prepared, seed: int) -> str:
    lineup = Lineup(rules, as_arguments(encounter))
    plain, fast = Runner(lineup, seed, "interpreted"), Runner(lineup, seed, "compiled")
    if isinstance(encounter, Adventure):
        stepped = Journey(rules, encounter, seed).finish().fight
    else:
        stepped = Fight(rules, *encounter, seed=seed).finish()
    table = plain.play(0)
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
        for (why, remedy), lines in blockers(lineup.book).items():
            places = "".join(f"\n    {line}" for line in lines)
            found.append(f"\n\n- It {why}.{places}\n  Instead: {remedy.value}.")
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


def _check_sheets(rules: Rules, sides: list[list[Character]], generator: random.Random | None) -> None:
    """Try the first sheet, or with a generator any one, in the builder and in the odds of an attack."""
    sides = [side for side in sides if side]
    if generator:
        sides = [generator.sample(side, 1) for side in (sides[::-1] if generator.random() < 0.5 else sides)]
    sheet, book = sides[0][0], Rulebook(rules)
    book.remarks(rules, sheet)
    fighter = book.fighter(rules, sheet)
    with designers_code():
        book.derived(rules, sheet, fighter)
    with suppress(TooManyOutcomes):
        if rules.game.attack and (sides[1:] or rules.game.fewest_sides == 1):
            attack_odds(
                rules, sheet, sides[1][0] if sides[1:] and rules.game.most_sides > 1 else None, {}, {}, MOST_FALLS
            )
    _check_builder(rules, sheet)
