"""Translates the making of objects, lists, dicts and sets, and what can be done with each."""
