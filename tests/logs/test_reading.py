"""Logs as people send them."""

import csv
import io
import random
import re
import subprocess
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench as wb
from tests.browser import need
from tests.examples import FOLDER
from tests.scripting import ANN, brawl, state
from workbench.cli import main
from workbench.core.files.cells import guard, unguard
from workbench.core.files.encodings import decode
from workbench.games import matrix
from workbench.logs import sources
from workbench.logs.columns import COLUMNS, KINDS, read_cell
from workbench.workspace.layout import lay_out

NAMES = [
    "NA",
    "None",
    "007",
    "Zoë",
    'Smith; "Agent"',
    "=1+1",
    "3/4",
    "TRUE",
    "May 5",
    "-2",
    "'quoted",
    "1e5",
    "$5 & $6",
    "@x",
]
TEXT = '+cmd|" /C calc"!A0\nsecond line\t\\n '


@pytest.fixture
def original(home):
    fight = brawl(
        sides=([ANN.replace(name=name) for name in NAMES[:7]], [ANN.replace(name=name) for name in NAMES[7:]]),
        log=home / "sent.csv",
    )
    for dice in ["0000", "+000", "-1"]:
        fight.answer(dice)
    fight._journal.log._began -= 1234.5
    fight.undo()
    fight.modify("007", 1, "=2*3")
    fight.note("fun", TEXT, player="1-2")
    return fight.finish_round()


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def as_text(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def numbers(rows, spell):
    return [[spell(cell) if re.fullmatch(r"-?\d+(\.\d+)?", cell) else cell for cell in row] for row in rows]


def recased(rows):
    shouted = [rows[0].index(name) for name in ("kind", "source", "fight", "game", "end")]
    return [
        [cell.title() for cell in rows[0]],
        *([cell.upper() if at in shouted else cell for at, cell in enumerate(row)] for row in rows[1:]),
    ]


def with_booleans(rows):
    flags = [rows[0].index(name) for name in ("hit", "out")]
    return [
        [{"1": "TRUE", "0": "FALSCH"}.get(cell, cell) if at in flags else cell for at, cell in enumerate(row)]
        for row in rows
    ]


def workbook(rows):
    book = openpyxl.Workbook()
    for row in [["Our evening"], *numbers(rows, float)]:
        book.active.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def zipped(**files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


SAVED = {
    "semicolons and decimal commas": lambda rows: as_text(
        numbers(rows, lambda n: n.replace(".", ",")), delimiter=";"
    ).encode("cp1252"),
    "tabs in UTF-16": lambda rows: as_text(rows, delimiter="\t").encode("utf-16"),
    "a sep line": lambda rows: ("sep=;\r\n" + as_text(rows, delimiter=";")).encode(),
    "a title": lambda rows: as_text([["Tuesday, at Zoë's"], [], *rows]).encode(),
    "the most lines above the header": lambda rows: as_text([["A remark"]] * 50 + rows).encode(),
    "as many in a workbook": lambda rows: workbook([["A remark"]] * 49 + rows),
    "UTF-16 with no mark": lambda rows: as_text(rows).encode("utf-16-be"),
    "old Mac lines, all quoted": lambda rows: as_text(rows, lineterminator="\r", quoting=csv.QUOTE_ALL).encode(),
    "3.0 for 3": lambda rows: as_text(numbers(rows, lambda n: str(float(n)))).encode(),
    "shuffled, with blank rows": lambda rows: as_text(
        [rows[0], [], *random.Random(1).sample(rows[1:], len(rows) - 1), [""] * 9]
    ).encode(),
    "moved and added columns": lambda rows: as_text(
        [["" if at else "My remarks", *row[::-1], ""] for at, row in enumerate(rows)]
    ).encode(),
    "letter case": lambda rows: as_text(recased(rows)).encode(),
    "booleans": lambda rows: as_text(with_booleans(rows)).encode(),
    "a rewritten date": lambda rows: re.sub(r"'\d{4}-[-\d:T+]+", "01/02/26 19:30", as_text(rows)).encode(),
    "pasted twice": lambda rows: as_text(rows[:60] + rows).encode(),
    "a workbook": workbook,
    "a zip": lambda rows: zipped(
        **{"logs/a.csv": as_text(rows), "__MACOSX/._a.csv": "x", "more.zip": zipped(**{"b.xlsx": workbook(rows)})}
    ),
}


def assert_same(path, original):
    logs, truth = wb.read_logs(path), wb.read_logs(original.path)
    assert logs.problems.empty, logs.problems.cause.tolist()
    for table in ("fights", "fighters", "rounds", "events"):
        found, wanted = (
            getattr(each, table).drop(columns=["file", "copies"], errors="ignore") for each in (logs, truth)
        )
        pd.testing.assert_frame_equal(found, wanted)
    assert logs.fighters.fighter.tolist() == NAMES
    assert logs.events.query("kind == 'note'")[["text", "player"]].values.tolist() == [[TEXT, "1-2"]]
    sent = Path(path).read_bytes()
    resumed = wb.Fight.resume(path)
    assert state(resumed) == state(original)
    resumed.finish()
    assert Path(path).read_bytes().startswith(sent)


@pytest.mark.parametrize("way", SAVED)
def test_the_same_result_however_it_was_saved(home, original, way):
    (file := home / "saved.csv").write_bytes(SAVED[way](rows_of(original.path)))
    assert_same(file, original)


@pytest.mark.slow
@pytest.mark.parametrize(
    "filter_options", ["44,34,76", "44,34,76,1,,1031,false,true"], ids=["English", "German, eager for dates"]
)
def test_a_round_trip_through_libreoffice(home, original, filter_options):
    office = [need("soffice"), f"-env:UserInstallation={(home.parent / 'office').as_uri()}", "--headless"]
    subprocess.run([*office, f"--infilter=CSV:{filter_options}", "--convert-to", "xlsx", original.path], check=True)
    subprocess.run(
        [*office, "--convert-to", "csv:Text - txt - csv (StarCalc):59,34,76", "--outdir", "back", "sent.xlsx"],
        check=True,
    )
    cells = [cell for row in openpyxl.load_workbook("sent.xlsx").active.iter_rows() for cell in row]
    assert not [cell.value for cell in cells if cell.data_type in ("f", "d", "b", "e")]
    assert_same(home / "sent.xlsx", original)
    assert_same(home / "back" / "sent.csv", original)


FOREIGN = "Zoë à Åse, “Íñigo” — 侍の名前 Ёж 🎲 à"


@pytest.fixture
def foreign(home):
    fight = brawl(2, 1, sides=(ANN.replace(name="侍の名前 Ёж"), ANN.replace(name="Íñigo")), log=home / "sent.csv")
    fight.note("fun", FOREIGN, player="Ångström")
    return fight.finish_round()


def assert_restored(path, original):
    logs = wb.read_logs(path)
    assert logs.problems.cause.tolist() == []
    pd.testing.assert_frame_equal(logs.events, wb.read_logs(original.path).events)
    assert state(wb.Fight.resume(path)) == state(original)


@pytest.mark.slow
def test_a_log_converted_with_libreoffices_defaults(home, foreign):
    office = [need("soffice"), f"-env:UserInstallation={(home.parent / 'office').as_uri()}", "--headless"]
    subprocess.run([*office, "--convert-to", "xlsx", foreign.path], check=True)
    assert_restored(home / "sent.xlsx", foreign)


@pytest.mark.parametrize("codec", ["latin-1", "cp1252", "cp1250", "mac_roman"])
def test_letters_that_were_read_a_byte_at_a_time_are_restored(home, foreign, codec):
    letters = (bytes([byte]).decode(codec, "ignore") or chr(byte) for byte in foreign.path.read_bytes())
    (file := home / "saved.csv").write_bytes("".join(letters).encode())
    assert_restored(file, foreign)
    assert decode(file.read_bytes()) == decode(foreign.path.read_bytes())


def test_letters_that_cannot_be_restored_are_a_problem(home, foreign):
    foreign.note("slow", "おそい")
    (home / "saved.csv").write_text(foreign.path.read_bytes().decode("cp1252", "ignore"), encoding="utf-8")
    logs = wb.read_logs("saved.csv")
    assert "some letters could not be restored" in logs.problems.cause[0]
    assert "Ångström" in logs.events.player.tolist()


def test_rows_that_disagree_on_their_game_are_a_problem(foreign):
    foreign.path.write_bytes(foreign.path.read_bytes().replace(b",matrix,", b",matrix.,", 1))
    assert "Its game is not 'matrix.'" in wb.read_logs(foreign.path).problems.cause[0]


@given(st.text() | st.sampled_from(NAMES))
def test_any_text_comes_back_and_none_starts_a_formula(text):
    cell = guard(text)
    assert (unguard(cell), read_cell("weapon", cell)) == (text, text or None)
    assert not re.match(r"[-+=@\s\d]", cell)
    assert len(cell.splitlines()) <= 1


def test_plain_pandas_opens_a_log():
    fight = brawl(log="playtest-logs").finish()
    rounds = pd.read_csv(fight.path).query("kind == 'round'")
    assert (len(rounds), rounds.stun.iloc[-2:].tolist()) == (2 * fight.round, [each.stun for each in fight.fighters])


def test_a_fight_sent_again_longer_counts_once(home, original):
    (home / "earlier.csv").write_bytes(original.path.read_bytes())
    original.finish()
    logs = wb.read_logs(home)
    assert logs.fights[["copies", "result", "steps"]].values.tolist() == [[2, "won", original.steps]]
    assert logs.problems.empty


def test_damage_is_reported_by_file_and_row_and_the_rest_is_read(home, original):
    rows = rows_of(original.path)
    at = next(at for at, row in enumerate(rows) if row[rows[0].index("kind")] == "round")
    rows[at][rows[0].index("stun")] = "1,234"
    rows[at + 1][rows[0].index("stun")] = "lots"
    del rows[at + 2]
    (folder := home / "mail").mkdir()
    files = {
        "a.csv": as_text(rows).encode(),
        "empty.csv": b"",
        "future.csv": as_text([rows[0], ["3", *rows[1][1:]]]).encode(),
        "narrow.csv": as_text([row[1:] for row in rows]).encode(),
        "noise.csv": random.Random(1).randbytes(5_000),
        "photo.jpg": b"x",
        "torn.zip": zipped(a="x")[:30],
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    logs = wb.read_logs(folder)
    assert set(logs.problems.file) == set(files)
    assert sorted(logs.problems.query("file == 'a.csv'").row) == [at + 1, at + 2, at + 3]
    assert (len(logs.fights), int(logs.rounds.stun.isna().sum())) == (1, 2)
    with pytest.raises(ValueError, match="rows are missing"):
        wb.Fight.resume(folder / "a.csv")


def test_a_readers_own_column_is_no_obstacle_and_a_deleted_one_is_reported(home, original):
    rows = rows_of(original.path)
    (home / "more.csv").write_text(
        as_text([*row, "3 goblins" if at else "Mine"] for at, row in enumerate(rows)), encoding="utf-8"
    )
    assert state(wb.Fight.resume("more.csv")) == state(original)
    at = rows[0].index("faces")
    (home / "less.csv").write_text(as_text(row[:at] + row[at + 1 :] for row in rows), encoding="utf-8")
    assert wb.read_logs("less.csv").problems.cause.tolist() == ["It lacks the column faces, which is left empty."]


def test_limits(home, original, monkeypatch):
    nested = original.path.read_bytes()
    for depth in range(4):
        nested = zipped(**{"a.zip" if depth else "a.csv": nested})
    (home / "deep.zip").write_bytes(nested)
    assert "nests zips more than 3" in wb.read_logs("deep.zip").problems.cause[0]
    (home / "bomb.zip").write_bytes(zipped(**{"a.csv": "0" * 2_000}))
    monkeypatch.setattr(sources, "MOST_UNPACKED", 1_000)
    monkeypatch.setattr(sources, "MOST_BYTES", 1_000)
    assert wb.read_logs("bomb.zip", "sent.csv").problems.cause.str.contains("limit").tolist() == [True, True]


def test_examples_are_read_only_when_named_even_from_the_notebooks_folder(home, monkeypatch):
    lay_out(home)
    monkeypatch.chdir(home / "notebooks")
    assert wb.read_logs("playtest-logs").fights.empty
    assert brawl(2, log="playtest-logs").path.parent == home / "playtest-logs"
    assert set(wb.read_logs("playtest-logs/examples").fights.play) == {"automatic", "worked example"}


@pytest.mark.parametrize(
    ("inside", "workspace"),
    [("games", ""), ("characters", ""), ("notebooks/old", ""), ("games/mine", "games/mine"), ("other", "other")],
)
def test_a_notebook_in_any_of_the_workspaces_folders_finds_it(home, monkeypatch, inside, workspace):
    (home / "playtest-logs").mkdir()
    (home / inside).mkdir(parents=True)
    monkeypatch.chdir(home / inside)
    assert brawl(2, log="playtest-logs").path.parent == home / workspace / "playtest-logs"


def test_a_log_never_imports_what_it_names(home):
    (home / "trap.py").write_text("raise SystemExit('imported')", encoding="utf-8")
    path = brawl(log="playtest-logs").finish().path
    path.write_bytes(path.read_bytes().replace(b",matrix,", b",trap,"))
    with pytest.raises(ValueError, match="There is no game 'trap'"):
        wb.Fight.resume(path)
    assert "Ann" in wb.report(path).read_text(encoding="utf-8")


@pytest.mark.parametrize("folder", [FOLDER, Path(__file__).parents[1] / "frozen" / "logs"], ids=["examples", "frozen"])
def test_shipped_logs_replay(folder):
    assert main(["check", str(folder)]) == 0


def test_check_shows_the_first_step_that_differs(capsys, monkeypatch):
    brawl(2, 1, "attack", "none", "dodge", 1, 0, log="playtest-logs")
    monkeypatch.setattr(matrix.attacks, "FAIR", 3)
    assert main(["check"]) == 1
    assert (
        "Step 7, round 1: the log has “4 Stun: Ben takes 4”; now “4 Stun, 1 stopped by Physique"
        in capsys.readouterr().out
    )


def test_check_reports_house_rules(capsys):
    def penalty(rules, fighter):
        return 0

    wb.Fight(matrix.Rules().with_rule(penalty), ANN, ANN, log="playtest-logs").finish()
    assert main(["check"]) == 1
    assert "needs the Python house rules penalty" in capsys.readouterr().out


def test_replay_under_other_rules():
    path = brawl(2, 1, "attack", "none", "dodge", 0, 0, log="playtest-logs").path
    assert wb.replay(path, matrix.Rules(points=1)).verdict == "same"
    assert wb.replay(path, matrix.Rules(ties="attacker")).step == 7
    assert "rolls d6-d6" in wb.replay(path, matrix.Rules(dice="d6-d6")).text


def test_the_manual_describes_every_column():
    manual = (Path(__file__).parents[2] / "docs" / "log-format.md").read_text(encoding="utf-8")
    logs = wb.read_logs(FOLDER, Path(__file__).parents[1] / "frozen" / "logs")
    names = {
        *COLUMNS,
        *KINDS,
        *(name for table in (logs.events, logs.rounds, logs.fights, logs.fighters) for name in table),
    }
    assert [name for name in names if f"`{name}`" not in manual] == []


def test_feedback_from_both_copies_of_a_fight_that_was_open_twice_is_kept(home):
    first = wb.Fight(matrix.Rules(), matrix.roster["Guard"], matrix.roster["Rebel"], seed=1, log="twice")
    first.auto()
    first.note("fun", "before they parted")
    second = wb.Fight.resume(first.path)
    second.note("slow", "from the second")
    second.debrief("Ann", fun=4)
    first.note("slow", "from the first")
    first.finish()
    logs = wb.read_logs("twice")
    assert sorted(logs.events.query("kind == 'note'").text) == [
        "before they parted",
        "from the first",
        "from the second",
    ]
    assert list(logs.events.query("kind == 'debrief'").fun) == [4] and list(logs.fights.result) == ["won"]
    assert main(["check", "twice"]) == 0
