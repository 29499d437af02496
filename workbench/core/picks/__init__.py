"""What a sheet may pick from the tables of the rules, and the requirements that a game declares for that."""
