"""The stepper as a host: its controls for inviting players, and the pages that it draws for them."""
