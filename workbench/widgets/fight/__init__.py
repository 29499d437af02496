"""The stepper panel, its two screens and their parts."""
