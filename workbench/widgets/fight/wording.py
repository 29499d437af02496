"""Chooses the word by which the stepper speaks of what is being played."""

from workbench.play import Fight, View


def part_title(view: View) -> str:
    """Return "Round 3", or the name of a rest, or a challenge's name and round."""
    if name := view.challenge:
        return f"{name[:1].upper()}{name[1:]}, round {view.round}"
    return view.rest[:1].upper() + view.rest[1:] or f"Round {view.round}"


def part_word(fight: Fight) -> str:
    """Return "rest" or "challenge" for those parts of an adventure, and otherwise the game's "fight" or "scene"."""
    return "rest" if fight.view.rest else "challenge" if fight.view.challenge else str(fight.rules.game.scene_word)
