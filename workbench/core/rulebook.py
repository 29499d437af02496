"""A game's functions as one rules value has them: the stock ones, or private copies that call its house rules."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from workbench.core.code.linking import Linker
from workbench.core.code.watchdog import designers_code
from workbench.core.errors import match
from workbench.core.fighter import Fighter
from workbench.core.game import Game
from workbench.core.rules import Rules
from workbench.core.sheet import USUAL_TACTIC, Character
from workbench.core.views import Budget, Card, Remark


class Rulebook:
    enter: Callable[[Any, Any], Fighter]
    play_round: Callable[[Any, Any], None]
    is_out: Callable[[Any, Any], bool]
    attack: Callable[[Any, Any, Any, Any], None]
    card: Callable[[Any, Any], Card]
    derived: Callable[[Any, Any, Any], Mapping[str, Any]]
    budget: Callable[[Any, Any], Budget | None]
    review: Callable[[Any, Any], Sequence[Remark]]
    join: Callable[[Any, Any, Any], None]
    objection: Callable[[Any, Any, Any, str, Any], str | None]

    def __init__(self, rules: Rules) -> None:
        self.game: Game = rules.game
        linker = Linker(rules._stock, rules._house)
        for hook, function in rules._stock.hooks.items():
            setattr(self, hook, linker.link(function))
        self.tactics = {name: linker.tactic(tactic)() for name, tactic in rules.tactics.items()}

    def fighter(self, rules: Rules, sheet: Character) -> Fighter:
        """A fresh fighter, with gear and tactic looked up by name."""
        with designers_code():
            fighter = self.enter(rules, sheet)
        fighter.name = sheet.name
        is_unnamed = sheet.tactic == USUAL_TACTIC and USUAL_TACTIC not in self.tactics
        fighter.tactic = self.tactics[
            next(iter(self.tactics)) if is_unnamed else match("tactic", sheet.tactic, self.tactics)
        ]
        return fighter

    def remarks(self, rules: Rules, sheet: Character) -> list[Remark]:
        """What is illegal or doubtful about a build."""
        with designers_code():
            budget, remarks = self.budget(rules, sheet), list(self.review(rules, sheet))
        if budget and budget.spent > budget.total:
            over = budget.spent - budget.total
            remarks.insert(0, Remark(f"It costs {budget.spent} {budget.unit}, {over} over the {budget.total} allowed."))
        elif budget and budget.spent < budget.total:
            remarks.append(Remark(f"Still to spend: {budget.total - budget.spent} {budget.unit}.", "hint"))
        return remarks
