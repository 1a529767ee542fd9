"""Each unit of a network over the plane of the features: its activation as an image, and its boundary."""

from bisect import bisect_right

import numpy as np

from perceptron.data.matrix import Array, Matrix
from perceptron.geometry.contours import Polyline, compute_cell_centers, trace_contours
from perceptron.geometry.score_grid import compute_inputs_at
from perceptron.geometry.viewport import Viewport
from perceptron.models.network import LayerOutputs, NetworkModel
from perceptron.training.problem import TrainingProblem


def has_unit_maps(problem: TrainingProblem) -> bool:
    """Return whether the features of `problem` fit in a plane, and its rows span some of it."""
    return len(problem.dataset.feature_names) <= 2 and len(problem.dataset) != 1


def compute_unit_maps(
    problem: TrainingProblem, model: NetworkModel, viewport: Viewport, layer_index: int, size: tuple[int, int]
) -> Array:
    """Return the activations of layer `layer_index` of `model` over `viewport`, indexed [unit, y, x].

    `size` is the width and height of each map. The values are scaled by `scale_activations`.
    """
    activations = _sample_layer(problem, model, viewport, layer_index, size).activations
    function = model.architecture.layer_activations[layer_index]
    if problem.has_classes and layer_index == len(model.layer_weights) - 1 and function != "softmax":
        function = "sigmoid"  # the two classes have the targets 0 and 1, whatever the activation
    return scale_activations(function, activations).T.reshape(-1, size[1], size[0])


def scale_activations(function: str, activations: Array) -> Array:
    """Return `activations` of `function` from -1 to 1.

    Sigmoid and step are centered on 0.5, and an unbounded function is divided by its largest magnitude.
    """
    if function in ("sigmoid", "step"):
        return np.asarray(np.clip(2 * activations - 1, -1, 1))
    if function in ("relu", "linear"):
        return np.asarray(activations / (abs(activations).max(initial=0) or 1))
    return activations


def trace_unit_boundary(
    problem: TrainingProblem, model: NetworkModel, viewport: Viewport, unit_index: int, size: tuple[int, int]
) -> tuple[Polyline, ...]:
    """Return where the sum of unit `unit_index` of `model` is 0 on a `size` grid of `viewport`."""
    layer_index = bisect_right(model.architecture.layer_starts, unit_index) - 1
    weighted_sums = _sample_layer(problem, model, viewport, layer_index, size).weighted_sums
    offset = unit_index - model.architecture.layer_starts[layer_index]
    return trace_contours(weighted_sums[:, offset].reshape(size[1], size[0]))


def _sample_layer(
    problem: TrainingProblem, model: NetworkModel, viewport: Viewport, layer_index: int, size: tuple[int, int]
) -> LayerOutputs:
    """Return layer `layer_index` of `model` at the cells of a grid of `size` over `viewport`, row by row."""
    us, vs = np.meshgrid(*compute_cell_centers(*size))
    columns = np.broadcast_arrays(*compute_inputs_at(problem, viewport, us, vs))
    inputs = Matrix(np.column_stack([column.ravel() for column in columns]), None)
    return model.compute_layer_outputs(inputs)[layer_index]
