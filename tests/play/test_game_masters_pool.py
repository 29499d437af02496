"""The game master's lasting pool in the figures, their spending, and the effects that they hand out."""

import pytest

import workbench as wb
from tests.tiny import tiny
from tests.widgets.driving import box, button, pick

FEAR = "class Room(core.Scene):\n    fear: int = tracked(0, lasting=True)\n    doom: int = tracked(7, lasting=True)"
SPEND = 'table.tell("spend", {}, "", cost={}, on="{}")'


def fearful():
    spend = "; ".join([SPEND.format("me", 1, "blows"), SPEND.format("table.game_master", 9, "dread")])
    scene = "scene=lambda rules, fighters: Room()"
    game, hero, orc = tiny(more=FEAR, game=scene, damage="5", after=f"table.scene.fear += 1; {spend}")
    return game.Rules(), hero, orc


@pytest.mark.parametrize("engine", ["interpreted", pytest.param("compiled", marks=pytest.mark.slow)])
def test_a_lasting_pool_is_a_figure(engine):
    rules, hero, orc = fearful()
    result = wb.simulate(rules, wb.Adventure(hero, orc, orc), fights=300, engine=engine, measures=["Scene.fear"])
    assert result.compiled == (engine == "compiled"), result.note
    assert (result.measures["Scene.fear"], result.measures["Scene.doom"]) == (6, 7)
    figures = result.fighters.set_index("fighter")
    assert figures.fear.dropna().to_dict() == {"Scene": 6} and "Scene" not in figures.hp.dropna()


def test_logs_have_the_pool_and_keep_the_game_masters_points_apart():
    wb.Fight(*fearful(), seed=1, log="logs").finish()
    played = wb.analyse("logs")
    assert played.figures().fighters.set_index("fighter").fear.dropna().to_dict() == {"Scene": 3}
    assert played.spending().table[["on", "share"]].values.tolist() == [["blows", 1]]
    assert "game_master=True" in played.spending().note
    assert played.spending(game_master=True).table[["on", "share"]].values.tolist() == [["dread", 1]]


def test_a_new_effect_gets_a_source_from_the_drawer():
    game, hero, orc = tiny(fighter="effects: Effects = tracked(Effects())")
    fight = wb.Fight(game.Rules(), hero, orc, seed=1, log="logs")
    fight.set("Hero", "effects.blessed", 5, source="Hero")
    panel = wb.stepper(fight)
    button(panel, "Game master").click()
    for label in ("Set a value", "Effects", "From Orc"):
        pick(panel, label)
    box(panel, "Which condition").value, box(panel, "Turns").value = "blessed", "3"
    button(panel, "Apply").click()
    fight.set("Hero", "effects.blessed", 4, source="Hero")
    for each in (fight, wb.Fight.resume(fight.path)):
        assert each.fighter("Hero").effects.parts() == {"blessed (from Hero)": 4, "blessed (from Orc)": 3}
    with pytest.raises(wb.BadInput, match="plain name"):
        fight.set("Hero", "hp", 3, source="Orc")
