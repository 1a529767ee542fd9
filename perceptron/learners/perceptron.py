"""Rosenblatt's perceptron: the rule in `rule.py`, with optional margin and batch variants."""

from collections.abc import Sequence
from typing import ClassVar

from perceptron import rule
from perceptron.learners.base import (
    WEIGHT_BASED_SETTINGS,
    Learner,
    StepFunction,
    StepParameters,
    StepResult,
    Units,
)
from perceptron.learners.descriptions import RuleDescription
from perceptron.number_format import format_exact


def train_step(
    units: Units,
    deltas: Units,
    inputs: Sequence[float],
    row_index: int,
    target: int,
    parameters: StepParameters,
) -> StepResult:
    """Apply `rule.train_step` to the only one of `units`, for the row `inputs` with label `target`."""
    error = rule.train_step(units[0], inputs, target, parameters.rate, parameters.tie_labels[target])
    return error, error != 0, error != 0


def compute_error_with_margin(
    weights: Sequence[float], inputs: Sequence[float], target: int, parameters: StepParameters
) -> float:
    """Return 0 if the score of `inputs` clears `parameters.margin` on the side of `target`, else ±1."""
    shifted_score = rule.compute_score(weights, inputs) - (2 * target - 1) * parameters.margin
    return rule.compute_error(target, rule.predict_label(shifted_score, parameters.tie_labels[target]))


def train_margin_or_batch_step(
    units: Units,
    deltas: Units,
    inputs: Sequence[float],
    row_index: int,
    target: int,
    parameters: StepParameters,
) -> StepResult:
    """Train on the row `inputs`, requiring `parameters.margin` and adding any update to `deltas`."""
    error = compute_error_with_margin(units[0], inputs, target, parameters)
    if error != 0:
        rule.update_weights(deltas[0], inputs, parameters.rate, error)
    return error, error != 0, error != 0


class Perceptron(Learner):
    description = "The perceptron: it moves only on a mistake."
    supported_settings = WEIGHT_BASED_SETTINGS | {"margin"}
    is_mistake_driven = True
    has_mistake_bound = True
    fallback_settings: ClassVar = {"learner": "pocket"}

    def get_step_function(self) -> StepFunction:
        return train_margin_or_batch_step if self.settings.margin or self.settings.batch else train_step

    def describe_rule(self, bipolar: bool) -> RuleDescription:
        notes: tuple[str, ...] = ()
        mistake_condition = "y × score ≤ 0" if self.settings.tie == "mistake" else ""
        if self.settings.margin is not None:
            mistake_condition = f"y × score ≤ {format_exact(self.settings.margin)}"
            notes = (f"A row is a mistake whenever {mistake_condition}, with y = ±1.",)
        description = RuleDescription(notes=notes, mistake_condition=mistake_condition)
        if bipolar:
            return description.to_bipolar_notation("y on a mistake, and otherwise 0", "y")
        if mistake_condition:
            error = f"y (±1) if {mistake_condition}, and otherwise 0"
            return description._replace(error=error, uses_signed_labels=True)
        return description
