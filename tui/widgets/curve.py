"""The learning curve view."""

from collections.abc import Sequence

from rich.text import Text

from perceptron.formatting.run_comparison import PIN_NAMES, describe_run_differences
from perceptron.geometry.learning_curve import LearningCurves, compute_learning_curves
from perceptron.geometry.viewport import Interval, round_limit_up
from perceptron.training.presentation import describe_rule
from perceptron.training.snapshot import RunSnapshot
from tui.plot.axes import PlotArea
from tui.plot.scatter import Marker
from tui.plot.series import Series, draw_series
from tui.rendering.cell_buffer import CellBuffer
from tui.state.render_state import RenderState
from tui.widgets.base import ViewPane

TRAINING_MARKER, TEST_MARKER = Marker("◆", "key"), Marker("◇", "one")
MIN_EPOCH_RANGE = 6


class CurveView(ViewPane):
    """The learning curves of the current run and the pinned runs, each ending in its marker."""

    def draw_content(self, buffer: CellBuffer, state: RenderState) -> None:
        snapshots = (*state.pinned_snapshots, state.snapshot)
        curves = compute_learning_curves(snapshots)
        area = PlotArea(
            buffer,
            Interval.from_bounds(1, _choose_last_epoch(snapshots), margin=0.04),
            _compute_y_range(curves, len(state.snapshot.problem.dataset)),
            x_ticks="integer",
            y_ticks="integer" if curves.counts_updates else "decimal",
        )
        markers = [*list_run_markers(len(state.pinned_snapshots)), TEST_MARKER]
        if area.is_usable:
            area.draw_axes()
            *pinned, current = map(Series, curves.training_series, markers)
            test = Series(curves.test_series, TEST_MARKER, is_dashed=not buffer.theme.supports_hues)
            draw_series(area, [current, test, *pinned])
            area.label_axes("epoch", curves.y_label)
            if not any(curves.training_series):
                message = "evaluating…" if state.snapshot.epoch_ends else "no epoch has ended"
                column = area.left + max(0, (area.width - len(message)) // 2)
                buffer.write_text(column, area.top + area.height // 2, message, "dim")
        self.draw_border(state, "Learning curve", _format_footnote(state, curves, markers))


def list_run_markers(pin_count: int) -> list[Marker]:
    """Return the marker of each of `pin_count` pinned runs, and then that of the current run."""
    return [*(Marker(letter, f"pin{letter}") for letter in PIN_NAMES[:pin_count]), TRAINING_MARKER]


def _choose_last_epoch(snapshots: Sequence[RunSnapshot]) -> float:
    """Return a round end for an epoch axis that covers `snapshots`, so that most epochs leave it alone."""
    last_epoch = max(snapshot.epoch for snapshot in snapshots)
    limit = MIN_EPOCH_RANGE if last_epoch <= MIN_EPOCH_RANGE else round_limit_up(max(10, last_epoch))
    return max(2, last_epoch, min(limit, snapshots[-1].problem.settings.epochs or limit))


def _compute_y_range(curves: LearningCurves, row_count: int) -> Interval:
    """Return a y range that contains 0 and `curves`. Update counts get room for min(4, `row_count`)."""
    values = [value for series in (*curves.training_series, curves.test_series) for _, value in series]
    min_top = min(4, row_count) if curves.counts_updates else 0
    low, high = min([0, *values]), max([min_top, *values]) or 1
    return Interval(low - 0.04 * (high - low), high + 0.1 * (high - low))


def _format_footnote(state: RenderState, curves: LearningCurves, markers: list[Marker]) -> Text:
    """Return a legend of `markers` if there are several `curves`, or else a note on reading the one."""
    problem = state.snapshot.problem
    labels = ["training"]
    if state.pinned_snapshots:
        labels = describe_run_differences((*state.pinned_snapshots, state.snapshot))
    if problem.test_examples:
        labels.append("test")
    if len(labels) > 1:
        return Text("  ").join(
            Text.assemble((marker.character, marker.role), (f" {label}", "dim"))
            for marker, label in zip(markers, labels, strict=False)
        )
    converges_at_zero = curves.counts_updates and describe_rule(problem).convergence_condition
    if converges_at_zero and problem.settings.order != "random-mistake":
        return Text("converges on reaching 0", "dim")
    return Text("at the end of each epoch", "dim")
