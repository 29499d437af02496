"""One fight, a step at a time: questions, undo, the game master's word, resume and replay."""
