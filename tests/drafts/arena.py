# matchup: Murmillo,Retiarius v Thraex,Lion
"""Sand and Steel: d100 under your skill, with hit locations. A first draft, as one big class and some event handlers."""
import itertools
from abc import ABC, abstractmethod
from collections import defaultdict, deque
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import wraps
from statistics import mean

from workbench import core
from workbench.core import Card, Game, Tactic, entry, level, stated, tracked

LOCATIONS = {range(1, 4): "right leg", range(4, 7): "left leg", range(7, 13): "chest",
             range(13, 16): "right arm", range(16, 19): "left arm", range(19, 21): "head"}
HANDLERS = defaultdict(list)


def on(event):
    def register(function):
        HANDLERS[event].append(function)
        return function
    return register


def fire(event, *args):
    for handler in HANDLERS[event]:
        handler(*args)


def costs(points):
    def decorate(method):
        @wraps(method)
        def wrapper(self, rules, table, me, *args, **kwargs):
            me.ap -= points
            return method(self, rules, table, me, *args, **kwargs)
        return wrapper
    return decorate


class Level(Enum):
    FUMBLE = auto()
    FAIL = auto()
    SUCCESS = auto()
    CRIT = auto()


@dataclass
class Limb:
    hp: int
    armor: int = 0

    @property
    def useless(self):
        return self.hp <= 0


class Status(ABC):
    def __init__(self, rounds):
        self.rounds = rounds

    @abstractmethod
    def tick(self, table, who): ...


class Bleeding(Status):
    def tick(self, table, who):
        who.fatigue += 1


class Netted(Status):
    def tick(self, table, who):
        who.ap -= 1


class Rules(core.Rules):
    action_points: int = stated(2, "Action points a round", 1, 4)
    fatigue_limit: int = stated(12, "Collapse at this much fatigue", 4, 30)


class Character(core.Character):
    skill: int = level("Combat style %", default=60, low=10, high=120)
    size: int = level("Size", default=5, low=2, high=10)
    weapon: str = entry("1d6+1", "Damage")
    armored: list[str] = entry([], "Locations with armor")
    has_net: bool = entry(False, "Carries a net")


class Gladiator(core.Fighter):
    skill: int
    weapon: str
    has_net: bool
    body: dict = field(default_factory=dict)
    statuses: list = field(default_factory=list)
    recent: deque = field(default_factory=lambda: deque(maxlen=3))
    fatigue: int = tracked(0)
    favour: int = tracked(0)
    ap: int = 0


@on("wound")
def crowd_cheers(table, attacker, victim, where, amount):
    attacker.favour += 2 if where == "head" else 1


@on("wound")
def deep_cuts_bleed(table, attacker, victim, where, amount):
    if amount >= 4 and not any(isinstance(s, Bleeding) for s in victim.statuses):
        victim.statuses.append(Bleeding(3))


class Arena:
    EFFECTS = ("choose location", "maximise damage", "bypass armor")

    def enter(self, rules, sheet):
        body = {name: Limb(sheet.size + (2 if name == "chest" else 0), 3 * (name in sheet.armored)) for name in LOCATIONS.values()}
        return Gladiator.from_sheet(sheet, body=body)

    def is_out(self, rules, g):
        return g.fatigue >= rules.fatigue_limit or any(g.body[part].useless for part in ("head", "chest"))

    @staticmethod
    def grade(roll, skill):
        if roll >= 99:
            return Level.FUMBLE
        return Level.CRIT if roll <= -(-skill // 10) else Level.SUCCESS if roll <= skill else Level.FAIL

    def check(self, table, g, what):
        maimed = sum(limb.useless for name, limb in g.body.items() if name.endswith("arm"))
        momentum = round(mean(g.recent)) if g.recent else 0
        return self.grade(table.roll(g, what, "d100"), g.skill - 20 * maimed - 2 * g.fatigue + momentum)

    @costs(1)
    def parry(self, rules, table, me):
        return self.check(table, me, "parry")

    @costs(1)
    def attack(self, rules, table, me, foe):
        roll = table.roll
        mine = self.check(table, me, "attack")
        theirs = self.parry(rules, table, foe) if foe.ap > 0 else Level.FAIL
        lead = mine.value - theirs.value
        table.tell_attack(me, foe, lead > 0, critical=mine is Level.CRIT)
        if mine in (Level.FUMBLE, Level.FAIL) or lead <= 0:
            me.recent.append(0)
            return
        picked = set()
        for n in range(1, min(lead, 2) + 1):
            left = [e for e in self.EFFECTS if e not in picked]
            picked.add(table.choose(me, f"effect {n}", left[0], dict.fromkeys(left, True)))
        d20 = roll(me, "location", "d20")
        where = "head" if "choose location" in picked and me.favour > 2 else next(name for span, name in LOCATIONS.items() if d20 in span)
        dealt = core.Dice(me.weapon).high if "maximise damage" in picked else roll(me, "damage", me.weapon)
        limb = foe.body[where]
        taken = dealt if "bypass armor" in picked else max(0, dealt - limb.armor)
        limb.hp -= taken
        me.recent.append(taken)
        table.tell_damage(me, foe, dealt, {"armor": dealt - taken}, taken, location=where.capitalize())
        if taken:
            fire("wound", table, me, foe, where, taken)

    def initiative(self, rules, g):
        return g.skill // 10 - g.fatigue

    def play_round(self, rules, table):
        for g in table.everyone():
            g.ap = rules.action_points
            for status in g.statuses:
                status.tick(table, g)
                status.rounds -= 1
            g.statuses[:] = [s for s in g.statuses if s.rounds > 0]
        table.set_order(self.initiative)
        for cycle in itertools.count(1):
            acted = False
            for g in table.turns():
                if g.ap <= 0:
                    continue
                acted = True
                foes = table.enemies(g)
                foe = table.choose_fighter(g, "target", g.tactic.pick(foes), foes)
                if g.has_net and cycle == 1 and self.check(table, g, "net") in {Level.SUCCESS, Level.CRIT}:
                    g.has_net, g.ap = False, g.ap - 1
                    foe.statuses += [Netted(2)]
                else:
                    self.attack(rules, table, g, foe)
            if not acted:
                break


class Showman(Tactic):
    def pick(self, foes):
        health = lambda g: sum(limb.hp for limb in g.body.values())
        weakest = min(map(health, foes))
        return [g for g in foes if health(g) == weakest]


arena = Arena()
game = Game(
    name="arena", title="Sand and Steel", rules=Rules, character=Character, fighter=Gladiator, tactics=[Showman],
    enter=arena.enter, is_out=arena.is_out, play_round=arena.play_round, attack=arena.attack,
    card=lambda rules, g: Card("Down" if arena.is_out(rules, g) else "Up", harm=min(1, g.fatigue / rules.fatigue_limit)),
    characters=[
        Character(name="Murmillo", skill=70, size=6, weapon="1d8+1", armored=["head", "right arm", "left leg"]),
        Character(name="Retiarius", skill=75, weapon="1d8", armored=["left arm"], has_net=True),
        Character(name="Thraex", skill=72, weapon="1d6+2", armored=["head", "left leg", "right leg"]),
        Character(name="Lion", skill=65, size=8, weapon="2d6"),
    ],
)
