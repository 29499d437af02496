"""A designer's code as a value: what it reaches, its fingerprint, house rules and the watchdog."""
