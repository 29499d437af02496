"""Follows each member of a party through a sweep of levels."""
