"""Every type that a sheet may hold has a working input, or is shown and kept unchanged."""

import ipywidgets as w
import pytest

import workbench as wb
from tests.tiny import tiny
from tests.widgets.driving import button, field, inside, pick, shown
from workbench.core.model import plain

TOP = """
import datetime, enum
from collections.abc import Mapping, Sequence
from typing import Any, Literal
from pydantic import BaseModel, Field
class Size(enum.Enum):
    SMALL = "small"
    BIG = "big"
class Rank(enum.IntEnum):
    LOW = 1
    HIGH = 2
class Charm(Row):
    uses: int | None = entry(None, "Uses left")
    tags: list[str] = entry([], "Tags")
class Pet(BaseModel):
    age: int | None = None
    young: list["Pet"] = []
"""
CASES = [
    ("list[str]", "[]", '["Quick", "Tough"]'),
    ("list[str]", "[]", '["Quick, very", " odd ", ""]'),
    ("tuple[str, ...]", '("a",)', "()"),
    ("list[int]", "[]", "[1, -2]"),
    ("list[int | None]", "[]", "[1, None]"),
    ("list[Dice]", "[]", '["max(d8,d6)", "2-8"]'),
    ("list[bool]", "[]", "[True, False]"),
    ("Sequence[str]", "[]", '["a"]'),
    ("set[str]", "set()", '{"b", "a"}'),
    ("frozenset[Size]", "frozenset()", "{Size.BIG}"),
    ("tuple[int, str, Dice]", '(1, "a", "d4")', '(2, "b, c", "d6")'),
    ("list[tuple[str, int]]", "[]", '[("a", 1)]'),
    ("list[list[int]]", "[]", "[[1, 2], []]"),
    ("dict[int, str]", "{}", '{0: "nought"}'),
    ("dict[str, list[str]]", "{}", '{"bag": ["rope", "lamp"]}'),
    ("dict[Size, float]", "{}", "{Size.BIG: 0.1}"),
    ("dict[Literal[1, 2], bool]", "{}", "{2: True}"),
    ("Mapping[str, Charm]", "{}", '{"neck": Charm(name="tooth")}'),
    ("int | None", "3", "None"),
    ("float | None", "None", "1 / 3"),
    ("bool | None", "None", "False"),
    ("Dice | None", "None", '"d8"'),
    ("list[str] | None", "None", "[]"),
    ("dict[str, int] | None", "{}", "None"),
    ('Literal["a", "b"] | None', '"a"', "None"),
    ('list[Literal["a", "b"]]', "[]", '["b"]'),
    ("Size", "Size.SMALL", "Size.BIG"),
    ("Rank | None", "None", "Rank.HIGH"),
    ("str", '""', '"two\\nlines"'),
    ("Charm | None", "None", 'Charm(name="tooth", uses=2)'),
    ("tuple[Charm, ...]", "()", '[Charm(name="tooth", standing="stated", tags=["old"])]'),
    ("list[Charm]", "[]", '[Charm(name="tooth")]'),
    ("Pet", "Pet(age=1)", "Pet(age=2, young=[Pet(age=0)])"),
    ("int | str", "0", '"7"'),
    ("Any", "None", '{"deep": [1, {"er": True}]}'),
    ("list", "[]", '[1, "a"]'),
    ("datetime.date", "datetime.date(2000, 1, 1)", "datetime.date(1999, 3, 31)"),
]


def with_field(kind, default):
    return tiny(top=TOP, sheet=f'thing: {kind} = entry({default}, "A thing")')


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "default", "value"), CASES, ids=[f"{each[0]}={each[2]}" for each in CASES])
def test_a_value_survives_the_form_the_draft_and_the_file(kind, default, value):
    game, hero, _ = with_field(kind, default)
    sheet = hero.replace(thing=eval(value, vars(game)), hp=7)
    panel = wb.builder(game.Rules(), sheet.replace(hp=6))
    field(panel, "hp").value = "7"
    assert (panel.character, panel.problem) == (sheet, "")

    reloaded = wb.builder(game.Rules(), hero)
    button(reloaded, "Bring them back").click()
    button(reloaded, "Save character").click()
    assert game.Character.load("characters/tiny/hero.toml") == sheet

    for add in inside(panel, w.Button, "wb-add"):
        add.click()
        assert "wb-error" not in shown(panel)
    panel.close(), reloaded.close()


def test_lists_and_choices_can_be_edited():
    sheet = (
        'edges: list[str] = entry([], "Edges")\n    size: Size = entry(Size.SMALL, "Size")\n'
        '    bags: dict[str, list[int]] = entry(dict(), "Bags")\n    must: int = Field(default_factory=lambda: 4)'
    )
    game, _, _ = tiny(top=TOP, sheet=sheet)
    panel = wb.builder(game.Rules())
    field(panel, "edges").value = "Quick, Tough"
    pick(panel, "big")
    button(panel, "+ Add").click()
    inside(inside(panel, css="wb-field-bags")[0], w.Text)[1].value = "1; 2"
    made = panel.character
    assert (made.edges, made.size, made.bags, made.must) == (["Quick", "Tough"], game.Size.BIG, {"New 1": [1, 2]}, 4)


def test_a_value_with_no_input_is_shown_as_text():
    game, hero, _ = with_field("int | str", '"<b>7</b>"')
    assert "&lt;b&gt;7&lt;/b&gt; <small>(kept as it is" in shown(wb.builder(game.Rules(), hero))


def test_a_set_is_written_in_one_order():
    _, hero, _ = with_field("set[str]", "set()")
    assert plain(hero.replace(thing=set("fedcba")))["thing"] == list("abcdef")


def test_a_slider_moves_over_a_levels_steps():
    game, hero, orc = tiny(
        sheet='sides: int = level("Die", steps=(4, 6, 10), ladder=("Poor", "Fair", "Great"))', fighter="sides: int"
    )
    assert hero.replace(sides="fair").sides == 6
    panel = wb.builder(game.Rules(), hero)
    field(panel, "sides", w.IntSlider).value = 2
    assert (panel.character.sides, "Great" in shown(panel)) == (10, True)
    field(panel, "sides").value = "7"
    assert "must be one of 4, 6, 10" in panel.problem
    with pytest.raises(wb.BadInput, match="one of 4, 6, 10"):
        wb.Fight(game.Rules(), hero, orc).set("Hero", "sides", 7)
