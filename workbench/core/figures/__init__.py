"""Defines the figures, which are the statistics kept for each fighter in a simulated or logged fight."""
