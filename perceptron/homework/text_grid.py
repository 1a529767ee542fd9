"""A grid in plain text with the rows plotted on it, for drawing the boundary on a Markdown sheet."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from perceptron.io.export.worksheet_axes import WorksheetAxes
from perceptron.number_format import format_exact

CLASS_MARKERS = "OXABCDEF"
OVERLAP_MARKER = "*"
LINES_PER_TICK = 2
MIN_COLUMNS_PER_TICK = 6


def generate_text_grid(axes: WorksheetAxes) -> Iterator[str]:
    """Yield the lines of a grid with the ticks and points of `axes`."""
    columns_per_tick = max(MIN_COLUMNS_PER_TICK, *(len(format_exact(tick)) + 1 for tick in axes.x_ticks))
    width = (len(axes.x_ticks) - 1) * columns_per_tick + 1
    height = (len(axes.y_ticks) - 1) * LINES_PER_TICK + 1
    origin_column = _to_cell_index(Fraction(0), axes.x_ticks, columns_per_tick)
    origin_line = _to_cell_index(Fraction(0), axes.y_ticks, LINES_PER_TICK)

    def get_grid_character(column: int, line: int) -> str:
        if column % columns_per_tick == 0 and line % LINES_PER_TICK == 0:
            return "┼" if column == origin_column or line == origin_line else "·"
        return "│" if column == origin_column else "─" if line == origin_line else " "

    cells = [[get_grid_character(column, line) for column in range(width)] for line in range(height)]
    for x, y, label in axes.points:
        line_cells = cells[_to_cell_index(y, axes.y_ticks, LINES_PER_TICK)]
        column = _to_cell_index(x, axes.x_ticks, columns_per_tick)
        marker = CLASS_MARKERS[label]
        has_other_class = (
            line_cells[column] in OVERLAP_MARKER + CLASS_MARKERS and line_cells[column] != marker
        )
        line_cells[column] = OVERLAP_MARKER if has_other_class else marker

    margin = max(len(format_exact(tick)) for tick in axes.y_ticks) + 2
    for line in reversed(range(height)):
        tick_label = "" if line % LINES_PER_TICK else format_exact(axes.y_ticks[line // LINES_PER_TICK])
        yield f"{tick_label:>{margin}}  {''.join(cells[line])}".rstrip() + "\n"
    x_labels = "".join(f"{format_exact(tick):>{columns_per_tick}}" for tick in axes.x_ticks)
    yield "\n" + (" " * (margin + 3) + x_labels)[columns_per_tick:] + "\n"


def _to_cell_index(value: Fraction, ticks: Sequence[Fraction], cells_per_tick: int) -> int:
    return round((value - ticks[0]) / (ticks[1] - ticks[0]) * cells_per_tick)
