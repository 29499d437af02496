"""Works down from a build that has everything, which finds things that are worth nothing apart."""

import math

from workbench.analysis.simulated.builds.breeding import Breeder
from workbench.analysis.simulated.builds.duels import Duels
from workbench.analysis.simulated.builds.space import BuildSpace
from workbench.analysis.simulated.builds.variables import BuildVariable
from workbench.core.sheet import Character


def whittled(sheet: Character, duels: Duels, breeder: Breeder) -> Character | None:
    """Give a build the most of every amount, and keep halving the least missed until it is legal.

    Return None if it never is, or if the rules cannot play a sheet with so much on it.
    """
    space = duels.space
    sheet = _with_everything(space, sheet)
    while not space.is_legal(sheet):
        # A prerequisite may do nothing itself, so it stays for as long as what needs it does.
        needed = {each for dial in space.amounts if dial.of(sheet) for each in space.needed_by(dial)}
        spare = breeder.shuffled([dial for dial in space.amounts if dial not in needed])
        level = duels.score(sheet, {sheet: 1}, is_rough=True)
        halved = {dial: each for dial in spare if (each := _halved(space, sheet, dial))}
        if not halved or math.isinf(level):
            return None
        losses = {
            dial: (level - duels.score(each, {sheet: 1}, is_rough=True))
            / max(1, space.price(sheet) - space.price(each))
            for dial, each in halved.items()
        }
        order = sorted(losses, key=losses.__getitem__)
        # Whatever is not missed goes quickly, and the rest a little at a time.
        unmissed = sum(loss <= 0 for loss in losses.values())
        for dial in order[: max(1, len(order) // 3, min(unmissed, 2 * len(order) // 3))]:
            sheet = sheet if space.is_legal(sheet) else _halved(space, sheet, dial) or sheet
    return breeder.filled(sheet)


def _with_everything(space: BuildSpace, base: Character) -> Character:
    """Raise each amount as high as it could go if it were all that the sheet bought."""
    sheet = base
    for dial in space.amounts:
        if dial.is_number:
            most = dial.of(space.spent_on(space.blank, [dial]))
        else:
            alone = space.turned(base, dial, True)
            most = not alone or bool(space.paid(alone, space.amounts, dial))
        if most > dial.of(sheet):
            sheet = space.discounted(space.turned(sheet, dial, most) or sheet, dial)
    return sheet


def _halved(space: BuildSpace, sheet: Character, dial: BuildVariable) -> Character | None:
    return space.stepped(sheet, dial, -math.ceil(dial.values.index(dial.of(sheet)) / 2))
