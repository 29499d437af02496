"""Players answer for their own fighters, and the host for anyone."""

import time

import ipywidgets as w
import pytest

import workbench as wb
from tests.guests.phones import LOCAL, Phone, answers, brawl, party, request, standoff, until
from tests.tiny import tiny
from tests.widgets.driving import button, inside, roll, shown
from workbench.games import matrix
from workbench.guests.answer_desk import TOO_LATE
from workbench.play import FIGHT_LOCK
from workbench.widgets.fight.questions.question_form import LATE_CLICK

pytestmark = pytest.mark.usefixtures("unhurried")


def seated(players=2, guards=1):
    stepper, invitation = brawl(players, guards)
    phones = [
        Phone(invitation, name, each.name) for name, each in zip(["Ann", "Bo", "Cat"], party(players), strict=False)
    ]
    return stepper, invitation, *phones


@pytest.mark.slow
def test_a_round_needs_no_tap_from_the_host_and_the_log_says_who_answered():
    stepper, invitation, *phones = seated(3, 4)
    watcher, fight = Phone(invitation, "Di"), stepper.fight
    assert [len(each.form) for each in (*phones, watcher)] == [1, 1, 1, 0]  # initiative, of all at once
    while fight.round == 1:
        assert next(each for each in phones if each.form).answer() == {}
    assert "Round 2" in shown(stepper)
    assert fight.story[0] in watcher.reads("story")
    rows = answers(fight)
    assert set(zip(rows.fighter[rows.player.notna()], rows.player.dropna(), strict=True)) == {
        ("Neo", "Ann"), ("Trin", "Bo"), ("Dozer", "Cat")}  # fmt: skip
    assert list(rows.waited.notna()) == list(rows.player.notna())
    assert wb.replay(fight.path).verdict == "same"


def test_an_early_answer_is_held_and_can_be_withdrawn():
    stepper, _, ann, bo = seated()
    first = bo.form
    assert (bo.answer("+2"), stepper.fight.steps, bo.form) == ({}, 0, {})
    assert "Waiting for Ann" in bo.reads("status")
    assert [each.placeholder for each in inside(stepper, css="wb-dice")] == ["Waiting for Ann", "✓ Bo has answered"]
    assert "already answered" in bo.send("answer", answers=first)["refused"]
    assert bo.take_back() == {}
    assert bo.send("answer", answers=first) == {"refused": TOO_LATE}
    assert "total" in bo.answer("9")["refused"]
    assert (bo.answer("-1"), ann.answer("3")) == ({}, {})
    assert answers(stepper.fight)[["player", "value"]][:2].values.tolist() == [["Ann", 3], ["Bo", -1]]


def test_an_answer_to_a_question_undone_and_asked_again_is_refused():
    stepper, _, ann, _ = seated()
    form = ann.form
    ann.answer("1")
    stepper.fight.undo()
    assert (len(ann.form), ann.send("answer", answers=form), stepper.fight.steps) == (1, {"refused": TOO_LATE}, 0)


def test_a_guest_takes_back_only_an_answer_that_nothing_has_followed():
    stepper, _, ann, bo = seated()
    ann.answer("1")
    assert "refused" in bo.send("take back", ticket=ann.take_back_ticket)
    assert (ann.take_back(), stepper.fight.steps) == ({}, 0)
    ann.answer("2")
    ticket = ann.take_back_ticket
    bo.answer("0")
    assert (ann.take_back_ticket, "followed" in ann.send("take back", ticket=ticket)["refused"]) == ("", True)
    assert (stepper.fight.steps > 2, bo.take_back_ticket) == (True, "")  # the guard's dice have followed


DECLARING = (
    'table.choose(me, "aim", "high", dict(high=True, low=True)); '
    'table.choose(foe, "guard", "up", dict(up=True, down=True))'
)


@pytest.mark.parametrize("secrets", [{}, {"bonus": "holder"}])
def test_a_choice_can_be_taken_back_until_dice_are_rolled_and_nothing_is_rolled_twice(secrets):
    game, hero, orc = tiny(before=f"if me.side == 0: {DECLARING}", game=f"secrets={secrets}")
    stepper = wb.stepper(game.Rules(), hero, orc, seed=1)
    fight = stepper.fight
    fight.run("Orc", "tactic", "hand")  # so that play stops at the orc's own roll
    ann = Phone(stepper.invite(host=LOCAL), "Ann", "Hero")
    ann.answer("low")
    assert (fight.steps, bool(ann.take_back_ticket)) == (2, not secrets)  # The orc's guard may tell of a secret.
    if not secrets:
        assert (ann.take_back(), fight.steps, ann.answer("high")) == ({}, 0, {})
    ann.answer(None)
    assert (fight.steps, ann.take_back_ticket) == (3, "")
    ann.send("dice", dice="auto")
    fight.answer(1)
    ann.answer("low")
    assert (fight.steps, ann.take_back_ticket) == (7, "")


def test_a_held_answer_is_dropped_with_a_word_when_its_question_changes():
    stepper, _, _, bo = seated()
    bo.answer("2")
    stepper.fight.add_dice("Trin", 1, roll="AP")
    assert "(Trin, AP) was not used" in bo.reads("word")
    assert "5dF" in bo.reads("question")


def test_the_host_answers_for_anyone_and_leaves_the_rest_to_them():
    stepper, _, ann, bo = seated()
    late = bo.form
    roll(stepper, "", "4")
    assert (stepper.error, stepper.fight.steps, len(ann.form)) == ("", 0, 1)
    assert "The host answered for you" in bo.reads("word")
    assert "Host has already answered" in bo.send("answer", answers=late)["refused"]
    button(stepper, "Roll for me").click()
    assert answers(stepper.fight)[["player", "source"]][:2].values.tolist() == [["Host", "rolled"], ["Host", "typed"]]


def test_the_hosts_own_late_answer_is_refused_too():
    stepper, *_ = seated()
    with FIGHT_LOCK:  # so that the screen cannot follow in between
        late = button(stepper, "Roll for me")
        while stepper.fight.question.is_chance:
            stepper.fight.auto()
        late.click()
        assert (stepper.error, answers(stepper.fight).player.count()) == (TOO_LATE, 0)


def test_a_click_on_a_button_that_a_guest_has_just_replaced_counts_or_says_why_not():
    game, hero, orc = tiny()
    stepper = wb.stepper(game.Rules(), hero, orc, seed=1)
    ann = Phone(stepper.invite(host=LOCAL), "Ann", "Hero")
    late = button(stepper, "Roll for me")
    ann.answer("1")
    late.click()
    assert (stepper.error, stepper.fight.steps) == (LATE_CLICK, 1)
    in_time = button(stepper, "Roll for me")
    ann.send("note", tag="fun", text="", rule="")
    assert in_time is not button(stepper, "Roll for me")
    in_time.click()
    assert (stepper.error, stepper.fight.steps) == ("", 2)
    stepper.close()
    assert (late.comm, in_time.comm) == (None, None)


@pytest.mark.slow
def test_a_side_chooses_once_and_the_host_hears_of_a_secret_card_that_is_refused():
    game, hero, orc = tiny(
        top="class Room(core.Scene):\n    deck: Deck = tracked(Deck(playing_cards()))",
        before='table.choose(table.whole_side(0), "pace", "slow", dict(slow=True, fast=True))',
        damage='table.draw(me, "fate", table.scene.deck).rank // 14',
        game='scene=lambda rules, fighters: Room(), secrets={"fate": "holder"}, hints={"pace": lambda: {"fast": "Go"}}',
    )
    stepper = wb.stepper(game.Rules(), [hero, hero.replace(name="Page")], orc, seed=1)
    invitation = stepper.invite(host=LOCAL)
    ann, bo = Phone(invitation, "Ann", "Hero"), Phone(invitation, "Bo", "Page")
    late = ann.form
    assert 'title="Go"' in ann.page["question"]
    assert (bo.answer("fast"), ann.send("answer", answers=late)) == ({}, {"refused": TOO_LATE})
    assert (ann.answer("qs"), ann.answer("slow"), bo.answer("qs")) == ({}, {}, {})
    assert bo.reads("word").startswith("Your answer (Page, fate) was not used: 'qs' is not in the pile")
    assert stepper.error == "Bo entered a card that has already been drawn, and now knows that it has."
    assert list(answers(stepper.fight).player) == ["Bo", "Ann", "Ann"]


@pytest.mark.slow
def test_a_host_who_runs_the_foes_rolls_only_for_them():
    stepper, _, ann, bo = seated()
    stepper.fight.run("Guard", "person", "hand")
    until(lambda: len(inside(stepper, css="wb-dice")) == 3)
    button(stepper, "Roll for me").click()
    assert (len(ann.form), len(bo.form), ann.answer(), bo.answer()) == (1, 1, {}, {})
    assert list(answers(stepper.fight).player[:3]) == ["Ann", "Bo", "Host"]


def test_a_reaction_is_asked_of_its_own_player_once_the_attack_is_declared():
    game, hero, orc = tiny(before=DECLARING)
    stepper = wb.stepper(game.Rules(), hero, orc, seed=1)
    bo = Phone(stepper.invite(host=LOCAL), "Bo", "Orc")
    until(lambda: not inside(inside(stepper, css="wb-question")[0], w.ToggleButtons))
    assert bo.form == {}
    button(stepper, "Low").click()
    assert "Hero (aim: low)" in bo.reads("question")
    assert (bo.answer("down"), stepper.fight.steps) == ({}, 2)


@pytest.mark.slow
def test_secret_choices_are_made_at_once_and_revealed_together():
    game = standoff()
    stepper = wb.stepper(game.Rules(), *game.game.roster.values(), seed=918273645)
    invitation = stepper.invite(host=LOCAL)
    assert "not free" in Phone(invitation).send("join", name="Spy", fighters=["Marshal"])["refused"]
    ann, bo, watcher = Phone(invitation, "Ann", "Kid"), Phone(invitation, "Bo"), Phone(invitation, "Cat")
    invitation.assign("Marshal", "Bo")
    assert (bo.answer("4"), bo.answer("wait"), stepper.fight.steps) == ({}, {}, 0)
    stepper.fight.note("note", "The Marshal has nerve 4")
    before = watcher.page
    assert ann.answer("6") == {}
    assert ("6 Nerve" in ann.reads("cards"), "6 Nerve" in bo.reads("cards")) == (True, False)
    assert (watcher.page["story"], watcher.page["cards"]) == (before["story"], before["cards"])
    assert not [word for word in ("nerve 4", "918273645", bo.seat, ": wait") if word in str(ann.page)]
    assert "only the host" in ann.send("release", fighter="Kid")["refused"]
    ann.answer("draw")
    assert "Kid reveals plan: draw. Marshal reveals plan: wait" in watcher.reads("story")
    assert bo.take_back_ticket == ""


@pytest.mark.slow
def test_nobody_chooses_ahead_of_seeing_their_own_secret_roll():
    game = standoff()
    stepper = wb.stepper(game.Rules(), *game.game.roster.values(), seed=1)
    bo = Phone(invitation := stepper.invite(host=LOCAL), "Bo")
    invitation.assign("Marshal", "Bo")
    assert (bo.answer(None), bo.form) == ({}, {})


def test_the_host_reassigns_and_removes():
    stepper, invitation, ann, bo = seated()
    form = ann.form
    assert "Ann has already taken Neo" in bo.send("take", fighter="Neo")["refused"]
    assert "not free" in bo.send("take", fighter="Guard")["refused"]
    assert bo.send("answer", answers=form) == {"refused": TOO_LATE}
    inside(inside(stepper, css="wb-guests")[0], w.Dropdown)[0].label = "Bo"
    assert (invitation.guests, len(bo.form)) == ({"Ann": [], "Bo": ["Trin", "Neo"]}, 2)
    assert (ann.send("answer", answers=form), ann.reads("word")) == (
        {"refused": TOO_LATE},
        "The host has given Neo to Bo.",
    )
    button(stepper, "Remove Bo").click()
    assert "Neo" in Phone(invitation).reads("join")
    assert request(bo.url + "poll", {}, bo.seat)[0] == 403
    assert "no seat" in bo.send("take", fighter="Neo")["refused"]


@pytest.mark.slow
def test_seats_carry_through_an_adventure_and_into_the_next_fight():
    game, hero, orc = tiny()
    stepper = wb.stepper(game.Rules(), wb.Adventure([hero], [orc], [orc]), seed=1)
    ann = Phone(stepper.invite(host=LOCAL), "Ann", "Hero")
    button(stepper, "Put the rest on their tactic").click()
    fights = []
    for onward in (["On to: "], ["Next fight", "Start the fight"]):
        fights.append(stepper.fight)
        while stepper.fight.question:
            assert ann.answer("6") == {}
        for label in onward:
            if label.startswith("Start"):
                assert "setting up" in ann.reads("status")
                stepper._screen.prepare([[hero], [orc]])
            next(each for each in inside(stepper, w.Button) if each.description.startswith(label)).click()
    assert (stepper.error, stepper.fight in fights, ann.answer("6")) == ("", False, {})
    for fun in (2, 5):
        assert ann.send("debrief", fight=fights[1].view.id, ratings={"fun": fun}) == {}
    assert wb.read_logs(fights[1].path).events.query("kind == 'debrief'")[["player", "fun"]].values.tolist() == [
        ["Ann", 5]
    ]


@pytest.mark.slow
def test_guests_play_on_while_a_cell_plays_the_same_fight():
    stepper, _, ann, _ = seated(guards=4)
    stepper.fight.finish_round()
    until(lambda: "Round 2" in shown(stepper))
    assert ann.reads("title").endswith("Round 2 Ann")


@pytest.mark.slow
def test_the_report_says_where_the_time_went_and_can_hide_names(home, monkeypatch):
    stepper, _, ann, bo = seated()
    now, later = time.monotonic, [0]
    monkeypatch.setattr("workbench.guests.answer_desk.time", type("Clock", (), {"monotonic": lambda: now() + later[0]}))
    for phone, later[0] in ((ann, 100), (bo, 300)):
        phone.answer()
    stepper.fight.back()
    wb.Fight.resume(stepper.fight.path).forward()  # and a redo keeps who gave it
    logs = wb.read_logs(stepper.fight.path)
    table = wb.analyse(logs).waits("player").table
    assert (list(table.player), list(table.share)) == (["Bo", "Ann"], pytest.approx([0.75, 0.25], abs=0.02))
    assert "“AP”" in wb.analyse(logs).waits("rule").sentence
    assert list(wb.analyse(logs.anonymous()).waits("player").table.player) == ["Player 2", "Player 1"]


def test_a_rule_that_goes_wrong_is_shown_to_the_host_alone():
    game, hero, orc = tiny(after="assert taken != 6, 'the password'")
    stepper = wb.stepper(game.Rules(), hero, orc, seed=2)
    ann = Phone(stepper.invite(host=LOCAL), "Ann", "Hero")
    ann.answer("6")
    assert ("the password" in stepper.error, "the password" in str(ann.page)) == (True, False)
    assert ("went wrong" in ann.reads("word"), ann.answer("1"), stepper.fight.steps) == (True, {}, 1)


@pytest.mark.slow
def test_neither_a_foes_summons_nor_a_roll_behind_the_screen_needs_the_host():
    before = 'table.roll(me, "omen", "d6"); me.side and table.round == 1 and me.seat == 1 and table.bring_in("Wolf", 1)'
    game, hero, orc = tiny(before=before, game='summons=[Character(name="Wolf")], secrets={"omen": "game master"}')
    stepper = wb.stepper(game.Rules(), hero, orc, seed=1)
    stepper.fight.run("Orc", "tactic", "auto")
    ann = Phone(stepper.invite(host=LOCAL), "Ann", "Hero")
    assert [ann.answer("1") for _ in range(3)] == [{}] * 3
    assert (stepper.fight.round, "Wolf" in set(answers(stepper.fight).fighter)) == (4, True)
    assert "omen" not in ann.reads("story")


@pytest.mark.slow
def test_the_rulebook_is_served():
    _, invitation = brawl(1, 1)
    status, page = request(invitation.url + "rules")
    assert (status, matrix.Rules().game.title in page) == (200, True)
