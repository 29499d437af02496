"""Rates a bestiary in points that a game master can add up."""
