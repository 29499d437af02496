"""Searches legal character sheets for the strongest build, and for whatever beats it."""
