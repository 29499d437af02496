"""A duel with a list of feats of any length, in which a test plants the flaws that it expects to be found."""

import random
from pathlib import Path

import workbench as wb

GAME = """
from workbench import core
from workbench.core import Budget, Card, Game, Remark, Row, entry, filled, find, level, tracked


class Feat(Row):
    cost: int = entry(1, "Points", 0, 99)
    needs: str | None = entry(None, "A feat to have first", table="feats")
    hp: int = entry(0, "Hit points", -99, 99)
    aim: int = entry(0, "Added to a d100 to hit", -99, 99)
    guard: int = entry(0, "Added to what a foe needs", -99, 99)
    spark: int = entry(0, "Added to damage, for each oil", 0, 99)
    oil: int = entry(0, "Catches a spark", 0, 99)
    stance: int = entry(0, "Added to damage, by choice", 0, 99)


class Rules(core.Rules):
    feats: tuple[Feat, ...] = filled(tuple(Feat(**each) for each in {feats!r}), "Feats")


class Character(core.Character):
    hp: int = level("Hit points", default=30, low=1, high=900)
    feats: tuple[str, ...] = entry((), "Feats", table="feats")


class Duellist(core.Fighter):
    hp: int = tracked(0, lasting=True)
    aim: int = 0
    guard: int = 0
    damage: int = 0
    stances: tuple[Feat, ...] = ()


def enter(rules, sheet):
    feats = [find(rules.feats, name, "feat") for name in sheet.feats]
    return Duellist(
        hp=sheet.hp + sum(feat.hp for feat in feats),
        aim=sum(feat.aim for feat in feats),
        guard=sum(feat.guard for feat in feats),
        damage=sum(feat.spark for feat in feats) * sum(feat.oil for feat in feats),
        stances=tuple(feat for feat in feats if feat.stance),
    )


def play_round(rules, table):
    for me in table.turns():
        foe, extra = table.enemies(me)[0], 0
        for feat in me.stances:
            if table.choose(me, "stance", "none", {{"none": True, feat.name: True}}) != "none":
                extra += feat.stance
        if table.roll(me, "attack", "d100") + me.aim > 50 + foe.guard:
            dealt = table.roll(me, "damage", "d10") + me.damage + extra
            foe.hp -= dealt
            table.tell("damage", me, "{{who}} deals {{taken}} to {{target}}", taken=dealt, target=foe)


def is_out(rules, me):
    return me.hp <= 0


def review(rules, sheet):
    feats = [find(rules.feats, name, "feat") for name in sheet.feats]
    faults = [f"{{feat.name}} needs {{feat.needs}}." for feat in feats if feat.needs and feat.needs not in sheet.feats]
    return [Remark(each) for each in faults]


def budget(rules, sheet):
    return Budget(sum(find(rules.feats, name, "feat").cost for name in sheet.feats), {points})


game = Game(
    name={name!r},
    rules=Rules,
    character=Character,
    fighter=Duellist,
    enter=enter,
    is_out=is_out,
    card=lambda rules, me: Card("Up" if me.hp > 0 else "Out", harm=float(me.hp <= 0)),
    play_round=play_round,
    review=review,
    budget=budget,
    characters=[Character(name="Hero"), Character(name="Rival")],
)
"""
PAIR = [{"name": "flint", "spark": 1}, {"name": "oil", "oil": 4}]  # which do nothing apart


def ordinary(count, seed=0):
    """Feats of three kinds that are about as strong as each other."""
    kinds = random.Random(seed).choices([{"hp": 3}, {"aim": 5}, {"guard": 4}], k=count)
    return [{"name": f"feat {at}", **kind} for at, kind in enumerate(kinds)]


def long_list(feats, points=999, name="long_list"):
    """Writes the game, and gives its rules and its two characters. A sheet has `points` to spend."""
    Path("games").mkdir(exist_ok=True)
    text = GAME.format(feats=feats, points=points, name=name)
    Path(f"games/{name}.py").write_text(text, encoding="utf-8")
    game = wb.load_game(name)
    return game.Rules(), *game.game.roster.values()
