"""Plays a learned tactic, in plain Python that knows no game. The `training` package makes such tactics."""
