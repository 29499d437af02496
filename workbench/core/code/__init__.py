"""Inspects a designer's code: finds what it reaches, fingerprints it, applies house rules and runs it safely."""
