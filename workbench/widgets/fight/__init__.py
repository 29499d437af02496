"""The stepper and its parts."""
