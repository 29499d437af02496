"""A small skirmish that is sound as it stands. Each of `FLAWS` plants one fault in it by changing values alone."""

from workbench import core
from workbench.core import Pick, entry, filled, level, stated


class Feat(Pick):
    hit: int = entry(0, "What it adds to attacks", 0, 20)
    half: int = entry(0, "What it adds to attacks beside another such feat", 0, 20)


class Armor(core.Row):
    points: int = entry(0, "What it takes off damage", 0, 20)


def feats(**changes):
    usual = {"keen": {"hit": 2}, "bold": {"hit": 2}, "sly": {"hit": 2}, "grim": {"hit": 2}}
    return tuple(Feat(name=name, **values) for name, values in (usual | changes).items())


def armors(plate=2):
    return Armor(name="rags"), Armor(name="plate", points=plate)


class Rules(core.Rules):
    health: int = stated(14, "Everyone's health", 1, 100)
    guard_worth: int = stated(1, "What each level of Guard takes off attacks", 0, 9)
    opening: int = stated(4, "What striking at the foe's open side adds", 0, 20)
    high_ground: int = stated(0, "What striking high adds", 0, 20)
    flourish: bool = stated(False, "Whether one may waste a turn")
    applause: int = stated(1, "What a flourish is divided by", 0, 9)
    heaviest: int = stated(9, "The most Guard that the rules can cope with", 0, 9)
    momentum: int = stated(0, "What the side that acts first adds to attacks", 0, 20)
    pit: int = stated(0, "The chance in ten that the frail fall in a pit at the start", 0, 10)
    reloads: bool = stated(False, "Whether the frail act only in odd rounds")
    pain: int = stated(0, "What any wound takes off attacks", 0, 20)
    omen: int = stated(0, "What one side, chosen in the first round, adds to its Guard", 0, 30)
    luck: int = stated(0, "What luck adds to the first side's attacks", 0, 20)
    lucky: bool = filled(False, "Whether the first side has luck")
    feats: tuple[Feat, ...] = stated(feats(), "The feats")
    armors: tuple[Armor, ...] = stated(armors(), "Gear, which is free")


class Character(core.Character):
    skill: int = level("Adds to attacks", high=6)
    guard: int = level("Takes off attacks", high=6)
    frail: int = entry(0, "Whether pits and reloading trouble them", 0, 1)
    feats: tuple[str, ...] = entry((), "Feats", table="feats", most=2)
    wears: str | None = entry(None, "Armor", table="armors")


class Fighter(core.Fighter):
    skill: int
    guard: int
    frail: int
    armor: int = 0
    open_side: int = core.tracked(0)
    health: int = core.tracked(0, lasting=True)


class Scene(core.Scene):
    first: int = core.tracked(0)
    blessed: int = core.tracked(0)


def enter(rules, sheet):
    held = [core.find(rules.feats, name) for name in sheet.feats]
    halves = [each.half for each in held if each.half]
    skill = sheet.skill + sum(each.hit for each in held) + (sum(halves) if halves[1:] else 0)
    armor = core.find(rules.armors, sheet.wears).points if sheet.wears else 0
    return Fighter.from_sheet(sheet, skill=skill, armor=armor, health=rules.health)


def budget(rules, sheet):
    return core.Budget(sheet.skill + sheet.guard, 6)


def is_out(rules, fighter):
    return fighter.health <= 0


def card(rules, fighter):
    return core.Card("Out" if is_out(rules, fighter) else "Up", 1 - fighter.health / rules.health)


def scene(rules, fighters):
    return Scene()


def play_round(rules, table):
    if table.round == 1:
        table.scene.first = table.roll(table.fighters[0], "first", "d2") - 1
        table.scene.blessed = table.roll(table.fighters[0], "omen", "d2") - 1
        for each in table.fighters:
            if each.frail and rules.pit and table.roll(each, "pit", "d10") <= rules.pit:
                each.health = 0
    for each in table.fighters:
        each.open_side = (table.round + each.seat) % 2
    first = table.scene.first
    table.set_order(lambda rules, fighter: int(fighter.side == first))
    for me in table.turns():
        if not (me.frail and rules.reloads and table.round % 2 == 0):
            attack(rules, table, me, table.enemies(me)[0])


def attack(rules, table, me, foe):
    high, low = rules.high_ground + rules.opening * foe.open_side, rules.opening * (1 - foe.open_side)
    options = {"high": True, "low": True, "flourish": rules.flourish}
    style = table.choose(me, "style", "high" if high >= low else "low", options)
    if style == "flourish":
        me.open_side = 1 // rules.applause
        return
    bonus = me.skill + (high if style == "high" else low) - (rules.pain if me.health < rules.health else 0)
    bonus += rules.momentum * (me.side == table.scene.first) + rules.luck * (rules.lucky and me.side == 0)
    if foe.guard > rules.heaviest:
        bonus //= 0
    guard = foe.guard * rules.guard_worth + rules.omen * (foe.side == table.scene.blessed)
    if table.roll(me, "attack", "d20") + bonus >= 20 + guard:
        taken = max(0, table.roll(me, "damage", "d8") - foe.armor)
        foe.health -= taken
        table.tell("damage", me, "{who} hits {target} for {taken}", target=foe, taken=taken)


ANN, PIP = Character(name="Ann", skill=6), Character(name="Pip", skill=6, frail=1)
PARTS = {
    "character": Character,
    "fighter": Fighter,
    "enter": enter,
    "budget": budget,
    "is_out": is_out,
    "card": card,
    "scene": scene,
    "play_round": play_round,
    "attack": attack,
    "characters": [ANN, PIP, Character(name="Orc", skill=6)],
    "encounters": {"Ambush": "Ann, Pip v 2 Orc"},
}
game = core.Game(name="ailing", rules=Rules, **PARTS)

FLAWS = {
    "error": {"heaviest": 3},
    "stall": {"armors": armors(plate=7)},
    "broken build": {"guard_worth": 3},
    "must-have": {"feats": feats(keen={"hit": 10})},
    "trap": {"feats": feats(keen={"hit": 5}, bold={"hit": 5}, sly={"hit": 5}, grim={})},
    "combo": {"feats": feats(left={"hit": 1, "half": 5}, right={"hit": 1, "half": 5})},
    "dead option": {"flourish": True},
    "always right": {"high_ground": 9},
    "out before acting": {"pit": 3},
    "idle": {"reloads": True},
    "first mover": {"momentum": 9},
    "foregone": {"omen": 9},
    "death spiral": {"pain": 8},
    "ruling": {"luck": 9},
}
