"""Changes sheets for the builder and the analyses: adds and removes picks, and raises levels."""
