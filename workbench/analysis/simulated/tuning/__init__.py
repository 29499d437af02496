"""Searching what may vary for the values that meet a designer's targets."""
