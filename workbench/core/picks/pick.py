"""The base class of rows that have a cost, prerequisites and clashes."""

from workbench.core.fields import entry
from workbench.core.model import Row


class Pick(Row):
    """A row with a `cost`, `needs` and `clashes`, such as a feat or a spell."""

    cost: int = entry(1, "What it costs to pick")
    needs: tuple[str, ...] = entry((), "Other picks, or lines of the sheet such as level 3")
    clashes: tuple[str, ...] = entry((), "Picks, or lines of the sheet, that it cannot go with")
