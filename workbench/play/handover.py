"""What one part of an adventure passes to the next: the party and the rules."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from workbench.core.code.fingerprint import fingerprint
from workbench.core.lineup import Entrant
from workbench.core.model import plain
from workbench.core.rules import Rules
from workbench.play.stepping.entrant_json import entrant_data


@dataclass(frozen=True)
class Handover:
    party: Sequence[Entrant]
    rules: Rules

    @property
    def digest(self) -> str:
        """A hash for the next part's log. It changes whenever the game gains a field, so a mismatch proves nothing."""
        party = [entrant_data(each) for each in self.party]
        return fingerprint(json.dumps([party, plain(self.rules)], sort_keys=True), "h")

    def matches(self, other: "Handover") -> bool:
        """Return whether both have the same values. A lasting value that only one has was added to the game since."""
        return (
            plain(self.rules) == plain(other.rules)
            and len(self.party) == len(other.party)
            and all(_shared(a, b) == _shared(b, a) for a, b in zip(self.party, other.party, strict=True))
        )


def _shared(entrant: Entrant, other: Entrant) -> dict[str, Any]:
    data = entrant_data(entrant)
    return {**data, "condition": {name: value for name, value in data["condition"].items() if name in other.condition}}
