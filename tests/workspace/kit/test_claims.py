"""Which of other kits' files the player is asked about, and what claiming them does."""

import pytest

from tests.workspace.kit.designer import write
from tests.workspace.kit.shared_host import RELEASED
from workbench.workspace.kit.inside.claims import Claims, ForeignFile

LOG = "playtest-logs/a.csv"


def found(source, data=b"one\n", name=LOG):
    return ForeignFile(name, data, 1, source)


def keys(claims, everything=False):
    return [each["key"] for each in claims.listed(everything)]


def test_a_released_kits_files_wait_for_an_answer_which_can_be_changed(home):
    files = [ForeignFile(each["name"], each["data"].encode(), 1, "unknown") for each in RELEASED["files"]]
    claims = Claims(home, "matrix", files)
    claims.take_own()
    assert not list(home.iterdir())
    unfinished, finished, character = keys(claims)
    claims.answer([finished, character], [unfinished])
    [log] = home.glob("playtest-logs/*")
    assert b"Dodging felt cheap" in log.read_bytes() and not (home / "sent").exists()

    (home / "characters/matrix/zoë.toml").unlink()
    later = Claims(home, "matrix", files)
    assert keys(later) == [] and keys(later, everything=True) == [unfinished] and not later.owns_format_one()
    later.answer([unfinished], [])
    assert later.counts() == {"all": 0, "unasked": 0} and later.owns_format_one()


@pytest.mark.parametrize(
    ("files", "unasked"),
    [
        ([found("similar")], 1),
        ([found("other")], 0),
        ([found("other"), found("unknown")], 0),
        ([found("unknown"), found("other", b"one\ntwo\n")], 0),
        ([found("unknown"), found("similar")], 1),
    ],
)
def test_another_designers_fights_can_be_looked_for_but_are_never_pressed_on_the_player(home, files, unasked):
    assert Claims(home, "matrix", files).counts() == {"all": 1, "unasked": unasked}


@pytest.mark.parametrize(
    ("here", "after"),
    [("one ", ["one two "]), ("one two three ", ["one two three "]), ("one 2 ", ["one 2 ", "one two "])],
)
def test_taking_a_fight_that_is_already_here_loses_no_step_of_either(home, here, after):
    write(LOG, here)
    for _ in range(2):
        Claims(home, "matrix", [found("own", b"one two ")]).take_own()
    assert sorted(file.read_text(encoding="utf-8") for file in home.glob("playtest-logs/*")) == after


def test_only_logs_characters_and_drafts_are_taken(home):
    names = ["games/matrix.py", "playtest-logs/../a.csv", "characters/../a.toml", "sent/a.4", ".drafts/note-1.json"]
    Claims(home, "matrix", [found("own", name=name) for name in names]).take_own()
    assert [file.name for file in home.rglob("*.*") if file.is_file() and file.suffix != ".yes"] == ["note-1.json"]


def test_a_file_that_cannot_be_read_is_listed_by_its_name(home):
    files = [found("unknown", b"\0\1"), found("unknown", b"[[", "characters/matrix/neo.toml")]
    assert [each["words"] for each in Claims(home, "matrix", files).listed(False)] == ["a.csv", "Character: neo"]
