"""However a fighter comes by an object, its methods follow the house rules and the globals as they were."""

from fractions import Fraction

import pytest

import workbench as wb
from tests.core.code.cells import cell, game
from tests.tiny import tiny

SHIELD = """
K = [0]
@dataclasses.dataclass(frozen=FROZEN)
class Shield:
    left: int = 2
    def bash(self): return fortune(None) + K[0] + 10 * (type(self) is not Shield)
class Fighter(core.Fighter):
    held: object = FIELD
    def bash(self): return USE.bash()
"""


@pytest.mark.parametrize(
    ("field", "use"),
    [
        ("dataclasses.field(default_factory=Shield)", "self.held"),
        ("dataclasses.field(default_factory=lambda: Shield(5))", "self.held"),
        ("core.tracked([Shield()])", "self.held[0]"),
        ("core.tracked({'arm': Shield()})", "self.held['arm']"),
        ("Shield()", "self.held"),
        ("None", "dataclasses.replace(Shield(), left=1)"),
    ],
)
def test_an_object_from_a_default_or_a_copy(field, use):
    text = SHIELD.replace("FIELD", field).replace("USE", use).replace("FROZEN", str(field == "Shield()"))
    axes = game("class Fighter(core.Fighter):\n", text)
    rules, one = axes.Rules(), axes.Character()
    rules = rules.with_rule(cell("def power(fighter): return fighter.bash()").power)
    house = rules.with_rule(cell("def fortune(rules): return 1").fortune)
    assert [wb.odds(each, one, one).mean_damage for each in (rules, house)] == [Fraction(9, 2), Fraction(13, 2)]
    result = wb.simulate(rules, one, one, fights=5)
    story, axes.K[0] = result.fight(0).story, 9
    assert result.fight(0).story == story


def test_copying_an_object_is_no_edit_to_its_class():
    text = "class Shield: pass\nclass E(enum.Enum):\n A = 1\n def new(self): return Shield()\n"
    text += "class Fighter(core.Fighter):\n    held: object = dataclasses.field(default_factory=lambda: E.A.new())\n"
    axes = game("class Fighter(core.Fighter):\n", text)
    assert wb.simulate(axes.Rules(), *[axes.Character()] * 2, fights=5).fights == 5


@pytest.mark.parametrize(
    ("held", "edit"), [("{'wear': 0}", "foe.mail.state['wear'] = taken"), ("Clock(9)", "foe.mail.state.tick(taken)")]
)
def test_a_change_inside_a_frozen_dataclass_is_refused_since_fights_share_it(held, edit):
    top = "import dataclasses\n@dataclasses.dataclass(frozen=True)\nclass Mail: state: object"
    made, hero, orc = tiny(top=top, fighter="mail: Mail", enter=f"mail=Mail({held})", after=edit)
    for ask in (wb.odds, lambda *given: wb.simulate(*given, fights=5, engine="interpreted")):
        with pytest.raises(wb.RuleError, match=r"frozen dataclass in Fighter\.mail"):
            ask(made.Rules(), hero, orc)
