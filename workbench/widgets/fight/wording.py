"""Chooses the word by which the stepper speaks of what is being played."""

from workbench.play import Fight


def part_word(fight: Fight) -> str:
    """Return "rest" or "challenge" for those parts of an adventure, and otherwise the game's "fight" or "scene"."""
    return "rest" if fight.view.rest else "challenge" if fight.view.challenge else str(fight.rules.game.scene_word)
