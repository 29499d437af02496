"""Nothing is lost or done twice, whatever happens to the host, and in whatever order answers arrive."""

import random
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

import workbench as wb
from tests.guests.phones import LOCAL, Phone, answers, brawl, party, request
from tests.widgets.driving import inside, pick, shown
from workbench.games import matrix
from workbench.guests import memory
from workbench.play import FIGHT_LOCK

pytestmark = pytest.mark.usefixtures("unhurried")
HOST = """
import sys, platformdirs, pathlib
platformdirs.user_state_path = lambda *_, **__: pathlib.Path(sys.argv[1])
import workbench as wb
from workbench.games import matrix
stepper = wb.stepper(matrix.Rules(), *(matrix.roster[name] for name in ("Guard", "Brawler")))
stepper.invite(host="127.0.0.1").wait()
"""


def with_an_early_answer():
    stepper, invitation = brawl(2, 1)
    ann, bo = Phone(invitation, "Ann", "Neo"), Phone(invitation, "Bo", "Trin")
    assert bo.answer("3") == {}
    return stepper, invitation, ann, bo


@pytest.mark.slow
@pytest.mark.parametrize("is_closed", [True, False], ids=["the old page is gone", "the old page lingers"])
def test_resuming_brings_back_the_link_the_seats_and_the_held_answers(is_closed):
    old, invitation, ann, _ = with_an_early_answer()
    form = ann.form
    if is_closed:
        old.close()
    new = wb.stepper(wb.Fight.resume(old.log))
    assert ann.send("answer", answers=dict.fromkeys(form, "1")) == {}
    assert answers(new.fight)[["player", "value"]][:2].values.tolist() == [["Ann", 1], ["Bo", 3]]
    assert (invitation.is_open, old.fight.steps, "Listening" in shown(new)) == (False, 0, True)


@pytest.mark.slow
@pytest.mark.parametrize("why", ["stopped", "days later"])
def test_resuming_invites_nobody_once_the_evening_is_over(monkeypatch, why):
    old, invitation, ann, _ = with_an_early_answer()
    invitation.close() if why == "stopped" else monkeypatch.setattr(memory, "EVENING", 0)
    old.close()
    new = wb.stepper(wb.Fight.resume(old.log))
    with pytest.raises(ConnectionError):
        request(ann.url)
    again = new.invite(host=LOCAL)
    assert (again.url, len(again.guests)) == (ann.url, 2 if why == "stopped" else 0)


@pytest.mark.slow
def test_a_new_fight_keeps_the_seats_and_drops_held_answers_with_a_word():
    old, _, _, bo = with_an_early_answer()
    old.close()
    _, bo.invitation = brawl(2, 1)
    assert ("was not used" in bo.reads("word"), len(bo.form)) == (True, 1)


@pytest.mark.slow
def test_guests_follow_the_play_page_to_another_game():
    (page := wb.play_page()).invite(host=LOCAL)
    ann = Phone(inside(page, css="wb-stepper")[0].invite(), "Ann")
    pick(page, "supers")
    ann.invitation = inside(page, css="wb-stepper")[0].invite()
    assert (page.error, ann.reads("title")) == ("", f"{wb.load_game('supers').game.title} Ann")


@pytest.mark.slow
def test_two_tables_in_one_workspace_are_apart():
    (_, first, ann, _), (_, second) = with_an_early_answer(), brawl(1, 1)
    assert (second.guests, request(second.url + "poll", {}, ann.seat)[0], first.is_open) == ({}, 403, True)


@pytest.mark.slow
def test_a_port_that_is_taken_is_refused_if_asked_for_and_else_replaced():
    old, _, ann, _ = with_an_early_answer()
    old.close()
    with socket.create_server((LOCAL, port := urlsplit(ann.url).port)):
        with pytest.raises(wb.BadInput, match=f"port {port}"):
            wb.stepper(matrix.Rules(), *party(2)).invite(host=LOCAL, port=port)
        assert "the link has changed" in shown(wb.stepper(wb.Fight.resume(old.log)))


@pytest.mark.slow
def test_a_script_that_is_killed_loses_nothing(home, state):
    with subprocess.Popen([sys.executable, "-u", "-c", HOST, state], stdout=subprocess.PIPE, encoding="utf-8") as host:
        try:
            url = next(line for line in host.stdout if "join at" in line).split()[-1]
            ann, bo = Phone(url, "Ann", "Guard"), Phone(url, "Bo", "Brawler")
            form = ann.form
            assert bo.answer("-2") == {}
        finally:
            host.kill()
    stepper = wb.stepper(wb.Fight.resume(*home.rglob("*.csv")))
    assert ann.send("answer", answers=form) == {}
    assert answers(stepper.fight)[["player", "value"]].values.tolist()[1] == ["Bo", -2]


@pytest.mark.slow
def test_a_storm_of_late_repeated_and_crossing_answers_leaves_a_log_that_replays():
    chance = random.Random(0)
    stepper, invitation = brawl(3, 6, seed=0)
    phones = [Phone(invitation, f"Player {each.name}", each.name) for each in party()]
    fight, seen, accepted, refused = stepper.fight, [], [], 0

    def interfere(what):
        with FIGHT_LOCK:
            if what == "undo" and fight.steps:
                fight.back()
            elif what == "step" and fight.question:
                fight.auto()
            elif what == "redo" and fight.view.can_redo:
                fight.forward()

    with ThreadPoolExecutor(6) as pool:
        for turn in range(45):
            if turn == 20:
                stepper.close()
                stepper = wb.stepper(fight := wb.Fight.resume(fight.path))
                for phone in phones:
                    phone.invitation = stepper.invite()
            now = [(phone, form) for phone in phones if (form := phone.form)]
            seen += now
            sent = [*chance.sample(now, min(2, len(now))) * 2, *chance.choices(seen, k=2)]
            chance.shuffle(sent)
            replies = [pool.submit(phone.send, "answer", answers=form) for phone, form in sent]
            regret = pool.submit(chance.choice(phones).take_back) if chance.random() < 0.15 else None
            interfere(chance.choices(["undo", "step", "redo", ""], [2, 1, 1, 10])[0])
            for (_, form), reply in zip(sent, replies, strict=True):
                refused += "not used" in reply.result().get("refused", "")
                accepted += form if reply.result() == {} else []
                assert reply.result() == {} or "not used" in reply.result()["refused"]
            assert not regret or "went wrong" not in str(regret.result())
            if not fight.question or (fight.view.can_redo and not now):
                fight.advance() if fight.question else fight.back()
    assert (len(set(accepted)), stepper.error, fight.warning) == (len(accepted), "", "")
    assert (len(accepted) > 30, refused > 60, fight.view.undos > 2) == (True, True, True)
    assert wb.replay(fight.path).verdict == "same"
    assert wb.Fight.resume(fight.path).story == fight.story
    rows = answers(fight).dropna(subset="player")
    assert list(rows.player) == list("Player " + rows.fighter) != []
