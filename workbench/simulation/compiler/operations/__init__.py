"""What can be done to values, each as instructions that give Python's own answer or hand the fight back."""
