"""The parts of the character builder."""
