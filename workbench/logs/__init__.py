"""The CSV log: writing it safely, reading it tolerantly, and turning it into tidy tables."""
