"""Widrow and Hoff's Adaline: gradient descent on the squared error between the score and a ±1 label."""

from collections.abc import Sequence

from perceptron import rule
from perceptron.data.matrix import Array
from perceptron.learners.base import (
    WEIGHT_BASED_SETTINGS,
    Learner,
    StepFunction,
    StepParameters,
    StepResult,
    Units,
)
from perceptron.learners.descriptions import RuleDescription
from perceptron.models.metrics import Loss


def train_step(
    units: Units,
    deltas: Units,
    inputs: Sequence[float],
    row_index: int,
    target: int,
    parameters: StepParameters,
) -> StepResult:
    """Apply the delta rule to one row of `inputs`, with error = y - score and y = ±1 from `target`."""
    score = rule.compute_score(units[0], inputs)
    error = rule.compute_error(2 * target - 1, score)
    updated = abs(error) > parameters.tolerance
    if updated:
        rule.update_weights(deltas[0], inputs, parameters.rate, error)
    return error, updated, rule.predict_label(score, parameters.tie_labels[target]) != target


def sum_squared_errors(scores: Array, targets: Array) -> float:
    """Return the sum of (y - score)² over `scores`, where y is each of the 0/1 `targets` mapped to ±1."""
    return float(((2.0 * targets - 1 - scores) ** 2).sum())


class Adaline(Learner):
    description = "Adaline: it pulls each score towards +1 or -1, so it learns from correct rows too."
    supported_settings = WEIGHT_BASED_SETTINGS | {"ease", "close-enough"}
    loss = Loss("squared error", "the sum of (y - score)² over the rows, with y = ±1", sum_squared_errors)
    has_float_errors = True
    may_diverge = True

    def get_step_function(self) -> StepFunction:
        return train_step

    def describe_rule(self, bipolar: bool) -> RuleDescription:
        description = RuleDescription(
            correct_row_explanation="Correct, but the score is not yet y, so the weights still move."
        )
        if bipolar:
            return description.to_bipolar_notation("y - score")
        return description._replace(
            error="y - score", notes=("y is +1 for class 1, and -1 for class 0.",), uses_signed_labels=True
        )
