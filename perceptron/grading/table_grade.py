"""The grade of a table of steps under the rubric, and the reasons for withholding it."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from perceptron.grading.answer_key import AnswerKey
from perceptron.grading.cell_values import is_unchanged_mark, parse_typed_number
from perceptron.grading.misconceptions import Misconception, find_misconception
from perceptron.grading.step_results import StepResult, iter_step_results
from perceptron.grading.submitted_table import SubmittedTable
from perceptron.grading.table_format import Role
from perceptron.grading.tolerance import REQUIRED_PLACES, Tolerance, compute_rounding_error
from perceptron.homework.rubric import CRITERIA, UPDATE, WEIGHTED_SUM, Criterion
from perceptron.io.export.worksheet import compute_weight_decimal_places
from perceptron.number_format import Number, find_max_abs
from perceptron.training.snapshot import Step


class CriterionGrade(NamedTuple):
    earned_count: int
    counted_count: int
    fraction: Fraction
    first_error: StepResult | None
    misconception: Misconception | None


@dataclass(frozen=True)
class TableGrade:
    table: SubmittedTable
    results: list[StepResult]
    criteria: dict[Criterion, CriterionGrade]

    @property
    def fraction(self) -> Fraction:
        """The share of the full mark."""
        return sum(
            (criterion.share * grade.fraction for criterion, grade in self.criteria.items()), Fraction()
        )

    @property
    def misconceptions(self) -> list[Misconception]:
        return [grade.misconception for grade in self.criteria.values() if grade.misconception]

    @property
    def first_wrong_cell(self) -> tuple[int, str] | None:
        """The step number and column of the first error. The prediction's column has its CSV name."""
        for result in self.results:
            for criterion in CRITERIA:
                for role, index in result.wrong_columns[criterion]:
                    heading = (
                        "says" if role is Role.PREDICTION else self.table.format.list_headings(role)[index]
                    )
                    return result.step.number, heading
        return None


def grade_table(table: SubmittedTable, key: AnswerKey) -> TableGrade:
    """Return the grade of `table` under each criterion."""
    tolerance = Tolerance(key.problem, table)
    results = list(iter_step_results(table, key, tolerance))
    criteria = {}
    for criterion in CRITERIA:
        counted = [result for result in results if result.is_counted(criterion)]
        errors = [result for result in counted if result.has_error(criterion)]
        earned_count = len(counted) - len(errors)
        if counted:
            fraction = Fraction(earned_count, len(counted))
        else:
            # Scores that never call for an update earn its share only if the key's don't either.
            key_has_updates = any(result.step.after.values != result.step.before.values for result in results)
            fraction = Fraction(not key_has_updates and any(result.has_score for result in results))
        misconception = find_misconception(criterion, results, tolerance)
        criteria[criterion] = CriterionGrade(
            earned_count, len(counted), fraction, errors[0] if errors else None, misconception
        )
    return TableGrade(table, results, criteria)


def find_review_reason(grade: TableGrade, key: AnswerKey, class_keys: Iterable[tuple[str, AnswerKey]]) -> str:
    """Return why the mark should be withheld for the teacher's review, or "" if it can be released.

    `class_keys` has the name and key of every sheet in the class.
    """
    if not grade.results:
        return ""
    if not matches_opening_steps(grade.table, key):
        for sheet_name, other_key in class_keys:
            if matches_opening_steps(grade.table, other_key):
                return f"the first three steps fit the sheet {sheet_name}, not this student's own"
    first = grade.results[0]
    if first.has_score and first.has_error(WEIGHTED_SUM) and first.has_error(UPDATE):
        return "neither the score nor the weights of the first step follow from this sheet's start"
    has_one_score = all(
        result.has_score and result.written[Role.SCORE] == first.written[Role.SCORE]
        for result in grade.results
    )
    key_has_one_score = len({result.step.prediction.scores for result in grade.results}) == 1
    is_key_rounded = all(_matches_scores(grade.table, result.step) for result in grade.results)
    if has_one_score and not key_has_one_score and not is_key_rounded:
        return "every step has the same score"
    return ""


def matches_opening_steps(table: SubmittedTable, key: AnswerKey, step_count: int = 3) -> bool:
    """Return whether the first `step_count` rows of `table` have the scores and weights of `key`."""
    # Every table may be compared with every key of its class, so most pairs must be ruled out cheaply.
    if table.first_score is None or not abs(table.first_score - key.first_score) < 0.1:
        return False
    steps = key.opening_steps[:step_count]
    return all(_matches_scores(table, step) and _matches_weights(table, step) for step in steps)


def _matches_scores(table: SubmittedTable, step: Step) -> bool:
    values = map(parse_typed_number, table.get_cells(step.number, Role.SCORE))
    pairs = zip(values, step.prediction.scores, strict=False)
    return all(_is_key_value(value, expected, step, REQUIRED_PLACES) for value, expected in pairs)


def _matches_weights(table: SubmittedTable, step: Step) -> bool:
    places = compute_weight_decimal_places(step.problem)
    cells = zip(
        table.get_cells(step.number, Role.WEIGHT), step.before.values, step.after.values, strict=False
    )
    return all(
        _is_key_value(old if is_unchanged_mark(cell) else parse_typed_number(cell), new, step, places)
        for cell, old, new in cells
    )


def _is_key_value(value: Number | None, expected: Number, step: Step, decimal_places: int) -> bool:
    """Return whether `value` is `expected`, allowing in float arithmetic for three steps of rounding."""
    allowance = 1e-9 if step.problem.is_exact else 3 * compute_rounding_error(decimal_places)
    return value is not None and find_max_abs(value - expected) <= allowance
