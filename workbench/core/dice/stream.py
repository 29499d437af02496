"""Generates random numbers (SplitMix64). Each depends only on the seed, the fight's number and its position."""

import secrets

from workbench.core.errors import whole_number

DRAWS = 1 << 62  # a draw is below this, so that it fits a signed machine word
STEP = 0x9E3779B97F4A7C15
STIR = (0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
WORD = (1 << 64) - 1


def draw_at(key: int, position: int) -> int:
    bits = (key + position * STEP) & WORD
    bits = (bits ^ bits >> 30) * STIR[0] & WORD
    bits = (bits ^ bits >> 27) * STIR[1] & WORD
    return (bits ^ bits >> 31) >> 2


def fight_key(seed: int, number: int) -> int:
    return draw_at(draw_at(seed, 1), number + 1)


def checked_seed(seed: int | None) -> int:
    return secrets.randbits(48) if seed is None else whole_number("seed", seed, 0, (1 << 63) - 1)
