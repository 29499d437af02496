"""Parses dice notation."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from workbench.core.dice.ineffective_parts import about_the_total, idle_part
from workbench.core.dice.limits import MOST_BRACKETS, MOST_DEPTH, MOST_FACES, MOST_LETTERS, check_size
from workbench.core.dice.terms import D66, FUDGE, Comparison, DiceTerm, Pick, Sum, Term
from workbench.core.errors import BadInput, quoted

USUAL_DEPTH = 3
SIGN = r"(?:[<>=]=|<>|[<>=])"
MODIFIER = re.compile(
    rf"""(?P<explode>!(?P<depth>\d*))
       | \s*(?P<keep>(?P<verb>keep\s*|k|drop\s*(?=[hl])|d(?=[hl]))(?P<end>highest|lowest|h|l)?\s*(?P<many>\d*))
       | \s*(?P<reroll>r(?P<once>o?)\s*(?P<sign>{SIGN}?)\s*(?P<face>-?\d+))""",
    re.VERBOSE | re.ASCII,
)
TOKEN = re.compile(
    rf"""\s*(?:
        (?P<old>old\(\s*)?(?P<count>\d*)\s*d(?P<sides>\d+|f|%)(?P<modifiers>(?:{MODIFIER.pattern})*)
            (?:\s*(?P<compare>{SIGN})\s*(?P<target>-?\d+))?(?(old)\s*(?P<closed>\)?))
      | (?P<number>\d+)
      | (?P<mark>[-+*x/(),]|max|min)
    )""",
    re.VERBOSE | re.ASCII,
)
TYPOGRAPHY = str.maketrans(
    dict.fromkeys("−–—‐‑‒", "-")
    | dict.fromkeys("\u00a0\u2009\u202f", " ")
    | {"＋": "+", "×": "*", "÷": "/", "⁄": "/", "≥": ">=", "≤": "<=", "≠": "<>"}
)


def tidied(text: str) -> str:
    return text.lower().translate(TYPOGRAPHY).strip()


def parse(text: str) -> Term:
    try:
        if len(text) > MOST_LETTERS:
            raise BadInput(f"it is longer than {MOST_LETTERS:,} characters")
        if max(accumulate((letter == "(") - (letter == ")") for letter in text), default=0) > MOST_BRACKETS:
            raise BadInput(f"it nests more than {MOST_BRACKETS} brackets")
        tokens = list(_tokens(tidied(text)))[::-1]
        term = _sum(tokens)
        if tokens:
            raise BadInput(f"a + or - is missing before {tokens[-1]}")
        check_size(term)
    except BadInput as cause:
        raise BadInput(f"{quoted(text)} cannot be rolled: {cause}.") from None
    if fault := idle_part(term):
        raise BadInput(f"{quoted(text)} cannot be rolled: {fault}")
    return term


def _tokens(text: str) -> Iterator[Term | str]:
    at = 0
    while at < len(text):
        found = TOKEN.match(text, at)
        if not found:
            raise BadInput(_not_notation(text[:at], text[at:].strip()))
        at = found.end()
        mark = "*" if found["mark"] == "x" else found["mark"]
        yield _handful(found) if found["sides"] else int(found["number"]) if found["number"] else mark


def _not_notation(read: str, rest: str) -> str:
    if read and (found := re.fullmatch(rf"({SIGN})\s*(\d+)", rest)):
        return f"{rest} counts single dice, so it goes straight after them. " + about_the_total(
            read, _comparison(found[1], found[2])
        )
    if read and rest.startswith("to "):
        return f"it looks like a range. Write the dice that are rolled, or ({read}-{rest[3:]}) to subtract"
    return f"{quoted(rest)} is not dice notation such as 4dF, 2d6+1, d10/2, 4d6kh3 or d6!2"


def _comparison(sign: str, number: str) -> Comparison:
    return Comparison("=" if sign in ("", "==") else sign, int(number))


def _handful(found: re.Match[str]) -> DiceTerm:
    count, is_old = int(found["count"] or 1), bool(found["old"])
    sides = {"f": 3, "%": 100}.get(found["sides"]) or int(found["sides"])
    if count < 1:
        raise BadInput("it needs at least one die")
    if not 1 <= sides <= MOST_FACES:
        raise BadInput(f"a die has from 1 to {MOST_FACES:,} sides, not {sides:,}")
    if found["modifiers"].endswith("!") and found["compare"] == "=":
        raise BadInput(f"!= could mean two things. Write <> for 'is not', or !{USUAL_DEPTH}= to explode and count")
    faces = FUDGE if found["sides"] == "f" else D66 if found["sides"] == "66" and not is_old else range(1, sides + 1)
    group = DiceTerm(count, faces, target=_comparison(found["compare"], found["target"]) if found["compare"] else None)
    modifiers = list(MODIFIER.finditer(found["modifiers"]))
    if len({each.lastgroup for each in modifiers}) < len(modifiers):
        raise BadInput("the same dice take one !, one reroll such as r<3, and one keep or drop")
    for modifier in modifiers:
        group = _modified(group, modifier, is_old)
    if is_old and (group.reroll or not found["closed"]):
        raise BadInput("old(...) holds one kind of dice with no reroll, as in old(3d6!>=5)")
    # old(...) is remembered only where it makes a difference.
    differs = is_old and (idle_part(group) or (group.depth and group.target and not group.counts_totals))
    return replace(group, is_old=True) if differs else group


def _modified(group: DiceTerm, found: re.Match[str], is_old: bool) -> DiceTerm:
    if found["reroll"]:
        return replace(group, reroll=_comparison(found["sign"], found["face"]), rerolls_once=bool(found["once"]))
    if found["explode"]:
        depth = int(found["depth"] or USUAL_DEPTH)
        if depth and len(group.faces) == 1:
            raise BadInput("a die with one side would always explode")
        if depth > MOST_DEPTH:
            raise BadInput(f"a die explodes at most {MOST_DEPTH} times; the number after ! says how often")
        if not (depth or is_old):
            raise BadInput("!0 never explodes, since the number after ! says how often. Leave it out")
        return replace(group, depth=depth)
    many, drops = int(found["many"] or 1), found["verb"].startswith("d")
    if not 1 <= many <= group.count - drops:
        raise BadInput(f"it {'drops' if drops else 'keeps'} {many} of {group.count} dice")
    keep = group.count - many if drops else many
    return replace(group, keep=-keep if (found["end"] or "h").startswith("l") != drops else keep)


def _sum(tokens: list[Term | str]) -> Term:
    if tokens and tokens[-1] == "+":
        tokens.pop()
    term = 0 if tokens and tokens[-1] == "-" else _product(tokens)
    while tokens and tokens[-1] in ("+", "-"):
        sign = str(tokens.pop())
        if tokens and tokens[-1] in ("+", "-"):  # as in f"d8+{bonus}"
            sign = "+" if tokens.pop() == sign else "-"
        term = Sum(term, sign, _product(tokens))
    return term


def _product(tokens: list[Term | str]) -> Term:
    term = _single(tokens)
    while tokens and tokens[-1] in ("*", "/"):
        sign, by = str(tokens.pop()), _single(tokens)
        if sign == "/" and (not isinstance(by, int) or by == 0):
            raise BadInput("it can only be divided by a number above 0")
        if not isinstance(by, int) and not isinstance(term, int):
            raise BadInput("it can only be multiplied by a number")
        term = Sum(term, sign, by)
    return term


def _single(tokens: list[Term | str]) -> Term:
    token = tokens.pop() if tokens else ""
    if not isinstance(token, str):
        return token
    if token not in ("(", "max", "min"):
        raise BadInput("a die or a number is missing")
    if token != "(" and not (tokens and tokens.pop() == "("):
        raise BadInput(f"{token} needs brackets, as in {token}(d8,d6)")
    among = [_sum(tokens)]
    while token != "(" and tokens and tokens[-1] == ",":
        tokens.pop()
        among.append(_sum(tokens))
    if not tokens or tokens.pop() != ")":
        raise BadInput("a bracket is never closed")
    return among[0] if token == "(" else Pick(token, tuple(among))
