"""A lasting value that holds a row with code."""

import pytest

import workbench as wb
from tests.tiny import tiny


@pytest.mark.parametrize("name", ["Keen", "Brutal"])
def test_a_carried_row_keeps_a_house_rules_class(name):
    game, hero, orc = tiny(
        top="class Feat(Row):\n    def more(self): return 0\nclass Brutal(Feat): pass",
        rules="feats: tuple[Feat, ...] = filled((Brutal(name='stance'),), 'Feats')",
        fighter="stance: Feat | None = tracked(None, lasting=True)",
        damage="table.roll(me, 'damage', 'd6') + (me.stance.more() if me.stance else 0)",
        after="if table.round == 2: me.stance = rules.feats[0]",
    )
    house = game.Rules().with_row(type(name, (game.Feat,), {"__module__": __name__, "more": more})(name="stance"))
    first = wb.Fight(house, hero, orc.replace(hp=20), seed=1, log=None).finish()
    second = wb.Fight(house, first.survivors(), orc, seed=1, log="logs").finish()
    assert second.view.round == 1
    assert wb.Fight.resume(second.path, house).story == second.story


def more(self):
    return 10
