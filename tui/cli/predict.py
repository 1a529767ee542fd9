"""The `predict` command: label new rows with a saved model."""

import re
from argparse import Namespace
from collections.abc import Callable, Iterator

from perceptron.data.dataset import TableOptions
from perceptron.data.matrix import Matrix
from perceptron.errors import InputError
from perceptron.io.export.csv_escaping import escape_csv_cell, format_csv_line
from perceptron.io.saved_run import is_saved_run
from perceptron.io.saved_run.reader import SavedRun
from perceptron.io.tables.reader import InferenceRows, read_inference_rows
from perceptron.loading import is_built_in
from perceptron.messages import render_message
from perceptron.models.model import Model
from perceptron.models.network import NetworkModel
from perceptron.text_format import quote_text
from perceptron.training.problem import TrainingProblem
from tui.cli.output import print_notice, write_utf8
from tui.cli.progress import ProgressReporter
from tui.cli.run_loading import open_source
from tui.formatting.options import format_as_flag

PROGRESS_INTERVAL_ROWS = 10_000


def run_command(options: Namespace) -> int:
    """Print the rows of `options.file` as CSV, with the predictions of the saved run `options.run`."""
    run_source = None if is_built_in(options.run) else open_source(options.run)
    if run_source is None or not is_saved_run(run_source):
        raise InputError(
            f"{quote_text(options.run, 200)} is not a saved run; make one with: train DATA --save run.toml"
        )
    saved_run = SavedRun.from_source(run_source)
    schema = saved_run.schema
    problem, model = saved_run.problem_and_model  # rejects a damaged run before any row is read
    table_source = open_source(options.file)
    table_options = TableOptions(sheet=options.sheet, encoding=options.encoding)
    with ProgressReporter("Opening") as progress:
        rows = read_inference_rows(table_source, schema, progress.report_reading, table_options)
    for note in rows.dataset.notes:
        # Rows with missing values stay in the output, with an empty prediction.
        print_notice(re.sub("^Left out", "No answer for", render_message(note, format_as_flag)))
    with ProgressReporter() as progress:
        write_utf8(_format_predictions(problem, model, rows, progress))
    return 0


def _format_predictions(
    problem: TrainingProblem, model: Model, rows: InferenceRows, progress: ProgressReporter
) -> Iterator[str]:
    """Yield a CSV line for each of `rows`: its cells, and then the predictions of `model`."""
    layout = rows.layout
    added_columns, format_added_cells = _compute_predictions(
        problem, model, problem.transform.apply(rows.matrix)
    )
    if layout.header:
        yield format_csv_line([*(layout.header[index] for index in layout.nonempty_columns), *added_columns])
    has_empty_columns = len(layout.nonempty_columns) < layout.column_count
    empty_cells = "," * (len(added_columns) - 1)
    for row_count, (cells, row_index) in enumerate(rows.iter_source_rows(), 1):
        if has_empty_columns:
            cells = [cells[index] for index in layout.nonempty_columns]
        line = format_csv_line(cells).removesuffix("\n")
        yield f"{line},{empty_cells if row_index is None else format_added_cells(row_index)}\n"
        if row_count % PROGRESS_INTERVAL_ROWS == 0:
            progress.report_writing(row_count)


def _compute_predictions(
    problem: TrainingProblem, model: Model, inputs: Matrix
) -> tuple[list[str], Callable[[int], str]]:
    """Return the names of the columns that `model` adds, and a function from a row of `inputs` to their CSV.

    They are a number for each numeric target; or else any probability, and then the label. The probability is
    that of class 1, or under softmax that of the predicted class.
    """
    if target_names := problem.examples.target_names:
        assert isinstance(model, NetworkModel)
        outputs = model.compute_outputs(inputs)
        names = [f"prediction({name})" for name in target_names] if len(target_names) > 1 else ["prediction"]
        return names, lambda index: ",".join(f"{output + 0.0:.12g}" for output in outputs[index].tolist())
    decision_rule = problem.decision_rule
    labels = decision_rule.predict_labels(model, inputs)
    class_names = [escape_csv_cell(name) for name in problem.class_names]
    if decision_rule.threshold is not None:
        probabilities = decision_rule.predict_probabilities(model, inputs)
    elif isinstance(model, NetworkModel) and model.architecture.output == "softmax":
        probabilities = model.compute_outputs(inputs).max(axis=1).tolist()
    else:
        return ["prediction"], lambda index: class_names[labels[index]]
    return [
        "probability",
        "prediction",
    ], lambda index: f"{probabilities[index]:.6g},{class_names[labels[index]]}"
