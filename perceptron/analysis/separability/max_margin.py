"""Maximum margins, by Wolfe's algorithm for the minimum-norm point of a convex hull.

The norm of any point of the hull is an upper bound on every margin. So a direction whose margin equals
the norm of such a point is optimal.
"""

from collections.abc import Callable

import numpy as np

from perceptron.analysis.separability.constraints import Constraints
from perceptron.analysis.separability.deadline import Deadline
from perceptron.data.matrix import Array

# Relative gaps between the margin and its upper bound.
_CONVERGED_GAP = 1e-10
_MAX_ACCEPTED_GAP = 1e-6


def maximize_augmented_margin(constraints: Constraints, deadline: Deadline) -> Array | None:
    """Return the hyperplane of norm 1, bias included, with the maximum margin on `constraints`.

    That is the margin γ of the convergence theorem. Returns None if float64 can't establish the maximum.
    """

    def find_extreme_point(direction: Array) -> Array:
        nearest_row = int(constraints.compute_margins(direction).argmin())
        return np.asarray(constraints.get_float_rows([nearest_row])[0])

    return _find_max_margin_direction(find_extreme_point, constraints.variable_count, deadline)


def maximize_geometric_margin(constraints: Constraints, deadline: Deadline) -> Array | None:
    """Return the hyperplane, with weights of norm 1, halfway between the two classes' convex hulls.

    Returns None if `constraints` has only one class, or if float64 can't establish the maximum.
    """
    if not constraints.has_bias:
        return maximize_augmented_margin(constraints, deadline)
    inputs = constraints.float_inputs[: constraints.row_count]
    signs = constraints.signs[: constraints.row_count]
    positive_rows, negative_rows = np.flatnonzero(signs > 0), np.flatnonzero(signs < 0)
    if not (len(positive_rows) and len(negative_rows)):
        return None

    def find_nearest_pair(direction: Array) -> Array:
        """Return the lowest positive row and the highest negative row along `direction`."""
        scores = inputs @ direction
        positive_row = positive_rows[scores[positive_rows].argmin()]
        negative_row = negative_rows[scores[negative_rows].argmax()]
        return inputs[[positive_row, negative_row]]

    def find_extreme_point(direction: Array) -> Array:
        positive, negative = find_nearest_pair(direction)
        return np.asarray(positive - negative)

    weights = _find_max_margin_direction(find_extreme_point, inputs.shape[1], deadline)
    if weights is None:
        return None
    return np.append(weights, -find_nearest_pair(weights).mean(axis=0) @ weights)


def _find_max_margin_direction(
    find_extreme_point: Callable[[Array], Array], dimension: int, deadline: Deadline
) -> Array | None:
    """Return the unit vector towards the minimum-norm point of a convex hull in `dimension` dimensions.

    `find_extreme_point(direction)` returns the hull's vertex with the smallest projection on `direction`.
    Returns None if the hull contains the origin, or if the algorithm stalls before converging.
    """
    first_vertex = find_extreme_point(np.ones(dimension))
    scale = abs(first_vertex).max() or 1
    vertices, coefficients, previous_norm = first_vertex[None] / scale, np.ones(1), np.inf
    while norm := float(np.linalg.norm(coefficients @ vertices)):
        # This is the direction of `coefficients @ vertices`, computed without its cancellation error.
        direction = np.linalg.lstsq(vertices, np.ones(len(vertices)))[0]
        direction /= np.linalg.norm(direction) or 1
        new_vertex = find_extreme_point(direction) / scale
        gap = 1 - new_vertex @ direction / norm
        if gap < _CONVERGED_GAP or norm >= previous_norm:
            return direction if gap < _MAX_ACCEPTED_GAP else None
        previous_norm = norm
        vertices, coefficients = _minimize_norm(
            np.vstack([vertices, new_vertex]), np.append(coefficients, 0), deadline
        )
    return None


def _minimize_norm(vertices: Array, coefficients: Array, deadline: Deadline) -> tuple[Array, Array]:
    """Run Wolfe's minor cycle from the convex combination `coefficients` of `vertices`.

    Returns the vertices that remain, and the coefficients of the minimum-norm point of their hull.
    """
    while True:
        deadline.raise_if_expired()
        offsets = np.linalg.lstsq((vertices[1:] - vertices[0]).T, -vertices[0])[0]
        optimum = np.append(1 - offsets.sum(), offsets)
        if optimum.min() >= 0:
            return vertices, optimum
        # The affine optimum is outside the convex hull: move towards it until a coefficient reaches 0.
        step_sizes = np.where(optimum < 0, coefficients / np.maximum(coefficients - optimum, 1e-300), np.inf)
        remaining = np.arange(len(coefficients)) != step_sizes.argmin()
        coefficients = (coefficients + step_sizes.min() * (optimum - coefficients))[remaining]
        vertices = vertices[remaining]
