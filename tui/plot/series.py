"""Several series in one plot, none of which hides another."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from perceptron.geometry.viewport import Point
from tui.plot import canvas
from tui.plot.axes import NON_BLANK_PATTERN, Cell, PlotArea
from tui.plot.scatter import Marker


class Series(NamedTuple):
    points: Sequence[Point]  # in data coordinates
    marker: Marker  # at the last point; its role is also the line's
    is_dashed: bool = False  # where it is alone; shared cells alternate anyway
    later_points: Sequence[Point] = ()  # drawn as dots, without a line


def draw_series(area: PlotArea, series_list: Sequence[Series]) -> None:
    """Draw each of `series_list` as a line that ends in its marker.

    Series that share cells take turns to color them. Of markers that share a cell, the earliest keeps it.
    """
    series_list = [series for series in series_list if series.points]
    for series in series_list:
        if series.later_points:
            dots = canvas.render_points(area.width, area.height, area.normalize_points(series.later_points))
            area.draw_layer(dots, series.marker.role)
    polylines = [area.normalize_points(series.points) for series in series_list]
    layers = [canvas.render_polylines(area.width, area.height, (polyline,)) for polyline in polylines]
    if len(series_list) == 1:
        area.draw_layer(layers[0], series_list[0].marker.role, dashed=series_list[0].is_dashed)
    elif series_list:
        combined_layer = None
        if area.buffer.theme.supports_hues:
            # With the dots of all series in a shared cell, no line has a gap.
            combined_layer = canvas.render_polylines(area.width, area.height, tuple(polylines))
        _draw_interleaved(area, series_list, layers, combined_layer)
    _draw_end_markers(area, series_list)


def _draw_interleaved(
    area: PlotArea, series_list: Sequence[Series], layers: list[list[str]], combined_layer: list[str] | None
) -> None:
    """Draw the `layers` of `series_list` by turns, with the characters of `combined_layer` if it is set."""
    indices_by_cell: defaultdict[Cell, list[int]] = defaultdict(list)
    for index, layer in enumerate(layers):
        for line, text in enumerate(layer):
            for match in NON_BLANK_PATTERN.finditer(text):
                indices_by_cell[match.start(), line].append(index)
    visible_layers = [[[" "] * area.width for _ in range(area.height)] for _ in layers]
    turn_counts: Counter[tuple[int, ...]] = Counter()
    for (column, line), indices in sorted(indices_by_cell.items()):
        index = indices[turn_counts[tuple(indices)] % len(indices)]
        turn_counts[tuple(indices)] += 1
        is_gap = series_list[index].is_dashed and len(indices) == 1 and turn_counts[tuple(indices)] % 2
        if not is_gap:
            visible_layers[index][line][column] = (combined_layer or layers[index])[line][column]
    for series, cells in zip(series_list, visible_layers, strict=True):
        area.draw_layer(["".join(line) for line in cells], series.marker.role)


def _draw_end_markers(area: PlotArea, series_list: Sequence[Series]) -> None:
    """Draw the marker of each of `series_list` at its last point, or beside it if that cell is taken."""
    occupied_cells: set[Cell] = set()
    for series in series_list:
        column, line = area.locate_cell(*(series.later_points or series.points)[-1])
        candidates = [*range(column, area.left + area.width), *range(column - 1, area.left - 1, -1)]
        column = next((x for x in candidates if (x, line) not in occupied_cells), column)
        occupied_cells.add((column, line))
        area.buffer.put_character(column, line, *series.marker)
