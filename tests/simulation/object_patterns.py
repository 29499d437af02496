"""More patterns for rule_writer.py: the designer's own classes, dicts and sets, and fields with loose annotations."""

DEFINITIONS = """
import copy
import dataclasses
from collections import Counter, defaultdict, deque
from enum import Flag, auto
from functools import cached_property
from types import SimpleNamespace


class Feat:
    cost, stat, sizes = 1, "whole", (1,)

    def __init__(self, uses=2):
        self.uses, self.__calls = uses, 0

    def bonus(self, value):
        self.__calls += 1
        return value + self.cost + self.__calls

    def steps(self):
        yield self.uses

    @cached_property
    def at_first(self):
        return self.uses

    @property
    def left(self):
        return self.uses

    @left.setter
    def left(self, uses):
        self.uses = max(0, uses)

    @classmethod
    def price(cls):
        return cls.cost * 2


class Keen(Feat):
    cost, stat, sizes = 2, "x", (4, 5)

    def __init__(self, uses=1):
        super().__init__(uses + 1)
        self.log = [uses]

    def bonus(self, value):
        self.log.append(value)
        return super().bonus(value) + len(self.log)


class Doubling:
    def bonus(self, value):
        return super().bonus(value) * 2


class Savage(Doubling, Keen):
    sizes = ()

    def __bool__(self):
        return self.uses > 1


@dataclass
class Hex:
    uses: int
    source: "Fighter" = None
    log: list = field(default_factory=list)
    cost, stat, sizes, left, at_first = 0, "answer", (7, 8, 9), 3, "never"

    def __post_init__(self):
        self.doubled = self.uses * 2

    def bonus(self, value):
        return value - self.doubled

    def steps(self):
        yield from range(3)

    @staticmethod
    def price():
        return 9


@dataclass(frozen=True, order=True)
class Spot:
    x: int
    y: int = 0

    def __add__(self, other):
        return Spot(self.x + other.x, self.y + other.y)

    def __rmul__(self, times):
        return Spot(self.x * times, self.y)

    def __iter__(self):
        yield self.x
        yield self.y


class Coin:
    def __init__(self, worth):
        self.worth = worth

    def __eq__(self, other):
        return self.worth % 3 == other.worth % 3

    def __lt__(self, other):
        return self.worth < other.worth


class Rival:
    # Its order goes round in a circle, and changes with each comparison.

    def __init__(self, might):
        self.might = might % 7

    def __lt__(self, other):
        self.might += 1
        return (self.might - other.might) % 5 < 2


class Champion(Rival):
    def __lt__(self, other):
        return self.might <= other.might


def rivals(sizes):
    return [Rival(v) if v % 3 else Champion(v) for v in (*sizes, 5, 1, 3)]


class Harm(Flag):
    CUT = auto()
    BURN = auto()
    DAZE = auto()
    HOT_BLADE = CUT | BURN


class Listener:
    def on_hit(self, value):
        return value + 1

    @staticmethod
    def on_miss(value):
        return -value


class Echo:
    def on_miss(self, value):
        return announce("hit", value % 5) * 2

    def on_rest(self):
        return "a word"


def to_each(name, *given):
    return [handler(*given) for each in (Listener(), Echo()) if callable(handler := getattr(each, name, None))]


def announce(event, value):
    return sum(to_each(f"on_{event}", value))


@dataclass
class Trick:
    effect: object = twice
    kind: type = Feat


class Step(NamedTuple):
    size: int
    word: str = ""

    def longer(self):
        return self._replace(size=self.size + LIMIT)


TRICKS, BANDS = [Trick(), Trick(lambda value: value - LIMIT, Keen)], {range(3): "axe", range(3, 9, 2): "bow"}
TEMPLATE, ARMED = Hex(4), {"axe", "cut"}
TABLES = {"axe": {"die": "d6", "plus": 1}, "bow": {"die": "d8", "plus": 2}}


class Fighter(Fighter):
    bag: dict = core.tracked({"axe": 1, "cut": 5})
    tags: set = core.tracked({"bow"})
    squares: dict = core.tracked({})
    seen: set = None
    feats: list = None
    held: object = None
    hexes: dict = field(default_factory=dict)
    scars: tuple = core.tracked(())
    story: list = field(default_factory=list)
    notes: dict = None
    piles: dict = None
    recent: deque = field(default_factory=lambda: deque([1], maxlen=3))
    spot: Spot = Spot(1)
    trick: object = None
    last_throw: core.Throw | None = None
    timers: list = field(default_factory=lambda: [["axe", 2]])
    space: object = field(default_factory=lambda: SimpleNamespace(count=1))
    fuse: object = None
    harm: Harm = core.tracked(Harm(0))
    grudge = 0

    def roar(self):
        return 1


class Giant(Fighter):
    rage: int = core.tracked(2)
    STRIDE = 9

    def roar(self):
        self.rage += 1
        return self.rage + super().roar()


enter_plainly = enter


def enter(rules, sheet):
    plain, keen = enter_plainly(rules, sheet), Keen(3)
    values = {name: getattr(plain, name) for name in ("gear", "charm", "purse", "marks")}
    cls = Giant if sheet.name == "Bert" else Fighter
    fighter = cls(**values, seen={1, 5}, feats=[Feat(), keen, Savage(), Hex(1)])
    fighter.best, fighter.notes, fighter.piles = keen, {"name": "axe", "turns": 2}, defaultdict(list)
    return fighter


def stock(bag, word, amount):
    bag[word] = bag.get(word, 0) + amount
    return len(bag)


def push(items, value):
    items.append(value)
    return items


def outcome_of(total, word):
    return {"total": total, "word": word, "hit": total > 2, "share": total / 2}


def in_numbers(table):
    return sum((at + 1) * (len(key) + ord((key or "z")[0]) + table[key] % 7) for at, key in enumerate(table))
"""

# M stands for a dict of words and whole numbers, Z a set of words, U a set of whole numbers, O an object, Q a deque,
# P a frozen dataclass and H a Flag.
LEAVES = {
    "M": "me.bag;you.bag;{'axe': a, 'bow': 2};{}",
    "Z": "me.tags;you.tags;{'cut', w};set()",
    "U": "me.seen;you.seen;{2, 0, 6}",
    "O": "me.best;me.feats[2];you.feats[-1];me.feats[0];Hex(a);Keen()",
    "Q": "me.recent;you.recent;deque()",
    "H": "me.harm;Harm.CUT;Harm.HOT_BLADE;Harm(a % 8)",
    "P": "me.spot;Spot(a, 1);Spot(1)",
}
PATTERNS = {
    "M": """F.bag;F.bag;(M if C else M);dict(M);M.copy();(M | M);{**M, W: I};{v: I for v in SHARP};dict(zip(WORDS, L))
        dict(axe=I, cut=I);dict.fromkeys(Z, I);{k: v + 1 for k, v in M.items() if v != I};{W: I, 'odd': I}""",
    "Z": """F.tags;F.tags;(Z if C else Z);set(M);(Z | Z);(Z & Z);(Z - Z);(Z ^ Z);{W, W};Z.copy();Z.union(SHARP)
        {v for v in WORDS if v != W};Z.difference(ARMED);Z.intersection([W, W])""",
    "U": """F.seen;{v % 8 for v in S};{I % 9, I % 8};set(S);{v * 7 - 9 for v in S}
        {I, I, I};{9, 1, 17};set(range(I % 9, 90, 3 + I % 9));set({v * 8: 1 for v in S});(U | U);(U - U);(U & U)""",
    "O": """F.feats[I % 4];F.best;(O if C else O);Feat(I);Keen(uses=I);Savage();Hex(I, F);Hex(I, log=[I])
        (F.held or O);F.hexes.get(E, O);max(F.feats, key=lambda f: f.bonus(1));(TEMPLATE if I == 3 else O)
        copy.copy(O);copy.deepcopy(Keen(I));dataclasses.replace(TEMPLATE, uses=I, log=[I]);TRICKS[I % 2].kind(I)""",
    "Q": "F.recent;F.recent;deque(S);deque(S, maxlen=I % 4);(Q if C else Q)",
    "H": "F.harm;(H | H);(H & H);(H ^ H);(~H);(H or H);Harm(I % 8);Harm['DAZE']",
    "P": "F.spot;(P + P);(I * P);dataclasses.replace(P, y=I);max(P, P);sorted([P, P])[0]",
    "I": """(M | COSTS)[K];M.get(W, I);M.pop(W, I);F.bag.pop(K if a == 1 else 'cut');M.setdefault(W, I);len(M)
        sum(M.values());in_numbers(M)
        in_numbers(M)
        stock(M, W, I);len(Z);len(U);sum(U);max(U, default=I);sum(i * v for i, v in enumerate(U));len(frozenset(Z))
        sum(i * len(v) + (v == 'axe') * i for i, v in enumerate(Z));O.bonus(I);O.bonus(I);O.uses;O.cost;O.left;O.price()
        Keen.price();len(O.sizes);getattr(O, 'doubled', I);len(getattr(O, 'log', ()));getattr(F, O.stat);F.roar()
        getattr(F, 'whole' if C else 'x');getattr(F, 'rage', I);F.grudge;getattr(table, 'heat', I);F.notes['turns']
        getattr(F.tactic, 'memory', I);outcome_of(I, W)['total'];Counter(S)[I];Counter(L).most_common(1)[0][0]
        Counter(M).total();len(F.piles[I % 3]);sum(map(len, F.piles.values()));len(F.scars);TABLES[K]['plus']
        sum(v * len(k) for k, v in F.story);(Rank(I % 2 * 3) - I);PAIR[F.rank];len(F.hexes);(Charm(I).power + I)
        [f.seat for f in {F, F, me}][0];len({(I, W), (I, W)});len({Charm(I % 2), LUCKY});len({O.uses: F, I: F})
        sum(f.at_first for f in F.feats if isinstance(f, Feat))
        F.timers[-1][1];sum(n for name, n in F.timers if name != W);F.space.count;in_numbers(copy.deepcopy(M))
        Q.popleft();Q.pop();Q[I % 3 - 1];Q.count(I);P.x;sum(P);len({P, P});TRICKS[I % 2].effect(I);Step(I).longer().size
        (F.trick or twice)(I);len(range(I % 9, I % 4, -2));(F.last_throw or R).total
        max(rivals(list(S))).might;min(rivals(list(S))).might;getattr(Step(I), 'size', I)
        core.Clock(2 + I % 9, I % 4).filled
        core.Boxes(I % 4 + 2, 3).sizes[0];core.Counters({W: I % 9})[W];len(core.Conditions(W, W))
        core.Effects(W).count(W);table.draw(F, 'x', core.Deck(core.playing_cards(2)[I % 54 :])).value
        (F.fuse or table.scene.clock).filled;table.draw(F, 'x', core.Deck([G, G])).power
        announce('hit', I);announce('miss', I);announce('hit' if C else 'miss', I);len(to_each('on_rest')[0])
        getattr(Listener(), 'on_' + ('hit' if C else 'miss'))(I);(F.gain if C else F.halved)(I);getattr(O, 'bonus')(I)
        H.value;sum(h.value * i for i, h in enumerate(Harm) if h in H);len(H.name or '');int(min(I, Rank.HIGH))
        Rank(max(Rank.LOW, min(I, 1) * 3)).value;sum([P, P], P).x;len(sum([L, L], []))
        in_numbers(Counter(M) - Counter(axe=+I));in_numbers(Counter([W, W]) + Counter(M));in_numbers(Counter(Z))
        sum(i * v for i, v in enumerate(U));sum(v for v in (unless(B, I), I) if v is not None)""",
    "N": "outcome_of(I, W)['share'];{'axe': I, 'bow': N}.get(W, N)",
    "B": """(W in M);(W not in Z);(I in U);(I in M.values());(Z == Z);(Z <= Z);(Z > Z);Z.isdisjoint(Z);(W in ARMED)
        (O is O);(O == O);(O in F.feats);isinstance(O, Keen);isinstance(O, (Hex, Doubling));isinstance(F, Giant)
        isinstance(F.held, Feat);hasattr(O, 'log');hasattr(F, 'rage');hasattr(F.held, 'uses');(L == L);(E in F.hexes)
        (F.scars == (I,));outcome_of(I, W)['hit'];(F.rank >= I);(F.rank == I);(Charm(I % 2) == F.charm)
        isinstance(unless(B, I), int);(Hex(I % 2) == O);(M == M);(F.notes == F.notes)
        ([W, I] in F.timers);(L < L);(I in Q);(P == P);(P <= P)
        (Coin(I) != Coin(I));(Coin(I) > Coin(I));(I in range(I % 4, 9, I % 3));(type(O) is Keen);(Mood[E.name] is E)
        (H in H);(H == H);(H is H);any(Z)""",
    "W": """outcome_of(I, W)['word'];F.notes['name'];max(Z, key=len, default=W);min(M, default=W);TABLES[K]['die']
        [v for v in Z][0];[m.value for m in {E, E}][0];table.choose(F, 'x', K, {k: v > 0 for k, v in M.items()})
        next((name for band, name in BANDS.items() if I in band), W);type(O).__name__""",
    "C": "H;M;Z;O;F.held;F.scars;F.rank;F.story;Q",
    "S": """M.values();sorted(U);F.scars;tuple(S);(*L, I);F.piles[I % 3];O.sizes;(F.scars + PAIR);(PAIR * (I % 3));Q
        (v for v in O.steps())""",
    "L": """(L + L);(L + [I]);([I] * (I % 4));[*S, I, *L];L.copy();push(L, I);push([], I);F.piles[I % 3];list(U)
        (L if C else []);[r.might for r in sorted(rivals(list(S)), reverse=B)];sorted(S, key=Rival)
        [len(each) for each in sorted([U, U, U, U])]""",
}
SIMPLE = """M[W] = I;me.bag['axe'] += I;if (k := W) in me.bag: del me.bag[k];M.update(M);M.update(bow=I);M.clear()
    F.bag = M;F.bag = M;F.bag |= M
    Z.add(W);Z.add(W);Z.discard(W);(Z | ARMED).remove(K);Z.update(SHARP);Z.clear();F.tags = Z;F.tags |= Z;F.tags -= Z
    F.tags &= Z
    U.add(I % 9);U.discard(I % 8);F.seen = U;F.held = O;F.held = O;F.held = None;F.best = O;F.feats.append(O)
    F.feats = [f for f in F.feats if f.uses != I];me.feats.remove(O if a == 1 else me.feats[I % 2]);O.uses = I
    O.uses -= 1;O.cost = I;O.doubled = I
    F.feats[0].left -= I;F.hexes[E] = Hex(I, F);F.hexes.pop(E, None);F.grudge += I;table.heat = I;F.tactic.memory = I
    setattr(F, O.stat, I);F.scars += (I,);F.scars = F.scars[1:];F.story.append((W, I));F.story = F.story[-1:] + [(W, I)]
    F.marks = L;F.marks = L;F.marks += L;L.extend(S);L.insert(I, I);L.clear();del L[I % 3];F.piles[I % 3].append(I)
    L[:] = L;L[I % 3:I] = (I, I);del L[I:];Q.append(I);Q.append(I);Q.appendleft(I);Q.rotate(I);Q.extend(S)
    if (k := I % 3) in me.recent or p: me.recent.remove(k);F.timers.append([W, I]);F.timers[0][1] -= I
    F.timers = F.timers + F.timers[:1]
    F.space = SimpleNamespace(count=I);F.space.count += 1
    F.recent = Q;F.spot += P;F.trick = TRICKS[I % 2].effect;F.last_throw = R
    F.fuse = core.Clock(I % 7 + 2, 2);if me.fuse: me.fuse.tick(I);F.states = core.Conditions(W)
    F.slots = core.Counters({'axe': I % 5 + 2});F.stress = core.Boxes(2, I % 3 + 2);table.scene.clock = core.Clock(4, 3)
    table.scene.deck = core.Deck(core.playing_cards()[I % 9 : 12])
    maybe = unless(B, I)\\if maybe is None or C: b = maybe or 1\\else: b = maybe + 1
    table.order = table.order[::-1];F.harm |= H;F.harm &= ~H
    by = defaultdict(Counter)\\by[I % 2][W] += I\\by[0].subtract([W])\\b = in_numbers(by[0])
    F.piles[I % 3] = L;F.notes['turns'] -= I;F.notes['name'] = W;F.notes = {'name': W, 'turns': I}
    F.purse = Purse(I % 9);F.charm = Charm(I, W);alias = M\\alias[W] = I\\b = in_numbers(alias) + in_numbers(F.bag)
    found = outcome_of(I, W)\\found['total'] += I\\found['more'] = L\\b = found['total'] + len(found['more'] + [1])
    tally = defaultdict(int)\\tally[W] += I\\tally[W] += I\\b = in_numbers(tally)
    kept = ()\\for v in S: kept += (v,)\\b = len(kept);grid = [[I], []]\\grid[I % 2].append(I)\\F.marks = grid[I % 2]"""
BLOCKS = """for k in M:\\ b += len(k)\\@;for k, v in list(me.bag.items()):\\ if v < I: del me.bag[k]\\@
    for k in me.bag:\\ me.bag[k] += 1\\ if C and k == w: stock(F.bag, W, 1)\\@
    for k in F.tags:\\ w = k\\ F.tags.discard(W)\\@
    for v in F.seen:\\ b = b * 2 + v\\ if C and v == a: F.seen.add(I % 8)\\@
    for v in F.recent:\\ if C: Q.append(v)\\@
    for f in F.feats:\\ if not isinstance(f, Feat): continue\\ b += f.at_first\\@
    for f in F.feats:\\ f.uses += 1\\ if C: me.feats.pop()\\@
    for m, h in list(F.hexes.items()):\\ h.uses -= 1\\ if h.source: bump(h.source)\\@"""
