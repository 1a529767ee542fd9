"""The regions and the points of the boundary plot, in the cells of a plot area."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from perceptron.data.matrix import Array
from perceptron.formatting.class_labels import choose_class_markers
from perceptron.formatting.palette import get_class_role, get_region_background
from perceptron.geometry.boundary import BoundaryGeometry, PlotPoints
from perceptron.geometry.decision_surface import UNIFORM_SHADES
from tui.plot.axes import MIXED_MARKER, PlotArea

ERROR_MARKERS, TEST_MARKERS = "⊗✖", "◦•"  # for class 0 and class 1
TEST_ERROR_MARKER = "×"


class Marker(NamedTuple):
    character: str
    role: str


class ScatterPlot:
    """Draws `geometry` into `area`. With `hide_errors`, misclassified points look like the others."""

    def __init__(self, area: PlotArea, geometry: BoundaryGeometry, *, hide_errors: bool = False) -> None:
        self._area, self._geometry, self._hide_errors = area, geometry, hide_errors
        self.markers = choose_class_markers(geometry.problem.class_names, ascii_only=area.buffer.theme.ascii)
        self.cell_predictions, self._shades = geometry.surface.sample_shades(area.width, area.height)
        crowding_limit = area.width * area.height // 4
        # A few points are drawn over the boundary; among many, the boundary goes on top.
        self.is_crowded = len(geometry.points.labels) > crowding_limit
        # Reverse video makes a few errors stand out; on hundreds it would hide everything else.
        self.has_few_errors = geometry.points.predictions.is_misclassified.sum() <= crowding_limit
        self._reshaded_cells: set[int] = set()  # line × width + column, where the region's shade is gone

    def shade_regions(self) -> None:
        """Give each cell the background of the region that it is in."""
        shades, width = self._shades, self._area.width
        is_run_start = np.ones(shades.shape, bool)
        is_run_start[:, 1:] = shades[:, 1:] != shades[:, :-1]
        starts = np.flatnonzero(is_run_start)
        runs = pairwise([*starts.tolist(), shades.size])
        for (start, stop), shade in zip(runs, shades.ravel()[starts].tolist(), strict=True):
            line, column = divmod(start, width)
            self._shade_cells(line, column, column + stop - start, shade)

    def get_marker(self, label: int, *, is_misclassified: bool = False, is_test: bool = False) -> Marker:
        """Return the marker for a training or test point whose true class is `label`."""
        class_count = self._geometry.class_count
        class_role = get_class_role(label, class_count)
        if is_test and is_misclassified:
            return Marker(TEST_ERROR_MARKER, "bad")
        if is_test:
            return Marker(TEST_MARKERS[label if class_count == 2 else 1], class_role)
        if is_misclassified and class_count == 2:
            return Marker(ERROR_MARKERS[label], "wrong" if self.has_few_errors else "bad")
        return Marker(self.markers[label], "wrong" if is_misclassified else class_role)

    def locate_cells(self, points: PlotPoints) -> tuple[Array, Array]:
        """Return the columns and the lines of `points`, from the top left of the area.

        On a score axis, a point is moved by one column if it would not be on its predicted side.
        """
        area, geometry = self._area, self._geometry
        columns, lines = area.locate_offsets(points.xs, points.ys)
        predictions, threshold = points.predictions, geometry.problem.decision_rule.score_threshold
        is_threshold_visible = area.x_range.low < threshold < area.x_range.high
        if geometry.uses_class_strips:
            columns += np.sign(predictions.labels - self.cell_predictions[0, columns])
        elif geometry.viewport.plots_score and is_threshold_visible and geometry.has_weights:
            boundary_column = area.locate_cell(threshold, 0)[0] - area.left
            is_displaced = (columns == boundary_column) & ~predictions.is_tied
            columns += np.where(is_displaced, np.where(predictions.labels, 1, -1), 0)
        return columns.clip(0, area.width - 1), lines

    def draw_points(self, points: PlotPoints, *, is_test: bool = False, errors_only: bool = False) -> None:
        """Draw one of `points` in each cell that has any: a misclassified one if possible."""
        area = self._area
        is_visible = self._geometry.compute_visibility(points)
        columns, lines = self.locate_cells(points)
        cells = (lines * area.width + columns)[is_visible]
        labels, predictions = points.labels[is_visible], points.predictions.labels[is_visible]
        is_error = points.predictions.is_misclassified[is_visible] & (not self._hide_errors)

        point_by_cell = np.full(area.width * area.height, -1)
        point_by_cell[cells] = np.arange(len(cells))
        point_by_cell[cells[is_error]] = np.flatnonzero(is_error)
        is_cell_mixed = np.zeros(len(point_by_cell), bool)
        if self._geometry.class_count == 2 and not is_test:
            is_cell_mixed[cells[labels != labels[point_by_cell[cells]]]] = True
        drawn = point_by_cell[point_by_cell >= 0]
        if errors_only:
            drawn = drawn[is_error[drawn]]

        kinds = list(zip(labels[drawn].tolist(), is_error[drawn].tolist(), strict=True))
        markers = {
            (label, is_misclassified): self.get_marker(
                label, is_misclassified=is_misclassified, is_test=is_test
            )
            for label, is_misclassified in set(kinds)
        }
        mixed_flags = is_cell_mixed[cells[drawn]].tolist()
        region_labels = self.cell_predictions.ravel()[cells[drawn]].tolist()
        for cell, kind, prediction, region_label, is_mixed in zip(
            cells[drawn].tolist(), kinds, predictions[drawn].tolist(), region_labels, mixed_flags, strict=True
        ):
            line, column = divmod(cell, area.width)
            x, y = area.left + column, area.top + line
            _, is_misclassified = kind
            if is_mixed and not is_misclassified:
                area.buffer.write_text(x, y, MIXED_MARKER)
                self._reshaded_cells.add(cell)
                continue
            # A point's background is that of its own prediction, even if most of its cell has another.
            if prediction != region_label:
                self._reshaded_cells.add(cell)
                self._shade_cells(line, column, column + 1, self._get_prediction_shade(prediction))
            elif cell in self._reshaded_cells:
                self._shade_cells(line, column, column + 1, int(self._shades[line, column]))
            area.buffer.put_character(x, y, *markers[kind])

    def _get_prediction_shade(self, prediction: int) -> int:
        """Return the shade that the class `prediction` has next to the boundary."""
        if self._geometry.class_count > 2:
            return prediction
        if self._geometry.problem.learner.predicts_probabilities:
            return 2 + prediction
        return UNIFORM_SHADES[prediction]

    def _shade_cells(self, line: int, start: int, stop: int, shade: int) -> None:
        """Give the background for `shade` to columns `start` to `stop` of `line`."""
        self._area.shade_cells(line, start, stop, get_region_background(shade, self._geometry.class_count))
