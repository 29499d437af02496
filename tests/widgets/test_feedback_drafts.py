"""A note or debrief that is being typed survives a reload, goes into a download, and counts once."""

import base64
import re

import ipywidgets as w
import pytest

import workbench as wb
from tests.adventuring import BEAR, KNIGHT, RAT, SCOUT, Rules, short_rest
from tests.tiny import tiny
from tests.widgets.driving import box, button, inside, shown
from workbench.core.files.drafts import Draft
from workbench.core.files.folders import shown as shown_path
from workbench.widgets.play_page import PlayPage


def scale(panel, name):
    return inside(inside(panel, css=f"wb-rating-{name}")[0], w.ToggleButtons)[0]


def half_debriefed(**options):
    panel = wb.stepper(Rules(), KNIGHT, BEAR, seed=1, **options)
    inside(panel, css="wb-dice")[0].value = "1"
    button(panel, "Roll for me").click()
    button(panel, "To the end").click()
    scale(panel, "fun").value = 2
    return panel


def reopened():
    panel = wb.stepper(Rules())
    button(panel, "Open").click()
    return panel


def debriefs():
    rows = wb.read_logs().events.query("kind == 'debrief'")
    return list(zip(rows.player.fillna(""), rows.fun, strict=True)) if len(rows) else []


def test_a_reload_keeps_drafts_out_of_the_log_and_puts_them_back_in_their_forms():
    panel = half_debriefed()
    box(panel, "A note").value = "half a tho"
    log = panel.log.read_bytes()
    panel.close()
    assert "unsaved note or debrief" in inside(wb.stepper(Rules()), w.Dropdown)[0].label
    panel = reopened()
    assert (scale(panel, "fun").value, box(panel, "A note").value, panel.log.read_bytes()) == (2, "half a tho", log)
    box(panel, "Player").value = "Kim"
    button(panel, "Save debrief").click()
    assert debriefs() == [("Kim", 2)]
    button(panel, "Fun").click()
    assert "unsaved" not in inside(wb.stepper(Rules()), w.Dropdown)[0].label


@pytest.mark.parametrize("way_out", ["Log", "New fight", "Next fight"])
def test_a_debrief_that_was_logged_half_done_is_replaced_when_it_is_finished(way_out):
    panel = half_debriefed()
    button(panel, way_out).click()
    assert debriefs() == [("", 2)]
    panel.close()
    panel = reopened()
    button(panel, "Debrief").click()
    box(panel, "Player").value, scale(panel, "fun").value = "Kim", 5
    button(panel, "Save debrief").click()
    assert debriefs() == [("Kim", 5)] and "So far: Kim<" in shown(panel)
    scale(panel, "fun").value = 1
    button(panel, "Save debrief").click()
    assert debriefs() == [("Kim", 5), ("", 1)]


def test_the_download_has_the_debrief_and_another_name_does_not_replace_it():
    panel = half_debriefed()
    box(panel, "Player").value = "Kim"
    button(panel, "Log").click()
    assert b",Kim," in base64.b64decode(re.search(r'base64,([^"]*)', shown(panel))[1])
    button(panel, "Debrief").click()
    box(panel, "Player").value, scale(panel, "fun").value = "Lee", 4
    button(panel, "Save debrief").click()
    assert debriefs() == [("Kim", 2), ("Lee", 4)]


def test_the_page_submits_the_drafts_of_fights_and_rests_that_are_not_on_show():
    half_debriefed().close()
    day = wb.Adventure([SCOUT, KNIGHT], RAT, short_rest, BEAR)
    journey = wb.Journey(Rules(), day, seed=1, log="playtest-logs").finish()
    journey.turn_to(1)
    resting = wb.stepper(journey)
    box(resting, "A note").value = "a good rest"
    resting.close()
    page = PlayPage(Rules(), encounters={"Day": day})
    page.submit_drafts()
    page.submit_drafts()
    assert debriefs() == [("", 2)] and journey.fight.path.read_bytes().count(b"a good rest") == 1


def test_a_fight_that_could_not_be_opened_again_logs_its_draft_on_closing(home):
    panel = half_debriefed(log=None)
    panel.close()
    assert [each["fun"] for each in panel.fight.view.feedback] == [2] and not list(home.iterdir())


def test_an_edited_draft_gives_only_what_the_forms_can_hold():
    panel = half_debriefed()
    panel.close()
    Draft("feedback", shown_path(panel.log)).write({"fun": 9, "pace": 3, "text": [], "rule": "gone", "logged": 1})
    panel = reopened()
    assert [scale(panel, name).value for name in ("fun", "pace")] == [None, 3]


def test_a_draft_is_submitted_even_if_its_fight_can_no_longer_be_opened():
    def attack(rules, table, me, target):
        target.health -= table.roll(me, "blow", "d20")

    panel = wb.stepper(Rules().with_rule(attack), KNIGHT, BEAR, seed=1)
    button(panel, "To the end").click()
    button(panel, "Debrief").click()
    scale(panel, "fun").value = 3
    panel.close()
    page = PlayPage(Rules())
    button(page, "Open").click()
    assert "cannot go on here. Its log is kept. (it needs the Python house rules attack" in shown(page)
    page.submit_drafts()
    assert debriefs() == [("", 3)] and wb.read_logs().problems.empty


def test_a_fight_that_a_renamed_field_has_closed_says_what_to_do_and_takes_its_draft():
    game, hero, orc = tiny(sheet='grit: int = level("Grit")')
    panel = wb.stepper(game.Rules(), hero.replace(grit=3), orc, seed=1)
    button(panel, "To the end").click()
    button(panel, "Debrief").click()
    scale(panel, "fun").value = 3
    panel.close()
    (offer,) = inside(wb.stepper(tiny(sheet='vigour: int = level("Vigour")')[0].Rules()), css="wb-offer")
    assert "1 with an unsaved note or debrief" in shown(offer) and inside(offer, w.Dropdown)[0].label.startswith("Hero")
    panel = wb.stepper(wb.load_game("tiny").Rules())
    button(panel, "Open").click()
    assert shown(panel).index("change the game back") < shown(panel).index("grit") < shown(panel).index("Side 1")
    button(panel, "Add it to the log").click()
    assert debriefs() == [("", 3)] and "unsaved" not in shown(panel)
    assert wb.read_logs().fights.result.tolist() == ["won"]
    game = tiny(sheet='grit: int = level("Grit")')[0]
    button(panel := wb.stepper(game.Rules()), "Open").click()
    assert [each["fun"] for each in panel.fight.view.feedback] == [3]


def test_a_note_can_name_the_round_limit_only_if_the_game_declares_it():
    for declared, names in (("", ["die"]), ('max_rounds: int = stated(9, "Limit")', ["die", "max rounds"])):
        game, hero, orc = tiny(rules=declared)
        (bar,) = inside(wb.stepper(game.Rules(), hero, orc), css="wb-notes")
        assert [label for label, _ in inside(bar, w.Dropdown)[0].options[1:]] == names


def test_submitting_a_damaged_logs_draft_says_so_and_keeps_it():
    panel = half_debriefed()
    panel.close()
    panel.log.write_text("not a log", encoding="utf-8")
    page = PlayPage(Rules())
    page.submit_drafts()
    assert "could not be added" in shown(page) and Draft("feedback", shown_path(panel.log)).read()
