"""Turns a user's file into text, whichever encoding it was saved in."""

import codecs
import math
import re
import warnings

from charset_normalizer import CharsetMatch, from_bytes

from workbench.core.errors import BadInput, NoEffect

ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
STILL_GARBLED = "was once opened in the wrong encoding, and some letters could not be restored"

# A spreadsheet that reads UTF-8 in one of these turns ë into Ã«, and the byte order mark into three letters.
_GARBLED_MARK = re.compile(
    '(?m)(^"?)(' + "|".join(codecs.BOM_UTF8.decode(each) for each in ("cp1252", "cp1250", "cp1251", "mac_roman")) + ")"
)
# LibreOffice moves a byte for which the encoding has no letter into the private area.
_FROM_LIBREOFFICE = {0xF100 + byte: byte for byte in range(0x80, 0xA0)}


def decode(data: bytes, name: str = "A file") -> str:
    """Give the text as it was written, with a warning if it was garbled since and cannot all be repaired."""
    text, is_whole = repaired(as_saved(data))
    if not is_whole:
        warnings.warn(NoEffect(f"{name} {STILL_GARBLED}. Check its accents, or use the original."), stacklevel=2)
    return text


def as_saved(data: bytes) -> str:
    # All of it is decoded. The sample is only for the library's ranking, so it can be short.
    readings = from_bytes(
        data, steps=1, chunk_size=128, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    if not readings:
        raise BadInput("it is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    # The library ranks readings by how like prose they are, which misjudges short tables.
    return str(max(readings, key=_share_of_ascii)).lstrip("\ufeff")


def _share_of_ascii(reading: CharsetMatch) -> float:
    text = str(reading)
    is_misread_utf_16 = "\0" in text[:10]
    return 0 if is_misread_utf_16 else len(text.encode("ascii", "ignore")) / max(1, len(text))


def repaired(text: str) -> tuple[str, bool]:
    """Undo a spreadsheet's misreading of UTF-8, and say whether every letter is certain to be right."""
    mark = None if text.isascii() else _GARBLED_MARK.search(text)
    if not mark:
        return text, True
    cells = re.split(r"([,;\t\r\n])", _GARBLED_MARK.sub(r"\1", text).translate(_FROM_LIBREOFFICE))
    results = [(cell, True) if cell.isascii() else _repaired_cell(mark[2], cell) for cell in cells]
    return "".join(cell for cell, _ in results), all(is_exact for _, is_exact in results)


def _repaired_cell(mark: str, cell: str) -> tuple[str, bool]:
    """Cells are repaired apart, so that a lost byte spoils only one. The mark shows ftfy which encoding it was."""
    import ftfy  # which takes a while to load, and is seldom needed

    fixed, steps = ftfy.fix_encoding_and_explain(mark + cell)
    # Any other steps guess at lost bytes, or repair only the parts that they recognise.
    is_exact = {step.action for step in steps or ()} == {"encode", "decode"} and fixed.startswith("\ufeff")
    return fixed.removeprefix(mark).removeprefix("\ufeff"), is_exact
