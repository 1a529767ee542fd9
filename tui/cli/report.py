"""The report on a finished run, as text and as JSON."""

from array import array
from collections.abc import Iterator
from itertools import groupby

from rich.cells import cell_len

from perceptron.analysis.recommendations import Recommendation
from perceptron.analysis.separability.result import SeparabilityResult
from perceptron.formatting.class_labels import format_class_label
from perceptron.models.metrics import Evaluation
from perceptron.models.network import NetworkModel
from perceptron.number_format import format_compact, format_exact
from perceptron.text_format import format_count
from perceptron.training.presentation import get_arithmetic_name, get_true_weights, list_setting_overrides
from perceptron.training.problem import TrainingProblem
from perceptron.training.snapshot import EpochCounts, RunSnapshot
from tui.formatting.outcome import (
    compare_with_baseline,
    describe_dropped_rows,
    describe_loss,
    describe_outcome,
    describe_separability,
    format_loss,
    format_percent,
    format_recommendation,
)

MAX_LISTED_WEIGHTS = 200
MAX_LISTED_ROWS = 30
LEADING_EPOCH_COUNT, TRAILING_EPOCH_COUNT = 12, 3  # of the updates per epoch that are listed


def build_json_record(snapshot: RunSnapshot, separability: SeparabilityResult | None) -> dict[str, object]:
    """Return the fields of `train --json` for `snapshot`, with `separable` if `separability` is given."""
    problem = snapshot.problem
    evaluation = snapshot.result_evaluation
    model = snapshot.result_model
    weights, bias = model.get_weights_and_bias()
    record: dict[str, object] = {
        "outcome": snapshot.outcome or "interrupted",
        "epochs": snapshot.epoch,
        "updates": snapshot.updates,
        "updates_per_epoch": array("I", snapshot.updates_per_epoch),
        "rows": len(problem.dataset),
        "rows_left_out": problem.source_dataset.dropped_row_count,
        "wrong": evaluation.error_count if problem.has_classes else None,
        "loss": evaluation.loss,
        "features": problem.input_names,
        "weights": weights,
        "bias": bias,
        "arithmetic": get_arithmetic_name(problem),
        "learner": problem.settings.learner,
    }
    if problem.source_dataset.dropped_row_count:
        record["columns_to_blame"] = problem.source_dataset.incomplete_columns
    if len(snapshot.updates_per_row):
        record["updates_per_row"] = snapshot.updates_per_row.tolist()
    if not problem.has_classes:
        record["targets"] = problem.examples.target_names
    elif problem.learner.is_multiclass:
        record["classes"] = problem.class_names
        record["confusion"] = evaluation.confusion_matrix
    else:
        confusion = evaluation.binary_confusion
        record["positive"] = problem.dataset.schema.classes.positive
        record["confusion"] = confusion._asdict()
        record["precision"] = confusion.precision
        record["recall"] = confusion.recall
    if model.hidden_count:
        record["hidden"] = [unit._asdict() for unit in model.hidden_units]
    if isinstance(model, NetworkModel):
        record["layers"] = [model.scaled_weights[units] for units in model.architecture.layer_slices]
    if problem.transform.means:
        record["standardize"] = {"means": problem.transform.means, "deviations": problem.transform.deviations}
    if snapshot.cycle:
        record["cycle"] = snapshot.cycle._asdict()
    if separability:
        record["separable"] = separability.separable
    if test_evaluation := snapshot.test_evaluation:
        record["test_rows"] = len(test_evaluation)
        record["test_error"] = test_evaluation.error_rate if problem.has_classes else None
        if not problem.has_classes:
            record["test_loss"] = test_evaluation.loss
        record["test_rows_left_out"] = count_dropped_test_rows(problem)
    return record


def count_dropped_test_rows(problem: TrainingProblem) -> int:
    """Return how many rows of the test file of `problem` were dropped for missing values."""
    return 0 if problem.source_test_dataset is None else problem.source_test_dataset.dropped_row_count


def format_heading(problem: TrainingProblem) -> str:
    """Return one line with the dataset's name and size, and the learner and settings of `problem`."""
    rows = format_count(len(problem.dataset), "row")
    if problem.source_dataset.dropped_row_count:
        rows += f" ({describe_dropped_rows(problem)})"
    features = format_count(problem.inputs.column_count, "feature")
    settings = [problem.settings.learner]
    if "rate" in problem.learner.supported_settings:
        settings.append(f"rate {format_exact(problem.settings.rate, ratio=True)}")
    settings += [*list_setting_overrides(problem), f"{get_arithmetic_name(problem)} arithmetic"]
    settings_text = ", ".join(setting[:40] for setting in dict.fromkeys(settings))
    return f"{problem.dataset.name}: {rows}, {features}; {settings_text}"


def format_summary(
    snapshot: RunSnapshot,
    separability: SeparabilityResult | None,
    recommendation: Recommendation | None,
    *,
    has_manual_changes: bool,
) -> Iterator[str]:
    """Yield the text report on `snapshot`: its outcome, weights, update counts and error rates.

    `separability` and `recommendation` add a line each if given. `has_manual_changes` says whether the rate
    or the weights were changed by hand during the run.
    """
    problem = snapshot.problem
    learner = problem.learner
    yield format_heading(problem)
    if problem.source_dataset.default_positive and not learner.is_multiclass:
        yield f"Class 1 is {problem.dataset.schema.label} = {problem.class_names[1]}, against the rest."
    yield describe_outcome(snapshot)
    if separability:
        yield describe_separability(separability, snapshot, has_manual_changes)
    elif snapshot.outcome == "cycle" and learner.has_mistake_bound:
        yield "It will never converge; `check` shows whether any line could work."
    elif snapshot.outcome == "cycle":
        yield "It will never converge."
    yield ""

    if learner.result_name:
        error_count = snapshot.current_evaluation.error_count
        yield f"The {learner.result_name}'s weights (the last ones misclassify {error_count:,}):"
    elif not problem.transform.means:
        yield "Weights:"
    if problem.transform.means:
        yield "Weights for the standardized features:"
    yield from _format_weights(snapshot)
    yield ""

    is_truncated = snapshot.epoch > len(snapshot.updates_per_epoch)
    if snapshot.step:
        yield "Updates per epoch: " + _format_epoch_counts(
            snapshot.updates_per_epoch, is_truncated=is_truncated
        )
    if snapshot.step and 0 < len(snapshot.updates_per_row) <= MAX_LISTED_ROWS and learner.is_mistake_driven:
        yield f"Updates at each row (α): {' '.join(f'{count:,}' for count in snapshot.updates_per_row)}"
    if problem.has_classes:
        yield from _format_evaluations(snapshot, recommendation)
    else:
        yield from _format_numeric_evaluations(snapshot)


def _format_numeric_evaluations(snapshot: RunSnapshot) -> Iterator[str]:
    """Yield the training and test loss of `snapshot`, whose targets are numbers."""
    loss = snapshot.problem.learner.loss
    yield f"{loss.name.capitalize()}: {format_loss(snapshot.result_evaluation)}, {loss.description}"
    if test_evaluation := snapshot.test_evaluation:
        line = f"On {format_count(len(test_evaluation), 'test row')}: {format_loss(test_evaluation)}"
        if dropped_count := count_dropped_test_rows(snapshot.problem):
            line += f"; {format_count(dropped_count, 'more row')} left out"
        yield line
    if snapshot.outcome == "diverged":
        yield "Try a lower --rate" + ("." if snapshot.problem.settings.standardize else ", or --standardize.")


def _format_evaluations(snapshot: RunSnapshot, recommendation: Recommendation | None) -> Iterator[str]:
    """Yield the error rates of `snapshot`, any `recommendation`, and the confusion matrices."""
    problem = snapshot.problem
    evaluation = snapshot.result_evaluation
    test_evaluation = snapshot.test_evaluation
    result_name = problem.learner.result_name
    qualifier = f" by the {result_name}'s weights" if result_name else ""
    line = f"{'Training rows' if test_evaluation else 'Rows'} misclassified{qualifier}: "
    line += _format_error_count(evaluation)
    if loss := describe_loss(problem, evaluation):
        line += f"; {loss}"
    yield line
    if test_evaluation:
        line = f"Test rows misclassified: {_format_error_count(test_evaluation)}"
        if dropped_count := count_dropped_test_rows(problem):
            line += f"; {format_count(dropped_count, 'more row')} left out"
        yield line
    yield from compare_with_baseline(snapshot)
    if recommendation:
        yield format_recommendation(recommendation, snapshot)
    if evaluation.error_count or test_evaluation:
        yield from _format_confusion_matrix("training", evaluation, problem)
    if test_evaluation:
        yield from _format_confusion_matrix("test", test_evaluation, problem)


def _format_epoch_counts(counts: EpochCounts, *, is_truncated: bool) -> str:
    """Return the first and last few `counts`. If `is_truncated`, the last epochs weren't recorded."""
    epoch_count = len(counts)
    parts = [f"{counts[index]:,}" for index in range(min(LEADING_EPOCH_COUNT, epoch_count))]
    if epoch_count > LEADING_EPOCH_COUNT + TRAILING_EPOCH_COUNT:
        parts.append("...")
    if not is_truncated:
        start_index = max(LEADING_EPOCH_COUNT, epoch_count - TRAILING_EPOCH_COUNT)
        parts += [f"{counts[index]:,}" for index in range(start_index, epoch_count)]
    return " ".join(parts)


def _format_weights(snapshot: RunSnapshot) -> Iterator[str]:
    """Yield a line for each weight of the result model in `snapshot`, with a column for each unit."""
    problem = snapshot.problem
    model = snapshot.result_model
    format_number = format_compact if problem.learner.has_float_errors else format_exact
    if len(problem.parameter_names) > MAX_LISTED_WEIGHTS and len(model.scaled_weights) > 1:
        yield f"  There are {len(problem.parameter_names):,} weights; --json lists them."
    elif len(model.units) > 1:
        named_units = zip(problem.learner.list_unit_inputs(), model.units, strict=True)
        # The units of one layer share their inputs, and form one table.
        for index, (input_names, layer) in enumerate(groupby(named_units, lambda pair: pair[0][1])):
            columns = [[name, *map(format_number, (*unit.weights, unit.bias))] for (name, _), unit in layer]
            if index:
                yield ""
            for line, name in zip(_align_columns(columns), ("", *input_names, "bias"), strict=True):
                yield f"{line}  {name}".rstrip()
    else:
        values = _align_columns([[format_number(value) for value in model.values]])
        true_weights = get_true_weights(problem)
        for index, (name, value) in enumerate(zip(problem.parameter_names, values, strict=True)):
            suffix = f" (hidden rule: {format_exact(true_weights[index])})" if true_weights else ""
            yield f"{value}  {name}{suffix}"


def _align_columns(columns: list[list[str]]) -> Iterator[str]:
    """Yield the rows of `columns`, with each cell right-aligned after at least two spaces."""
    widths = [max(map(cell_len, column)) for column in columns]
    for cells in zip(*columns, strict=True):
        yield "".join(
            " " * (width + 2 - cell_len(cell)) + cell for cell, width in zip(cells, widths, strict=True)
        )


def _format_error_count(evaluation: Evaluation) -> str:
    """Return the misclassified rows of `evaluation`, as in "1 of 4 (25%)"."""
    return f"{evaluation.error_count:,} of {len(evaluation):,} ({format_percent(evaluation.error_rate)})"


def _format_confusion_matrix(title: str, evaluation: Evaluation, problem: TrainingProblem) -> Iterator[str]:
    """Yield the confusion matrix of `evaluation` under `title`, with precision and recall for two classes."""
    class_names = [format_class_label(problem, label)[:20] for label in range(len(problem.class_names))]
    columns = [["target \\ prediction", *class_names]]
    for label, header in enumerate(class_names):
        columns.append([header, *(f"{row[label]:,}" for row in evaluation.confusion_matrix)])
    lines = list(_align_columns(columns))
    if not problem.learner.is_multiclass:
        confusion = evaluation.binary_confusion
        lines[1] += f"    precision {format_percent(confusion.precision)}"
        lines[2] += f"    recall    {format_percent(confusion.recall)}"
    yield ""
    yield f"Confusion matrix, {title} rows:"
    yield from lines
    if tie_count := evaluation.matching_tie_count:
        rows = format_count(tie_count, "row")
        yield f"  Here a tie predicts {class_names[0]}, the target of {rows} that training misclassifies."
