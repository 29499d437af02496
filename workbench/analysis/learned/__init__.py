"""Questions that take a player who learns: how well a side can do, how, and what each option is worth."""
