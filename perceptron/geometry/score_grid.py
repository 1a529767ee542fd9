"""A model's scores on a grid over a viewport, computed fast enough to redraw at each key.

Throughout, `us` and `vs` are the grid's x and y coordinates as fractions of the viewport's ranges.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import isqrt
from typing import Any

import numpy as np

from perceptron.data.matrix import Array, Matrix
from perceptron.geometry.viewport import Viewport
from perceptron.learners.kernel import Kernel, KernelModel
from perceptron.models.model import Model, compute_float_scores
from perceptron.models.network import NetworkModel
from perceptron.training.problem import TrainingProblem

MAX_INTERPOLATION_DEGREE = 6  # above this, polynomial interpolation loses the small values to rounding
MAX_GRID_MULTIPLICATIONS = 500_000  # points × weights; above this, a coarser grid is interpolated linearly
MIN_NETWORK_NODE_COUNT = 64  # along each axis; a network's boundary can be too intricate for fewer


def compute_inputs_at(problem: TrainingProblem, viewport: Viewport, u: Any, v: Any) -> list[Any]:
    """Return the learner's inputs at (`u`, `v`), scalars or arrays, with other features at their means."""
    matrix, transform = problem.dataset.matrix, problem.transform
    values: list[Any] = list(matrix.column_means) if matrix.column_count > 2 else [0.0] * matrix.column_count
    values[viewport.x_feature] = viewport.x_range.interpolate_value(u)
    if viewport.y_feature is not None:
        values[viewport.y_feature] = viewport.y_range.interpolate_value(v)
    values = transform.append_products(values)
    if not transform.means:
        return values
    columns = zip(values, transform.means, transform.deviations, strict=True)
    return [(value - mean) / deviation for value, mean, deviation in columns]


def compute_plotted_degree(problem: TrainingProblem, viewport: Viewport) -> int:
    """Return the highest polynomial degree of any input of `problem` in the features of `viewport`."""
    plotted_features = (viewport.x_feature, viewport.y_feature)
    degrees = [sum(feature in plotted_features for feature in term) for term in problem.transform.products]
    return max([1, *degrees])


def compute_score_grid(
    problem: TrainingProblem, model: Model, viewport: Viewport, us: Array, vs: Array
) -> Array:
    """Return the float64 scores of `model` at the grid `us` × `vs`, indexed [output, v, u]."""
    degree = compute_plotted_degree(problem, viewport)
    if isinstance(model, NetworkModel) and model.hidden_count:
        degree, weight_count = MAX_INTERPOLATION_DEGREE + 1, sum(map(len, model.scaled_weights))
        return _interpolate_scores(
            model.compute_float_scores,
            problem,
            viewport,
            us,
            vs,
            degree=degree,
            weight_count=min(weight_count, MAX_GRID_MULTIPLICATIONS // MIN_NETWORK_NODE_COUNT**2),
        )
    if isinstance(model, KernelModel) and model.kernel:
        support_rows = np.flatnonzero(model.normalized_weights[0, :-1])
        if not len(support_rows):
            return np.zeros((1, len(vs), len(us)))
        kernel = replace(model.kernel, rows=model.kernel.rows.select_rows(support_rows))
        if kernel.gamma is not None and degree == 1:
            inputs = compute_inputs_at(problem, viewport, us[None, :], vs[:, None])
            return _compute_rbf_scores(kernel, model.normalized_weights[0, support_rows], inputs, us, vs)
        support_weights = tuple(model.scaled_weights[0][row] for row in support_rows)
        model = replace(model, scaled_weights=((*support_weights, 0),), kernel=kernel)
        degree = degree * kernel.degree if kernel.gamma is None else MAX_INTERPOLATION_DEGREE + 1
    weight_count = model.normalized_weights.size
    return _interpolate_scores(
        model.compute_float_scores, problem, viewport, us, vs, degree=degree, weight_count=weight_count
    )


def compute_hidden_sum_grid(
    problem: TrainingProblem, model: Model, viewport: Viewport, us: Array, vs: Array
) -> Array:
    """Return the weighted sums of the first layer of `model` at `us` × `vs`, indexed [unit, v, u]."""
    assert isinstance(model, NetworkModel)
    weights = model.layer_weights[0]
    score_function = partial(compute_float_scores, weights)
    degree = compute_plotted_degree(problem, viewport)
    return _interpolate_scores(
        score_function, problem, viewport, us, vs, degree=degree, weight_count=weights.shape[1]
    )


def _interpolate_scores(
    score_function: Callable[[Matrix], Array],
    problem: TrainingProblem,
    viewport: Viewport,
    us: Array,
    vs: Array,
    *,
    degree: int,
    weight_count: int,
) -> Array:
    """Return `score_function` at `us` × `vs`, interpolated from as few nodes as its `degree` allows.

    Up to MAX_INTERPOLATION_DEGREE the result is exact but for rounding. Above it, `weight_count` limits
    the number of nodes.
    """

    def choose_nodes(positions: Array) -> tuple[Array, Array]:
        """Return the nodes along one axis, and the matrix that interpolates from them to `positions`."""
        if degree <= MAX_INTERPOLATION_DEGREE:
            nodes = np.cos(np.pi * (np.arange(degree + 1) + 0.5) / (degree + 1))  # Chebyshev nodes
            interpolation = np.vander(2 * positions - 1, degree + 1) @ np.linalg.inv(np.vander(nodes))
            return (nodes + 1) / 2, interpolation
        if len(us) * len(vs) * weight_count <= MAX_GRID_MULTIPLICATIONS:
            return positions, np.eye(len(positions))
        node_count = max(8, min(len(positions), isqrt(MAX_GRID_MULTIPLICATIONS // weight_count)))
        nodes = np.linspace(0, 1, node_count)
        return nodes, np.maximum(0, 1 - abs(positions[:, None] - nodes) / nodes[1])

    u_nodes, u_interpolation = choose_nodes(us)
    v_nodes, v_interpolation = choose_nodes(vs)
    columns = np.broadcast_arrays(*compute_inputs_at(problem, viewport, *np.meshgrid(u_nodes, v_nodes)))
    scores = score_function(Matrix(np.column_stack([column.ravel() for column in columns]), None))
    return np.asarray(v_interpolation @ scores.reshape(-1, len(v_nodes), len(u_nodes)) @ u_interpolation.T)


def _compute_rbf_scores(kernel: Kernel, weights: Array, inputs: list[Any], us: Array, vs: Array) -> Array:
    """Return the scores of the RBF `kernel` with `weights` at `us` × `vs`, as one matrix product.

    Each of `inputs` is a constant, a row that varies with u or a column that varies with v. The
    Gaussian is separable, so it is the product of a factor for u and a factor for v.
    """
    centers = kernel.rows.float_matrix.array
    u_distances, v_distances = np.zeros((len(centers), len(us))), np.zeros((len(vs), len(centers)))
    constant_distances = np.zeros(len(centers))  # all three are squared
    for value, coordinates in zip(inputs, centers.T, strict=True):
        if np.ndim(value) == 0:
            constant_distances += (value - coordinates) ** 2
        elif value.shape[0] == 1:
            u_distances += (value - coordinates[:, None]) ** 2
        else:
            v_distances += (value - coordinates) ** 2
    gamma = kernel.gamma or 0
    v_factors = np.exp(-gamma * (v_distances + constant_distances)) * weights
    return np.asarray(v_factors @ np.exp(-gamma * u_distances))[None]
