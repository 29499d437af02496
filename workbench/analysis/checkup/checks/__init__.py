"""Each module is one check: a function that takes the examination, reports findings, and says what it covered."""
