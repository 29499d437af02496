"""Counts each fighter's figures and the designer's measures in one fight, and sums them over many."""
