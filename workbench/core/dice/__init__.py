"""Dice: their notation, their odds, their faces and the seeded stream."""
