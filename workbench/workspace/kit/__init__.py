"""Builds the play page as a static site, whose Python runs in the playtester's browser."""
