"""Each rule, switch and option of supers, on scripted dice."""

import pytest

import workbench as wb
from tests.examples import worked_example
from tests.scripting import BOB, GEORGE, asked, duel, last, play
from workbench.core.rulebook import Rulebook
from workbench.core.rules import has_version
from workbench.games import supers

VESTED = GEORGE.replace(armor=["slugvest"])
ACE = BOB.replace(melee=14)


def test_worked_example_1():
    fight = worked_example(1)
    assert "18 against 15, hit by 3" in fight.story[2]
    assert (last(fight, "damage")["dealt"], last(fight, "damage")["location"], fight.fighter("George").health) == (
        6,
        "torso",
        24,
    )


def test_worked_example_2():
    assert worked_example(2).story[3].endswith("35 Severe, 20 converted, 15 absorbed, 5 stopped by Hardness: 15")


def test_worked_example_3():
    fight = worked_example(3)
    assert (last(fight, "attack")["bonus"], fight.fighter("George").dead, fight.winner) == (8 - 5, True, 0)


def test_worked_example_4():
    fight = worked_example(4)
    assert (last(fight, "attack")["lead"], last(fight, "critical")["location"], last(fight, "damage")["location"]) == (
        10,
        "arm",
        "arm",
    )
    fight.undo(5)
    assert fight.question.options == ("head", "torso", "arm", "leg", "roll for it")


@pytest.mark.parametrize(
    ("weapon", "roll", "target", "taken"),
    [
        ("shotgun slug", 35, VESTED, {"three": 15, "one": 14, "one_armor_only": 20}),
        ("knife", 4, GEORGE, {"three": 6, "one": 0, "one_armor_only": 6}),
        ("flamethrower", 20, VESTED, {"three": 20, "one": 0, "one_armor_only": 5}),
        ("club", 9, GEORGE, {"three": 7, "one": 7, "one_armor_only": 13}),
        (
            "shotgun slug",
            35,
            GEORGE.replace(armor=["slugvest", "leathers"]),
            {"three": 12, "one": 12, "one_armor_only": 18},
        ),
    ],
)
def test_damage_types(weapon, roll, target, taken):
    sides = BOB.replace(weapon=weapon), target
    assert taken == {
        types: last(duel(weapon, "torso", 9, 1, roll, sides=sides, damage_types=types), "damage")["taken"]
        for types in taken
    }


def test_ties_rounding_and_halving():
    assert [last(duel("knife", "torso", 4, 5, ties=who), "attack")["hit"] for who in ("defender", "attacker")] == [
        False,
        True,
    ]
    odd = BOB.replace(brawn=5), GEORGE
    assert [
        last(duel("knife", "torso", 1, 9, sides=odd, average_rounding=way), "attack")["bonus"] for way in ("down", "up")
    ] == [11, 12]
    assert [last(duel("knife", "torso", 7, 5, 5, halving=way), "damage")["dealt"] for way in ("up", "down")] == [7, 6]


@pytest.mark.parametrize(
    ("aim", "rules", "bonus", "taken"),
    [
        ("arm", {}, 9, 6),
        ("leg", {"limb_penalty": 3}, 8, 6),
        ("head", {}, 6, 12),
        ("head", {"head_penalty": 4, "head_multiplier": 3}, 7, 18),
    ],
)
def test_called_shots_go_round_a_vest(aim, rules, bonus, taken):
    fight = duel("knife", aim, 10, 1, 4, sides=(BOB, VESTED), **rules)
    assert (last(fight, "attack")["bonus"], last(fight, "damage")["taken"]) == (bonus, taken)


def test_a_critical_is_judged_after_the_penalty_and_replaces_the_called_location():
    assert not last(duel("knife", "arm", 10, 1), "attack")["critical"]
    assert last(duel("knife", "arm", 10, 1, "leg", 4, critical_margin=8), "damage")["location"] == "leg"


def critical(location, effect, target=GEORGE):
    return duel("knife", "torso", 5, 1, "roll for it", location, effect, 2, sides=(ACE, target))


def test_critical_effects():
    assert (last(critical(2, 1, VESTED), "damage")["dealt"], last(critical(2, 1, VESTED), "damage")["taken"]) == (13, 0)
    assert critical(6, 5, VESTED).fighter("George").health == 27
    assert (critical(6, 9).round, last(critical(6, 9), "idle")["fighter"]) == (2, "George")
    assert supers.dodge_bonus(supers.Rules(), critical(9, 1).fighter("George")) == 7


def test_a_dropped_weapon_takes_an_action_to_pick_up():
    fight = critical(7, 1, GEORGE.replace(weapon="sword", carried=["knife"]))
    assert play(fight, "attack").question.options == ("knife", "fists")
    fight.undo()
    assert (play(fight, "pick up").round, fight.fighter("George").dropped) == (2, False)


def test_bleeding_can_end_the_fight_before_its_victim_acts():
    fight = duel("knife", "torso", 5, 1, "roll for it", 6, 5, 2, sides=(ACE, GEORGE), health=8)
    assert (fight.winner, fight.fighter("George").dead) == (0, False)


@pytest.mark.parametrize(("when", "topic"), [("once", "weapon"), ("each_round", "initiative")])
def test_initiative(when, topic):
    assert asked(duel(initiative=when).finish_round()) == ("Bob", topic)
    assert asked(play(wb.Fight(supers.Rules(), BOB, GEORGE), 5, 4))[0] == "George"


def test_powerblast_and_inhuman_attributes():
    hero = BOB.replace(powers={"Powerblast": 3, "Inhuman Coordination": 2, "Inhuman Reflexes": 2, "Inhuman Brawn": 4})
    fight = duel("Powerblast", "torso", 5, 1, sides=(hero, GEORGE))
    assert (str(fight.question.dice), last(fight, "attack")["bonus"]) == ("3d10", 10)
    assert last(duel("knife", "torso", 2, 1, 4, sides=(hero, GEORGE)), "damage")["dealt"] == 10


def test_an_explosion_is_rolled_once_and_dodged_by_each():
    sides = BOB.replace(powers={"Explosive Powerblast": 3}), [GEORGE] * 3
    fight = duel("George 1", "Explosive Powerblast", 8, 21, 1, 9, 2, sides=sides)
    assert [each.health for each in fight.fighters[1:]] == [19, 30, 19]


def test_defensive_and_healing_powers():
    target = GEORGE.replace(powers={"Force Field": 2, "Regeneration": 1, "Healing Touch": 1})
    fight = duel("knife", "torso", 7, 5, 10, sides=(BOB, target))
    assert fight.fighter("George").health == 30 - (9 - 2) + 1
    assert play(fight, "heal", 5).fighter("George").health == 29


@pytest.mark.parametrize(
    ("weakness", "value", "amount"),
    [("wand", "dropped", 1), ("fading", "health", 15), ("incantation", "interrupted", 1)],
)
def test_a_weakness_switches_its_power_off(weakness, value, amount):
    fight = duel(
        sides=(
            BOB.replace(weapon=None, carried=["club"], powers={"Powerblast": 3}, weaknesses={"Powerblast": weakness}),
            GEORGE,
        )
    )
    assert "Powerblast" in fight.question.options
    fight.set("Bob", value, amount)
    assert play(fight, *["attack"] * (value == "dropped")).question.options == ("fists", "club")


def test_steady_uses_the_best_attack_after_soak_and_its_weapon_on_a_tie():
    hero = BOB.replace(weapon="pistol", powers={"Powerblast": 3})
    assert [duel(sides=(hero, target)).question.suggested for target in (GEORGE, VESTED)] == ["pistol", "Powerblast"]


def test_a_spell_keeps_its_level():
    mage = supers.Character(name="Mage", magic=4, reflexes=9).research("Bolt", "Powerblast")

    def dice(sheet, **rules):
        return str(duel("Bolt", "torso", 10, 1, sides=(sheet, GEORGE), **rules).question.dice)

    stronger = mage.replace(magic=7)
    assert [dice(mage), dice(stronger), dice(stronger.research("Bolt", "Powerblast")), dice(mage, mimic_gap=0)] == [
        "3d10",
        "3d10",
        "6d10",
        "4d10",
    ]


def illegal(sheet, **rules):
    rules = supers.Rules(**rules)
    return " ".join(each.text for each in Rulebook(rules).remarks(rules, sheet) if each.weight == "illegal")


def test_the_magic_switch_makes_builds_illegal_with_the_reason():
    flavour, research = supers.roster["Flavour mage"], supers.roster["Research mage"]
    assert (
        illegal(flavour)
        == illegal(research)
        == illegal(flavour, magic="flavour")
        == illegal(research, magic="power")
        == ""
    )
    assert "only a flavour" in illegal(research, magic="flavour")
    assert "cannot be magical" in illegal(flavour, magic="power")
    assert "allows 2 entries" in illegal(research, spell_limit=2)
    assert "needs Magic 4" in illegal(research.replace(magic=3))


def test_the_caps_count_specialties_and_add_up_powers_spells_and_gadgets():
    assert illegal(BOB.replace(dodge=30, powers={"Inhuman Brawn": 20})) == illegal(BOB, attribute_cap=4) == ""
    assert illegal(GEORGE, attribute_cap=5) == "Hardness is 6, and the cap is 5. Dodge is 6, and the cap is 5."
    assert "knife specialty is 5" in illegal(BOB.replace(specialties={"knife": 5}), attribute_cap=4)
    visor = supers.Device(name="Visor", power="Inhuman Reflexes", made_at=2)
    quick = BOB.replace(magic=3, gadgets=2, devices=[visor], powers={"inhuman reflexes": 2, "Inhuman Brawn": 4})
    quick = quick.research("Haste", "Inhuman Reflexes")
    assert illegal(quick, boost_cap=5, power_points=40) == ""
    assert illegal(quick, boost_cap=4, power_points=40) == "Powers add 5 to Reflexes, and the cap is 4."


def test_the_released_rules_are_still_recognised_until_a_cap_is_set():
    versions = supers.Rules(), supers.Rules(boost_cap=4), supers.Rules(attribute_cap=8)
    assert [has_version(rules, "vb842ab7b6b") for rules in versions] == [True, False, False]


def test_the_heroes_are_on_equal_points():
    rules, names = supers.Rules(), ["Blaster", "Flavour mage", "Research mage", "Gadgeteer", "Brick"]
    assert {rules.game.budget(rules, supers.roster[name]).spent for name in names} == {rules.power_points}


@pytest.mark.parametrize(
    ("tactic", "choice"),
    [
        ("headhunter", "aim: head"),
        ("crippler", "aim: arm"),
        ("gambler", "critical: roll for it"),
        ("tactician", "weapon: Explosive Powerblast"),
        ("medic", "action: heal"),
    ],
)
def test_each_option_has_a_tactic(tactic, choice):
    def choices(name):
        hero = ACE.replace(tactic=name, ranged=12, powers={"Explosive Powerblast": 2, "Healing Touch": 1})
        fights = [wb.Fight(supers.Rules(), hero, [GEORGE] * 4, seed=seed).finish() for seed in range(3)]
        return {line.get("text") for fight in fights for line in fight.view.lines}

    assert f"Bob's {choice}" in choices(tactic) - choices("steady")


def test_three_hundred_powers_from_a_file(home):
    file = supers.Rules().save_table("powers", "powers.csv")
    with file.open("a", encoding="utf-8") as rows:
        rows.writelines(f"Ray {at},attack,3,2d6,Severe,,filled\n" for at in range(300))
    rules = supers.Rules().with_table("powers", file)
    fight = wb.Fight(rules, BOB.replace(powers={"Ray 299": 2}), GEORGE, seed=1, log=home / "logs").finish()
    assert "with Ray 299" in " ".join(wb.Fight.resume(fight.path).story)
    with file.open("a", encoding="utf-8") as rows:
        rows.write("Dud,atack,3,2d6,Severe,,filled\n")
    with pytest.raises(ValueError, match=r"powers\.csv, line 311: effect is 'atack', but must be one of attack"):
        rules.with_table("powers", file)
