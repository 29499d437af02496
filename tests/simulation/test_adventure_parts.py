"""What happens between an adventure's parts, and to those who come and go, in plain Python and in compiled code."""

import pytest

import workbench as wb
from tests.tiny import tiny

FIELD = """
import copy, dataclasses, operator
class Field(core.Scene):
    ambush: bool = False
    @staticmethod
    def meeting(fighters): return Field(ambush=fighters[0].hp < 78)
def carefully(fighter):
    try:
        return fighter.hp
    except BaseException:
        return 100
def scene(rules, fighters):
    hero = fighters[0]
    %s
"""
AMBUSH = 'table.roll(me, "damage", "d6") + 50 * table.scene.ambush * me.side'
ENGINES = ("interpreted", "compiled")


def ambushed(body):
    game, hero, orc = tiny(more=FIELD % body, game="scene=scene", damage=AMBUSH)
    return game.Rules(), wb.Adventure(hero.replace(hp=90), orc, orc)


@pytest.mark.parametrize("engine", ENGINES)
def test_each_scene_is_made_once(engine):
    result = wb.simulate(*ambushed("hero.bonus += 1; return Field()"), fights=20, engine=engine)
    assert result.measures["Hero.bonus"] == 1 == result.fight(0).fight.fighters[0].bonus
    assert result.compiled == (engine == "compiled")


def test_a_scene_that_reads_only_what_is_not_carried_still_compiles():
    rules, day = ambushed("return Field(ambush=fighters[-1].hp > 5 and hero.bonus == 0)")
    plain, fast = (wb.simulate(rules, day, fights=100, engine=engine) for engine in ENGINES)
    assert fast.compiled and plain.wins[0] == fast.wins[0] < 1


@pytest.mark.parametrize(
    "body",
    [
        "return Field.meeting(fighters)",
        "return Field(ambush=operator.attrgetter('h' + 'p')(hero) < 78)",
        "return Field(ambush=int('{0.hp}'.format(hero)) < 78)",
        "return Field(ambush=vars(hero)['hp'] < 78)",
        "return Field(ambush=object.__getattribute__(hero, 'hp') < 78)",
        "return Field(ambush=copy.copy(hero).hp < 78)",
        "return Field(ambush=carefully(hero) < 78)",
        "return Field(ambush=hero.left)",
        "hero.hp = 5; return Field()",
    ],
)
@pytest.mark.filterwarnings("ignore:These rules run as plain Python")
def test_a_scene_that_uses_a_carried_value_by_any_route_is_not_made_beforehand(body):
    rules, day = ambushed(body)
    plain, fast = (wb.simulate(rules, day, fights=100, engine=engine) for engine in ENGINES)
    assert not fast.compiled and "`scene` uses" in fast.note
    assert plain.wins[0] == fast.wins[0]


def test_a_scene_may_exist_only_for_a_hurt_party():
    game, hero, orc = tiny(
        more=FIELD % "return Field() if hero.hp < 90 else None",
        game="scene=scene",
        after='me.bonus = int(hasattr(table, "scene"))',
    )
    assert wb.simulate(game.Rules(), wb.Adventure(hero, orc, orc), fights=9).measures["Hero.bonus"] == 1


@pytest.mark.parametrize("engine", ENGINES)
def test_someone_who_falls_and_leaves_in_one_action_was_down(engine):
    game, hero, orc = tiny(after='if foe.hp <= 0: table.leave(foe, "vanished")')
    result = wb.simulate(game.Rules(), hero, [orc, orc], fights=10, engine=engine)
    for fighters in (result.fighters, wb.analyse(result.logs()).figures().fighters):
        assert list(fighters.down) == list(fighters.times_down) == list(fighters.out) == [0, 1, 1]


def test_the_summons_of_two_rests_have_different_names():
    game, hero, orc = tiny(
        more='def camp(rules, table): table.bring_in("Wolf", 0)', game='summons=[Character(name="Wolf")]'
    )
    twice = wb.simulate(game.Rules(), wb.Adventure(hero, game.camp, orc, game.camp), fights=5)
    assert list(twice.fighters.fighter) == ["Hero", "Orc", "Wolf (rest 1)", "Wolf (rest 2)"]
    assert twice.measures["Wolf (rest 2).hp"] == 10
    assert wb.simulate(game.Rules(), wb.Adventure(hero, game.camp, orc), fights=5).measures["Wolf.hp"] == 10
