"""The decision boundary view: its layout, and the keyboard and mouse in it."""

from fractions import Fraction
from math import ceil, floor, inf

import numpy as np

from perceptron.formatting.boundary import format_title
from perceptron.geometry.boundary import BoundaryGeometry
from perceptron.geometry.viewport import Interval
from tui.plot.axes import PlotArea, TickMode
from tui.rendering.cell_buffer import CellBuffer
from tui.rendering.rich_text import highlight_keys
from tui.state.render_state import RenderState
from tui.widgets.base import RIGHT_BUTTON, ViewPane
from tui.widgets.boundary_plot import BoundaryPlot
from tui.widgets.messages import ActionRequested, CursorMoved, RowSelected, ViewportMoved

PAN_MARGIN = 0.25  # after a pan, the target is this fraction of the plot inside the edge
WHEEL_ZOOM_FACTOR = 1.25


class BoundaryView(ViewPane):
    """The regions of the classes, the boundary between them, and the rows as points."""

    accepts_arrow_keys = True

    @property
    def plot_area(self) -> PlotArea | None:
        """The area that is currently drawn, or None before the first draw."""
        return _create_area(self.buffer, self._render_state.build_chart()) if self._render_state else None

    def draw_content(self, buffer: CellBuffer, state: RenderState) -> None:
        geometry = state.build_chart()
        area = _create_area(buffer, geometry)
        legend, note = BoundaryPlot(area, geometry, state).draw_plot() if area.is_usable else (None, None)
        if geometry.viewport.zoom_ranges:
            note = highlight_keys("`F` fits", "dim")
        self.draw_border(state, format_title(geometry), legend, note)

    def move_cursor(self, state: RenderState, dx: int, dy: int) -> None:
        area, cursor = self.plot_area, state.view_state.cursor
        if area is None or not area.is_usable:
            return
        if state.view_state.viewport.plots_score:
            self._select_adjacent_row(state, dx, dy)
        elif cursor is None:
            self._place_cursor(area, area.x_range.center, area.y_range.center)
        else:
            x = float(cursor[0] + dx * area.x_range.choose_step_size(area.width))
            y = float(cursor[1] - dy * area.y_range.choose_step_size(area.height))
            # At the edge, an arrow key pans the plot, but a page key stops.
            is_page_key = abs(dy) > 1
            self._place_cursor(area, x, y, clamp=is_page_key)
            if not is_page_key:
                self._pan_to_point(state.build_chart(), x, y)

    def handle_wheel(self, state: RenderState, x: int, y: int, dy: int) -> None:
        area = self.plot_area
        if area and (point := area.locate_point(x, y)):
            self.post_message(ViewportMoved(state.build_chart().zoom_viewport(WHEEL_ZOOM_FACTOR**-dy, point)))

    def handle_click(self, state: RenderState, x: int, y: int, button: int, is_double_click: bool) -> None:
        area = self.plot_area
        if not (area and (point := area.locate_point(x, y))):
            return
        if state.view_state.viewport.plots_score:
            if (row := state.build_chart().find_nearest_row(*point)) is not None:
                self.post_message(RowSelected(row))
            return
        self._place_cursor(area, *point)
        if button == RIGHT_BUTTON:
            self.post_message(ActionRequested("drop_zero"))
        elif is_double_click:
            self.post_message(ActionRequested("drop_one"))

    def _place_cursor(self, area: PlotArea, x: float, y: float, *, clamp: bool = True) -> None:
        """Request the cursor at the round point nearest to (`x`, `y`), kept within `area` if `clamp`."""
        cursor_x = _snap_coordinate(x, area.x_range, area.width, clamp=clamp)
        self.post_message(CursorMoved(cursor_x, _snap_coordinate(y, area.y_range, area.height, clamp=clamp)))

    def _select_adjacent_row(self, state: RenderState, dx: int, dy: int) -> None:
        """Select the next row in the direction (`dx`, `dy`). A score axis has no cursor, since a score
        does not determine the features."""
        geometry, row = state.build_chart(), state.view_state.selected_row
        x_range, y_range = geometry.visible_viewport.x_range, geometry.visible_viewport.y_range
        if row is None:
            row = geometry.find_nearest_row(x_range.center, y_range.center, max_distance=inf) or 0
        else:
            origin, points = geometry.project_row(row), geometry.points
            rightward, downward = (
                (points.xs - origin.xs) / x_range.size,
                (origin.ys - points.ys) / y_range.size,
            )
            forward, lateral = (rightward * dx, downward) if dx else (downward * np.sign(dy), rightward)
            is_ahead = forward > 1e-9
            if is_ahead.any():
                costs = np.where(is_ahead, forward + 3 * abs(lateral), inf)
                row = int(costs.argmin()) * geometry.rows.stride
        self.post_message(RowSelected(row))
        point = geometry.project_row(row)
        self._pan_to_point(geometry, float(point.xs[0]), float(point.ys[0]))

    def _pan_to_point(self, geometry: BoundaryGeometry, x: float, y: float) -> None:
        """Request a pan that shows the point (`x`, `y`), if it is outside the visible part of `geometry`."""
        viewport = geometry.visible_viewport
        dx, dy = _compute_pan(x, viewport.x_range), _compute_pan(y, viewport.y_range)
        if dx or dy:
            self.post_message(ViewportMoved(geometry.pan_viewport(dx, dy)))


def _create_area(buffer: CellBuffer, geometry: BoundaryGeometry) -> PlotArea:
    """Return the plot area of `geometry` in `buffer`, with the kind of ticks that each axis needs."""
    viewport = geometry.visible_viewport
    x_ticks: TickMode
    y_ticks: TickMode
    if geometry.uses_class_strips:
        x_ticks, y_ticks = "none", "decimal"  # the strips are labeled with class names
    elif viewport.plots_score:
        x_ticks, y_ticks = "decimal", "none"  # the residual axis has no unit
    else:
        has_integer_features = geometry.problem.dataset.matrix.scale == 1
        x_ticks = "integer" if has_integer_features and not viewport.zoom_ranges else "decimal"
        y_ticks = "integer" if viewport.y_feature is None else x_ticks
    return PlotArea(buffer, viewport.x_range, viewport.y_range, x_ticks=x_ticks, y_ticks=y_ticks)


def _snap_coordinate(value: float, axis_range: Interval, cell_count: int, *, clamp: bool) -> Fraction:
    """Return `value` rounded to the step of an axis of `cell_count` cells; within `axis_range` if `clamp`."""
    step_size = axis_range.choose_step_size(cell_count)
    multiple = round(Fraction(value) / step_size)
    if clamp:
        lowest, highest = (
            ceil(Fraction(axis_range.low) / step_size),
            floor(Fraction(axis_range.high) / step_size),
        )
        multiple = max(lowest, min(highest, multiple))
    return multiple * step_size


def _compute_pan(value: float, axis_range: Interval) -> float:
    """Return the fraction of `axis_range` to pan by to show `value`, or 0 if it is already visible."""
    fraction = axis_range.normalize_value(value)
    if fraction > 1:
        return fraction - 1 + PAN_MARGIN
    return fraction - PAN_MARGIN if fraction < 0 else 0
