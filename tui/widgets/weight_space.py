"""The weight space view: the weights as a point, each row as a half-plane, and their feasible region."""

from itertools import pairwise

from rich.cells import cell_len
from rich.text import Text

from perceptron.formatting.parameter_labels import format_parameter_label
from perceptron.geometry.decision_surface import AffineFunction
from perceptron.geometry.viewport import Point
from perceptron.geometry.weight_space import (
    MAX_LABELED_CONSTRAINTS,
    UNSUPPORTED_REASON,
    SolvedSlice,
    WeightSpaceGeometry,
    solve_slice,
)
from perceptron.number_format import format_compact
from perceptron.training.snapshot import RunSnapshot
from tui.plot import canvas
from tui.plot.axes import Cell, PlotArea
from tui.rendering.cell_buffer import CellBuffer
from tui.state.render_state import RenderState
from tui.widgets.base import ViewPane

TITLE = "Weight space"
LABEL_POSITIONS = (
    0.1,
    0.9,
    0.2,
    0.8,
    0.3,
    0.7,
    0.4,
    0.6,
)  # along a constraint's line, in order of preference


class WeightSpaceView(ViewPane):
    """Two of a single neuron's parameters, with the others fixed at their current values."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._solved_slice: SolvedSlice | None = None

    def update_layout(self, state: RenderState, width: int, height: int) -> None:
        self._solved_slice = solve_slice(state.snapshot, state.view_state.viewport, self._solved_slice)

    def draw_content(self, buffer: CellBuffer, state: RenderState) -> None:
        if not self._solved_slice:
            self.draw_placeholder(state, TITLE, UNSUPPORTED_REASON)
            return
        snapshot, region = state.snapshot, self._solved_slice.region
        geometry = WeightSpaceGeometry(snapshot, self._solved_slice)
        area, visible_vertices = PlotArea(buffer, geometry.x_range, geometry.y_range), geometry.clip_region()
        if area.is_usable:
            area.draw_axes()
            if visible_vertices:
                _shade_polygon(area, visible_vertices)
            _draw_constraints(area, state, geometry)
            if geometry.previous_point:
                area.draw_marker(geometry.previous_point, "◇", "dim")
            area.draw_marker(geometry.current_point, "◆", "accent")
            _label_axes(area, snapshot, self._solved_slice.parameter_indices)
        legend = Text.assemble(("◆", "accent"), (" weights · " if buffer.width > 38 else " now · ", "dim"))
        if region.vertices:
            legend.append("solution region shaded" if visible_vertices else "region is off the plot", "proof")
        else:
            legend.append("region is empty here", "bad")
        self.draw_border(state, TITLE, legend, Text("arrow: correct side", "dim"))


def _shade_polygon(area: PlotArea, vertices: list[Point]) -> None:
    """Shade the convex polygon `vertices`. However thin, it gets a cell on each line that it crosses."""
    points = area.normalize_points(vertices)
    bottom, top = min(v for _, v in points), max(v for _, v in points)
    first_level, last_level = canvas.compute_cell_indices((bottom, top), area.height).tolist()
    for level in range(first_level, last_level + 1):
        v = min(top, max(bottom, (level + 0.5) / area.height))
        crossings = [
            u0 if v0 == v1 else u0 + (u1 - u0) * (v - v0) / (v1 - v0)
            for (u0, v0), (u1, v1) in pairwise([*points, points[0]])
            if min(v0, v1) <= v <= max(v0, v1)
        ]
        start = max(0, min(area.width - 1, round(min(crossings) * area.width)))
        stop = max(start + 1, round(max(crossings) * area.width))
        area.shade_cells(area.height - 1 - level, start, stop, "region")


def _draw_constraints(area: PlotArea, state: RenderState, geometry: WeightSpaceGeometry) -> None:
    """Draw the constraints of `geometry` and the current row's. Label each with its row and feasible side."""
    current_row = state.current_row
    functions = geometry.normalize_constraints(current_row)
    segments = {row: function.clip_zero_line() for row, function in functions.items()}
    area.draw_polylines([segment for row, segment in segments.items() if row != current_row], "faint")
    if current_row is not None:
        area.draw_polylines([segments[current_row]], "accent")
    occupied_cells: set[Cell] = set()
    for row in sorted(segments, key=lambda row: row != current_row)[:MAX_LABELED_CONSTRAINTS]:
        if segments[row]:
            is_error = state.snapshot.is_misclassified(row) and not state.view_state.is_quiz_active
            label = f"{row + 1}{_choose_gradient_arrow(functions[row])}"
            _label_segment(area, segments[row], label, "bad" if is_error else "text", occupied_cells)


def _choose_gradient_arrow(function: AffineFunction) -> str:
    """Return the horizontal or vertical arrow along which `function` increases fastest."""
    if abs(function.a) > abs(function.b):
        return "→" if function.a > 0 else "←"
    return "↑" if function.b > 0 else "↓"


def _label_segment(
    area: PlotArea, segment: canvas.Polyline, text: str, role: str, occupied_cells: set[Cell]
) -> None:
    """Write `text` at the first position on `segment` that avoids `occupied_cells`, and add its cells."""
    (u0, v0), (u1, v1) = segment
    for fraction in LABEL_POSITIONS:
        u, v = u0 + fraction * (u1 - u0), v0 + fraction * (v1 - v0)
        column, line = area.locate_cell(area.x_range.interpolate_value(u), area.y_range.interpolate_value(v))
        column = max(area.left, min(column, area.left + area.width - len(text)))
        if occupied_cells.isdisjoint((x, line) for x in range(column - 1, column + len(text) + 1)):
            occupied_cells.update((x, line) for x in range(column, column + len(text)))
            area.draw_label(column, line, text, role)
            return


def _label_axes(area: PlotArea, snapshot: RunSnapshot, indices: tuple[int, int]) -> None:
    """Label the axes with the parameters at `indices`, and add the longest fitting note on the fixed ones."""
    problem, top_width = snapshot.problem, area.buffer.width - 6
    bias_index, bias = problem.inputs.column_count, format_compact(snapshot.model.values[-1], 7)

    x_label, y_label = (
        format_parameter_label(problem, indices[0], area.width // 2),
        format_parameter_label(problem, indices[1], top_width // 2),
    )
    if indices[1] == bias_index:
        notes = [f"the bias stays at {bias}", f"stays at {bias}"] if problem.fixed_bias_indices else []
    elif problem.inputs.column_count > 2:
        notes = [f"at bias {bias}, others as now", "others as now"]
    else:
        notes = [f"at bias {bias}", "bias as now"]
    area.label_axes(
        x_label, y_label, next((note for note in notes if cell_len(y_label + note) <= top_width), "")
    )
