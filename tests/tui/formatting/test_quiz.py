"""The quiz's text is correct, complete and sufficient for working out the answer."""

import re

import pytest

from perceptron.quiz.questions import generate_questions
from tests.helpers import make_run
from tests.tui.driver import run_app
from tui.app_state import AppState
from tui.dialogs.quiz_form import QuizForm
from tui.formatting.step_equations import format_error
from tui.rendering.theme import DisplayTheme

AND_ROWS = [(1, 1, 1), (1, 0, 0), (0, 1, 0), (0, 0, 0)]


def create_quiz(step_number, data, **settings):
    run = make_run(data, **settings)
    step = list(run.iter_steps(step_number))[-1]
    return step, QuizForm(AppState(run, DisplayTheme(), is_kiosk=False), step)


@pytest.mark.parametrize(
    ("settings", "rule", "calculation"),
    [
        ({"margin": "1", "weights": "0.5,0"}, "if y × score ≤ 1", "y·score = 0.5 ≤ 1, so error = +1"),
        ({"margin": "1", "weights": "2,0"}, "if y × score ≤ 1", "y·score = 2 > 1, so error = 0"),
        ({"margin": "1", "notation": "bipolar"}, "If y × score ≤ 1", "y·score = 0 ≤ 1"),
        ({"tie": "mistake"}, "if y × score ≤ 0", "a tie is a mistake, so error = +1"),
        ({"learner": "adaline"}, "so y = +1", "Target 1 (y = +1): error = +1"),
    ],
)
def test_quiz_and_step_panel_state_the_active_update_rule(settings, rule, calculation):
    step, quiz = create_quiz(1, AND_ROWS, **settings)
    quiz_text = " ".join(line.plain for line in quiz.intro) + " ".join(
        field.help_text for field in quiz.fields
    )
    assert rule in quiz_text and "wanted - says" not in quiz_text
    assert calculation in format_error(step).plain


def test_kernel_quiz_gives_kernel_values_and_the_weights_that_it_asks_for():
    step, quiz = create_quiz(8, [(n, 0) for n in range(7)] + [(7, 1)], learner="kernel")
    intro = " ".join(line.plain for line in quiz.intro)
    assert "K(row 8) = 2500" in intro and "w(row 8) = 0" in intro
    assert not re.search("bias|rate", intro)
    other_row_question, current_row_question = list(generate_questions(step, step.problem))[-2:]
    assert "Only the α" in other_row_question.check_answer(
        1
    ) and "adds 1 to this row's α" in current_row_question.check_answer(0)


async def test_multiclass_quiz_names_the_class_and_truncates_nothing():
    async with run_app("iris", learner="multiclass") as user:
        quiz = (await user.press("p")).partition("Predict step")[2]
        assert "Weights of setosa" in quiz and "predicted one." in quiz and "…" not in quiz


def test_quiz_explains_an_error_within_the_tolerance():
    step, _ = create_quiz(1, "and", learner="adaline", close_enough="0.5", weights="0.3,0.2", bias="0.1")
    weight_question = list(generate_questions(step, step.problem))[2]
    assert (
        "beyond ±0.5" in weight_question.method
        and "within ±0.5, so nothing moves" in weight_question.check_answer(0.34)
    )


def test_quiz_detects_an_unchanged_weight_at_a_small_rate():
    step, _ = create_quiz(1, "and", learner="logistic", rate="0.001")
    weight_question = list(generate_questions(step, step.problem))[2]
    assert (weight_question.check_answer(0.0005), weight_question.check_answer(0)) == (
        "",
        "Its input took part, so it moves.",
    )
