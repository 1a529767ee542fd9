"""Boundaries and other contour lines, as layers that plotext draws."""

from perceptron.data.matrix import Array
from perceptron.geometry.contours import trace_contours
from perceptron.geometry.decision_surface import SAMPLES_PER_LINE, DecisionSurface
from perceptron.geometry.unit_maps import trace_unit_boundary
from perceptron.geometry.viewport import Viewport
from perceptron.models.network import NetworkModel
from perceptron.training.problem import TrainingProblem
from tui.plot import canvas


def render_boundary(surface: DecisionSurface, width: int, height: int) -> list[str]:
    """Return a `width` × `height` layer with the boundary of `surface`, or [] if none is visible."""
    polylines = surface.trace_boundary(width, SAMPLES_PER_LINE * height)
    return canvas.render_polylines(width, height, polylines) if polylines else []


def render_contour(values: Array, width: int, height: int, level: float = 0.0) -> list[str]:
    """Return a `width` × `height` layer with the lines where the grid `values` crosses `level`, or []."""
    polylines = trace_contours(values, level)
    return canvas.render_polylines(width, height, polylines) if polylines else []


def render_unit_boundary(
    problem: TrainingProblem,
    model: NetworkModel,
    viewport: Viewport,
    unit_index: int,
    width: int,
    height: int,
) -> list[str]:
    """Return a `width` × `height` layer with the line where unit `unit_index` of `model` sums to 0, or []."""
    polylines = trace_unit_boundary(problem, model, viewport, unit_index, (width, SAMPLES_PER_LINE * height))
    return canvas.render_polylines(width, height, polylines) if polylines else []
