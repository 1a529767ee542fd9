"""A learner that the product doesn't have, written from docs/architecture.md alone.

Crammer and others' PA-II (2006): a step towards a margin of 1. The setting `gamma` is used as their C.
"""

from perceptron import rule
from perceptron.learners.base import WEIGHT_BASED_SETTINGS, Learner
from perceptron.learners.descriptions import RuleDescription
from perceptron.number_format import format_exact


def train_step(units, deltas, inputs, row_index, target, parameters):
    y, score = 2 * target - 1, rule.compute_score(units[0], inputs)
    error = y * max(0.0, 1 - y * score) / (rule.compute_score(inputs, inputs) + 0.5 / parameters.extra[0])
    rule.update_weights(deltas[0], inputs, parameters.rate, error)
    return error, error != 0, rule.predict_label(score, parameters.tie_labels[target]) != target


class PassiveAggressive(Learner):
    description = "Passive-aggressive: it moves until each row has a margin of 1."
    supported_settings = WEIGHT_BASED_SETTINGS | {"gamma"}
    has_float_errors = True

    def get_step_function(self):
        return train_step

    def build_extra_parameters(self):
        return [float(self.settings.gamma)]

    def describe_rule(self, bipolar):
        error = "y × max(0, 1 - y × score) / (|x|² + 1/2C)"
        return RuleDescription(
            error=error, notes=(f"C is {format_exact(self.settings.gamma)}.",), uses_signed_labels=True
        )
