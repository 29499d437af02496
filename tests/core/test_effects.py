"""Conditions from several sources, which the table counts down by a named fighter's turns."""

import pytest

import workbench as wb
from tests.simulation.test_compiler import both_ways
from tests.tiny import tiny
from tests.widgets.driving import box, button, pick, shown
from workbench.core import Effects, Fighter
from workbench.core.errors import BadInput

FIELD = "effects: Effects = tracked(Effects(), lasting=True)"
SHOW = 'table.tell("seen", me, "{held}", held="x" if table.fighters[0].effects else ".")'
FIRST_TURN = "if table.round == 1 and me.seat == {seat}: table.fighters[0].effects.add({given})"
SKIRMISH = dict(  # noqa: C408
    fighter=FIELD,
    more="class Field(core.Scene):\n    effects: Effects = tracked(Effects(), lasting=True)\n"
    "def scene(rules, fighters): return Field()",
    game="scene=scene",
    before="""luck = table.roll(me, "luck", "d6")
    if luck == 1: foe.effects.add("marked", source=me, until_start_of=me)
    if luck == 2: foe.effects.add("marked", 2, me, until_end_of=me)
    if luck == 3: me.effects.add("angry", 3, foe)
    if luck == 4: table.scene.effects.add("fog", until_end_of=foe)
    if luck == 5: foe.effects.remove_from(me)
    if luck == 6 and me.effects.remove("angry", foe): me.effects.add("angry", this_turn=True)""",
    damage='foe.effects.count("marked") + me.effects.turns_left("angry") + ("fog" not in table.scene.effects)',
)


def seen(seat, given, after="", sides=(1, 2), turns=9):
    """Say, for each turn, whether the first fighter holds anything once that turn's fighter has acted."""
    before = f"{FIRST_TURN.format(seat=seat, given=given)}\n    {SHOW}"
    game, hero, _ = tiny(fighter=FIELD, before=before, damage="0", after=after)
    rules = game.Rules(max_rounds=4)
    story = wb.Fight(rules, *([hero] * count for count in sides), seed=1).finish().story
    return "".join(line.strip() for line in story if line.strip() in ("x", "."))[:turns]


def blessed_twice(**more):
    before = 'if table.round == 1 and me.side: foe.effects.add("blessed", 2 + me.seat, me)'
    game, hero, orc = tiny(fighter=FIELD, before=before)
    fight = wb.Fight(game.Rules(), hero, [orc.replace(hp=90), orc.replace(name="Imp", hp=90)], seed=1, **more)
    while fight.round < 2:
        fight.answer(1)
    return game, fight


@pytest.mark.parametrize(
    ("seat", "given", "held"),
    [
        (1, '"a"', ".xxxxxxxx"),
        (1, '"a", until_start_of=me', ".xxx....."),
        (1, '"a", until_end_of=me', ".xxxx...."),
        (1, '"a", until_end_of=me, this_turn=True', ".x......."),
        (1, '"a", 2, until_start_of=me', ".xxxxxx.."),
        (1, '"a", until_end_of=table.fighters[2]', ".xx......"),
        (1, '"a", 1', ".xxx....."),
        (0, '"a", 1', "xxxx....."),
        (1, '"a", 0', "........."),
    ],
)
def test_an_effect_lasts_until_the_turn_that_it_names(seat, given, held):
    assert seen(seat, given) == held


@pytest.mark.parametrize("goes", ["me.hp = 0", "table.leave(me)"])
@pytest.mark.parametrize("until", ["until_start_of", "until_end_of"])
def test_it_ends_where_the_turn_of_someone_who_is_gone_would_have_come(goes, until):
    assert seen(1, f'"a", {until}=me', f"if me.seat == 1: {goes}", turns=6) == ".xxx.."


def test_each_source_runs_its_own_course():
    one, other, effects = Fighter(name="One", seat=1), Fighter(name="Other", seat=2), Effects("prone")
    effects.add("blessed", 5, one)
    effects.add("blessed", 3, other)
    effects.add("blessed", 1, one)
    assert (effects.names, effects.count("blessed"), effects.turns_left("blessed")) == (["prone", "blessed"], 2, 3)
    effects.remove_from(other)
    assert str(effects) == "prone; blessed (from One, 1 turn)"
    assert not effects.remove("blessed", other)
    assert effects.remove("blessed")
    assert effects == Effects("prone")
    with pytest.raises(ValueError, match="take out the call to tick"):
        effects.tick()


def test_a_round_without_turns_says_when_they_start_and_end():
    own = """def play_round(rules, table):
    for me in table.everyone():
        table.start_turn(me)
        attack(rules, table, me, table.enemies(me)[0])
        table.end_turn(me)"""
    before = 'if table.round == 1: me.effects.add("a", until_end_of=me)'
    game, hero, _ = tiny(fighter=FIELD, before=before, damage='int("a" in me.effects)', more=own)
    assert wb.Fight(game.Rules(max_rounds=5), hero, hero).finish().fighters[0].hp == 88


def test_the_game_master_edits_one_and_it_keeps_its_source_through_undo_and_resume():
    game, fight = blessed_twice(log="playtest-logs")
    fight.set("Hero", "effects.Blessed (from imp)", 9)
    fight.answer(1)
    effects = fight.fighter("Hero").effects
    assert effects.parts() == {"blessed (from Orc)": 2, "blessed (from Imp)": 8}
    assert effects.is_from("blessed", fight.fighter("Imp"))
    assert wb.Fight.resume(fight.path, game.Rules()).fighter("Hero").effects == effects
    with pytest.raises(BadInput, match=r"There is no effect 'blessed .from Ogre.'"):
        fight.set("Hero", "effects.blessed (from Ogre)", 1)
    fight.set("Hero", "effects.blessed", False)
    fight.set("Hero", "effects.dazed", 1)
    fight.answer(1)
    assert str(fight.fighter("Hero").effects) == "dazed (1 turn)"
    fight.finish()
    assert not fight.fighter("Hero").effects
    assert wb.replay(fight.path).verdict == "same"


def test_cards_show_each_source_and_the_drawer_offers_it():
    _, fight = blessed_twice()
    panel = wb.stepper(fight)
    assert "blessed (from Orc, 3 turns)" in shown(panel)
    button(panel, "Game master").click()
    pick(panel, "Set a value")
    pick(panel, "Effects: blessed (from Orc)")
    box(panel, "Turns").value = "no"
    button(panel, "Apply").click()
    assert fight.fighter("Hero").effects.parts() == {"blessed (from Imp)": 4}


def test_the_next_scene_knows_the_party_as_sources_and_no_foe():
    before = """if table.round == 1 and me.name != "Hero" and table.fighters[0].hp == 90:
        table.fighters[0].effects.add("touched", 50, me, until_start_of=me)"""
    game, hero, orc = tiny(fighter=FIELD, before=before, damage="2")
    adventure = wb.Adventure([hero, hero.replace(name="Priest")], orc, orc)
    journey = wb.Journey(game.Rules(), adventure, seed=1, log="playtest-logs")
    journey.fight.finish()
    fight = journey.go_on()
    effects = fight.fighter("Hero").effects
    assert effects.tags("") == [
        "touched (from Priest, 46 of their turns)",
        "touched (from an earlier Orc, 46 of their turns)",
    ]
    assert [effects.is_from("touched", each) for each in fight.fighters] == [False, True, False]
    assert wb.Fight.resume(fight.finish().path, game.Rules()).fighter("Hero").effects == fight.fighter("Hero").effects


def test_exact_odds_see_effects():
    game, hero, orc = tiny(**SKIRMISH)
    assert wb.odds(game.Rules(), hero, orc).mean_damage == pytest.approx(10 / 6)
    assert wb.odds(game.Rules(), hero, orc, situation={"target.effects.marked": 2}).mean_damage == pytest.approx(16 / 6)


@pytest.mark.slow
def test_effects_compile_in_fights_and_adventures():
    game, hero, orc = tiny(**SKIRMISH)
    party = [hero.replace(hp=25), hero.replace(name="Priest", hp=40)]
    assert both_ways(game.Rules(), party, [orc] * 4, fights=300).compiled
    assert both_ways(game.Rules(), wb.Adventure(party, [orc] * 2, [orc] * 3), fights=300).compiled
    assert wb.check_game("tiny", fights=3).endswith("the same compiled and interpreted.")


@pytest.mark.slow
def test_a_learner_sees_effects():
    before = """if table.roll(me, "omen", "d2") == 1: foe.effects.add("open", this_turn=True, until_end_of=me)
    blow = table.choose(me, "blow", "low", {"low": True, "high": True})
    is_right = me.side == 1 or (blow == "high") == ("open" in foe.effects)"""
    game, hero, orc = tiny(fighter=FIELD, before=before, damage="100 * is_right")
    assert wb.learn(game.Rules(), hero, orc, fights=5_000).wins > 0.9


@pytest.mark.parametrize("made", ["core.Effects()", "Timers()"])
def test_effects_that_are_first_made_in_play_count_down(made):
    before = f"if table.round == 1: me.late = {made}; me.late.add('slowed', 1)"
    more = "from workbench.core import Effects as Timers" * (made == "Timers()")
    game, hero, orc = tiny(fighter="late: object = None", before=before, damage="0", more=more)
    fight = wb.Fight(game.Rules(max_rounds=3), hero, orc, seed=1).finish()
    assert [each.late.names for each in fight.fighters] == [[], []]
