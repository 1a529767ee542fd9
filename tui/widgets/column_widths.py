"""Choosing which feature columns of a table fit the available width, and how wide each is."""

import re

from rich.cells import cell_len

from perceptron.number_format import format_compact
from perceptron.text_width import truncate_name
from perceptron.training.problem import TrainingProblem

MAX_EXACT_WIDTH, MAX_FLOAT_WIDTH = 9, 6
MAX_CACHED_CELLS = 20_000
WIDTH_SAMPLE_ROWS = 60
MAX_HEADING_LINE_WIDTH = 8  # a longer name is wrapped onto two lines, where the pane is tall enough
WORD_BOUNDARY_PATTERN = re.compile(r"(?<=[ _.=-])|(?<=[a-z])(?=[A-Z])")


class FeatureColumns:
    """Caches the column widths and the formatted cells of the inputs of `problem`."""

    def __init__(self, problem: TrainingProblem) -> None:
        self.problem = problem
        self.has_long_names = any(
            cell_len(name) > MAX_HEADING_LINE_WIDTH and len(_wrap_name(name)) > 1
            for name in problem.input_names
        )
        self._max_width = MAX_EXACT_WIDTH
        self._widths: dict[int, int] = {}
        self._cells: dict[tuple[int, int], str] = {}

    def fit_columns(
        self, first_column: int, available_width: int, *, wraps_headings: bool = False
    ) -> list[tuple[int, int]]:
        """Return the index and width of the columns that fit `available_width`, in order.

        Columns are taken from `first_column` onwards, and then backwards. Spare cells go to the headings,
        which have two lines if `wraps_headings`.
        """
        names, column_count = self.problem.input_names, self.problem.inputs.column_count
        # Showing two features at once takes priority over their last digits.
        width_limit = MAX_EXACT_WIDTH if self.problem.is_exact else MAX_FLOAT_WIDTH
        max_width = max(5, min(width_limit, available_width // min(2, column_count) - 1))
        if max_width != self._max_width or len(self._cells) > MAX_CACHED_CELLS:
            self._max_width, self._widths, self._cells = max_width, {}, {}

        def measure_heading(column: int) -> int:
            return max(map(cell_len, _wrap_name(names[column]) if wraps_headings else [names[column]]))

        widths: dict[int, int] = {}
        spare_width, min_heading_width = available_width, 5 if column_count > 2 else 4
        if wraps_headings:
            min_heading_width = max(min_heading_width, min(MAX_HEADING_LINE_WIDTH, available_width // 2 - 1))
        following_columns = range(min(first_column, column_count - 1), column_count)
        for column in (*following_columns, *reversed(range(first_column))):
            width = max(self.measure_column(column), min(measure_heading(column), min_heading_width))
            if width + 1 > spare_width:
                break
            widths[column] = width
            spare_width -= width + 1
        while spare_width > 0:
            truncated = [column for column, width in widths.items() if width < measure_heading(column)]
            if not truncated:
                break
            widths[min(truncated, key=widths.__getitem__)] += 1
            spare_width -= 1
        return [
            (column, width + min(6, spare_width // len(widths))) for column, width in sorted(widths.items())
        ]

    def format_heading(self, column: int, width: int, max_lines: int) -> list[str]:
        """Return the name of `column` in at most `max_lines` lines of `width` cells."""
        names = self.problem.input_names
        name = names[column]
        if (
            cell_len(name) > width
            and max_lines > 1
            and max(map(cell_len, lines := _wrap_name(name))) <= width
        ):
            return lines
        return [truncate_name(name, width, names)]

    def measure_column(self, column: int) -> int:
        """Return the width that the numbers in `column` need, from its extremes and a sample of its rows."""
        if column not in self._widths:
            inputs = self.problem.inputs
            sample = inputs.array[:: len(inputs) // WIDTH_SAMPLE_ROWS + 1, column]
            values = map(inputs.unscale_cell, {*sample, *inputs.column_min_max[column]})
            self._widths[column] = max(len(format_compact(value, self._max_width)) for value in values)
        return self._widths[column]

    def format_cell(self, row: int, column: int) -> str:
        """Return the input at (`row`, `column`), formatted for the width of its column."""
        if (row, column) not in self._cells:
            value = self.problem.inputs.get_value(row, column)
            self._cells[row, column] = format_compact(value, self.measure_column(column))
        return self._cells[row, column]


def _wrap_name(name: str) -> list[str]:
    """Return `name` as the two narrowest lines that break it between words, or as one if it is one word."""
    offsets = [match.start() for match in WORD_BOUNDARY_PATTERN.finditer(name) if match.start() < len(name)]
    candidates = [[name[:offset].rstrip(" _"), name[offset:]] for offset in offsets]
    return min(candidates, key=lambda lines: max(map(cell_len, lines)), default=[name])
