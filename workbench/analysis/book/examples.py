"""Plays a book's worked examples in the engine, so that they are right under any rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup

from workbench.analysis.book.blocks import draw
from workbench.core import Boxes, Clock
from workbench.core.adventure import Adventure, lasting
from workbench.core.encounters.descriptions import described_sides
from workbench.core.encounters.prepared import Prepared, declared_encounters
from workbench.core.errors import BadInput, RuleError, folded, quoted
from workbench.core.fields import label_for
from workbench.core.rules import Rules
from workbench.logs.columns import Record, column_for
from workbench.play import Fight, Journey

MOST_ROUNDS = 10
MOST_STEPS = 500


@dataclass(frozen=True)
class Example:
    """What a book asks to have played. `dice` and `choices` hold answers by topic, in the order that they are asked."""

    sides: str  # an encounter's name, or words such as "Rebel v 2 Guard"
    seed: int = 1
    rounds: int = 1
    until: str = ""  # the event after which it stops, such as "damage"
    dice: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    choices: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    title: str = ""
    place: str = ""  # its file and line

    def prepared(self, rules: Rules) -> Prepared:
        encounters = {folded(name): each for name, each in declared_encounters(rules.game).items()}
        return encounters.get(folded(self.sides)) or [
            [*side] for side in described_sides(self.sides, rules.game.roster)
        ]


def example_block(rules: Rules, example: Example, is_strict: bool) -> Markup:
    """Play an example and draw it. If it is not strict, what cannot be played as written is explained instead."""
    title = example.title or example.sides
    try:
        fight, misfits = _played(rules, example, is_strict)
    except (BadInput, RuleError) as cause:
        if is_strict:
            raise BadInput(f"{example.place}: the example cannot be played. {cause}") from None
        return draw("example", title=title, beats=[], standing=[], notes=[f"These rules cannot play it. {cause}"])
    lines = _shown_lines(fight.view.lines, example)
    is_whole = not (example.until and any(_is_event(line, example.until) for line in lines))
    standing = _afterwards(fight, [line for line in lines if line["round"] == lines[-1]["round"]])
    notes = [f"Under these rules {' and '.join(misfits)}, so the example goes its own way there."] if misfits else []
    beats = _beats(lines)
    return draw("example", title=title, beats=beats, standing=standing if is_whole else [], notes=notes)


def _afterwards(fight: Fight, last_round: Sequence[Record]) -> list[str]:
    """Return a sentence on each fighter at the end of a round, and one on the scene if it has anything to count."""
    sentences = []
    for line in last_round:
        if line["kind"] == "round":
            counts = _counts(line, lasting(fight.fighters[0]))
            sentences.append(f"{line['fighter']}: {line['text']}{counts and f' ({counts})'}.")
        elif line["kind"] == "scene" and (counts := _counts(line, vars(fight.scene))):
            sentences.append(f"{counts}.")
    return sentences


def _counts(line: Record, values: Mapping[str, Any]) -> str:
    """List what a line logs of the clocks, the boxes and the numbers other than zero that are among `values`."""
    logged = {name: line.get(column_for(name)) for name in values}
    return ", ".join(
        f"{label_for(name)} {value}"
        for name, value in logged.items()
        if value and (type(value) is int or isinstance(values[name], Boxes | Clock))
    )


def _played(rules: Rules, example: Example, is_strict: bool) -> tuple[Fight, list[str]]:
    """Return the fight, and a clause for each given answer that did not fit it."""
    sides, seed = example.prepared(rules), example.seed
    fight = Journey(rules, sides, seed).fight if isinstance(sides, Adventure) else Fight(rules, *sides, seed=seed)
    given = {
        (is_chance, folded(topic)): list(answers)
        for is_chance, by_topic in ((True, example.dice), (False, example.choices))
        for topic, answers in by_topic.items()
    }
    misfits = []
    while (question := fight.question) and fight.round <= example.rounds and not _has_reached(fight, example.until):
        if not any(given.values()) and not example.until:
            fight.finish_round()
        elif answers := given.get((question.is_chance, folded(question.topic))):
            answer = answers.pop(0)
            try:
                question.read(answer)
            except BadInput:
                if is_strict:
                    raise
                misfits.append(f"{question.fighter}'s {question.topic} cannot be {answer}")
                fight.auto()
            else:
                fight.answer(answer)
        else:
            fight.auto()
        if fight.steps > MOST_STEPS:
            raise BadInput(f"It takes more than {MOST_STEPS} rolls and choices, so give it fewer fighters or rounds.")
    if is_strict:
        asked = ", ".join(dict.fromkeys(line["topic"] for line in fight.view.lines if "source" in line))
        for (_, topic), answers in given.items():
            if answers:
                raise BadInput(f"Nothing asks for its {topic} of {quoted(answers[0])}. It is asked for: {asked}.")
        if example.until and not _has_reached(fight, example.until):
            raise BadInput(f"It never comes to an event called {quoted(example.until)}.")
    return fight, misfits


def _is_event(line: Record, topic: str) -> bool:
    return line["kind"] == "event" and folded(line["topic"]) == folded(topic)


def _has_reached(fight: Fight, until: str) -> bool:
    return bool(until) and any(_is_event(line, until) for line in fight.view.lines)


def _shown_lines(story: Sequence[Record], example: Example) -> list[Record]:
    lines = [line for line in story if line["round"] <= example.rounds]
    last = next((at for at, line in enumerate(lines) if example.until and _is_event(line, example.until)), len(lines))
    return lines[: last + 1]


def _beats(lines: Sequence[Record]) -> list[dict[str, Any]]:
    """Group the story into beats: what was chosen, paid and rolled, and then the sentences that tell what followed."""
    beats: list[dict[str, Any]] = []
    for line in lines:
        is_cost = _is_event(line, "spend") and not line["text"] and line.get("cost")
        is_told = line["kind"] in ("event", "end") and line["text"]
        if not (is_cost or is_told or line["kind"] in ("roll", "choice", "draw", "text")):
            continue
        if not beats or beats[-1]["round"] != line["round"] or (beats[-1]["told"] and not is_told):
            beats.append({"round": line["round"], "steps": [], "told": []})
        if is_told:
            beats[-1]["told"].append(line["text"])
        else:
            beats[-1]["steps"].append(_step(line, beats[-1]["steps"]))
    return beats


def _step(line: Record, before: Sequence[dict[str, Any]]) -> dict[str, Any]:
    who = line.get("fighter", "")
    if line["kind"] == "event":
        on = line.get("on", "")
        words = f"loses {line['cost']} unspent" if on == "nothing" else f"pays {line['cost']}{on and f' for {on}'}"
    elif line["kind"] == "roll":
        words = f"rolls {line['dice']} for {line['topic']}:"
    else:
        words = f"{'draws' if line['kind'] == 'draw' else 'chooses'} {line['topic']}:"
    # A pool's dice are read one by one, so their sum would mislead.
    is_pool = len(line.get("data", {}).get("each", ())) > 1 and bool(line.get("faces"))
    return {
        "who": who,
        "is_new": not before or before[-1]["who"] != who or line["kind"] == "roll",
        "words": words,
        "faces": line.get("faces", "")[1:-1].replace("-", "−").split() if line["kind"] == "roll" else [],
        "answer": "" if is_pool else line["value"] if line["kind"] == "roll" else line.get("choice", ""),
    }
