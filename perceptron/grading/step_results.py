"""Applying the rubric to each step of a table, with follow-through.

A step is checked against the student's previous weights. After a wrong number, the student may continue
from the number written or from the right one, so an error that was only miscopied costs only its own step.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple, cast

from perceptron.grading.answer_key import AnswerKey
from perceptron.grading.cell_values import TIE_LABEL, is_unchanged_mark, parse_cell
from perceptron.grading.step_calculation import StepCalculation, Weights, apply_updates, is_update_step
from perceptron.grading.submitted_table import SubmittedTable
from perceptron.grading.table_format import DECISION_ROLES, Role
from perceptron.grading.tolerance import REQUIRED_PLACES, Tolerance, compute_rounding_error
from perceptron.homework.rubric import DECISION, UPDATE, WEIGHTED_SUM, Criterion
from perceptron.number_format import Number
from perceptron.training.snapshot import Step

MAX_STATES = 4
WrittenValues = dict[Role, list[Number | None]]  # None for a blank or unreadable cell


class StudentState(NamedTuple):
    """Weights that the student may be continuing from."""

    weights: Weights
    is_rounded: bool = False
    pending: tuple[StepCalculation, ...] = ()  # in batch mode, the epoch's steps so far


@dataclass(frozen=True)
class StepResult:
    step: Step  # the key's
    state: StudentState  # before the step
    written: WrittenValues  # an unchanged weight has its previous value
    from_weights: StepCalculation  # what follows from the previous weights
    from_score: StepCalculation  # what follows from the written score, or from the weights if there is none
    applied: tuple[StepCalculation, ...]  # the steps whose updates are due now
    expected_weights: Weights
    score_tolerance: float
    weight_tolerances: list[float]
    wrong_columns: dict[Criterion, list[tuple[Role, int]]]  # each by its role, and its index in that role
    is_update_counted: bool
    next_states: list[StudentState]

    @property
    def has_score(self) -> bool:
        return None not in self.written[Role.SCORE]

    def is_counted(self, criterion: Criterion) -> bool:
        return criterion is not UPDATE or self.is_update_counted

    def has_error(self, criterion: Criterion) -> bool:
        return bool(self.wrong_columns[criterion])


def iter_step_results(table: SubmittedTable, key: AnswerKey, tolerance: Tolerance) -> Iterator[StepResult]:
    """Yield the result of each listed step of `key`, under the reading that is best for the student."""
    states: list[StudentState] = []
    previous_weights: Weights = ()
    for step in key.iter_steps(max(table.computed_cells)):
        if step.before.values != previous_weights:  # the first step, or weights that the sheet sets
            states = [StudentState(step.before.values, pending=states[0].pending if states else ())]
        previous_weights = step.after.values
        if not step.is_listed:
            continue
        results = [result for state in states for result in _check_step(table, step, state, tolerance)]
        best_rank = max(map(_rank_result, results))
        best_results = [result for result in results if _rank_result(result) == best_rank]
        yield best_results[0]
        states = _deduplicate([state for result in best_results for state in result.next_states])[:MAX_STATES]


def _rank_result(result: StepResult) -> tuple[bool, ...]:
    """Return a key that is greatest for the result that explains the most of what was written."""
    criteria = (WEIGHTED_SUM, UPDATE, DECISION)
    return tuple(result.has_score and not result.has_error(criterion) for criterion in criteria)


def _deduplicate(states: list[StudentState]) -> list[StudentState]:
    return [state for index, state in enumerate(states) if state not in states[:index]]


def _check_step(
    table: SubmittedTable, step: Step, state: StudentState, tolerance: Tolerance
) -> Iterator[StepResult]:
    """Yield a result from `state` for each calculation that the student's update may be based on."""
    written = _parse_step(table, step, state.weights)
    from_weights = StepCalculation.from_weights(step.problem, step.row, step.rate, state.weights)
    score_tolerance = tolerance.compute_for_score(from_weights, has_rounded_weights=state.is_rounded)
    wrong_scores = _find_wrong_columns(
        Role.SCORE, written, from_weights.prediction.scores, [score_tolerance], tolerance
    )
    has_score = None not in written[Role.SCORE]
    from_score = from_weights
    if has_score:
        from_score = from_weights.replace_scores(cast(list[Number], written[Role.SCORE]))
    wrong_decisions = _find_wrong_decisions(written, from_score, tolerance)

    bases = [from_score]
    if has_score and from_weights.prediction.scores != from_score.prediction.scores:
        is_decided_from_weights = not _find_wrong_decisions(written, from_weights, tolerance)
        if is_decided_from_weights and not wrong_scores:  # the written score is rounded
            wrong_decisions = []
            bases = [from_weights, from_score]
        elif is_decided_from_weights and wrong_decisions:  # the written score is miscopied
            bases.append(from_weights)
    if written[Role.MAPPED_INPUT] and None not in written[Role.MAPPED_INPUT]:
        bases.append(from_score.replace_mapped_inputs(cast(list[Number], written[Role.MAPPED_INPUT])))
    if not has_score:
        wrong_decisions = [(role, 0) for role in DECISION_ROLES if written[role]]

    for basis in bases:
        is_due = is_update_step(step.problem, step.number)
        applied = (*state.pending, basis) if is_due else ()
        pending = () if is_due else (*state.pending, basis)
        expected = apply_updates(state.weights, applied)
        tolerances = tolerance.compute_for_weights(
            len(expected), applied, has_rounded_weights=state.is_rounded
        )
        wrong_weights = _find_wrong_columns(Role.WEIGHT, written, expected, tolerances, tolerance)
        is_unchanged = tolerance.are_close(written[Role.WEIGHT], state.weights, repeat(0))
        is_update_counted = bool(wrong_weights) or not is_unchanged
        next_states = _list_next_states(
            written[Role.WEIGHT], expected, wrong_weights, pending, is_exact=step.problem.is_exact
        )
        if is_update_counted and not has_score:
            wrong_weights = wrong_weights or [(Role.WEIGHT, 0)]
        yield StepResult(
            step=step,
            state=state,
            written=written,
            from_weights=from_weights,
            from_score=from_score,
            applied=applied,
            expected_weights=expected,
            score_tolerance=score_tolerance,
            weight_tolerances=tolerances,
            wrong_columns={WEIGHTED_SUM: wrong_scores, DECISION: wrong_decisions, UPDATE: wrong_weights},
            is_update_counted=is_update_counted,
            next_states=next_states,
        )


def _parse_step(table: SubmittedTable, step: Step, previous_weights: Weights) -> WrittenValues:
    """Return the values written at `step`, taking an unchanged weight from `previous_weights`."""
    written = {
        role: [parse_cell(cell, role, step.problem) for cell in table.get_cells(step.number, role)]
        for role in Role
    }
    for index, cell in enumerate(table.get_cells(step.number, Role.WEIGHT)):
        if is_unchanged_mark(cell):
            written[Role.WEIGHT][index] = previous_weights[index]
    return written


def _find_wrong_columns(
    role: Role,
    written: WrittenValues,
    expected: Sequence[Number],
    float_tolerances: Sequence[float],
    tolerance: Tolerance,
) -> list[tuple[Role, int]]:
    """Return the columns with `role` that differ from `expected`. A single tolerance applies to them all."""
    return [
        (role, index)
        for index, value in enumerate(written[role])
        if not tolerance.is_close(value, expected[index], float_tolerances[index % len(float_tolerances)])
    ]


def _find_wrong_decisions(
    written: WrittenValues, calculation: StepCalculation, tolerance: Tolerance
) -> list[tuple[Role, int]]:
    """Return the decision columns that don't follow from the score of `calculation`."""
    wrong_columns = []
    for role in DECISION_ROLES:
        expected = calculation.get_values(role)
        wrong_columns += _find_wrong_columns(role, written, expected, [tolerance.for_decision], tolerance)
    if wrong_columns == [(Role.PREDICTION, 0)] and _is_prediction_within_rounding(written, calculation):
        return []
    return wrong_columns


def _is_prediction_within_rounding(written: WrittenValues, calculation: StepCalculation) -> bool:
    """Return whether a float score or probability is too near the threshold to rule out the prediction."""
    problem, rule = calculation.problem, calculation.problem.decision_rule
    if not problem.learner.has_float_errors or written[Role.PREDICTION] == [None]:
        return False
    if abs(float(calculation.prediction.score) - rule.score_threshold) < compute_rounding_error(
        REQUIRED_PLACES
    ):
        return True
    is_rounded_tie = rule.threshold is not None and written[Role.PROBABILITY] == [float(rule.threshold)]
    return is_rounded_tie and written[Role.PREDICTION] == [
        TIE_LABEL if rule.tie_label is None else rule.tie_label
    ]


def _list_next_states(
    written: Sequence[Number | None],
    expected: Weights,
    wrong_columns: list[tuple[Role, int]],
    pending: tuple[StepCalculation, ...],
    *,
    is_exact: bool,
) -> list[StudentState]:
    """Return the state with the written weights and, if any is wrong, the one with the expected weights."""
    wrong_indices = {index for _, index in wrong_columns}
    # In exact arithmetic, a right weight drops any rounding error from a spreadsheet.
    carried = tuple(
        expected[index] if value is None or (is_exact and index not in wrong_indices) else value
        for index, value in enumerate(written)
    )
    alternatives = [carried, expected] if wrong_indices else [carried]
    return [StudentState(weights, is_rounded=not is_exact, pending=pending) for weights in alternatives]
