"""Why does my program differ? The first record at which its log leaves the key's run, with the arithmetic."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import islice, tee
from typing import NamedTuple

from perceptron.errors import InputError
from perceptron.grading.answer_key import MAX_REQUIRED_STEPS, AnswerKey
from perceptron.grading.conventions import (
    Checkpoint,
    CheckpointSource,
    Convention,
    iter_conventions,
    iter_run_checkpoints,
    remove_limits,
)
from perceptron.grading.explanation import (
    MAX_EQUATIONS,
    describe_decision,
    format_number,
    format_score_equation,
    format_update_equation,
)
from perceptron.grading.program_log import (
    CADENCES,
    FLOAT32_ERROR,
    Cadence,
    WeightLog,
    find_declared_cadence,
    is_source_code,
    iter_weight_logs,
)
from perceptron.grading.step_calculation import StepCalculation, is_update_step
from perceptron.grading.table_format import Role
from perceptron.grading.table_grade import TableGrade
from perceptron.text_format import format_count, format_list
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import UNLIMITED, Run

MIN_DISTINCT_WEIGHTS = 3  # a log with fewer fits too many conventions by chance
MAX_EXPLAINED_STEPS = 4
SOURCE_CODE_MESSAGE = "it is source code; run the program, and hand in the weights that it prints"


class Alignment(NamedTuple):
    """One way to pair the records of a log with the checkpoints of a run."""

    log: WeightLog
    cadence: Cadence
    includes_start: bool  # whether the first record is the initial weights


@dataclass(frozen=True)
class ProgramComparison:
    fraction: Fraction  # of the run's records that come before the first difference
    first_wrong_cell: tuple[int, str] | None  # the step number and the weight's column
    explanation: list[str]
    diagnosis: str
    convention_name: str | None = None


class _ReferenceRun:
    """A run whose checkpoints are computed once, and only as far as a comparison needs them."""

    def __init__(self, source: CheckpointSource) -> None:
        self._checkpoints = {cadence: tee(source(cadence), 1)[0] for cadence in CADENCES}

    def iter_checkpoints(self, alignment: Alignment) -> Iterator[Checkpoint]:
        """Yield the checkpoint for each record in turn, while the run lasts."""
        return islice(copy(self._checkpoints[alignment.cadence]), int(not alignment.includes_start), None)

    def iter_later_differences(
        self, alignment: Alignment, last_step: int = UNLIMITED
    ) -> Iterator[Checkpoint]:
        """Yield the checkpoints after the log's end, up to `last_step`, that differ from its last record."""
        log = alignment.log
        for checkpoint in islice(self.iter_checkpoints(alignment), len(log), len(log) + MAX_REQUIRED_STEPS):
            if checkpoint.step > last_step:
                return
            if log.find_differences(-1, checkpoint.weights):
                yield checkpoint

    def count_matching_records(self, alignment: Alignment) -> int:
        """Return how many leading records match. After the run stops, its weights stay as they are."""
        log, checkpoints = alignment.log, self.iter_checkpoints(alignment)
        checkpoint = next(copy(self._checkpoints[alignment.cadence]))
        for index in range(len(log)):
            previous, checkpoint = checkpoint, next(checkpoints, checkpoint)
            if log.find_differences(index, checkpoint.weights):
                # A last line such as "Final weights: ..." repeats the one before.
                is_summary = 1 < index == len(log) - 1 and not log.find_differences(index, previous.weights)
                return index + 1 if is_summary and alignment.cadence != "step" else index
        return len(log)


def compare_program_log(text: str, key: AnswerKey) -> ProgramComparison:
    """Compare the weights in `text` with the run of `key`. Raises InputError if `text` has none."""
    if is_source_code(text):
        raise InputError(SOURCE_CODE_MESSAGE)
    alignments = _list_alignments(text, key)
    problem = remove_limits(key.problem, max(len(alignment.log) for alignment in alignments))
    reference = _ReferenceRun(partial(iter_run_checkpoints, problem, key.changes))
    match_counts = [reference.count_matching_records(alignment) for alignment in alignments]

    matching = [a for a, count in zip(alignments, match_counts, strict=True) if count == len(a.log)]
    if matching:
        comparisons = (_check_completeness(alignment, reference, key) for alignment in matching)
        comparison = max(comparisons, key=lambda comparison: comparison.fraction)
        if comparison.first_wrong_cell and (found := _find_convention(problem, matching, must_end=True)):
            diagnosis = f"{comparison.diagnosis} " + _describe_convention(found[0])
            return replace(comparison, diagnosis=diagnosis, convention_name=found[0].name)
        return comparison

    alignment = alignments[match_counts.index(max(match_counts))]
    convention = None
    if found := _find_convention(problem, alignments):
        convention, alignment = found
    match_count = reference.count_matching_records(alignment)
    first_wrong_cell, explanation = _explain_difference(alignment, match_count, reference, problem, key)
    if convention:
        diagnosis = _describe_convention(convention)
    elif alignment.log.count_distinct_weights() < MIN_DISTINCT_WEIGHTS:
        diagnosis = (
            f"The log has under {MIN_DISTINCT_WEIGHTS} distinct weight vectors, too few to suggest a cause."
        )
    else:
        diagnosis = "None of the usual conventions or bugs gives the same numbers."
    fraction = Fraction(match_count, len(alignment.log))
    return ProgramComparison(
        fraction, first_wrong_cell, explanation, diagnosis, convention and convention.name
    )


def diagnose_table(grade: TableGrade, key: AnswerKey) -> str:
    """Return a sentence on a convention that gives every weight in a table that is not the key's, or ""."""
    results = [result for result in grade.results if result.step.number in grade.table.computed_cells]
    rows = [result.written[Role.WEIGHT] for result in results]
    if not grade.first_wrong_cell or any(
        value is None or not -1e300 < value < 1e300 for row in rows for value in row
    ):
        return ""
    records = [[float(value or 0) for value in row] for row in rows]
    tolerance = FLOAT32_ERROR if key.problem.is_exact else max(grade.results[0].weight_tolerances)
    log = WeightLog(records, {index: index for index in range(len(key.problem.parameter_names))}, tolerance)
    if not any(log.find_differences(index, result.step.after.values) for index, result in enumerate(results)):
        return ""
    alignment = Alignment(
        log, "update" if key.problem.settings.mistakes_only else "step", includes_start=False
    )
    found = _find_convention(remove_limits(key.problem, len(log)), [alignment])
    return _describe_convention(found[0]) if found else ""


def _list_alignments(text: str, key: AnswerKey) -> list[Alignment]:
    """Return the plausible alignments of `text`, the likeliest first."""
    declared = find_declared_cadence(text)
    # With no counter to go by, a cadence that the text names is likelier than one that it doesn't.
    cadences = [declared] if declared else sorted(CADENCES, key=lambda name: name not in text.lower())
    alignments = [
        Alignment(log, cadence, includes_start)
        for log in iter_weight_logs(text, key.problem)
        for cadence in cadences
        for includes_start in (False, True)
    ]
    if not alignments:
        names = format_list(key.csv_format.table.weight_columns)
        raise InputError(f"it has neither the table of steps with its header, nor lines of weights ({names})")
    return alignments


def _check_completeness(alignment: Alignment, reference: _ReferenceRun, key: AnswerKey) -> ProgramComparison:
    """Return the comparison for a log whose records all match, but which may stop before the run does."""
    log, cadence = alignment.log, alignment.cadence
    missing = list(reference.iter_later_differences(alignment, key.required_step_count))
    if not missing:
        return ProgramComparison(Fraction(1), None, [], f"This matches the run after every {cadence}.")
    step, weights = missing[0]
    index = log.find_differences(-1, weights)[0]
    heading = key.csv_format.table.weight_columns[index]
    return ProgramComparison(
        Fraction(len(log), len(log) + len(missing)),
        (step, heading),
        [f"The log ends too soon: by step {step:,}, {heading} becomes {format_number(weights[index])}."],
        f"This matches the run after every {cadence}, but stops before the run does.",
    )


def _find_convention(
    problem: TrainingProblem, alignments: Sequence[Alignment], *, must_end: bool = False
) -> tuple[Convention, Alignment] | None:
    """Return the first convention that reproduces every record of an alignment with enough variety.

    With `must_end`, the convention's weights must also not change after the last record.
    """
    for convention in iter_conventions(problem):
        reference = _ReferenceRun(convention.iter_checkpoints)
        for alignment in alignments:
            is_reproduced = reference.count_matching_records(alignment) == len(alignment.log)
            if is_reproduced and must_end:
                is_reproduced = not any(reference.iter_later_differences(alignment))
            if is_reproduced and alignment.log.count_distinct_weights() >= MIN_DISTINCT_WEIGHTS:
                return convention, alignment
    return None


def _describe_convention(convention: Convention) -> str:
    return convention.description + " gives the same numbers on every line."


def _explain_difference(
    alignment: Alignment,
    record_index: int,
    reference: _ReferenceRun,
    problem: TrainingProblem,
    key: AnswerKey,
) -> tuple[tuple[int, str], list[str]]:
    """Return the first wrong cell of the record at `record_index`, and the arithmetic that leads to it."""
    log, headings = alignment.log, key.csv_format.table.weight_columns
    record_number = record_index + (not alignment.includes_start)
    checkpoints = list(
        islice(reference.iter_checkpoints(alignment._replace(includes_start=True)), record_number + 1)
    )
    step, weights = checkpoints[-1]
    indices = log.find_differences(record_index, weights)
    printed = log.get_weights(record_index)
    differences = "; ".join(
        f"{headings[index]} is {printed[index]:.12g}, but should be {format_number(weights[index])}"
        for index in indices[:MAX_EQUATIONS]
    )
    if record_number == 0:
        lines = [f"At the start, {differences}."]
    elif record_number >= len(checkpoints):
        lines = [f"After the run stops at step {step:,}, {differences}."]
    else:
        first_step = checkpoints[-2].step + 1
        position = f"{alignment.cadence} {record_number:,}"
        if alignment.cadence != "step":
            position += f" (step {step:,})"
        lines = [
            f"After {position}, {differences}.",
            *_explain_steps(problem, key, first_step, step, indices),
        ]
    return (step, headings[indices[0]]), lines


def _explain_steps(
    problem: TrainingProblem, key: AnswerKey, first_step: int, last_step: int, weight_indices: list[int]
) -> Iterator[str]:
    """Yield the arithmetic of the steps in a range. Of many, only the first few that update or tie."""
    run, table_format = Run(problem, key.changes, record_curve=False), key.worksheet_format
    is_batch = problem.learner.settings.batch
    if len(problem.parameter_names) <= MAX_EQUATIONS:
        weight_indices = list(range(len(problem.parameter_names)))
    run.seek((first_step - 1) // run.epoch_length * run.epoch_length if is_batch else first_step - 1)
    is_short_range = last_step - first_step < MAX_EXPLAINED_STEPS
    pending: list[StepCalculation] = []
    shown_count = hidden_update_count = 0
    for step in run.iter_steps(last_step):
        calculation = StepCalculation.from_weights(problem, step.row, step.rate, step.before.values)
        pending.append(calculation)
        is_notable = is_short_range or step.updated or step.prediction.is_tie or step.number == last_step
        is_shown = step.number >= first_step and is_notable and shown_count < MAX_EXPLAINED_STEPS
        applied = pending if is_update_step(problem, step.number) else []
        if is_shown:
            shown_count += 1
            output_indices = range(min(MAX_EQUATIONS, len(step.prediction.scores)))
            sums = "; ".join(
                format_score_equation(calculation, table_format, index) for index in output_indices
            )
            yield f"Step {step.number:,}, row {step.row + 1:,}: {sums}."
            yield f"  {describe_decision(calculation, table_format)}."
        elif step.updated and step.number >= first_step:
            hidden_update_count += 1
        if (is_shown or is_batch) and any(calculation.calls_for_update for calculation in applied):
            equations = (
                format_update_equation(step.before.values, applied, table_format, index)
                for index in weight_indices[:MAX_EQUATIONS]
            )
            yield f"  {'; '.join(equations)}."
        if applied:
            pending = []
    if hidden_update_count:
        yield f"Not shown: {format_count(hidden_update_count, 'more step')} with an update."
