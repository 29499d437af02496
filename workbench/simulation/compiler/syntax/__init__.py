"""The Python that compiles: a whitelist of syntax nodes, builtins and methods."""
