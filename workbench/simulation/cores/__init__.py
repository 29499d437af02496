"""Plain Python on every core, or on a cluster: sending the rules, and sharing out the fights."""
