"""An attack and its damage, each told in one line."""

import pytest

from workbench.core.story import Narrator, sentence


class Listener(Narrator):
    def tell(self, event, who, story, /, **numbers):
        self.text, self.numbers = sentence(story, {"who": who, **numbers}), numbers


@pytest.mark.parametrize(
    ("given", "more", "text"),
    [
        ((True, (4, 2), (5, -1)), {"weapon": "axe"}, "A attacks B with axe: 6 against 4, hit by 2 (4+2 against 5-1)"),
        ((True, (4, 9), (1, 1)), {"critical": True}, "A attacks B: 13 against 2, a critical by 11 (4+9 against 1+1)"),
        ((False, (1, 3), 15), {"caught": "{prone}"}, "A attacks the {prone} B: 4 needing 15, a miss (1+3)"),
        ((True, 7, 5), {}, "A attacks B: 7 needing 5, a hit"),
        ((True, 7), {}, "A attacks B: 7, a hit"),
        ((False,), {}, "A misses B"),
    ],
)
def test_an_attack(given, more, text):
    (table := Listener()).tell_attack("A", "B", *given, **more)
    assert (table.text, table.numbers["hit"]) == (text, given[0])


def test_damage_names_the_stages_that_mattered_and_logs_them_all():
    (table := Listener()).tell_damage("A", "B", 1, {"stopped by Armor": 1, "dodged": 0}, 0, unit="Wounds")
    assert table.text == "1 Wound, 1 stopped by Armor: B takes 0"
    assert (table.numbers["stopped_by_armor"], table.numbers["dodged"]) == (1, 0)


@pytest.mark.parametrize(
    ("target", "more", "text"),
    [
        ("B", {"unit": "HP", "damage_type": "fire"}, "5 HP (fire): B takes 5"),
        ("B", {"location": None}, "5 damage: B takes 5"),
        (None, {"location": "vault"}, "On the vault, 5 damage: 5"),
        (None, {}, "5 damage: 5 in all"),
    ],
)
def test_damage_with_parts_left_out(target, more, text):
    (table := Listener()).tell_damage("A", target, 5, {}, 5, **more)
    assert table.text == text


def test_an_attack_on_nobody_a_critical_from_behind_and_a_sum_of_three():
    (table := Listener()).tell_attack("A", None, True, (1, 2), (4, 5), critical=True, weapon=None)
    assert table.text == "A attacks: 3 against 9, a critical (1+2 against 4+5)"
    with pytest.raises(ValueError, match="bonus, roll"):
        table.tell_attack("A", "B", True, (1, 2, 3))
