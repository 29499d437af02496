"""ipywidgets views. They hold no rules and no state of the fight."""
