"""The title, axis labels and notes of the decision boundary plot."""

import numpy as np

from perceptron.formatting.class_labels import format_class_label
from perceptron.geometry.boundary import BoundaryGeometry
from perceptron.geometry.viewport import Interval
from perceptron.number_format import format_compact
from perceptron.text_format import format_count
from perceptron.text_width import measure_text, truncate_name

MAX_LISTED_MEANS = 6


def format_title(geometry: BoundaryGeometry) -> str:
    """Return the title of the plot of `geometry`, which says whether it is by score or a slice."""
    if geometry.viewport.plots_score:
        return "Decision boundary, by score"
    if len(geometry.problem.dataset.feature_names) > 2:
        return "Decision boundary, a slice"
    return "Decision boundary"


def format_axis_labels(geometry: BoundaryGeometry) -> tuple[str, str]:
    """Return the labels of the x and y axes of `geometry`."""
    dataset, viewport = geometry.problem.dataset, geometry.viewport
    if not viewport.plots_score:
        names = dataset.feature_names
        y_label = dataset.schema.label if viewport.y_feature is None else names[viewport.y_feature]
        return names[viewport.x_feature], y_label
    suffix = "" if geometry.score_scale else ", rescaled"
    if geometry.uses_class_strips:
        return "prediction", f"top score minus runner-up{suffix}"
    prefix = "latest " if geometry.has_distinct_result else ""
    quantity = "score" if len(geometry.snapshot.model.normalized_weights) == 1 else "difference of scores"
    y_label = "score by the proof's line" if geometry.proof_model else "principal component"
    return prefix + quantity + suffix, y_label


def describe_boundary(geometry: BoundaryGeometry, width: int, *, is_visible: bool) -> str:
    """Return a note, for `width` cells, on the rows that tie if the boundary `is_visible`, or else on
    where the boundary is. It is "" if there is nothing to note."""
    has_line = is_visible and (geometry.has_weights or not geometry.viewport.plots_score)
    if has_line or geometry.uses_class_strips:
        return _describe_ties(geometry, width)
    return _describe_offscreen_boundary(geometry)


def _describe_offscreen_boundary(geometry: BoundaryGeometry) -> str:
    """Return where the boundary of `geometry` is, or why there is none, given that it misses the plot."""
    plane, viewport = geometry.surface.plane, geometry.visible_viewport
    names = geometry.problem.dataset.feature_names
    if not geometry.has_weights and not geometry.problem.decision_rule.score_threshold:
        return "no line: every score is 0"
    if plane is None:
        return "no boundary here"
    a, b, c = plane
    if not (a or b):
        has_two_weights = len(names) == 2 and len(geometry.snapshot.model.scaled_weights) == 1
        return "no line: both weights are 0" if has_two_weights else "no line: no weight on these axes"
    dx, dy = geometry.compute_boundary_direction()
    horizontal, vertical = "right" if dx > 0 else "left", "above" if dy > 0 else "below"
    if not b and abs(c) < 1e50 * abs(a) and not viewport.plots_score:
        equation = _format_intercept(names[viewport.x_feature], viewport.x_range, -c / a)
        return f"line off to the {horizontal}: {equation}"
    if not a and viewport.y_feature is not None and abs(c) < 1e50 * abs(b):
        equation = _format_intercept(names[viewport.y_feature], viewport.y_range, -c / b)
        return f"line is off {vertical}: {equation}"
    if not dx:
        return f"line is off {vertical}"
    corner = {1: "upper ", 0: "", -1: "lower "}[dy]
    return f"line off to the {corner}{horizontal}"


def _format_intercept(feature_name: str, axis_range: Interval, fraction: float) -> str:
    """Return "`feature_name` = value" for the value at `fraction` of `axis_range`."""
    return f"{truncate_name(feature_name, 8)} = {format_compact(axis_range.interpolate_value(fraction), 8)}"


def _describe_ties(geometry: BoundaryGeometry, width: int) -> str:
    """Return a note on the rows of `geometry` that tie, with the tie rule if it fits `width`, or ""."""
    problem, tied_indices = geometry.problem, np.flatnonzero(geometry.points.predictions.is_tied)
    if not len(tied_indices):
        return ""
    if len(tied_indices) == 1:
        subject = f"row {tied_indices[0] * geometry.rows.stride + 1:,}"
    else:
        subject = format_count(len(tied_indices), "row")
    if len(problem.dataset.feature_names) > 2 and not geometry.viewport.plots_score:
        return f"a tie at {subject}"  # the boundary in a slice need not pass through the row
    tie_label = problem.decision_rule.tie_label
    rule = "is an error" if tie_label is None else f"predicts {format_class_label(problem, tie_label)}"
    candidates = (f"{subject} on the line: a tie {rule}", f"{subject} on the line")
    return next((text for text in candidates if measure_text(text) <= width), f"tie: {subject}")


def describe_slice(geometry: BoundaryGeometry, width: int) -> str:
    """Return the values at which the unplotted features are fixed, or a summary if that exceeds `width`.

    It is "" unless the plot of `geometry` is a slice.
    """
    dataset, viewport = geometry.problem.dataset, geometry.viewport
    plotted = (viewport.x_feature, viewport.y_feature)
    fixed = [feature for feature in range(dataset.matrix.column_count) if feature not in plotted]
    if not fixed or viewport.plots_score:
        return ""
    if len(fixed) <= MAX_LISTED_MEANS:
        names, means = dataset.feature_names, dataset.matrix.column_means
        values = ", ".join(f"{names[feature]} = {format_compact(means[feature], 6)}" for feature in fixed)
        for text in (f"held at the mean: {values}", f"at {values}"):
            if measure_text(text) <= width:
                return text
    summary = f"{len(fixed)} others at their means" if len(fixed) > 1 else "the other at its mean"
    return summary if len(summary) <= width else "rest at the mean"


def format_boundary_label(geometry: BoundaryGeometry, kind: str) -> str:
    """Return the legend label of a secondary boundary of `geometry`. See `SecondaryBoundary.kind`."""
    labels = {
        "previous": "line before",
        "result": geometry.problem.learner.result_name,
        "proof": "proof's line",
    }
    return labels.get(kind, f"pinned {kind}")
