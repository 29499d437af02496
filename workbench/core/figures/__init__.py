"""What is counted for each fighter in a fight, simulated or logged."""
