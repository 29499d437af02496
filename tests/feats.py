"""The game that docs/feats.md builds, and a house feat for it."""

import re
from pathlib import Path

import workbench as wb
from workbench.core import Dice, entry

PAGE = Path(__file__).parents[1] / "docs" / "feats.md"
HOUSE = """
import workbench as wb

brawl = wb.load_game("brawl")


class Keen(brawl.Feat):
    "Add {more}."

    more: int = 2

    def damage(self, table, me, dealt):
        table.tell("keen", me, "{who} finds a gap", rule=self.name)
        return dealt + self.more + BONUS


rules = brawl.Rules().with_row(Keen(name="keen"))
"""


def brawl(old="", new=""):
    """Writes the game, with one edit if it is given. Gives its module, its rules and its two characters."""
    text = "\n".join(re.findall(r"(?ms)^```python\n# games/brawl.py\n(.*?)^```$", PAGE.read_text(encoding="utf-8")))
    assert old in text
    Path("games").mkdir(exist_ok=True)
    Path("games/brawl.py").write_text(text.replace(old, new, 1), encoding="utf-8")
    game = wb.load_game("brawl")
    return game, game.Rules(), *game.game.roster.values()


def keen(game, bonus=0):
    """A class that the game lacks. Each `bonus` gives it other code."""

    class Keen(game.Feat):
        """Add {more} and {die}."""

        more: int = entry(2, "How much", 0, 9)
        die: Dice = entry("0", "And what is rolled")

        def damage(self, table, me, dealt):
            return dealt + self.more + bonus + table.roll(me, "keen", self.die)

    return Keen
