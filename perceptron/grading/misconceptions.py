"""Systematic errors, and the rule for naming one: it must explain every error under its criterion."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, repeat
from typing import NamedTuple

from perceptron.grading.step_calculation import StepCalculation, UpdateTerm, Weights, apply_updates
from perceptron.grading.step_results import StepResult
from perceptron.grading.table_format import Role
from perceptron.grading.tolerance import Tolerance, compute_rounding_error
from perceptron.homework.rubric import DECISION, UPDATE, WEIGHTED_SUM, Criterion
from perceptron.number_format import Number

MIN_STEPS_TO_NAME = 3


class Misconception(NamedTuple):
    name: str
    advice: str


# Each gives the mistaken score, from the right score and the bias.
SCORE_MISCONCEPTIONS: dict[Misconception, Callable[[Number, Number], Number]] = {
    Misconception("forgotten bias in the score", "Add the bias to the sum of the products."): (
        lambda score, bias: score - bias
    ),
    Misconception("subtracted bias", "The bias is added, with its own sign."): (
        lambda score, bias: score - 2 * bias
    ),
    Misconception("reversed sign of the score", "Each of these scores has the opposite sign."): (
        lambda score, bias: -score
    ),
}

# Each gives the mistaken error, from the right calculation.
ERROR_MISCONCEPTIONS: dict[Misconception, Callable[[StepCalculation], Number]] = {
    Misconception("reversed sign of the error", "The error is positive when the output is too low."): (
        lambda calculation: -calculation.error
    ),
    Misconception("doubled rate from an error of ±2", "Each of these errors is twice its size."): (
        lambda calculation: 2 * calculation.error
    ),
    Misconception("error from the score", "This learner's error is not the target minus the score."): (
        lambda calculation: calculation.target - calculation.prediction.score
    ),
    Misconception(
        "error from the prediction", "This learner's error is not the target minus the prediction."
    ): (lambda calculation: calculation.target - (calculation.prediction.label or 0)),
}

# Each gives the mistaken change to a weight, from the factors of the right one.
UPDATE_MISCONCEPTIONS: dict[Misconception, Callable[[UpdateTerm], Number]] = {
    Misconception(
        "reversed sign of the update", "The change is added to the weight, with the error's sign."
    ): (lambda term: -term.change),
    Misconception("forgotten rate", "Multiply each change by the learning rate."): (
        lambda term: term.change / term.rate
    ),
    Misconception("doubled rate", "Each of these changes is twice its size."): lambda term: 2 * term.change,
    Misconception("halved rate", "Each of these changes is half its size."): lambda term: term.change / 2,
    Misconception("forgotten bias in the update", "The bias is updated too, with an input of 1."): (
        lambda term: 0 if term.is_bias else term.change
    ),
    Misconception("forgotten rate in the bias", "The change to the bias is multiplied by the rate too."): (
        lambda term: term.change / term.rate if term.is_bias else term.change
    ),
    Misconception("forgotten input in the update", "Multiply each weight's change by its own input."): (
        lambda term: term._replace(input=1).change
    ),
    Misconception("moved a fixed bias", "On this sheet the bias never changes."): (
        lambda term: term._replace(is_fixed=False).change
    ),
}

TIE_RULE = Misconception("tie rule", "Each of these scores is a tie; the sheet's conventions give the rule.")
FORGOTTEN_Y = Misconception("forgotten y", "Multiply the score by y, which is -1 or +1.")
FORGOTTEN_MARGIN = Misconception(
    "forgotten margin", "A row inside the margin is a mistake, even on its own side."
)
WRITTEN_LATE = Misconception(
    "weights from before the step", "Write on each line the weights after its update."
)
NO_UPDATE = Misconception(
    "weights that never move", "When the score calls for an update, change the weights."
)
CHANGE_ONLY = Misconception("change without the old value", "Add the change to the previous weight.")
UNBATCHED = Misconception("single updates for a batch", "Add the changes only at the epoch's last row.")
TOO_FEW_PLACES = Misconception(
    "too few places in the weights", "Keep the decimal places that the sheet asks for."
)


def find_misconception(
    criterion: Criterion, results: Sequence[StepResult], tolerance: Tolerance
) -> Misconception | None:
    """Return the first misconception that explains every error under `criterion`, in three steps or more."""
    errors = [result for result in results if result.has_error(criterion)]
    if len(errors) < MIN_STEPS_TO_NAME or not all(result.has_score for result in errors):
        return None
    if criterion is UPDATE and _are_weights_written_late(results, tolerance):
        return WRITTEN_LATE
    explain = {WEIGHTED_SUM: _explain_score, DECISION: _explain_decision, UPDATE: _explain_update}[criterion]
    candidates = list(explain(errors[0], tolerance))
    for result in errors[1:]:
        explanations = set(explain(result, tolerance)) if candidates else set()
        candidates = [candidate for candidate in candidates if candidate in explanations]
    return candidates[0] if candidates else None


def _explain_score(result: StepResult, tolerance: Tolerance) -> Iterator[Misconception]:
    """Yield the misconceptions that give the written scores."""
    calculation = result.from_weights
    biases = [unit.bias for unit in calculation.model.output_units]
    for misconception, compute_score in SCORE_MISCONCEPTIONS.items():
        scores = list(map(compute_score, calculation.prediction.scores, biases))
        if tolerance.are_close(result.written[Role.SCORE], scores, repeat(result.score_tolerance)):
            yield misconception


def _explain_decision(result: StepResult, tolerance: Tolerance) -> Iterator[Misconception]:
    """Yield the misconceptions that give the written decision cells."""
    calculation, written = result.from_score, result.written
    wrong_roles = {role for role, _ in result.wrong_columns[DECISION]}
    if any(None in written[role] for role in wrong_roles):
        return
    if calculation.prediction.is_tie and wrong_roles <= {Role.PREDICTION, Role.UPDATE_FLAG, Role.ERROR}:
        margin_is_zero = not calculation.problem.learner.settings.margin
        if wrong_roles != {Role.ERROR} and margin_is_zero:
            yield TIE_RULE
    if Role.MARGIN in wrong_roles and written[Role.MARGIN] == written[Role.SCORE]:
        yield FORGOTTEN_Y
    skips_update = written[Role.ERROR] + written[Role.UPDATE_FLAG] == [0]
    is_on_right_side = calculation.prediction.label == calculation.target
    if calculation.problem.learner.settings.margin and skips_update and is_on_right_side:
        yield FORGOTTEN_MARGIN
    if wrong_roles == {Role.ERROR}:
        for misconception, compute_error in ERROR_MISCONCEPTIONS.items():
            if tolerance.is_close(written[Role.ERROR][0], compute_error(calculation), tolerance.for_decision):
                yield misconception


def _explain_update(result: StepResult, tolerance: Tolerance) -> Iterator[Misconception]:
    """Yield the misconceptions that give the written weights."""
    previous, written = result.state.weights, result.written[Role.WEIGHT]

    def is_written(weights: Weights) -> bool:
        return tolerance.are_close(written, weights, result.weight_tolerances)

    if tolerance.are_close(written, previous, repeat(0)):
        yield NO_UPDATE
    for misconception, compute_change in UPDATE_MISCONCEPTIONS.items():
        if is_written(apply_updates(previous, result.applied, compute_change)):
            yield misconception
    if is_written(apply_updates((0,) * len(previous), result.applied)):
        yield CHANGE_ONLY
    if result.step.problem.learner.settings.batch and is_written(
        apply_updates(previous, [result.from_score])
    ):
        yield UNBATCHED
    places = tolerance.weight_places - 1
    is_rounded = all(weight is not None and round(weight, places) == weight for weight in written)
    coarse_tolerances = (fine + compute_rounding_error(places) for fine in result.weight_tolerances)
    if is_rounded and tolerance.are_close(written, result.expected_weights, coarse_tolerances):
        yield TOO_FEW_PLACES


def _are_weights_written_late(results: Sequence[StepResult], tolerance: Tolerance) -> bool:
    """Return whether every line has the weights that the line before should have ended with."""
    first = results[0]
    return tolerance.are_close(
        first.written[Role.WEIGHT], first.state.weights, first.weight_tolerances
    ) and all(
        tolerance.are_close(later.written[Role.WEIGHT], earlier.expected_weights, earlier.weight_tolerances)
        for earlier, later in pairwise(results)
    )
