"""How `search_builds` counts points, and what it says when they leave no choice."""

import workbench as wb
from tests.tiny import tiny


def search(**more):
    game, _, orc = tiny(
        sheet='blade: int = level("Blade", steps=(4, 6, 8, 12))', fighter="blade: int = 4", damage="me.blade"
    )
    return wb.search_builds(game.Rules(), orc, hold=["hp"], starts=1, fights=20, engine="interpreted", **more)


def test_a_level_with_steps_costs_a_point_a_step_and_a_lone_build_gets_no_figure():
    found = search(points=2)
    assert [each.blade for each in found.best] == [8]
    assert found.sentence == "The search found only one build, blade 8, so it has nothing to compare it with."
    assert found.table.wins.isna().all() and not found.table.dominant.any()
