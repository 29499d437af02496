"""Makes a fight depend only on its table, by playing private copies of the code and checking for hidden state."""
