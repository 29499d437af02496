"""A table's cell as a designer keeps it: `1/4`, `−1`, a dash for nothing, `1d6 slashing`."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import date, datetime
from fractions import Fraction
from typing import Any, get_args, get_origin

from workbench.core.dice.notation import TYPOGRAPHY
from workbench.core.errors import BadInput, quoted
from workbench.core.fields import REQUIRED, Declared
from workbench.core.files.cells import UNCALCULATED, unguard
from workbench.core.files.dice_cells import MOST_LETTERS, dice_in
from workbench.core.files.dice_fields import map_dice_text
from workbench.core.files.text import about_file
from workbench.core.model import bare_type

TICKS = frozenset("✓✔☑✅√🗸")
CROSSES = frozenset("xX×☒")  # which mark a box, unless ticks do
REFUSALS = frozenset("✗✘✕✖❌❎")
EMPTY_BOXES = frozenset("☐□")
USUAL_DENOMINATORS = (3, 4, 5, 6, 8, 10, 16)
# In a spreadsheet's commoner languages.
FAILED_FORMULA = re.compile(
    r"""(?x) \#[¿¡]?(NAME|NOM|NOMBRE|NOME|NAAM|REF|RIF|BEZUG|VERW|VALUE|VALEUR|VALOR|VALORE|WERT|WAARDE
                   |DIV/0|NUM|ZAHL|NULL|SPILL|CALC|ERROR)[?!]
      | \#(N/A|N/D|NV) | Err:\d{3}"""
)


def is_dashes(cell: str) -> bool:
    return not cell.translate(TYPOGRAPHY).strip("- \t")


def is_blank(field: Declared, cell: str) -> bool:
    """A dash is a blank, except where it is one of the choices or some text is needed."""
    means_itself = cell in field.choices or (field.kind is str and field.default is REQUIRED)
    return not cell or (is_dashes(cell) and not means_itself)


def flag_words(field: Declared, column: Iterable[str]) -> dict[str, str]:
    """What the marks in a column of flags stand for. That takes the whole column: beside ticks, an x means no."""
    if field.kind not in (bool, bool | None):
        return {}
    marks = {cell: cell.strip("\ufe0e\ufe0f") for cell in column}  # without the sign that makes one an emoji
    has_ticks = not TICKS.isdisjoint(marks.values())
    yes, no = (TICKS, CROSSES | REFUSALS | EMPTY_BOXES) if has_ticks else (CROSSES, EMPTY_BOXES)
    words = {cell: "yes" if mark in yes else "no" for cell, mark in marks.items() if mark in yes | no}
    if words and all(is_dashes(cell) or words.get(cell) == "yes" for cell in marks):
        return dict.fromkeys(marks, "no") | words  # only some are marked, so the rest are not, whatever the default
    return words


def check_cell(field: Declared, cell: str) -> None:
    """Refuse what a spreadsheet has put in the place of the designer's value."""
    if cell == UNCALCULATED:
        raise BadInput(f"{field.name} is a formula with no saved result. Open the file in a spreadsheet and save it.")
    if FAILED_FORMULA.fullmatch(cell):
        raise BadInput(
            f"{field.name} is {quoted(cell)}, which a spreadsheet leaves where a formula failed. Type it again,"
            " with an apostrophe first if it starts with +, - or =."
        )


def cell_value(field: Declared, cell: str, doubt: Callable[[str], None]) -> Any:
    check_cell(field, cell)
    text = unguard(cell)
    if re.fullmatch(r"\d{4}-\d\d-\d\d 00:00:00", cell) and bare_type(field.kind) not in (date, datetime):
        why = f"{field.name} is the date {cell[:10]}, which a spreadsheet makes of 1/4 or 2-8"
        if bare_type(field.kind) is not str:
            raise BadInput(f"{why}. Type it again, with an apostrophe first.")
        doubt(why)
    kinds = {field.kind} if get_origin(field.kind) is tuple else {field.kind, *get_args(field.kind)}
    if len(text) <= MOST_LETTERS and str not in kinds and kinds & {int, float}:
        if re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", text) and ("," in text or float not in kinds):
            raise BadInput(f"{field.name} is {quoted(text)}, which may have a mark for thousands. Write it without.")
        if re.fullmatch(r"[-+]?[1-9]\d{0,2}\.\d00", text):
            doubt(f"{quoted(text)} is read as {float(text):g}. If the dot marks thousands, leave it out")
        with about_file(field.name):
            return _number(text, doubt)
    with about_file(field.name):
        return map_dice_text(field.kind, text, lambda each: dice_in(each, doubt))


def _number(text: str, doubt: Callable[[str], None]) -> float | str:
    apart = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)  # or 1½ would become 11/2
    plain = re.sub(r"[¼-¾⅐-⅞]", lambda found: unicodedata.normalize("NFKC", found[0]), apart).translate(TYPOGRAPHY)
    if found := re.fullmatch(r"([-+]?)\s*(?:(\d{1,9})\s+)?(\d{1,9})\s*/\s*([1-9]\d{0,8})", plain):
        fraction = _fraction(text, int(found[3]), int(found[4]), doubt)
        return float(int(found[2] or 0) + fraction) * (-1 if found[1] == "-" else 1)
    if re.fullmatch(r"[-+]?\d+(,\d\d?|([.,]\d+)?[eE][-+]?\d\d?)", plain):
        return float(plain.replace(",", "."))
    return plain if re.fullmatch(r"[-+]?[\d.]+", plain) else text


def _fraction(text: str, top: int, bottom: int, doubt: Callable[[str], None]) -> Fraction:
    """Rulebooks also put a slash between two values, as in a bow's range of 80/320."""
    if math.gcd(top, bottom) > 1 or bottom == 1:
        raise BadInput(
            f"{quoted(text)} looks like two values, not a fraction. Give each a column of its own, or write"
            f" {top / bottom:g} if that is meant."
        )
    if top > bottom or (top > 1 and bottom not in USUAL_DENOMINATORS):
        doubt(f"{quoted(text)} is read as {top / bottom:g}. If it is two values, give each a column of its own")
    return Fraction(top, bottom)
