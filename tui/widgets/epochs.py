"""Small bar charts of progress per epoch: of the current run, or of it and the pinned runs."""

from math import ceil

from rich.text import Text

from perceptron.formatting.run_comparison import describe_run_differences
from perceptron.geometry.learning_curve import EpochSeries, compute_learning_curves, compute_progress_series
from perceptron.number_format import format_compact
from perceptron.text_width import align_left
from perceptron.training.snapshot import RunSnapshot
from tui.rendering.cell_buffer import CellBuffer
from tui.rendering.rich_text import highlight_keys
from tui.state.render_state import RenderState
from tui.widgets.base import Pane
from tui.widgets.curve import list_run_markers

BAR_CHARACTERS = " ▁▂▃▄▅▆▇█"  # indexed by height in eighths of a cell
ZERO_BAR = "∙"
ERROR_SYMBOL = "✗"


class EpochsPane(Pane):
    """A bar for each epoch's update count, or for its loss if the learner has a loss function."""

    def draw_content(self, buffer: CellBuffer, state: RenderState) -> None:
        snapshot, width = state.snapshot, buffer.width - 4
        loss = snapshot.problem.learner.loss
        series = compute_progress_series(snapshot)
        # The updates of an unfinished epoch are a bar that grows.
        running_counts = () if loss.function else snapshot.updates_per_epoch.in_progress
        values = [*_sample_series(series, width - len(running_counts)), *running_counts]
        full_scale = max(values, default=0) or 1
        if loss.function:
            title = f"{loss.name.capitalize()} by epoch"
            footnote = Text(f"last epoch: {format_compact(values[-1], 7) if values else 'none yet'}")
        else:
            full_scale = max(full_scale, min(4, len(snapshot.problem.dataset)))
            title, footnote = "Updates per epoch", Text(f"this epoch: {snapshot.epoch_updates:,}")
            total = f" · in all: {snapshot.updates:,}"
            if len(footnote) + len(total) <= width:
                footnote.append(total, "dim")
        _draw_bars(buffer, values, full_scale, is_last_unfinished=bool(running_counts))
        self.draw_border(state, title, footnote)


class ComparisonPane(Pane):
    """A line for each pinned run and the current one: its distinguishing settings, progress and status."""

    def draw_content(self, buffer: CellBuffer, state: RenderState) -> None:
        snapshots = (*state.pinned_snapshots, state.snapshot)
        markers, curves = list_run_markers(len(state.pinned_snapshots)), compute_learning_curves(snapshots)
        labels = describe_run_differences(snapshots)
        statuses = [_format_run_status(snapshot) for snapshot in snapshots]
        spare_width = buffer.width - 8 - max(map(len, statuses))
        label_width = min(max(map(len, labels)), max(4, spare_width - 5))
        sparkline_width = max(1, spare_width - label_width)
        # The sparklines are the learning curve's series, and share both of their scales.
        points = [point for series in curves.training_series for point in series]
        max_epoch = max((epoch for epoch, _ in points), default=1)
        low, high = min([0, *(value for _, value in points)]), max([0, *(value for _, value in points)])
        for index, (snapshot, series) in enumerate(zip(snapshots, curves.training_series, strict=True)):
            last_epoch = series[-1][0] if series else 0
            bar_count = ceil(last_epoch * min(sparkline_width, max_epoch) / max_epoch)
            values = _sample_series(series, min(sparkline_width, max(2, bar_count)))
            sparkline = "".join(_render_bar_cell(value - low, high - low or 1, 1, 0) for value in values)
            marker, style = markers[index]
            line = Text.assemble(
                (f"{marker} ", style),
                align_left(labels[index], label_width) + " ",
                (align_left(sparkline, sparkline_width) + " ", style),
                (statuses[index], "good" if snapshot.outcome == "converged" else "text"),
            )
            buffer.write_line(2, 1 + index, line, buffer.width - 3)
        footnote = highlight_keys("`U` unpins", "dim")
        if any(ERROR_SYMBOL in status for status in statuses):
            footnote.append(f" · {ERROR_SYMBOL} misclassified", "dim")
        title = f"Compare: {curves.y_label}"
        if len(title) + len("epochs") + 7 > buffer.width:
            title = "Compare"
        self.draw_border(state, title, footnote, Text("epochs", "dim"))


def _sample_series(series: EpochSeries, max_count: int) -> list[float]:
    """Return up to `max_count` evenly spaced values of `series`, which include the last."""
    count = min(max_count, len(series))
    last_index = len(series) - 1
    return [series[index * last_index // (count - 1) if count > 1 else -1][1] for index in range(count)]


def _draw_bars(
    buffer: CellBuffer, values: list[float], full_scale: float, *, is_last_unfinished: bool
) -> None:
    """Draw `values` as bars inside the border of `buffer`, where `full_scale` fills its height.

    If `is_last_unfinished`, a last value of 0 is not a result, and is left blank.
    """
    height = buffer.height - 2
    pitch = max(1, min(3, (buffer.width - 4) // max(1, len(values))))
    bar_width = max(1, pitch - 1)
    for level in range(height):
        cells = [
            (_render_bar_cell(value, full_scale, height, level) * bar_width).ljust(pitch) for value in values
        ]
        if is_last_unfinished and not values[-1]:
            cells[-1] = ""
        last_bar_x = buffer.write_text(2, height - level, "".join(cells[:-1]), "faint")
        buffer.write_text(last_bar_x, height - level, "".join(cells[-1:]), "key")


def _render_bar_cell(value: float, full_scale: float, height: int, level: int) -> str:
    """Return cell `level`, from the bottom, of the bar for `value`, where `full_scale` is `height` cells."""
    if not value and level == 0:
        return ZERO_BAR
    eighths = ceil(value / full_scale * height * 8 - 1e-9) - 8 * level
    return BAR_CHARACTERS[max(0, min(8, eighths))]


def _format_run_status(snapshot: RunSnapshot) -> str:
    """Return the outcome and the epoch of `snapshot`, and its error count if it ended with errors."""
    status = f"{snapshot.outcome or 'epoch'} {snapshot.epoch:,}"
    if snapshot.outcome and snapshot.has_evaluations and snapshot.result_evaluation.error_count:
        status += f" {ERROR_SYMBOL}{snapshot.result_evaluation.error_count:,}"
    return status
