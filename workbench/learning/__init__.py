"""The player that learns. It knows tables and fighters, and no game. Only `training/` needs NumPy."""
