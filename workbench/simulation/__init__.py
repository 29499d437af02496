"""Plays many fights, in plain Python or compiled, and enumerates exact odds."""
