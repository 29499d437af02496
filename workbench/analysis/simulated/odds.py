"""`odds` gives exact fractions for one attack, or for any dice."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, TypeAlias, overload

import numpy as np
import pandas as pd

from workbench.analysis.display import charts
from workbench.analysis.display.results import Result
from workbench.analysis.estimates import figure
from workbench.analysis.event_values import as_amount, as_flag, as_word
from workbench.analysis.simulated.caveats import code_note, joined, sheets_note
from workbench.analysis.tactic_credits import chosen_by
from workbench.core.code.watchdog import designers_code
from workbench.core.dice.distribution import Dice
from workbench.core.errors import BadInput, match, quoted, unknown
from workbench.core.figures.keys import as_name
from workbench.core.files.text import about_file
from workbench.core.lineup import Entrant, Lineup, Side
from workbench.core.rules import Rules, checked_rules
from workbench.core.story import named
from workbench.core.values import set_checked
from workbench.simulation.exact.enumeration import Chances, EnumeratedTable, Events

Situation: TypeAlias = Mapping[str, Any] | Callable[[Any, Any], object]

COUNTED = {"attack": ("hit", "critical"), "damage": ("taken",)}  # the events that the odds read, and their numbers


@overload
def odds(subject: str | Dice, /) -> "DiceOdds": ...
@overload
def odds(
    subject: Rules,
    attacker: Side | Entrant,
    target: Side | Entrant | None = None,
    /,
    *,
    situation: Situation = ...,
    **choices: str,
) -> "AttackOdds": ...
def odds(
    subject: str | Dice | Rules, attacker: Any = None, target: Any = None, /, *, situation: Any = None, **choices: str
) -> Result:
    """Work out the exact odds of some dice, as `odds("6d10")`, or of one attack, as `odds(rules, attacker, target)`.

    Tactics make the choices, except those given by topic: `odds(rules, bob, george, aim="head")`. Either fighter may
    head a list of their allies. `situation` sets values first, as `{"target.conditions.prone": True, "Rogue.x": 5}`,
    or is a function of the attacker and the target that does.
    """
    if isinstance(subject, str | Dice):
        if attacker or target or choices or situation:
            raise BadInput("The odds of dice take nothing else. For an opposed roll, subtract: '4dF - 4dF'.")
        return DiceOdds(subject if isinstance(subject, Dice) else Dice(subject))
    if isinstance(situation, str):  # a game's own choice of that name
        situation, choices = None, {**choices, "situation": situation}
    return attack_odds(subject, attacker, target, situation or {}, choices)


def attack_odds(
    subject: Rules,
    attacker: Any,
    target: Any,
    situation: Situation,
    choices: dict[str, str],
    most_runs: int | None = None,
) -> "AttackOdds":
    if checked_rules(subject).game.attack is None:
        raise BadInput(
            f"The game {subject.game.name} has no attack to give the odds of. Give Game an attack(rules, table,"
            " attacker, target), or ask for the odds of dice, or simulate."
        )
    is_alone = target is None and subject.game.fewest_sides == 1  # and so their own target
    lineup = Lineup(subject, [attacker] if is_alone else [attacker, target])
    seats = (0, 0 if is_alone else len(lineup.sides[0]))
    _set_up(lineup, seats, situation)
    choices = {topic.replace("_", " "): choice for topic, choice in choices.items()}
    summary = partial(_summary, seats)
    table = EnumeratedTable(lineup.book, lineup.rules, lineup.fighters, summary, choices, lineup.scene, most_runs)
    chances = table.chances(lineup.book.attack, seats)
    for topic in choices.keys() - table.asked:
        raise unknown("choice in this attack called", topic, sorted(table.asked))
    is_silent = not any(told.taken for told in chances) and _does_harm(lineup, seats, choices)
    attacker, target = (lineup.fighters[seat].name for seat in seats)
    result = AttackOdds(
        chances, is_silent, attacker, target, joined(sheets_note(lineup), lineup.stale_note, code_note(lineup))
    )
    result.players = chosen_by(lineup, table.choosers)
    return result


def _set_up(lineup: Lineup, seats: tuple[int, int], situation: Situation) -> None:
    attacker, target = (lineup.fighters[seat] for seat in seats)
    if callable(situation):
        with designers_code():
            situation(attacker, target)
        return
    holders: dict[str, Any] = {
        "attacker": attacker,
        "target": target,
        **({"scene": lineup.scene} if lineup.scene else {}),
    }
    holders |= {fighter.name: fighter for fighter in lineup.fighters}
    for key, value in situation.items():
        who = next((name for name in sorted(holders, key=len, reverse=True) if key.startswith(f"{name}.")), None)
        who = who or match("fighter in this situation called", key.partition(".")[0], holders)
        with about_file(key):
            set_checked(holders[who], key[len(who) + 1 :], value, lineup.book.game)


def _does_harm(lineup: Lineup, seats: tuple[int, int], choices: dict[str, str]) -> bool:
    def harm(events: Events, fighters: list[Any]) -> float:
        return lineup.book.card(lineup.rules, fighters[seats[1]]).harm

    with designers_code():
        before = harm([], lineup.fighters)
    table = EnumeratedTable(lineup.book, lineup.rules, lineup.fighters, harm, choices, lineup.scene)
    return set(table.chances(lineup.book.attack, seats)) != {before}


class DiceOdds(Result):
    def __init__(self, dice: Dice) -> None:
        self.chances = dice.odds
        self.mean = sum(total * chance for total, chance in self.chances.items())
        table = _distribution(self.chances, "total", ways=list(dice.ways.values()), out_of=sum(dice.ways.values()))
        sentence = f"{dice} runs from {dice.low} to {dice.high}, with a mean of {round(dice.mean, 2):g}."
        super().__init__(f"{sentence} It is {dice.words}.", table, self._chart)

    def exactly(self, total: int) -> Fraction:
        return self.chances.get(total, Fraction(0))

    def at_least(self, total: int) -> Fraction:
        return sum((chance for each, chance in self.chances.items() if each >= total), Fraction(0))

    def _chart(self, figure: Any) -> None:
        charts.columns(charts.axes(figure, 2.4)[0], self.table.total, self.table.chance, "Total")


class Told(NamedTuple):
    """Summarises the events of an attack for one way that the dice can fall."""

    hit: bool | None
    critical: bool
    taken: tuple[tuple[str, int], ...]
    unclear: tuple[tuple[str, str], ...]  # names, and what was told that is no flag or number
    has_others: bool  # attacks by someone else, or damage to someone else


class AttackOdds(Result):
    """Fractions of all attacks, misses included. `damage` is in the weapon's unit; see also `damage_by_unit`.

    In a game that tells no `hit`, an attack hits when it tells damage. A figure that cannot be known is NaN.
    """

    def __init__(self, chances: Chances, is_silent: bool, attacker: str, target: str, note: str) -> None:
        all_ways = math.lcm(*(chance.denominator for chance in chances.values()))
        ways = {told: chance.numerator * all_ways // chance.denominator for told, chance in chances.items()}

        def chance_of(test: Callable[[Told], object]) -> Fraction:
            return Fraction(sum(count for told, count in ways.items() if test(told)), all_ways)

        unclear = dict(pair for told in chances for pair in told.unclear)
        tells_hits, tells_damage = (
            bool(chance_of(lambda told: told.hit is not None)),
            chance_of(lambda told: told.taken),
        )
        knows_hits = "hit" not in unclear and (tells_hits or tells_damage)
        knows_damage = "taken" not in unclear and not is_silent
        hit = chance_of(lambda told: told.hit) if tells_hits else tells_damage
        self.hit = hit if knows_hits else math.nan
        self.critical = math.nan if "critical" in unclear else chance_of(lambda told: told.critical)
        self.damage_by_unit: dict[str, dict[int, Fraction]] = {}
        for unit in dict.fromkeys(unit for told in chances for unit, _ in told.taken) or ["damage"]:
            spread: dict[int, int] = defaultdict(int)
            for told, count in ways.items() if knows_damage else ():
                spread[dict(told.taken).get(unit, 0)] += count
            self.damage_by_unit[unit] = {amount: Fraction(spread[amount], all_ways) for amount in sorted(spread)}
        unit, self.damage = next(iter(self.damage_by_unit.items()))
        mean = sum((amount * chance for amount, chance in self.damage.items()), Fraction(0))
        self.mean_damage = mean if knows_damage else math.nan

        critical = f" ({figure(float(self.critical), 'share')} critically)" if self.critical > 0 else ""
        often = "every time" if hit == 1 else f"exactly {hit} of the time, or {figure(float(hit), 'share')}"
        average = f"{float(mean):.2f} {unit} {'a try' if attacker == target else 'an attack'} on average"
        if knows_hits:
            lands = (
                "succeeds" if attacker == target else f"hits {target}" if tells_hits else f"lands an attack on {target}"
            )
            sentence = f"{attacker} {lands} {often}{critical}" + (f", for {average}." if knows_damage else ".")
        elif knows_damage and tells_damage:
            sentence = f"{attacker} deals {target} {average}."
        else:
            sentence = f"{attacker}'s attack on {target} tells no hit and no damage that can be counted."
        notes = [f"Its “{name}” is {value}, which cannot be counted." for name, value in unclear.items()]
        if chance_of(lambda told: told.has_others):
            notes.append(
                f"Attacks by anyone but {attacker}, and whatever is done to anyone but {target}, are left out."
            )
        if not tells_hits and "hit" not in unclear:
            notes.append("The attack tells no hit or miss; table.tell_attack(...) does that.")
        if is_silent and "taken" not in unclear:
            notes.append("It does harm but tells no damage, so how much is unknown; table.tell_damage(...) tells it.")
        parts = [_distribution(spread, "damage", unit=unit) for unit, spread in self.damage_by_unit.items()]
        draw = self._chart if knows_damage else None
        super().__init__(sentence, pd.concat(parts, ignore_index=True), draw, " ".join([*notes, note]).strip())

    def _chart(self, figure: Any) -> None:
        panels = charts.axes(figure, 2.4, [1] * len(self.damage_by_unit))
        for panel, (unit, spread) in zip(panels, self.damage_by_unit.items(), strict=True):
            harmful = {amount: float(chance) for amount, chance in spread.items() if amount}
            title = f"{unit[0].upper()}{unit[1:]} taken ({float(spread.get(0, 0)):.0%} of attacks deal none)"
            charts.columns(panel, list(harmful), list(harmful.values()), title)
            panel.set_xlim(0, max(harmful, default=0) + 2)


def _summary(seats: tuple[int, int], events: Events, fighters: list[Any]) -> Told:
    flags: dict[str, bool] = {}
    taken: dict[str, int] = {}
    unclear = {}
    has_others = False
    bystanders = [each.name for each in fighters if each.seat != seats[1]]
    for event, who, numbers in events:
        if event not in COUNTED:
            continue
        is_by_another = event == "attack" and getattr(who, "seat", seats[0]) != seats[0]
        if is_by_another or as_name(numbers.get("target")) in bystanders:
            has_others = True
            continue
        for name in COUNTED[event]:
            if (told := named(numbers.get(name))) is None:
                continue
            value = as_amount(told) if name == "taken" else as_flag(told)
            if value is None:
                unclear[name] = quoted(told)
            elif name == "taken":
                unit = as_word(named(numbers.get("unit")) or "damage")
                taken[unit] = taken.get(unit, 0) + value
            else:
                flags[name] = flags.get(name, False) or value
    return Told(
        flags.get("hit"), flags.get("critical", False), tuple(taken.items()), tuple(unclear.items()), has_others
    )


def _distribution(chances: dict[int, Fraction], name: str, **more: object) -> pd.DataFrame:
    exactly = list(chances.values())
    chance = np.array(exactly, float)
    at_least = chance[::-1].cumsum()[::-1]
    return pd.DataFrame({name: list(chances), "chance": chance, "exactly": exactly, "at_least": at_least, **more})
