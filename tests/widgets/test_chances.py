"""The game master's view of each side's chance."""

import threading

import pytest

import workbench as wb
from tests.duel import RULES, Character
from workbench.widgets.parts import chance_bar
from workbench.widgets.parts.chance_bar import ChanceBar
from workbench.widgets.parts.panel import Panel


@pytest.fixture
def fight(monkeypatch):
    monkeypatch.setattr(chance_bar, "FIGHTS", 10)
    monkeypatch.setattr(chance_bar, "QUIET", 0)
    return wb.Fight(RULES, Character(name="<Sure>", hits=6), Character(name="Tough", hits=0), seed=1)


def shown(bar):
    bar.wait()
    return "" if bar.box.layout.display == "none" else bar.box.children[0].value


def test_it_is_off_until_asked_for_follows_the_fight_and_is_only_the_game_masters(fight):
    bar = ChanceBar(Panel())
    bar.refresh(fight.view, True)
    assert not shown(bar)
    bar.switch.click()
    assert shown(bar).index("&lt;Sure&gt;") < shown(bar).index("100%") < shown(bar).index("Tough")
    fight.set("<Sure>", "shaken", 6)
    bar.refresh(fight.view, True)
    assert "Unfinished" in shown(bar)
    bar.refresh(fight.view, False)
    assert not shown(bar) and not bar.box.children[0].value and bar.switch.disabled


def test_without_threads_it_waits_for_a_tap(fight, monkeypatch):
    def refuse(self):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    bar = ChanceBar(Panel())
    bar.refresh(fight.view, True)
    bar.switch.click()
    assert "100%" not in shown(bar) and bar.box.children[1].layout.display is None
    bar.box.children[1].click()
    assert "100%" in shown(bar)
