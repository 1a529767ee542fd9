"""The learning curve as a figure."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.typing import LineStyleType

from perceptron.figures.data import FigureData
from perceptron.figures.style import COLORS, PIN_DASHES, format_label
from perceptron.formatting.run_comparison import PIN_NAMES, describe_run_differences
from perceptron.geometry.learning_curve import EpochSeries, compute_learning_curves

MAX_MARKED_POINTS = 29  # a longer series is drawn without markers


def draw_learning_curve(figure: Figure, data: FigureData) -> None:
    """Draw on `figure` the learning curves of the run and the pinned runs in `data`."""
    axes = figure.subplots()
    snapshots = (*data.pinned_snapshots, data.snapshot)
    curves = compute_learning_curves(snapshots, wait=True)
    *pinned_series, current_series = curves.training_series
    differences = describe_run_differences(snapshots)
    for letter, series, difference in zip(PIN_NAMES, pinned_series, differences, strict=False):
        _draw_series(axes, series, f"{letter} {difference}", COLORS[f"pin{letter}"], PIN_DASHES[letter])
    current_label = f"this run {differences[-1]}" if pinned_series else "training rows"
    _draw_series(axes, current_series, current_label, "black", "-")
    _draw_series(axes, curves.test_series, "test rows", COLORS["one"], "--")

    axes.set(xlabel="epoch", ylabel=curves.y_label)
    for axis, is_integer in ((axes.xaxis, True), (axes.yaxis, curves.counts_updates)):
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=is_integer, min_n_ticks=1))
    low, high = axes.get_ylim()
    axes.set_ylim(bottom=min(low, -0.03 * high))  # keeps a series of zeros off the axis
    if not axes.lines:
        axes.set(xticks=[], yticks=[], title="no epoch has ended")
    if len(axes.lines) > 1:
        axes.legend()


def _draw_series(axes: Axes, series: EpochSeries, label: str, color: str, line_style: LineStyleType) -> None:
    """Plot `series` on `axes` under the legend `label`, unless it is empty."""
    if series:
        epochs, values = zip(*series, strict=True)
        marker = "o" if len(series) <= MAX_MARKED_POINTS else ""
        axes.plot(epochs, values, color=color, linestyle=line_style, marker=marker, label=format_label(label))
