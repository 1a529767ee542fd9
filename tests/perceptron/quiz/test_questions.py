from fractions import Fraction

import pytest

from perceptron.quiz.questions import generate_questions
from tests.helpers import make_run


def ask_first_step(**settings):
    run = make_run("and", weights="0.3,-0.6", bias="0.1", **settings)
    return {question.label: question for question in generate_questions(next(run.iter_steps()), run.problem)}


def test_a_float_answer_may_be_off_by_half_a_unit_in_the_second_place_and_no_more():
    question = ask_first_step(learner="logistic")["error"]
    accepted = [not question.check_answer(question.expected + offset) for offset in (0.005, -0.005, 0.006)]
    assert accepted == [True, True, False]


@pytest.mark.parametrize(
    ("label", "answer", "expected"),
    [
        ("score", "-0.3", "You forgot the bias"),
        ("score", "-0.201", "Not quite"),
        ("error", "-1", "Reversed sign"),
        ("error", "2", "±2"),
        ("new w(x1)", "1.3", "You forgot the rate"),
        ("new w(x1)", "0.1", "add it to the old value"),
        ("new bias", "0.1", "You forgot the bias"),
    ],
)
def test_a_common_wrong_answer_gets_its_hint(label, answer, expected):
    assert expected in ask_first_step()[label].check_answer(Fraction(answer))
