"""The activation function of a single neuron as a curve, with one weighted sum marked on it."""

from math import ceil, log10
from typing import Literal

import numpy as np

from perceptron.geometry.viewport import Interval, Point
from perceptron.models.network import apply_activation
from perceptron.models.prediction import Prediction
from perceptron.training.presentation import uses_bipolar_notation
from perceptron.training.problem import TrainingProblem

ActivationName = Literal["step", "sigmoid", "linear"]
MIN_RADII = {"step": 1.0, "sigmoid": 5.0, "linear": 2.0}  # of the x range
MAX_RADIUS = 1e100  # a larger weighted sum is marked at the edge
CURVE_POINT_COUNT = 41


def get_activation_name(problem: TrainingProblem) -> ActivationName:
    """Return the function of the weighted sum that the one neuron of `problem` compares with its target."""
    if problem.learner.predicts_probabilities:
        return "sigmoid"
    return "linear" if problem.learner.loss.function else "step"


class ActivationCurve:
    """The activation function of `problem`, over a range that contains the weighted sum of `prediction`.

    The range is symmetric about 0, and grows by powers of ten, so that most steps leave it unchanged.
    """

    def __init__(self, problem: TrainingProblem, prediction: Prediction | None = None) -> None:
        self.name, self.threshold = get_activation_name(problem), problem.decision_rule.score_threshold
        weighted_sum = float(max(-MAX_RADIUS, min(MAX_RADIUS, prediction.score))) if prediction else 0.0
        radius, max_abs = MIN_RADII[self.name], max(abs(weighted_sum), abs(self.threshold))
        if max_abs > radius:
            radius = 10.0 ** ceil(log10(max_abs))
        self.x_range = Interval(-radius, radius)
        self.y_range = self.x_range if self.name == "linear" else Interval(0, 1)
        if self.name == "step" and uses_bipolar_notation(problem):
            self.y_range = Interval(-1, 1)
        self.point: Point | None = None  # the weighted sum and its activation
        if prediction and self.name == "step":
            # The label comes from the exact sum. A tie that has no label is marked halfway up the step.
            height = 0.5 if prediction.label is None else float(prediction.label)
            self.point = weighted_sum, self.y_range.interpolate_value(height)
        elif prediction:
            self.point = weighted_sum, float(apply_activation(self.name, np.array(weighted_sum)))

    def trace_curve(self) -> list[Point]:
        """Return the points of a polyline along the function, from left to right."""
        (left, right), (bottom, top) = self.x_range, self.y_range
        if self.name == "step":
            return [(left, bottom), (0.0, bottom), (0.0, top), (right, top)]
        steep_radius = min(right, 2 * MIN_RADII["sigmoid"])  # the sigmoid is flat beyond it
        xs = np.unique(np.r_[left, np.linspace(-steep_radius, steep_radius, CURVE_POINT_COUNT), right])
        return list(zip(xs.tolist(), apply_activation(self.name, xs).tolist(), strict=True))
