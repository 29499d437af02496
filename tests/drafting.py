"""Loads the games in tests/drafts, which are written as a new user would write them, and are never edited."""

import shutil
from pathlib import Path

import workbench as wb

FOLDER = Path(__file__).parent / "drafts"
DRAFTS = sorted(file.stem for file in FOLDER.glob("*.py"))


def matchup(name):
    """Copies a draft into the workspace, and gives its rules and the sides that its first line names."""
    Path("games").mkdir(exist_ok=True)
    file = Path(shutil.copy(FOLDER / f"{name}.py", "games"))
    sides = file.read_text(encoding="utf-8").splitlines()[0].removeprefix("# matchup: ").split(" v ")
    game = wb.load_game(name)
    return game.Rules(), *([game.game.roster[who] for who in side.split(",")] for side in sides)
