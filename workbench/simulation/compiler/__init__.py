"""Rule functions as machine code. Only what is known to give Python's own answer is translated; see translation.py."""
