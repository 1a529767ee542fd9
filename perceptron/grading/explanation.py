"""The arithmetic of a step, in plain text, for feedback and for comparing a program's run."""

from collections.abc import Iterable, Sequence

from perceptron.grading.cell_values import TIE_LABEL
from perceptron.grading.step_calculation import StepCalculation, Weights, apply_updates
from perceptron.grading.step_results import StepResult
from perceptron.grading.submitted_table import SubmittedTable
from perceptron.grading.table_format import DECISION_ROLES, Role, TableFormat
from perceptron.homework.rubric import DECISION, WEIGHTED_SUM, Criterion
from perceptron.number_format import Number, format_compact
from perceptron.text_format import format_count, format_list, quote_text

MAX_TERMS = 8  # shown in one sum
MAX_EQUATIONS = 6  # shown for one step


def format_number(value: Number) -> str:
    return format_compact(value, 16)


def format_score_equation(calculation: StepCalculation, table_format: TableFormat, output_index: int) -> str:
    """Return the weighted sum of one output unit, as in `score = 0.1 × 1 + (-0.2) × 0 + 0.3 = 0.4`."""
    weights, bias = calculation.model.output_units[output_index]
    pairs = zip(weights, calculation.prediction.mapped_inputs, strict=True)
    terms = _abbreviate([_format_product(pair) for pair in pairs])
    if calculation.problem.learner.has_bias:
        terms.append(_format_product([bias]))
    heading = table_format.list_headings(Role.SCORE)[output_index]
    return f"{heading} = {' + '.join(terms)} = {format_number(calculation.prediction.scores[output_index])}"


def describe_decision(calculation: StepCalculation, table_format: TableFormat) -> str:
    """Return the decision cells that follow from the score and the target of `calculation`."""
    scores = format_list(list(map(format_number, calculation.prediction.scores)))
    subject = "Scores" if len(calculation.prediction.scores) > 1 else "Score"
    tie = " (a tie)" if calculation.prediction.is_tie else ""
    cells = [
        f"{_get_display_heading(table_format, role)} "
        f"{_format_cell(calculation.get_values(role)[0], role, table_format)}"
        for role in DECISION_ROLES
        if role in table_format.roles
    ]
    target = table_format.table.format_label(calculation.target)
    return f"{subject} {scores}{tie} and target {target} give {format_list(cells)}"


def format_update_equation(
    weights: Weights, calculations: Sequence[StepCalculation], table_format: TableFormat, weight_index: int
) -> str:
    """Return the new value of one weight, as in `w(x1) = 0.1 + 0.1 × (-1) × 1 = 0`."""
    heading, old = table_format.table.weight_columns[weight_index], weights[weight_index]
    products = [
        _format_product(
            [term.error * term.input]
            if calculation.problem.learner.updates_by_error_only
            else [term.rate, term.error, term.input]
        )
        for calculation in calculations
        for term in calculation.terms
        if term.weight_index == weight_index and not term.is_fixed
    ]
    if not products:
        return f"{heading} stays {format_number(old)}"
    new = apply_updates(weights, calculations)[weight_index]
    return f"{heading} = {' + '.join([format_number(old), *_abbreviate(products)])} = {format_number(new)}"


def explain_error(result: StepResult, criterion: Criterion, table: SubmittedTable) -> list[str]:
    """Return sentences that work out the step of `result` under `criterion`, with the student's numbers."""
    table_format, wrong_columns = table.format, result.wrong_columns[criterion][:MAX_EQUATIONS]

    def describe_written(role: Role, index: int) -> str:
        cell = table.get_cells(result.step.number, role)[index]
        if cell:
            return f"you wrote {quote_text(cell, 24)}"
        return "you left it unchanged" if role is Role.WEIGHT else "you left it blank"

    if criterion is WEIGHTED_SUM:
        return [
            *_describe_mapped_inputs(result.from_weights),
            *(
                "From your previous weights, "
                f"{format_score_equation(result.from_weights, table_format, index)}; "
                f"{describe_written(role, index)}."
                for role, index in wrong_columns
            ),
        ]
    if not result.has_score:
        return ["The score is blank or unreadable, so there is nothing for this to follow from."]
    if criterion is DECISION:
        return [
            f"{describe_decision(result.from_score, table_format)}.",
            *(
                f"For {_get_display_heading(table_format, role)}, {describe_written(role, index)}."
                for role, index in wrong_columns
            ),
        ]
    equations = (
        f"{format_update_equation(result.state.weights, result.applied, table_format, index)}; "
        f"{describe_written(role, index)}."
        for role, index in wrong_columns
    )
    return [_describe_update_reason(result), *equations]


def _describe_mapped_inputs(calculation: StepCalculation) -> list[str]:
    """Return a sentence with the hidden activations or kernel values, if the score is computed from any."""
    values = calculation.prediction.mapped_inputs
    if calculation.problem.is_linear:
        return []
    names = calculation.problem.learner.list_unit_inputs()[-1][1]
    pairs = [f"{format_number(value)} for {name}" for name, value in zip(names, values, strict=True)]
    return [f"The inputs to the score are {format_list(pairs)}."]


def _describe_update_reason(result: StepResult) -> str:
    problem, calculation = result.step.problem, result.from_score
    if problem.learner.settings.batch and not result.applied:
        return "In a batch, the weights change only at the epoch's last row."
    if problem.learner.settings.batch:
        return "The changes from all of the epoch's rows are added here, each as rate × error × input."
    if not calculation.calls_for_update:
        return "Your score calls for no update."
    reason = f"Your score calls for an update, with error {format_number(calculation.error)}."
    if problem.learner.updates_by_error_only:
        return reason
    error_name = "error" if len(problem.learner.unit_sizes) == 1 else "its unit's error"
    return f"{reason} Each weight changes by rate × {error_name} × input."


def _get_display_heading(table_format: TableFormat, role: Role) -> str:
    return "prediction" if role is Role.PREDICTION else table_format.list_headings(role)[0]


def _format_cell(value: Number, role: Role, table_format: TableFormat) -> str:
    if role is Role.PREDICTION:
        return "tie" if value == TIE_LABEL else table_format.table.format_label(int(value))
    if role is Role.UPDATE_FLAG:
        return "yes" if value else "no"
    return format_number(value)


def _format_product(factors: Iterable[Number]) -> str:
    return " × ".join(
        f"({format_number(factor)})" if factor < 0 else format_number(factor) for factor in factors
    )


def _abbreviate(terms: list[str]) -> list[str]:
    """Return `terms`, with those after the first `MAX_TERMS` replaced by their count."""
    if len(terms) <= MAX_TERMS:
        return terms
    return [*terms[:MAX_TERMS], format_count(len(terms) - MAX_TERMS, "more term")]
