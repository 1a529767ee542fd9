"""The multiclass perceptron: one unit per class, and the highest score wins."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from perceptron import rule
from perceptron.learners.base import (
    WEIGHT_BASED_SETTINGS,
    Learner,
    StepFunction,
    StepParameters,
    StepResult,
    Units,
)
from perceptron.learners.descriptions import RuleDescription, UnitUpdate
from perceptron.models.model import Model
from perceptron.models.prediction import Prediction
from perceptron.number_format import Number


def train_step(
    units: Units,
    deltas: Units,
    inputs: Sequence[float],
    row_index: int,
    target: int,
    parameters: StepParameters,
) -> StepResult:
    """On a mistake, add `inputs` to the unit of class `target` and subtract them from the predicted one."""
    prediction = 0
    top_score = rule.compute_score(units[0], inputs)
    for class_index in range(1, len(units)):
        score = rule.compute_score(units[class_index], inputs)
        if score > top_score:
            prediction, top_score = class_index, score
    misclassified = prediction != target
    if misclassified:
        # The target's unit should have output 1 and output 0; the predicted unit did the reverse.
        rule.update_weights(deltas[target], inputs, parameters.rate, rule.compute_error(1, 0))
        rule.update_weights(deltas[prediction], inputs, parameters.rate, rule.compute_error(0, 1))
    return int(misclassified), misclassified, misclassified


class Multiclass(Learner):
    description = "Multiclass: each class has its own weights, and the highest score wins."
    supported_settings = WEIGHT_BASED_SETTINGS - {"tie", "notation"}
    is_multiclass = True
    accepts_many_classes = True
    is_mistake_driven = True

    @property
    def output_count(self) -> int:
        return len(self.examples.class_names)

    def get_step_function(self) -> StepFunction:
        return train_step

    def describe_rule(self, bipolar: bool) -> RuleDescription:
        return RuleDescription(
            score="the class's weights · inputs{bias}",
            error="1 on a mistake, and otherwise 0",
            update="weight ± rate × input: + for the target class, and - for the predicted one",
        )

    def iter_unit_updates(
        self, model: Model, prediction: Prediction, target: int, error: Number
    ) -> Iterator[UnitUpdate]:
        yield UnitUpdate(target, error, prediction.mapped_inputs)
        yield UnitUpdate(prediction.label or 0, -error, prediction.mapped_inputs)

    def list_unit_inputs(self) -> list[tuple[str, tuple[str, ...]]]:
        return [(class_name, self.input_names) for class_name in self.examples.class_names]

    def create_default_units(self, seed: int, default_bias: Fraction) -> list[list[Number]]:
        """Return all-zero units: a `default_bias` shared by every class would change no prediction."""
        return super().create_default_units(seed, Fraction(0))
