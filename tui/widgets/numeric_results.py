"""The table pane's result columns for numeric targets: the targets, and then the network's outputs."""

import numpy as np
from rich.cells import cell_len

from perceptron.models.network import NetworkModel, apply_activation
from perceptron.models.prediction import Prediction
from perceptron.number_format import format_compact
from perceptron.text_width import truncate_name
from perceptron.training.snapshot import RunSnapshot

NUMBER_WIDTH = 6
MAX_NAME_WIDTH = 7


def choose_numeric_widths(target_names: tuple[str, ...], spare_width: int) -> dict[str, int]:
    """Return the column widths by heading, for as many of `target_names` as fit `spare_width`, or one.

    The first half are the targets' columns, and the second half the outputs'.
    """
    if len(target_names) == 1:
        return dict.fromkeys(("target", "output"), max(NUMBER_WIDTH, min(9, spare_width // 2 - 1)))
    target_widths: dict[str, int] = {}
    output_widths: dict[str, int] = {}
    for target_name in target_names:
        name = truncate_name(target_name, MAX_NAME_WIDTH, target_names)
        output_heading = f"out {name}"
        widths = max(NUMBER_WIDTH, cell_len(name)), max(NUMBER_WIDTH, cell_len(output_heading))
        spare_width -= sum(widths) + 2
        is_duplicate = not {name, output_heading}.isdisjoint(target_widths | output_widths)
        if target_widths and (spare_width < 0 or is_duplicate):
            break
        target_widths[name], output_widths[output_heading] = widths
    return target_widths | output_widths


def format_numeric_cells(
    snapshot: RunSnapshot, row_index: int, prediction: Prediction | None, widths: dict[str, int]
) -> dict[str, tuple[str, str]]:
    """Return the text and style under each heading of `widths`. Outputs need a `prediction`."""
    model, target_values = snapshot.model, snapshot.problem.examples.target_values
    assert isinstance(model, NetworkModel) and target_values is not None
    target_count = len(widths) // 2
    values = target_values[row_index, :target_count].tolist()
    if prediction:
        values += apply_activation(model.architecture.output, np.array(prediction.scores)).tolist()
    return {
        heading: (format_compact(value, width), "text")
        for (heading, width), value in zip(widths.items(), values, strict=False)
    }
