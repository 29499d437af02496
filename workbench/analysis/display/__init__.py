"""Charts, pages and claims."""
