"""Turning rules into machine code. Nothing else imports Numba."""
