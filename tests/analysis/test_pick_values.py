"""`pick_values` finds the flaws that are planted in a list of picks, and no others."""

import numpy as np
import pytest

import workbench as wb
from tests.analysis.long_list import PAIR, long_list, ordinary
from tests.tiny import tiny
from workbench.analysis.balance.picks.pairs import without_trend
from workbench.analysis.balance.picks.scale import Scale
from workbench.analysis.balance.trials import Trials
from workbench.analysis.simulated.legality import faults_of
from workbench.games import matrix, supers

DUD, GIANT, LUNGE = {"name": "dud"}, {"name": "giant", "hp": 18}, {"name": "lunge", "stance": 3}
QUICK = {"fights": 8, "pairs": False, "even": False}


def one_roll(bonuses, needed=50, sheet='feats: tuple[str, ...] = entry((), "Feats", table="feats")', more="", game=""):
    """The hero wins if one d100 and their feats' bonuses beat a number, so a bonus of 1 is worth exactly one point."""
    made, hero, orc = tiny(
        top="class Feat(Pick):\n    bonus: int = 0",
        rules=f'feats: tuple[Feat, ...] = filled(tuple(Feat(name=k, **v) for k, v in {bonuses}.items()), "Feats")',
        sheet=sheet,
        enter="bonus=sum(find(rules.feats, each).bonus for each in held(sheet.feats))",
        damage=f'999 * (me.side == 1 or table.roll(me, "blow", "d100") + me.bonus > {needed})',
        more="def held(feats): return [feats] if isinstance(feats, str) else feats or ()\n" + more,
        game=game,
    )
    return made.Rules(), hero, orc


def bonuses(**given):
    return {name: {"bonus": each} if isinstance(each, int) else each for name, each in given.items()}


def rows(worth):
    return worth.table.set_index("pick")


@pytest.fixture
def played(monkeypatch):
    """Every lineup that is played."""
    seen, as_usual = [], Trials.play

    def play(*given):
        seen.append((trial := as_usual(*given)).tally.lineup)
        return trial

    monkeypatch.setattr(Trials, "play", play)
    return seen


def test_gains_are_the_exact_ones_and_the_planted_flaws_are_named():
    worth = wb.pick_values(*one_roll(bonuses(dud=0, a=15, b=15, c=15, giant=48)), fights=400, pairs=False)
    table = rows(worth)
    assert list(worth.table.columns[:4]) == ["pick", "gain", "low", "high"]
    assert (table.index[0], table.index[-1]) == ("giant", "dud")
    for name, exact in {"dud": 0, "a": 0.15, "giant": 0.48}.items():
        assert table.low[name] <= exact <= table.high[name] < exact + 0.15
    assert (worth.traps, worth.must_haves) == (["dud"], ["giant"])
    assert list(worth.verdicts.verdict) == ["must-have", "trap"]
    assert "The must-have is giant. The trap is dud." in worth.sentence
    assert "a trap may be half of a strong one" in worth.sentence
    assert worth.fight(0, at="giant").fighters[0].bonus == 48
    assert [text.get_text() for text in worth.figure().axes[0].texts].count("trap") == 1


@pytest.mark.parametrize(("kind", "traps", "cost"), [("Row", [], 0), ("Pick", ["fists"], 1)])
def test_gear_is_judged_only_if_it_has_a_price(kind, traps, cost):
    game, hero, orc = tiny(
        top=f"class Arm({kind}):\n    bonus: int = 0",
        rules='arms: tuple[Arm, ...] = filled((Arm(name="fists"), Arm(name="axe", bonus=999)), "Arms")',
        sheet='arm: str = entry("axe", "Arm", table="arms")',
        enter="bonus=find(rules.arms, sheet.arm).bonus",
        damage="999 if me.side else me.bonus",
    )
    worth = wb.pick_values(game.Rules(), hero, orc, **QUICK | {"fights": 30})
    assert (worth.traps, set(worth.table.cost), rows(worth).gain["fists"]) == (traps, {cost}, -1)
    assert ("Nothing puts a price on “arm”" in worth.note) == (not cost)


def test_a_pick_with_no_rival_or_too_few_fights_is_not_cleared():
    assert "too few fights to rule them out" in wb.pick_values(*one_roll(bonuses(a=5, b=5)), **QUICK).sentence
    worth = wb.pick_values(*one_roll(bonuses(a=5, giant=20)), only="giant", **QUICK | {"fights": 30})
    assert "no rival" in worth.sentence and "no must-have" not in worth.sentence


def test_a_pick_is_judged_against_its_own_cost_with_its_prerequisites():
    dear = {"bonus": 40, "cost": 3}
    feats = bonuses(a=10, b=10, c=10, d=dear, e=dear, f={"bonus": 30, "cost": 2, "needs": "a"})
    worth = wb.pick_values(*one_roll(feats), fights=200, pairs=False)
    assert (worth.traps, worth.must_haves) == ([], [])
    assert tuple(rows(worth).loc["f", ["cost", "remark", "gain"]]) == (3, "with a", rows(worth).gain["d"])


def test_picks_that_are_limited_only_in_number_cost_their_places():
    game = one_roll(
        bonuses(a=0, b={"needs": "a"}),
        sheet='feats: tuple[str, ...] = entry((), "Feats", table="feats", most=2)',
        more="def budget(rules, sheet): return Budget(sheet.hp, 100)",
        game="budget=budget",
    )
    assert dict(rows(wb.pick_values(*game, **QUICK)).cost) == {"a": 1, "b": 2}


def test_only_legal_sheets_are_played_and_room_is_made(played):
    feats = bonuses(a=5, b={"needs": "a"}, c={"clashes": "d"}, d=0, high={"needs": "hp 100"})
    rules, hero, orc = one_roll(feats, sheet='feats: tuple[str, ...] = entry((), "Feats", table="feats", most=2)')
    worth = wb.pick_values(rules, hero.replace(feats=["a", "b"]), orc, fights=8)
    assert not any(faults_of(each.book, each.rules, each.entrants[0].sheet) for each in played)
    assert {each.entrants[0].sheet.feats for each in played} >= {(), ("a",), ("a", "c"), ("a", "d")}
    assert rows(worth).remark["a"].startswith("held")
    assert "room from b" in rows(worth).remark["c"]
    assert list(worth.barred) == ["high"]
    assert "may not take high" in worth.note


def test_room_is_never_made_from_a_picks_own_prerequisite():
    feats = bonuses(a=0, b={"needs": "a"}, c=0)
    rules, hero, orc = one_roll(feats, sheet='feats: tuple[str, ...] = entry((), "Feats", table="feats", most=2)')
    worth = wb.pick_values(rules, hero.replace(feats=["c", "a"]), orc, only="b", **QUICK)
    assert worth.tallies[1].lineup.entrants[0].sheet.feats == ("a", "b")


def test_a_weakness_that_pays_for_a_level_is_valued_without_that_level():
    mage = supers.roster["Blaster"].replace(powers={"Powerblast": 6}, weaknesses={"Powerblast": "fading"})
    worth = wb.pick_values(supers.Rules(), mage, only="fading on Powerblast", **QUICK | {"fights": 2})
    assert worth.table.remark[0].startswith("held; after making room from Powerblast")
    assert worth.tallies[1].lineup.entrants[0].sheet.powers == {"Powerblast": 5}


def test_attributes_make_room_for_picks_that_no_table_lists():
    game, _, orc = tiny(
        sheet='edges: list[str] = entry([], "Edges")',
        enter='bonus=3 * ("Keen" in sheet.edges)',
        more="def budget(rules, sheet): return Budget(sheet.hp + 2 * len(sheet.edges), 10)",
        game="budget=budget",
    )
    with pytest.raises(wb.BadInput, match=r"only=.'edges'"):
        wb.pick_values(game.Rules(), orc)
    worth = wb.pick_values(game.Rules(), orc, only={"edges": ["Keen"]}, **QUICK)
    assert tuple(rows(worth).loc["Keen", ["cost", "remark"]]) == (2, "after making room from HP")
    assert worth.tallies[1].lineup.entrants[0].sheet == orc.replace(hp=8, edges=["Keen"])
    assert worth.is_rough


@pytest.mark.parametrize(
    ("field", "base", "gain"), [('str | None = entry("b"', "having none", 1), ('str = entry("b"', "the present b", 0)]
)
def test_a_single_pick_is_valued_against_the_empty_slot_if_there_is_one(field, base, gain):
    game = one_roll(bonuses(a=0, b=100), needed=100, sheet=f'feats: {field}, "Knack", table="feats")')
    worth = wb.pick_values(*game, **QUICK)
    assert dict(rows(worth).gain) == {"b": gain, "a": gain - 1}
    assert f"In “feats”, a gain is over {base}." in worth.note


def test_powers_are_valued_at_the_level_that_the_same_points_buy():
    worth = wb.pick_values(supers.Rules(), supers.roster["Blaster"], only="powers", **QUICK | {"fights": 2})
    table = rows(worth)
    assert [tuple(table.loc[name, ["level", "cost"]]) for name in ("Powerblast", "Inhuman Brawn")] == [(5, 20), (5, 5)]
    assert "room from Powerblast" in table.remark["Force Field"]


def test_a_pick_that_the_script_never_chose_is_said_to_be_so():
    rules, hero, rival = long_list([LUNGE, DUD])
    worth = wb.pick_values(rules, hero.replace(hp=5), rival.replace(hp=5), **QUICK)
    assert worth.unused == ["lunge"]
    assert dict(rows(worth).remark) == {"lunge": "the script never chose it", "dud": "changed no fight"}
    assert "learner=True" in worth.note


def test_a_lopsided_matchup_is_evened_or_called_so():
    rules, hero, rival = long_list([{"name": "tough", "hp": 4}])
    given = rules, hero.replace(hp=20), rival.replace(hp=2)
    evened = wb.pick_values(*given, fights=30, pairs=False)
    assert len(evened.sides[1]) > 1
    assert "× Rival; even=False" in evened.note
    assert not evened.is_lopsided
    hopeless = wb.pick_values(*one_roll(bonuses(a=1), needed=200), fights=8, pairs=False)
    assert hopeless.is_lopsided
    assert "so one-sided that it hides most gains" in hopeless.sentence
    assert "no trap" not in hopeless.sentence


def test_a_member_of_a_party_in_a_fight_or_an_adventure(played):
    rules, hero, orc = one_roll(bonuses(a=100), needed=100)
    squire = hero.replace(name="Squire")
    adventure = wb.Adventure([hero, squire], orc, orc)
    for given, named in [
        (([hero, squire], orc), {"who": "squire"}),
        ((adventure,), {"who": "Squire"}),
        ((squire, adventure), {}),
    ]:
        assert rows(wb.pick_values(rules, *given, **named, **QUICK)).gain["a"] > 0
        assert [each.sheet.feats for each in played[-1].sides[0]] == [(), ("a",)]


def test_a_measure_may_be_one_to_lower():
    game = one_roll(bonuses(a=100, b=0), needed=100)
    worth = wb.pick_values(*game, measure="Hero.taken", aim="least", **QUICK)
    assert dict(rows(worth).gain) == {"a": 999, "b": 0}


def test_the_curve_of_a_chance_is_no_synergy():
    scale = Scale(is_share=True, wants_most=True, whole=1)
    assert scale.expected(0.1, 0.25, 0.25) == pytest.approx(0.5)  # the odds treble twice
    assert scale.expected(0.5, 0.7, 0.7) == pytest.approx(0.9)
    assert Scale(is_share=False, wants_most=True, whole=1).expected(10, 20, 30) == 60


def test_a_pick_that_breaks_the_rules_does_not_cost_the_rest():
    worth = wb.pick_values(*one_roll(bonuses(a=7, b=9), needed="50 // (me.bonus - 7)"), **QUICK)
    assert (list(worth.table["pick"]), list(worth.errors)) == (["b"], ["a"])
    assert "zero" in worth.errors["a"]
    assert "raise an error with a" in worth.note


def test_an_interrupt_keeps_the_picks_that_were_valued(monkeypatch):
    as_usual = Trials.play

    def play(trials, sides, *more):
        if "c" in sides[0][0].sheet.feats:
            raise KeyboardInterrupt
        return as_usual(trials, sides, *more)

    monkeypatch.setattr(Trials, "play", play)
    worth = wb.pick_values(*one_roll(bonuses(a=1, b=2, c=3)), fights=8, even=False)
    assert set(worth.table["pick"]) == {"a", "b"}
    assert "interrupted with 2 of 3 picks" in worth.note
    assert "found no" not in worth.sentence


def test_the_budget_is_kept_and_the_settings_reach_every_fight():
    review = 'def review(rules, sheet): return [Remark("Too tough.")] * (sheet.hp > 11)'
    game = one_roll(bonuses(a=0, b=20, c=20, d=20), more=review, game="review=review")
    worth = wb.pick_values(*game, budget=1_500, engine="interpreted", threads=1)
    assert 700 < worth.fights <= 1_500
    assert {(each.runner.engine, each.runner.threads) for each in worth.tallies} == {("interpreted", 1)}
    assert worth.note.count("Hero is illegal") == 1


def test_bad_input_says_what_to_do():
    rules, guard, rebel = matrix.Rules(), matrix.roster["Guard"], matrix.roster["Rebel"]
    for given, named, message in [
        (([guard, rebel], guard), {}, "who='Guard'"),
        (([guard, rebel], guard), {"who": "Rebbel"}, "Rebel"),
        ((guard,), {"only": "rifel"}, "rifle"),
        ((guard,), {"only": []}, "leave it out"),
        ((guard,), {"budget": 10}, "Give at least"),
        ((guard,), {"measures": ["wins", "rounds"]}, "one measure"),
        ((guard,), {"measure": "luck"}, "no measure called"),
        ((guard,), {"aim": "up"}, "aim"),
        ((guard,), {"engine": "steam"}, "engine"),
        (([],), {}, "party is empty"),
        (("Guard",), {}, "not a matrix character"),
        ((wb.Adventure(guard, rebel), rebel), {}, "give it alone"),
    ]:
        with pytest.raises(wb.BadInput, match=message):
            wb.pick_values(rules, *given, fights=2, **named)
    game, hero, orc = tiny()
    with pytest.raises(wb.BadInput, match=r"nothing to pick.*table="):
        wb.pick_values(game.Rules(), hero, orc)


def test_a_pair_that_is_alone_in_its_strength_is_not_taken_for_the_trend():
    strengths, excess = np.array([[0.5, 0.3]] + [[0.55, 0.02]] * 200 + [[0.6, -0.01]] * 200).T
    left = without_trend(excess, strengths)
    assert left[0] > 0.25
    assert left[1:] == pytest.approx(0)


@pytest.mark.slow
@pytest.mark.parametrize("points", [2, 999])
def test_a_pair_is_found_among_many_even_if_neither_does_anything_alone(points, played):
    feats = ordinary(20) + PAIR[:1] + [GIANT, DUD] + ordinary(36)[20:] + PAIR[1:]
    worth = wb.pick_values(*long_list(feats, points), fights=2_000, threads=1)
    assert list(zip(worth.combos["first"], worth.combos.second, strict=True)) == [("flint", "oil")]
    assert (worth.traps, worth.must_haves) == (["dud"], ["giant"])
    assert rows(worth).remark["flint"].endswith("makes a strong pair with oil")
    assert worth.pairs_screened == worth.pairs == 40 * 39 // 2
    assert (max(len(each.entrants[0].sheet.feats) for each in played) > 2) == (points > 2)
    assert worth.fight(0, at="flint with oil").fighters[0].damage == 4


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_a_sound_list_has_no_findings(seed):
    """Its picks are equally strong. A weak hero is low on the curve, where two add more than twice what one does."""
    strong = [{"name": f"strong {at}", "hp": 9} for at in range(8)]
    rules, hero, rival = long_list(strong if seed % 2 else ordinary(14, seed))
    hero = hero.replace(hp=14 if seed % 2 else 30)
    worth = wb.pick_values(rules, hero, rival, fights=2_000, seed=seed, threads=1, even=False, engine="compiled")
    assert (worth.traps, worth.must_haves, len(worth.combos)) == ([], [], 0)
    assert "It found no must-have, no trap and no strong pair." in worth.sentence


@pytest.mark.slow
def test_a_learner_finds_the_worth_of_a_pick_that_the_script_passes_over():
    game = long_list([*ordinary(3), LUNGE])
    worth = wb.pick_values(*game, fights=2_000, learner=True, pairs=False, threads=1)
    assert (worth.unused, worth.must_haves) == (["lunge"], ["lunge"])
    assert rows(worth).remark["lunge"] == "played by a learner"
    assert rows(worth).low["lunge"] > 0.15
