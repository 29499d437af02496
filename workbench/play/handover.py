"""What one part of an adventure passes to the next: the party, the rules and the scene's lasting values."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from workbench.core.code.fingerprint import fingerprint
from workbench.core.errors import BadInput
from workbench.core.lineup import Entrant
from workbench.core.model import plain
from workbench.core.rules import Rules
from workbench.play.stepping.entrant_json import entrant_data, scene_data


@dataclass(frozen=True)
class Handover:
    party: Sequence[Entrant]
    rules: Rules
    scene_values: Mapping[str, Any]

    @property
    def digest(self) -> str:
        """A hash for the next part's log. It changes whenever the game gains a field, so a mismatch proves nothing."""
        party = [entrant_data(each) for each in self.party]
        scene = [scene_data(self.scene_values)] if self.scene_values else []
        return fingerprint(json.dumps([party, plain(self.rules), *scene], sort_keys=True), "h")

    def has_digest(self, digest: str) -> bool:
        with suppress(BadInput):  # An older log carried nothing of the scene's, so it may hold what no log can.
            return digest == self.digest
        return False

    def matches(self, other: "Handover") -> bool:
        """Return whether both have the same values. A lasting value that only one has was added to the game since."""
        names = self.scene_values.keys() & other.scene_values.keys()
        ours, theirs = (scene_data({name: each.scene_values[name] for name in names}) for each in (self, other))
        return (
            plain(self.rules) == plain(other.rules)
            and ours == theirs
            and len(self.party) == len(other.party)
            and all(_shared(a, b) == _shared(b, a) for a, b in zip(self.party, other.party, strict=True))
        )


def _shared(entrant: Entrant, other: Entrant) -> dict[str, Any]:
    data = entrant_data(entrant)
    return {**data, "condition": {name: value for name, value in data["condition"].items() if name in other.condition}}
