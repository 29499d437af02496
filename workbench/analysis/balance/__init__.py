"""Analyses that balance a whole list: its picks, its foes, and what a change to the rules moves."""
