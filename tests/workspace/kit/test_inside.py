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
from workbench.play import Question
from workbench.widgets.fight.keys import keys_for
from workbench.widgets.parts import pacing
from workbench.widgets.play_page import PlayPage
from workbench.workspace.kit.building import recipe_for
from workbench.workspace.kit.inside.belongings import Belongings
from workbench.workspace.kit.inside.outbox import Outbox
from workbench.workspace.kit.website import PAGE


def a_fight():
    fight = wb.Fight(matrix.Rules(), *[matrix.roster["Guard"]] * 2, seed=1, log="playtest-logs")
    fight.auto()
    return fight


def test_a_log_is_unsent_until_all_of_it_has_been_packed(home):
    outbox, fight = Outbox(home, "matrix"), a_fight()
    assert outbox.counts() == {"all": 1, "unsent": 1}
    outbox.pack()
    assert outbox.counts() == {"all": 1, "unsent": 0}
    fight.note("fun")
    other = a_fight()
    assert [(each["sent"], "Guard" in each["words"]) for each in outbox.listed()] == [(False, True)] * 2
    with zipfile.ZipFile(io.BytesIO(outbox.pack()[1])) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            each.path.name: each.path.read_bytes() for each in (fight, other)
        }
    assert outbox.counts() == {"all": 2, "unsent": 0} and len(list((home / "sent").iterdir())) == 2


def test_what_storage_refused_is_offered_again_and_outlives_a_restore(home):
    belongings, fight = Belongings(home), a_fight()
    name = f"playtest-logs/{fight.path.name}"
    assert belongings.changes() == belongings.changes() == {name: fight.path.read_bytes()}
    belongings.restore({name: (b"out of date", 1), "characters/matrix/neo.toml": (b"neo", 1)})
    assert belongings.changes() == {name: fight.path.read_bytes()} and b"out of date" not in fight.path.read_bytes()
    belongings.stored()
    (home / "characters/matrix/neo.toml").unlink()
    assert belongings.changes() == {"characters/matrix/neo.toml": None}
    belongings.forget_storage()
    belongings.restore({})
    assert list(belongings.changes()) == [name]


def test_two_tabs_on_one_fight_lose_neither_ones_steps(home):
    belongings, fight = Belongings(home), a_fight()
    [(name, data)] = belongings.changes().items()
    belongings.stored()
    (elsewhere := home / "other.csv").write_bytes(data)
    wb.Fight.resume(elsewhere).note("fun", "from the other tab")
    belongings.restore({name: (elsewhere.read_bytes(), 1)})
    fight.note("slow", "from this tab")
    assert b"from the other tab" in (home / name).read_bytes()
    assert [(each != name, b"from this tab" in data) for each, data in belongings.changes().items()] == [(True, True)]


def test_a_prepared_adventure_is_played_resumed_and_checked(monkeypatch, capsys):
    monkeypatch.setattr(pacing, "DOUBLE_CLICK", 0)
    designer.lay_out()
    rules, _, encounters = recipe_for("mine", house_rules="house.py", encounters=["house.py"]).follow()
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
    keys = keys_for(Question("roll", "Neo", "attack", "Roll", wb.Dice(dice)))
    assert [len(die["faces"]) for die in keys["dice"]] == faces


def test_the_keys_for_cards_do_not_give_away_the_order_of_the_pile():
    assert keys_for(Question("draw", "Neo", "fate", "Draw", options=("K", "10", "2", "K"))) == {
        "cards": ["2", "10", "K"]
    }


def test_the_keys_know_a_roll_is_whole_just_when_the_engine_does():
    throws = [
        (keys_for(Question("roll", "Neo", "attack", "Roll", dice))["dice"], faces[1:-1].split())
        for dice in map(wb.Dice, ["4dF", "2d4!", "3d4r1", "2d4ro<3+d6", "2d4r1!"])
        for draw, total in enumerate(list(dice.ways)[:12])
        if (faces := faces_for(dice, total, draw))
    ]
    script = (PAGE / "keys.js").read_text(encoding="utf-8") + (
        f"console.log(JSON.stringify({json.dumps(throws)}.map(([dice, faces]) =>"
        " [faces.slice(0, -1), faces].map((some) => dieAfter(dice, some) === dice.length))))"
    )
    ran = subprocess.run([need("node"), "--input-type=module"], input=script.encode(), capture_output=True, check=True)
    assert json.loads(ran.stdout) == [[False, True]] * len(throws)
    assert sum(len(faces) > len(dice) for dice, faces in throws) > 15
