"""Killed processes, torn files, unwritable folders and rival writers."""

import errno
import os
import shutil
import subprocess
import sys
import time

import pytest

import workbench as wb
from tests.scripting import ANN, BEN, BOB, GEORGE, brawl, state
from workbench.games import supers
from workbench.play import recent_fights

ENDLESS = """
import workbench as wb
from workbench.games import matrix
tank = matrix.roster["Brawler"].replace(armor=9)
fight = wb.Fight(matrix.Rules(max_rounds=1000), tank, tank, seed=5, log={log!r})
while True:
    fight.auto()
    print(fight.steps, flush=True)
"""


@pytest.mark.parametrize("pause", [0, 0.013, 0.11])
def test_a_killed_process_loses_no_step_that_it_showed(home, pause):
    with subprocess.Popen([sys.executable, "-c", ENDLESS.format(log="playtest-logs")], stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        time.sleep(pause)
        child.kill()
        shown = int((child.stdout.read().split() or [1])[-1])
    ((file, *_),) = recent_fights(home / "playtest-logs")
    resumed = wb.Fight.resume(file)
    assert resumed.steps >= shown
    unbroken = wb.Fight(resumed.rules, *resumed._journal.lineup.sides, seed=5)
    while unbroken.steps < resumed.steps:
        unbroken.auto()
    assert state(resumed.finish_round()) == state(unbroken.finish_round())


@pytest.mark.slow
def test_a_log_cut_at_every_byte_of_its_last_rows(home):
    fight = brawl(sides=(ANN.replace(name='Zoë "Z", jr'), BEN), log=home / "whole.csv", max_rounds=1).finish()
    whole = fight.path.read_bytes()
    rows = whole.splitlines(keepends=True)
    truth = wb.read_logs(fight.path).rounds.drop(columns="seconds")
    for cut in range(len(whole) - len(b"".join(rows[-2:])), len(whole)):
        (file := home / f"cut-{cut}" / "log.csv").parent.mkdir()
        file.write_bytes(whole[:cut])
        is_torn = not whole[:cut].endswith((b"\n", b",ok"))
        if cut % 7 == 0:
            logs = wb.read_logs(file)
            assert logs.rounds.drop(columns="seconds").values.tolist() == truth.values.tolist()[: len(logs.rounds)]
            assert logs.problems.cause.str.contains("torn").sum() == is_torn
        resumed = wb.Fight.resume(file).finish()
        assert (state(resumed), resumed.path, resumed.warning) == (state(fight), file, "")
        assert file.read_bytes().count(b",mended,") == is_torn
        assert wb.replay(file).verdict == "same"
    assert wb.read_logs(file).rounds.drop(columns="seconds").equals(truth)


@pytest.mark.parametrize("trouble", [errno.EACCES, errno.ENOSPC])
def test_play_goes_on_when_the_log_cannot_be_written(monkeypatch, trouble):
    fight = brawl(2, 1, log="playtest-logs")
    path = fight.path

    def fail(descriptor):
        os.ftruncate(descriptor, os.fstat(descriptor).st_size - 9)  # as a full disk leaves half a row
        raise OSError(trouble, os.strerror(trouble))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        fight.auto()
        fight.finish_round()
        assert os.strerror(trouble) in fight.warning
    fight.auto()
    assert (fight.warning, list(path.parent.iterdir())) == ("", [path])
    assert state(wb.Fight.resume(path)) == state(fight)


def test_the_log_comes_back_when_its_folder_goes(home):
    fight = brawl(2, 1, log="playtest-logs")
    shutil.rmtree(folder := home / "playtest-logs")
    folder.write_text("a file in the way", encoding="utf-8")
    fight.auto()
    assert "cannot be written" in fight.warning
    folder.unlink()
    fight.auto()
    assert state(wb.Fight.resume(fight.path)) == state(fight)


def test_two_tabs_on_one_fight_never_share_a_file():
    first = brawl(2, 1, log="playtest-logs")
    second = wb.Fight.resume(first.path)
    second.answer("hold")
    first.answer("attack")
    second.finish()
    first.finish()
    assert first.path != second.path
    assert "goes on in" in first.warning
    assert [state(wb.Fight.resume(each.path)) for each in (first, second)] == [state(first), state(second)]
    logs = wb.read_logs()
    assert (len(logs.fights), logs.problems.cause.str.contains("disagrees").sum()) == (1, 1)


@pytest.mark.slow
def test_two_processes_on_one_fight_never_interleave(home):
    path = brawl(2, 1, log="playtest-logs", max_rounds=9).path
    script = f"import workbench as wb\nf = wb.Fight.resume({str(path)!r})\nprint(flush=True)\ninput()\n"
    script += "while f.question: f.auto()"
    children = [
        subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        for _ in range(2)
    ]
    for child in children:
        child.stdout.readline()
    for child in children:
        child.stdin.write(b"\n")
        child.stdin.flush()
    assert [child.communicate() and child.returncode for child in children] == [0, 0]
    assert [wb.Fight.resume(file).result for file in path.parent.iterdir()] == ["won", "won"]


def test_an_existing_file_is_never_replaced(home):
    (file := home / "mine.csv").write_text("precious", encoding="utf-8")
    fight = brawl(2, log=file)
    assert (file.read_text(encoding="utf-8"), wb.Fight.resume(fight.path).steps) == ("precious", 1)


def test_recent_fights_are_offered_once_each_finished_or_not(home):
    undone = brawl(log="playtest-logs").finish()
    undone.undo()
    rated = brawl(log="playtest-logs").finish()
    rated.debrief("A", fun=3)
    moved_on = brawl(2, log="playtest-logs")
    wb.Fight.resume(moved_on.path).auto()
    moved_on.finish()
    other = wb.Fight(supers.Rules(), BOB, GEORGE, log="playtest-logs").finish()
    found = {each.file: (each.game, each.is_over) for each in recent_fights(home / "playtest-logs")}
    assert found == {
        undone.path: ("matrix", False),
        rated.path: ("matrix", True),
        moved_on.path: ("matrix", True),
        other.path: ("supers", True),
    }


def test_many_finished_fights_hide_no_unfinished_one(home):
    waiting = brawl(2, log="playtest-logs")
    for _ in range(25):
        brawl(log="playtest-logs").end()
    found = recent_fights(home / "playtest-logs")
    assert ([each.file for each in found if not each.is_over], len(found)) == ([waiting.path], 21)
