"""ipywidgets views. They hold no rules and no state of the fight."""

WIDGET = "application/vnd.jupyter.widget-view+json"
KERNEL = "workbench_kernel"  # in a panel's saved output: the process without which it is only a still
