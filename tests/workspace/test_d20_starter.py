"""The game that `workbench new-game --like d20` writes."""

import ast
import inspect
from fractions import Fraction

import pytest

import workbench as wb
from tests.scripting import last, play
from workbench.core import take_picks
from workbench.core.encounters.prepared import as_arguments, encounters_of
from workbench.core.rulebook import Rulebook
from workbench.workspace.kit.building import recipe_for
from workbench.workspace.kit.bundled_files import bundle_files
from workbench.workspace.new_game import new_game


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("delve"))
        new_game(folder, "delve", "d20")
        return wb.load_game("delve")


def at(game, name, level):
    return game.advance(game.Rules(), game.roster[name], level)


def begun(game, party, foes=("Ogre",), rules=None):
    """A fight at its first choice, in which everyone acts in the order given."""
    party, foes = ([game.roster[each] if isinstance(each, str) else each for each in side] for side in (party, foes))
    fight = wb.Fight(rules or game.Rules(), party, foes, seed=1)
    return play(fight, *[20, 12, 7, 1][: len(fight.fighters) - 1], 1)


def blunt(game):
    """Rules in which the ogre does no harm."""
    return game.Rules().with_row(game.Weapon(name="tree trunk", damage="d4-20"))


def until(fight, round, who):
    """Play on to someone's action, with plain attacks that all miss."""
    while (fight.round, fight.question.fighter, fight.question.topic) != (round, who, "action"):
        topic = fight.question.topic
        fight.answer("attack") if topic == "action" else fight.answer(1) if is_one_d20(fight) else fight.auto()
    return fight


def is_one_d20(fight):
    return str(fight.question.dice) == "d20"


def test_a_critical_rolls_the_dice_again_but_not_their_number(game):
    rules = game.Rules().with_row(game.Weapon(name="sword", damage="1d12+3"))
    wall = game.Monster(name="Wall", armor=25, hit_points=100)
    assert sorted(wb.odds(rules, game.Hero(), wall).damage) == [0, *range(5, 28)]


def test_the_most_tangled_attack_has_exact_odds(game):
    situation = {"target.effects.prone": True, "attacker.effects.blessed": True}
    odds = wb.odds(game.Rules(), at(game, "Rogue", 5), game.roster["Ogre"], situation=situation)
    assert (odds.critical, max(odds.damage)) == (1 - Fraction(17, 20) ** 2, 2 * 4 * 6 + 3)


def test_negative_damage_does_not_heal(game):
    fight = play(begun(game, ["Ogre"], ["Goblin"], blunt(game)), 19, -19)
    assert (last(fight, "damage")["taken"], fight.fighter("Goblin").hp) == (0, 8)


def test_resistance_and_multiple_attacks(game):
    fight = play(begun(game, ["Fighter"], ["Skeleton"], game.Rules().with_row(spear_for_sword(game))), 19, 2)
    assert [last(fight, "damage")[name] for name in ("dealt", "resisted", "taken")] == [8, 4, 4]
    for level, attacks in [(3, 1), (4, 2)]:
        fight = begun(game, [at(game, "Fighter", level)])
        assert play(fight, *[1] * attacks).question.fighter == "Ogre"


def spear_for_sword(game):
    return game.Weapon(name="sword", damage_type="piercing")


def test_each_clerics_blessing_runs_its_own_course(game):
    fight = play(begun(game, ["Cleric", "Cleric", "Wizard"]), "bless", "bless")
    first, second, wizard = (each.name for each in fight.fighters[:3])
    fight.set(second, "hp", 0)
    effects = fight.fighter(wizard).effects
    assert (effects.count("blessed"), effects.is_from("blessed", fight.fighter(first))) == (1, True)


def test_concentration_ends_with_its_spell(game):
    rules = game.Rules().with_row(game.Bless(name="bless", rounds=2), "spells")
    fight = play(begun(game, ["Cleric"], rules=rules), "bless")
    assert list(until(fight, 2, "Cleric").fighter("Cleric").effects.names) == ["concentrating", "blessed"]
    assert not until(fight, 3, "Cleric").fighter("Cleric").effects.names


@pytest.mark.parametrize(
    "drop",
    [
        lambda fight: fight.set("Cleric", "hp", 0),
        lambda fight: fight.remove("Cleric"),
        lambda fight: fight.set("Cleric", "effects.concentrating", False),
    ],
)
def test_a_summon_goes_when_the_game_master_ends_its_casters_concentration(game, drop):
    fight = play(begun(game, [at(game, "Cleric", 2), "Wizard"]), "call wolf")
    drop(fight)
    assert (fight.fighter("Wolf").how_left, "concentrating" in fight.fighter("Cleric").effects) == ("vanished", False)
    fight.undo()
    assert not fight.fighter("Wolf").left


def test_healing_by_hand_clears_death_saves(game):
    fight = begun(game, ["Cleric", "Wizard"])
    for name, value in [("hp", 0), ("saves_failed", 2), ("saves_passed", 1)]:
        fight.set("Wizard", name, value)
    assert fight.fighter("Wizard").saves_failed == 2
    fight.set("Wizard", "hp", 5)
    assert (fight.fighter("Wizard").saves_failed, fight.fighter("Wizard").saves_passed) == (0, 0)


def test_conditions_end_on_the_stable(game):
    fight = begun(game, ["Cleric", "Wizard"])
    for name, value in [("hp", 0), ("saves_passed", 3), ("effects.poisoned", 2)]:
        fight.set("Wizard", name, value)
    assert "poisoned" in until(fight, 2, "Cleric").fighter("Wizard").effects
    assert "poisoned" not in until(fight, 3, "Cleric").fighter("Wizard").effects
    assert fight.view.seats[1].status == "Stable"


def test_a_latecomer_rolls_initiative_once_and_takes_that_place(game):
    fight = begun(game, ["Cleric"])
    fight.add(game.roster["Wizard"], 0)
    assert (fight.question.fighter, fight.question.topic) == ("Wizard", "initiative")
    until(play(fight, 20), 2, "Wizard")
    assert [line.get("topic") for line in fight.view.lines].count("initiative") == 3
    assert not [line for line in fight.view.lines if line["round"] == 2]


def test_moves_and_failed_saves_are_in_the_story(game):
    story = play(begun(game, ["Wizard"]), "fan of flames", 7, 2).story
    assert story[1:3] == ["Wizard moves 15 feet towards Ogre", "Ogre fails to save: 1 needing 13"]


def test_every_hero_is_legal_at_every_level_and_a_pick_says_what_it_needs(game):
    rules = game.Rules()
    book, heroes = Rulebook(rules), [at(game, hero.name, level) for hero in game.HEROES for level in range(1, 6)]
    assert [remark for hero in heroes for remark in book.remarks(rules, hero)] == []
    assert [game.advance(rules, hero, 1) for hero in heroes[4::5]] == list(game.HEROES)
    remarks = book.remarks(rules, game.roster["Fighter"].replace(feats=["cleave"]))
    assert [each.text for each in remarks] == ["Cleave needs heavy blows.", "Cleave needs level 3."]


def test_a_hero_who_rises_takes_only_the_picks_that_they_may(game):
    rules, nimble = game.Rules(), game.Hero(agility=5)
    assert game.advance(rules, nimble, 5).feats == ("tough",)
    caster = game.Hero(role="wizard", wits=5, spells=["sure dart"])
    assert game.advance(rules, caster, 2).spells == ("sure dart", "fan of flames", "bind")
    assert take_picks(rules, nimble.replace(feats=["cleave"], level=3), feats="alert").feats == ("cleave", "alert")
    with pytest.raises(wb.BadInput, match="tough"):
        take_picks(rules, nimble, feats=["tuogh"])


def test_the_round_names_no_class_or_feature_and_every_feature_has_its_text(game):
    rules = game.Rules()
    features = [*rules.traits, *rules.feats, *rules.spells]
    assert [each.name for each in features if not each.text or "{" in each.text] == []
    source = inspect.getsource(game)
    nodes = ast.walk(ast.parse(source[source.index("def play_round") : source.index("\nHEROES = ")]))
    written = {node.value for node in nodes if isinstance(node, ast.Constant)}
    assert written & {each.name for each in (*features, *rules.classes)} == {"attack"}  # the topic of a roll
    assert {each for each in written if type(each) in (int, float)} <= {0, 1, 100}


def test_a_list_of_that_name_is_never_taken_over(home):
    (home / "games").mkdir()
    (home / "games" / "mine-monsters.csv").write_text("name\n", encoding="utf-8")
    with pytest.raises(wb.BadInput, match=r"already a games/mine-monsters\.csv"):
        new_game(home, "mine", "d20")
    assert not (home / "games" / "mine.py").exists()


@pytest.mark.slow
def test_every_encounter_compiles_and_is_neither_foregone_nor_hopeless(game):
    rules = game.Rules()
    for name, encounter in encounters_of(rules).items():
        result = wb.simulate(rules, *as_arguments(encounter), fights=1_000, engine="compiled", threads=1)
        assert result.compiled, result.note
        assert 0.5 < result.wins[0] < 0.9, name


@pytest.mark.slow
def test_monsters_keep_up_with_the_party(game):
    foes = [game.roster[name] for name in ("Ogre", "Goblin", "Goblin", "Goblin", "Archer", "Archer")]
    levels = {"level": range(1, 6)}
    result = wb.sweep(game.Rules(), game.HEROES, foes, vary=levels, fights=1_000, engine="compiled", threads=1)
    wins = [float(each.wins[0]) for each in result.simulations]
    assert 0.68 < min(wins) <= max(wins) < 0.88, wins


@pytest.mark.slow
def test_the_party_gains_a_level_in_the_barrow_which_resumes_and_goes_into_a_kit(home):
    new_game(home, "delve", "d20")
    game = wb.load_game("delve")
    journey = wb.Journey(game.Rules(), encounters_of(game.Rules())["The barrow"], seed=1, log="logs").finish()
    resumed = wb.Journey.resume(journey.fight.path)
    assert (resumed.story, [each.level for each in resumed.fight.fighters[:4]]) == (journey.story, [2] * 4)
    assert "delve-monsters.csv" in "".join(bundle_files(recipe_for("delve"), home, []).game_files)


@pytest.mark.slow
def test_it_passes_the_game_check(home):
    new_game(home, "delve", "d20")
    assert wb.check_game("delve", fights=2).endswith("the same compiled and interpreted.")
