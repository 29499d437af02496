# matchup: Atlas v Wasp,Wasp
"""Mechs, with a class for everything."""
from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from enum import Enum, Flag, IntEnum, auto
from typing import ClassVar, Optional

from workbench import core
from workbench.core import Card, Game, Tactic, entry, filled, level, tracked


class Kind(Enum):
    KINETIC = auto()
    ENERGY = auto()

    @property
    def label(self):
        return self.name.lower()


class Heat(IntEnum):
    COOL = 0
    WARM = 1
    HOT = 2
    CRITICAL = 3

    @classmethod
    def of(cls, points):
        return cls(min(points // 5, cls.CRITICAL))


class Fault(Flag):
    NONE = 0
    SENSORS = auto()
    GYRO = auto()


@dataclass(frozen=True)
class Damage:
    amount: int
    kind: Kind = Kind.KINETIC

    def __add__(self, other):
        return replace(self, amount=self.amount + other.amount)

    def __bool__(self):
        return self.amount > 0


@dataclass
class Section:
    name: str
    armour: int
    structure: int = field(init=False)

    def __post_init__(self):
        self.structure = self.armour // 2 + 1

    @property
    def destroyed(self):
        return self.structure <= 0

    def absorb(self, damage: Damage) -> int:
        stopped = min(self.armour, damage.amount)
        self.armour -= stopped
        self.structure -= damage.amount - stopped
        return max(0, -self.structure)


class Weapon(ABC):
    heat: ClassVar[int] = 1

    def __init__(self, mount: Section):
        self.mount = mount
        self.cooldown = 0

    @property
    def name(self):
        return type(self).__name__

    def ready(self) -> bool:
        return not self.mount.destroyed and self.cooldown == 0

    @abstractmethod
    def fire(self, table, me) -> Damage: ...


class Laser(Weapon):
    heat = 4

    def fire(self, table, me):
        return Damage(table.roll(me, "laser", "d6") + 2, Kind.ENERGY)


class Cannon(Weapon):
    def __init__(self, mount, ammo=5):
        super().__init__(mount)
        self.ammo = ammo

    def ready(self):
        return super().ready() and self.ammo > 0

    def fire(self, table, me):
        self.ammo -= 1
        return Damage(table.roll(me, "cannon", "2d6"))


class Missiles(Cannon):
    heat = 2

    def fire(self, table, me):
        self.cooldown = 2
        return sum((Damage(table.roll(me, "missile", "d3")) for _ in range(3)), super().fire(table, me))


@dataclass
class Effect:
    fault: Fault
    turns: int
    source: Optional[Mech] = None


class Rules(core.Rules):
    target_number: int = filled(7, "To hit on 2d6", 2, 12)


class Character(core.Character):
    tons: int = level("Weight", default=30, low=20, high=100)
    gunnery: int = level("Skill", default=1, low=0, high=4)
    loadout: tuple[str, ...] = entry(("Laser",), "Weapons")


class Mech(core.Fighter):
    gunnery: int
    sections: list[Section] = field(default_factory=list)
    weapons: list[Weapon] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    points: int = tracked(0)
    locked: Optional[Mech] = None

    @property
    def heat(self) -> Heat:
        return Heat.of(self.points)

    @property
    def faults(self) -> Fault:
        total = Fault.NONE
        for effect in self.effects:
            total |= effect.fault
        return total

    @property
    def torso(self):
        return self.sections[0]

    def take(self, table, attacker, damage):
        section = table_location(table, attacker, self)
        spill = section.absorb(damage)
        if spill and section is not self.torso:
            self.torso.absorb(Damage(spill, damage.kind))
        if damage.kind is Kind.ENERGY:
            self.points += 1
        if section.armour == 0:
            self.effects.append(Effect(Fault.GYRO if section is self.torso else Fault.SENSORS, 2, attacker))
        table.tell("damage", attacker, "{who} deals {taken} {kind} to {target}", taken=damage.amount, kind=damage.kind.label, target=self)

    def cool(self):
        self.points = max(0, self.points - 3)
        for weapon in self.weapons:
            weapon.cooldown = max(0, weapon.cooldown - 1)
        for effect in self.effects[:]:
            effect.turns -= 1
            if not effect.turns:
                self.effects.remove(effect)


def table_location(table, attacker, mech):
    left = [s for s in mech.sections if not s.destroyed] or [mech.torso]
    return left[table.roll(attacker, "location", f"d{len(left) * 2}") % len(left)]


def enter(rules, sheet):
    sections = [Section("torso", sheet.tons // 3), Section("left", sheet.tons // 6), Section("right", sheet.tons // 6)]
    classes = {cls.__name__: cls for cls in (Laser, Cannon, Missiles)}
    return Mech.from_sheet(sheet, sections=sections, weapons=[classes[w](sections[(i + 1) % 3]) for i, w in enumerate(sheet.loadout)])


class Steady(Tactic):
    def fires(self, me, weapon):
        return Heat.of(me.points + weapon.heat) < Heat.HOT


def volley(rules, table, me, foe):
    for weapon in filter(lambda w: w.ready(), me.weapons):
        if table.choose(me, "fire", "yes" if me.tactic.fires(me, weapon) else "no", {"yes": True, "no": True}) == "no":
            continue
        me.points += weapon.heat
        need = rules.target_number + me.heat + (Fault.SENSORS in me.faults) - bool(foe.faults & Fault.GYRO)
        hit = table.roll(me, "attack", "2d6") + me.gunnery >= need
        table.tell("attack", me, "{who} fires {weapon}", weapon=weapon.name, hit=hit, target=foe)
        if hit and (damage := weapon.fire(table, me)):
            foe.take(table, me, damage)


def play_round(rules, table):
    for me in table.turns():
        if me.locked is None or not table.is_standing(me.locked):
            me.locked = min(table.enemies(me), key=lambda m: m.torso.structure)
        volley(rules, table, me, me.locked)
        me.cool()


game = Game(name="mechs", rules=Rules, character=Character, fighter=Mech, enter=enter, is_out=lambda rules, m: m.torso.destroyed,
            card=lambda rules, m: Card(m.heat.name, harm=float(m.torso.destroyed), facts={}), play_round=play_round, attack=volley,
            tactics=[Steady], characters=[Character(name="Atlas", tons=80, loadout=("Laser", "Missiles", "Cannon")),
                                          Character(name="Wasp", tons=40, loadout=("Laser", "Cannon"))])
