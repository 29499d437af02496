"""A designer's workspace, with things that a kit must carry and things that it must not."""

from pathlib import Path

import workbench as wb
from workbench.workspace.new_game import new_game

SECRET = "not for playtesters"
HOUSE = """
from pathlib import Path

import workbench as wb
from numbers_of_mine import BONUS

mine = wb.load_game("mine")
EXTRA = int((Path(__file__).parent / "tables" / "extra.txt").read_text(encoding="utf-8"))


def damage(rules, attacker, rolled):
    return mine.damage(rules, attacker, rolled) + BONUS + EXTRA


def initiative(rules, fighter):
    while fighter.name == "Spinner":
        pass
    return fighter.agility


def breather(rules, table):
    for fighter in table.present():
        fighter.health += table.roll(fighter, "breather", "d4")


rules = mine.Rules().with_rule(damage).with_rule(initiative)
knight, weakling = mine.roster["Knight"], mine.Character(name="Weakling", might=0, skill=0, agility=0)
encounters = {"Day": wb.Adventure([knight] * 3, weakling, breather, weakling)}
"""
OPTIONS = ["--variant", "hardy", "--house-rules", "house.py", "--encounter", "Gate: Zoë v Duellist"]
OPTIONS += ["--encounter", "house.py", "--tonight", "Is <b>wild</b> worth it?", "--playtest", "Spring"]
CARRIED = [
    "characters/mine/zoë.toml",
    "games/mine.md",
    "games/mine.py",
    "house.py",
    "numbers_of_mine.py",
    "tables/extra.txt",
]
CARRIED += ["variants/mine/hardy.toml"]


def write(name, text):
    (file := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")


def lay_out():
    new_game(Path.cwd(), "mine", "duel")
    mine = wb.load_game("mine")
    mine.Rules(health=31).save("hardy")
    mine.Rules(health=2).save(SECRET)
    mine.Character(name="Zoë", might=3, skill=3, agility=3).save()
    wb.Fight(mine.Rules(), *mine.roster.values(), log="playtest-logs", tonight=SECRET).finish()
    for name, text in {"house.py": HOUSE, "numbers_of_mine.py": "BONUS = 1", "tables/extra.txt": "1"}.items():
        write(name, text)
    for name in ("games/next.py", "tables/plans.txt", "characters/mine/deleted/old.toml", "characters/next/a.toml"):
        write(name, f"# {SECRET}")
