"""The rows of a table as markers, by target, with those that are misclassified marked."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.markers import MarkerStyle
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from perceptron.data.matrix import Array
from perceptron.figures.style import COLORS, format_label
from perceptron.formatting.class_labels import CLASS_SHAPES, choose_class_markers, format_class_label
from perceptron.formatting.palette import get_class_role
from perceptron.training.problem import TrainingProblem

MATPLOTLIB_MARKERS = dict(zip("○" + CLASS_SHAPES, "oo^sD*v", strict=True))
CROSS_STYLE: dict[str, Any] = {"marker": "x", "color": "black"}
RING_STYLE: dict[str, Any] = {"facecolors": "none", "edgecolors": "black"}


def choose_marker_size(row_count: int) -> float:
    """Return the area of a marker, in square points, for a plot of `row_count` rows."""
    return float(np.clip(900 / np.sqrt(1 + row_count), 12, 110))


def draw_rows(
    axes: Axes,
    problem: TrainingProblem,
    points: Array,
    targets: Array,
    is_misclassified: Array,
    *,
    size: float,
    is_test: bool = False,
) -> None:
    """Draw `points`, indexed [row, axis], with markers of `size` for their `targets`, and mark the errors."""
    markers, class_count = choose_class_markers(problem.class_names), len(problem.class_names)
    uses_shapes = markers[0] in MATPLOTLIB_MARKERS
    has_legend_entries = not (is_test and class_count > len(CLASS_SHAPES))
    prefix = "test: " if is_test else ""
    for label, marker in enumerate(markers):
        color, in_class = COLORS[get_class_role(label, class_count)], targets == label
        class_name = format_label(format_class_label(problem, label), 20)
        axes.scatter(
            points[in_class, 0],
            points[in_class, 1],
            s=size if uses_shapes else 1.5 * size,
            marker=_create_marker(marker),
            facecolors="white" if marker == "○" else color,
            edgecolors=color,
            linewidths=1.2 if uses_shapes else 0.2,
            label=f"{prefix}target {class_name}" if has_legend_entries and in_class.any() else "",
            zorder=3,
        )
    if is_misclassified.any():
        axes.scatter(
            points[is_misclassified, 0],
            points[is_misclassified, 1],
            s=size * 2.5,
            label=f"{prefix}misclassified",
            linewidths=1.2,
            zorder=4,
            **(CROSS_STYLE if uses_shapes else RING_STYLE),  # a cross would hide a letter
        )


def ring_rows(axes: Axes, points: Array, label: str, color: str, *, size: float) -> None:
    """Draw a `color` ring around each of `points`, whose markers have `size`, under the legend `label`."""
    style: dict[str, Any] = {"facecolors": "none", "edgecolors": color, "linewidths": 1.6}
    axes.scatter(points[:, 0], points[:, 1], s=3 * size, label=label, zorder=4, **style)


def _create_marker(character: str) -> MarkerStyle:
    """Return the matplotlib marker for `character`: a built-in shape, or else its centered outline."""
    if character in MATPLOTLIB_MARKERS:
        return MarkerStyle(MATPLOTLIB_MARKERS[character])
    outline = TextPath((0, 0), character)
    x, y = outline.get_extents().get_points().mean(axis=0)
    return MarkerStyle(outline.transformed(Affine2D().translate(-x, -y)))
