"""The explorer, without a browser."""

from datetime import UTC, datetime

import ipywidgets as w
from traitlets import Bunch

import workbench as wb
from tests.analysis.writing import debrief, note, write_log
from tests.widgets.driving import button, inside, shown
from workbench.analysis.played.report import QUESTIONS


def open_tab(panel, name):
    inside(panel, w.ToggleButtons)[0].value = name
    return shown(panel)


def upload(panel, name, content):
    file = {"name": name, "type": "", "size": len(content), "content": memoryview(content)}
    inside(panel, w.FileUpload)[0].value = (Bunch(file, last_modified=datetime.now(UTC)),)


def test_any_fight_opens_and_every_comment_shows():
    first = write_log(note("An early note", "Sam", "ties"))
    write_log(debrief("Kim", "A late word"), winner=1, rules="draft")
    panel = wb.explorer()
    (fights,) = inside(panel, w.Select)
    assert fights.label.endswith("Test · Ann v Ben · Ben won · 1 comment")
    assert ("A late word" in shown(panel), "An early note" in shown(panel)) == (True, False)
    fights.value = first.fight
    assert "An early note" in shown(panel)
    assert all(each in open_tab(panel, "What players said") for each in ("An early note", "A late word"))
    assert "Newer than “default”" in open_tab(panel, "Versions")


def test_the_folder_is_read_again_and_uploads_stay(home):
    sent = write_log().path
    content = sent.read_bytes()
    sent.unlink()
    panel = wb.explorer()
    assert "over 10 MB" in shown(panel)
    upload(panel, "sent.csv", content)
    assert "1 file arrived, with 1 new fight." in shown(panel)
    write_log()
    button(panel, "Read again").click()
    assert len(panel.logs.fights) == 2
    upload(panel, "photo.csv", b"nonsense")
    assert "0 new fights, and 1 problem" in shown(panel)
    assert "photo.csv" in open_tab(panel, "Files")


def test_a_question_that_fails_says_so_and_the_rest_go_on(monkeypatch):
    write_log(note("Still here"))
    monkeypatch.setitem(QUESTIONS, "Rounds a fight", lambda study: 1 / 0)
    panel = wb.explorer()
    text = open_tab(panel, "Figures")
    assert ("ZeroDivisionError" in text, "Still here" in text) == (True, False)
    assert "Still here" in open_tab(panel, "Fights")
