"""The panels, made with ipywidgets. They only display things: the rules and a fight's state live elsewhere."""

WIDGET = "application/vnd.jupyter.widget-view+json"
KERNEL = "workbench_kernel"  # a key in a panel's saved output, holding the id of the process that made the panel
