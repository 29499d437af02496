"""The parts that run in the browser, without one."""

import io
import json
import subprocess
import zipfile

import pytest

import workbench as wb
from tests.browser import need
from tests.widgets.driving import button, pick
from tests.workspace.kit import designer
from workbench.cli import main
from workbench.core.dice.faces import faces_for
from workbench.games import matrix
from workbench.play import DrawQuestion, RollQuestion
from workbench.widgets.fight.feedback_forms.feedback_draft import FeedbackDraft
from workbench.widgets.fight.questions.keys import card_keys, dice_keys
from workbench.widgets.parts import debounce
from workbench.widgets.parts.elements import render
from workbench.widgets.play_page import PlayPage
from workbench.workspace.kit.building import recipe_for
from workbench.workspace.kit.inside.browser_storage import BrowserStorage
from workbench.workspace.kit.inside.claims import Claims, ForeignFile
from workbench.workspace.kit.inside.log_export import LogExport


def a_fight():
    fight = wb.Fight(matrix.Rules(), *[matrix.roster["Guard"]] * 2, seed=1, log="playtest-logs")
    fight.auto()
    return fight


def test_a_log_is_unsent_until_the_player_has_all_of_it(home):
    export, fight = LogExport(home, "matrix"), a_fight()
    assert export.counts() == {"all": 1, "unsent": 1}
    export.pack()
    assert export.counts() == {"all": 1, "unsent": 1}  # The browser may have refused the download.
    export.confirm_download()
    assert export.counts() == {"all": 1, "unsent": 0}
    fight.note("fun")
    other = a_fight()
    assert [(each["sent"], "Guard" in each["words"]) for each in export.listed()] == [(False, True)] * 2
    with zipfile.ZipFile(io.BytesIO(export.pack()[1])) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            each.path.name: each.path.read_bytes() for each in (fight, other)
        }
    export.confirm_download()
    assert export.counts() == {"all": 2, "unsent": 0} and len(list((home / "sent").iterdir())) == 2
    export.pack()
    other.note("slow")
    export.confirm_download()
    assert export.counts() == {"all": 2, "unsent": 1}


def test_a_debrief_that_is_typed_after_the_download_is_not_sent(home):
    export, fight = LogExport(home, "matrix"), a_fight()
    export.pack()
    export.confirm_download()
    FeedbackDraft(fight, fight.rules.game).update(text="Too long")
    assert export.counts() == {"all": 1, "unsent": 1}


def test_a_claimed_fight_brings_its_draft_and_no_other(home):
    fights = [a_fight(), a_fight()]
    for fight in fights:
        FeedbackDraft(fight, fight.rules.game).update(text="Too long")
    files = [ForeignFile(name, data, 1, "similar") for name, data in BrowserStorage(home).changes().items()]
    for file in files:
        (home / file.name).unlink()
    Claims(home, "matrix", files).answer([file.key for file in files if fights[0].path.name in file.name], [])
    assert [FeedbackDraft(fight, fight.rules.game).get("text") for fight in fights] == ["Too long", None]


def test_what_storage_refused_is_offered_again_and_outlives_a_restore(home):
    storage, fight = BrowserStorage(home), a_fight()
    name = f"playtest-logs/{fight.path.name}"
    assert storage.changes() == storage.changes() == {name: fight.path.read_bytes()}
    storage.restore({name: (b"out of date", 1), "characters/matrix/neo.toml": (b"neo", 1)})
    assert storage.changes() == {name: fight.path.read_bytes()} and b"out of date" not in fight.path.read_bytes()
    storage.stored()
    (home / "characters/matrix/neo.toml").unlink()
    assert storage.changes() == {"characters/matrix/neo.toml": None}
    storage.forget_storage()
    storage.restore({})
    assert list(storage.changes()) == [name]


def test_two_tabs_on_one_fight_lose_neither_ones_steps(home):
    storage, fight = BrowserStorage(home), a_fight()
    [(name, data)] = storage.changes().items()
    storage.stored()
    (elsewhere := home / "other.csv").write_bytes(data)
    wb.Fight.resume(elsewhere).note("fun", "from the other tab")
    storage.restore({name: (elsewhere.read_bytes(), 1)})
    fight.note("slow", "from this tab")
    assert b"from the other tab" in (home / name).read_bytes()
    assert [(each != name, b"from this tab" in data) for each, data in storage.changes().items()] == [(True, True)]


@pytest.mark.slow
def test_a_prepared_adventure_is_played_resumed_and_checked(monkeypatch, capsys):
    monkeypatch.setattr(debounce, "DOUBLE_CLICK", 0)
    designer.lay_out()
    rules, _, encounters, _ = recipe_for("mine", house_rules="house.py", encounters=["house.py"]).follow()
    [(stepper, _)] = PlayPage(rules, {"tonight": "Too long?"}, encounters)._games.values()
    pick(stepper, "Their tactic, real dice")
    button(stepper, "Set out: Day").click()
    assert stepper.fight.view.headings["tonight"] == "Too long?"
    assert stepper.fight.view.control("Knight 1") == ("tactic", "hand")
    stepper.fight.finish()
    stepper.journey.go_on().auto()
    [(again, _)] = PlayPage(rules, {}, encounters)._games.values()
    button(again, "Resume").click()
    assert again.journey.part == 1 and again.journey.finish().result == "won"
    assert main(["check"]) == 1 and "NEEDS HOUSE RULES" in capsys.readouterr().out
    assert main(["check", "--house-rules", "house.py", "--encounter", "house.py"]) == 0
    assert capsys.readouterr().out.count("SAME") == 4


@pytest.mark.parametrize(
    ("dice", "faces"), [("2dF+1", [3, 3]), ("d20+2d4", [20, 4, 4]), ("d100", []), ("d66", []), ("30d6", [])]
)
def test_each_die_has_a_key_for_each_face_unless_there_are_too_many(dice, faces):
    keys = dice_keys(RollQuestion("Neo", "attack", "Roll", wb.Dice(dice)))
    assert [len(die["faces"]) for die in keys["dice"]] == faces


def test_the_keys_for_cards_do_not_give_away_the_order_of_the_pile():
    assert card_keys(DrawQuestion("Neo", "fate", "Draw", options=("K", "10", "2", "K"))) == {"cards": ["2", "10", "K"]}
    by_rank = ["2♠", "10♠", "J♠", "Q♠", "K♠", "A♠", "red joker"]
    assert card_keys(DrawQuestion("Neo", "fate", "Draw", options=tuple(sorted(by_rank)))) == {"cards": by_rank}


def test_the_keys_know_a_roll_is_whole_just_when_the_engine_does():
    throws = [
        (dice_keys(RollQuestion("Neo", "attack", "Roll", dice))["dice"], faces[1:-1].split())
        for dice in map(wb.Dice, ["4dF", "2d4!", "3d4r1", "2d4ro<3+d6", "2d4r1!"])
        for draw, total in enumerate(list(dice.ways)[:12])
        if (faces := faces_for(dice, total, draw))
    ]
    script = str(render("keys.js")) + (
        f"console.log(JSON.stringify({json.dumps(throws)}.map(([dice, faces]) =>"
        " [faces.slice(0, -1), faces].map((some) => dieAfter(dice, some) === dice.length))))"
    )
    ran = subprocess.run([need("node"), "--input-type=module"], input=script.encode(), capture_output=True, check=True)
    assert json.loads(ran.stdout) == [[False, True]] * len(throws)
    assert sum(len(faces) > len(dice) for dice, faces in throws) > 15
