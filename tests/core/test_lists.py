"""Tables and rosters from CSV, workbooks and JSON."""

import json
import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated

import openpyxl
import pytest
from pydantic import BeforeValidator, field_validator

from tests.tiny import tiny
from workbench.core import Dice, Row, entry, read_table
from workbench.core.errors import BadInput, NoEffect
from workbench.core.files.records.workbooks import converted
from workbench.core.files.tables import BadRows, SkippedRows, write_table
from workbench.core.game import everybody


class Attack(Row):
    dice: Dice = entry("d4", "Damage")


class Monster(Row):
    hp: int = entry(5, "Hit points", 1, 500)
    rating: float = entry(1, "Challenge")
    bite: Dice | None = entry("d4", "Damage")
    feats: tuple[str, ...] = entry((), "Feats")
    slots: dict[str, int] = entry({}, "Spell slots", 0, 9)
    saves: tuple[int, ...] = entry((1,), "Saves")
    breaths: dict[str, Dice] = entry({}, "Breaths")
    attacks: tuple[Attack, ...] = entry((), "Attacks")


MAGE = Monster(name="Mage", hp=40, rating=0.25, feats=["Tough", "Alert"], slots={"first": 4, "second": 2})


def written(text, name="list.csv"):
    (file := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text if isinstance(text, str) else json.dumps(text), encoding="utf-8")
    return file


def workbook(name="list.xlsx", hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    book.save(name)
    return Path(name)


@pytest.mark.parametrize(
    ("titles", "cells"),
    [
        ("feats,slots", '"Tough, Alert","first: 4, second: 2"'),
        ("feats,slots", '"Tough\nAlert",first=4; second=2'),
        ("feats,slots", 'Tough; Alert,"first 4, second +2"'),
        ("feats,slots", "\"['Tough', 'Alert']\",\"{'first': 4, 'second': 2}\""),
        ("Feat 1,Feat 2,Feat 3,slots.first,Slots (second),Slots: third", "Tough,Alert,,4,2,-"),
        ("feats.Tough,feats.Lucky,feats.Alert,slots,slots.second", "x,,yes,first: 4,2"),
    ],
)
def test_lists_and_mappings_fit_in_cells_or_columns(titles, cells):
    assert read_table(written(f"name,hp,rating,{titles}\nMage,40,1/4,{cells}\n"), Monster) == (MAGE,)


def test_columns_are_mapped_and_gathered():
    file = written("Bestiary\nMonster,Hit Points,CR,Origin,Talent,1st,2nd,HP\nMage,40,1/4,Tough,Alert,4,2,9d8\n")
    columns = {"monster": "name", "hit points": "hp", "CR": "rating", "Origin": "feats", "Talent": "feats"}
    columns |= {"1st": "slots.first", "2nd": "slots.second", "HP": None}
    assert read_table(file, Monster, columns=columns) == (MAGE,)
    for wrong, says in [({"CR": "ratng"}, "Did you mean 'rating'"), ({"hp": "Hit Points"}, "title comes first")]:
        with pytest.raises(BadInput, match=says):
            read_table(file, Monster, columns=wrong)


RECORD = {"hp": {"average": 40.0}, "rating": "1/4", "feats": ["Tough", "Alert"], "slots": {"first": 4, "second": 2}}
NAMED = {"name": "Mage", **RECORD}


@pytest.mark.parametrize("content", [[NAMED], {"count": 1, "results": [NAMED]}, {"Mage": RECORD}, NAMED])
def test_json_records(content):
    assert read_table(written(content, "list.json"), Monster, columns={"hp.average": "hp"}) == (MAGE,)


def test_json_text_is_taken_as_it_is_and_null_is_none_or_the_default():
    lines = [{"name": "# 1 \\n", "hp": None, "bite": None}, {"name": "'Arry", "saves": []}]
    first, second = read_table(written("\n".join(map(json.dumps, lines)), "list.jsonl"), Monster)
    assert (first, second) == (Monster(name="# 1 \\n", bite=None), Monster(name="'Arry", saves=()))


def test_every_kind_of_cell_comes_back_from_a_saved_table():
    odd = Monster(
        name="Odd",
        feats=["Bow, long", "-"],
        slots={"a: b": 1},
        saves=(),
        breaths={"fire": "max(d6,d8)"},
        attacks=[Attack(name="Claw", dice="(d4-d8)")],
    )
    rows = (MAGE, odd, Monster(name="Even", saves=(1, 2)))
    assert read_table(write_table(Path("saved.csv"), Monster, rows), Monster) == rows
    assert "first: 4, second: 2" in Path("saved.csv").read_text(encoding="utf-8")


def test_every_bad_row_is_listed_and_the_rest_load_only_when_asked():
    lines = [
        "name,hp,slots,breaths",
        "A,1",
        "B,lots",
        "a,2",
        ",3",
        "C,4,first",
        "D,5,x: 1; X: 2",
        "E,6,,fire: 2-8",
        "F,7",
    ]
    file = written("\n".join(lines))
    with pytest.raises(BadRows, match=r"list.csv, line 3: hp is 'lots'") as error:
        read_table(file, Monster)
    with pytest.warns(SkippedRows, match="6 of 8 rows") as heard:
        assert [row.name for row in read_table(file, Monster, skip_bad_rows=True)] == ["A", "F"]
    assert heard[0].message.rows == error.value.rows
    reasons = ["whole number", "already a row", "name is missing", "must read like", "twice", "range"]
    assert all(reason in row.reason for reason, row in zip(reasons, error.value.rows, strict=True))


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('[{"name": "A"}, 3]', "record 2: it is not a record"),
        ('[{"name": "A", "hp": 1, "hp": 2}]', "'hp' is given twice"),
        ('[{"name": "A"},]', "not valid JSON.*line 1"),
        ('{"a": [{"name": "A"}], "b": [{"name": "B"}]}', "several lists: 'a', 'b'"),
        ('{"name": "Bestiary", "monsters": [{"name": "A"}]}', "one record or a list"),
        ("[" * 100_000, "nests"),
    ],
    ids=range(6),
)
def test_json_that_is_refused(text, says):
    with pytest.raises(BadInput, match=says):
        read_table(written(text, "list.json"), Monster)


def test_a_workbooks_sheet_is_found_or_named():
    mage = [["Bestiary"], [], [None, "Name", "HP", "Rating"], [None, "Mage", 40.0, 0.125, "check this"]]
    file = workbook(Notes=[["Read me"]], Monsters=mage, Old=[["name"], ["Imp"]], hidden=["Old"])
    assert read_table(file, Monster) == (Monster(name="Mage", hp=40, rating=0.125),)
    assert read_table(file, Monster, sheet="old")[0].name == "Imp"
    with pytest.raises(BadInput, match=r"several lists: 'A', 'B'. Pick one"):
        read_table(workbook(A=mage, B=mage), Monster)


def test_what_a_spreadsheet_spoilt_is_not_read_as_a_default():
    rows = [["name", "rating", "bite"], ["A", datetime(2024, 1, 4)], ["B", "=1/4"], ["C", "#DIV/0!"]]
    with pytest.raises(BadRows, match=r"(?s)row 2: rating is the date.*row 3: .*no saved result.*row 4: .*failed"):
        read_table(workbook(Sheet=rows), Monster)
    Path("torn.xlsx").write_bytes(Path("list.xlsx").read_bytes()[:900])
    with pytest.raises(BadInput, match=r"torn.xlsx: it is damaged"):
        read_table("torn.xlsx", Monster)


def test_a_converted_workbook_needs_no_library_and_has_no_hidden_sheet(monkeypatch):
    file = workbook(Monsters=[["name", "hp"], ["Mage", 40]], Plans=[["secret"]], hidden=["Plans"])
    file.write_bytes(converted(file.read_bytes()))
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    assert read_table(file, Monster) == (Monster(name="Mage", hp=40),)
    assert b"secret" not in file.read_bytes()


def test_a_game_takes_its_table_and_characters_from_files():
    written("name,hp\nOrc,7\n", "games/orcs.csv")
    rules = "gear: tuple[Gear, ...] = filled((), 'Gear')"
    top = "from pathlib import Path\nclass Gear(Row):\n    cost: int = entry(1, 'Cost')"
    game, _, _ = tiny(top=top, rules=rules, game="characters=Path(__file__).with_name('orcs.csv')")
    assert game.game.roster["Orc"].hp == 7
    file = workbook(A=[["Item", "GP"], ["Axe", 3], ["Bow", "?"]], B=[["Item"]])
    with pytest.warns(SkippedRows):
        mine = game.Rules().with_table(
            "gear", file, columns={"Item": "name", "GP": "cost"}, sheet="A", skip_bad_rows=True
        )
    assert [(row.name, row.cost) for row in mine.gear] == [("Axe", 3)]


def test_spreadsheets_join_the_roster_and_follow_edits():
    game, _, orc = tiny()
    orc.save()
    written("Monster,Hit Points\nOrc,7\nImp,0\nOgre,0\n", "characters/tiny/a.csv")
    written('Monster = "name"\n"Hit Points" = "hp"\n', "characters/tiny/a.columns.toml")
    workbook("characters/tiny/b.xlsx", Low=[["name", "hp"], ["Rat", 1]], Gear=[["name", "cost"], ["Axe", 1]])
    written("locked", "characters/tiny/~$b.xlsx")
    roster, problems = everybody(game.game)
    assert {label: sheet.hp for label, sheet in roster.items()} == {"Orc": 10, "Orc (a.csv)": 7, "Rat": 1}
    assert len(problems) == 2
    assert "a.csv, line 3: hp is 0" in problems[0]
    assert "2 rows are left out" in problems[0]
    assert "b.xlsx (Gear): it is not read" in problems[1]
    written("Monster,Hit Points\nImp,2\n", "characters/tiny/a.csv")
    assert everybody(game.game)[0]["Imp"].hp == 2


def test_a_spare_column_beside_a_whole_list_stays_spare():
    with pytest.warns(NoEffect, match="not read: 'feats 2'"):
        assert read_table(written("name,feats,feats 2\nA,Tough,old\n"), Monster)[0].feats == ("Tough",)


def test_a_key_takes_the_spelling_of_the_default():
    class Caster(Row):
        slots: dict[str, int] = entry({"first": 0}, "Spell slots")

    assert read_table(written("NAME,SLOTS.FIRST,SLOTS.Pact\nA,1,2\n"), Caster)[0].slots == {"first": 1, "Pact": 2}


def test_a_designers_own_validator_is_still_given_the_text():
    class Bow(Row):
        reach: Annotated[dict[str, int], BeforeValidator(lambda text: {"far": text.split("/")[1]})]
        cost: dict[str, int]

        @field_validator("cost", mode="before")
        @classmethod
        def coins(cls, text):
            return {text.split()[1]: text.split()[0]}

    (bow,) = read_table(written("name,reach,cost\nBow,80/320,25 gp\n"), Bow)
    assert (bow.reach, bow.cost) == ({"far": 320}, {"gp": 25})
