"""Analyses that train a player: how well a side can do, how it does so, and what each option is worth."""
