"""The geometry view: the weights as the boundary's normal, the update as a vector sum, and the margin."""

from collections.abc import Iterable

import numpy as np
from rich.text import Text

from perceptron.formatting.class_labels import BINARY_MARKERS
from perceptron.formatting.palette import get_class_role
from perceptron.formatting.vectors import (
    ORIGIN,
    UNSUPPORTED_REASON,
    describe_update,
    format_axis_labels,
    format_margin,
    list_arrows,
)
from perceptron.geometry.vectors import MarginBand, VectorProjection, can_draw_vectors, normalize_line
from perceptron.geometry.viewport import Point
from perceptron.number_format import format_compact
from perceptron.training.snapshot import RunSnapshot
from tui.plot import arrows
from tui.plot.axes import Cell, PlotArea
from tui.plot.label_placement import draw_edge_pointer, label_point
from tui.plot.scatter import ERROR_MARKERS, Marker
from tui.rendering.cell_buffer import CellBuffer
from tui.state.render_state import RenderState
from tui.widgets.base import ViewPane

TITLE = "Geometry"
MAX_EDGELESS_HEIGHT = 14  # in a plot of up to this many lines, a tinted band is clearer without its edges
ROW_MARKERS = (  # indexed by the label, plus 2 if the row is misclassified
    *(Marker(character, get_class_role(label, 2)) for label, character in enumerate(BINARY_MARKERS)),
    *(Marker(character, "bad") for character in ERROR_MARKERS),
)


class GeometryView(ViewPane):
    """The rows, the weights and the last update of a single neuron, with equal scales on both axes."""

    def draw_content(self, buffer: CellBuffer, state: RenderState) -> None:
        snapshot = state.snapshot
        if not can_draw_vectors(snapshot):
            self.draw_placeholder(state, TITLE, UNSUPPORTED_REASON)
            return
        projection = VectorProjection(snapshot)
        band = projection.compute_margin_band(state.separability)
        highlights = _project_highlighted_rows(projection, band, state.current_row)
        area = arrows.create_equal_aspect_area(buffer, *projection.compute_ranges(*highlights.values()))
        if area.is_usable:
            area.draw_axes()
            if band:
                _draw_margin_band(area, band)
            _draw_rows_and_arrows(area, state, projection, band, highlights)
            area.label_axes(*format_axis_labels(snapshot.problem), format_margin(band))
            score = normalize_line(area.x_range, area.y_range, projection.new_weights, projection.offset)
            if any(projection.new_weights) and not score.clip_zero_line():
                draw_edge_pointer(area, *score.compute_zero_direction())
        scale_note = None
        if projection.arrow_scale != 1 and any(projection.new_weights + projection.old_weights):
            scale_note = Text(f"arrows ×{format_compact(projection.arrow_scale, 7)}", "dim")
        self.draw_border(
            state, TITLE, _format_legend(snapshot, projection, band, buffer.width - 4), scale_note
        )


def _project_highlighted_rows(
    projection: VectorProjection, band: MarginBand | None, current_row: int | None
) -> dict[int, Point]:
    """Return the point of each row on the edges of `band`, and of `current_row`, keyed by row index."""
    rows = list(band.rows) if band else []
    if current_row is not None:
        rows.append(current_row)
    points = projection.project_rows(rows).tolist() if rows else []
    return {row: (x, y) for row, (x, y) in zip(rows, points, strict=True)}


def _draw_margin_band(area: PlotArea, band: MarginBand) -> None:
    """Tint `band` if it is at least about a cell wide, and draw its edges unless the tint is enough."""
    is_tinted = area.buffer.theme.supports_tints and band.half_width > 0.6 * area.y_range.size / area.height
    if is_tinted:
        distance = normalize_line(area.x_range, area.y_range, band.normal, band.offset)
        us = (np.arange(area.width) + 0.5) / area.width
        for line in range(area.height):
            distances = distance.a * us + distance.evaluate_at(0, 1 - (line + 0.5) / area.height)
            columns = np.flatnonzero(abs(distances) <= band.half_width)
            if len(columns):
                area.shade_cells(line, int(columns[0]), int(columns[-1]) + 1, "region")
    if area.height > MAX_EDGELESS_HEIGHT or not is_tinted:
        offsets = (band.offset + band.half_width, band.offset - band.half_width)
        edges = [
            normalize_line(area.x_range, area.y_range, band.normal, offset).clip_zero_line()
            for offset in offsets
        ]
        area.draw_polylines(edges, "proof", dashed=True)


def _draw_rows_and_arrows(
    area: PlotArea,
    state: RenderState,
    projection: VectorProjection,
    band: MarginBand | None,
    highlights: dict[int, Point],
) -> None:
    """Draw the boundary, rows and arrows of `projection`, with brackets on the rows in `highlights`."""
    if boundary_point := projection.nearest_boundary_point:
        # This dashed normal shows where the line of w meets the boundary.
        normal_line = area.normalize_points((ORIGIN, boundary_point))
        if all(0 < coordinate < 1 for coordinate in normal_line[1]):
            area.draw_polylines([normal_line], "faint", dashed=True)
    markers = _choose_cell_markers(area, state, projection, highlights)
    # A few rows are drawn over the lines. Many would hide them, so only the highlighted ones stay on top.
    foreground_cells = set(markers)
    if len(projection.points) > area.width * area.height // 8:
        _draw_markers(area, markers, markers.keys())
        foreground_cells = {area.locate_cell(*point) for point in set(highlights.values())}
    boundary = normalize_line(
        area.x_range, area.y_range, projection.new_weights, projection.offset
    ).clip_zero_line()
    area.draw_polylines([boundary], "line")
    visible_arrows = list_arrows(state.snapshot, projection)
    for arrow in visible_arrows:
        arrows.draw_shaft(area, arrow.start, arrow.end, arrow.role)
    area.draw_marker(ORIGIN, "+", "title")
    _draw_markers(area, markers, foreground_cells)

    if band:
        for point in dict.fromkeys(highlights[row] for row in band.rows):
            area.draw_brackets(area.locate_cell(*point), "()", "proof")
    if state.current_row is not None and (state.displayed_step or state.view_state.is_quiz_active):
        area.draw_brackets(area.locate_cell(*highlights[state.current_row]), "[]", "key")
    occupied_cells = {area.locate_cell(*ORIGIN), *foreground_cells}
    for arrow in reversed(visible_arrows):
        arrows.draw_arrowhead(area, arrow.start, arrow.end, arrow.role, occupied_cells)
    for arrow in reversed(visible_arrows):
        candidates = np.array(arrow.start) + np.outer((0.6, 0.8, 0.4, 1), np.subtract(arrow.end, arrow.start))
        label_point(area, candidates.tolist(), arrow.label, arrow.role)


def _draw_markers(area: PlotArea, markers: dict[Cell, Marker], cells: Iterable[Cell]) -> None:
    """Draw in each of `cells` its entry in `markers`."""
    for cell in cells:
        area.buffer.put_character(*cell, *markers[cell])


def _choose_cell_markers(
    area: PlotArea, state: RenderState, projection: VectorProjection, highlights: dict[int, Point]
) -> dict[Cell, Marker]:
    """Return a marker for each cell that has a row. The rows in `highlights` win, and then the errors."""
    snapshot, problem = state.snapshot, state.snapshot.problem
    rows = np.array([*range(0, len(problem.inputs), projection.stride), *highlights])
    points, targets = np.vstack([projection.points, *highlights.values()]), problem.examples.targets[rows]
    inputs = problem.inputs.select_rows(rows)
    predictions, is_undecided, _ = problem.decision_rule.classify_rows(snapshot.model, inputs)
    is_error = ((predictions != targets) | is_undecided) & (not state.view_state.is_quiz_active)
    marker_indices = targets + np.where(is_error, 2, 0)
    columns, lines = area.locate_offsets(points[:, 0], points[:, 1])
    sample_count = len(projection.points)
    order = np.append(np.argsort(marker_indices[:sample_count]), np.arange(sample_count, len(rows)))
    cells = zip((area.left + columns[order]).tolist(), (area.top + lines[order]).tolist(), strict=True)
    return {
        cell: ROW_MARKERS[index] for cell, index in zip(cells, marker_indices[order].tolist(), strict=True)
    }


def _format_legend(
    snapshot: RunSnapshot, projection: VectorProjection, band: MarginBand | None, width: int
) -> Text:
    """Return a caption for the arrows of `projection` and a key to the rows of `band`, within `width`."""
    caption = _describe_arrows(snapshot, projection)
    if not band:
        return caption
    captions = [caption]
    if projection.old_weights == projection.new_weights:
        relation = " is the normal" if any(projection.new_weights) else " is 0"
        captions.append(Text.assemble(("w", "accent"), relation, style="dim"))
        captions.append(Text())
    labels = (
        ["support vectors", "on the margin", "nearest"] if band.is_widest else ["nearest rows", "nearest"]
    )
    legends = (
        Text.assemble(
            text, "  " if text else "", "(", BINARY_MARKERS[0], ")", (f" {label}", "dim"), style="proof"
        )
        for text in captions
        for label in labels
    )
    return next((legend for legend in legends if len(legend) <= width), caption)


def _describe_arrows(snapshot: RunSnapshot, projection: VectorProjection) -> Text:
    """Return the update of `snapshot` as a vector sum or, if there is none, how w relates to the boundary."""
    if projection.old_weights != projection.new_weights:
        update = describe_update(snapshot, with_factor=True)
        return Text.assemble("old w ", (update, "key"), " = ", ("w", "accent"), style="dim")
    if not any(projection.new_weights):
        return Text("w is 0, so it has no arrow and no line", "dim")
    return Text.assemble(("w", "accent"), " is perpendicular to the ", ("line", "line"), style="dim")
