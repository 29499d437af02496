"""What each seat may see of a stepped fight."""

import dataclasses
import warnings

import pytest

import workbench as wb
from tests.kuhn import kuhn
from tests.tiny import tiny
from workbench.core.errors import NoEffect


def dealt(first="K♠", second="J♠", **more):
    fight = wb.Fight(*kuhn(), seed=1, **more)
    for answer in (first, second, 6):
        fight.answer(answer)
    return fight


def everything_in(sight):
    """All that a sight holds, the question's private fields included."""
    return repr(dataclasses.asdict(sight))


def told(fight, *names, **more):
    return [line["text"] for line in fight.view.seen_by(*names, **more).story if line["kind"] != "round"]


def test_a_holder_sees_their_own_card_and_nobody_elses():
    fight = dealt()
    ann, bob = fight.view.seen_by("Ann").cards
    assert (ann.parts.facts, bob.parts.facts) == ({"Hand": 13, "Chips": 0}, {"Hand": "?", "Chips": 0})
    assert [(chip.text, chip.is_secret) for chip in ann.chips] == [("king", True)]
    assert told(fight, "Ann") == ["Ann draws K♠ for deal", "Ann rolls 6 for whim"]
    assert told(fight, "Bob") == ["Bob draws J♠ for deal"]
    assert told(fight) == []
    assert told(fight, "Ann", "Bob") == told(fight, game_master=True)
    assert fight.view.seen_by().order == ["Ann", "Bob"]
    with pytest.raises(wb.BadInput, match="Ann"):
        fight.view.seen_by("Anne")


def test_a_sight_is_the_same_whatever_is_hidden_from_it():
    def sights(first, second, seed, *names):
        fight = wb.Fight(*kuhn("cheat", "cheat"), seed=seed)
        for answer in (first, second, 6, "bet", 6, "fold"):
            yield everything_in(fight.view.seen_by(*names))
            fight.answer(answer)
        yield everything_in(fight.view.seen_by(*names))

    assert list(sights("K♠", "Q♠", 1, "Bob")) == list(sights("J♠", "Q♠", 2, "Bob"))
    assert list(sights("Q♠", "K♠", 1, "Ann")) == list(sights("Q♠", "J♠", 2, "Ann"))
    assert list(sights("K♠", "J♠", 1)) == list(sights("J♠", "Q♠", 2))
    assert list(sights("K♠", "Q♠", 1, "Ann")) != list(sights("J♠", "Q♠", 1, "Ann"))


def test_only_the_one_who_is_asked_gets_the_question_and_can_answer_it():
    fight = wb.Fight(*kuhn(), seed=1)
    for who, answer in (("Ann", "ks"), ("Bob", "js"), ("Ann", 3), ("Ann", "bet")):
        others = fight.view.seen_by("Bob" if who == "Ann" else "Ann")
        assert (others.question, others.waiting_for) == (None, who)
        fight.submit([(fight.view.seen_by(who).question, answer)])
    assert told(fight, "Bob") == ["Bob draws J♠ for deal", "Ann's opening: bet"]


def test_a_showdown_is_undone_logged_and_resumed():
    fight = dealt(log="logs")
    for answer in ("bet", 1, "call"):
        fight.answer(answer)
    assert "Ann reveals hand: 13. Bob reveals hand: 11" in told(fight)
    assert [each.parts.facts["Hand"] for each in fight.view.seen_by().cards] == [13, 11]
    assert "_audience" not in fight.path.read_text(encoding="utf-8")
    assert wb.replay(fight.path).verdict == "same"
    again = wb.Fight.resume(fight.path)
    assert told(again, "Bob") == told(fight, "Bob")
    again.undo()
    assert [each.parts.facts["Hand"] for each in again.view.seen_by().cards] == ["?", "?"]


def test_exact_odds_play_through_secrets():
    rules, ann, bob = kuhn()
    assert wb.odds(rules, ann, bob).mean_damage == 0
    game, hero, orc = tiny(after='table.reveal("damage")', game='secrets={"damage": "holder"}')
    assert wb.odds(game.Rules(), hero, orc).mean_damage == 3.5


@pytest.mark.parametrize(
    ("audience", "seen_by"), [("holder", ["Hero"]), ("side", ["Hero", "Friend"]), ("Game Master", [])]
)
def test_each_audience_of_a_value_a_roll_a_line_and_an_override(audience, seen_by):
    secrets = dict.fromkeys(("bonus", "luck", "omen"), audience)
    luck = 'me.bonus = table.roll(me, "luck", "d20"); table.tell("omen", me, "An omen")'
    game, hero, orc = tiny(before=luck, game=f"secrets={secrets}")
    fight = wb.Fight(game.Rules(), [hero, hero.replace(name="Friend")], orc, seed=1)
    names = ["Hero", "Friend", "Orc"]
    assert [name for name in names if fight.view.seen_by(name).question] == seen_by[:1]
    assert fight.view.seen_by().waiting_for == ("Hero" if seen_by else "Game master")
    fight.answer(17)
    fight.set("Hero", "bonus", 19)
    for word in ("17", "An omen", "set to 19"):
        assert [name for name in names if word in everything_in(fight.view.seen_by(name))] == seen_by
        assert word in everything_in(fight.view.seen_by(game_master=True))


def test_secret_choices_are_asked_apart_and_revealed_together():
    bids = 'for each in (me, foe): table.choose(each, "bid", "low", {"low": True, "high": True})'
    game, hero, orc = tiny(before=bids + '\n    table.reveal("bid")', game='secrets={"bid": "holder"}')
    fight = wb.Fight(game.Rules(), hero, orc, seed=1)
    assert [each.fighter for each in fight.view.screen()] == ["Hero"]
    fight.answer("high")
    assert "high" not in repr((fight.view.seen_by("Orc").story, fight.view.seen_by("Orc").declared))
    fight.answer("low")
    assert told(fight)[-1] == "Hero reveals bid: high. Orc reveals bid: low"


@pytest.mark.parametrize(
    ("reveal", "is_open"),
    [
        ('table.reveal("hp", foe)', [True, True, False]),
        ('table.reveal("hp", foe, for_good=True)', [True, True, True]),
        ('table.reveal("hp", me)', [False, False, False]),
        ('table.reveal("hp", for_good=True); table.conceal("hp", foe)', [False, False, False]),
        ('table.reveal("hp"); table.roll(foe, "luck", "1")', [False, False, False]),
    ],
)
def test_how_long_a_value_stays_revealed(reveal, is_open):
    before = f"if table.round == 1 and not me.side: {reveal}"
    game, hero, orc = tiny(top='LUCK = "luck"', before=before, game='secrets={"hp": "holder", "luck": "holder"}')
    fight, found = wb.Fight(game.Rules(), hero, orc, seed=1), []
    for _ in is_open:
        found.append(bool(fight.view.seen_by().cards[1].chips))
        fight.answer(1)
    assert found == is_open


@pytest.mark.parametrize(
    ("card", "status", "harm", "facts", "tags"),
    [
        ('Card("Up" if me.hp > 0 else "Down", 1 - me.hp / 10, {"HP": me.hp, "B": 2})', "Out?", None, {"B": 2}, []),
        ('Card("Up", min(1, me.hp), {"HP": f"{me.hp:>3}"}, ["a", *["b"] * (me.hp > 5)])', "Up", None, {}, ["a"]),
        ('Card("Up", 0, {"HP": len(str(me.foe.hp) * me.hp)}, track={"w": "X" * me.hp})', "Up", 0, {}, []),
        ('Card("Up", 0, {"HP": ", ".join(str(at) for at in range(me.hp))})', "Up", 0, {}, []),
        ('Card({10: "Fresh", 90: "Mighty"}[me.hp], 0)', "", None, None, []),
    ],
)
def test_a_card_keeps_only_what_holds_whatever_the_secret_is(card, status, harm, facts, tags):
    more = f"def card(rules, me):\n    me.foe = me.foe or me\n    return {card}"
    game, hero, orc = tiny(fighter="foe: object = None", more=more, game='secrets={"hp": "holder"}')
    seen = wb.Fight(game.Rules(), hero, orc, seed=1).view.seen_by("Hero").cards[1]
    assert (seen.status, seen.parts.harm, seen.parts.tags) == (status.replace("Out?", ""), harm, tags)
    assert seen.parts.facts == ({} if facts is None else {"HP": "?", **facts})
    assert seen.parts.track == {}


def test_a_secret_of_the_scene_and_a_secret_place():
    scene = "class Room(core.Scene):\n    trap: int = tracked(77)\n    alarm: int = tracked(2)"
    game, hero, orc = tiny(
        fighter='zone: str = tracked("near")',
        more=scene,
        game='scene=lambda rules, fighters: Room(), places=Zones("zone", ("near", "far")),'
        ' secrets={"trap": "game master", "zone": "side"}',
    )
    view = wb.Fight(game.Rules(), hero, orc, seed=1).view
    assert [chip.text for chip in view.seen_by("Hero", "Orc").scene] == ["Alarm"]
    assert [chip.is_secret for chip in view.seen_by(game_master=True).scene] == [True, False]
    assert [name for place in view.seen_by("Hero").places for name in place.there] == ["Hero"]


@pytest.mark.parametrize(
    ("secrets", "words"),
    [('["hp"]', "give each name an audience"), ('{"hp": "owner"}', "holder"), ('{"side": "holder"}', "known to all")],
)
def test_a_bad_declaration_is_refused(secrets, words):
    with pytest.raises((wb.BadInput, wb.RuleError), match=words):
        tiny(game=f"secrets={secrets}")


def test_a_misspelt_secret_is_noticed():
    with pytest.warns(NoEffect, match="'damgae' may hide nothing.*damage"):
        tiny(game='secrets={"damgae": "holder"}')
    with warnings.catch_warnings(action="error"):
        game, hero, orc = tiny(before='table.reveal("pH")', game='secrets={"hp": "holder"}')
    with pytest.raises(wb.RuleError, match="not among the game's secrets"):
        wb.Fight(game.Rules(), hero, orc)
