"""What games keep on a fighter or a scene besides numbers. Their methods are rules, and compile as a game's own do."""
