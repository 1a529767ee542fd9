"""Logistic regression: the perceptron's update, with error = target - probability."""

from collections.abc import Sequence

import numpy as np

from perceptron import rule
from perceptron.backpropagation import sigmoid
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
    """Take one gradient step on the log-loss of the row `inputs` with label `target`."""
    score = rule.compute_score(units[-1], inputs)
    error = rule.compute_error(target, sigmoid(score))
    updated = abs(error) > parameters.tolerance
    if updated:
        rule.update_weights(deltas[-1], inputs, parameters.rate, error)
    prediction = rule.predict_label(score - parameters.score_threshold, parameters.tie_labels[target])
    return error, updated, prediction != target


def compute_log_loss(scores: Array, targets: Array) -> float:
    """Return the mean log-loss of the logits `scores` against the 0/1 `targets`."""
    return float(np.logaddexp(0, scores * (1 - 2.0 * targets)).mean())


class Logistic(Learner):
    description = "Logistic regression: probabilities instead of a flat yes or no."
    supported_settings = WEIGHT_BASED_SETTINGS | {"threshold", "ease", "close-enough"}
    loss = Loss(
        "log-loss", "the mean of -ln(the probability given to the target)", compute_log_loss, is_mean=True
    )
    has_float_errors = True
    predicts_probabilities = True

    def get_step_function(self) -> StepFunction:
        return train_step

    def describe_rule(self, bipolar: bool) -> RuleDescription:
        description = RuleDescription(
            error="target - probability",
            notes=("`probability = 1 / (1 + exp(-score))`",),
            correct_row_explanation="Correct, but not certain, so the weights still move a little.",
        )
        return description.to_bipolar_notation("(y + 1)/2 - probability") if bipolar else description
