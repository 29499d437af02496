"""Questions asked of rules."""
