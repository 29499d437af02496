"""A user's folder: laying it out, new games and their check, refreshing and exporting notebooks."""
