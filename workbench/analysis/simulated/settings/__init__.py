"""Reads and writes the things that `vary=` can name in a matchup."""
