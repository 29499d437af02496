"""Gear and monster tables as designers keep them."""

from pathlib import Path
from typing import Literal

import pytest

from workbench.core import Dice, Row, entry, read_table
from workbench.core.errors import NoEffect
from workbench.core.files.tables import write_table

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


class Monster(Row):
    weight: float = entry(1, "Weight", -30, 30)
    bonus: int = entry(0, "Bonus", -9, 9)
    reach: int | None = entry(None, "Reach")
    dice: Dice = entry("0", "Damage")
    extras: tuple[Dice, ...] = entry((), "More damage")
    grade: Literal["+", "-"] = entry("+", "Grade")


def read(text):
    Path("monsters.csv").write_text(text, encoding="utf-8")
    return read_table("monsters.csv", Monster)


def cell(column, text):
    return getattr(read(f'name,{column}\nimp,"{text}"\n')[0], column)


@pytest.mark.parametrize(
    ("column", "text", "value"),
    [
        ("weight", "1/4", 0.25),
        ("weight", "1 1/2", 1.5),
        ("weight", "1½", 1.5),
        ("weight", "−¾", -0.75),
        ("weight", "–0,5", -0.5),
        ("weight", "—", 1),
        ("bonus", "−2", -2),
        ("bonus", "+2", 2),
        ("reach", "–1", -1),
        ("reach", "--", None),
        ("grade", "-", "-"),
        ("dice", "—", Dice("0")),
        ("dice", "1d6 slashing", Dice("d6")),
        ("dice", "2d6 – 1 (fire, cold)", Dice("2d6-1")),
        ("dice", "1d6 kinetic", Dice("d6")),
        ("dice", "4dF stun or fear", Dice("4dF")),
        ("dice", "2d20 keep lowest radiant", Dice("2d20kl1")),
        ("dice", "3 fire", Dice("3")),
        ("dice", "d6-d6", Dice("d6-d6")),
        ("dice", "(d4-d6)", Dice("d4-d6")),
        ("extras", "max(d8,d6), d4 acid", (Dice("max(d8,d6)"), Dice("d4"))),
    ],
)
def test_a_cell(column, text, value):
    assert cell(column, text) == value


@pytest.mark.parametrize(
    ("column", "text", "says"),
    [
        ("dice", "2-8", "range.*such as 2d4,"),
        ("dice", "2 – 7 bite", r"range.*such as 1d6\+1,"),
        ("dice", "1d4–1d8", "range"),
        ("dice", "2-12 +2", "range"),
        ("dice", "2-8×10", "range"),
        ("dice", "1d4+1-2d4+2", "range"),
        ("dice", "1d6 to 2d6", "range"),
        ("dice", "2/8/2026", "date"),
        ("dice", "8 Feb", "may change the roll"),
        ("dice", "1d6 slashing + 1d6 fire", "not dice notation"),
        ("dice", "1d6 + Str", "not dice notation"),
        ("dice", "1d6 per level", "may change the roll"),
        ("dice", "d20 with advantage", "may change the roll"),
        ("dice", "2d6>=8 fire", "no die meets it"),
        ("bonus", "1/2", "whole number"),
        ("weight", "1/0", "must be a number"),
    ],
)
def test_a_cell_that_cannot_be_trusted(column, text, says):
    with pytest.raises(ValueError, match=f"monsters.csv, line 2: {column}.*{says}"):
        cell(column, text)


def test_remarks_and_rules_are_not_rows_but_a_number_2_pencil_is():
    rows = read("name,dice\n---,---\n# light\n#club,d6\n#2 pencil,d4\n```\n")
    assert [each.name for each in rows] == ["#2 pencil"]


def test_spare_columns_are_passed_over():
    (imp,) = read("Page,name,weight,height,bonus,reach,dice,extras,grade,page\n7,imp,2,3,,,d6,,,8\n")
    assert imp == Monster(name="imp", weight=2, dice="d6")


@pytest.mark.parametrize(("title", "meant"), [("wieght", "weight"), ("Die", "dice"), ("standng", "standing")])
def test_a_misspelt_column_is_not_taken_for_a_spare_one(title, meant):
    with pytest.raises(ValueError, match=f"line 1: .*Did you mean '{meant}'"):
        read(f"name,{title}\nimp,2\n")


def test_a_spare_column_is_named_while_a_field_has_none():
    with pytest.warns(NoEffect, match="no column for .*dice.* not read: 'Damage'"):
        assert read("name,Damage\nimp,d6\n")[0].name == "imp"


def test_a_saved_table_comes_back(home):
    rows = (Monster(name="#1", dice="-2", grade="-"), Monster(name="-", dice="d4-d6", extras=["2-8", "min(d4,d6)"]))
    assert read_table(write_table(home / "saved.csv", Monster, rows), Monster) == rows
