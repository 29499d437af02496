"""The rule editor and its parts."""
