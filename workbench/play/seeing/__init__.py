"""Works out what each seat may see of a fight, so that no screen is ever handed a secret."""
