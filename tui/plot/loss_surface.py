"""The loss surface in terminal cells."""

from __future__ import annotations

from bisect import bisect_right
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from perceptron.data.matrix import Array
from perceptron.formatting.loss_surface import get_loss_name, list_band_labels, list_band_shades
from perceptron.formatting.parameter_labels import format_parameter_label
from perceptron.formatting.weight_space import list_held_notes
from perceptron.geometry.loss_surface import (
    LossSurface,
    SurfaceFrame,
    can_draw_surface,
    choose_weight_offsets,
)
from perceptron.geometry.viewport import Viewport
from perceptron.number_format import format_compact
from perceptron.training.snapshot import RunSnapshot
from tui.plot.axes import PlotArea
from tui.rendering.cell_buffer import CellBuffer

MAX_SAMPLED_ROWS = 600
BRIGHT_SEGMENT_COUNT = 100  # the older part of a path is dim, so that the latest moves can be followed
SMOOTH_GRID_SIZE = 25  # a smooth loss is sampled this often along each axis, and interpolated between
# Without tints, denser characters stand for a higher loss.
PATTERNS_BY_SHADE = dict(zip((f"loss{shade}" for shade in range(7)), " .:-=+%", strict=True))
EDGE_ARROWS = "↙↓↘← →↖↑↗"  # by the side of the plot, from the bottom left


class SurfaceLayout(NamedTuple):
    """The loss surface at one step, sampled for one size of pane."""

    surface: LossSurface
    frame: SurfaceFrame
    bands: Array  # the index of the band in the upper and the lower half of each cell, from the top left


class SurfacePlot:
    """Draws into `buffer` the `layout` that was computed for its size and for `snapshot`."""

    def __init__(self, buffer: CellBuffer, snapshot: RunSnapshot, layout: SurfaceLayout) -> None:
        self.snapshot = snapshot
        self.surface, self.frame, self.bands = layout
        self.area = PlotArea(buffer, self.frame.x_range, self.frame.y_range)
        self._current_marker = "@" if buffer.theme.ascii else "◆"  # its usual ASCII form is the path's

    def draw_plot(self) -> None:
        """Draw the axes, the bands and the path, if the area is large enough."""
        if self.area.is_usable:
            self.area.draw_axes()
            self._draw_bands()
            self._draw_path()
            self._label_axes()

    def format_current_loss(self) -> Text | None:
        """Return the current weights' marker with their training loss or "diverged"; None until known."""
        if not self.snapshot.has_evaluations:
            return None
        if self.snapshot.outcome == "diverged":
            return Text("diverged", "bad")
        loss, name = self.snapshot.current_evaluation.loss, get_loss_name(self.surface)
        if self.surface.counts_errors:
            text = f"{loss:,} {name}"
        else:
            value = format_compact(loss, 7)
            text = f"{name} {value}" if len(name + value) + 22 <= self.area.buffer.width else f"loss {value}"
        marker = (
            self._current_marker if self.frame.contains_point(self.frame.path[-1]) else self._get_edge_arrow()
        )
        return Text.assemble((marker, "accent"), (f" {text}", "dim"))

    def format_legend(self, width: int) -> Text:
        """Return the shades with as many of their labels as fit in `width`, and the size of any sample."""
        sample_size, labels = self.surface.loss_slice.row_count, list_band_labels(self.surface)
        suffixes = ["  ○ start", ""]
        if sample_size < len(self.surface.problem.dataset):
            suffixes = [f" estimated from {sample_size} rows", f" {sample_size}-row sample"]
        label_sets = (
            [f" {label} " for label in labels],
            [f" {label}" for label in labels],
            [f" {labels[0]}", *["  "] * (len(labels) - 2), f"{labels[-1]} "],
            [labels[0], *[" "] * (len(labels) - 2), labels[-1]],
        )
        candidates = [
            Text.assemble(self._format_scale(label_set), (suffix, "dim"))
            for label_set in label_sets
            for suffix in suffixes
        ]
        return next((text for text in candidates if text.cell_len <= width), candidates[-1])

    def _format_scale(self, labels: list[str]) -> Text:
        """Return each band's entry in `labels` on its shade or, without tints, after its pattern."""
        entries = zip(labels, list_band_shades(self.surface.levels), strict=True)
        if self.area.buffer.theme.supports_tints:
            return Text.assemble(*((label, f"text/{shade}") for label, shade in entries))
        texts = (f"{PATTERNS_BY_SHADE[shade] * 2}{label.strip()}" for label, shade in entries)
        return Text(" ".join(texts).strip(), "dim")

    def _draw_bands(self) -> None:
        """Fill the area with the shade of each half cell or, without half blocks, of each cell."""
        area, buffer, shades = self.area, self.area.buffer, list_band_shades(self.surface.levels)
        columns = slice(area.left, area.left + area.width)
        for y, (upper_bands, lower_bands) in enumerate(
            self.bands.reshape(-1, 2, area.width).tolist(), area.top
        ):
            if not buffer.theme.supports_tints:
                patterns = "".join(PATTERNS_BY_SHADE[shades[band]] for band in lower_bands)
                buffer.write_text(area.left, y, patterns, "faint")
                continue
            pairs = list(
                zip(upper_bands if buffer.theme.supports_hues else lower_bands, lower_bands, strict=True)
            )
            buffer.characters[y][columns] = [" " if upper == lower else "▀" for upper, lower in pairs]
            buffer.styles[y][columns] = [f"{shades[upper]}/{shades[lower]}" for upper, lower in pairs]

    def _draw_path(self) -> None:
        """Draw the path, its start, and the current weights or an arrow where the path last left the area."""
        area, frame, segments = self.area, self.frame, self.frame.clip_path()
        area.draw_polylines(segments[:-BRIGHT_SEGMENT_COUNT], "dim")
        area.draw_polylines(segments[-BRIGHT_SEGMENT_COUNT:], "line")
        area.draw_marker(frame.path[0], "○", "line")
        if frame.contains_point(frame.path[-1]):
            area.draw_marker(frame.path[-1], self._current_marker, "accent")
            if area.buffer.theme.supports_tints and self.snapshot.has_evaluations:
                # The cell may span several bands, so it gets that of the point itself.
                band = bisect_right(self.surface.levels, self.snapshot.current_evaluation.loss)
                x, y = area.locate_cell(*frame.path[-1])
                area.buffer.styles[y][x] = f"accent/{list_band_shades(self.surface.levels)[band]}"
        else:
            u, v = self.frame.locate_edge_position()
            point = frame.x_range.interpolate_value(u), frame.y_range.interpolate_value(v)
            area.draw_marker(point, self._get_edge_arrow(), "accent")

    def _get_edge_arrow(self) -> str:
        """Return the arrow that points from the plot towards the current weights, which are outside it."""
        column, line = (min(2, int(3 * fraction)) for fraction in self.frame.locate_edge_position())
        return EDGE_ARROWS[3 * line + column]

    def _label_axes(self) -> None:
        """Name the two weights, and add the longest fitting note on those that are held."""
        problem, indices, top_width = (
            self.surface.problem,
            self.surface.parameter_indices,
            self.area.buffer.width - 6,
        )
        x_label = format_parameter_label(problem, indices[0], self.area.width // 2)
        y_label = format_parameter_label(problem, indices[1], max(top_width // 2, top_width - 20))
        notes = list_held_notes(problem, self.frame.held.model, indices)
        fitting_notes = [note for note in notes if cell_len(y_label + note) <= top_width] or notes[-1:]
        self.area.label_axes(x_label, y_label, fitting_notes[0] if notes else "")


def compute_surface_layout(
    buffer: CellBuffer, snapshot: RunSnapshot, viewport: Viewport, previous_layout: SurfaceLayout | None
) -> SurfaceLayout | None:
    """Return the layout of `snapshot` for `buffer`, or None if its numbers are too large.

    The axes are the weights of the features in `viewport`. The replay of `previous_layout` is reused.
    """
    if not can_draw_surface(snapshot):
        return None
    problem, surface = snapshot.problem, previous_layout.surface if previous_layout else None
    if (
        not surface
        or surface.problem is not problem
        or surface.offsets != choose_weight_offsets(problem, viewport)
    ):
        surface = LossSurface(problem, viewport, MAX_SAMPLED_ROWS)
    frame = surface.compute_frame(snapshot)
    area = PlotArea(buffer, frame.x_range, frame.y_range)
    bands: Array = np.empty(0)
    if area.is_usable:
        bands = np.digitize(_sample_half_cells(surface, frame, area), surface.levels)
    return SurfaceLayout(surface, frame, bands)


def _sample_half_cells(surface: LossSurface, frame: SurfaceFrame, area: PlotArea) -> Array:
    """Return the loss at the center of each half cell of `area`, from the top left."""
    us = (np.arange(area.width) + 0.5) / area.width
    vs = 1 - (np.arange(2 * area.height) + 0.5) / (2 * area.height)
    if surface.counts_errors:
        return surface.sample_losses(frame, us, vs)
    fractions = np.linspace(0, 1, SMOOTH_GRID_SIZE)
    coarse_losses = surface.sample_losses(frame, fractions, fractions)
    wide_losses = np.array([np.interp(us, fractions, line) for line in coarse_losses])
    return np.array([np.interp(vs, fractions, column) for column in wide_losses.T]).T
