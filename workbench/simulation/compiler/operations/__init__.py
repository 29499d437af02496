"""Emits the instructions for operations on values. Each gives Python's own answer or hands the fight back."""
