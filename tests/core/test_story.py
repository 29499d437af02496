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
