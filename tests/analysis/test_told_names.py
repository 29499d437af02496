"""Whatever a game tells or tracks, under whatever name, the analyses of its logs stay right."""

import shutil

import pandas as pd
import pytest

import workbench as wb
from tests.analysis.writing import debrief, event, note, write_log
from workbench.analysis.played.report import OF_GUESTS, QUESTIONS
from workbench.logs.columns import COLUMNS, column_for

READ = {"hit", "critical", "weapon", "taken", "unit", "cost", "on", "target", "rule"}  # these have a meaning
OURS = """amount stage play rules character winner won idle fights low high status harm fun clarity pace out modifier
    matchup result rounds minutes version count share total times what a_hit a_fight wins length rating aspect tag notes
    said who variable index level_0 _all _play _size _value game_status game_fun file row end"""


def evening(extra=()):
    extra = dict(extra)
    for winner in (0, 0, 1):
        write_log(
            event("attack", **extra, hit=True, critical=False, weapon="axe"),
            event("attack", 1, **extra, hit=winner, critical=True, weapon="bow"),
            event("damage", **extra, taken=3, unit="Wounds"),
            event("spend", **extra, cost=2, on="fight"),
            event("spend", **extra, cost=1, on="game"),
            event("idle", 1, **extra),
            {"kind": "override", "topic": "set", "text": "Set"},
            note("Too slow", "Sam", "ties"),
            debrief("Sam", fun=4, pace=2),
            winner=winner,
            tracked=extra,
        )
    study = wb.analyse("playtest-logs")
    shutil.rmtree("playtest-logs")
    return study


def tables(study):
    skipped = ("The latest fight", "Minutes a fight", "Minutes a round", "Beside simulation", "Challenges", *OF_GUESTS)
    return {title: ask(study).table for title, ask in QUESTIONS.items() if title not in skipped}


@pytest.mark.slow
@pytest.mark.parametrize("value", [7, 0.5, "seven"])
def test_no_name_changes_a_figure(value):
    plain = evening()
    names = {*OURS.split(), *COLUMNS, *(name for table in tables(plain).values() for name in table)} - READ
    names |= {*plain.logs.fights, *plain.logs.fighters}
    study = evening(dict.fromkeys(sorted(names), value))
    found, expected = tables(study), tables(plain)
    stages = found.pop("Armor").set_index("stage").a_hit.to_dict()
    told = {} if value == "seven" else {column_for(name).replace("_", " "): value for name in names}
    assert (stages.pop("taken"), sorted(stages.values())) == (3, list(told.values()))
    ours = found["Each fighter"].figure.isin(expected["Each fighter"].figure)  # the rest are the tracked values
    found["Each fighter"] = found["Each fighter"][ours].reset_index(drop=True)
    for title, table in found.items():
        assert len(table)
        pd.testing.assert_frame_equal(table, expected[title], obj=title)
    assert study.logs.problems.empty
    assert study.logs.rounds.columns.is_unique
    assert study.timeline().table[["status", "harm"]].values.tolist() == [["Fine", 10]] * 2
    assert study.logs.events.fun.dropna().tolist() == [4] * 3
    assert "fun 4, pace 2" in study.story().to_html()
    assert study.spending().table[["on", "share"]].round(2).values.tolist() == [["fight", 0.67], ["game", 0.33]]


@pytest.mark.parametrize("odd", ["no", 0.5, -1])
def test_a_hit_that_is_neither_yes_nor_no_is_left_out_aloud(odd):
    write_log(event("attack", hit=odd), event("attack", hit=odd), event("attack", hit=odd))
    write_log(event("attack", hit=2), event("attack", hit=False), game="other")
    result = wb.analyse("playtest-logs").hits()
    assert result.table[["game", "hit"]].values.tolist() == [["other", 0.5]]
    assert f"3 attack events whose “hit” is not True or False, such as {odd!r}" in result.note


def test_amounts_may_be_fractions_or_less_than_nothing_and_names_may_be_numbers():
    for taken in (-1.5, -2.5):
        write_log(event("damage", taken=taken, unit=3), event("spend", cost=-1, on=1), event("spend", cost=0.5, on=2))
    write_log(event("damage", taken="lots"), event("attack", hit=True, weapon=45), game="other")
    study = wb.analyse("playtest-logs")
    (row,) = study.armor().table.itertuples()
    assert (row.unit, row.a_hit, row.low < -2 < row.high) == ("3", -2, True)
    assert "1 damage event whose “taken” is not a number, such as 'lots'" in study.armor().note
    assert study.spending().table[["on", "share"]].values.tolist() == [["2", 1]]
    assert "2 spend events whose “cost”" in study.spending().note
    assert study.wins("weapon").table.weapon.tolist() == ["45"]


def test_stages_that_only_some_hits_record_are_not_passed_off_as_adding_up():
    write_log(event("damage", dealt=4, taken=4))
    assert "need not add up" not in wb.analyse("playtest-logs").armor().note
    write_log(event("damage", taken=2))
    assert "need not add up" in wb.analyse("playtest-logs").armor().note


def test_a_name_may_be_a_number_in_one_event_and_text_in_another():
    write_log(*[event("jam", weapon=1)] * 3, event("attack", hit=True, weapon="axe"), tracked={"weapon": 2})
    logs = wb.read_logs()
    assert (logs.events.weapon.dropna().tolist(), len(logs.problems)) == ([1, 1, 1, "axe"], 0)
    assert wb.analyse(logs).hits().table.weapon.tolist() == ["axe"]
