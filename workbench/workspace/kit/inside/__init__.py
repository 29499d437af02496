"""The Python that runs in the playtester's browser."""
