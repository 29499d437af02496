"""Describes dice in words, since tools disagree about what `!5` or `x8` means."""

from workbench.core.dice.terms import D66, Comparison, DiceTerm, Pick, Sum, Term

NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
SIGNS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
COMPARED = {
    ">=": "{} or more",
    ">": "over {}",
    "<=": "{} or less",
    "<": "under {}",
    "=": "{}",
    "<>": "anything but {}",
}


def in_words(term: Term, round_up: bool) -> str:
    def part(each: Term, is_bracketed: bool) -> str:
        words = in_words(each, round_up)
        return f"({words})" if is_bracketed or (isinstance(term, Pick) and "," in words) else words

    if isinstance(term, int):
        return str(term)
    if isinstance(term, DiceTerm):
        return _handful(term)
    if isinstance(term, Pick):
        among = [part(each, isinstance(each, Sum | Pick)) for each in term.among]
        end = ("high" if term.end == "max" else "low") + ("er" if len(among) == 2 else "est")
        return f"the {end} of {', '.join(among[:-1])} and {among[-1]}"
    is_loose = isinstance(term.left, Sum) and term.left.sign in "+-" and term.sign in "*/"
    left, right = (
        part(term.left, is_loose or isinstance(term.left, Pick)),
        part(term.right, isinstance(term.right, Sum)),
    )
    if (term.left, term.sign) == (0, "-"):
        return f"minus {right}"
    rounding = f", rounded {'up' if round_up else 'down'}" if term.sign == "/" else ""
    comma = "," if "," in left and left[-1] != ")" else ""
    return f"{left}{comma} {SIGNS[term.sign]} {right}{rounding}"


def _handful(group: DiceTerm) -> str:
    kind = "Fudge" if group.is_fudge else "tens-and-units" if group.faces == D66 else f"{len(group.faces)}-sided"
    many = NUMBERS[group.count - 1] if group.count <= len(NUMBERS) else group.count
    things = ("pair of 6-sided dice", "pairs of 6-sided dice") if group.faces == D66 else ("die", "dice")
    parts = [f"{many} {kind} {things[group.count > 1]}"]
    if group.reroll:
        parts.append(f"rerolling {_faces(group.reroll)} {'once' if group.rerolls_once else 'every time'}")
    if group.depth:
        times = {1: "once", 2: "twice"}.get(group.depth, f"{group.depth} times")
        parts.append(f"exploding on {group.faces[-1]} at most {times}")
    if group.keep:
        end = "highest" if group.keep > 0 else "lowest"
        parts.append(f"keeping the {end} {group.kept}" if group.kept > 1 else f"keeping the {end}")
    if group.target:
        each = "die that adds up to" if group.counts_totals else "roll of" if group.depth else "die that shows"
        parts.append(f"counting each {each} {_faces(group.target)}")
    return ", ".join(parts)


def _faces(comparison: Comparison) -> str:
    return COMPARED[comparison.sign].format(comparison.number)
