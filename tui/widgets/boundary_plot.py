"""Drawing the layers of the decision boundary plot, from the back to the front."""

from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from perceptron.data.matrix import Matrix
from perceptron.formatting.boundary import (
    describe_boundary,
    describe_slice,
    format_axis_labels,
    format_boundary_label,
    format_title,
)
from perceptron.formatting.class_labels import format_class_label
from perceptron.formatting.equation import format_equation
from perceptron.formatting.palette import get_class_role
from perceptron.formatting.run_comparison import PIN_NAMES, name_pinned_runs
from perceptron.geometry.boundary import BoundaryGeometry, PlotPoints
from perceptron.geometry.points import create_single_row
from perceptron.models.network import NetworkModel
from perceptron.text_width import truncate_name
from tui.plot.axes import NON_BLANK_PATTERN, Cell, PlotArea
from tui.plot.contours import render_boundary, render_unit_boundary
from tui.plot.label_placement import draw_edge_pointer, label_line, label_region
from tui.plot.legend import LegendEntry, format_legend
from tui.plot.scatter import ScatterPlot
from tui.state.render_state import RenderState

MIN_LABEL_WIDTH = 16  # a note may shorten the name of the y feature to this
BOUNDARY_ROLES = {"previous": "faint", "result": "pinned", "proof": "proof"} | {
    letter: f"pin{letter}" for letter in PIN_NAMES
}


class BoundaryLayer(NamedTuple):
    """A rendered secondary boundary. See `SecondaryBoundary.kind`."""

    kind: str
    lines: list[str]

    @property
    def is_visible(self) -> bool:
        return any(map(NON_BLANK_PATTERN.search, self.lines))


class BoundaryPlot:
    """One drawing of `geometry` into the usable `area`, with the selection and overlays of `state`."""

    def __init__(self, area: PlotArea, geometry: BoundaryGeometry, state: RenderState) -> None:
        self._area, self._geometry, self._state = area, geometry, state
        self._scatter = ScatterPlot(area, geometry, hide_errors=state.view_state.is_quiz_active)
        self._boundary = render_boundary(geometry.surface, area.width, area.height)
        self._secondary_layers = [
            BoundaryLayer(kind, render_boundary(surface, area.width, area.height))
            for kind, surface in geometry.iterate_secondary_boundaries(
                name_pinned_runs(state.pinned_snapshots)
            )
        ]
        self._test_points = None if self._scatter.is_crowded else geometry.test_points
        self._unit_name, self._unit_boundary = _render_selected_unit(area, geometry, state)

    def draw_plot(self) -> tuple[Text, Text | None]:
        """Draw every layer. Return the legend, and any note for the corner of the border."""
        self._area.draw_axes()
        self._scatter.shade_regions()
        self._draw_secondary_boundaries()
        self._draw_points_and_boundary()
        self._label_secondary_boundaries()
        self._highlight_rows()
        self._draw_probe()
        corner_note = self._draw_annotations()
        if self._geometry.has_regions:
            self._label_regions()
        return self._format_legend(), corner_note

    def _draw_secondary_boundaries(self) -> None:
        """Draw the comparison and selected unit's boundaries, dashed where color cannot distinguish them."""
        area = self._area
        is_monochrome = not area.buffer.theme.supports_hues
        for kind, lines in self._secondary_layers:
            area.draw_layer(lines, BOUNDARY_ROLES[kind], dashed=kind == "proof" or is_monochrome)
        area.draw_layer(self._unit_boundary, "accent", dashed=is_monochrome)

    def _draw_points_and_boundary(self) -> None:
        """Draw the rows and the current boundary, which goes on top only if the points would hide it."""
        area, geometry, scatter = self._area, self._geometry, self._scatter
        if self._test_points:
            scatter.draw_points(self._test_points, is_test=True)
        if scatter.is_crowded and geometry.class_count == 2 and not geometry.viewport.plots_score:
            scatter.draw_points(geometry.points)
            area.draw_layer(self._boundary, "line")
            if scatter.has_few_errors:
                scatter.draw_points(geometry.points, errors_only=True)
            return
        if not geometry.uses_class_strips:
            area.draw_layer(self._boundary, "line")
        elif area.width >= 8 * geometry.class_count or not area.buffer.theme.supports_tints:
            area.draw_layer(self._boundary, "dim")  # narrower strips are separated by their tints alone
        scatter.draw_points(geometry.points)

    def _label_secondary_boundaries(self) -> None:
        """Write the name of the result's boundary on it, and each pinned run's letter twice on its own."""
        if self._unit_boundary:
            label_line(self._area, self._unit_boundary, self._unit_name, "accent", 0.1)
        for kind, lines in self._secondary_layers:
            role = BOUNDARY_ROLES[kind]
            if kind == "result":
                label_line(self._area, lines, format_boundary_label(self._geometry, kind), role, 0.0)
            elif kind in tuple(PIN_NAMES):
                for ninths in (1, 5):  # offset by the pin's index, in case two boundaries coincide
                    label_line(self._area, lines, kind, role, (ninths + PIN_NAMES.index(kind)) / 9)

    def _highlight_rows(self) -> None:
        """Put brackets around the proof's conflicting rows, the selected row and the current row."""
        conflict_rows = self._state.conflict_rows
        for row in sorted(conflict_rows, key=self._state.snapshot.is_misclassified):
            self._highlight_row(row, "!!", "accent")
        self._highlight_row(self._state.view_state.selected_row, "()", "key")
        if not conflict_rows:
            self._highlight_row(self._state.current_row, "[]", "accent")

    def _highlight_row(self, row: int | None, brackets: str, role: str) -> None:
        """Draw the row with index `row` between `brackets`, if there is one and it is visible."""
        if row is None:
            return
        point = self._geometry.project_row(row)
        if self._geometry.compute_visibility(point)[0]:
            self._scatter.draw_points(point)
            self._area.draw_brackets(self._locate_point(point), brackets, role)

    def _draw_probe(self) -> None:
        """Mark the plot cursor, or else the what-if point, if there is one."""
        area, geometry = self._area, self._geometry
        if cursor := self._state.view_state.cursor:
            cell = area.locate_cell(float(cursor[0]), float(cursor[1]))
        elif features := self._state.probe_features:
            matrix = Matrix.from_rows([features], len(features))
            point = geometry.project_rows(create_single_row(geometry.problem, matrix))
            if geometry.viewport.y_feature is None:
                point = point._replace(ys=np.array([0.5]))  # it has no label, so it goes between the two
            cell = self._locate_point(point)
        else:
            return
        if not area.has_point(*cell):
            area.buffer.put_character(*cell, "+", "key")
        area.draw_brackets(cell, "><", "key")

    def _locate_point(self, point: PlotPoints) -> Cell:
        """Return the buffer cell in which the single `point` is drawn."""
        columns, lines = self._scatter.locate_cells(point)
        return self._area.left + int(columns[0]), self._area.top + int(lines[0])

    def _draw_annotations(self) -> Text | None:
        """Write the axis labels and the equation or a note, and point to a boundary that is off the plot.

        Return the note that goes in the corner of the border instead, if there is one.
        """
        area, geometry, is_visible = self._area, self._geometry, bool(self._boundary)
        viewport = geometry.viewport
        x_label, y_label = format_axis_labels(geometry)
        label_width = cell_len(y_label) if viewport.plots_score else min(MIN_LABEL_WIDTH, cell_len(y_label))
        note_width = area.buffer.width - 6 - label_width
        caption = describe_slice(geometry, note_width) or format_equation(
            geometry.problem, geometry.snapshot.model, note_width
        )
        corner_width = area.buffer.width - 7 - len(format_title(geometry))
        status = describe_boundary(geometry, corner_width, is_visible=is_visible)
        hidden_count = (~geometry.compute_visibility(geometry.points)).sum() if viewport.zoom_ranges else 0
        has_pointer = not is_visible and any(direction := geometry.compute_boundary_direction())
        is_status_essential = status and not ((is_visible and geometry.has_weights) or has_pointer)

        corner_note = None
        if hidden_count:
            area.label_axes(x_label, y_label, f"{hidden_count:,} out of sight", note_style="accent")
        elif is_status_essential or (status and not caption and cell_len(status) > corner_width):
            status = describe_boundary(geometry, note_width, is_visible=is_visible)
            # A score plot's y label is a phrase, which would mean nothing if it were shortened.
            is_label_omitted = viewport.plots_score and cell_len(status) > note_width
            area.label_axes(x_label, "" if is_label_omitted else y_label, status)
        else:
            area.label_axes(x_label, y_label, caption, note_style="text")
            corner_note = Text(status, "dim") if status else None
        if has_pointer:
            draw_edge_pointer(area, *direction)
        return corner_note

    def _label_regions(self) -> None:
        """Write in each visible region, or under each strip, the class that it predicts."""
        area, geometry, predictions = self._area, self._geometry, self._scatter.cell_predictions
        class_names = geometry.problem.class_names
        for label in np.flatnonzero(np.bincount(predictions.ravel())).tolist():
            name, marker = format_class_label(geometry.problem, label), self._scatter.markers[label]
            role, region_mask = get_class_role(label, geometry.class_count), predictions == label
            if geometry.uses_class_strips:
                columns = np.flatnonzero(region_mask[0])
                name_width, text = len(columns) - 3, marker
                if name != marker and name_width >= 3:
                    text += f" {truncate_name(name, name_width, class_names)}"
                area.label_columns(int(columns[0]), len(columns), text, role)
            elif geometry.class_count == 2:
                short_name = truncate_name(name, 12, class_names)
                if not label_region(area, region_mask, f"predicts {short_name}", "dim") and len(name) > 2:
                    label_region(area, region_mask, short_name, role)
            else:
                full_text = f"predicts {marker} {truncate_name(name, 12)}"
                if name == marker or not label_region(area, region_mask, full_text, role):
                    label_region(area, region_mask, f"predicts {marker}", role)

    def _format_legend(self) -> Text:
        """Return the legend, offering the optional entries in order of importance."""
        visible_kinds = [layer.kind for layer in self._secondary_layers if layer.is_visible]
        line_sample = "''" if self._area.buffer.theme.ascii else "⠒⠒"
        entries = []
        if letters := [letter for letter in PIN_NAMES if letter in visible_kinds]:
            marker = " ".join(letters)
            roles = tuple(BOUNDARY_ROLES.get(character, "dim") for character in marker)
            entries.append(LegendEntry(marker, "dim", "pinned", roles))
        entries.append(LegendEntry("[]", "accent", "this row"))
        if "previous" in visible_kinds:
            entries.append(
                LegendEntry(line_sample, "faint", format_boundary_label(self._geometry, "previous"))
            )
        if self._unit_boundary:
            entries.insert(0, LegendEntry(line_sample, "accent", f"z({self._unit_name}) = 0"))
        width, shows_test_points = self._area.buffer.width - 4, self._test_points is not None
        return format_legend(
            self._geometry, self._scatter, entries, width, shows_test_points=shows_test_points
        )


def _render_selected_unit(
    area: PlotArea, geometry: BoundaryGeometry, state: RenderState
) -> tuple[str, list[str]]:
    """Return the name of the hidden unit that has the selected weight, and its boundary as a layer of `area`.

    The layer is empty if `state` selects no hidden unit, or if the plot of `geometry` doesn't show its line.
    """
    model, learner, index = geometry.snapshot.model, geometry.problem.learner, state.selected_parameter
    if index is None or not isinstance(model, NetworkModel) or geometry.viewport.plots_score:
        return "", []
    unit_index = bisect_right(list(accumulate(learner.unit_sizes)), index)
    if unit_index >= model.hidden_count:
        return "", []
    layer = render_unit_boundary(
        geometry.problem, model, geometry.visible_viewport, unit_index, area.width, area.height
    )
    return learner.list_unit_inputs()[unit_index][0], layer
