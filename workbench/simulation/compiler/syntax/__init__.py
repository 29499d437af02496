"""Translates the Python that compiles, which is a whitelist of syntax nodes, builtins and methods."""
