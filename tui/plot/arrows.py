"""Plots with equal scales on both axes, which preserve angles, and arrows on them."""

from math import atan2, floor, hypot, pi

from perceptron.geometry.viewport import UNIT_INTERVAL, Interval, Point
from tui.plot import canvas
from tui.plot.axes import NON_BLANK_PATTERN, Cell, PlotArea
from tui.rendering.cell_buffer import CellBuffer

CELL_ASPECT_RATIO = 2  # a cell is about twice as tall as it is wide
LABEL_MARGIN = 4  # columns reserved for y tick labels that are longer than estimated
# Each is in counterclockwise order from the positive x direction.
ARROWHEADS, ASCII_ARROWHEADS, ASCII_SHAFTS = "▶◥▲◤◀◣▼◢", ">^<v", "-/|\\"


def create_equal_aspect_area(buffer: CellBuffer, x_range: Interval, y_range: Interval) -> PlotArea:
    """Return an area of `buffer` that contains `x_range` and `y_range` with the same scale on both axes."""
    estimate = PlotArea(buffer, UNIT_INTERVAL, Interval(0, 10))
    line_count = max(1, estimate.height)
    # One spare line and column leave room for centering the origin in its cell.
    column_size = max(
        x_range.size / max(1, estimate.width - LABEL_MARGIN),
        y_range.size / (CELL_ASPECT_RATIO * max(1, line_count - 1)),
    )
    y_range = _align_to_cells(y_range, CELL_ASPECT_RATIO * column_size, line_count)
    width = PlotArea(buffer, UNIT_INTERVAL, y_range).width  # depends on the y tick labels
    return PlotArea(buffer, _align_to_cells(x_range, column_size, max(1, width)), y_range)


def _align_to_cells(interval: Interval, cell_size: float, cell_count: int) -> Interval:
    """Return `cell_count` cells of `cell_size` around `interval`, with 0 at the center of a cell."""
    low = (floor(interval.center / cell_size - cell_count / 2) + 0.5) * cell_size
    return Interval(low, low + cell_count * cell_size)


def draw_shaft(area: PlotArea, start: Point, end: Point, role: str) -> None:
    """Draw a line in `role` from `start` to `end`, which must both be within `area`."""
    layer = canvas.render_polylines(area.width, area.height, (area.normalize_points((start, end)),))
    if not area.buffer.theme.ascii:
        area.draw_layer(layer, role)
        return
    character = ASCII_SHAFTS[_quantize_direction(start, end, 8) % 4]
    for line, text in enumerate(layer, area.top):
        for match in NON_BLANK_PATTERN.finditer(text):
            area.draw_label(area.left + match.start(), line, character, role)


def draw_arrowhead(area: PlotArea, start: Point, end: Point, role: str, occupied_cells: set[Cell]) -> None:
    """Draw an arrowhead at `end`, or slightly towards `start` to avoid `occupied_cells`, and add its cell."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    length_in_columns = hypot(dx, dy) / area.x_range.size * area.width
    arrowheads = ASCII_ARROWHEADS if area.buffer.theme.ascii else ARROWHEADS
    for half_columns in range(9):
        if half_columns / 2 >= length_in_columns:
            return
        fraction = half_columns / 2 / length_in_columns
        cell = area.locate_cell(end[0] - fraction * dx, end[1] - fraction * dy)
        if cell not in occupied_cells:
            area.buffer.put_character(
                *cell, arrowheads[_quantize_direction(start, end, len(arrowheads))], role
            )
            occupied_cells.add(cell)
            return


def _quantize_direction(start: Point, end: Point, direction_count: int) -> int:
    """Return which of `direction_count` equally spaced directions best matches `start` → `end`."""
    angle = atan2(end[1] - start[1], end[0] - start[0])
    return round(angle / (2 * pi) * direction_count) % direction_count
