"""Hints beside options and rolls, and whose turn is next."""

import pytest

import workbench as wb
from tests.pieces import starter
from tests.tiny import tiny
from workbench import core
from workbench.core import Card, Game, Hint, Row, entry, filled, tracked
from workbench.core.errors import RuleError
from workbench.games import matrix, supers
from workbench.games.matrix.attacks import opposed_roll
from workbench.play.stepping.stepped_table import turn_of


def hints(fight, topic, **given):
    return next(each.hints for each in fight.view.screen(**given) if each.topic == topic)


def play_to(fight, topic, kind):
    while (fight.question.topic, fight.question.kind) != (topic, kind):
        fight.auto()
    return fight


def brawl(rules=None, seed=1):
    return wb.Fight(rules or matrix.Rules(), matrix.roster["Guard"], matrix.roster["Rebel"], seed=seed)


class Spell(Row):
    """Deals {harm} harm."""

    harm: int = entry(2, "Its harm")


class Blade(Row):
    damage: int = entry(3, "Its damage")
    is_heavy: bool = entry(True, "Whether it is heavy")
    reach: int = entry(0, "Its reach")


def small_game(given, secrets=None):
    class Rules(core.Rules):
        spells: tuple[Spell, ...] = filled((Spell(name="zap"), Spell(name="burn", harm=5)), "Spells")
        blades: tuple[Blade, ...] = filled((Blade(name="axe"), Blade(name="pin", is_heavy=False)), "Blades")

    class Sheet(core.Character):
        pass

    class Duellist(core.Fighter):
        ward: int = tracked(7)
        skill: int = tracked(2)

    def play_round(rules, table):
        for me in table.turns():
            table.choose_from(me, "spell", "zap", rules.spells)
            table.choose_from(me, "blade", "axe", rules.blades)
            table.choose(me, "last", "burn", {"burn": True, "wait": True, "flee": False})
            table.roll(me, "zap", "d4")
            needed = table.enemies(me)[0].ward
            table.tell("cast", me, "{who} casts", hit=table.roll(me, "cast", "d20") >= needed)

    Game(
        name="hinted",
        rules=Rules,
        character=Sheet,
        fighter=Duellist,
        enter=lambda rules, sheet: Duellist.from_sheet(sheet),
        is_out=lambda rules, me: False,
        card=lambda rules, me: Card("", 0),
        play_round=play_round,
        hints=given,
        secrets=secrets or {},
    )
    return wb.Fight(Rules(), Sheet(name="A"), Sheet(name="B"), seed=1)


def test_rows_explain_themselves():
    fight = small_game({})
    assert hints(fight, "spell") == {"zap": Hint("Deals 2 harm."), "burn": Hint("Deals 5 harm.")}
    assert hints(fight, "blade") == {"axe": Hint("damage 3, is heavy"), "pin": Hint("damage 3")}
    assert hints(fight, "last") == {"burn": Hint("Deals 5 harm.")}
    assert hints(play_to(fight, "zap", "roll"), "zap") == {"": Hint("Deals 2 harm.")}


def test_a_reason_shows_only_while_its_option_is_barred():
    fight = small_game({"last": {"burn": Hint(cost="1", barred="no"), "flee": Hint(barred="cornered"), "hide": "Gone"}})
    assert hints(fight, "last") == {"burn": Hint("Deals 5 harm.", cost="1"), "flee": Hint(barred="cornered")}


@pytest.mark.parametrize(
    ("hint", "cause"),
    [
        (lambda missing: "", "it takes missing"),
        (lambda: 3, "a text or a Hint"),
        (lambda: 1 / 0, "division"),
        (lambda table, who: table.roll(who, "cast", "d6"), "may not call roll"),
    ],
)
def test_a_failing_hint_says_so_and_stops_nothing(hint, cause):
    fight = play_to(small_game({"cast": hint}), "cast", "roll")
    assert cause in hints(fight, "cast")[""].text
    fight.answer(3)
    with pytest.raises(RuleError, match=cause):
        fight.view.check_hints()


def test_only_the_game_master_sees_what_may_come_from_a_secret():
    def cast(who, needed):
        return Hint(f"Ward {who.ward}", cost="high" if needed > 5 else "low", adds=who.skill, needs=needed)

    fight = play_to(small_game({"cast": cast}, {"ward": "game master"}), "cast", "roll")
    assert hints(fight, "cast") == {"": Hint("Ward 7", cost="high", adds=2, needs=7)}
    assert hints(fight, "cast", watchers=["A"]) == {"": Hint(adds=2)}
    assert fight.view.at_once({}, {})[0].question.hints == {"": Hint(adds=2)}
    assert fight.view.seen_by().next_up == "B"


def test_a_hint_shows_a_fighters_own_secret_to_their_player_alone():
    fight = play_to(small_game({"cast": lambda who: Hint(adds=who.ward)}, {"ward": "holder"}), "cast", "roll")
    assert [hints(fight, "cast", watchers=each)[""].adds for each in (["A"], ["B"], [])] == [7, None, None]
    assert fight.view.at_once({}, {})[0].question.hints == {"": Hint(adds=7)}


@pytest.mark.parametrize(("hint", "shown"), [("lambda rules: f'{rules.die}'", "d6"), ("lambda who: f'{who.hp}'", "")])
def test_a_roll_that_an_earlier_one_may_forestall_keeps_a_hint_that_no_roll_changes(hint, shown):
    race = """
def play_round(rules, table):
    for me in table.everyone():
        if table.roll(me, "run", rules.die) == 6:
            return
"""
    game, hero, orc = tiny(more=race, game=f"hints=dict(run={hint})")
    _, second = wb.Fight(game.Rules(), hero, orc, seed=2).view.screen()
    assert second.hints.get("", Hint()).text == shown


def test_a_second_roll_does_not_give_away_the_first():
    fight = play_to(wb.Fight(supers.Rules(), supers.roster["Bob"], supers.roster["Soldier"], seed=1), "attack", "roll")
    attack, dodge = (hints(fight, topic)[""] for topic in ("attack", "dodge"))
    assert dodge.adds is not None
    assert dodge.needs is None
    assert fight.view.at_once({}, {})[1].question.hints[""] == dodge
    fight.answer(6)
    assert hints(fight, "dodge")[""].needs == attack.adds + 6


@pytest.mark.parametrize("ties", ["attacker", "defender"])
@pytest.mark.parametrize(("game", "topic", "roll"), [(matrix, "defence", 0), (supers, "dodge", 5)])
def test_a_defence_that_reaches_what_it_needs_is_just_enough(game, topic, roll, ties):
    fight = wb.Fight(game.Rules(ties=ties), *[list(game.roster.values())[2]] * 2, seed=2)
    play_to(fight, topic, "roll").undo()
    fight.answer(roll)
    hint = hints(fight, topic)[""]
    for short, word in ((0, "miss"), (1, "hit")):
        fight.answer(hint.needs - hint.adds - short)
        assert word in [line for line in fight.view.lines if line.get("topic") == "attack"][-1]["text"]
        fight.undo()


def test_the_willpower_hint_has_the_numbers_of_the_story():
    fight = wb.Fight(matrix.Rules(effect_difficulty=9), matrix.roster["Adept"], matrix.roster["Guard"], seed=1)
    fight.answer("Speed Up")
    hint = hints(fight, "Willpower")[""]
    fight.answer(1)
    assert f"{hint.adds + 1} needing {hint.needs}" in " ".join(fight.story)


def test_hints_follow_the_picks_on_a_screen_and_the_rules():
    fight = brawl(matrix.Rules(attack_cost=3))
    fight.answer(4), fight.answer(-4)
    play_to(fight, "action", "choice")
    assert hints(fight, "action")["attack"].cost == "3 AP"
    assert hints(fight, "boost")["roll"] == Hint("+1", cost="1 AP")


def test_hints_call_house_rules_and_keep_quiet_about_their_questions():
    def skill(rules, attacker, weapon):
        return 42

    fight = play_to(brawl(matrix.Rules().with_rule(skill)), "weapon", "choice")
    assert all(each.text.startswith("+42") for each in hints(fight, "weapon").values())

    def new_roll(rules, table, attacker, target, weapon, bonus, defence_bonus):
        return table.roll(attacker, "attack", "d6") > 3, 0

    fight = brawl(matrix.Rules().with_rule(new_roll, replaces=opposed_roll.__name__))
    while str(fight.question.dice) not in ("d6", "1d6"):
        fight.auto()
    assert hints(fight, "attack") == {}


@pytest.mark.parametrize("game", [matrix, supers])
def test_every_question_of_a_game_has_a_hint_that_works(game):
    sheets = list(game.roster.values())
    fight = wb.Fight(game.Rules(), sheets[-2:], sheets[2:6], seed=3)
    fight.finish()
    fight.view.check_hints()
    asked = {line["topic"] for line in fight.view.lines if line["kind"] in ("roll", "choice")}
    assert asked - {"roll-off"} <= set(game.game.hints)


def test_next_passes_over_someone_with_no_ap():
    fight = wb.Fight(matrix.Rules(), matrix.roster["Agent"], [matrix.roster["Bystander"], matrix.roster["Guard"]])
    assert fight.view.seen_by().next_up == ""  # the dice have yet to decide
    while fight.question.topic != "AP":
        fight.answer("none")
    for roll in (4, -4, 1):
        fight.answer(roll)
    assert (fight.question.fighter, fight.view.seen_by().next_up) == ("Agent", "Guard")


@pytest.mark.filterwarnings("ignore:.*does nothing")
@pytest.mark.parametrize("like", ["d20", "pool"])
def test_hurrying_through_the_past_leads_to_the_same_questions(like):
    rules, roster = starter(like)
    sheets = list(roster.values())
    fight = wb.Fight(rules, sheets[:2], *[sheets[-2:]] * (rules.game.most_sides > 1), seed=2)

    def ahead(play):
        seen = []

        def autopilot(question, table):
            seen.append((question.automatic(), table.step, table.told, table.pauses, turn_of(table, question)))
            return None if seen[3:] else question.automatic()

        play(autopilot=autopilot)
        return seen

    while fight.question and fight.steps < 25:
        if fight.steps in (3, 12):
            fight.modify(fight.fighters[0], 2)
        assert ahead(fight._timeline.look_ahead) == ahead(fight._timeline.try_out) != []
        fight.auto()
