"""The machinery of many fights: compiling the rules, running them, and enumerating their outcomes."""
