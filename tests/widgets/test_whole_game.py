"""A game's encounters, challenges and different sheets, on its screens and in its reports."""

import pytest

import workbench as wb
from tests.pieces import starter
from tests.two_sheets import wilds
from tests.widgets.driving import button, pick, shown
from workbench.core.encounters.prepared import encounters_of
from workbench.workspace.kit.building import recipe_for
from workbench.workspace.kit.bundled_files import bundle_files


def test_the_play_page_starts_and_resumes_the_games_adventure():
    page = wb.play_page(wilds().Rules())
    assert "“The long way” sets out with Knight." in shown(page)
    button(page, "Set out: The long way").click()
    for label in ("To the end", "On to: chase", "One step", "Game master"):
        button(page, label).click()
    pick(page, "End the challenge")
    page.close()
    page = wb.play_page(wilds().Rules())
    button(page, "Resume").click()
    assert "Chase, round 1" in shown(page)
    page.close()


def test_a_slip_in_the_encounters_is_shown_and_stops_nothing():
    panel = wb.stepper(wilds(("2 Wolf", "2 Wulf")).Rules())
    assert "Did you mean" in shown(panel)
    assert button(panel, "Start the fight")


def test_a_kit_offers_the_games_encounters_after_its_own():
    wilds()
    found = recipe_for("wilds", encounters=["Duel: Knight v Ogre"]).follow().encounters
    assert list(found) == ["Duel", "Den", "The long way"]


def test_the_builder_makes_saves_and_restores_either_sheet():
    game = wilds()
    panel = wb.builder(game.Rules())
    button(panel, "New Monster").click()
    panel._controls["name"].widget.value = "Rat"
    panel.close()
    panel = wb.builder(game.Rules())
    assert panel.character == game.Monster(name="Rat")
    button(panel, "Save character").click()
    assert game.Hero.load("characters/wilds/rat.toml") == game.Monster(name="Rat")
    pick(panel, "Druid")
    assert panel.character == game.roster["Druid"]


def test_a_monster_that_no_longer_fits_is_mended_as_a_monster():
    wilds().Monster(name="Rat", hp=30).save()
    game = wilds(("5, 1, 40", "5, 1, 20"))
    panel = wb.builder(game.Rules())
    button(panel, "Mend Rat").click()
    assert "Character builder: Monster" in shown(panel) and "no place on the sheet" not in shown(panel)


def test_challenges_are_reported_with_their_endings_and_apart_from_fights():
    game = wilds()
    way = encounters_of(game.Rules())["The long way"]
    chases = [wb.Journey(game.Rules(), way, seed, "logs").finish().fights[1] for seed in range(4)]
    study = wb.analyse("logs")
    logged = study.logs.fights.dropna(subset="challenge")
    assert sorted(logged.result) == sorted(each.result for each in chases)
    assert {*logged.matchup, *logged.adventure_name} == {"Chase: Knight v Wolf", "The long way"}
    (row,) = study.challenges().table.itertuples()
    assert (row.won * 4, row.lost * 4) == tuple(sum(each.result == how for each in chases) for how in ("won", "lost"))
    assert study.lengths().table.fights.sum() == len(study.logs.fights) - 4
    beside = wb.analyse(study.logs.only(challenge="chase")).beside_simulation(fights=20, engine="interpreted")
    assert "Chase: Knight v Wolf" in beside.sentence and "not simulated" not in beside.note


def test_a_challenge_shares_the_fights_version_and_an_edited_one_is_kept_apart():
    for edits in ([], [("gap >= rules.lead", "gap > rules.lead")]):
        rules = wilds(*edits).Rules()
        wb.Journey(rules, encounters_of(rules)["The long way"], 1, "logs").finish()
    study = wb.analyse("logs")
    assert set(study.logs.fights.version) == {rules.version}
    assert list(study.challenges().table.fights) == [1, 1]


def test_a_game_with_no_attack_has_no_talk_of_fights():
    rules, roster = starter("pool")
    calm, crew = rules.replace(pushing=False), list(roster.values())
    panel = wb.stepper(calm)
    said = [shown(panel)]
    panel = wb.stepper(calm, crew, seed=1)
    for label in ("To the end", "Game master"):
        button(panel, label).click()
    explorer = wb.explorer()
    study = wb.analyse(explorer.logs)
    ranked = wb.round_robin(calm, crew, fights=10, engine="interpreted")
    results = ranked, study.lengths(), study.wins(), study.figures(), study.corrections()
    said += [shown(panel), shown(explorer), *map(repr, results)]
    assert [each for each in " ".join(said).lower().split() if "fight" in each and "fighter" not in each] == []


@pytest.mark.slow
def test_check_game_plays_the_encounters_and_parts_that_are_not_reached():
    assert "plays of its 2 encounters" in wb.check_game(wilds(), fights=4)
    doomed = wilds(("wolf, run,", "[roster['Ogre']] * 9, run,"), ("rules.lead:", "rules.leed:"))
    with pytest.raises(AssertionError, match=r"(?s)leed.*In the encounter “The long way”"):
        wb.check_game(doomed, fights=1)


@pytest.mark.slow
def test_a_kit_carries_the_monsters_file_and_plays_the_encounters(home):
    wilds().Monster(name="Rat").save()
    bundle = bundle_files(recipe_for("wilds"), home, [])
    assert "wilds.csv" in "".join(bundle.game_files)
    assert (bundle.report.encounters, bundle.report.characters[-1]) == (["Den", "The long way"], "Rat")
