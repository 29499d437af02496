"""Rules that compile still do so under the learner, which may look at any field of a fighter."""

import warnings

import pytest

import workbench as wb
from tests.simulation.test_compiler import SMALL_GAME, both_ways
from workbench.analysis.display.progress import PlainPython

FIELDS = """
    card: core.PlayingCard | None = None
    marks: set = field(default_factory=set)
    uses: dict = field(default_factory=dict)
    facts: dict = field(default_factory=lambda: {"size": 2.5, "title": "Sir", "mount": None})
    hand: list = field(default_factory=list)
    pair: tuple = (1, "axe")
    mood: Mood = Mood.CALM
    pet: object = None
    ward: object = 0
    notes: list = field(default_factory=list)
"""
ABOVE = """
import enum, fractions
from dataclasses import dataclass, field
from workbench.learning.field_readers import read
CARDS, Mood = core.playing_cards()[:7], enum.IntEnum("Mood", "CALM WILD")
NAMES = "card", "marks", "uses", "facts", "hand", "pair", "mood", "pet", "hurt", "ward"
PARTS = "", "clubs", "2♣", "axe", "bow", "size", "title", "mount", "WILD", "wolf", "hundredths"
@dataclass
class Wolf: name: str = "wolf"
class Stone: pass
"""
CHANGES = """
    me.card, me.mood = CARDS[roll] if roll % 3 else None, Mood(1 + roll % 2)
    me.marks.add(weapon := "axe" if roll > 3 else "bow")
    me.uses[weapon] = me.uses.get(weapon, 0) + roll
    me.hand.append(weapon)
    me.ward = me.facts['size'] = weapon if roll % 2 else roll
    me.pet = Wolf() if roll > 4 else Stone() if roll > 2 else None
"""


def awkward(home, body):
    text = SMALL_GAME.replace("class Rules", f"{ABOVE}class Rules").replace("def enter", f"{FIELDS}def enter")
    text = text.replace("from_sheet(sheet)", "from_sheet(sheet, notes=[fractions.Fraction(1, 2)] * len(sheet.name))")
    (home / "games").mkdir()
    (home / "games" / "small.py").write_text(text.replace("BODY", f"{CHANGES}    {body}"), encoding="utf-8")
    game = wb.load_game("small")
    return game.Rules(), game.Character(name="Ann", might=1), game.Character(name="Bert", might=1)


@pytest.mark.slow
def test_every_sort_of_field_is_read_as_in_plain_python(home):
    reading = (
        "for name in NAMES:\n        for part in PARTS: me.might = (31 * me.might + read(me, name, part)) % 999_983"
    )
    result = both_ways(*awkward(home, f"{reading}\n    return 1 + me.might % 6"), fights=60)
    assert (result.compiled, result.note) == (True, "")


@pytest.mark.slow
def test_a_field_that_cannot_be_compiled_is_named_and_hiding_it_works(home):
    choosing = 'return roll + (table.choose(me, "how", "soft", {"soft": True, "hard": True}) == "hard")'
    matchup, options = awkward(home, choosing), {"side": "all", "fights": 100, "engine": "compiled", "threads": 1}
    assert wb.learn(*matchup, hidden=["notes"], **options).simulation.compiled
    says = r"blow, line \d+ .*looks at notes, .*hidden=\["
    with warnings.catch_warnings(action="error", category=PlainPython), pytest.raises(PlainPython, match=says):
        wb.learn(*matchup, **options)
