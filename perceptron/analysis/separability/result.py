"""The result of a separability check, and the parts of a problem that it depends on."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from perceptron.number_format import to_fraction
from perceptron.training.problem import TrainingProblem

Hyperplane = tuple[Fraction, ...]  # the weights, then the bias


class MaxMarginSeparator(NamedTuple):
    """The hyperplane that is farthest from its nearest rows (`support_rows`), in the table's units."""

    hyperplane: Hyperplane
    margin: float
    support_rows: tuple[int, ...]


@dataclass(frozen=True)
class SeparabilityResult:
    """Whether the training rows are linearly separable, with the evidence.

    Attributes:
        separable: True or False if proved, and None if undecided.
        hyperplane: A separator w*, for the inputs as the learner receives them (perhaps standardized).
        table_hyperplane: Approximately the same separator, rounded, in the table's units.
        margin: γ, the minimum distance of a row from w*, counting the bias as one more weight.
        radius: R, the maximum norm of a row, with 1 appended for the bias.
        mistake_bound: (R/γ)² rounded down, or None if γ is 0.
        max_margin: The separator with the maximum geometric margin, if it was found.
        conflict: If not separable, (row, multiplier) pairs for which the weighted sums of the two
            classes' inputs are equal.
        conflict_inputs: The exact inputs of the rows in `conflict`.
        origin_multiplier: The multiplier of the origin in `conflict`. A fixed bias decides the origin's
            class, so the origin can act as one more row.
        too_large: Whether the result is undecided because of the problem's size, not a timeout.
        solver_error: The status with which HiGHS failed before an undecided result, if it did.
    """

    separable: bool | None
    hyperplane: Hyperplane = ()
    table_hyperplane: Hyperplane = ()
    margin: float = 0.0
    radius: float = 0.0
    mistake_bound: int | None = None
    max_margin: MaxMarginSeparator | None = None
    conflict: tuple[tuple[int, int], ...] = ()
    conflict_inputs: tuple[tuple[Fraction, ...], ...] = ()
    origin_multiplier: int = 0
    too_large: bool = False
    solver_error: str = ""


def get_fixed_bias(problem: TrainingProblem) -> Fraction | None:
    """Return the bias minus the score threshold if training can't change it in `problem`, otherwise None.

    For a model with one unit per class, the bias is the difference between the two units' biases.
    """
    settings, model = problem.learner.settings, problem.initial_model
    if not (settings.no_bias or settings.fixed_bias) or model.hidden_count:
        return None
    *other_biases, last_bias = (to_fraction(model.to_value(unit[-1])) for unit in model.scaled_weights)
    return last_bias - sum(other_biases) - to_fraction(problem.decision_rule.score_threshold)


def uses_centered_origin(problem: TrainingProblem) -> bool:
    """Return whether separability depends on the means: `problem` is standardized and its bias is fixed."""
    return bool(problem.transform.means) and get_fixed_bias(problem) is not None


def get_cache_key(problem: TrainingProblem) -> object:
    """Return a value that is equal for problems with the same separability result as `problem`."""
    return problem.dataset, problem.transform, get_fixed_bias(problem), problem.decision_rule.tie


def to_json_fields(result: SeparabilityResult, problem: TrainingProblem) -> dict[str, Any]:
    """Return the documented fields of `check` for the `result` of `problem`. Rows are numbered from 1."""
    fields: dict[str, Any] = {
        "separable": result.separable,
        "rows": len(problem.dataset),
        "rows_left_out": problem.source_dataset.dropped_row_count,
        "features": problem.input_names,
    }
    cited_rows: list[int] = []
    if result.separable:
        fields |= _get_separator_fields(result, problem)
        if result.max_margin:
            cited_rows = list(result.max_margin.support_rows)
    elif result.conflict:
        cited_rows = [row for row, _ in result.conflict]
        fields["conflict"] = [row + 1 for row in cited_rows]
        fields["multipliers"] = [multiplier for _, multiplier in result.conflict]
        if result.origin_multiplier:
            fields["origin_multiplier"] = result.origin_multiplier
        if uses_centered_origin(problem):
            fields["measured_from"] = problem.transform.means
    if cited_rows and problem.dataset.line_numbers is not None:
        fields["lines"] = problem.dataset.line_numbers[cited_rows].tolist()
    return fields


def _get_separator_fields(result: SeparabilityResult, problem: TrainingProblem) -> dict[str, Any]:
    hyperplane, max_margin = result.table_hyperplane, result.max_margin
    fields: dict[str, Any] = {"weights": hyperplane[:-1], "bias": hyperplane[-1], "margin": result.margin}
    if result.mistake_bound is not None and problem.is_perceptron_from_zero:
        fields |= {"radius": result.radius, "mistake_bound": result.mistake_bound}
    if problem.transform.means:
        fields["margin_units"] = "standardized"
    fields["geometric_margin"] = max_margin.margin if max_margin else None
    if max_margin:
        fields["widest_weights"] = max_margin.hyperplane[:-1]
        fields["widest_bias"] = max_margin.hyperplane[-1]
        fields["nearest_rows"] = [row + 1 for row in max_margin.support_rows]
    return fields
