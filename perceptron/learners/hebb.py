"""Hebb's rule: every row is added to the weights, with the sign of its class."""

from collections.abc import Sequence

from perceptron import rule
from perceptron.learners.base import Learner, StepFunction, StepParameters, StepResult, Units
from perceptron.learners.descriptions import RuleDescription


def train_step(
    units: Units,
    deltas: Units,
    inputs: Sequence[float],
    row_index: int,
    target: int,
    parameters: StepParameters,
) -> StepResult:
    """Add rate × y × `inputs` to the weights, with y = ±1 from `target`, whatever the prediction."""
    signed_target = 2 * target - 1
    prediction = rule.predict_label(rule.compute_score(units[0], inputs), parameters.tie_labels[target])
    rule.update_weights(deltas[0], inputs, parameters.rate, signed_target)
    return signed_target, True, prediction != target


class Hebb(Learner):
    description = "Hebb: every row is added to the weights, or subtracted, misclassified or not."
    default_epochs = 1

    def get_step_function(self) -> StepFunction:
        return train_step

    def describe_rule(self, bipolar: bool) -> RuleDescription:
        description = RuleDescription(
            error="+1 for class 1 and -1 for class 0",
            error_name="y",
            update="weight + rate × y × input",
            notes=("Every row updates, whether or not it was misclassified.",),
            convergence_condition="",
            correct_row_explanation="Right already, but Hebb's rule takes in every row.",
        )
        return description.to_bipolar_notation("the row's label", "y") if bipolar else description
