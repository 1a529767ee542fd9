"""The rows of a table in the space of a network's last hidden layer, where its outputs are linear."""

from functools import cached_property

import numpy as np

from perceptron.data.matrix import Array, Matrix
from perceptron.geometry.contours import Polyline, compute_cell_centers, trace_class_boundaries
from perceptron.geometry.decision_surface import AffineFunction
from perceptron.geometry.viewport import Interval, round_limit_up
from perceptron.learners.mlp import Network
from perceptron.models.model import compute_float_scores
from perceptron.models.network import NetworkModel
from perceptron.training.problem import TrainingProblem

AXIS_MARGIN = 0.12
ACTIVATION_BOUNDS = {"tanh": (-1, 1), "sigmoid": (0, 1), "step": (0, 1)}
MAX_AXIS_ROWS = 500  # of those that determine a principal component


class HiddenSpace:
    """A plane through the last hidden layer of `model`, and the positions in it of the rows `inputs`.

    One or two units are the axes themselves. With more, two classes have the output's weighted sum across,
    and upwards the principal component of the rest; more classes have the first two principal components.
    """

    def __init__(self, problem: TrainingProblem, model: NetworkModel, inputs: Matrix) -> None:
        assert isinstance(problem.learner, Network)
        self._problem, self._model = problem, model
        self._unit_names = problem.learner.layer_unit_names[-2]
        self._activations = model.map_features(inputs).array
        self._output_weights = model.layer_weights[-1]
        self._is_projected = len(self._unit_names) > 2
        # Whether a position in the plane determines the prediction, so that the regions can be drawn.
        self.has_regions = not self._is_projected or len(self._output_weights) == 1

    @cached_property
    def points(self) -> Array:
        """The position of each row, indexed [row, axis]. With one hidden unit, y only spreads the rows."""
        activations = self._activations
        if activations.shape[1] == 1:
            return np.column_stack(
                [activations[:, 0], (np.arange(len(activations)) + 0.5) / len(activations)]
            )
        if not self._is_projected:
            return activations
        centered = activations - activations.mean(axis=0)
        if not self.has_regions:
            return np.asarray(centered @ _find_principal_axes(centered).T)
        weights = self._output_weights[0, :-1] / (abs(self._output_weights[0, :-1]).max() or 1)
        residuals = centered - np.outer(centered @ weights, weights) / (weights @ weights or 1)
        scores = compute_float_scores(self._output_weights, Matrix(activations, None))[0]
        return np.column_stack([scores, residuals @ _find_principal_axes(residuals)[0]])

    @property
    def axis_labels(self) -> tuple[str, str]:
        """The names of the x and y axes."""
        names = self._unit_names
        if not self._is_projected:
            return names[0], names[1] if len(names) > 1 else "rows in order"
        return ("z(out)", "principal component") if self.has_regions else ("component 1", "component 2")

    @cached_property
    def axis_ranges(self) -> tuple[Interval, Interval]:
        """The ranges of the axes. They are fixed for a bounded activation, and otherwise round."""
        ranges = []
        for axis, values in enumerate(self.points.T):
            limit = round_limit_up(float(abs(values).max(initial=0)))
            if self._is_projected:
                limit = max(1.0, limit, abs(self._threshold))
                low, high = -limit, limit
            elif axis == len(self._unit_names):
                low, high = 0, 1
            else:
                low, high = ACTIVATION_BOUNDS.get(self._model.architecture.activation, (0, limit))
            ranges.append(Interval.from_bounds(low, high, AXIS_MARGIN))
        return ranges[0], ranges[1]

    @property
    def _threshold(self) -> float:
        return self._problem.decision_rule.score_threshold

    def sample_scores(self, width: int, height: int) -> Array:
        """Return the outputs' weighted sums, less any threshold, on a grid indexed [output, y, x]."""
        us, vs = np.meshgrid(*compute_cell_centers(width, height))
        return np.array([function.evaluate_at(us, vs) for function in self._score_functions])

    def trace_boundary(self, width: int, height: int) -> tuple[Polyline, ...]:
        """Return the boundary in the unit square. Several are traced on a `width` × `height` grid."""
        if len(self._score_functions) > 1:
            return trace_class_boundaries(self.sample_scores(width, height))
        segment = self._score_functions[0].clip_zero_line()
        return (segment,) if segment else ()

    @cached_property
    def _score_functions(self) -> list[AffineFunction]:
        """Each output's weighted sum, less any threshold, over the unit square. It needs `has_regions`."""
        x_range, y_range = self.axis_ranges
        functions = []
        for *weights, bias in [[1.0, 0.0]] if self._is_projected else self._output_weights.tolist():
            x_weight, y_weight = weights[0], weights[1] if len(weights) > 1 else 0.0
            origin = x_weight * x_range.low + y_weight * y_range.low + bias - self._threshold
            functions.append(AffineFunction(x_weight * x_range.size, y_weight * y_range.size, origin))
        return functions


def _find_principal_axes(centered: Array) -> Array:
    """Return the first two principal axes of the rows `centered`, with the same signs at each step."""
    sample = centered[:: len(centered) // MAX_AXIS_ROWS + 1]
    sample = sample / (abs(sample).max() or 1)
    axes = np.linalg.eigh(sample.T @ sample)[1].T[[-1, -2]]
    reference = np.sqrt(np.arange(2.0, 2 + centered.shape[1]))  # no symmetry of the data cancels it
    return np.asarray(axes * np.where(axes @ reference < 0, -1, 1)[:, None])
