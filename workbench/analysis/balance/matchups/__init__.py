"""Chooses and plays a game's telling matchups, for analyses that are given none."""
