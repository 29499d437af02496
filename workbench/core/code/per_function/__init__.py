"""Analyses of a single function: its text for hashing, what its names stand for, and which of them affect play."""
