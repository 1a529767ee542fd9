"""How precise a quiz answer has to be."""

from perceptron.quiz.questions import generate_questions
from tests.helpers import make_run


def test_answers_rounded_to_two_decimal_places_are_accepted():
    run = make_run("iris", standardize="on", order="shuffle")
    questions = [
        question for step in run.iter_steps(300) for question in generate_questions(step, run.problem)
    ]
    assert [
        question.label for question in questions if question.check_answer(round(question.expected, 2))
    ] == []
    assert all(question.check_answer(question.expected + 0.05) for question in questions)
