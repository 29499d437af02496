"""Turns closely watched fights into measures, which any analysis can ask a tally for."""
