"""The inside of the neuron view's activation box: a function's curve, or a bar for each class."""

from perceptron.formatting.class_labels import format_class_label
from perceptron.formatting.palette import get_class_role
from perceptron.geometry.activation import ActivationCurve
from perceptron.learners.mlp_descriptions import ACTIVATION_FORMULAS
from perceptron.models.prediction import Prediction
from perceptron.number_format import format_compact, to_fraction
from perceptron.text_width import align_left, measure_text, truncate_name
from perceptron.training.problem import TrainingProblem
from tui.plot import canvas
from tui.plot.axes import NON_BLANK_PATTERN
from tui.rendering.cell_buffer import CellBuffer

MIN_CURVE_WIDTH = 7
SUM_WIDTH = 7
LIMIT_INSET = 0.45  # lines


def draw_activation_curve(box: CellBuffer, curve: ActivationCurve) -> None:
    """Draw `curve` inside the border of `box`, with its x ticks on the bottom border.

    Each side of the threshold has the color of the class that it predicts.
    """
    y_labels = [_format_tick(value) for value in curve.y_range]
    left, height = 3 + max(map(len, y_labels)), box.height - 2
    width = (box.width - 2 - left - 1) | 1  # odd, so that 0 has a column of its own
    if width < MIN_CURVE_WIDTH:
        return
    for label, y in zip(y_labels, (height, 1), strict=True):
        box.write_text(left - 1 - len(label), y, label, "dim")
    for value, column in zip(
        (curve.x_range.low, 0.0, curve.x_range.high), (0, width // 2, width - 1), strict=True
    ):
        label = f" {_format_tick(value)} "
        box.write_text(
            min(left + column - len(label) // 2, box.width - 1 - len(label)), height + 1, label, "dim"
        )

    def locate_column(weighted_sum: float) -> int:
        column = int(canvas.compute_cell_indices([curve.x_range.normalize_value(weighted_sum)], width)[0])
        if weighted_sum and column == width // 2:  # a small sum must still be seen on its own side of 0
            column += 1 if weighted_sum > 0 else -1
        return column

    def normalize_activation(activation: float) -> float:
        """The limits are at the middles of the first and last lines, level with their labels."""
        return (LIMIT_INSET + curve.y_range.normalize_value(activation) * (height - 2 * LIMIT_INSET)) / height

    if curve.name == "sigmoid":  # the top left is empty
        formula = ACTIVATION_FORMULAS["sigmoid"].format(z="Σ")
        formula = formula if len(formula) < width // 2 else formula.replace(" ", "")
        box.write_text(left + 1, 1, formula if len(formula) < width // 2 else "")
    points = tuple(
        (curve.x_range.normalize_value(x), normalize_activation(y)) for x, y in curve.trace_curve()
    )
    threshold_column = locate_column(curve.threshold)
    for y, text in enumerate(canvas.render_polylines(width, height, (points,))[:height], 1):
        for match in NON_BLANK_PATTERN.finditer(text):
            column = match.start()
            role = "dim" if column == threshold_column else "one" if column > threshold_column else "zero"
            box.put_character(left + column, y, match[0], role)
    if curve.point:
        x = left + locate_column(curve.point[0])
        marker_y = height - int(
            canvas.compute_cell_indices([normalize_activation(curve.point[1])], height)[0]
        )
        for y in range(marker_y + 1, height + 1):
            if box.characters[y][x] == " ":
                box.put_character(x, y, "┊", "faint")
        box.put_character(x, marker_y, "@" if box.theme.ascii else "●", "accent")


def draw_class_sums(box: CellBuffer, problem: TrainingProblem, prediction: Prediction | None) -> None:
    """Draw inside `box` a bar for each class's weighted sum in `prediction`; only the highest if not all fit.

    Without a `prediction`, the sums are question marks.
    """
    labels, line_count = list(range(len(problem.class_names))), box.height - 2
    if prediction and len(labels) > line_count:
        labels = sorted(labels, key=prediction.scores.__getitem__, reverse=True)
    names = tuple(format_class_label(problem, label) for label in range(len(labels)))
    name_width = min(max(map(measure_text, names)), max(3, box.width // 3))
    bar_left = 2 + name_width + 1 + SUM_WIDTH + 1
    for y, label in enumerate(labels[:line_count], 1):
        role = get_class_role(label, len(names))
        x = box.write_text(2, y, align_left(truncate_name(names[label], name_width, names), name_width), role)
        if not prediction:
            box.write_text(x + SUM_WIDTH, y, "?", "dim")
            continue
        sums = list(map(to_fraction, prediction.scores))
        is_highest = label == prediction.label
        sum_text = format_compact(prediction.scores[label], SUM_WIDTH).rjust(SUM_WIDTH)
        box.write_text(x + 1, y, sum_text, "title" if is_highest else "dim")
        fraction = (sums[label] - min(sums)) / (max(sums) - min(sums) or 1)
        max_length = box.width - bar_left - 5
        if max_length > 0:
            x = box.write_text(bar_left, y, "━" * (1 + round(fraction * max_length)), role)
            box.write_text(x + 1, y, "◂" if is_highest else "", "accent")


def _format_tick(value: float) -> str:
    """Return the round number `value` in a few characters."""
    return f"{value:.4g}".replace("e+0", "e").replace("e+", "e")
