"""The row of a power, the moments at which it may step in, and the effects that come with the game.

A row of data/powers.csv names its effect, and so the class whose code it runs. A new kind of effect is a subclass.
"""

from typing import Any, ClassVar, Literal, Self

from pydantic import model_validator

from workbench.core import REQUIRED, Dice, Row, entry
from workbench.games.supers.tables import DamageType

Total = Literal["shield", "regeneration", "brawn", "coordination", "reflexes"]
PowerEffect = Literal["attack", "explosion", "healing", Total, "its own"]


class Power(Row):
    effect: PowerEffect = entry("its own", "What it does")
    cost: int = entry(REQUIRED, "Power points a level", 0, 100)
    dice: Dice = entry("0", "Rolled for each level of an attack, explosion or healing")
    damage_type: DamageType = entry("Basic", "What an attack or explosion deals")
    amount: int = entry(0, "What each level of any other effect gives", 0, 100)

    is_attack: ClassVar[bool] = False
    is_healing: ClassVar[bool] = False
    catches_everyone: ClassVar[bool] = False

    # The moments of a power that is not an attack. `me` holds it at `level`, and no weakness has turned it off.

    def gives(self, rules: Any, me: Any, level: int) -> int:
        """What it adds to the total that its `effect` names."""
        return self.amount * level

    def start_turn(self, rules: Any, table: Any, me: Any, level: int) -> None:
        """My turn starts, and I am still standing."""

    def after_wounding(self, rules: Any, table: Any, me: Any, level: int, target: Any, taken: int) -> None:
        """An attack of mine has hurt the target."""

    def when_wounded(self, rules: Any, table: Any, me: Any, level: int, attacker: Any, taken: int) -> None:
        """An attack has hurt me, and may have put me out."""

    # The moments of an attack that is made with this power.

    def damage(self, rules: Any, me: Any, level: int, rolled: int) -> int:
        """What its damage roll comes to."""
        return rolled

    def after_hit(self, rules: Any, table: Any, me: Any, level: int, target: Any) -> None:
        """It has hit, whether or not any damage got through."""

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if self.effect == "its own":
            if self.__class__ is Power:
                raise ValueError(f"{self.name} has no code of its own, so it needs an effect, such as attack.")
        elif self.effect in ("attack", "explosion", "healing"):
            if str(self.dice) == "0":
                raise ValueError(f"{self.name} has the effect {self.effect}, so it needs dice.")
        elif not self.amount:
            raise ValueError(f"{self.name} has the effect {self.effect}, so it needs an amount.")
        return self


class Attack(Power):
    """A ranged attack for {dice} {damage_type} damage a level."""

    effect: Literal["attack"] = entry("attack", "What it does")

    is_attack = True


class Explosion(Power):
    """One attack on every enemy, for half of {dice} {damage_type} damage a level. It is never a critical."""

    effect: Literal["explosion"] = entry("explosion", "What it does")

    is_attack = True
    catches_everyone = True

    def damage(self, rules: Any, me: Any, level: int, rolled: int) -> int:
        return (rolled + 1) // 2 if rules.halving == "up" else rolled // 2


class Healing(Power):
    """As an action, heals {dice} a level and stops the patient's bleeding."""

    effect: Literal["healing"] = entry("healing", "What it does")

    is_healing = True


class Boost(Power):
    """Adds {amount} a level to {effect}."""

    effect: Total = entry(REQUIRED, "The total that it adds to")


def with_code(power: Power) -> Power:
    """The row as one of the class that its effect names, unless it has a class of its own already."""
    if power.__class__ is not Power:
        return power
    kinds: dict[str, type[Power]] = {"attack": Attack, "explosion": Explosion, "healing": Healing}
    return kinds.get(power.effect, Boost)(**dict(power))
