"""The encounter panel."""
