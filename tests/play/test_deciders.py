"""The game master and whole sides choose and roll at every table."""

from fractions import Fraction

import pandas as pd
import pytest

import workbench as wb
from tests.tiny import tiny
from tests.widgets.driving import button, shown

GAME = """
class Field(core.Scene):
    fear: int = tracked(2, lasting=True)
def scene(rules, fighters): return Field()
class Steady(Tactic):
    def press(self, fear): return "yield"
    def rally(self): return "hold"
class Cruel(Steady):
    def press(self, fear): return "spend"
    def rally(self): return "charge"
class Fickle(Steady):
    asked = 0
    def press(self, fear):
        self.asked += 1
        return "spend" if self.asked % 2 else "yield"
def meddle(rules, table, victim):
    gm = table.game_master
    table.scene.fear += 1
    if table.choose(gm, "fear", gm.tactic.press(table.scene.fear), {"spend": True, "yield": True}) == "spend":
        table.scene.fear -= 1
        harm = table.roll(gm, "rocks", "d2")
        victim.hp -= harm
        table.tell("spend", gm, "{who} spends a Fear", cost=1, on="rocks")
        table.tell("damage", gm, "Rocks fall", taken=harm, target=victim)
def rally(rules, table, me):
    side = table.whole_side(me.side)
    me.bonus = int(table.choose(side, "rally", side.tactic.rally(), {"hold": True, "charge": True}) == "charge")
def camp(rules, table):
    meddle(rules, table, table.fighters[0])
"""


def seated(tactic="cruel", before="if me.side: meddle(rules, table, foe)", after="rally(rules, table, me)"):
    game, hero, orc = tiny(
        rules=f'game_master_tactic: str = filled("{tactic}", "How the game master plays")',
        before=before,
        after=after,
        more=GAME,
        game="scene=scene, tactics=[Steady, Cruel, Fickle]",
    )
    return game, hero.replace(hp=14), orc


def play_until(fight, topic):
    while fight.question.topic != topic:
        fight.auto()
    return fight


def choices(fight, topic):
    return [line["choice"] for line in fight.view.lines if (line["kind"], line.get("topic")) == ("choice", topic)]


def test_the_game_master_is_asked_modified_logged_and_resumed():
    game, hero, orc = seated()
    fight = play_until(wb.Fight(game.Rules(), hero, orc, seed=1, log="logs"), "fear")
    assert (fight.question.fighter, fight.question.suggested) == ("Game master", "spend")
    fight.answer("spend")
    fight.modify("game master", 3)
    fight.answer(2)
    assert fight.fighter("Hero").hp == 14 - 5
    assert "Game master spends a Fear" in fight.story
    assert [each.name for each in fight.fighters] == ["Hero", "Orc"]
    assert wb.Fight.resume(fight.path).finish().story == fight.finish().story
    assert wb.read_logs("logs").problems.empty


def test_the_stepper_shows_that_it_is_their_go():
    game, hero, orc = seated()
    panel = wb.stepper(play_until(wb.Fight(game.Rules(), hero, orc, seed=1), "fear"))
    assert "Game master</b> to play" in shown(panel)
    button(panel, "Spend").click()
    assert panel.fight.question.prompt == "Game master rolls d2 for rocks"


def test_their_tactic_is_a_rule_and_can_change_in_mid_fight():
    game, hero, orc = seated("steady")
    fight = wb.Fight(game.Rules(), hero, orc.replace(hp=50), seed=1).finish_round()
    with pytest.raises(wb.BadInput, match="tactic for the game master"):
        fight.change_rules(game_master_tactic="kind")
    fight.change_rules(game_master_tactic="cruel")
    assert choices(fight.finish_round(), "fear") == ["yield", "spend"]


def test_what_their_tactic_remembers_lasts_from_round_to_round():
    game, hero, orc = seated("fickle")
    fight = wb.Fight(game.Rules(max_rounds=3), hero.replace(hp=90), orc.replace(hp=90), seed=1)
    while fight.question:
        fight.auto()
    assert choices(fight, "fear") == ["spend", "yield", "spend"]


def test_a_side_has_its_first_members_tactic_and_a_new_side_gets_a_seat():
    game, hero, orc = seated()
    fight = wb.Fight(game.Rules(), [hero.replace(tactic="cruel"), hero.replace(name="Page")], orc.replace(hp=99))
    fight.add(orc.replace(name="Wolf"), 2)
    fight.finish_round()
    said = [(line["fighter"], line["choice"]) for line in fight.view.lines if line.get("topic") == "rally"]
    assert said == [("Side 1", "charge"), ("Side 1", "charge"), ("Side 2", "hold"), ("Side 3", "hold")]


def test_they_are_run_like_the_foes_until_told_otherwise_and_through_a_rest():
    game, hero, orc = seated()
    journey = wb.Journey(game.Rules(), wb.Adventure(hero.replace(hp=90), orc, game.camp, orc), seed=1, log="logs")
    journey.fight.run("Orc", "tactic", "auto")
    assert [journey.fight.view.control(each).by for each in ("Game master", "Side 1")] == ["tactic", "person"]
    journey.fight.finish()
    assert journey.go_on().view.control("Game master") == ("tactic", "auto")
    journey.fight.run("Game master", "person")
    journey.fight.finish()
    journey.go_on().auto()
    assert wb.Journey.resume(journey.fight.path).fight.view.control("Game master") == ("person", "auto")


def test_figures_from_logs_and_from_simulation_agree():
    game, hero, orc = seated()
    result = wb.simulate(game.Rules(), hero, orc, fights=6, engine="interpreted")
    theirs = result.fighters.set_index("fighter").loc["Game master"]
    assert theirs.dealt > 0 and theirs.fights == 6 and theirs[["out", "turns", "hp"]].isna().all()
    assert result.measures["Game master.fear: spend"] == result.measures["Game master.told spend"] > 0
    assert "“cruel” (Game master)" in result.players
    tables = [each.table for each in (result.figures, wb.analyse(result.logs()).figures())]
    simulated, played = (each.set_index(["fighter", "figure"])[["value", "fights"]].sort_index() for each in tables)
    pd.testing.assert_frame_equal(played, simulated)


def test_exact_odds_take_their_choice_and_their_roll():
    game, hero, orc = seated(before="meddle(rules, table, foe)")
    spent = wb.odds(game.Rules(), hero, orc)
    assert spent.damage[2] == Fraction(1, 12)
    assert "Game master" in spent.players
    assert wb.odds(game.Rules(), hero, orc, fear="yield").damage[2] == Fraction(1, 6)


@pytest.mark.parametrize(
    "keeping",
    [
        'if not hasattr(table, "game_master"): table.game_master = {"blows": 0}',
        'vars(table).setdefault("game_master", {"blows": 0})',
    ],
)
def test_a_game_that_keeps_its_own_game_master_on_the_table_plays_as_before(keeping):
    game, hero, orc = tiny(
        before=keeping, after='table.game_master["blows"] += 1; me.bonus = table.game_master["blows"]'
    )
    fight = wb.Fight(game.Rules(), hero, orc.replace(hp=50), seed=1).finish_round().finish_round()
    assert [each.bonus for each in fight.fighters] == [3, 4]
    assert fight.view.deciders == []
    assert len(wb.simulate(game.Rules(), hero, orc, fights=2, engine="interpreted").fighters) == 2


def test_a_fighter_may_have_the_same_name():
    game, hero, orc = seated()
    fight = play_until(wb.Fight(game.Rules(), hero, orc.replace(name="Game master", hp=50)), "fear")
    assert fight.question.fighter == "Game master 2"


def test_allies_include_the_fighter_and_other_allies_do_not():
    game, hero, orc = tiny(after="me.bonus = 10 * len(table.allies(me)) + len(table.other_allies(me))")
    fight = wb.Fight(game.Rules(), [hero, hero], orc.replace(hp=99)).finish_round()
    assert [each.bonus for each in fight.fighters] == [21, 21, 10]


def test_a_game_that_never_asks_them_has_nothing_for_them_to_learn():
    game, hero, orc = tiny()
    with pytest.raises(wb.BadInput, match=r"never ask table\.game_master"):
        wb.learn(game.Rules(), hero, orc, side="game master")


@pytest.mark.slow
def test_both_engines_agree_over_an_adventure():
    game, hero, orc = tiny(
        before="if me.side: meddle(rules, table, foe)",
        after="rally(rules, table, me)",
        more=GAME,
        game="scene=scene, tactics=[Cruel]",
    )
    day = wb.Adventure(hero.replace(hp=25), orc, game.camp, orc)
    plain, fast = (wb.simulate(game.Rules(), day, fights=300, engine=each) for each in ("interpreted", "compiled"))
    assert fast.compiled, fast.note
    assert {"Game master", "Side 1", "Side 2"} < set(fast.fighters.fighter)
    pd.testing.assert_frame_equal(fast.figures.table, plain.figures.table, check_exact=True)


@pytest.mark.slow
def test_the_game_master_and_a_side_learn():
    game, hero, orc = tiny(
        before="if me.side: meddle(rules, table, foe)",
        after="rally(rules, table, me)",
        more=GAME,
        game="scene=scene, tactics=[Steady]",
    )
    harsh = wb.learn(game.Rules(), hero.replace(hp=10), orc, side="game master", fights=3_000, engine="compiled")
    assert harsh.simulation.compiled, harsh.note
    assert harsh.wins < harsh.scripted - 0.1
    assert harsh.sentence.count("holds the party's wins") == 2
    assert "a learner (Game master)" in harsh.players
    rules = game.Rules().with_tactic(wb.load_tactic(harsh.tactic.save("harsh.json")))
    fight = wb.Fight(rules, *harsh.sides, seed=1, log="logs").finish()
    assert choices(fight, "fear")[0] == "spend"
    assert wb.Fight.resume(fight.path, rules).story == fight.story
    with pytest.raises(wb.BadInput, match="game master's tactic is called"):
        wb.learn(rules, *harsh.sides)
    with pytest.raises(wb.BadInput, match="Add only one"):
        wb.Fight(rules.with_tactic(harsh.tactic.named("other")), *harsh.sides)
    bold = wb.learn(rules, *harsh.sides, name="bold", fights=3_000, engine="compiled")
    assert bold.simulation.compiled, bold.note
    assert bold.scripted == harsh.wins < bold.wins - 0.03
