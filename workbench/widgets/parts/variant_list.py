"""Labels the saved variants for a dropdown."""

from contextlib import suppress
from pathlib import Path

from workbench.core.errors import BadInput
from workbench.core.files.shelf import variant_shelf
from workbench.core.files.variants import house_rules_of
from workbench.core.rules import Rules


def variant_labels(rules: Rules) -> dict[Path, str]:
    """Label each of the game's variant files, saying so if it is damaged or needs house rules that `rules` lack."""
    shelf = variant_shelf(rules.game.name)
    names, at_hand = shelf.names(), rules.house_rules.keys()
    labels = {file: names.get(file, f"{file.name} (damaged)") for file in shelf.files()}
    for file in names:
        with suppress(BadInput):  # loading it will give the reason
            if house_rules_of(rules.game.name, file).keys() - at_hand:
                labels[file] += " (needs its house rules)"
    return labels
