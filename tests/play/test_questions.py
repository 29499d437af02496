"""Each kind of question is one class, which the log and the screen both know."""

import pytest

import workbench as wb
from tests.tiny import tiny
from workbench.logs.columns import STEPS
from workbench.play import Question
from workbench.widgets.fight.questions.answer_forms import FORMS

ASKING = {
    "roll": "",
    "choice": "table.choose(me, 'stance', 'high', dict(high=True, low=True))",
    "draw": "table.draw(me, 'fate', Deck(playing_cards()))",
    "text": "table.ask(me, 'taunt', 'Ha')",
}


def test_every_kind_has_a_form_and_a_kind_of_row():
    kinds = set(Question.__subclasses__())
    assert kinds == set(FORMS)
    assert {each.kind for each in kinds} == STEPS - {"override"} == set(ASKING)


@pytest.mark.parametrize("kind", ASKING)
def test_a_typed_answer_of_each_kind_is_logged_and_resumed(kind):
    game, hero, orc = tiny(before=ASKING[kind])
    fight = wb.Fight(game.Rules(), hero, orc, log="logs")
    question = fight.question
    assert (question.kind, question.is_chance) == (kind, kind in ("roll", "draw"))
    fight.answer(question.automatic().value)
    again = wb.Fight.resume(fight.path)
    assert (again.steps, again.question) == (1, fight.question)
