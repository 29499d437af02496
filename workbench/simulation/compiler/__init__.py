"""Compiles rule functions to machine code, wherever that gives Python's own answer. Start at translation.py.

To "hand a fight back" is to abandon it in compiled code, so that plain Python plays it from the start. A "kind" is the
compiler's type of a value, a "cell" is 64 bits of memory, and a "word" is an interned string.
"""
