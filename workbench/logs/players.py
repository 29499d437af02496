"""Merges different spellings of a player's name, and anonymises names."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache

import pandas as pd

from workbench.logs.columns import HOST

# Parts of a name that say nothing of who it is, and would be hidden in every other sentence.
COMMON = frozenset(("the", "and", "of", "player", "gm", "dm", "mr", "mrs", "ms", "dr", "de", "la", "le", "van", "von"))
NEVER_NAMES = ("fight", "game", "kind", "topic", "source", "version", "play", "result")
UNSPACED = "\u0e00-\u0eff\u1100-\u11ff\u2e80-\ud7af\uf900-\ufaff"  # scripts that run a name into the next word
LETTER = rf"[^\W_{UNSPACED}]"


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def first_spellings(players: "pd.Series[str]") -> "pd.Series[str]":
    """Replace each name with its first spelling, so that "Sam" and "sam" are one player."""
    firsts: dict[str, str] = {}
    spellings = {name: firsts.setdefault(_key(name), name) for name in players.dropna().unique()}
    return players.map(spellings).astype(players.dtype)


def hider(players: Iterable[str]) -> Callable[[str], str]:
    """Return a function that replaces each name in a text, and each word of one, with Player 1, Player 2 and so on."""
    people = (name for name in players if name != HOST)
    names = {name: f"Player {at}" for at, name in enumerate(people, 1) if name.strip()}
    aliases: dict[str, str] = {}
    spellings = set(names)
    for name, alias in names.items():
        for word in re.findall(r"[^\W\d_]+", unicodedata.normalize("NFC", name)):
            if (len(word) > 1 or re.match(f"[{UNSPACED}]", word)) and _key(word) not in COMMON:
                spellings.add(word)
                aliases[_key(word)] = alias if aliases.get(_key(word), alias) == alias else "A player"
    aliases |= {_key(name): alias for name, alias in names.items()}
    pattern = re.compile("|".join(map(_whole_word, sorted(spellings, key=len, reverse=True))) or "(?!)", re.IGNORECASE)

    @lru_cache(maxsize=65_536)
    def hide(text: str) -> str:
        return pattern.sub(lambda found: aliases.get(_key(found[0]), "A player"), unicodedata.normalize("NFC", text))

    return hide


def hidden_in(table: pd.DataFrame, hide: Callable[[str], str]) -> pd.DataFrame:
    table = table.copy()
    for name, kind in table.dtypes.items():
        if kind in ("str", object) and name not in NEVER_NAMES:
            table[name] = table[name].map(lambda cell: hide(cell) if isinstance(cell, str) else cell).astype(kind)
    return table


def _whole_word(name: str) -> str:
    name = unicodedata.normalize("NFC", name.strip())
    before, after = (not re.match(f"[{UNSPACED}]", letter) for letter in (name[0], name[-1]))
    words = r"\s+".join(map(re.escape, name.split()))
    return (f"(?<!{LETTER})" if before else "") + words + (f"(?!{LETTER})" if after else "")
