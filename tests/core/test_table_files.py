"""Gear and monster tables as designers keep them."""

from pathlib import Path
from typing import Literal

import pytest

from workbench.core import Dice, Row, entry, read_table
from workbench.core.errors import BadInput, NoEffect
from workbench.core.files.tables import write_table

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


class Monster(Row):
    weight: float = entry(1, "Weight", -30, 30)
    bonus: int = entry(0, "Bonus", -9, 9)
    reach: int | None = entry(None, "Reach")
    dice: Dice = entry("0", "Damage")
    extras: tuple[Dice, ...] = entry((), "More damage")
    grade: Literal["+", "-"] = entry("+", "Grade")


class Blade(Row):
    sharp: bool = entry(True, "Sharp")


def read(text, row=Monster):
    Path("monsters.csv").write_text(text, encoding="utf-8")
    return read_table("monsters.csv", row)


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
        *[("dice", text, Dice("2d6")) for text in ("2d6(9mm)", "2d6 (9mm)", "2d6[fire]", "2d6 piercing (12ga)")],
        ("weight", "1/100", 0.01),
        ("dice", "3 fire", Dice("3")),
        *[("dice", f"1d8{kind}", Dice("d8")) for kind in (" B", " P", "S", " B/P", " (P or S)", " non-lethal damage")],
        *[("dice", text, Dice("2d4")) for text in ("2-8 (2d4)", "2d4 (2–8)", "2 to 8 (2d4) bite", "5 (2d4 fire)")],
        ("dice", "6 (1d6 + 3) slashing", Dice("d6+3")),
        ("dice", "2d6-7", Dice("2d6-7")),
        ("dice", "1d6-6", Dice("d6-6")),
        ("dice", "7-1d6", Dice("7-d6")),
        ("dice", "(1d4-8)", Dice("d4-8")),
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
        *[("dice", text, "range") for text in ("1d4-8", "1d6 – 10 fire", "1d4+1-8", "1-1d4")],
        ("dice", "2-8 (2d6)", "2d6 runs from 2 to 12"),
        ("dice", "2 (2d6)", "2d6 has a mean of 7"),
        ("dice", "2-8 (2d4) per level", "may change the roll"),
        *[
            ("dice", f"1d6 {words}", "may change the roll")
            for words in ("ace", "open-ended", "wild", "Str", "STR mod", "(Str bonus)", "level", "thrice", "squared")
        ],
        ("dice", "1d6 fire-per-level", "may change the roll"),
        ("dice", "4d6 L", "may change the roll"),
        ("dice", "#VALUE!", "formula failed"),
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
        *[("dice", f"1d8{remark}", "may change the roll") for remark in ("(1d10)", " (+1 vs orcs)", "(crit x3)")],
        *[("weight", text, "two values") for text in ("80/320", "5/15", "20/1")],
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


@pytest.mark.parametrize("words", ["ichor", "fire, Might", "erupting", "por nivel", "fire†"])
def test_words_not_known_to_be_harmless_get_a_warning(words):
    with pytest.warns(NoEffect, match=f"line 2: '1d6 {words}' is read as 1d6"):
        assert cell("dice", f"1d6 {words}") == Dice("d6")


@pytest.mark.parametrize(("text", "value"), [("3/2", 1.5), ("7/20", 0.35)])
def test_an_unusual_fraction_may_be_two_values(text, value):
    with pytest.warns(NoEffect, match=f"line 2: '{text}' is read as {value}. If it is two values"):
        assert cell("weight", text) == value


@pytest.mark.parametrize("text", ["name,dice", "name,dice\n,\n# none yet\n"])
def test_a_table_with_no_rows_says_so(text):
    with pytest.warns(NoEffect, match="monsters.csv, line 1: there are no rows"):
        assert read(text) == ()


def test_a_table_full_of_doubts_warns_once():
    with pytest.warns(NoEffect, match="(?s)line 11: [^\n]*\nThere are 20 more") as caught:
        read("name,dice\n" + "".join(f"imp {each},d6 ichor\n" for each in range(30)))
    assert len(caught) == 1


@pytest.mark.parametrize("text", ["name,dice\n#NAME?,d6", "name\n#REF!", "dice,name\nd6,#¿NOMBRE?", "name\nErr:509"])
def test_a_name_that_a_spreadsheet_spoilt_is_refused(text):
    with pytest.raises(ValueError, match=r"line 2: name is .*formula failed"):
        read(text)


@pytest.mark.parametrize(
    ("line", "is_row"),
    [
        ("#1 priority: fix the axe", False),
        ("#1 priority: fix the axe,", False),
        ("#2 is far too strong for now", False),
        ("#2 pencil,", True),
        ("#3 wrench: large,d6", True),
        ("Total,", True),
    ],
)
def test_a_line_that_may_be_a_row_or_a_remark_says_how_it_was_taken(line, is_row):
    with pytest.warns(NoEffect, match=f"line 2: .* is taken for a {'row' if is_row else 'remark'}"):
        assert len(read(f"name,dice\n{line}\n")) == is_row


def test_a_numbered_line_that_leaves_no_doubt():
    assert [each.name for each in read("name\n#2 pencil\n")] == ["#2 pencil"]
    assert [each.name for each in read(",name\n#1 priority: fix the axe\n#2,club\n")] == ["club"]


@pytest.mark.parametrize(
    ("marks", "flags"),
    [("x,,X,-", "1010"), ("✓,,✔️", "101"), ("✓,x,✗,", "1001"), ("☒,☐", "10"), ("x,no,yes,", "1011"), (",", "11")],
)
def test_marks_in_a_column_of_flags(marks, flags):
    rows = read("name,sharp\n" + "".join(f"axe {at},{mark}\n" for at, mark in enumerate(marks.split(","))), Blade)
    assert "".join(str(int(each.sharp)) for each in rows) == flags


def test_a_cross_that_could_mean_either_is_refused():
    with pytest.raises(ValueError, match="line 2: sharp is '✗', but must be true or false"):
        read("name,sharp\naxe,✗\nclub,\n", Blade)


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
    rows += (Monster(name="#NAME?", dice="d4-8"), Monster(name="#1 priority: fix the axe", dice="1-d4"))
    assert read_table(write_table(home / "saved.csv", Monster, rows), Monster) == rows


class Ware(Row):
    cost: int = 0
    damage: Dice = Dice("d4")


@pytest.mark.parametrize("line", ["plate;1.000;d4", "plate;1,000;d4", "axe;1;2d6 K"])
def test_cells_with_two_readings_are_refused(home, line):
    (home / "wares.csv").write_text(f"name;cost;damage\n{line}\n", encoding="utf-8")
    with pytest.raises(BadInput, match=r"thousands|could mean keep"):
        read_table(home / "wares.csv", Ware)


def test_a_heading_among_full_rows_is_pointed_out(home):
    (home / "wares.csv").write_text("name,cost,damage\nMelee weapons,,\naxe,3,d8\n", encoding="utf-8")
    with pytest.warns(UserWarning, match="'Melee weapons' has only a name"):
        read_table(home / "wares.csv", Ware)
