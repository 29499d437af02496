"""The note bar and the debrief, and the drafts that keep what is typed in them."""
