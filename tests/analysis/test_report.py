"""What players said, the fights and the versions reach the designer, and nothing is said that did not happen."""

import re
from pathlib import Path

import pytest

import workbench as wb
from tests.analysis.writing import debrief, event, note, write_log
from tests.examples import FOLDER
from tests.scripting import ANN, BEN, brawl
from workbench.analysis.display import charts
from workbench.analysis.played import report
from workbench.games import matrix
from workbench.logs import frames

FROZEN = Path(__file__).parents[1] / "frozen" / "logs"


@pytest.fixture(autouse=True)
def no_charts(monkeypatch):
    monkeypatch.setattr(charts, "png", lambda draw: b"")


def page(**options):
    return wb.report("playtest-logs", **options).read_text(encoding="utf-8")


@pytest.mark.slow
def test_every_question_has_an_answer_for_the_shipped_examples(monkeypatch):
    monkeypatch.setitem(report.QUESTIONS, "Beside simulation", lambda study: study.beside_simulation(3))
    monkeypatch.setattr(report, "FIGHTS_A_ROUND", 3)
    assert report.write_report(wb.read_logs(FOLDER, FROZEN), "report.html")[1] == []


def test_one_failing_question_or_log_costs_only_itself(monkeypatch):
    bad, whole = write_log().fight, frames._fight
    write_log(note("Still here"))
    monkeypatch.setattr(frames, "_fight", lambda each, kinds: 1 / 0 if each.fight == bad else whole(each, kinds))
    monkeypatch.setitem(report.QUESTIONS, "Armor", lambda study: {}["shield"])
    text = page()
    assert text.index("“Armor” for toy could not be worked out (KeyError") < text.index("Findings")
    assert "Its fight was left out (ZeroDivisionError" in text
    assert "Still here" in text
    assert "Ann wins most often" in text


def test_a_later_debrief_replaces_only_the_ratings_that_it_gives():
    write_log(debrief("Sam", fun=5, clarity=4, pace=1), debrief("sam ", "One more thing"), debrief("SAM", pace=3))
    write_log(debrief("", fun=1), debrief("", fun=3), debrief("Kim", fun=9))
    study = wb.analyse("playtest-logs")
    assert study.ratings().table.set_index("aspect").rating.to_dict() == {"fun": 3.5, "clarity": 4, "pace": 3}
    assert "1 rating not from 1 to 5" in study.ratings().note
    assert set(study.logs.events.player.dropna()) == {"Sam", "Kim"}


def test_a_fight_called_off_is_nobodys_loss():
    brawl(2, 1, log="playtest-logs").finish()
    brawl(2, 1, log="playtest-logs").end()
    study = wb.analyse("playtest-logs")
    assert study.logs.fighters.won.isna().sum() == 2
    for result in (study.wins(), study.wins("rules"), study.lengths(), study.first_mover(), study.beside_simulation(5)):
        assert set(result.table.fights) == {1}
        assert "Left out: 1 fight called off with no winner." in result.note


def test_a_surrender_and_a_draw_count():
    write_log(result="called", winner=1)
    write_log(result="draw", winner=None)
    write_log(result="open")
    result = wb.analyse("playtest-logs").wins()
    assert result.table.set_index("character").wins.to_dict() == {"Ben": 0.5, "Ann": 0}
    assert "Left out: 1 fight not yet over." in result.note


def test_a_tie_names_everyone_in_it():
    for winner in (0, 1):
        write_log(
            *(event("attack", side, hit=winner, weapon=name) for side, name in enumerate(["axe", "bow"])),
            *(event("spend", cost=1, on=name) for name in ("attack", "defence")),
            *(event("idle", side) for side in (0, 1)),
            *({"kind": "override", "topic": name, "text": name} for name in ("set", "modifier")),
            *(note("", tag=tag) for tag in ("note", "slow")),
            winner=winner,
        )
    study = wb.analyse("playtest-logs")
    assert "Ann and Ben tie for winning most often, 50.0%" in study.wins().sentence
    assert "axe and bow tie" in study.hits().sentence
    assert "attack and defence tie" in study.spending().sentence
    assert "Ann and Ben tie" in study.idle().sentence
    assert "corrections are “modifier” and “set”" in study.corrections().sentence
    assert "notes are a plain one and “slow”, each pinned 2 times" in study.notes().sentence


def test_comments_are_whole_and_gathered_by_rule_with_their_fight_and_round():
    long = "word " * 900 + "<b>end</b>"
    write_log(note("First", "Sam", "ties", "slow"), note("Stray"), debrief("Sam", long, fun=2), debrief("Kim", fun=1))
    write_log({**note("Second", "Kim", "ties"), "round": 3}, *[note("again")] * 250)
    table = wb.analyse("playtest-logs").comments().table
    assert table[["text", "round"]][:2].values.tolist() == [["First", 1], ["Second", 3]]
    said = page().split('id="said"')[1].split('id="versions"')[0]
    assert (
        said.index("Ties") < said.index("First") < said.index("Second") < said.index("Stray") < said.index("Debriefs")
    )
    assert "word " * 900 + "&lt;b&gt;end" in said
    assert '<a href="#fight-2">Fight 2, round 3</a>' in said
    assert ("Fight 1, after round 1" in said, said.count("again")) == (True, 250)


def test_a_story_comes_from_the_log_alone_and_leaves_out_what_was_undone(home):
    fight = brawl(2, 1, log="playtest-logs")
    fight.modify("Ann", 1, "a slip")
    fight.undo()
    fight.note("slow", "Yawn")
    fight.finish().debrief("Sam", fun=3, text="Good")
    fight.path.write_bytes(fight.path.read_bytes().replace(b",matrix,", b",unheard,"))
    story = wb.analyse("playtest-logs").story()
    told = [line["text"] for line in fight.view.lines if line["kind"] == "event" and line["text"]]
    assert story.table.query("kind == 'event'").text.dropna().tolist() == told
    text = story.to_html()
    assert text.index("Round 1") < text.index("Yawn") < text.index(told[-1].replace("'", "&#39;"))
    assert ("a slip" in text, "fun 3<q>Good" in text) == (False, True)


def test_a_report_with_no_room_for_every_story_says_so_and_keeps_those_spoken_of(monkeypatch):
    monkeypatch.setattr(report, "ROOM_FOR_STORIES", 1)
    for rows in ([], [note("Odd")], []):
        write_log(*rows)
    text = page()
    assert re.findall(r'id="fight-(\d)"', text) == ["2"]
    assert "the stories of 2 of these 3 fights are left out" in text
    assert (
        len(re.findall(r"2026-01-01 \d\d:\d\d UTC</span><span>Test</span><span>Ann v Ben</span><span>Ann won", text))
        == 3
    )


@pytest.mark.slow
def test_no_part_of_a_players_name_is_left(home):
    write_log(
        note("Quentin's turn bored ursula, and the ZOË", "Quentin Oduya"), debrief("Ursula the Bold", "ask Oduya")
    )
    write_log(
        note("太郎が勝った, said Quentin", "山田 太郎"), debrief("Zoë", "x"), game="other", rules="Ursula’s draft"
    )
    wb.read_logs().only(game="other").export("one", player_names=False)
    wb.read_logs().export("all", player_names=False)
    for text in [page(player_names=False), *(file.read_text(encoding="utf-8") for file in home.glob("[oa]*/*.csv"))]:
        assert not re.search("(?i)quentin|oduya|ursula|zoë|太郎", text)
    assert "Player 1&#39;s turn bored Player 2, and the Player 4" in page(player_names=False)
    assert "Quentin" in page()


def code(unseen=(), **marks):
    return [{"kind": "setup", "topic": "code", "text": "code", "data": {"marks": marks, "unseen": list(unseen)}}]


def test_versions_say_which_code_differs_and_which_is_newer():
    write_log(rules="released")
    write_log(rules="z", setup=code(attack="a", enter="b", OLD="c"))
    write_log(rules="a", setup=code(["It cannot see into helper."], attack="x", enter="b", NEW="d"))
    write_log(rules="z", setup=code(attack="a", enter="b", OLD="c"))
    study = wb.analyse("playtest-logs")
    table = study.versions().table.set_index("rules")
    assert study.versions().sentence == "The logs of toy hold 3 versions of its rules, and “a” is the newest."
    assert table.differences["a"] == "Code changed: attack. Code added: NEW. Code removed: OLD."
    assert table.doubts.tolist() == ["Its code was not recorded.", "", "It cannot see into helper."]
    assert "Their code cannot be compared" in table.differences["z"]
    assert study.versions("a", "released").table.against[1] == "released"
    assert "Newer than “z”" in page()


def test_versions_say_which_values_rows_and_house_rules_differ():
    def roll_ap(rules, table, fighter):
        fighter.ap = 3

    stock = matrix.Rules()
    weapons = [row.replace(damage=9) if row.name == "knife" else row for row in stock.weapons if row.name != "club"]
    changed = stock.replace(ties="attacker", attack_cost=3, weapons=weapons).with_rule(roll_ap)
    for at, rules in enumerate((stock, changed)):
        path = wb.Fight(rules, ANN, BEN, seed=1, log="playtest-logs").finish_round().path
        path.write_bytes(re.sub(rb",f\d{8}-", b",f2026010%d-" % (at + 1), path.read_bytes()))
    found = wb.analyse("playtest-logs").versions().table.differences[1]
    for sentence in [*changed.differences()[:-1], "House rules added: roll_ap."]:
        assert sentence in found
