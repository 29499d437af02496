"""Varying the level, and following each member of a party from the first level to the last."""

import pytest

import workbench as wb
from tests.levelling import climb
from tests.tiny import tiny
from workbench.analysis.display.progress import reported_to
from workbench.analysis.simulated.varying import Varying
from workbench.core.errors import BadInput

QUICK = {"engine": "interpreted", "threads": 1}


def fought(game, *roles, levels=(1, 5, 10), fights=150):
    party = [game.Character(name=name, role=role) for name, role in zip(["Ann", "Bo", "Cy", "Di"], roles, strict=False)]
    foes = [game.Character(name="Orc")] * len(party)
    return wb.sweep(game.Rules(), party, foes, vary={"level": levels}, fights=fights, **QUICK)


def test_everyone_rises_after_rules_change_and_before_sheets_do():
    game = climb()
    sides = game.Character(name="Ann"), game.Character(name="Orc")

    def sheets(vary):
        lineup = Varying(game.Rules(), sides, vary).lineup((0,) * len(vary))
        return [(each.sheet.level, each.sheet.hit_points, each.sheet.might) for each in lineup.entrants]

    assert sheets({"might": [9], "level": [3], "hp_a_level": [10]}) == [(3, 40, 9), (3, 40, 3)]
    assert sheets({"party.level": [2], "Orc.level": [4]}) == [(2, 18, 2), (4, 26, 4)]
    with pytest.raises(BadInput, match="from 1 to 10"):
        sheets({"level": [11]})
    with pytest.raises(BadInput, match="also set by something else"):
        sheets({"level": [2], "Orc.level": [4]})
    tuned = wb.tune(game.Rules(), *sides, vary={"foes.level": [1, 2, 6]}, target=(None, 0.02), fights=60, **QUICK)
    assert tuned.sides[1][0].hit_points == 10 + 4 * tuned.best["foes.level"] > 14


def test_without_advance_a_line_called_level_is_only_the_first_sides():
    game, hero, orc = tiny(sheet='level: int = level("Level", default=1)')
    lineup = Varying(game.Rules(), [hero, orc], {"level": [5]}).lineup((0,))
    assert [each.sheet.level for each in lineup.entrants] == [5, 1]


def test_a_planted_laggard_is_found():
    result = fought(climb(), "fighter", "wizard", "fighter", levels=(10, 1, 3, 9))
    assert result.behind == {"Bo": [9, 10]} and result.ahead == {}
    assert result.sentence.startswith("Bo falls behind from level 9 on, dealing 6.")
    assert "do not rise" not in result.note
    assert "fresh seeds" in result.note and list(result.table.level) == [10, 1, 3, 9]
    last = result.members.set_index(["level", "member"]).loc[10]
    assert (last.damage_per_turn_low < [13.5, 6.5, 13.5]).all() and (
        last.damage_per_turn_high > [13.5, 6.5, 13.5]
    ).all()
    assert [len(panel.lines) for panel in result.figure().axes] == [4, 3, 1]


def test_an_interrupt_keeps_the_levels_played_and_foes_who_do_not_rise_are_noted():
    game, played = climb(), []

    def interrupt_once(count):
        played.append(count)
        if sum(played) - count < 11 <= sum(played):
            raise KeyboardInterrupt

    ann = game.Character(name="Ann")
    with reported_to(interrupt_once):
        result = wb.sweep(game.Rules(), [ann, ann], ann, vary={"party.level": [1, 2, 3]}, fights=5, **QUICK)
    assert list(result.table["party.level"]) == [1, 2] and set(result.members.level) == {1, 2}
    assert result.sentence.startswith("It was interrupted after 2 of 3 levels.") and "foes do not rise" in result.note


def with_a_healer(heals):
    """A prodigy deals no damage, and gives hit points to the weakest of their side."""
    turn = f"""if me.might < 0:
            min(table.allies(me), key=lambda each: each.hp).hp += {heals}
        else:
            attack(rules, table, me, foes["""
    return climb(
        planted=("level + 4 * max(0, level - 6)", "-1"),
        low=("default=1, high=40", "default=1, low=-1, high=40"),
        turn=("attack(rules, table, me, foes[", turn),
    )


@pytest.mark.parametrize(("heals", "behind"), [(8, {}), (0, {"Bo": [1, 2]})])
def test_a_healer_is_behind_only_if_the_party_does_better_with_a_stand_in(heals, behind):
    result = fought(with_a_healer(heals), "fighter", "prodigy", levels=(1, 2), fights=60)
    assert result.behind == behind
    assert ("Bo deals less damage but helps in other ways" in result.sentence) == (not behind)


@pytest.mark.slow
def test_a_healer_does_not_hide_a_laggard():
    result = fought(with_a_healer(0), "fighter", "wizard", "fighter", "prodigy", levels=(1, 9))
    assert result.behind["Bo"] == [9] and not result.ahead


def test_one_who_pulls_ahead_is_found():
    result = fought(climb(), "prodigy", "fighter", "fighter", levels=(1, 10), fights=80)
    assert result.ahead == {"Ann": [10]} and result.sentence.startswith("Ann pulls ahead at level 10")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mights", "said"),
    [
        ([9, 9, 40], "Ann is ahead at every level and pulls further ahead at level 3,"),
        ([30, 2, 30], "Ann is ahead at levels 1 and 3,"),
        ([30, 30, 3], "Ann is ahead only up to level 2,"),
    ],
)
def test_the_sentence_says_where(mights, said):
    game = climb(planted=("level + 4 * max(0, level - 6)", f"{mights}[level - 1]"))
    assert fought(game, "prodigy", "fighter", "fighter", levels=(1, 2, 3), fights=60).sentence.startswith(said)


def test_too_few_fights_are_not_called_even():
    assert "takes more than 1 fight to be sure" in fought(climb(), "fighter", "wizard", fights=1).sentence


@pytest.mark.slow
def test_an_even_party_is_even_wherever_its_members_stand():
    assert fought(climb(), *["fighter"] * 3, fights=600).sentence.startswith("The party stays even from level 1 to 10")
    in_front = fought(climb(target="0"), *["fighter"] * 3, fights=600)
    assert in_front.behind == in_front.ahead == {} and "comes from the party's order" in in_front.note
    assert in_front.sentence.startswith("The party stays even")
