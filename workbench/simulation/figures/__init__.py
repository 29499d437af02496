"""Each fighter's figures and the designer's measures: counting them in one fight, and summing them over many."""
