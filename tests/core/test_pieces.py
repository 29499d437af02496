"""Conditions, counters, scenes, places, comings and goings, and other endings."""

from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import pytest

import workbench as wb
from tests.pieces import bare, starter
from tests.scripting import asked, play
from workbench.core import Boxes, Clock, Conditions, Counters


def test_conditions_run_out_and_end_with_their_source():
    conditions, cleric = Conditions("cursed"), SimpleNamespace(seat=2)
    conditions.add("prone", 1)
    conditions.add("blessed", 3, source=cleric)
    conditions.tick()
    assert (str(conditions), conditions.is_from("blessed", cleric)) == ("cursed, blessed (2)", True)
    assert not conditions.carried().is_from("blessed", cleric)
    conditions.remove_from(cleric)
    assert conditions.names == ["cursed"]


def test_counters_clocks_and_boxes_keep_their_bounds():
    slots, clock, stress = Counters({"first": 2}), Clock(4), Boxes(1, 2)
    slots.spend("first")
    slots.regain("first", 5)
    clock.tick(9)
    assert [stress.mark(1), stress.mark(1), stress.mark(1), stress.mark(0)] == [True, True, False, True]
    assert (slots["first"], slots["ninth"], str(clock), stress.free) == (2, 0, "4 of 4", 0)
    slots.set_part("first", 5)
    slots.spend("first")
    assert str(slots) == "first 4/2"
    with pytest.raises(ValueError, match="0 are left"):
        slots.spend("ninth")
    assert ("first" in slots, "ninth" in slots) == (True, False)
    with pytest.raises(TypeError, match="not iterable"):
        iter(slots)


def test_the_game_master_sets_pieces_and_they_are_logged_undone_and_carried():
    rules, a, b = bare("taken = table.roll(me, 'harm', 'd6') + ('prone' in target.conditions) * table.scene.fate")
    fight = wb.Fight(rules, wb.placed(a, "Stairs"), b, log="playtest-logs")
    for who, name, value in [("B", "conditions.prone", True), ("A", "conditions.hidden", 2), ("scene", "fate", 7)]:
        fight.set(who, name, value)
    fight.set("scene", "aspects.On Fire", True)
    fight.set("B", "zone", "HALL")
    with pytest.raises(ValueError, match="no zone 'moon'"):
        fight.set("B", "zone", "moon")
    again = wb.Fight.resume(play(fight, 1, 1).path)
    assert [(each.zone, each.hurt, str(each.conditions)) for each in again.fighters] == [
        ("stairs", 1, "hidden (2)"),
        ("hall", 8, "prone"),
    ]
    assert wb.read_logs().events.query("kind == 'scene'")[["fate", "aspects"]].values.tolist() == [[7, "On Fire"]]
    later = wb.Fight(rules, again.survivors(0), b, log="later").finish()
    assert str(wb.Fight.resume(later.path).fighter("A").conditions) == "hidden (2)"
    again.undo(again.steps)
    assert (again.scene.fate, len(again.scene.aspects), again.fighter("B").zone) == (3, 0, "roof")


def test_free_text_is_asked_of_a_person_and_stood_in_for_otherwise():
    game = bare("table.scene.aspects.add(table.ask(me, 'aspect', 'Off balance')); taken = 1")
    fight = wb.Fight(*game, log="playtest-logs")
    play(fight, "=Slippery, wet").auto()
    assert wb.Fight.resume(fight.path).scene.aspects.names == ["=Slippery, wet", "Off balance"]


def test_summons_act_and_those_who_flee_have_not_fallen():
    attack = """
    if me.name == "A" and table.round < 3:
        table.bring_in("Imp", me.side)
    if me.name == "B" and me.hurt > 5:
        table.leave(me, "conceded")
    taken = 0 * table.roll(me, "harm", "d4") + 1
    """
    fight = wb.Fight(*bare(attack), log="playtest-logs").finish()
    logs = wb.read_logs()
    assert logs.fighters[["fighter", "character", "won"]].values.tolist() == [
        ["A", "A", True],
        ["B", "B", False],
        ["Imp", "Imp", True],
        ["Imp 2", "Imp", True],
    ]
    assert (logs.rounds.query("fighter == 'B'").status.iloc[-1], fight.round) == ("Conceded", 3)
    assert [each.name for each in wb.Fight.resume(fight.path).survivors()] == ["A", "B"]


def test_the_dying_still_take_a_turn():
    rules, roster = starter("d20")
    fight = wb.Fight(rules, [roster["Wizard"], roster["Fighter"]], roster["Ogre"], seed=1)
    fight.set("Wizard", "hp", 0)
    play(fight, 20, 1).finish_round()
    assert [line["fighter"] for line in fight.view.lines if line.get("topic") == "death save"] == ["Wizard"] * 2


@pytest.mark.slow
def test_a_scene_with_one_side_is_won_or_lost_by_its_clocks():
    rules, roster = starter("pool")
    rules = rules.replace(job=1, alarm=1, pushing=False)
    fights = [play(wb.Fight(rules, roster["Lookout"], log="playtest-logs"), "2c", dice) for dice in ("1 2 6", "1 2 3")]
    assert [(each.result, each.winner) for each in fights] == [("won", 0), ("lost", None)]
    assert sorted(wb.read_logs().fighters.won) == [False, True]
    result = wb.simulate(rules, roster["Lookout"], fights=2_000, engine="interpreted")
    assert (result.lost.low < (5 / 6) ** 3 < result.lost.high, result.draws) == (True, 0)
    fight = wb.Fight(rules, roster["Lookout"])
    assert asked(fight) == ("Lookout", "the order")
    fight.set("scene", "job", 1)
    assert fight.finish().winner == 0


def test_a_game_with_one_side_has_odds_with_no_target():
    starter("pool")
    text = (
        (file := Path("games/pool.py")).read_text(encoding="utf-8").replace("table, me):", "table, me, target=None):")
    )
    file.write_text(text.replace("    card=card,", "    card=card, attack=act,"), encoding="utf-8")
    pool = wb.load_game("pool")
    assert wb.odds(pool.Rules(pushing=False), pool.roster["Lookout"]).hit == 1 - Fraction(5, 6) ** 3


@pytest.mark.parametrize(
    ("situation", "hit", "most"),
    [
        ({"target.x": 5}, Fraction(3, 4), 19),
        ({"target.x": 5, "target.conditions.prone": True}, 1 - Fraction(1, 16), 43),
        ({"Ogre.x": 5, "Fighter.x": 10}, Fraction(3, 4), 43),
        (lambda attacker, target: attacker.conditions.add("poisoned"), Fraction(9, 16), 19),
    ],
)
def test_odds_in_a_situation(situation, hit, most):
    rules, roster = starter("d20")
    attackers = [roster["Rogue"], *wb.placed(roster["Fighter"], -100)]
    odds = wb.odds(rules, attackers, roster["Ogre"], situation=situation)
    assert (odds.hit, max(odds.damage)) == (hit, most)


def test_a_piece_that_starts_differently_is_another_version(home):
    rules, *_ = bare("taken = table.draw(me, 'harm', table.scene.deck).rank")
    versions, file = [rules.version], home / "games" / "bare.py"
    for old, new in [("playing_cards(2)", "playing_cards(1)"), ('"roof"', '"attic"'), ('name="Imp"', 'name="Elf"')]:
        file.write_text(file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
        versions.append(wb.load_game("bare").Rules().version)
    assert (len(set(versions)), "?" in "".join(versions)) == (4, False)


def test_a_released_game_keeps_its_own_names_on_the_table():
    game = bare("table.draw = table.deck = table.ask = [2]; me.state = 1; taken = table.draw[0]")
    assert wb.Fight(*game).finish().round == wb.simulate(*game, fights=3).mean_rounds == 6


@pytest.mark.parametrize(
    ("piece", "use"),
    [
        ("Clock(900)", "KEPT.tick(); taken = KEPT.filled"),
        ("Conditions()", "taken = 1 + 3 * len(KEPT); KEPT.add('wet')"),
        ("Counters({'luck': 900})", "KEPT.spend('luck'); taken = KEPT['luck'] % 5"),
        ("Deck(playing_cards())", "taken = table.draw(me, 'harm', KEPT).rank"),
    ],
)
def test_a_global_piece_that_play_changes_is_refused(piece, use):
    with pytest.raises(wb.RuleError, match="changes KEPT"):
        wb.simulate(*bare(use, ("def is_out", f"KEPT = {piece}\ndef is_out")), fights=5, engine="interpreted")


@pytest.mark.slow
@pytest.mark.parametrize("like", ["d20", "pool"])
def test_a_starter_passes_the_game_check(like):
    starter(like)
    assert wb.check_game(like, fights=3).endswith("the same compiled and interpreted.")


def test_what_a_game_keeps_on_the_table_lasts_the_fight_and_no_longer():
    attack = """
    table.grudges = [*getattr(table, "grudges", []), target]
    table.luck = getattr(table, "luck", 0) + table.roll(me, "luck", "d2")
    taken = table.roll(me, "harm", "d2") * 0 + table.luck * (table.grudges[0] is target)
    """
    game = bare(attack)
    result, fight = wb.simulate(*game, fights=1, engine="interpreted"), wb.Fight(*game, seed=1)
    while fight.question:
        fight.auto()
    assert (fight.story, fight.round) == (result.fight(0).story, result.mean_rounds)
    assert wb.odds(*game).damage == {1: Fraction(1, 2), 2: Fraction(1, 2)}


def test_a_clock_follows_its_rule_and_a_condition_takes_the_games_spelling():
    rules, roster = starter("pool")
    fight = wb.Fight(rules, roster["Lookout"], seed=1)
    fight.set("scene", "job", 2)
    fight.change_rules(job=3)
    assert str(fight.scene.job) == "2 of 3"
    game = bare("taken = int('On Fire' in target.conditions)")
    assert wb.odds(*game, situation={"target.conditions.on fire": True}).mean_damage == 1
    with pytest.warns(UserWarning, match="Did you mean 'On Fire'"):
        wb.odds(*game, situation={"target.conditions.on fyre": True})
