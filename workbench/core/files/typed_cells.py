"""A table's cell as a designer keeps it: `1/4`, `−1`, a dash for nothing, `1d6 slashing`."""

import re
import unicodedata
from contextlib import suppress
from fractions import Fraction
from typing import Any, get_args, get_origin

from workbench.core.dice.distribution import Dice
from workbench.core.dice.notation import TYPOGRAPHY, tidied
from workbench.core.dice.ranges import not_a_range
from workbench.core.errors import BadInput, quoted
from workbench.core.fields import REQUIRED, Declared
from workbench.core.files.cells import unguard
from workbench.core.files.dice_fields import respelt

MOST_LETTERS = 1_000  # in a cell of dice or a number
LAST_WORDS = re.compile(r"(.*[\d)!%f])[\s,;]+([(\[]?[^\W\d_]{2}[^\d+*=<>!]*)")
# Words that would change the roll, and so cannot be passed over. A month is a range that a spreadsheet took for a date.
ARITHMETIC = re.compile(
    r"""(?x)\s-\s*(str|dex|con|int|wis|cha)|\b(plus|minus|times|twice|doubled?|hal(f|ved)|per|each|d[hlf]|k[hl]|dice|keep
      |drop|(explod|reroll|re-roll)\w*|(dis)?adv(antage)?|highest|lowest|best|worst|max(imum)?|min(imum)?
      |jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)\b"""
)


def is_dashes(cell: str) -> bool:
    return not cell.translate(TYPOGRAPHY).strip("- \t")


def is_blank(field: Declared, cell: str) -> bool:
    """A dash is a blank, except where it is one of the choices or some text is needed."""
    means_itself = cell in field.choices or (field.kind is str and field.default is REQUIRED)
    return not cell or (is_dashes(cell) and not means_itself)


def cell_value(field: Declared, cell: str) -> Any:
    text = unguard(cell)
    kinds = {field.kind} if get_origin(field.kind) is tuple else {field.kind, *get_args(field.kind)}
    if len(text) <= MOST_LETTERS and str not in kinds and kinds & {int, float}:
        return _number(text)
    try:
        return respelt(field.kind, text, _dice)
    except BadInput as cause:
        raise BadInput(f"{field.name}: {cause}") from None


def _number(text: str) -> float | str:
    apart = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)  # or 1½ would become 11/2
    plain = re.sub(r"[¼-¾⅐-⅞]", lambda found: unicodedata.normalize("NFKC", found[0]), apart).translate(TYPOGRAPHY)
    if found := re.fullmatch(r"([-+]?)\s*(?:(\d{1,9})\s+)?(\d{1,9})\s*/\s*([1-9]\d{0,8})", plain):
        return float(int(found[2] or 0) + Fraction(int(found[3]), int(found[4]))) * (-1 if found[1] == "-" else 1)
    if re.fullmatch(r"[-+]?\d+(,\d\d?|([.,]\d+)?[eE][-+]?\d\d?)", plain):
        return float(plain.replace(",", "."))
    return plain if re.fullmatch(r"[-+]?[\d.]+", plain) else text


def _dice(text: str) -> str:
    if len(text) <= MOST_LETTERS:
        text = _without_words(text)
    if re.fullmatch(r"\d+([-/]\d+){2}|\d+/\d+", tidied(text)):
        raise BadInput(f"{quoted(text)} looks like a date or a fraction, not dice.")
    return not_a_range(text)


def _without_words(text: str) -> str:
    with suppress(BadInput):
        Dice(text)
        return text
    found = LAST_WORDS.fullmatch(tidied(text))
    if not found:
        return text
    # The longest start that is dice, since "2d20 keep highest fire" has words on both sides of the divide.
    words = found[2].split()
    for at in reversed(range(min(3, len(words)))):
        with suppress(BadInput):
            Dice(head := " ".join([found[1], *words[:at]]))
            if not ARITHMETIC.search(" " + " ".join(words[at:])):
                return head
            break
    else:
        return found[1]
    raise BadInput(f"{quoted(text)} has words that may change the roll. Say it in the dice, or move them to notes.")
