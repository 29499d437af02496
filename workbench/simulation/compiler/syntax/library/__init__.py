"""Translates the parts of Python's standard library that rules use, beyond the commonest builtins."""
