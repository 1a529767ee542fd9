"""The axes on which a student draws the decision boundary of a worksheet."""

from fractions import Fraction
from math import ceil, floor, log10
from typing import NamedTuple

from perceptron.io.export.step_table import StepTable
from perceptron.number_format import to_fraction
from perceptron.training.problem import TrainingProblem

MAX_CLASSES = 8
MAX_POINTS = 200
MAX_DATA_INTERVALS = 6  # between ticks, across the range of the data


class WorksheetAxes(NamedTuple):
    instruction: str
    x_name: str
    y_name: str
    x_ticks: list[Fraction]
    y_ticks: list[Fraction]
    points: list[tuple[Fraction, Fraction, int]]  # x, y and class index
    class_labels: list[str]


def build_axes(problem: TrainingProblem) -> WorksheetAxes | None:
    """Return axes with the rows of `problem`, or None unless it has two features and is small."""
    dataset = problem.dataset
    if (
        len(dataset.feature_names) != 2
        or not problem.has_classes
        or len(problem.class_names) > MAX_CLASSES
        or not 0 < len(dataset) <= MAX_POINTS
    ):
        return None
    rows = [list(map(to_fraction, dataset.matrix.get_row(index))) for index in range(len(dataset))]
    is_straight = problem.is_single_neuron and len(problem.input_names) == 2
    has_zero_threshold = not problem.decision_rule.score_threshold
    boundary = "line where the score is 0" if is_straight and has_zero_threshold else "decision boundary"
    table = StepTable(problem, human_readable=True)
    return WorksheetAxes(
        instruction=f"Draw the {boundary}, for your last weights.",
        x_name=dataset.feature_names[0],
        y_name=dataset.feature_names[1],
        x_ticks=_choose_ticks([x for x, _ in rows]),
        y_ticks=_choose_ticks([y for _, y in rows]),
        points=[(x, y, label) for (x, y), label in zip(rows, dataset.labels, strict=True)],
        class_labels=[table.format_label(label) for label in range(len(problem.class_names))],
    )


def _choose_ticks(values: list[Fraction]) -> list[Fraction]:
    """Return evenly spaced round numbers that extend at least one interval beyond `values` at each end."""
    low, high = min(values), max(values)
    min_interval = Fraction(high - low or 1, MAX_DATA_INTERVALS)
    power = Fraction(10) ** floor(log10(min_interval))
    interval = next(digit * power for digit in (1, 2, 5, 10) if digit * power >= min_interval)
    if all(value.denominator == 1 for value in values):
        interval = max(interval, Fraction(1, 2))
    return [multiple * interval for multiple in range(ceil(low / interval) - 2, floor(high / interval) + 3)]
