"""The tactics and variants that come with the notebooks still fit the rules that they were made for."""

from pathlib import Path

import workbench as wb
from tests import train_matrix, train_supers
from workbench.games import supers

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


def test_no_matrix_tactic_is_stale():
    for name, (rules, *_) in train_matrix.COURSES.items():
        tactic = wb.load_tactic(NOTEBOOKS / "tactics" / f"matrix-{name}.json")
        assert (tactic.note(rules), bool(tactic.note(rules.replace(max_rounds=7)))) == ("", True), name


def test_no_supers_tactic_is_stale_and_its_variants_load(home):
    cast = train_supers.read_cast(home)
    variants = train_supers.variants(cast)
    for name, rules in variants.items():
        assert supers.Rules.load(NOTEBOOKS / "variants" / f"supers-{name}.toml", rules) == rules
    for name, (rules, *_) in train_supers.lessons(cast).items():
        assert wb.load_tactic(NOTEBOOKS / "tactics" / f"supers-{name}.json").note(rules) == "", name
