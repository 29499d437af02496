"""Manages a user's folder: its starter files, new games and their check, its notebooks, and its servers."""
