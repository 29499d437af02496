"""The form that asks the open questions, and an input for each kind of question."""
