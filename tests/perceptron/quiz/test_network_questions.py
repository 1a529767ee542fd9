"""The quiz on a backpropagation step."""

from math import exp

import pytest

from perceptron.quiz.network_questions import NetworkQuiz
from tests.helpers import make_run


def test_a_student_who_keeps_three_decimals_is_right():
    options = {"hidden": 2, "activation": "sigmoid", "loss": "squared", "rate": "0.5"}
    run = make_run("xor", learner="network", weights="0.5,-0.4;0.3,0.8;0.7,-0.6", bias="0.1", **options)
    step = next(run.iter_steps())
    x1, x2 = step.prediction.inputs
    answers = {"z(h1)": 0.5 * x1 - 0.4 * x2 + 0.1, "z(h2)": 0.3 * x1 + 0.8 * x2 + 0.1}
    h1, h2 = (round(1 / (1 + exp(-z)), 3) for z in answers.values())
    score = round(0.7 * h1 - 0.6 * h2 + 0.1, 3)
    output = round(1 / (1 + exp(-score)), 3)
    delta = round((step.target - output) * output * (1 - output), 3)
    answers |= {"h1": h1, "h2": h2, "z(out)": score, "out": output, "δ(out)": delta}
    answers |= {"δ(h1)": delta * 0.7 * h1 * (1 - h1), "δ(h2)": delta * -0.6 * h2 * (1 - h2)}
    answers |= {"new w(h1→out)": 0.7 + 0.5 * delta * h1, "new w(x1→h1)": 0.5 + 0.5 * answers["δ(h1)"] * x1}
    questions = {question.label: question for question in NetworkQuiz(step).generate_questions()}
    feedback = {
        label: question.check_answer(round(answers[label], 3)) for label, question in questions.items()
    }
    assert feedback == dict.fromkeys(answers, "")
    assert "derivative" in questions["δ(h1)"].check_answer(delta * 0.7)


@pytest.mark.parametrize("options", [{"hidden": "4,3", "momentum": "0.9"}, {"hidden": 0, "loss": "squared"}])
def test_a_large_network_is_asked_about_one_unit_of_a_layer(options):
    *_, step = make_run("iris", learner="network", **options).iter_steps(2)
    quiz = NetworkQuiz(step)
    labels = [question.label for question in quiz.generate_questions() if question.label.startswith("δ")]
    assert labels == (["δ(setosa)", "δ(h6)"] if options["hidden"] else ["δ(setosa)"])
    assert "The other outputs have Σ exp(z)" in dict(quiz.iter_givens())["setosa"]
