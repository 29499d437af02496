"""Writes small whole games at random, out of pieces that between them use scenes, rests, summons and leaving.

Every game counts its own falls, and no action both fells and raises a fighter, so `times down` has a known answer.
"""

import random
from typing import Any, NamedTuple

import workbench as wb
from tests.tiny import tiny

TOP = """
def spend(me):
    bonus, me.bonus = me.bonus, 0
    return bonus
def d3(table, me):
    me.bonus = 0
    return table.roll(me, "damage", "d3")
def hurt(fighter, amount):
    fighter.falls += 0 < fighter.hp <= amount
    fighter.hp -= amount
class Field(core.Scene):
    danger: int = tracked(0)
    fear: int = tracked(0, lasting=True)
    omens: int = tracked(0, lasting=True)  # which no rule uses
    @staticmethod
    def meeting(fighters): return Field(danger=int(fighters[0].hp < 6))
"""
# The body of `scene`, and whether an adventure compiles with it.
SCENES = [
    ("", True),
    ("return Field(danger=len(fighters) % 2, fear=len(fighters), omens=len(fighters))", True),
    ("fighters[0].bonus += 1; fighters[0].marks += 1; return Field()", True),
    ("fighters[-1].bonus += 2; return Field(danger=fighters[0].bonus)", True),
    ("fighters[-1].marks += 2; return Field()", False),  # no round uses marks, and in a rest they go to the party
    ("return Field.meeting(fighters)", False),
    ("return Field(danger=sum(each.left for each in fighters))", False),
]
OPENINGS = [
    "pass",
    'me.bonus += table.roll(me, "charge", "d2")',
    'if table.choose(me, "go", "wild", {"calm": True, "wild": me.hp > 2}) == "wild": me.bonus = d3(table, me)',
    'me.bonus = table.throw(me, "luck", "d3").highest',
]
DAMAGE = [
    'me.bonus + table.roll(me, "damage", "d3")',
    'spend(me) + table.roll(me, "damage", "d3")',
    "me.bonus + d3(table, me)",
    'max(spend(me), table.roll(me, "damage", "d3"))',
    'sum(table.roll(me, "damage", "d2") + extra for extra in (0, spend(me)))',
]
TELLINGS = [
    "table.tell_damage(me, foe, dealt, {}, dealt)",
    'table.tell("damage", me, "A hit", taken=dealt, target=foe.name)',
    'table.tell("damage", me, "A hit", taken=dealt, target=foe if dealt > 2 else None)',
    'table.tell("damage", me, "A hit", taken=dealt, target="the door")',
]
ENDINGS = [
    "pass",
    'if foe.hp <= 0: table.leave(foe, "vanished")',
    'if foe.hp < 3 and table.roll(foe, "nerve", "d2") == 1: table.leave(foe)',
    'if foe.hp <= 0 and len(table.fighters) < 6: table.bring_in("Wolf", me.side)',
]
ROUND_STARTS = [
    "pass",
    "table.set_order(lambda rules, fighter: fighter.hp // 3)",
    "for each in table.fighters: hurt(each, int(table.round % 2 == 0))",  # even those who have left
    'for each in table.everyone(): table.tell("damage", each, "Smoke", taken=1, unit="air", target=each)',
]
# Each takes the place of an attack.
OTHER_ACTIONS = [
    'len(table.fighters) < 6 and table.roll(me, "call", "d3") == 1: table.bring_in("Wolf", me.side)',
    'me.hp < 3 and table.roll(me, "nerve", "d2") == 1: table.leave(me)',
    "me.seat == 1 and table.fighters[0].hp <= 0: table.fighters[0].hp = 2",
    'me.seat == 1 and table.round == 2: hurt(table.fighters[0], 9); table.leave(table.fighters[0], "sunk")',
]
RESTS = [
    'for each in table.present(): each.hp += table.roll(each, "mending", "d3")',
    'for each in table.turns(): hurt(each, table.roll(each, "bad water", "d3") - 1)',
    'table.bring_in("Wolf", 0)',
    'if table.roll(table.fighters[0], "quarrel", "d2") == 1: table.leave(table.fighters[-1])',
]
GAME = """
def attack(rules, table, me, foe):
    {opening}
    dealt = {damage}{danger}
    hurt(foe, dealt)
    {telling}
    {ending}
    {fear}
def play_round(rules, table):
    if rules.one_attack:
        attack(rules, table, table.fighters[0], table.fighters[1])
        return
    {round_start}
    for me in table.turns():
        if {first_action}
        elif {second_action}
        else: attack(rules, table, me, table.choose_fighter(me, "foe", table.enemies(me), table.enemies(me)))
def camp(rules, table):
    {first_rest}
    {rests_fear}
def sleep(rules, table):
    {second_rest}
def comes_along(rules, fighter): return {comes_along}
def scene(rules, fighters): {scene}
"""


class WrittenGame(NamedTuple):
    rules: Any
    party: list[Any]
    foes: list[Any]
    adventure: wb.Adventure
    adventure_compiles: bool


def write_game(seed: int) -> WrittenGame:
    pick = random.Random(seed)
    scene, compiles = pick.choice(SCENES)
    actions = pick.sample(OTHER_ACTIONS, 2)
    text = GAME.format(
        opening=pick.choice(OPENINGS),
        damage=pick.choice(DAMAGE),
        danger=" + (table.scene.danger + table.scene.fear % 2) * me.side" if scene else "",
        fear="table.scene.fear += dealt" if scene else "pass",
        rests_fear="table.scene.fear += 1" if scene else "pass",
        telling=pick.choice(TELLINGS),
        ending=pick.choice(ENDINGS),
        round_start=pick.choice(ROUND_STARTS),
        first_action=actions[0],
        second_action=actions[1],
        first_rest=pick.choice(RESTS),
        second_rest=pick.choice(RESTS),
        comes_along=pick.choice(["True", "fighter.hp > -2", "not fighter.left"]),
        scene=scene or "return None",
    )
    print(text)  # shown if the test fails
    game, hero, orc = tiny(
        top=TOP,
        rules='one_attack: bool = stated(False, "Whether a round is just one attack")',
        fighter="falls: int = tracked(0, lasting=True)\n    marks: int = tracked(0)",
        more=text,
        game='scene=scene, comes_along=comes_along, summons=[Character(name="Wolf", hp=2)]',
    )
    party = [hero.replace(hp=pick.randint(6, 9)), hero.replace(name="Friend", hp=pick.randint(4, 9))]
    foes = [orc.replace(hp=pick.randint(3, 6))] * pick.randint(1, 2)
    later = [game.camp, game.sleep, [orc.replace(name="Troll", hp=7)]]
    pick.shuffle(later)
    parts = [foes, *later] if pick.random() < 0.7 else [later[0], foes, *later[1:]]
    return WrittenGame(game.Rules(max_rounds=6), party, foes, wb.Adventure(party, *parts), compiles)
