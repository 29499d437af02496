"""Turning the diary of many fights into a better tactic, and a tactic into advice."""
