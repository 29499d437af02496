"""`odds`: exact fractions for one attack, or for any dice."""

from collections import defaultdict
from fractions import Fraction
from typing import Any, overload

import pandas as pd

from workbench.analysis.display import charts
from workbench.analysis.display.results import Result
from workbench.analysis.estimates import figure
from workbench.core.dice.distribution import Dice
from workbench.core.errors import BadInput, unknown
from workbench.core.lineup import Entrant, Lineup
from workbench.core.rules import Rules
from workbench.core.sheet import Character
from workbench.simulation.exact.enumeration import Chances, EnumeratedTable, Events


@overload
def odds(subject: str | Dice, /) -> "DiceOdds": ...
@overload
def odds(
    subject: Rules, attacker: Character | Entrant, target: Character | Entrant, /, **choices: str
) -> "AttackOdds": ...
def odds(subject: str | Dice | Rules, attacker: Any = None, target: Any = None, /, **choices: str) -> Result:
    """`odds("6d10")`, or `odds(rules, attacker, target)`, which runs the game's own attack for every fall of the dice.

    Tactics make the choices, except those given by topic: `odds(rules, bob, george, aim="head")`.
    """
    if isinstance(subject, str | Dice):
        if attacker or target or choices:
            raise BadInput("The odds of dice take nothing else. For an opposed roll, subtract: '4dF - 4dF'.")
        return DiceOdds(subject if isinstance(subject, Dice) else Dice(subject))
    lineup = Lineup(subject, [[attacker], [target]])
    choices = {topic.replace("_", " "): choice for topic, choice in choices.items()}
    table = EnumeratedTable(lineup.book, lineup.rules, lineup.fighters, _summary, choices)
    chances = table.chances(lineup.book.attack)
    for topic in choices.keys() - table.asked:
        raise unknown("choice in this attack called", topic, sorted(table.asked))
    return AttackOdds(chances, *(fighter.name for fighter in lineup.fighters))


class DiceOdds(Result):
    def __init__(self, dice: Dice) -> None:
        self.chances = dice.odds
        self.mean = sum(total * chance for total, chance in self.chances.items())
        table = _distribution(self.chances, "total").assign(
            ways=list(dice.ways.values()), out_of=sum(dice.ways.values())
        )
        sentence = f"{dice} runs from {dice.low} to {dice.high}, with a mean of {round(dice.mean, 2):g}."
        super().__init__(sentence, table, self._chart)

    def exactly(self, total: int) -> Fraction:
        return self.chances.get(total, Fraction(0))

    def at_least(self, total: int) -> Fraction:
        return sum((chance for each, chance in self.chances.items() if each >= total), Fraction(0))

    def _chart(self, figure: Any) -> None:
        charts.columns(charts.axes(figure, 2.4)[0], self.table.total, self.table.chance, "Total")


class AttackOdds(Result):
    """Fractions of all attacks, misses included. `damage` is in the weapon's unit; see also `damage_by_unit`."""

    def __init__(self, chances: Chances, attacker: str, target: str) -> None:
        self.hit = sum((chance for (hit, _, _), chance in chances.items() if hit), Fraction(0))
        self.critical = sum((chance for (_, critical, _), chance in chances.items() if critical), Fraction(0))
        self.damage_by_unit: dict[str, dict[int, Fraction]] = {}
        for unit in dict.fromkeys(unit for _, _, taken in chances for unit, _ in taken) or ["damage"]:
            spread: Chances = defaultdict(Fraction)
            for (_, _, taken), chance in chances.items():
                spread[dict(taken).get(unit, 0)] += chance
            self.damage_by_unit[unit] = dict(sorted(spread.items()))
        unit, self.damage = next(iter(self.damage_by_unit.items()))
        self.mean_damage = sum((amount * chance for amount, chance in self.damage.items()), Fraction(0))
        critical = f" ({figure(float(self.critical), 'share')} critically)" if self.critical else ""
        sentence = (
            f"{attacker} hits {target} exactly {self.hit} of the time, or {figure(float(self.hit), 'share')}{critical},"
            f" for {float(self.mean_damage):.2f} {unit} an attack on average."
        )
        parts = [_distribution(spread, "damage").assign(unit=unit) for unit, spread in self.damage_by_unit.items()]
        super().__init__(sentence, pd.concat(parts, ignore_index=True), self._chart)

    def _chart(self, figure: Any) -> None:
        panels = charts.axes(figure, 2.4, [1] * len(self.damage_by_unit))
        for panel, (unit, spread) in zip(panels, self.damage_by_unit.items(), strict=True):
            harmful = {amount: float(chance) for amount, chance in spread.items() if amount}
            title = f"{unit[0].upper()}{unit[1:]} taken ({float(spread.get(0, 0)):.0%} of attacks deal none)"
            charts.columns(panel, list(harmful), list(harmful.values()), title)
            panel.set_xlim(0, max(harmful, default=0) + 2)


def _summary(events: Events, fighters: list[Any]) -> tuple[bool, bool, tuple[tuple[str, int], ...]]:
    hit = critical = False
    taken: dict[str, int] = {}
    for event, numbers in events:
        if event == "attack":
            hit, critical = hit or bool(numbers.get("hit")), critical or bool(numbers.get("critical"))
        elif event == "damage":
            unit = numbers.get("unit", "damage")
            taken[unit] = taken.get(unit, 0) + numbers.get("taken", 0)
    return hit, critical, tuple(taken.items())


def _distribution(chances: dict[int, Fraction], name: str) -> pd.DataFrame:
    table = pd.DataFrame(
        {name: list(chances), "chance": map(float, chances.values()), "exactly": list(chances.values())}
    )
    return table.assign(at_least=table.chance[::-1].cumsum()[::-1])
