"""`feel` reports how a matchup plays at a table, beside what the logs say."""
