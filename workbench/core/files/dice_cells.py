"""Dice as a rulebook prints them in a table: `1d6 slashing`, `1d8 B`, `2-8 (2d4)`, `7 (2d6)`."""

import math
import re
from collections.abc import Callable
from contextlib import suppress

from workbench.core.dice.distribution import Dice
from workbench.core.dice.notation import tidied
from workbench.core.dice.ranges import not_a_range
from workbench.core.errors import BadInput, quoted

MOST_LETTERS = 1_000  # in a cell of dice or a number
LAST_WORDS = re.compile(r"(.*[\d)!%f])(?:[\s,;]+|(?=[bps]$))([(\[]?[^\W\d_][^\d+*=<>!]*)")
REMARK_LAST = re.compile(r"(?P<before>.+?)\s*[(\[](?P<remark>[^()\[\]]*[^\W\d_][^()\[\]]*)[)\]]")
SUMMARY = r"(?P<low>\d{1,5})(?:\s*(?:-|to)\s*(?P<high>\d{1,5}))?"
SUMMARY_FIRST = re.compile(rf"{SUMMARY}\s*\((?P<dice>.*d[\df%].*?)\)(?P<words>[^\d()]*|\s*\(\D*\))")
SUMMARY_LAST = re.compile(rf"(?P<dice>.*d[\df%].*?)\s*\({SUMMARY}\)(?P<words>\D*)")

# Only these are dropped in silence, since no list of the words that change a roll could be complete.
HARMLESS = re.compile(
    r"""(?x) damage|dmg|healing|hp|hits?|points?|wounds?|of|or|and|[bps]|cr|cut|imp|pi
      |bludgeon(ing)?|pierc(e|ing)|slash(ing)?|blunt|crush(ing)?|cutting|impaling|bashing|impact|edged|ballistic
      |acid|cold|fire|force|lightning|necrotic|poison|psychic|radiant|thunder|sonic|electric(al|ity)?|shock|heat|frost
      |ice|burn(ing)?|bleed(ing)?|toxic|corrosive|radiation|energy|kinetic|laser|plasma|physical|mental|magic(al)?
      |holy|unholy|arcane|spirit|void|stun|fear|stress|fatigue|subdual|(non-?)?lethal|aggravated|normal|killing
      |bite|claws?|sting|slam|gore|melee|ranged|\d+(mm|ga|cal)"""
)
# A month is a range that a spreadsheet took for a date, and a lone letter is some other tool's notation.
CHANGES_THE_ROLL = re.compile(
    r"""(?x) plus|minus|times|twice|thrice|(doubl|tripl|quadrupl|squar|cub)ed?|hal(f|ved)|per|each|d[hlf]|k[hl]|dice|die
      |keep|drop|(explod|reroll|re-roll)\w*|(dis)?adv(antage)?|highest|lowest|best|worst|max(imum)?|min(imum)?
      |ace[sd]?|acing|open(-ended)?|wild|mod(ifier)?s?|bonus|penalty|levels?|lvl|ranks?
      |str(ength)?|dex(terity)?|con(stitution)?|int(elligence)?|wis(dom)?|cha(risma)?
      |jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec|[a-z]
      |\d*d[\df]\w*|\d+x|x\d+|[+*=<>!]"""
)


def dice_in(cell: str, doubt: Callable[[str], None]) -> str:
    """The notation alone. `doubt` is told of words that were dropped without being understood."""
    dice = cell
    if re.search(r"\s[kK]$", cell):
        raise BadInput(
            f"{quoted(cell)} ends in a letter that could mean keep or a type of damage. Write kh1, or drop it."
        )
    if len(cell) <= MOST_LETTERS and not _is_dice(cell):
        summary = SUMMARY_FIRST.fullmatch(tidied(cell)) or SUMMARY_LAST.fullmatch(tidied(cell))
        dice, rest = _divided(f"{summary['dice']} {summary['words']}" if summary else cell)
        words = [word for word in re.findall(r"\w+(?:-\w+)*|[^\w\s,;.()\[\]/&-]", rest) if not HARMLESS.fullmatch(word)]
        if any(CHANGES_THE_ROLL.fullmatch(part) for word in words for part in (word, *word.split("-"))):
            raise BadInput(
                f"{quoted(cell)} has words that may change the roll. Say it in the dice, or move them to notes."
            )
        if summary:
            _check_summary(cell, Dice(dice), summary)
        if words:
            doubt(f"{quoted(cell)} is read as {dice}. If the words change the roll, say so in the dice")
    if re.fullmatch(r"\d+([-/]\d+){2}|\d+/\d+", tidied(dice)):
        raise BadInput(f"{quoted(dice)} looks like a date or a fraction, not dice.")
    return not_a_range(dice)


def _is_dice(text: str) -> bool:
    with suppress(BadInput):
        Dice(text)
        return True
    return False


def _divided(text: str) -> tuple[str, str]:
    """Split a cell into its dice and the words after them. Only words in brackets may hold digits, as `(9mm)` does."""
    if bracketed := REMARK_LAST.fullmatch(tidied(text)):
        before = bracketed["before"]
        dice, rest = (before, "") if _is_dice(before) else _before_words(before)
        if _is_dice(dice):
            return dice, f"{rest} {bracketed['remark']}"
    return _before_words(text)


def _before_words(text: str) -> tuple[str, str]:
    found = LAST_WORDS.fullmatch(tidied(text))
    if not found:
        return text.strip(), ""
    # The longest start that is dice, since "2d20 keep highest fire" has words on both sides of the divide.
    words = found[2].split()
    for at in reversed(range(min(3, len(words) + 1))):
        if _is_dice(head := " ".join([found[1], *words[:at]])):
            return head, " ".join(words[at:])
    return found[1], ""  # not dice, which the row will say


def _check_summary(cell: str, dice: Dice, summary: re.Match[str]) -> None:
    if summary["high"]:
        agrees, truth = (int(summary["low"]), int(summary["high"])) == (dice.low, dice.high), "runs from {0} to {1}"
    else:
        agrees, truth = int(summary["low"]) in (math.floor(dice.mean), math.ceil(dice.mean)), "has a mean of {2:.4g}"
    if not agrees:
        truth = truth.format(dice.low, dice.high, float(dice.mean))
        raise BadInput(f"{quoted(cell)} disagrees with itself: {dice} {truth}. Write only the dice that are rolled.")
