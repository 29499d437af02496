"""Analyses of the logs of fights that were played."""
