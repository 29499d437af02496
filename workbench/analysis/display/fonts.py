"""Finds installed fonts for the letters that a chart's usual font lacks, such as those of a Japanese name."""

from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

NO_FONT = "Boxes stand for letters that no font had where this was drawn. The table of figures has them."


def fit_fonts(figure: Any) -> None:
    """Give every text the fonts that it needs, and say so on the chart if there are none."""
    from matplotlib.text import Text

    texts = figure.findobj(Text)
    letters = frozenset(letter for text in texts for letter in text.get_text() if not letter.isascii())
    families, lacking = _fonts_for(letters)
    for text in texts if families else ():
        text.set_fontfamily([*text.get_fontfamily(), *families])
    if lacking:
        figure.set_figheight(figure.get_figheight() + 0.25)
        figure.supxlabel(NO_FONT, fontsize=8, color="#b3261e")


@lru_cache(maxsize=256)
def _fonts_for(letters: frozenset[str]) -> tuple[list[str], set[int]]:
    from matplotlib import font_manager

    usual = font_manager.findfont(font_manager.FontProperties())
    lacking = {ord(letter) for letter in letters if letter.isprintable()} - _letters_in(usual)
    # Asked of the system, because matplotlib's own list misses every font installed since its first run.
    files = sorted(font_manager.findSystemFonts(), key=lambda file: (len(file), file)) if lacking else []
    families = []
    for file in files:
        if lacking and (found := lacking & _letters_in(file)):
            with suppress(OSError, RuntimeError, NotImplementedError):
                font_manager.fontManager.addfont(file)
                families.append(font_manager.get_font(file).family_name)
                lacking -= found
    return families, lacking


@cache
def _letters_in(file: str) -> frozenset[int]:
    from matplotlib.ft2font import FT2Font

    with suppress(OSError, RuntimeError):
        font = FT2Font(file)
        if font.scalable and "lastresort" not in font.family_name.lower().replace(" ", ""):  # which is all boxes
            return frozenset(font.get_charmap())
    return frozenset()
