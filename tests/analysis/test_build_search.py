"""The build search, on small games whose best build is known by enumeration."""

from itertools import combinations, product

import pytest

import workbench as wb
from tests.tiny import tiny
from workbench.analysis.display.progress import reported_to
from workbench.analysis.simulated.builds.space import BuildSpace
from workbench.core.building.catalogue import Catalogue
from workbench.games import supers

CONTEST = """
def enter(rules, sheet): return Fighter.from_sheet(sheet, power=power(sheet))
def play_round(rules, table):
    first, second = table.fighters
    ours = table.roll(first, "luck", "d20") + first.power + edge(first.power, second.power)
    theirs = table.roll(second, "luck", "d20") + second.power + edge(second.power, first.power)
    if ours + SEAT != theirs:
        (second if ours + SEAT > theirs else first).hp = 0
"""
LEVELS = "\n    ".join(
    f'{name}: int = level("{name}", default=2, high=8)' for name in ("might", "speed", "wits", "luck")
)
FEATS = """
class Feat(Pick): pass
NAMES = ["f%d" % at for at in range(12)]
ROWS = tuple(Feat(name=name, needs="f1" if name == "f11" else ()) for name in NAMES)
"""


def contest(power, edge="0", seat=0, more="", **parts):
    """A game of one opposed roll, in which the build with the most `power` is the best."""
    more += f"\nSEAT = {seat}\ndef power(s): return {power}\ndef edge(ours, theirs): return {edge}\n{CONTEST}"
    game, _, orc = tiny(fighter="power: int = 0", more=more, **parts)
    return game, orc


def search(game, like, **more):
    usual = {"hold": ["hp"], "starts": 1, "fights": 300, "engine": "compiled", "threads": 1}
    return wb.search_builds(game.Rules(), like, **usual | more)


def legal(game, sheets):
    catalogue = Catalogue(game.Rules())
    return [each for each in sheets if not catalogue.faults(each)]


@pytest.mark.slow
@pytest.mark.parametrize("seat", [0, 9])
def test_it_finds_a_best_build_that_takes_several_changes_at_once(seat):
    # Might pays at once, while speed and wits pay only together. The first seat may have a large advantage.
    game, orc = contest("3 * s.might + (28 if s.speed >= 4 and s.wits >= 3 else 0)", seat=seat, sheet=LEVELS)
    spreads = (dict(zip(("might", "speed", "wits", "luck"), each, strict=True)) for each in product(range(9), repeat=4))
    best = max(game.power(orc.replace(**each)) for each in spreads if sum(each.values()) <= 8)
    found = search(game, orc)
    assert game.power(found.best[0]) == best == 31
    assert found.is_dominant and found.sentence.startswith("A dominant build") and found.dead == ["luck"]


@pytest.mark.slow
def test_it_varies_a_list_of_picks_with_prerequisites_and_finds_a_pair_that_is_worthless_apart():
    game, orc = contest(
        'sum(int(f[1:]) // 3 for f in s.feats if f != "f11") + (12 if "f0" in s.feats and "f11" in s.feats else 0)',
        top=FEATS,
        rules='feats: tuple[Feat, ...] = filled(ROWS, "Feats")',
        sheet='feats: tuple[str, ...] = entry((), "Feats", table="feats", most=3)',
    )
    sheets = legal(game, (orc.replace(feats=each) for size in range(4) for each in combinations(game.NAMES, size)))
    for seed in (1, 2, 5):
        found = search(game, orc, seed=seed)
        assert set(found.best[0].feats) == set(max(sheets, key=game.power).feats) == {"f0", "f1", "f11"}
        assert legal(game, found.best) == found.best and found.is_dominant


def circle():
    return contest(
        '("rock", "paper", "scissors").index(s.hand)',
        edge="30 if (ours - theirs) % 3 == 1 else 0",
        top="from typing import Literal",
        sheet='hand: Literal["rock", "paper", "scissors"] = entry("rock", "Hand")',
    )


def test_builds_that_beat_each_other_in_a_circle_are_said_to():
    found = search(*circle(), also=["hand"], fights=20, engine="interpreted")
    assert sorted(each.hand for each in found.circle) == ["paper", "rock", "scissors"]
    assert "in a circle" in found.sentence and "The best found" in found.sentence
    assert "dominant" not in repr(found) and not found.table.dominant.any()
    first, second, _ = (each.name for each in found.circle)
    assert found.matchups.loc[first, second] == 1 and found.fight(0, at=f"{first} v {second}").winner == 0
    assert found.figure().axes


def small(power="10 * s.might", **parts):
    return contest(
        power,
        sheet='might: int = level("M", default=1, high=2)\n    luck: int = level("L", default=1, high=2)',
        **parts,
    )


def test_equal_builds_are_not_dominant_even_where_the_first_seat_always_wins():
    found = search(*small("0", seat=50), fights=20, engine="interpreted")
    assert not found.is_dominant and found.sentence.startswith("The best found")


def test_a_search_that_is_cut_short_keeps_its_builds_and_calls_none_dominant():
    given, played = small(), []
    assert search(*given, fights=20, engine="interpreted").is_dominant
    short = search(*given, fights=20, engine="interpreted", budget=100)
    assert short.best and not short.is_dominant and "budget ran out" in short.note

    def interrupt_once(count):
        played.append(count)
        if len(played) == 8:
            raise KeyboardInterrupt

    with reported_to(interrupt_once):
        found = search(*given, fights=20, engine="interpreted")
    assert found.best and not found.is_dominant and "interrupted" in found.note


def test_a_search_with_no_budget_still_ends_and_says_how_to_go_further(monkeypatch):
    monkeypatch.setattr("workbench.analysis.simulated.search_builds.USUAL_DUELS", 5)
    found = search(*small(), fights=20, engine="interpreted")
    assert not found.is_dominant and f"A budget= of more than {found.spent:,} fights" in found.note
    assert "The levels add up to at most 2, as Orc's do" in found.note


def test_a_legal_build_that_crashes_the_rules_is_reported():
    found = search(*small("10 * s.might + 1 // (2 - s.luck)"), fights=20, engine="interpreted", starts=3)
    assert found.best[0].might == 2 and not found.is_dominant
    assert all(2 in (each.build.luck, each.foe.luck) for each in found.crashes) and "went wrong" in found.note


def test_it_does_not_trade_a_level_or_what_comes_with_it_for_other_numbers():
    game, orc = contest(
        "s.level + s.grit + 9 * s.might",
        sheet=LEVELS + '\n    level: int = level("L", 3, 1, 9)\n    grit: int = level("G", 6, 0, 20)',
        game="advance=lambda rules, sheet, level: sheet.replace(level=level, grit=2 * level)",
    )
    space = BuildSpace(game.Rules(), orc, None, (), ["hp"])
    assert [each.name for each in space.dials] == ["might", "speed", "wits", "luck"] and space.points == 8
    assert "advance sets level and grit" in space.budget_note
    assert "grit" in [each.name for each in BuildSpace(game.Rules(), orc, None, ["grit"], ()).dials]


def test_a_mapping_keeps_keys_that_are_numbers():
    game, orc = contest("0", sheet='slots: dict[int, int] = entry({0: 1, 1: 2}, "Slots", 0, 4)')
    first, second = BuildSpace(game.Rules(), orc, None, ["slots"], ["hp"]).dials
    assert (first.name, second.of(orc), first.turned(orc, 3).slots) == ("slots 0", 2, {0: 3, 1: 2})


def test_bad_input_says_what_to_do():
    game, orc = contest("0")
    with pytest.raises(wb.BadInput, match=r"nothing to vary on Orc.*also="):
        search(game, orc)
    with pytest.raises(wb.BadInput, match="budget"):
        search(game, orc, budget=0)
    with pytest.raises(wb.BadInput, match="give it one sheet"):
        search(game, [orc, orc])


@pytest.mark.slow
def test_the_flavour_mage_takes_incantations_and_not_brawn():
    rules, mage = supers.Rules(), supers.roster["Flavour mage"]
    body = ["brawn", "coordination", "reflexes", "hardness", "melee", "ranged", "dodge"]
    best = wb.search_builds(rules, mage, hold=body, starts=1, fights=200, engine="compiled", budget=70_000).best[0]
    powers = {"Powerblast": 3, "Inhuman Coordination": 6, "Inhuman Reflexes": 7}
    rival = mage.replace(powers=powers, weaknesses=dict.fromkeys(powers, "incantation"))
    assert "incantation" in best.weaknesses.values()
    assert wb.simulate(rules, best, rival, fights=2_000).wins[0] > 0.4
