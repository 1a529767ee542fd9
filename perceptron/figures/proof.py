"""The evidence on linear separability as a figure."""

from fractions import Fraction

import numpy as np
from matplotlib.figure import Figure

from perceptron.analysis.separability.result import get_fixed_bias
from perceptron.errors import InputError
from perceptron.figures.boundary import GRID_SIZE, NOTE_WIDTH, configure_axes, draw_polylines
from perceptron.figures.data import FigureData
from perceptron.figures.points import choose_marker_size, draw_rows, ring_rows
from perceptron.figures.style import COLORS, add_legend, set_subtitle
from perceptron.formatting.boundary import describe_slice
from perceptron.geometry.boundary import BoundaryGeometry
from perceptron.models.model import Model

MAX_LISTED_CONFLICT_ROWS = 8


def draw_proof(figure: Figure, data: FigureData) -> None:
    """Draw on `figure` the rows in `data`, with a separating hyperplane or the rows that rule one out."""
    result, problem = data.resolve_separability(), data.snapshot.problem
    if result.separable is None:
        raise InputError("it could not be decided in time whether the rows are linearly separable")
    proof_model = Model.from_units([result.hyperplane], Fraction(1)) if result.separable else None
    viewport = data.resolve_viewport()._replace(has_final_ranges=True)  # the run's own lines are not drawn
    geometry, axes = BoundaryGeometry(data.snapshot, viewport, proof_model), figure.subplots()
    configure_axes(axes, geometry)
    points, size = geometry.points, choose_marker_size(len(geometry.points.labels))
    no_errors = np.zeros(len(points.labels), bool)
    draw_rows(axes, problem, np.column_stack(points[:2]), points.labels, no_errors, size=size)
    constraint = "" if get_fixed_bias(problem) is None else " with the bias fixed"
    if proof_model:
        *_, (_, surface) = geometry.iterate_secondary_boundaries()
        lines = surface.trace_boundary(*GRID_SIZE)
        draw_polylines(
            axes, lines, geometry.visible_viewport, "a separator", color=COLORS["proof"], linewidth=2
        )
        set_subtitle(axes, [f"linearly separable{constraint}", describe_slice(geometry, NOTE_WIDTH)])
    else:
        rows = [row for row, _ in result.conflict]
        ring_rows(
            axes,
            np.array([np.ravel(geometry.project_row(row)[:2]) for row in rows]),
            "in conflict",
            COLORS["bad"],
            size=size,
        )
        subject = f"these {len(rows):,} rows"
        if len(rows) <= MAX_LISTED_CONFLICT_ROWS:
            subject = "rows " + ", ".join(f"{row + 1:,}" for row in sorted(rows))
        set_subtitle(axes, [f"not linearly separable{constraint}: {subject} can't all be correct"])
    add_legend(figure)
