# matchup: Samurai,Mage,Medic v Enforcer,Ganger,Ganger,Drone
"""Neon Pools: roll a fistful of d6s and count hits. A first draft, mostly small functions and lookup tables."""
import math
from collections import Counter, namedtuple
from functools import partial
from itertools import chain
from operator import attrgetter

from workbench import core
from workbench.core import Card, Game, Tactic, entry, level, stated, tracked

Result = namedtuple("Result", "hits glitch")
GUNS = {
    "pistol": "5P/-1",
    "smg": "6P/0",
    "shotgun": "8P/-1",
    "taser": "7S/-5",
    "fists": "3S/0",
}
RANGES = [(5, 0), (15, -1), (30, -3), (50, -6)]


class Rules(core.Rules):
    hit_on: int = stated(5, "A die this high is a hit", 2, 6)
    wound_step: int = stated(3, "Boxes for each die lost", 1, 6)
    pass_cost: int = stated(10, "Initiative spent on a pass", 5, 20)


class Character(core.Character):
    body: int = level("Body", default=3, low=1, high=9)
    agility: int = level("Agility", default=3, low=1, high=9)
    reaction: int = level("Reaction", default=3, low=1, high=9)
    skill: int = level("Skill", default=3, low=0, high=9)
    armor: int = entry(6, "Armor", 0, 18)
    edge: int = entry(0, "Edge", 0, 7)
    init_dice: int = entry(1, "Initiative dice", 1, 5)
    gun: str = entry("pistol", "Weapon")
    moves: str = entry("shoot", "What they can do, with commas between")


class Runner(core.Fighter):
    body: int
    agility: int
    reaction: int
    skill: int
    armor: int
    init_dice: int
    gun: str
    moves: str
    edge: int = tracked(0, lasting=True)
    physical: int = tracked(0, lasting=True)
    stun: int = tracked(0, lasting=True)
    score: int = 0
    pos: tuple = (0, 0)
    recoil: int = 0

    @property
    def boxes(self):
        return 8 + math.ceil(self.body / 2)

    def distance(self, other):
        return math.dist(self.pos, other.pos)


def explode(table, who, count):
    """Sixes roll again, for as long as they keep coming."""
    if count == 0:
        return []
    faces = [table.roll(who, "pool", "d6") for _ in range(count)]
    return faces + explode(table, who, faces.count(6))


def test(rules, table, who, *parts, edge=False):
    pool = max(1, sum(parts) - (who.physical // rules.wound_step + who.stun // rules.wound_step))
    faces = explode(table, who, pool + who.edge) if edge else [table.roll(who, "pool", "d6") for _ in range(pool)]
    tally = Counter(faces)
    hits = sum(n for face, n in tally.items() if face >= rules.hit_on)
    return Result(hits, tally[1] > len(faces) / 2)


def parse(code):
    damage, ap = code.split("/")
    return int(damage[:-1]), {"P": "physical", "S": "stun"}[damage[-1]], int(ap)


def range_mod(metres):
    try:
        return next(mod for limit, mod in RANGES if metres <= limit)
    except StopIteration:
        return -10


def wound(rules, table, source, target, amount, track, ap=0):
    soak = test(rules, table, target, target.body, max(0, target.armor + ap)).hits
    taken = max(0, amount - soak)
    setattr(target, track, getattr(target, track) + taken)
    table.tell_damage(source, target, amount, {"soaked": amount - taken}, taken, unit=track.title())


def shoot(rules, table, me, target, burst=1):
    base, track, ap = parse(GUNS[me.gun])
    push = me.edge > 0 and table.choose(me, "edge", me.tactic.push(me), {"save it": True, "push": True}) == "push"
    me.recoil += burst - 1
    attack = test(rules, table, me, me.agility, me.skill, range_mod(me.distance(target)), -me.recoil, edge=push)
    me.edge -= push
    dodge = test(rules, table, target, target.reaction * 2, 1 - burst)
    match attack, dodge:
        case Result(hits=0, glitch=True), _:
            table.tell("critical glitch", me, "{who}'s %s jams" % me.gun)
            me.gun = "fists"
        case Result(hits=a), Result(hits=d) if a > d:
            table.tell_attack(me, target, True, a, d, weapon=me.gun)
            wound(rules, table, me, target, base + a - d, track, ap)
        case _:
            table.tell_attack(me, target, False, attack.hits, dodge.hits, weapon=me.gun)


def bolt(rules, table, me, target):
    hits, _ = test(rules, table, me, me.skill, 6)
    for victim in filter(lambda f: f.distance(target) <= 4, table.enemies(me)):
        wound(rules, table, me, victim, hits + 2, "stun", ap=-hits)
    me.stun += max(0, 3 - test(rules, table, me, me.body, 4).hits)


def patch(rules, table, me, target):
    friend = max(table.allies(me), key=attrgetter("physical"))
    healed = min(friend.physical, test(rules, table, me, me.skill, 4).hits)
    friend.physical -= healed
    table.tell(f"first aid on {friend.name}", me, f"{me.name} heals {healed} box{'es' if healed != 1 else ''}")


MOVES = {"shoot": shoot, "burst": partial(shoot, burst=3), "bolt": bolt, "patch": patch}


def advance(me, target, metres):
    def step(a, b):
        return a + max(-metres, min(metres, b - a))

    (x, y), (tx, ty) = me.pos, target.pos
    if me.distance(target) > 5:
        me.pos = step(x, tx), step(y, ty)


def play_round(rules, table):
    for f in table.everyone():
        if table.round == 1:
            f.pos = (f.side * 24, f.seat * 2)
        f.score = f.reaction * 2 + table.roll(f, "initiative", "{}d6".format(f.init_dice))
        f.recoil = 0
    while queue := [f for f in table.standing() if f.score > 0]:
        queue.sort(key=lambda f: (-f.score, f.name))
        for me in queue:
            me.score -= rules.pass_cost
            if not table.may_act(me):
                continue
            known = [m.strip() for m in me.moves.split(",")]
            hurt = any(f.physical > 3 for f in chain([me], table.other_allies(me)))
            move = table.choose(me, "move", me.tactic.move(known, hurt), {m: m in known for m in MOVES})
            nearest, *others = sorted(table.enemies(me), key=me.distance)
            target = table.choose_fighter(me, "target", [nearest], [nearest, *others])
            advance(me, target, me.agility)
            MOVES[move](rules, table, me, target)


class Pro(Tactic):
    def move(self, known, someone_hurt):
        return "patch" if someone_hurt and "patch" in known else known[0]

    def push(self, me):
        return "push" if me.edge > 1 else "save it"


def is_out(rules, f, stun_boxes):
    return f.physical >= f.boxes or f.stun >= stun_boxes


game = Game(
    name="pools", title="Neon Pools", rules=Rules, character=Character, fighter=Runner, tactics=[Pro],
    enter=lambda rules, sheet: Runner.from_sheet(sheet), is_out=partial(is_out, stun_boxes=10),
    card=lambda rules, f: Card("Up", harm=min(1, f.physical / f.boxes)), play_round=play_round, attack=shoot,
    characters=[
        Character(name="Samurai", body=5, agility=6, reaction=5, skill=5, armor=9, edge=2, init_dice=2, gun="smg", moves="burst, shoot"),
        Character(name="Mage", skill=5, edge=3, moves="bolt, shoot"),
        Character(name="Medic", agility=4, skill=4, edge=2, gun="taser", moves="shoot, patch"),
        Character(name="Enforcer", body=7, agility=5, reaction=4, skill=6, armor=10, edge=3, init_dice=2, gun="shotgun"),
        Character(name="Ganger", agility=4, skill=4),
        Character(name="Drone", body=2, agility=5, reaction=4, skill=4, gun="smg", moves="burst"),
    ],
)
