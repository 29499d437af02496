"""Runs the analyses over a whole game, and reports what is wrong with it on one page."""
