"""A list of entries, and the table that plays it. Nothing here writes a log."""
