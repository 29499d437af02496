"""The rule editor's button for what else a change moves."""

import threading

import ipywidgets as w
import pytest

import workbench as wb
from tests.tiny import tiny
from tests.widgets.driving import button, inside, pick, shown
from workbench.analysis.balance.impact.impact import impact
from workbench.widgets.editor import impact_box


@pytest.fixture
def editor(monkeypatch):
    rules = tiny(game='characters=[Character(name="Knight", hp=9), Character(name="Rat", hp=1)]')[0].Rules()
    may_begin = threading.Event()

    def quick(old, new):
        may_begin.wait(10)
        return impact(old, new, fights=20, engine="interpreted")

    monkeypatch.setattr(impact_box, "impact", quick)
    panel = wb.rule_editor(rules, fights=100)
    panel.finish = lambda: (may_begin.set(), panel._impact.wait())
    yield panel
    panel.close()


def edit(editor, die):
    editor._open_rules(editor._rules.replace(die=die))


def test_it_shows_what_moved_opens_a_fight_and_goes_when_the_rules_change(editor):
    button(editor, "What else moves?").click()
    assert "Change a rule first" in editor.error
    edit(editor, "d2")
    button(editor, "What else moves?").click()
    assert button(editor, "What else moves?").disabled
    editor.finish()
    assert "wins move most in Knight v" in shown(editor)
    pick(editor, editor._impact.found.highlights[0].matchup.name)
    assert not editor.error and inside(editor._playing, w.Button)
    edit(editor, "d4")
    assert "wins move most" not in shown(editor)


def test_stop_keeps_what_was_found_and_an_edit_ends_the_search(editor):
    edit(editor, "d2")
    button(editor, "What else moves?").click()
    edit(editor, "d4")
    assert not button(editor, "What else moves?").disabled
    button(editor, "What else moves?").click()
    editor._impact._stop()
    editor.finish()
    assert "It was interrupted." in shown(editor)
