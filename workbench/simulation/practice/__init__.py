"""Fights for a learner to practise on, with a diary of its decisions: compiled, or in plain Python on all cores."""
