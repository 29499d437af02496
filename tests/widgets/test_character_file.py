"""Taking a character to another device, and what the builder shows without hovering."""

import base64
import re
from datetime import UTC, datetime

import ipywidgets as w
import pytest

import workbench as wb
from tests.widgets.driving import button, field, inside, shown
from workbench.games import matrix, supers


def upload(builder, content, name="hero.toml"):
    file = {"name": name, "type": "", "size": len(content), "content": memoryview(content)}
    inside(builder, w.FileUpload)[0].value = [{**file, "last_modified": datetime.now(UTC)}]


def downloaded(builder):
    return base64.b64decode(re.search(r'toml;base64,([^"]*)', shown(builder))[1])


def test_a_character_goes_to_another_device():
    mage = supers.roster["Research Mage"].replace(name="Zoë <b>")
    there = wb.builder(supers.Rules())
    upload(there, downloaded(wb.builder(supers.Rules(), mage)))
    assert there.character == mage
    assert "Zoë <b>" not in shown(there)
    button(there, "Save character").click()
    assert "Saved as" in shown(there)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (b'game = "supers"\nname = "Bob"', "for the game"),
        (b'format = 2\ngame = "matrix"\nname = "Ha', "not valid TOML"),
        (b'format = 2\ngame = "matrix"\nattack_cost = 3', "holds no character"),
        (b'format = 99\nname = "Bob"', "its format is"),
        (b"\x89PNG\r\n\x1a\n\x00\xff" * 9, "hero.toml"),
        (b"#" * 2_000_001, "larger than"),
    ],
    ids=range(7),
)
def test_a_wrong_file_changes_nothing(content, cause):
    builder = wb.builder(matrix.Rules())
    field(builder, "name").value = "Mine"
    upload(builder, content)
    assert cause in shown(builder)
    assert "Nothing here has changed" in shown(builder)
    assert builder.character.name == "Mine"


def test_unsaved_changes_are_not_replaced_unasked_and_old_values_are_kept():
    builder = wb.builder(matrix.Rules())
    field(builder, "name").value = "Mine"
    upload(builder, b'game = "matrix"\nname = "Old"\nphysique = 5\nluck = 3')
    assert builder.character.name == "Mine"
    button(builder, "Discard them").click()
    assert (builder.character.name, builder.character.physique) == ("Old", 5)
    assert "luck" in shown(builder).lower()


def test_points_and_meanings_are_on_show():
    builder = wb.builder(matrix.Rules(points=50), matrix.roster["Guard"])
    assert "of 50 spent" in inside(builder, css="wb-points")[0].value
    assert len(inside(builder, css="wb-field-meaning")) >= 6
