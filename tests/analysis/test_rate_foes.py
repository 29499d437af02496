"""`rate_foes` gives points that add up to the party's chance, and is honest about where they do not."""

import numpy as np
import pytest

import workbench as wb
from tests.tiny import tiny
from workbench.analysis.balance.foes.model import Model, fitted
from workbench.analysis.balance.trials import Trials
from workbench.games import matrix

# The hero wins with a chance of exactly 1 / (1 + (threat / 40) ** 4), where each foe's threat is 1 less than its hp.
# A herald, whose 7 hit points mark them out, doubles the threat of all the others.
THREAT = """
def threat(foes):
    total = sum(each.hp - 1 for each in foes)
    return total * 2 - 6 if any(each.hp == 7 for each in foes) and any(each.hp != 7 for each in foes) else total
"""
SETTLE = """foes = table.enemies(me)
    if table.roll(me, "luck", "d100") <= 100 / (1 + (threat(foes) / 40) ** 4) + 0.5:
        for each in foes:
            each.hp = 0
    else:
        me.hp = 0"""


def bestiary(**threats):
    game, hero, orc = tiny(top=THREAT, before=SETTLE, damage="0")
    return game.Rules(), hero, [orc.replace(name=name, hp=each + 1) for name, each in threats.items()]


def test_the_fit_recovers_points_that_add_up():
    truth = Model(np.array([[0.1, 0.25, 0.6]]), np.array([5.0]))
    counts = np.random.default_rng(1).integers(0, 4, (60, 3)) + np.array([1, 0, 0])
    found = fitted(Model(np.full((1, 3), 0.3), np.array([6.0])), counts, truth.chances(counts))
    assert found.points == pytest.approx(truth.points, rel=0.02)
    assert found.total_for(0.9) == pytest.approx(9**-0.2, rel=0.02)


def test_a_short_bestiary_prints_as_a_table_and_adds_up():
    rules, hero, (wolf, ogre) = bestiary(Wolf=10, Ogre=25)
    rated = wb.rate_foes(rules, hero, [wolf, ogre, wolf], fights=40, crowd=5, engine="interpreted", threads=1)
    assert list(rated.table.foe) == ["Ogre", "Wolf"]
    assert list(rated.table.points) == pytest.approx([62.5, 25], rel=0.2)
    assert rated.totals["easy"] < rated.totals["even"] == 100 < rated.totals["deadly"]
    assert rated.total([ogre, "wolf", wolf]) == pytest.approx(rated.points["Ogre"] + 2 * rated.points["Wolf"])
    assert rated.chance([]) == pytest.approx(1)
    assert rated.chance(ogre) > rated.chance([ogre, wolf]) > rated.chance([ogre] * 3)
    assert [line.split()[0] for line in str(rated).splitlines()[-3:]] == ["foe", "Ogre", "Wolf"]
    assert "<details open>" in rated.to_html()
    assert {each.name.split()[0] for each in rated.fight(0, at="Wolf").fighters} == {"Hero", "Wolf"}
    for ask in (rated.total, rated.chance):
        with pytest.warns(UserWarning, match="up to 5 foes.*crowd=6"):
            ask([wolf] * 6)
    with pytest.raises(wb.BadInput, match="Ogre"):
        rated.chance(["Oger"])
    with pytest.raises(wb.BadInput, match="differs from the one that was rated"):
        rated.chance([ogre.replace(hp=1)])


def test_foes_that_never_make_a_close_fight_are_only_bounded():
    rated = wb.rate_foes(*bestiary(Rat=0, Dragon=99), fights=5, crowd=2, seed=2)
    assert (rated.harmless, rated.unbeatable, rated.error) == (["Rat"], ["Dragon"], None)
    assert "only bounds" in rated.sentence
    assert rated.chance("Dragon") < 0.01 < 0.99 < rated.chance("Rat")


def test_an_interrupt_keeps_the_foes_that_were_rated(monkeypatch):
    as_usual = Trials.play

    def play(trials, sides, *more):
        if isinstance(sides[1], list) and sides[1][0].name == "Troll":
            raise KeyboardInterrupt
        return as_usual(trials, sides, *more)

    monkeypatch.setattr(Trials, "play", play)
    rated = wb.rate_foes(*bestiary(Wolf=10, Ogre=25, Troll=30), fights=20)
    assert list(rated.table.foe) == ["Ogre", "Wolf"]
    assert "interrupted" in rated.note
    assert "Too few new mixes" in rated.sentence


def test_bad_input_says_what_to_do():
    rules, guard, rebel = matrix.Rules(), matrix.roster["Guard"], matrix.roster["Rebel"]
    for given, named, message in [
        ((rebel, []), {}, "Give a list"),
        ((rebel, [guard, guard.replace(armor=3)]), {}, "Rename one"),
        ((rebel, "Guard"), {}, "not a matrix character"),
        ((rebel, [guard.replace(weapon="spork")]), {}, "Guard.*spork"),
        (([], [guard]), {}, "empty"),
        ((wb.Adventure(rebel, guard), [guard]), {}, r"adventure\.party"),
        ((rebel, [guard]), {"budget": 10}, "Give at least"),
        ((rebel, [guard]), {"crowd": 1}, "crowd"),
    ]:
        with pytest.raises(wb.BadInput, match=message):
            wb.rate_foes(rules, *given, **named)


@pytest.mark.slow
def test_a_long_bestiary_is_rated_rightly_and_its_error_is_the_true_one():
    threats = {f"Foe {at}": at for at in range(2, 40) if at != 6}
    rules, hero, foes = bestiary(**threats, Rat=0)
    rated = wb.rate_foes(rules, hero, foes, budget=400_000, threads=1)
    assert rated.fights <= 400_000
    assert [rated.points[name] for name in threats] == pytest.approx([2.5 * each for each in threats.values()], abs=4)
    assert rated.totals == pytest.approx({"easy": 58, "even": 100, "deadly": 173}, rel=0.04)
    assert (rated.harmless, rated.unbeatable, rated.misfits) == (["Rat"], [], [])
    assert rated.error < 0.025
    assert rated.error == pytest.approx((rated.mixes.predicted - rated.mixes.simulated).abs().mean(), abs=0.003)
    fit, tests = ({tuple(sorted(each.mix)) for each in some} for some in (rated._survey.fit, rated._survey.tests))
    assert len(tests) == 150
    assert not fit & tests


@pytest.mark.slow
def test_a_foe_that_strengthens_the_others_is_named():
    rated = wb.rate_foes(*bestiary(Herald=6, Kobold=4, Wolf=9, Orc=12, Bear=16, Ogre=25, Troll=31), threads=1)
    assert rated.misfits == ["Herald"]
    assert "serve Herald badly" in rated.sentence
    worst = (100 * (rated.mixes.predicted - rated.mixes.simulated).abs()).quantile(0.9)
    assert int(rated.sentence.split("One mix in ten is out by ")[1].split()[0]) == pytest.approx(worst, abs=2)
    assert "with two, summed apart and multiplied" in rated.note
