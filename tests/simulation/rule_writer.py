"""Writes a game whose fights each run one small random function, made of all that the manual says compiles."""

import random
import re

GAME = """
import math
from dataclasses import dataclass, field
from typing import NamedTuple

from workbench import core

WHOLES = [0, 1, -1, 2, 3, -3, 5, 7, -8, 10, 12, 63, 64, 100, 0, 1, 2, 4, 6, -2]
EDGES = [2**31, 2**53 - 1, 2**53 + 1, -(2**53) - 1, 2**62, 2**63 - 1, -(2**63), 3037000500]
FLOATS = [0.0, 0.5, -0.5, 1.5, 2.5, 0.1, 0.7, -3.25, 2.675, 1.0, 3.0, 0.125, -7.0, 1 / 3, 1.005, 0.35, 2, 0, -3, 9]
FAR = [1e16, -1e16, 1e308, 5e-324, 2.0**53, 2.0**63, math.inf, -math.inf]
WORDS = ("", "axe", "bow", "cut")
LIMIT, HALF, PAIR, SHARP, COSTS = 4, 0.5, (2, 3), ["axe", "cut"], {"axe": 2, "bow": 3, "": 0}
D20, D8, D4, ANY = core.Dice("d20-1"), core.Dice("d8-1"), core.Dice("d4-1"), core.Dice("d2000-1")


class Gear(core.Row):
    power: int = core.entry(1, "Power")


@dataclass(frozen=True)
class Charm:
    power: int
    label: str = field(default="", compare=False)


@dataclass
class Purse:
    coins: int


class Blow(NamedTuple):
    size: int
    force: float = 0.5


AXE, LUCKY = Gear(name="axe", power=2), Charm(1, "global")


class Rules(core.Rules):
    gear: tuple[Gear, ...] = core.stated((Gear(name="axe", power=2), Gear(name="bow"), AXE.replace(name="cut")), "Gear")
    rate: float = core.stated(1.5, "Rate", 0, 9)
    die: core.Dice = core.stated("2d6", "Die")


class Character(core.Character):
    pass


class Fighter(core.Fighter):
    whole: int = 1
    real: float = 2
    flag: bool = False
    word: str = "axe"
    gear: Gear
    charm: Charm
    purse: Purse
    marks: list[int]
    rival: Gear | None = None
    answer: int = 0
    fraction: float = 0.0


def enter(rules, sheet):
    return Fighter(gear=rules.gear[0], charm=Charm(len(sheet.name) % 2, sheet.name), purse=Purse(3), marks=[4, 0, -2])


def is_out(rules, fighter):
    return fighter.whole == 7


def bump(fighter, by=1, *, times=2):
    fighter.whole = (fighter.whole + by * times) % 11
    return fighter.whole


def twice(value):
    return value + value


def evens(limit):
    for each in range(limit):
        if each % 2:
            continue
        yield each


def unless(flag, value):
    if not flag:
        return value


class Plain(core.Tactic):
    def pick(self, value):
        return value + self.extra()

    def extra(self):
        return 1


class Sly(Plain):
    def pick(self, value):
        return super().pick(value) * 2

    def extra(self):
        return 3


def some_whole(table, me):
    return WHOLES[table.roll(me, "", D20)] if table.roll(me, "", D8) else EDGES[table.roll(me, "", D8)]


def some_number(table, me):
    return FLOATS[table.roll(me, "", D20)] if table.roll(me, "", D8) else FAR[table.roll(me, "", D8)]


def play_round(rules, table):
    me, you = table.fighters
    which = table.roll(me, "", ANY) % COUNT
    a, b, x, y = some_whole(table, me), some_whole(table, me), some_number(table, me), some_number(table, me)
    given = rules, table, me, you, a, b, x, y, table.roll(me, "", D4) > 1, WORDS[table.roll(me, "", D4)]
CALLS

game = core.Game(
    name="generated", rules=Rules, character=Character, fighter=Fighter, enter=enter, is_out=is_out,
    card=lambda rules, fighter: core.Card("", harm=0), play_round=play_round,
    attack=lambda rules, table, attacker, target: None, tactics=[Plain, Sly],
)
"""

# In a pattern, I stands for a whole number, N any number, B a flag, W a word, F a fighter, G a row, S something to
# loop over, C anything that is true or false, and T a tuple.
LEAVES = {
    "I": "a;b;a;b;0;1;2;3;-1;LIMIT;me.whole;you.purse.coins;table.round;table.roll(me, 'x', rules.die);bump(you)",
    "N": "x;y;x;y;a;0.5;-2.5;0.1;HALF;rules.rate;me.real;rules.die.mean",
    "B": "p;True;False;me.flag",
    "W": "w;'axe';'';me.word;me.gear.name;you.tactic.name",
    "F": "me;you",
    "G": "AXE;me.gear;rules.gear[0];rules.gear[2]",
    "S": "me.marks;PAIR;range(3);evens(5);(a, b)",
    "C": "p;a;x;w",
    "T": "PAIR;(a, b);(b, x)",
}
PATTERNS = {
    "I": """(I + I);(I - I);(I * I);(I // I);(I % I);(I ** (I % 5));(I << (I % 70));(I >> I);(I & I);(I | I);(I ^ I)
        (-I);(~I)
        (+B);(B + B);(B * I);abs(I);int(N);round(N);math.floor(N);math.ceil(N);math.trunc(N);math.ceil(I / I)
        math.floor(I / I);int(I / I);min(I, I);max(I, I, B);(I if C else I);(I or I);(I and B);twice(I)
        bump(times=I, by=I, fighter=F);F.tactic.pick(I);F.marks[I % 4];F.marks[-1];PAIR[I % 3];G.power;COSTS[W]
        len([v for v in S if C]);sum(v * I for v in S if v != I);sum([B for v in S]);max(v + I for v in S)
        min(S, key=lambda v: abs(v - I));max((v for v in S if v > I), default=I);Blow(I, N).size;divmod(I, I)[1]
        max(table.fighters, key=lambda f: (f.whole, -f.seat)).seat;unless(B, I) + 1;(unless(B, I) or I);pow(I, 2)
        sum(i * v for i, v in enumerate(S, I));sum(u - v for u, v in zip(F.marks, range(I % 5)));len(table.enemies(F))
        [v - u for v in S for u in PAIR][I % 3];[I, I, B][I % 4];table.roll(F, 'x', D4, times=I % 4);min(S)""",
    "N": """(N + N);(N - N);(N * N);(N / N);(N // N);(N % N);(N ** 2);(N ** 0.5);(float(N) ** N);(I / I);(I * N)
        (N + I);(-N)
        (I ** -1);abs(N);float(I);min(N, I);max(I, N);max(N, N);(I if C else N);(N or I);twice(N);round(N, 2)
        round(N, 0)
        math.sqrt(N);math.log(N);math.log(N, N);math.log2(N);math.log10(N);math.exp(N);math.pow(N, N);math.fabs(N)
        math.sin(N);math.cos(N);math.tan(N);math.atan(N);math.tanh(N);sum(v * N for v in S);sum((N, N, N))
        sum(v / 10 for v in S);Blow(I).force;min(float('inf'), N);max(v / N for v in S);divmod(N, N)[0];I""",
    "B": """(I < I);(I == I);(I >= N);(N == I);(N != N);(N <= N);(I < I <= N);(not C);bool(C);(B & B);(B ^ B);(B and B)
        (W == W);(W != W);(W in SHARP);(W in ('axe', W));(I not in S);(N in [N, I]);(I in {1, 2});(W == I);(B is True)
        (G == G);(G != G);(G is G);(G in rules.gear);(F == F);(F is not F);(F in table.enemies(F));(F.charm == LUCKY)
        (F.charm is F.charm);(F.charm == F.charm);(F.purse == F.purse);(F.purse is F.purse);(rules.die == D4)
        (F.rival is None);(F.rival == G);(unless(B, I) == I);(T < T);(T == T);(T >= T);any(v > I for v in S)
        all(C for v in S);any([bump(F) > v for v in S]);table.is_standing(F);table.is_over()""",
    "W": """(W if C else W);(W or W);G.name;WORDS[I % 5];table.choose(F, 'x', W, {'axe': C, 'bow': C, '': True})
        max(SHARP, key=lambda v: v == W)""",
    "F": "(F if C else F);table.fighters[I % 2];table.order[-1];min(table.fighters, key=lambda f: f.whole)",
    "G": """rules.gear[I % 4];(G if C else G);max(rules.gear, key=lambda g: g.power * I)
        table.choose_from(F, 'x', W, rules.gear)""",
    "S": """F.marks;range(I % 6);range(I % 9, I % 4, -2);range(-2, I % 7, I % 3);(I, I, I);[I, B];evens(I % 7)
        [v for v in S if v != I];reversed(F.marks);list(S);(v + 1 for v in S)""",
    "C": "I;N;B;B;B;W;(C and C);(C or C);(not C);[v for v in S if v > I];unless(B, N);F.rival",
    "T": "(I, I);(I, N);(B, I, I);Blow(I, N);divmod(I, I)",
}
SIMPLE = """a = I;b += I;a -= I;x = N;y *= N;x = I;p = B;w = W;a, b = b, I;a = b = I;b, x = Blow(I);late = I;late = I
        b = I + late
    F.whole = I;F.whole += B;F.real = N;F.real /= N;F.flag = B;F.word = W;F.gear = G;F.rival = G;F.rival = None
    F.marks[I % 4] = I;F.marks[0] += I;F.purse.coins -= I;F.purse = F.purse;bump(F, I);assert C or C;return I, N
    made = [I]\\made.append(I)\\b = made[I % 3];made = []\\made.append(N)\\x = sum(made);x = (b := I) * N
    table.tell('x', F, f"{I} and {N:.1f}" + W.upper(), n=bump(F), r=I // I)
        table.set_order(lambda rules, f: f.whole * I)
    story = '{} of {n:+}'.format(W, n=I) if C else '%d' % I\\table.tell('x', F, story * B)
    stages = {'armor': I, 'luck': bump(F)}\\table.tell_damage(F, F, I, stages, I)
    table.tell_attack(F, F, B, (I, I), weapon=', '.join(str(v // I) for v in S))"""
BLOCKS = """if C:\\@;if C:\\@\\else:\\@;if C:\\@\\elif C:\\@\\else:\\@;for v in S:\\ b += v\\@;for b in S:\\@\\else:\\@
    for v in S:\\ if C: break\\@;for f in table.turns():\\ if C: continue\\ bump(f)\\@
    while table.roll(me, 'x', D4) and C:\\@;if B and B: raise ValueError('no')"""


def options(text):
    return [each.strip() for line in text.splitlines() for each in line.split(";")]


class RuleWriter:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def filled(self, pattern, depth):
        def fill(found):
            sort = found[0]
            is_leaf = depth <= 0 or self.random.random() < 0.25
            chosen = self.random.choice(options((LEAVES if is_leaf else PATTERNS)[sort]))
            return f"({self.filled(chosen, depth - 1)})"

        return re.sub(r"(?<![\w'])[INBWFGSCT](?![\w'])", fill, pattern)

    def block(self, depth):
        lines = []
        for _ in range(self.random.randint(1, 2)):
            pattern = self.random.choice(options(BLOCKS if depth and self.random.random() < 0.5 else SIMPLE))
            for line in pattern.split("\\"):
                if line == "@":
                    lines += ["    " + each for each in self.block(depth - 1)]
                else:
                    indent = "    " * line.startswith(" ")
                    lines.append(indent + self.filled(line.strip(), 1 if "{" in line else 2))
        return lines

    def function(self, name):
        body = ["if p: late = 1", *self.block(2), self.filled("return I, N", 2)]
        return "\n    ".join([f"def {name}(rules, table, me, you, a, b, x, y, p, w):", *body])

    def game(self, count):
        """The text of a game, and of each function. A fight's first roll picks one."""
        functions = [self.function(f"rule_{at}") for at in range(count)]
        calls = [f"    if which == {at}:\n        me.answer, me.fraction = rule_{at}(*given)" for at in range(count)]
        text = GAME.replace("COUNT", str(count)).replace(
            "CALLS", "\n".join(calls) + "\n\n\n" + "\n\n\n".join(functions)
        )
        return text, functions
