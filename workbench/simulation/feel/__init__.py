"""Watches simulated fights closely, for what the usual figures do not count: pace, taking part and tension."""
