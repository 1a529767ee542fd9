"""Common wrong answers to the quiz, each with a hint. Of two with one value, the likelier is first."""

from collections.abc import Sequence
from typing import NamedTuple

from perceptron.number_format import Number, format_exact
from perceptron.training.presentation import describe_rule, uses_bipolar_notation
from perceptron.training.problem import TrainingProblem


class ErrorPattern(NamedTuple):
    value: Number  # the wrong answer
    hint: str


def describe_error_formula(problem: TrainingProblem) -> str:
    """Return a sentence that defines the learner's error, such as "error is target - prediction."."""
    rule = describe_rule(problem)
    return f"{rule.error_name} is {rule.error}."


def list_score_patterns(
    problem: TrainingProblem, weights: Sequence[Number], bias: Number, score: Number
) -> list[ErrorPattern]:
    """Return the wrong answers for a unit with `weights` and `bias`, whose right answer is `score`."""
    return [
        ErrorPattern(score - bias, "You forgot the bias: add it after the products."),
        ErrorPattern(score - 2 * bias, "The bias is added, with its own sign."),
        ErrorPattern(sum(weights) + bias, describe_rule(problem).score_explanation),
        ErrorPattern(-score, "The sign is reversed."),
    ]


def list_margin_patterns(margin: Number) -> list[ErrorPattern]:
    """Return the wrong answers for y × score, whose right answer is `margin`."""
    return [ErrorPattern(-margin, "Multiply the score by y, which is -1 or +1.")]


def list_error_term_patterns(
    problem: TrainingProblem, target: int, score: Number, error: Number
) -> list[ErrorPattern]:
    """Return the wrong answers for a binary learner's `error` on a row with `target` and `score`."""
    formula = describe_error_formula(problem)
    prediction, is_tie = problem.decision_rule.classify_scores([score])
    patterns = [ErrorPattern(-error, f"Reversed sign: {formula}")]
    if problem.learner.is_mistake_driven:
        if is_tie:
            patterns += [ErrorPattern(value, _describe_tie_rule(problem)) for value in (0, 2 * target - 1)]
        # sign(0) is 0, which is only 1 away from either label.
        doubled_error = error if prediction is None else 2 * error
        hint = "Subtracting labels of ±1 gives an error of ±2, which doubles the rate: use ±1."
        patterns.append(ErrorPattern(doubled_error, hint))
    elif prediction is not None:
        hint = f"That is the perceptron's target - prediction, but here {formula}"
        patterns.append(ErrorPattern(target - prediction, hint))
    return [*patterns, ErrorPattern(target - score, f"That is target - score, but {formula}")]


def _describe_tie_rule(problem: TrainingProblem) -> str:
    tie_label = problem.decision_rule.tie_label
    if tie_label is None or problem.learner.settings.margin is not None:
        return "The tie: a score of exactly 0 is always a mistake."
    labels = ("-1", "+1") if uses_bipolar_notation(problem) else ("0", "1")
    return f"The tie: a score of exactly 0 predicts {labels[tie_label]}."


def list_weight_patterns(
    problem: TrainingProblem, *, old: Number, rate: Number, error: Number, input_value: Number | None
) -> list[ErrorPattern]:
    """Return the wrong answers for the new value of a weight that was `old`.

    `input_value` is None for a bias, and `error` is 0 for a unit that does not update.
    """
    rule, is_bias = describe_rule(problem), input_value is None
    factor = 1 if input_value is None else input_value
    if not error:
        tolerance = problem.learner.settings.close_enough
        reason = (
            f"The error is within ±{format_exact(tolerance)}" if tolerance else "There is no error to correct"
        )
        return [
            ErrorPattern(old + rate * step, f"{reason}, so nothing moves.")
            for step in (factor, -factor, 1, -1)
        ]
    if not factor:
        return [
            ErrorPattern(old + sign * rate * error, rule.unchanged_weight_explanation) for sign in (1, -1)
        ]
    change = rate * error * factor
    unchanged_hint = (
        "You forgot the bias: it moves on every error." if is_bias else rule.changed_weight_explanation
    )
    return [
        ErrorPattern(old - change, "Reversed sign: the change is added, with the sign of the error."),
        ErrorPattern(old, unchanged_hint),
        ErrorPattern(old + error * factor, "You forgot the rate."),
        ErrorPattern(old + rate * error, "Multiply by the input too."),
        ErrorPattern(old + 2 * change, "That is twice the change, as an error of ±2 would give."),
        ErrorPattern(change, "That is the change: add it to the old value."),
        ErrorPattern(old + change / 2, "That is half of the change."),
    ]
