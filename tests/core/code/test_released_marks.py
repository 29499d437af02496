"""Files that name code by the second release's marks still find it, and today's marks stay as they are."""

import json
import shutil
from pathlib import Path

import pytest

import workbench as wb
from tests.core.code.cells import cell
from workbench.core.code.house_rules import NeedsHouseRules
from workbench.core.rules import has_version, with_house_rules

FROZEN = Path(__file__).parents[2] / "frozen" / "code-marks"


def text_of(name):
    return (FROZEN / name).read_text(encoding="utf-8")


@pytest.fixture
def axes(home):
    shutil.copytree(FROZEN, home, dirs_exist_ok=True)
    Path("games").mkdir()
    shutil.copy("game.py.txt", "games/axes.py")
    return wb.load_game("axes")


def house_rules(axes, luck=1):
    house = cell(text_of("house.py.txt").replace("LUCK = 1", f"LUCK = {luck}"))
    return axes.Rules().with_rule(house.fortune).with_tactic(house.Wild).with_tactic(wb.load_tactic("tactic-2.json"))


def test_every_kind_of_code_has_its_released_mark_and_todays(axes):
    """If today's marks must change, give them a new letter and keep the old way in core/legacy."""
    released, today = (json.loads(text_of(f"marks-{number}.json")) for number in (2, 3))
    for case, now in zip(released, today, strict=True):
        rules = axes.Rules().with_rule(cell(case["code"]).fortune)
        assert with_house_rules(axes.Rules(), {"fortune": case["mark"]}, rules, "rules=").version == rules.version
        assert (has_version(rules, case["version"]), has_version(axes.Rules(), case["version"])) == (True, False)
        assert [rules.house_rules["fortune"], rules.version] == now, case["code"]


def test_a_released_variant_fight_and_adventure_find_their_house_rules(axes):
    rules = house_rules(axes)
    assert axes.Rules.load("variant-2.toml", rules) == rules.replace(die="d8")
    fight = wb.Fight.resume("fight-2.csv", rules)
    assert (fight.steps, any(fight.view.stale), fight.finish().result) == (3, False, "won")
    journey = wb.Journey.resume(min(Path("adventure").iterdir()), rules)
    assert (len(journey.fights), journey.fight.steps) == (3, 1)


def test_a_released_tactic_is_stale_only_once_the_rules_change(axes):
    ann, orc = axes.Character(name="Ann", tactic="learned"), axes.Character(name="Orc")
    bystander = cell("import workbench_game_axes as axes\nclass Shy(axes.Steady): pass").Shy
    for rules in (house_rules(axes), house_rules(axes).with_tactic(bystander)):
        assert wb.simulate(rules, ann, orc, fights=2).note == ""
    for rules in (house_rules(axes, luck=2), house_rules(axes).replace(die="d8")):
        assert "rules have changed" in wb.simulate(rules, ann, orc, fights=2).note


def test_the_error_for_an_edited_house_rule_carries_its_parts(axes):
    with pytest.raises(
        NeedsHouseRules, match=r"^variant-2.toml: it needs .* as house_rules=\. One that was edited"
    ) as caught:
        axes.Rules.load("variant-2.toml", house_rules(axes, luck=2))
    ((name, mark),) = caught.value.missing.items()
    assert (name, caught.value.reason) == ("fortune", f"it needs the Python house rules fortune ({mark}).")
    assert mark in text_of("variant-2.toml")


def test_each_house_rule_comes_from_whichever_donor_has_it(axes):
    edited, only_the_rule = house_rules(axes, luck=2), axes.Rules().with_rule(cell(text_of("house.py.txt")).fortune)
    wanted = house_rules(axes)
    assert with_house_rules(axes.Rules(), wanted.house_rules, [edited, only_the_rule], "rules=") == wanted


def test_a_report_keeps_released_and_new_logs_apart_without_claiming_a_change(axes):
    Path("logs").mkdir()
    shutil.copy("fight-2.csv", "logs")
    wb.Fight(house_rules(axes), axes.Character(name="Ann"), axes.Character(name="Orc"), seed=1, log="logs").finish()
    table = wb.analyse("logs").versions().table
    assert len(table) == 2
    assert table.differences[1].startswith("Every value and table is the same. Their code cannot be compared")
