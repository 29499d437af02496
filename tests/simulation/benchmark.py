"""The benchmark's part for rows with code: the same fight, in a game with 3 classes of feat and in one with 300."""

import time

import workbench as wb
from tests.tiny import tiny

FEATS = """
class Feat(Row):
    extra: int = entry(1, "A number")
    def damage(self, table, me, dealt): return dealt
    def after_hit(self, table, me, foe): pass
"""
STYLES = [
    """
class Feat{at}(Feat):
    def damage(self, table, me, dealt):
        if dealt < {at} % 5 + 3:
            table.tell("feat {at}", me, "")
            return dealt + self.extra
        return dealt
""",
    """
class Feat{at}(Feat):
    def damage(self, table, me, dealt):
        if table.choose(me, "feat {at}", "use", {{"keep": True, "use": me.hp > {at} % 7}}) == "use":
            return dealt + table.roll(me, "extra", "d4")
        return dealt
""",
    """
class Feat{at}(Feat):
    def after_hit(self, table, me, foe):
        if foe.hp % ({at} % 3 + 2) == 0:
            me.bonus = min(3, me.bonus + self.extra)
""",
]


def many_feats(count):
    """Gives the rules of a game with so many classes of feat, and two fighters who hold the first three."""
    rows = ", ".join(f"Feat{at}(name='feat {at}')" for at in range(count))
    game, hero, orc = tiny(
        top=FEATS + "".join(STYLES[at % len(STYLES)].format(at=at) for at in range(count)),
        rules=f"feats: tuple[Feat, ...] = filled(({rows}), 'Feats')",
        sheet="feats: tuple[str, ...] = entry((), 'Feats', table='feats')",
        fighter="feats: tuple[Feat, ...]",
        enter="feats=tuple(find(rules.feats, name) for name in sheet.feats)",
        before='dealt = table.roll(me, "damage", rules.die) + me.bonus\n'
        "    for feat in me.feats: dealt = feat.damage(table, me, dealt)",
        damage="dealt",
        after="for feat in me.feats: feat.after_hit(table, me, foe)",
    )
    return game.Rules(), *(each.replace(hp=90, feats=("feat 0", "feat 1", "feat 2")) for each in (hero, orc))


def unheld_rows():
    def seconds(matchup, fights):
        began = time.process_time()
        assert wb.simulate(*matchup, fights=fights, engine="compiled", threads=1).compiled
        return time.process_time() - began

    matchups = [many_feats(count) for count in (3, 300)]
    compiles = [seconds(each, 1_000) for each in matchups]
    laps = [[seconds(each, 1_000_000) for each in matchups] for _ in range(5)]
    few, many = map(min, zip(*laps, strict=True))
    print(
        f"With 300 classes of row, a fight takes {many / few:.2f} times as long as with only the 3 that are held."
        f" The first compiles took {compiles[1]:.1f} s and {compiles[0]:.1f} s of processor time"
    )
