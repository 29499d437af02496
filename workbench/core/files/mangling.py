"""Undoing what a spreadsheet does when it reads UTF-8 a byte to a letter, so that ë becomes Ã«."""

import codecs
import re

MISTAKEN_FOR = ("cp1252", "cp1250", "cp1251", "mac_roman")


def mistaken_for(start: str) -> str | None:
    """The encoding that a text was wrongly read in, if what became of its byte order mark shows one."""
    start = start[:4].removeprefix('"')
    return next((codec for codec in MISTAKEN_FOR if start.startswith(codecs.BOM_UTF8.decode(codec))), None)


class Restorer:
    """`has_doubts` says whether it met the start of a letter without the rest."""

    def __init__(self, codec: str) -> None:
        self.has_doubts = False
        # A byte that the encoding has no letter for is kept as in Latin-1, or by LibreOffice in the private area.
        self._bytes = {chr(base + byte): byte for byte in range(0x80, 0xA0) for base in (0, 0xF100)}
        self._bytes |= {each: byte for byte in range(0x80, 0x100) if (each := bytes([byte]).decode(codec, "ignore"))}
        firsts = [(0xC2, 0xDF), (0xE0, 0xEF), (0xF0, 0xF4)]
        letters = [self._among(*first) + self._among(0x80, 0xBF) * count for count, first in enumerate(firsts, 1)]
        self._mangled = re.compile("|".join([*letters, self._among(0xC2, 0xF4)]))

    def __call__(self, text: str) -> str:
        """One letter at a time, so that any typed since are left as they are."""
        return self._mangled.sub(self._restored, text).removeprefix("\ufeff")

    def _restored(self, found: re.Match[str]) -> str:
        restored = bytes(self._bytes[each] for each in found[0]).decode(errors="ignore")
        self.has_doubts |= not restored
        return restored or found[0]

    def _among(self, low: int, high: int) -> str:
        return f"[{''.join(letter for letter, byte in self._bytes.items() if low <= byte <= high)}]"
