"""Errors carry their parts as data, so that nobody has to split their text."""

import pickle

from workbench.core.errors import BadInput


class NeedsMore(BadInput):
    def __init__(self, count):
        super().__init__(f"it needs {count} more.", remedy="Pass them as extra.")
        self.count = count


def test_an_error_keeps_its_class_and_data_when_a_place_is_added():
    error = NeedsMore(2)
    placed = error.at("row 3").at("a.csv")
    assert (type(placed), placed.count, placed.problem) == (NeedsMore, 2, "a.csv: row 3: it needs 2 more.")
    assert str(placed) == "a.csv: row 3: it needs 2 more. Pass them as extra."
    assert str(error) == "it needs 2 more. Pass them as extra."


def test_an_error_survives_being_sent_to_another_process():
    sent = pickle.loads(pickle.dumps(BadInput("It is odd.", remedy="Add one.").at("here")))
    assert (sent.problem, str(sent)) == ("here: It is odd.", "here: It is odd. Add one.")
