"""Analyses that simulate fights or work out exact odds."""
