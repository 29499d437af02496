"""Translates the methods of a table that compiled code has its own forms of."""
