"""Exact odds, by running a rule once for every fall of the dice."""
