"""Keeping a fight apart from all but the table: private copies of the code, and checks that nothing leaks in."""
