"""The steps of a run as a pandas DataFrame of floats."""

from array import array
from math import nan
from typing import Any

import numpy as np

from perceptron.data.dataset import MAX_CELLS
from perceptron.errors import InputError
from perceptron.io.export.step_table import StepTable, iter_listed_steps
from perceptron.messages import mention_option
from perceptron.training.network_trace import trace_step
from perceptron.training.run import Run
from perceptron.training.snapshot import Step


def build_step_frame(run: Run, last_step: int, update_count: int) -> Any:
    """Advance `run` to `last_step`, and return a DataFrame with a row for each listed step.

    `update_count` is the number of updates in those steps. Raises InputError if the frame would have over
    MAX_CELLS cells, and ImportError without pandas.
    """
    try:
        import pandas
    except ImportError as error:
        raise ImportError("to_frame() needs pandas; install it with: pip install pandas") from error

    problem = run.problem
    if problem.has_classes:
        result_columns = ["target", "prediction"]
    else:
        names = problem.examples.target_names
        result_columns = [f"{role}({name})" for role in ("target", "prediction") for name in names]
    # Inputs are wrapped in x(), since a feature may itself be called "score" or "step".
    columns = ["step", "epoch", "row", *(f"x({name})" for name in problem.input_names), "rate", "score"]
    columns += [*result_columns, "error", "updated", *StepTable(problem).weight_columns]
    row_count = update_count if problem.settings.mistakes_only else last_step
    if row_count * len(columns) > MAX_CELLS:
        raise InputError(
            f"{row_count:,} steps of {len(columns):,} columns is over the limit of {MAX_CELLS:,} cells"
            + "; lower "
            + mention_option("epochs")
            + ", or iterate over steps()"
        )

    inputs = problem.inputs.float_matrix.array
    cells = array("d")
    model, weights = None, array("d")
    for step in iter_listed_steps(run, last_step):
        if step.after is not model:
            model, weights = step.after, array("d", map(float, step.after.values))
        cells.extend((step.number, step.epoch, step.row + 1, *inputs[step.row].tolist()))
        cells.extend((float(step.rate), float(step.prediction.score), *_list_targets_and_predictions(step)))
        cells.extend((float(step.error), step.updated))
        cells.extend(weights)
    return pandas.DataFrame(np.frombuffer(cells).reshape(-1, len(columns)), columns=columns)


def _list_targets_and_predictions(step: Step) -> list[float]:
    """Return the class indices of `step`, NaN for an undecided tie; or its numeric targets and outputs."""
    if step.problem.has_classes:
        return [step.target, nan if step.prediction.label is None else step.prediction.label]
    trace = trace_step(step)
    return [*trace.targets, *trace.outputs]
