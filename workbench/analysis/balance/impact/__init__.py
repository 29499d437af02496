"""Finds the fights that a change to the rules moves most."""
