"""The id that keeps one designer's kits apart from another's."""

import pytest

from tests.workspace.kit.designer import write
from workbench.core.errors import BadInput
from workbench.workspace.kit.identity import ID_FILE, kit_id, save_kit_id


def test_an_id_is_random_until_it_is_saved_and_outlives_a_checkout_on_windows(home):
    first, second = (kit_id(home, home / "kit.json") for _ in range(2))
    assert first != second and save_kit_id(home, first) and not save_kit_id(home, second)
    (home / ID_FILE).write_bytes(b"\xef\xbb\xbf" + (home / ID_FILE).read_bytes().replace(b"\n", b"\r\n"))
    assert kit_id(home, home / "kit.json") == first


def test_a_lost_id_is_taken_from_the_kit_that_is_being_replaced(home):
    write("kit.json", '{"format": 1, "id": "abc123"}')
    assert kit_id(home, home / "kit.json") == "abc123"
    write("kit.json", '{"format": 1}')
    assert len(kit_id(home, home / "kit.json")) == 16


@pytest.mark.parametrize("text", ["", "<<<<<<< HEAD\nabc123\n=======\ndef456"])
def test_a_damaged_id_is_refused_and_not_replaced(home, text):
    write(ID_FILE, text)
    with pytest.raises(BadInput, match=r"kit-id\.txt should hold one id.*kit\.json"):
        kit_id(home, home / "kit.json")
