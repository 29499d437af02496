"""The fights and adventures that a designer has prepared, by name."""
