"""A learner sees no more than its seat may."""

import json

import pytest

import workbench as wb
from tests.kuhn import chips, kuhn
from tests.tiny import tiny

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]

DECK = "class Felt(core.Scene):\n    deck: Deck[PlayingCard] = tracked(Deck(playing_cards()[:2]))\n    coin: int = 0"
COIN = 'table.roll(foe, "deal", "d2")'
AIM = 'table.choose_fighter(foe, "deal", table.enemies(me), table.enemies(me))'


def guessing(secret, secrets, then="pass", wish='"low"'):
    """The hero wins by guessing whether something that the orc did came out low, and otherwise loses."""
    guess = f'table.choose(me, "guess", {wish}, {{"low": True, "high": True}})'
    game, hero, orc = tiny(
        before=f"is_low = ({secret}) if not me.side else True; {then}",
        damage=f'100 * (me.side or ({guess} == "low") == is_low)',
        after="for each in table.enemies(me): each.hp -= taken",
        more=DECK + "\ndef kept(holder, name, value):\n    setattr(holder, name, value)\n    return value",
        game=f"scene=lambda rules, fighters: Felt(), secrets={secrets}",
    )
    return game.Rules(), hero, [orc, orc.replace(name="Ogre", hp=20)]


def guesses_right(learned):
    """Judges what was trained, even where the script did better and was kept."""
    tactic = learned.experiment.tactic(learned.training_run.network.numbers())
    rules, sides = learned.experiment.seated(tactic)
    return wb.simulate(rules, *sides, fights=200, engine="interpreted", threads=1).wins[0]


@pytest.mark.parametrize(
    ("secret", "name"),
    [
        (f"{COIN} == 1", "deal"),
        ('table.throw(foe, "deal", "d2", 3).total <= 4', "deal"),
        ('table.draw(foe, "deal", table.scene.deck).value == 1', "deal"),
        (f"{AIM} is foe", "deal"),
        (f'table.choose(foe, "plan", "ab"[{COIN} - 1], {{"a": True, "b": True}}) == "a"', "plan"),
        (f'kept(foe, "bonus", {COIN}) == 1', "bonus"),
        (f'kept(table.scene, "coin", {COIN}) == 1', "coin"),
    ],
)
def test_it_guesses_only_what_has_been_revealed(secret, name):
    secrets = dict.fromkeys(("deal", name), "holder")
    peeks = '"low" if is_low else "high"'
    kept = wb.learn(*guessing(secret, secrets, wish=peeks), fights=300, engine="interpreted", threads=1)
    assert guesses_right(kept) < 0.62
    shown = guessing(secret, secrets, f"table.reveal({name!r})")
    assert guesses_right(wb.learn(*shown, fights=300, engine="interpreted", threads=1)) > 0.9


def test_hidden_takes_a_rolls_topic_and_the_tactic_keeps_it():
    rules, hero, orc = guessing(f'table.roll(me, "own", "d2") + 2 * {COIN} <= 4', {})
    learned = wb.learn(rules, hero, orc, hidden=["Deal"], fights=300, engine="interpreted", threads=1)
    assert guesses_right(learned) < 0.62
    tactic = learned.experiment.tactic(learned.training_run.network.numbers())
    assert json.loads(tactic.save("blind.json").read_bytes())["format"] == 2
    assert wb.load_tactic("blind.json").hidden == ("deal",)
    assert json.loads(tactic.with_parts(hidden=()).save("plain.json").read_bytes())["format"] == 1


def exactly(learned):
    """Gives Ann's chips over many hands, for what was trained."""
    rules, sides = learned.experiment.seated(learned.experiment.tactic(learned.training_run.network.numbers()))
    result = wb.simulate(rules, *sides, fights=400_000, measures=[chips], engine="compiled", threads=1)
    assert result.compiled, result.note
    return result.measures["chips"]


def test_kuhn_poker():
    settings = {"measure": chips, "fights": 30_000, "engine": "compiled", "threads": 1}
    learned = wb.learn(*kuhn("cheat", "balanced"), **settings)
    assert learned.scripted > 0.15 and "peek" in learned.note
    assert exactly(learned) == pytest.approx(-1 / 18, abs=0.01)
    first = wb.learn(*kuhn("random", "random"), **settings)
    second = wb.learn(*kuhn("random", "random"), side=1, aim="least", **settings)
    assert exactly(first) - exactly(second) == pytest.approx(11 / 12, abs=0.02)
    stepped = [wb.Fight(first.rules, *first.sides, seed=1, number=at).finish().fighters[0].chips for at in range(30)]
    simulated = wb.simulate(first.rules, *first.sides, fights=30, seed=1, measures=[chips], engine="interpreted")
    assert sum(stepped) == pytest.approx(30 * simulated.measures["chips"])


def test_all_sides_contest_a_measure():
    sides = kuhn("random", "random")
    learned = wb.learn(*sides, side="all", measure=chips, fights=1_000, engine="interpreted", threads=1)
    assert learned.value < learned.scripted + 0.1  # far short of the half chip that Ann takes if only she learns
    assert len(learned.left_to_take) == 2 and list(learned.table.side) == ["Ann", "Bob"]


def test_the_game_master_learns_with_all_sides():
    pick = 'table.choose({}, "{}", "soft", {{"soft": True, "hard": True}}) == "hard"'
    blow = f"100 * ({pick.format('table.game_master', 'foe')}) if me.side else 5 * ({pick.format('me', 'blow')})"
    game, hero, orc = tiny(damage=f'({blow}) * (table.roll(me, "luck", "d2") - 1)', rules="max_rounds: int = 4")
    learned = wb.learn(game.Rules(), hero, orc, side="all", fights=400, engine="interpreted", threads=1)
    options = learned.simulation.measures
    assert options["Game master.foe: soft"] < options["Game master.foe: hard"]
    assert options["Hero.blow: soft"] < options["Hero.blow: hard"]
    assert list(learned.table.side) == ["Hero", "Orc", "Game master"] and len(learned.left_to_take) == 3
    assert learned.table.wins[2] == pytest.approx(1 - learned.wins)
    for side in ("game master", "all"):
        again = wb.learn(learned.rules, *learned.sides, side=side, name="next", fights=20, threads=1)
        assert again.tactic.name == "next"


def test_reveals_that_last_play_alike_stepped_interpreted_and_compiled():
    before = """if table.round == 1: me.bonus = table.throw(me, "deal", "d2", 2).total; table.reveal("bonus", me)
    if table.round == 2: table.reveal("bonus", foe, for_good=True)
    if table.round == 4: table.conceal("bonus")
    is_high = table.choose(me, "guess", "low", {"low": True, "high": True}) == 'high'"""
    game, hero, orc = tiny(
        before=before, damage="1 + 2 * (is_high == (foe.bonus > 3))", game='secrets={"bonus": "side", "deal": "side"}'
    )
    learned = wb.learn(game.Rules(), hero.replace(hp=10), orc, fights=300, engine="interpreted", threads=1)
    rules, sides = learned.experiment.seated(learned.experiment.tactic(learned.training_run.network.numbers()))
    stepped = sum(wb.Fight(rules, *sides, seed=1, number=at).finish().fighters[1].hp for at in range(40))
    for engine in ("interpreted", "compiled"):
        result = wb.simulate(rules, *sides, fights=40, seed=1, engine=engine, threads=1)
        assert result.compiled == (engine == "compiled"), result.note
        assert 40 * result.measures["Orc.hp"] == pytest.approx(stepped)
