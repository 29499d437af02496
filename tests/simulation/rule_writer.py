"""Writes a game whose fights each run one small random function, made of all that the manual says compiles."""

import random
import re

from tests.simulation import library_patterns, object_patterns

GAME = """
import math
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import NamedTuple

from workbench import core

WHOLES = [0, 1, -1, 2, 3, -3, 5, 7, -8, 10, 12, 63, 64, 100, 0, 1, 2, 4, 6, -2]
EDGES = [2**31, 2**53 - 1, 2**53 + 1, -(2**53) - 1, 2**62, 2**63 - 1, -(2**63), 3037000500]
FLOATS = [0.0, 0.5, -0.5, 1.5, 2.5, 0.1, 0.7, -3.25, 2.675, 1.0, 3.0, 0.125, -7.0, 1 / 3, 1.005, 0.35, 2, 0, -3, 9]
FAR = [1e16, -1e16, 1e308, 5e-324, 2.0**53, 2.0**63, math.inf, -math.inf]
WORDS = ("", "axe", "bow", "cut")
LIMIT, HALF, PAIR, SHARP, COSTS = 4, 0.5, (2, 3), ["axe", "cut"], {"axe": 2, "bow": 3, "": 0}
D20, D8, D4, ANY = core.Dice("d20-1"), core.Dice("d8-1"), core.Dice("d4-1"), core.Dice("d2000-1")


class Mood(Enum):
    CALM = "axe"
    WILD = "bow"
    GRIM = ""

    @property
    def is_wild(self):
        return self is Mood.WILD


class Rank(IntEnum):
    LOW = 0
    HIGH = 3


BY_MOOD, LADDERS = {Mood.CALM: 1, Mood.GRIM: -4}, {0: (), 1: (5,), 2: (1, 2, 3)}
ROLLS = {"axe": "d6", "bow": "2d4+1", "cut": "no dice"}


class Gear(core.Row):
    power: int = core.entry(1, "Power")

    def heft(self, by=1):
        return self.power * by + LIMIT


@dataclass(frozen=True)
class Charm:
    power: int
    label: str = field(default="", compare=False)


@dataclass
class Purse:
    coins: int

    def __len__(self):
        return self.coins

    def __contains__(self, price):
        return self.coins % (price or 1)

    def __getitem__(self, share):
        return self.coins // share


class Blow(NamedTuple):
    size: int
    force: float = 0.5

    @property
    def double(self):
        return self.size * 2


class Omen(NamedTuple):
    up_to: int


OMENS = [Omen(5), Omen(2), Omen(9)]
AXE, LUCKY = Gear(name="axe", power=2), Charm(1, "global")


class Rules(core.Rules):
    gear: tuple[Gear, ...] = core.stated((Gear(name="axe", power=2), Gear(name="bow"), AXE.replace(name="cut")), "Gear")
    rate: float = core.stated(1.5, "Rate", 0, 9)
    die: core.Dice = core.stated("2d6", "Die")

    @property
    def reach(self):
        return len(self.gear) + LIMIT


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
    mood: Mood = Mood.CALM
    rank: Rank = Rank.LOW
    x: int = 0
    guard: int | str = core.tracked(2)
    states: core.Conditions = core.tracked(core.Conditions("axe"))
    slots: core.Counters = core.tracked(core.Counters({"axe": 3, "bow": 1}))
    stress: core.Boxes = core.tracked(core.Boxes(1, 2, 4))
    hand: list[core.PlayingCard] = field(default_factory=list)
    STRIDE = 5

    @property
    def restless(self):
        return bump(self) + self.STRIDE

    @property
    def kit(self):
        self.whole += 1
        return self.marks

    def gain(self, amount):
        self.purse.coins += amount
        return self.purse.coins

    def each_mark(self):
        for mark in self.marks:
            yield mark + 1

    @staticmethod
    def halved(value):
        return value // 2


class Scene(core.Scene):
    clock: core.Clock = core.tracked(core.Clock(6, 2))
    deck: core.Deck[core.PlayingCard] = core.tracked(core.Deck(core.playing_cards()[:3]))
    luck: int = 0


def enter(rules, sheet):
    purse = Purse(AXE.power + 1)  # a global that only the story read would keep its uncopied class, and be declined
    return Fighter(gear=rules.gear[0], charm=Charm(len(sheet.name) % 2, sheet.name), purse=purse, marks=[4, 0, -2])


def is_out(rules, fighter):
    return fighter.whole == 7


def is_dying(rules, fighter):
    return fighter.flag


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
    likes, nerve = ("axe",), 1

    def pick(self, value):
        return value + self.extra()

    def extra(self):
        return 1


class Sly(Plain):
    likes = ("bow", "", "cut")

    @property
    def nerve(self):
        return len(self.likes)

    def pick(self, value):
        return super().pick(value) * 2

    def extra(self):
        return 3


def some_whole(table, me):
    return WHOLES[table.roll(me, "", D20)] if table.roll(me, "", D8) else EDGES[table.roll(me, "", D8)]


def some_number(table, me):
    return FLOATS[table.roll(me, "", D20)] if table.roll(me, "", D8) else FAR[table.roll(me, "", D8)]


def play_round(rules, table):
    me, you = table.fighters[:2]
    which = table.roll(me, "", ANY) % COUNT
    a, b, x, y = some_whole(table, me), some_whole(table, me), some_number(table, me), some_number(table, me)
    given = rules, table, me, you, a, b, x, y, table.roll(me, "", D4) > 1, WORDS[table.roll(me, "", D4)]
CALLS

DEFINITIONS

game = core.Game(
    name="generated", rules=Rules, character=Character, fighter=Fighter, enter=enter, is_out=is_out,
    card=lambda rules, fighter: core.Card("", harm=0), play_round=play_round,
    attack=lambda rules, table, attacker, target: None, tactics=[Plain, Sly], scene=lambda rules, fighters: Scene(),
    summons=[Character(name="Ann", tactic="sly"), Character(name="Imp")], places=core.Line("x", apart=7),
    is_dying=is_dying,
)
"""

# In a pattern, I stands for a whole number, N any number, B a flag, W a word, F a fighter, G a row, S something to
# loop over, C anything that is true or false, T a tuple, E an enum's member, D dice or their text, L a list and
# R a throw. K is a word that most tables have, and A a number that is mostly above 0, so that few inputs end in an
# error before the rest is compared.
LEAVES = {
    "I": "a;b;a;b;0;1;2;3;-1;LIMIT;me.whole;you.purse.coins;table.round;table.roll(me, 'x', rules.die);bump(you)",
    "N": "x;y;x;y;a;0.5;-2.5;0.1;HALF;rules.rate;me.real;rules.die.mean",
    "B": "p;True;False;me.flag",
    "W": "w;'axe';'';me.word;me.gear.name;you.tactic.name",
    "K": "'axe';'bow';('axe' if p else 'bow');(w if a == 1 else 'axe')",
    "A": "x;y;abs(x);abs(a);0.1;HALF;rules.rate",
    "F": "me;you",
    "G": "AXE;me.gear;rules.gear[0];rules.gear[2]",
    "S": "me.marks;PAIR;range(3);evens(5);(a, b)",
    "C": "p;a;x;w",
    "T": "PAIR;(a, b);(b, x)",
    "E": "me.mood;Mood.WILD;Mood.GRIM",
    "D": "'d6';D4;'2d6kh1+1';'4dF';core.Dice('d8-d4');'3d4kl2';'d4!'",
    "L": "me.marks;you.kit;[a, b, 1]",
    "R": "table.throw(me, 'x', 'd6', 3)",
}
PATTERNS = {
    "I": """(I + I);(I - I);(I * I);(I // I);(I % I);(I ** (I % 5));(I << (I % 70));(I >> I);(I & I);(I | I);(I ^ I)
        (-I);(~I)
        (+B);(B + B);(B * I);abs(I);int(N);round(N);math.floor(N);math.ceil(N);math.trunc(N);math.ceil(I / I)
        math.floor(I / I);int(I / I);min(I, I);max(I, I, B);(I if C else I);(I or I);(I and B);twice(I)
        bump(times=I, by=I, fighter=F);F.tactic.pick(I);F.marks[I % 3];F.marks[-1];PAIR[I % 4 - 2];G.power;COSTS[K]
        len([v for v in S if C]);sum(v * I for v in S if v != I);sum([B for v in S]);max(v + I for v in S)
        min(S, key=lambda v: abs(v - I));max((v for v in S if v > I), default=I);Blow(I, N).size;divmod(I, I)[1]
        max(table.fighters, key=lambda f: (f.whole, -f.seat)).seat;unless(B, I) + 1;(unless(B, I) or I);pow(I, 2)
        sum(i * v for i, v in enumerate(S, I));sum(u - v for u, v in zip(F.marks, range(I % 5)));len(table.enemies(F))
        [v - u for v in S for u in PAIR][I % 3];[I, I, B][I % 7 - 3];table.roll(F, 'x', D4, times=I % 4);min(S)
        F.restless;F.gain(I);F.halved(I);G.heft(by=I);Blow(I).double;len(F.purse);F.purse[I];F.tactic.nerve;F.rank.value
        rules.reach;BY_MOOD[E if a == 1 else Mood.GRIM];BY_MOOD.get(E, I);(COSTS.get(W) or I);len(COSTS)
        sum(v for k, v in COSTS.items() if k != W)
        sum(BY_MOOD.get(m, 2) for m in Mood);table.roll(F, f'{w} roll', D);core.Dice(ROLLS[K]).high;L[I % 3];L.count(I)
        (L + [0, 1, 3]).index(I % 4);push(L, I).pop();(L + [1, 2]).pop(I % 5 - 2);F.marks.pop(I % 4 - 2)
        next((v for v in S if v > I), I);next(v for v in [*S, 9] if v == 9 or C)
        sum(i * v for i, v in enumerate(L));sum(i * v for i, v in enumerate(L));(I, I, I)[1:][I % 2]
        R.natural;R.total;R.highest;R.lowest;R.count(I % 7);R.at_least(3, sides=6);F.states.turns_left(W);len(F.states)
        F.slots[W];F.stress.free;table.scene.clock.filled;table.scene.deck.left
        table.roll_on(F, 'x', D, OMENS).up_to;table.draw(F, 'x', table.scene.deck).value
        sorted(table.fighters, key=lambda f: f.flag, reverse=B)[0].seat""",
    "N": """(N + N);(N - N);(N * N);(N / N);(N // N);(N % N);(N ** 2);(A ** 0.5);(float(A) ** N);(I / I);(I * N)
        (N + I);(-N)
        ((I or a) ** -1);abs(N);float(I);min(N, I);max(I, N);max(N, N);(I if C else N);(N or I);twice(N);round(N, 2)
        round(N, 0)
        math.sqrt(A);math.log(A);math.log(A, A);math.log2(A);math.log10(A);math.exp(N);math.pow(A, N);math.fabs(N)
        math.sin(N);math.cos(N);math.tan(N);math.atan(N);math.tanh(N);sum(v * N for v in S);sum((N, N, N))
        sum(v / 10 for v in S);Blow(I).force;min(float('inf'), N);max(v / N for v in S);sorted([N, N, I])[1]
        divmod(N, N)[0];I""",
    "B": """(I < I);(I == I);(I >= N);(N == I);(N != N);(N <= N);(I < I <= N);(not C);bool(C);(B & B);(B ^ B);(B and B)
        (W == W);(W != W);(W in SHARP);(W in ('axe', W));(I not in S);(N in [N, I]);(I in {1, 2});(W == I);(B is True)
        (G == G);(G != G);(G is G);(G in rules.gear);(F == F);(F is not F);(F in table.enemies(F));(F.charm == LUCKY)
        (F.charm is F.charm);(F.charm == F.charm);(F.purse == F.purse);(F.purse is F.purse);(rules.die == D4)
        (F.rival is None);(F.rival == G);(unless(B, I) == I);(T < T);(T == T);(T >= T);any(v > I for v in S)
        all(C for v in S);any([bump(F) > v for v in S]);table.is_standing(F);table.is_over()
        (E is E);(E != E);(E == W);E.is_wild;(E in BY_MOOD);(E in {Mood.CALM, E});(F.rank == Rank.HIGH);(W in COSTS)
        (I in F.purse);(W in F.tactic.likes);(W in F.states);(W in F.slots)
        F.states.remove(W);F.states.is_from(W, F)
        F.stress.mark(I % 5);F.stress.can_take(I);table.scene.clock.is_full;(core.Dice('2d6') == rules.die)""",
    "W": """(W if C else W);(W or W);G.name;WORDS[I % 9 - 4];table.choose(F, 'x', K, {'axe': C, 'bow': C, '': True})
        max(SHARP, key=lambda v: v == W);E.value;E.name;F.tactic.likes[-1];table.ask(F, 'x', W)""",
    "A": "(N if p else 2.5);(abs(N) + 0.5);abs(N)",
    "K": "(K if C else K);(W if I == 1 else K)",
    "F": """(F if C else F);table.fighters[I % 2];table.order[-1];min(table.fighters, key=lambda f: f.whole)
        table.bring_in('Imp' if C else 'Ann', F.side)""",
    "G": """rules.gear[I % 7 - 3];(G if C else G);max(rules.gear, key=lambda g: g.power * I)
        table.choose_from(F, 'x', W, rules.gear)""",
    "S": """F.marks;range(I % 6);range(I % 9, I % 4, -2);range(-2, I % 7, I % 3);(I, I, I);[I, B];evens(I % 7)
        [v for v in S if v != I];reversed(F.marks);list(S);(v + 1 for v in S);L;L;F.each_mark();COSTS.values()
        LADDERS[I % 3];PAIR[I:];(I, I, I)[::-2]""",
    "C": "I;N;B;B;B;W;(C and C);(C or C);(not C);[v for v in S if v > I];unless(B, N);F.rival;F.purse;F.states;E",
    "T": "(I, I);(I, N);(B, I, I);Blow(I, N);divmod(I, I)",
    "E": "(E if C else E);F.mood;Mood(K)",
    "D": "('d20' if C else '2d20kl1');ROLLS.get(W, 'd4');core.Dice('d6' if C else 'd3*2');rules.die",
    "L": """sorted(S);sorted(S, reverse=B);sorted(S, key=lambda v: v % 2, reverse=B);sorted(S, key=abs)
        L[I:];L[:I];L[I:I]
        sorted(S, key=lambda v: (bump(F) % 2, v / 2));L[::-1];L[I:I:I % 5 - 2];L[unless(B, I):2];R.faces;F.marks""",
    "R": """table.throw(F, 'x', D);table.throw(F, 'x', D, I % 4, plus=D, plus_times=B);table.reroll(F, 'x', R)
        table.reroll(F, 'x', R, keep=(1, I), most=I % 4)""",
}
SIMPLE = """a = I;b += I;a -= I;x = N;y *= N;x = I;p = B;w = W;a, b = b, I;a = b = I;b, x = Blow(I);late = I;late = I
        b = I + late
    F.whole = I;F.whole += B;F.real = N;F.real /= N;F.flag = B;F.word = W;F.gear = G;F.rival = G;F.rival = None
    F.marks[I % 3] = I;F.marks[0] += I;F.purse.coins -= I;F.purse = F.purse;bump(F, I);assert C or C or a != 1
    return I, N
    made = [I]\\made.append(I)\\b = made[I % 3];made = []\\made.append(N)\\x = sum(made);x = (b := I) * N
    table.tell('x', F, f"{I} and {N:.1f}" + W.upper(), n=bump(F), r=I // (I or b))
        table.set_order(lambda rules, f: f.whole * I)
    story = '{} of {n:+}'.format(W, n=I) if C else '%d' % I\\table.tell('x', F, story * B)
    stages = {'armor': I, 'luck': bump(F)}\\table.tell_damage(F, F, I, stages, I)
    table.tell_attack(F, F, B, (I, I), weapon=', '.join(str(v // I) for v in S))
    F.mood = E;F.rank = Rank(I % 2 * 3 + (a == 1));L.append(I);push(L, 2).remove(2 if C else I % 3)
    F.states.add(W, I % 4 - 1, F);F.states.add(W)
    F.states.tick();F.states.remove_from(F);F.slots.spend(K, B);F.slots.regain(W, I);F.slots.refill();F.stress.clear()
    table.scene.clock.tick(I);table.scene.luck += I;table.scene.deck.shuffle();table.scene.deck.discard_all()
    F.hand.append(table.draw(F, 'x', table.scene.deck))\\if C and me.hand: table.scene.deck.discard(me.hand.pop())
    table.leave(F, W);table.bring_in(W if a == 1 else 'Imp', I % (2 + (b == 1)))
    table.tell('x', F, f"{E} {R}" + W[:I])"""
BLOCKS = """if C:\\@;if C:\\@\\else:\\@;if C:\\@\\elif C:\\@\\else:\\@;for v in S:\\ b += v\\@;for b in S:\\@\\else:\\@
    for v in S:\\ if C: break\\@;for f in table.turns():\\ if C: continue\\ bump(f)\\@
    while table.roll(me, 'x', D4) and C:\\@;if B and a == 1: raise ValueError('no')
    for v in reversed(me.marks):\\ b += v\\@;for v in range(I % 30):\\ F.marks.append(v)\\@"""

# Each of these modules has more of all of the above. Its DEFINITIONS go at the end of the game.
for more in (library_patterns, object_patterns):
    GAME = GAME.replace("DEFINITIONS", f"{more.DEFINITIONS}\nDEFINITIONS")
    PATTERNS |= {sort: f"{PATTERNS.get(sort, '')}\n{text}".strip() for sort, text in more.PATTERNS.items()}
    LEAVES |= {sort: f"{LEAVES.get(sort, '')}\n{text}".strip() for sort, text in more.LEAVES.items()}
    SIMPLE, BLOCKS = f"{SIMPLE}\n{more.SIMPLE}", f"{BLOCKS}\n{more.BLOCKS}"
GAME = GAME.replace("DEFINITIONS", "")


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

        return re.sub(rf"(?<![\w'])[{''.join(PATTERNS)}](?![\w'])", fill, pattern)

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
