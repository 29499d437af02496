"""Readers of what earlier releases wrote. The rest of the package calls them only when it meets an older file."""
