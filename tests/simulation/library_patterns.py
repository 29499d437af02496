"""More patterns for rule_writer.py: words made in play, `match`, inner functions and the standard library."""

DEFINITIONS = """
import bisect
import functools
import heapq
import itertools
import logging
import operator
import re
import statistics
from operator import attrgetter, itemgetter


@dataclass(frozen=True)
class Hull:
    guns: dict
    crew: list


HULLS = [Hull({"axe": 1, "bow": 2}, []), Hull({"bow": 2, "axe": 1}, []), Hull({}, [1]), Hull({}, [2])]


def passed_on(function):
    def wrapper(*given, **named):
        return function(*given, **named) + 1

    return wrapper


@passed_on
def largest(first, *others, floor=0):
    return max(first, floor, max(others, default=0))


def explode(table, fighter):
    rolled = table.roll(fighter, "x", "d4")
    return rolled + explode(table, fighter) if rolled == 4 else rolled


def marks_and_evens(fighter):
    yield from fighter.marks
    yield from evens(3)


def tallied(first=0, /, *, floor=1, **others):
    return first * floor + sum((at + 1) * (len(name) + others[name]) for at, name in enumerate(others))


def trimmed(**options):
    options["count"] = options.pop("by", 2) + len(options)
    return in_numbers(options)


@functools.cache
def steps_to(top):
    return top + steps_to(top - 1) if top > 0 else 0


@functools.lru_cache(maxsize=4)
def priced(word, count=1):
    return COSTS.get(word, 5) * count, word


class Banner:
    def __init__(self, motto):
        self.motto = motto

    def __repr__(self):
        self.motto += "!"
        return self.motto


def first_two(first=3, second=4, third=5):
    return first * 3 - second + third


def size_of(value):
    return len(value.strip("a")) if isinstance(value, str) else int(value) + 1


def heaped(values, new):
    heapq.heapify(values)
    heapq.heappush(values, new)
    return [heapq.heappop(values), *values]


LOG, NOTATION = logging.getLogger("generated"), re.compile(r"(\\d*)D(?P<sides>\\d+)([+-]\\d+)?", re.IGNORECASE)
SAVES = {"axe": 2, "bow": "immune", "": 0.5}
BUMP_BY_THREE, HEFT = functools.partial(bump, by=3), AXE.heft
STEPS = [twice, lambda value: value - 1, functools.partial(largest, 2)]
"""

# V stands for a number or a word, and J for a match or None.
LEAVES = {"W": "f'd{b % 4}'", "V": "me.guard;you.guard;(a if p else w);(w or 1)", "J": "NOTATION.match(f'd{b % 4}')"}
PATTERNS = {
    "V": "(I if C else W);(W if C else I);(W or I);(I and W);(V if C else V);F.guard;{W: V, 'odd': I}['odd']",
    "J": """NOTATION.search(f'{w}{a % 3}d4{b % 3:+}');NOTATION.fullmatch(W + 'd6');NOTATION.match('2d' + str(I % 9))
        re.search('(x)?(.)(.*)', W + 'd')""",
    "I": """len(W);ord((W + 'z')[I % 2]);int(str(I % 50));int(W if I == 2 else '7');W.count(W);W.find('x')
        len(W.split(W))
        int('-%d' % (I % 9))
        sum(ord(c) for c in W);round(I % 500, -1);math.gcd(I % 30, 12);math.comb(I % 6, 2);math.isqrt(I % 40 - 1)
        math.prod(S);functools.reduce(lambda u, v: u * 2 - v, S);functools.reduce(max, S, I);sum(S, start=I)
        max(table.fighters, key=attrgetter('whole', 'seat')).seat;min(zip(L, L), key=itemgetter(1))[0]
        max(S, key=F.gain)
        next(iter(S), I);next(filter(None, S), I);explode(table, F);largest(I, I, I);BUMP_BY_THREE(F, times=I);HEFT(I)
        (twice if C else abs)(I);STEPS[I % 3](I);max(I, *S);functools.reduce(operator.sub, S, I)
        bisect.bisect(L, I);bisect.bisect_left((1, 3, 3, 7), N)
        sum(u * 3 - v for u, v in itertools.product(S, S));sum(u * 3 - v for u, v in itertools.combinations(S, 2))
        sum(i * (u - v) for i, (u, v) in enumerate(itertools.permutations(S, 2)))
        sum(u - v * 2 for u, v in itertools.pairwise(S));sum(u | v for u, v in itertools.product(S, repeat=2))
        tallied(I, axe=I, floor=I, first=B);tallied(**COSTS, more=I);largest(I, floor=I);trimmed(by=I, bow=I);trimmed()
        bump(F, **{'times': I, 'by': I});bump(**dict(fighter=F, by=I));steps_to(I % 9);priced(W, count=I)[0]
        sum(i * u - v for i, (u, v) in enumerate(zip(*[L, L])));len(list(zip(*(L for v in S))))
        sum(i * max(c) for i, c in enumerate(zip(*((v, I) for v in S))));len([*zip(*SHARP)][I % 3][0])
        size_of(V);int(J.group(1) or 1 if C else 'x' if a == 1 else '2');(b != 1 or V * (I % 2) == V)
        len({V, V, V});len(re.findall('[aeo]', W));len(re.findall('(.)(e?)', W + 'e')[-1][1]);len(re.split('(x)|o', W))
        min((I % 2, f.seat, f) for f in table.fighters)[2].whole;max([(I % 3, F), (I % 3, F), (1, me)])[1].seat
        len(Mood);len(M.keys());len(COSTS.items());tallied(I, *L[:0]);first_two(*L)
        first_two(I, *(v for v in [*S][:1]))""",
    "N": """float(format(I % 9, '.1f'));math.hypot(I % 9, 3);statistics.mean(S);statistics.median(S)
        math.prod(v / 2 for v in S);size_of(SAVES.get(W, N));(SAVES['' if C else K] * (I % 5))
        float(V if a == 1 else '2' if C else I)""",
    "B": """(W < W);(W >= W);(W in W);W.startswith(W);W.endswith(('e', W));W.isdigit();((W, I) < (W, I))
        (V == V);(V != W);(N == V);(V in (W, I));(V in F.bag);(V < I or V > W if a == 1 else B);(J is None)
        (J.groups()[I % 3] == W);(J.group(0, 2)[1] in SHARP);(type(V) is int);(type(unless(B, N)) == float)
        ([I % 2, W, F] < [I % 2, W, F]);bool(re.match('a|[b-x]+', W, re.IGNORECASE));((W, I) in M.items())
        ((W if C else B) is True);(HULLS[I % 4] == HULLS[I % 4]);((F.tags, 1) == ({W, K}, 1))
        (HULLS[I % 4] in HULLS[I % 4 :])""",
    "C": "V;J",
    "L": """heaped(list(S), I);heapq.nlargest(I % 4 + (a != 1), S);heapq.nsmallest(2, S, key=lambda v: v % 3)
        copy.deepcopy([L, L])[I % 2]""",
    "W": """(W + W);(W * (I % 3));str(I % 9);str(B);str(N // 1 % 3);repr(W);f'{w}-{p}';f'{a % 3}{w!r:>6}';f'{x:.0f}'
        f'{me.mood}{{{me.rank:+}}}';f'{w:>{b % 5}}';f'{rules.die}+1';'{}/{n}'.format(W, n=I % 5)
        ('%s:%02d' % (W, I % 7))
        W.upper();W.title();W.replace('x', W);W.strip('a');W[I % 4 :];W[::-1];W.partition('x')[2];W.split('x')[-1]
        W.join(str(v % 3) for v in S);'+'.join(map(str.upper, SHARP));chr(97 + I % 3);min(W, W);sorted([W, W, W])[1]
        str(unless(B, I % 3));str(I % 9 or B);str(B & (I % 2 or B));str(Banner(W));f'{Banner(w)}?'
        str(V if a % 9 == b else 7 if p else w);(J[I % 4] or W);re.sub('[aeo]', W, W)""",
    "D": "f'{1 + a % 3}d{2 + b % 5}';('d4+' + str(I % 6));f'd6{w * (b == 2)}';rules.die.times(I % 4)",
    "S": """map(abs, S);map(lambda v: v + a, S);filter(lambda v: v > b, S);itertools.chain(S, S);itertools.accumulate(S)
        itertools.islice(itertools.count(I, 2), I % 4);itertools.islice((bump(F) for v in S), 2);marks_and_evens(F)
        itertools.repeat(I, I % 3);itertools.takewhile(lambda v: v != b, S);map(int, '1,2,3'.split(',', I % 3 + 2))
        (sum(c[::2]) for c in itertools.combinations([I, I, 1, 2], I % 5 - (a == 1)))
        (sum(c[:1]) for c in itertools.permutations([I, I, 1]))
        (sum(c[1:]) for c in itertools.combinations_with_replacement(PAIR, I % 4))
        (sum(c[:2]) for c in itertools.product(PAIR, repeat=I % 4))
        itertools.chain.from_iterable([L, L]);itertools.chain.from_iterable(F.piles.values())""",
}
SIMPLE = """a, b = map(int, f'{2 + a % 3}d{4 + b % 3}'.split('d'));a, *rest = L\\b = sum(rest);*rest, a, b = I, I, I
    F.marks.sort(reverse=B);F.marks.sort(key=lambda v: (len(me.marks), v % 3));F.marks.reverse()
    names, sizes = zip(*[(W, v) for v in S])\\w, b = names[-1], sum(sizes);table.tell('x', F, '', **dict(n=I, by=F))
    table.tell(f'{w} {me.name}', F, '');w = table.choose(F, f'{w} or not', K, {'axe': C, w + 's': True, '': True})
    shift = lambda v, by=2: v * by + b\\b = I\\a = shift(I);import math as maths\\a = maths.floor(N)
    def gain(v):\\ late = v + a\\ return late + bump(you)\\a = I\\b = gain(I) + max(S, key=gain)
    def swing(v):\\ nonlocal a, w\\ a, w = a + v, W\\ return I\\b = a + swing(I) + a + max(S, key=swing, default=0)
    def step():\\ nonlocal b\\ b += 1\\ return b\\def look(v): return v * b\\a = look(step()) + sum(step() for v in S)
    moves = {'axe': lambda: b, 'bow': lambda: bump(F) + a}\\a, b = I, I\\move = moves.get(W)\\b = move() if move else 0
    tests = [(lambda v: v > a, 1), (lambda v: bool(C), 2)]\\a = I\\b = sum(n for test, n in tests if test(I))
    q, n = [], itertools.count(I)\\for v in [*S, a]: heapq.heappush(q, (v % 3, next(n), F))\\b = heapq.heappop(q)[1]
    F.guard = V;F.guard = V;F.guard = I;table.tell('damage', F, f"{F.bag} {F.tags} {V}", taken=V, target=F)
    F.states.add(V if a == 1 else W, V if b == 1 else 2);F.squares[int(I % 3), K] = I % 9
    at = unless(B, W)\\while at and C: F.bag[at], at = 1, unless(len(at) > 1, at + 'x')
    if (at := unless(B, W)) is not None: F.tags.add(at)
    LOG.debug('%s: %s', F, I);logging.info(f"{bump(F)}")
    by = defaultdict(lambda: defaultdict(lambda: [0, -1]))\\by[W][B][I % 2] += I\\b = sum(by[W][B]) + len(by)
    counts = alias = Counter(M)\\counts -= Counter([W, W])\\counts += Counter(M)\\b = in_numbers(alias)
    new = copy.deepcopy({'rows': [L, L], 'bag': M})\\new['bag'][W] = 1\\F.marks, F.bag = new['rows'][0], new['bag']
    seen = (bag := M).values()\\bag[W] = I\\b = sum(seen) + len(seen) + (I in seen) + bool(seen)
    mine = dict(TABLES[K])\\mine['plus'] += I\\b = mine['plus']"""
BLOCKS = """try:\\@\\except ZeroDivisionError:\\ b = 9;try:\\ a = I\\except KeyError:\\ pass\\else:\\@
    match I % 5:\\ case 0 | 1: b += 1\\ case 2 if C: b += 2\\ case a if C: b += 3
    match W:\\ case 'axe' | '' as w: b += 1\\ case [b]: pass\\ case _: b += 2
    match unless(B, I % 3), B:\\ case None, True: b = 1\\ case (0, p) | (1, p): b = 2\\ case _, False if C: b = 3
    match L:\\ case []: b = 1\\ case [a, 0, *rest]: b = sum(rest)\\ case [*_, a, b]: pass
    match E:\\ case Mood.WILD: b = 1\\ case Mood.CALM | Mood.GRIM if C: b = 2
    match {'hit': I % 3, 'by': W}:\\ case {'miss': 0}: b = 1\\ case {'hit': 1 | 2 as a, 'by': w}: b = 2
    match G:\\ case Gear(power=2, name=w): b = 1\\ case Gear(power=a) if C: b = 2"""
