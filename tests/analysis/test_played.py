"""Figures from logs, against evenings small enough to count by hand."""

import random
import re

import pytest

import workbench as wb
from tests.scripting import ANN, BEN, brawl
from workbench.analysis import estimates
from workbench.analysis.played.report import QUESTIONS
from workbench.cli import main

MARKUP = "<script>alert(1)</script> $x_$"


def shooting(ratings=(), **rules):
    """Ann misses with the rifle, Ben has too few AP to do anything, and Ann drops him with two hits."""
    sides = ANN.replace(weapon="rifle", name=MARKUP), BEN.replace(armor=3)
    shot = ["attack", "rifle", "none"]
    fight = brawl(4, -4, *shot, -4, *shot, 0, *shot, 0, sides=sides, log="playtest-logs", **rules)
    for player, fun in ratings:
        fight.debrief(player, fun=fun)
    return fight


@pytest.fixture
def study():
    first = shooting([("Quentin", 1), ("Quentin", 5), ("Ursula", 3)])
    first.note("slow", "Quentin yawned " + MARKUP, rule="undefended", player="Ursula")
    second = shooting([("Quentin", 2)])
    second.undo(4)
    second.modify("Ben", 1)
    for answer in ("attack", "rifle", "none", 0):
        second.answer(answer)
    brawl(log="playtest-logs").finish()
    changed = brawl(2, 1, log="playtest-logs")
    changed.change_rules(ties="attacker")
    changed.finish()
    brawl(2, log="playtest-logs")
    return wb.analyse("playtest-logs")


def at_table(result, by, name):
    rows = result.table.query("play == 'table'")
    return dict(zip(rows[by], rows[name].round(3), strict=True))


@pytest.mark.slow
def test_the_figures(study):
    assert at_table(study.lengths(), "fights", "length") == {2: 1}
    assert at_table(study.wins(), "character", "wins") == {MARKUP: 1, "Ben": 0}
    assert at_table(study.wins("weapon"), "weapon", "wins") == {"rifle": 1}
    assert at_table(study.hits(), "weapon", "hit") == {"rifle": 0.667}
    assert at_table(study.armor(), "stage", "a_hit") == {
        "dealt": 3,
        "taken": 2,
        "stopped by armor": 1,
        "stopped by physique": 0,
    }
    assert at_table(study.spending(), "on", "share") == {"attack": 1}
    assert at_table(study.first_mover(), "fights", "wins") == {2: 1}
    assert at_table(study.idle(), "character", "idle") == {"Ben": 1, MARKUP: 0}
    assert at_table(study.corrections(), "what", "a_fight") == {"undo": 0.333, "modifier": 0.333}
    assert at_table(study.notes(), "rule", "notes") == {"undefended": 1}
    assert at_table(study.ratings(), "aspect", "rating") == {"fun": 3}
    assert at_table(study.beside_simulation(500), "fights", "wins") == {2: 1}


def test_kinds_of_play_are_kept_apart_and_few_fights_prove_nothing(study):
    result = study.lengths()
    assert result.table[["play", "fights"]].values.tolist() == [["table", 2], ["rules changed", 1], ["automatic", 1]]
    assert result.note.startswith("2 fights prove nothing")


def test_real_time_is_recorded():
    fight = brawl(-3, log="playtest-logs", max_rounds=1)
    fight._journal.log._began -= 90
    fight.answer(-4)
    assert wb.analyse("playtest-logs").lengths("minutes a round").table.length.round(1).tolist() == [1.5]


def test_versions_with_one_name_are_not_pooled():
    for cost in (2, 3):
        wb.Fight(brawl(attack_cost=cost).rules.named("draft"), ANN, BEN, log="playtest-logs").finish()
    assert wb.read_logs().fights.rules.nunique() == 2


def test_rates_count_fights_and_not_rows():
    generator = random.Random(1)
    covered = 0
    for _ in range(300):
        chances = [generator.choice([0.1, 0.7]) for _ in range(12)]
        found = estimates.rate([sum(generator.random() < chance for _ in range(30)) for chance in chances], [30] * 12)
        covered += found.low <= 0.4 <= found.high
    assert covered >= 0.9 * 300


@pytest.mark.parametrize("steps", [0, 1])
def test_every_analysis_copes_with_next_to_nothing(home, steps):
    (home / "playtest-logs").mkdir()
    brawl(*[0] * steps, log="playtest-logs")
    assert all(ask(wb.analyse("playtest-logs")).table.empty for ask in QUESTIONS.values())


@pytest.mark.slow
def test_the_report_is_one_offline_page_and_text_stays_text(study, home):
    (home / "playtest-logs" / "broken.csv").write_text("nonsense", encoding="utf-8")
    assert main(["report", "--tables", "tidy", "--no-player-names"]) == 0
    page = (home / "playtest-report.html").read_text(encoding="utf-8")
    assert page.index("Findings") < page.index("<img") < page.index("broken.csv")
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    assert not re.search(r"""(src|href)=["'](?!data:|#)""", page)
    tables = "".join(file.read_text(encoding="utf-8") for file in (home / "tidy").iterdir())
    assert ("Quentin" in tables, "Ursula" in tables, "Player 1 yawned" in tables or "Player 2 yawned" in tables) == (
        False,
        False,
        True,
    )
    with pytest.raises(ValueError, match="is not a report"):
        wb.report(study.logs, home / "playtest-logs" / "broken.csv")
