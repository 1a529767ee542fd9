"""The hidden space view: the rows where a network's last hidden layer puts them."""

from collections import defaultdict
from itertools import groupby

import numpy as np
from rich.text import Text

from perceptron.data.matrix import Array
from perceptron.formatting.class_labels import choose_class_markers, format_class_label
from perceptron.formatting.palette import get_class_role, get_region_background
from perceptron.geometry.decision_surface import SAMPLES_PER_LINE, UNIFORM_SHADES
from perceptron.geometry.hidden_space import HiddenSpace
from perceptron.geometry.points import PlottedRows, predict_rows, sample_training_rows
from perceptron.models.network import NetworkModel
from perceptron.text_width import truncate_name
from tui.plot.axes import MIXED_MARKER, Cell, PlotArea
from tui.plot.scatter import ERROR_MARKERS
from tui.rendering.cell_buffer import CellBuffer
from tui.rendering.rich_text import measure_line
from tui.state.render_state import RenderState
from tui.widgets.base import ViewPane

TITLE = "Hidden space"
MAX_LABELED_ROWS = 8


class HiddenSpaceView(ViewPane):
    """The rows as the output layer sees them, with its boundary, which is straight here."""

    def draw_content(self, buffer: CellBuffer, state: RenderState) -> None:
        problem, model = state.snapshot.problem, state.snapshot.model
        assert isinstance(model, NetworkModel)
        rows = sample_training_rows(problem)
        space = HiddenSpace(problem, model, rows.inputs)
        has_one_unit = model.architecture.hidden_sizes[-1] == 1
        area = PlotArea(buffer, *space.axis_ranges, y_ticks="none" if has_one_unit else "decimal")
        if area.is_usable:
            area.draw_axes()
            if space.has_regions:
                _draw_regions(area, space, len(problem.class_names))
            _draw_rows(area, space, rows, state)
            area.label_axes(*space.axis_labels)
        note = (
            "the output's line" if len(problem.class_names) == 2 else "" if space.has_regions else "projected"
        )
        self.draw_border(state, TITLE, _format_legend(state, buffer.width - 4), Text(note, "dim"))


def _draw_regions(area: PlotArea, space: HiddenSpace, class_count: int) -> None:
    """Shade the region of each of `class_count` classes in `space`, and draw the boundary between them."""
    scores = space.sample_scores(area.width, area.height)
    shades = scores.argmax(axis=0) if class_count > 2 else np.take(UNIFORM_SHADES, scores[0] > 0)
    for line, row in enumerate(shades.tolist()):
        start = 0
        for shade, cells in groupby(row):
            stop = start + len(list(cells))
            area.shade_cells(line, start, stop, get_region_background(shade, class_count))
            start = stop
    area.draw_polylines(space.trace_boundary(area.width, SAMPLES_PER_LINE * area.height), "line")


def _draw_rows(area: PlotArea, space: HiddenSpace, rows: PlottedRows, state: RenderState) -> None:
    """Draw a marker in each cell that has any of `rows`, and bracket the current and the selected row."""
    class_names = rows.problem.class_names
    markers = choose_class_markers(class_names, ascii_only=area.buffer.theme.ascii)
    is_misclassified = predict_rows(rows, state.snapshot.model).is_misclassified
    is_error: Array = is_misclassified & (not state.view_state.is_quiz_active)
    columns, lines = area.locate_offsets(space.points[:, 0], space.points[:, 1])
    cells = list(zip((area.left + columns).tolist(), (area.top + lines).tolist(), strict=True))
    rows_by_cell: dict[Cell, list[int]] = defaultdict(list)
    for index, cell in enumerate(cells):
        rows_by_cell[cell].append(index)

    for cell, indices in rows_by_cell.items():
        index = indices[int(is_error[indices].argmax())]  # a misclassified one, if any
        label = int(rows.labels[index])
        marker, role = markers[label], get_class_role(label, len(class_names))
        if is_error[index]:
            marker, role = ERROR_MARKERS[label] if len(class_names) == 2 else marker, "wrong"
        elif (rows.labels[indices] != label).any():
            marker, role = MIXED_MARKER, "text"
        area.buffer.put_character(*cell, marker, role)
    for row, brackets, role in (
        (state.view_state.selected_row, "()", "key"),
        (state.current_row, "[]", "accent"),
    ):
        if row is not None and row % rows.stride == 0:
            area.draw_brackets(cells[row // rows.stride], brackets, role)
    if len(cells) <= MAX_LABELED_ROWS:
        for cell, indices in rows_by_cell.items():
            _label_cell(area, cell, ",".join(str(index + 1) for index in indices))


def _label_cell(area: PlotArea, cell: Cell, row_numbers: str) -> None:
    """Write `row_numbers` beside the marker at `cell`, on the first side where nothing else is drawn."""
    column, line = cell
    for text in (f"row{'s' if ',' in row_numbers else ''} {row_numbers}", row_numbers):
        for x, y in (
            (column + 2, line),
            (column - 1 - len(text), line),
            (column, line - 1),
            (column, line + 1),
        ):
            is_inside = (
                area.left <= x <= area.left + area.width - len(text)
                and area.top <= y < area.top + area.height
            )
            if is_inside and area.is_free(x, y, len(text)):
                area.write_text(x, y, text, "dim")
                return


def _format_legend(state: RenderState, width: int) -> Text:
    """Return the markers of the classes and of a misclassified row in `state`, as far as they fit `width`."""
    problem = state.snapshot.problem
    class_count = len(problem.class_names)
    markers = choose_class_markers(problem.class_names, ascii_only=state.theme.ascii)
    error_entry = Text.assemble(
        (ERROR_MARKERS if class_count == 2 else " ", "wrong"), (" misclassified", "dim")
    )
    if class_count > 2 and tuple(markers) == problem.class_names:
        return error_entry
    for name_width, extra_entries in ((16, [error_entry]), (16, []), (6, []), (3, [])):
        entries = [
            Text.assemble(
                (markers[label], get_class_role(label, class_count)),
                (
                    f" {truncate_name(format_class_label(problem, label), name_width, problem.class_names)}",
                    "dim",
                ),
            )
            for label in range(class_count)
        ]
        legend = Text("  ").join([*entries, *extra_entries])
        if measure_line(legend) <= width:
            return legend
    return error_entry
