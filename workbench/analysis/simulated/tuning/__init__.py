"""Searches the values that may vary for those that meet a designer's targets."""
