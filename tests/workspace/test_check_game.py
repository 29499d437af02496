"""`check_game` tries the builder, and makes only sheets that the game allows."""

import pytest

import workbench as wb
from tests.tiny import tiny
from workbench.widgets.builder import Builder
from workbench.widgets.parts.inputs import Inputs


def test_random_sheets_keep_to_a_levels_steps_and_lists_open_in_the_builder():
    sheet = 'sides: int = level("Die", steps=(4, 6, 20))\n    tags: list[str] = entry(["brave"], "Tags")'
    game, *_ = tiny(sheet=sheet)
    assert "open in the builder" in wb.check_game(game, fights=3)


def test_a_mistake_that_only_the_builder_meets_fails_the_check():
    more = "def derived(rules, sheet, me): return {'Harm': Chances(lambda rules, table, me: me.hpp, 'hp')}"
    game, *_ = tiny(more=more, game="derived=derived")
    with pytest.raises(AssertionError, match=r"(?s)builder cannot show .*hpp"):
        wb.check_game(game, fights=1)


def test_a_sheet_that_the_builder_cannot_draw_fails_the_check(monkeypatch):
    monkeypatch.setattr(Inputs, "make", lambda *_: {}["a kind of field"])
    with pytest.raises(AssertionError, match=r"builder cannot show this game's sheet\. KeyError"):
        wb.check_game(tiny()[0], fights=1)


def test_a_sheet_that_the_builder_alters_fails_the_check(monkeypatch):
    game, *_ = tiny()
    monkeypatch.setattr(Builder, "character", property(lambda panel: game.Character(name="Other")))
    with pytest.raises(AssertionError, match="builder changes Unnamed's name"):
        wb.check_game(game, fights=1)


def test_an_attack_with_too_many_outcomes_for_exact_odds_still_passes():
    game, *_ = tiny(damage='table.roll(me, "a", "d100") * table.roll(me, "b", "d100")')
    assert "tiny passed" in wb.check_game(game, fights=1)
