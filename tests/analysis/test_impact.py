"""`impact` finds what a change moves with no matchups given, and says so when nothing did."""

import sys
from pathlib import Path

import pytest

import workbench as wb
from tests.tiny import tiny
from workbench.analysis.balance.matchups.matchup_survey import MatchupSurvey
from workbench.analysis.balance.matchups.plan import Plan
from workbench.analysis.display.progress import reported_to
from workbench.cli import main
from workbench.core.game import defined
from workbench.games import matrix

QUICK = {"fights": 20, "engine": "interpreted", "threads": 1}
ROSTER = 'characters=[Character(name="Knight", hp=9), Character(name="Rat", hp=1)]'
GEAR = {
    "top": 'class Armor(Row):\n    soak: int = entry(0, "Soak")',
    "rules": 'armors: tuple[Armor, ...] = filled((Armor(name="plate", soak=1),), "Armor")\n'
    '    max_rounds: int = filled(8, "Limit", 1, 50)',
    "sheet": 'wears: str | None = entry(None, "Worn", table="armors")',
    "fighter": "soak: int = 0",
    "enter": 'soak=find(rules.armors, sheet.wears, "armor").soak if sheet.wears else 0',
    "damage": 'max(0, table.roll(me, "damage", rules.die) - foe.soak)',
}


def rules_of(game=ROSTER, **parts):
    return tiny(game=game, **parts)[0].Rules()


def test_it_finds_the_head_count_at_which_a_change_shows_and_opens_its_fights():
    old = rules_of(ROSTER + ', encounters={"Cellar": "Knight v 2 Rat"}', rules='spare: int = filled(1, "Unused")')
    found = wb.impact(old, old.replace(die="d2"), **QUICK)
    top = found.table.iloc[0]
    assert top.matchup.endswith("× Rat") and top.matchup.startswith("Knight v") and top.confirmed
    assert top.after - top.before > 0.4 and top.fights == 80
    assert found.table.change.abs().is_monotonic_decreasing
    assert found.covered["encounter"] == ["Cellar"] and len(found.covered["pairing"]) == 3 and found.is_complete
    assert "It covered 1 encounter and 3 pairings" in found.note and top.matchup in found.sentence
    assert found.moved[0].after.runner.seed != 1
    before, after = found.fight("changed", before=True), found.fight("changed")
    assert (str(before.rules.die), str(after.rules.die)) == ("d6", "d2") and before.winner != after.winner
    assert len(found.logs(range(2), at="Cellar").fights) == 2
    assert found.figure().axes and "→" in found.to_html(with_chart=False)
    with pytest.raises(wb.BadInput, match="Did you mean 'Cellar'"):
        found.fight(0, at="Celar")

    same = wb.impact(old, old.replace(spare=2), **QUICK)
    assert same.sentence.startswith("Nothing moved:") and not same.moved and not same.table.change.any()


@pytest.mark.slow
def test_a_change_that_only_shuffles_the_dice_is_no_finding():
    old = rules_of(rules='waste: bool = filled(False, "Waste")', before='if rules.waste: table.roll(me, "x", "d6")')
    for seed in range(8):
        found = wb.impact(old, old.replace(waste=True), seed=seed, **QUICK)
        assert found.sentence.startswith("Nothing moved detectably") and not found.table.confirmed.any()


def test_it_tries_gear_that_nobody_wears_and_reports_a_stall():
    old = rules_of('characters=[Character(name="Knight", hp=4)]', **GEAR)
    found = wb.impact(old, old.replace(armors=[{"name": "plate", "soak": 6}, {"name": "hide"}]), **QUICK)
    assert "Stalls rise most in Knight with plate v Knight with plate" in found.sentence
    assert {each.matchup.kind for each in found.moved} == {"pick"}
    assert "has hide (wears), which got no matchup" in found.note


def test_an_error_under_the_new_rules_comes_first():
    old = rules_of(rules='split: int = filled(1, "Split")', before="if foe.hp == 1: 1 // rules.split")
    found = wb.impact(old, old.replace(split=0).named("broken"), **QUICK)
    assert "fail under “broken” alone" in found.sentence and "1 // rules.split" in found.sentence
    assert all(each.errors[0] is None and isinstance(each.errors[1], wb.RuleError) for each in found.failures)


def test_two_copies_of_a_file_leave_the_loaded_game_alone(home, capsys):
    game = tiny(game=ROSTER, rules='gone: int = filled(1, "Gone")')[0]
    text, modules = Path("games/tiny.py").read_text(encoding="utf-8"), sys.modules[game.__name__]
    edited = text.replace("hp=9", "hp=2").replace('"Rat"', '"Mouse"').replace("gone:", "fresh:")
    edited = edited.replace("characters=[", 'characters=[Character(name="Ogre"), ')
    Path("games/tiny.py").write_text(text.replace("characters=[", 'characters=[Character(name="Ogre"), '), "utf-8")
    Path("next.py").write_text(edited, encoding="utf-8")
    found = wb.impact("tiny", Path("next.py"), **QUICK)
    assert (defined["tiny"], sys.modules[game.__name__], game.Rules.game) == (game.game, modules, game.game)
    assert "Knight" in found.moved[0].matchup.name and not found.table.matchup.str.contains("Rat|Mouse").any()
    for words in ("Fresh is a new rule", "Gone is no longer", "sheets differ for Knight", "“next.py” has Mouse"):
        assert words in found.note
    assert found.fight("typical").winner is not None
    assert main(["impact", "games/tiny.py", "next.py", "--fights", "10", "--budget", "300", "--to", "moved.html"]) == 0
    assert "A larger budget" in capsys.readouterr().out and "<table" in Path("moved.html").read_text(encoding="utf-8")


def test_the_budget_holds_and_an_interrupt_keeps_what_was_found():
    old, played = rules_of(), []
    with reported_to(played.append):
        short = wb.impact(old, old.replace(die="d2"), budget=320, **QUICK)
    assert sum(played) == short.spent <= 320 and not short.is_complete and "1 of 3 pairings" in short.note

    def interrupt_once(count):
        played.append(count)
        if sum(played) - count < short.spent + 170 <= sum(played):
            raise KeyboardInterrupt

    with reported_to(interrupt_once):
        found = wb.impact(old, old.replace(die="d2"), **QUICK)
    assert len(found.table) == 4 and found.moved and "It was interrupted." in found.note


def test_a_survey_of_one_version_finds_where_each_pairing_tips():
    survey = MatchupSurvey(Plan(rules := rules_of()), 20, 1, "interpreted", 1)
    survey.run(10_000)
    closest = {each.matchup.family: each for each in survey.closest()}
    assert len(closest) == 3 and closest["Knight v Rat"].matchup.name == "Knight v 3 × Rat"
    assert survey.plan.versions == (rules,) and survey.is_complete


def test_bad_input_says_what_to_do():
    rules = rules_of("")
    Path("empty.py").write_text("x = 1", encoding="utf-8")
    for old, new, words in (
        (rules, rules, "no characters and no encounters"),
        (rules, 3, "new is 3"),
        (rules, "lost.py", "There is no file lost.py"),
        (rules, "empty.py", "not a game's file"),
        ("matrx", "tony", "Did you mean 'matrix'"),
        (matrix.Rules(), "no such variant", "variant"),
        ("matrix", "supers", "no character or encounter of the same name"),
    ):
        with pytest.raises(wb.BadInput, match=words):
            wb.impact(old, new)
    with pytest.raises(wb.BadInput, match="budget"):
        wb.impact(rules, rules, budget=10)


@pytest.mark.slow
def test_the_margin_on_every_hit_is_found_to_break_fights_against_crowds():
    old = matrix.Rules()
    new = old.replace(margin_adds_damage=True, undefended_margin=True)
    found = wb.impact(old, new, fights=100, budget=100_000, engine="compiled", threads=1)
    rows = found.table.set_index("matchup")
    for name, after in {"Trooper v 6 × Brawler": 0.01, "Agent v 6 × Adept": 0.07, "Adept v 4 × Brawler": 0.46}.items():
        assert rows.confirmed[name] and rows.before[name] > 0.97 and rows.after[name] == pytest.approx(after, abs=0.08)
    assert "Trooper v 6 × Brawler" in found.sentence


BESTIARY = {
    "top": """
class Knack(Row):
    def edge(self): return 0
class Rare(Knack):
    def edge(self): return 1
class Monster(core.Character):
    hp: int = level("Hit points", default=3, low=1, high=100)
KNACKS = (*(Knack(name=f"knack {at}") for at in range(30)), Rare(name="rare"))""",
    "rules": 'knacks: tuple[Knack, ...] = filled(KNACKS, "Knacks")',
    "sheet": 'knack: str | None = entry(None, "Knack", table="knacks")',
    "enter": 'bonus=find(rules.knacks, sheet.knack, "knack").edge() if getattr(sheet, "knack", None) else 0',
    "game": 'characters=[Character(name="Knight"), *(Monster(name=f"Beast {at}", hp=3) for at in range(60))]',
}


@pytest.mark.parametrize(
    ("before", "after", "first"),
    [
        ("hp=3)", "hp=90 if at == 47 else 3)", "Knight v Beast 47"),
        ("return 1", "return 9", "Knight with rare v Knight"),
    ],
)
def test_what_was_edited_is_tried_first_in_a_long_list(before, after, first):
    tiny(**BESTIARY)
    text = Path("games/tiny.py").read_text(encoding="utf-8").replace("r=Character,", "r=[Character, Monster],")
    Path("old.py").write_text(text, encoding="utf-8")
    Path("new.py").write_text(text.replace(before, after), encoding="utf-8")
    found = wb.impact("old.py", "new.py", budget=320, **QUICK)
    assert first in found.table.matchup.values and found.moved


def test_finding_nothing_in_a_part_of_the_matchups_is_not_the_last_word():
    found = wb.impact(rules := rules_of(), rules, budget=320, **QUICK)
    assert found.sentence.startswith("Nothing moved:") and found.sentence.endswith("the others may move.")
