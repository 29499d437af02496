"""Writes a book for a game that has no Markdown file, from its declarations and docstrings."""

import sys
from collections.abc import Collection

from markupsafe import Markup

from workbench.analysis.book import blocks
from workbench.analysis.book.examples import Example
from workbench.analysis.book.rule_changes import docstring
from workbench.core.dice.distribution import Dice
from workbench.core.encounters.prepared import declared_encounters
from workbench.core.errors import BadInput
from workbench.core.fields import label_for
from workbench.core.game import Game
from workbench.core.model import fields_of, tables_of
from workbench.core.rules import Rules

# These hooks serve the screens, so their docstrings are not rules.
FOR_SCREENS = ("card", "derived", "enter", "objection", "join", "after_override", "attack")


def text_from_docstrings(rules: Rules, changed: Collection[tuple[str, str]]) -> tuple[Markup, list[Example]]:
    """Return the book's HTML, in the form that a filled template has, and its examples."""
    game, fields = rules.game, fields_of(type(rules))
    hidden = [game.play_round, *(getattr(game, hook) for hook in FOR_SCREENS)]
    functions = {name: docstring(each, rules) for name, each in game.functions.items() if each not in hidden}
    module = sys.modules.get(game.rules.__module__.removesuffix(".rules"))
    about = "" if module is None or module.__name__ == "__main__" else (module.__doc__ or "").strip().split("\n\n")[0]
    examples, names = _examples(game), blocks.single_rules(rules)
    html = blocks.draw(
        "from_docstrings",
        opening=list(filter(None, [about, docstring(game.play_round, rules)])),
        scene_word=game.scene_word,
        dice=[blocks.dice_block(each) for each in dict.fromkeys(v for _, v in rules if isinstance(v, Dice))][:3],
        sheets=[(kind.__name__, blocks.sheet_block(kind)) for kind in game.sheet_classes],
        steps=[
            (label_for(name.strip("_") or "rule"), blocks.slug(name), text) for name, text in functions.items() if text
        ],
        rulings=blocks.settings_block(rules, [each.name for each in game.rulings]) if game.rulings else "",
        numbers=blocks.settings_block(rules, names, changed) if names else "",
        slugs=[blocks.slug(name) for name in names],
        tables=[
            (fields[name], blocks.slug(name), blocks.rows_block(rules, name, getattr(rules, name), (), changed, True))
            for name in tables_of(type(rules))
        ],
        has_example=bool(examples),
    )
    return html, examples


def _examples(game: Game) -> list[Example]:
    """Return one round of the game's first encounter or characters. A game with secrets gets none, to keep them."""
    try:
        encounters, names = list(declared_encounters(game)), list(game.roster)
    except BadInput:
        return []
    sides = encounters[0] if encounters else " v ".join((names * 2)[: min(2, game.most_sides)])
    return [Example(sides)] if sides and not game.secrets else []
