"""The sides and rules that the setup screen suggests."""

import pytest

import workbench as wb
from tests.adventuring import BEAR, KNIGHT, RAT, SCOUT, Character, Rules, short_rest
from tests.levelling import climb
from tests.tiny import tiny
from tests.widgets.driving import button, inside, pick, shown
from workbench.widgets.play_page import PlayPage

DAY = wb.Adventure([SCOUT, KNIGHT], RAT, short_rest, BEAR)
NEXT = "Next fight"


def opened(rules, headings=None, **encounters):
    return inside(PlayPage(rules, headings, encounters), css="wb-stepper")[0]


def side(panel, at):
    return inside(panel, css=f"wb-side-{at}")[0]


def names(fight):
    return [[each.name for each in members] for members in fight.view.sides]


@pytest.mark.parametrize("players", [0, 1])
def test_players_who_lost_start_the_next_fight_unhurt_on_their_own_side(players):
    sides = [[SCOUT], [BEAR]] if players == 0 else [[BEAR], [SCOUT]]
    fight = wb.Fight(Rules(), *sides, seed=1)
    fight.set("Bear", "health", 10)
    if players:
        fight.run("Bear", "tactic")
    panel = wb.stepper(fight.finish())
    assert button(panel, NEXT).description == "Next fight"
    button(panel, NEXT).click()
    assert f"Side {players + 1} was beaten" in shown(panel)
    button(panel, "Start the fight").click()
    assert names(panel.fight) == names(fight) and panel.fight.fighter("Scout").health == 1
    assert panel.fight.fighter("Bear").health == fight.fighter("Bear").health <= 10


@pytest.mark.parametrize("way", ["New fight", NEXT])
@pytest.mark.parametrize(("old", "new"), [("d4", "d6"), ("d6", "d4"), ("d6", "d8")])
def test_an_older_fight_does_not_put_the_next_on_its_rules(way, old, new):
    wb.Fight(Rules(blow=old), KNIGHT, RAT, seed=1, log="playtest-logs", tonight="Old?").finish()
    stronger = Character(name="Rat", most=7)
    panel = opened(Rules(blow=new), {"tonight": "New?"}, Cellar=[[KNIGHT], [stronger]])
    for label in ("Open", way):
        button(panel, label).click()
    assert "That fight had other rules" in shown(panel)
    if way == NEXT:
        button(panel, "Cellar").click()
    button(panel, "Start the fight").click()
    assert (panel.fight.rules, panel.fight.view.headings["tonight"]) == (Rules(blow=new), "New?")
    assert panel.fight.view.sides[1][0].sheet == stronger


def test_a_game_masters_change_outlasts_a_reload_but_not_a_new_question():
    fight = wb.Fight(Rules(), KNIGHT, RAT, seed=1, log="playtest-logs", tonight="Old?")
    fight.change_rules(blow="d8")
    fight.finish()
    for tonight, blow in (("Old?", "d8"), ("New?", "d4")):
        panel = opened(Rules(), {"tonight": tonight})
        for label in ("Open", "New fight"):
            button(panel, label).click()
        assert panel.rules == Rules(blow=blow)


@pytest.mark.parametrize("others", [{}, {"Cellar": [[KNIGHT], [RAT]]}])
def test_a_players_own_character_sets_out_with_the_party(others):
    Character(name="Mine", most=30).save()
    panel = opened(Rules(), Day=DAY, **others)
    pick(side(panel, 0), "Mine")
    for name in others:
        button(panel, name).click()
    button(panel, "Knight  ✕").click()
    assert "“Day” sets out with Scout, Mine." in shown(panel)
    button(panel, "Set out: Day").click()
    assert names(panel.fight)[0] == ["Scout", "Mine"]
    panel.fight.finish()
    panel.journey.go_on().auto()

    panel = opened(Rules(), Day=DAY, **others)
    button(panel, "Resume").click()
    assert (panel.journey.part, names(panel.fight)) == (1, [["Scout", "Mine"]])
    button(panel, "New fight").click()
    assert "other rules" not in shown(panel)
    button(panel, "Set out: Day").click()
    assert names(panel.fight)[0] == ["Scout", "Knight", "Mine"]


def test_a_character_who_was_edited_after_a_fight_still_sets_out():
    Character(name="Mine", most=30).save()
    panel = opened(Rules(), Day=DAY, Cellar=[[KNIGHT], [RAT]])
    pick(side(panel, 0), "Mine")
    for label in ("Start the fight", "To the end", NEXT):
        button(panel, label).click()
    Character(name="Mine", most=25).save()
    panel.announce_files()
    button(panel, "Set out: Day").click()
    assert names(panel.fight)[0] == ["Scout", "Knight", "Mine"]
    assert panel.fight.view.sides[0][2].sheet.most == 25


def test_players_who_won_are_offered_the_survivors():
    fight = wb.Fight(Rules(), SCOUT, RAT, seed=1)
    fight.remove("Rat")
    assert button(wb.stepper(fight.finish()), NEXT).description == "Next fight, with the survivors"


def test_a_fallen_fighters_secret_status_is_not_shown():
    game, hero, orc = tiny(
        more='def card(rules, fighter): return Card("Turned" if fighter.bonus else "Pure", harm=0)',
        game='secrets={"bonus": "game master"}',
    )
    fight = wb.Fight(game.Rules(), [hero, orc.replace(name="Page")], orc, seed=1)
    fight.set("Page", "bonus", 1)
    fight.set("Page", "hp", 0)
    panel = wb.stepper(fight.finish())
    button(panel, NEXT).click()
    assert "Page (Out)" in shown(panel) and "Turned" not in shown(panel)


def test_someone_at_another_level_than_the_rosters_says_so():
    game = climb(roster=("attack=attack,", "attack=attack, characters=[Character(name='Ann')],"))
    ann = game.game.roster["Ann"]
    panel = opened(game.Rules(), Later=[[ann.replace(level=3)], [ann]])
    assert [inside(side(panel, at), css="wb-chip")[0].description for at in (0, 1)] == ["Ann (level 3)  ✕", "Ann  ✕"]
