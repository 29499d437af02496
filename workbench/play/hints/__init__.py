"""Works out what the screens say to help a player: what each option and roll means, and whose turn is next."""
