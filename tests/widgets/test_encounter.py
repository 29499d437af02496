"""The encounter panel, and measures and adventures in the rule editor."""

import re

import ipywidgets as w
from ipywidgets.widgets.widget import _instances

import workbench as wb
from tests.analysis.one_roll import one_roll
from tests.widgets.driving import button, field, inside, pick, shown


def settled(panel):
    panel._live.wait()
    return shown(panel)


def heads(panel, side):
    return inside(inside(panel, css=f"wb-side-{side}")[0], css="wb-heads")


def test_counts_change_the_odds_and_each_fighters_figures():
    rules, hero, anne, goblin = one_roll()
    before = set(_instances)
    panel = wb.encounter(rules, hero.replace(name="<i>Hero"), goblin, fights=300)
    assert ("&lt;i&gt;Hero" in settled(panel), "<i>Hero" in shown(panel)) == (True, False)
    inside(heads(panel, 1)[0], w.Text)[0].value = "5"
    button(heads(panel, 1)[0], "+").click()
    pick(panel, "St. Anne")
    assert panel.sides[1:] == [[goblin] * 6]
    assert panel.sides[0][1] == anne
    same = wb.simulate(rules, *panel.sides, fights=300)
    page = settled(panel)
    assert same.wins[0].text in page
    assert same.wins[0].low < 0.4 < same.wins[0].high
    assert re.search(
        f'St. Anne</b> <small></small></th><td title="{re.escape(same.measures["St. Anne.down"].text)}', page
    )
    assert ("each of 6" in page, "<table>" in panel._repr_mimebundle_()["text/html"]) == (True, True)
    inside(heads(panel, 1)[0], w.Text)[0].value = "1"
    assert re.search(r"▲ [45]\d<", settled(panel))
    button(panel, "See an upset").click()
    assert panel._playing.children[0].fight.winner == 1
    panel.close()
    assert set(_instances) == before


def test_a_bad_count_is_named_and_nothing_is_lost():
    rules, hero, _, goblin = one_roll()
    panel = wb.encounter(rules, hero, goblin, fights=100)
    count = inside(heads(panel, 1)[0], w.Text)[0]
    for typed, why in (("2.5", "The count of Goblin is"), ("0", "Side 2 is empty"), ("200", "at most 200 fighters")):
        count.value = typed
        assert (why in settled(panel), button(panel, "See an upset").disabled) == (True, True)
    count.value = "2"
    assert "each of 2" in settled(panel)
    panel.close()


def test_both_panels_take_an_adventure():
    rules, hero, _, goblin = one_roll()
    day = wb.Adventure(hero, goblin, [goblin] * 2)
    for panel in (wb.encounter(rules, day, fights=100), wb.rule_editor(rules, day, fights=100)):
        button(inside(panel, css="wb-heads")[-1], "+").click()
        assert wb.simulate(rules, wb.Adventure(hero, goblin, [goblin] * 3), fights=100).wins[0].text in settled(panel)
        assert "The party comes through" in shown(panel)
        panel.close()


def hp_left(rules, table):
    return table.fighters[0].hp


def test_the_editor_compares_measures_given_or_picked():
    rules, hero, _, goblin = one_roll()
    panel = wb.rule_editor(rules, hero, goblin, fights=200, measures=[hp_left])
    settled(panel)
    pick(panel, "Hero goes down")
    field(panel, "difficulty").value = "8"
    page, same = (
        settled(panel),
        wb.compare(rules, panel.rules, hero, goblin, measures=[hp_left, "Hero.down"], fights=200),
    )
    assert same.sentence.partition("”")[2].partition("”")[2] in page.replace("&#39;", "'")
    assert same.players in page
    assert all(each.text in page for version in same.simulations for each in version.measures.values())
    button(panel, "HP left  ✕").click()
    assert "HP left" not in settled(panel)
    panel.close()
