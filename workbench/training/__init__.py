"""Trains a tactic by reinforcement learning on simulated fights, and summarises it as if-then advice."""
