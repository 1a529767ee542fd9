"""The `evaluate` command: run given weights forward, and print each unit's weighted sum and activation."""

from argparse import Namespace
from collections.abc import Iterator

from perceptron.forward_evaluation import iter_unit_values, open_evaluation_run
from perceptron.learners.mlp import Network
from perceptron.models.model import Model
from perceptron.number_format import Number, format_exact
from perceptron.text_format import format_count
from perceptron.training.presentation import get_arithmetic_name, uses_bipolar_notation
from perceptron.training.problem import TrainingProblem
from tui.cli.aligned_table import iter_aligned_pages
from tui.cli.output import format_json
from tui.cli.progress import ProgressReporter
from tui.cli.run_loading import open_data_source, parse_run_options, print_run_notices

SIGNIFICANT_DIGITS = 6


def run_command(options: Namespace) -> int:
    """Print the units' values for each row of `options.data`, and return the exit status."""
    source = open_data_source(options)
    with ProgressReporter("Opening") as progress:
        run = open_evaluation_run(parse_run_options(options), source or options.data, progress.report_reading)
    problem, model = run.problem, run.result_model
    print_run_notices(problem, options)
    if options.json:
        print(format_json(_build_json_record(problem, model)))
        return 0
    rows, arithmetic = format_count(len(problem.dataset), "row"), get_arithmetic_name(problem)
    print(f"{problem.dataset.name}: {rows}; {_describe_model(problem)}, {arithmetic} arithmetic")
    print("z is a unit's weighted sum, with its bias; its activation follows.\n")
    for page in iter_aligned_pages(_list_columns(problem), _iter_rows(problem, model)):
        print(page)
    return 0


def _build_json_record(problem: TrainingProblem, model: Model) -> dict[str, object]:
    """Return the fields of `evaluate --json` for `model` on the rows of `problem`."""
    rows = list(iter_unit_values(problem, model))
    return {
        "rows": len(rows),
        "rows_left_out": problem.source_dataset.dropped_row_count,
        "features": problem.input_names,
        "units": _list_unit_names(problem),
        "weighted_sums": [row.weighted_sums for row in rows],
        "activations": [row.activations for row in rows],
        "outputs": [row.activations[model.hidden_count :] for row in rows],
        "arithmetic": get_arithmetic_name(problem),
        "learner": problem.settings.learner,
    }


def _describe_model(problem: TrainingProblem) -> str:
    """Return the learner of `problem`; for a network, with its layer sizes and activation functions."""
    learner = problem.learner
    if not isinstance(learner, Network):
        return problem.settings.learner
    architecture = learner.architecture
    shape = "-".join(map(str, (len(problem.input_names), *architecture.layer_sizes)))
    hidden = f", {architecture.activation} hidden units" if architecture.hidden_sizes else ""
    return f"{shape} network{hidden}, {architecture.output} output"


def _list_unit_names(problem: TrainingProblem) -> list[str]:
    """Return the name of each unit of `problem`, with "out" for a lone one."""
    return [name or "out" for name, _ in problem.learner.list_unit_inputs()]


def _list_columns(problem: TrainingProblem) -> list[str]:
    """Return the table's header for `problem`: the row number, the inputs, and two columns for each unit."""
    unit_columns = (column for name in _list_unit_names(problem) for column in (f"z({name})", name))
    return ["row", *problem.input_names, *unit_columns]


def _iter_rows(problem: TrainingProblem, model: Model) -> Iterator[list[str]]:
    """Yield the cells under `_list_columns(problem)` for each row, evaluated by `model`."""
    has_signed_output = uses_bipolar_notation(problem) and not problem.learner.has_float_errors
    for row_index, values in enumerate(iter_unit_values(problem, model)):
        cells = [str(row_index + 1), *map(_format_number, problem.inputs.get_row(row_index))]
        for weighted_sum, activation in zip(*values, strict=True):
            signed_label = "+1" if activation else "-1"
            cells += [
                _format_number(weighted_sum),
                signed_label if has_signed_output else _format_number(activation),
            ]
        yield cells


def _format_number(value: Number) -> str:
    """Return `value` in full if it is exact, and otherwise to SIGNIFICANT_DIGITS."""
    return f"{value + 0.0:.{SIGNIFICANT_DIGITS}g}" if isinstance(value, float) else format_exact(value)
