"""Detects notation in which some part can have no effect, and suggests what was probably meant."""

from dataclasses import replace

from workbench.core.dice.terms import Comparison, DiceTerm, Pick, Sum, Term, add_up


def idle_part(term: Term) -> str:
    """Return a sentence about a part that has no effect, or an empty string if there is none."""
    if isinstance(term, int):
        return ""
    if isinstance(term, DiceTerm):
        return "" if term.is_old else _in_handful(term)
    if isinstance(term, Pick):
        return next(filter(None, map(idle_part, term.among)), "") or _in_pick(term)
    return idle_part(term.left) or idle_part(term.right)


def about_the_total(dice: object, target: Comparison) -> str:
    number = target.number + (target.sign == ">")
    odds = f', or ask wb.odds("{dice}").at_least({number})' if target.sign in (">", ">=") else ""
    return f"If you mean the total, roll {dice} and compare it with {target.number} in the rule{odds}"


def _in_handful(group: DiceTerm) -> str:
    if group.reroll and len({group.is_rerolled(face) for face in group.faces}) == 1:
        which = "every" if group.is_rerolled(group.faces[0]) else "no"
        return f"it rerolls {which} face. r1 rerolls 1s, and ro<3 rerolls 1s and 2s once."
    if group.depth and group.faces[-1] not in group.standing:
        return "the top face is always rerolled, so it never explodes. Leave out the reroll or the !."
    if abs(group.keep) == group.count > 1:
        whole, more = replace(group, keep=0), replace(group, count=group.count + 1)
        return f"it keeps all {group.count} dice. Did you mean {whole}, or {more}?"
    if group.target:
        always = all(map(group.target.holds, group.standing))
        if always or not any(worth for _, worth in group.die_ways()):
            total = about_the_total(replace(group, target=None), group.target)
            return f"{group.target} counts single dice, and {'every' if always else 'no'} die meets it. {total}."
    return ""


def _in_pick(pick: Pick) -> str:
    first, *others = pick.among
    if not others:
        likely = f"{pick.end}(d8,d6)"
        if isinstance(first, DiceTerm) and first.count > 1:
            likely = str(replace(first, keep=1 if pick.end == "max" else -1))
        return f"{pick.end}() has only one thing to pick from. Did you mean {likely}?"
    for at, part in enumerate(pick.among):
        rest = Pick(pick.end, pick.among[:at] + pick.among[at + 1 :])
        below, above = (part, rest) if pick.end == "max" else (rest, part)
        if all(_bounds(below, up)[1] <= _bounds(above, up)[0] for up in (False, True)):
            left = rest if len(rest.among) > 1 else rest.among[0]
            other = Pick("min" if pick.end == "max" else "max", pick.among)
            return f"{part} never changes what {pick.end}() picks. Did you mean {left}, or {other}?"
    return ""


def _bounds(term: Term, round_up: bool) -> tuple[int, int]:
    if isinstance(term, int):
        return term, term
    if isinstance(term, DiceTerm):
        worths = [worth for _, worth in term.die_ways()]
        return term.kept * min(worths), term.kept * max(worths)
    if isinstance(term, Pick):
        lows, highs = zip(*(_bounds(each, round_up) for each in term.among), strict=True)
        return (max(lows), max(highs)) if term.end == "max" else (min(lows), min(highs))
    lefts, rights = _bounds(term.left, round_up), _bounds(term.right, round_up)
    ends = [add_up(Sum(left, term.sign, right), str, round_up) for left in lefts for right in rights]
    return min(ends), max(ends)
