"""Questions asked of logs."""
