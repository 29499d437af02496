"""Analyses of adventures whose scenes carry values, or whose parts are challenges."""

import workbench as wb
from tests.tiny import tiny

DOOM = (
    "class Field(core.Scene):\n    doom: int = tracked(0, lasting=True)\ndef scene(rules, fighters): return Field()\n"
)
RESTS = "def calm(rules, table): table.scene.doom = 0\ndef dread(rules, table): table.scene.doom = 400\n"


def test_a_logged_scene_is_simulated_from_the_values_that_it_began_with():
    damage = 'table.roll(me, "damage", "d6") + table.scene.doom * me.side'
    game, hero, orc = tiny(more=DOOM + RESTS, game="scene=scene", damage=damage)
    for rest in (game.calm, game.dread):
        wb.Journey(game.Rules(), wb.Adventure(hero, rest, orc), seed=1, log="logs").finish()
    table = wb.analyse(wb.read_logs("logs")).beside_simulation(fights=50).table
    assert sorted(zip(table.wins, table.simulated_wins, strict=True)) == [(0, 0), (1, 1)]


def test_a_challenges_summons_are_not_named_after_a_rest():
    howl = 'def howl(rules, table):\n    table.bring_in("Wolf", 0)\n    return "won"\n'
    game, hero, orc = tiny(more=howl, game='summons=[Character(name="Wolf")]')
    day = wb.Adventure(hero, wb.Challenge(game.howl), wb.Challenge(game.howl), orc)
    names = set(wb.simulate(game.Rules(), day, fights=5).fighters.fighter)
    assert {"Wolf (challenge 1)", "Wolf (challenge 2)"} < names
