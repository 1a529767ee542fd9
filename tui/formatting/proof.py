"""Sentences that state and prove a separability result."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import NamedTuple

from perceptron.analysis.separability.result import (
    Hyperplane,
    SeparabilityResult,
    get_fixed_bias,
    uses_centered_origin,
)
from perceptron.formatting.class_labels import format_class_label
from perceptron.formatting.theorem import explain_inapplicable_bound, format_bound
from perceptron.number_format import format_compact
from perceptron.text_format import format_count, format_list, sanitize_text
from perceptron.training.presentation import uses_bipolar_notation
from perceptron.training.problem import TrainingProblem
from perceptron.training.sampling import select_test_rows
from perceptron.training.snapshot import RunSnapshot

MAX_TERMS = 6
MAX_LISTED_ROWS = 12


class ConflictTerm(NamedTuple):
    """One inequality in a proof of non-separability, with its multiplier in the contradictory sum."""

    name: str
    label: int
    multiplier: int
    inputs: tuple[Fraction, ...]  # the last is the bias input


def describe_boundary_shape(problem: TrainingProblem) -> str:
    """Return what a hyperplane in the inputs of `problem` is called: a line, plane, curve or surface."""
    products = problem.transform.products
    if products and (degree := len(products[-1])) == problem.settings.degree:
        return f"{'curve' if len(problem.dataset.feature_names) <= 2 else 'surface'} of degree {degree}"
    return "line" if problem.inputs.column_count <= 2 else "plane"


def format_headline(result: SeparabilityResult, problem: TrainingProblem) -> str:
    """Return a sentence on whether `result` finds `problem` separable, not separable or undecided."""
    if result.too_large:
        return "Undecided: a proof would take too many rows of so many features."
    if result.separable is None:
        return "Undecided: there was not enough time to prove it either way."
    boundary = describe_boundary_shape(problem) + _describe_bias_constraint(problem)
    row_noun = "training row" if problem.settings.split else "row"
    if result.separable:
        return f"Linearly separable: this {boundary} classifies every {row_noun} correctly."
    return f"Not linearly separable: no {boundary} classifies every {row_noun} correctly."


def _describe_bias_constraint(problem: TrainingProblem) -> str:
    """Return a phrase such as " through the origin" for the fixed bias of `problem`, or "" if it is free."""
    fixed_bias = get_fixed_bias(problem)
    if fixed_bias is None:
        return ""
    if fixed_bias == 0:
        return " through the rows' mean" if uses_centered_origin(problem) else " through the origin"
    if _is_untransformed_neuron(problem):
        return f" with the bias fixed at {format_compact(fixed_bias, 7)}"
    return " that the fixed bias allows"


def _is_untransformed_neuron(problem: TrainingProblem) -> bool:
    """Return whether `problem` is one neuron with a score threshold of 0 and unstandardized features."""
    return problem.is_single_neuron and not (problem.decision_rule.score_threshold or problem.transform.means)


def format_decision_rule(
    result: SeparabilityResult, problem: TrainingProblem, number_width: int = 12, max_terms: int = MAX_TERMS
) -> str:
    """Return the separating hyperplane of `result` as a rule, such as "Predict 1 when 2×x1 + 2×x2 - 3 > 0".

    At most `max_terms` terms are shown, with coefficients of at most `number_width` characters.
    """
    expression = _format_hyperplane(result.table_hyperplane, problem, number_width, max_terms)
    class_name = sanitize_text(format_class_label(problem, 1))
    units = ", in the table's own units" if problem.transform.means else ""
    return f"Predict {class_name} when {expression} {_get_inequality_symbol(1, problem)} 0{units}"


def _format_hyperplane(
    hyperplane: Hyperplane, problem: TrainingProblem, number_width: int, max_terms: int
) -> str:
    """Return `hyperplane` as a linear expression in the input names of `problem`, with the bias last."""
    names = (*problem.input_names, "")
    return _format_linear_expression(hyperplane.__getitem__, names, number_width, max_terms)


def describe_max_margin(
    result: SeparabilityResult, problem: TrainingProblem, number_width: int = 8, max_terms: int = MAX_TERMS
) -> Iterator[str]:
    """Yield sentences on the maximum-margin hyperplane of `result`, and on its support rows.

    `number_width` and `max_terms` limit the hyperplane's expression as in `format_decision_rule`.
    """
    max_margin = result.max_margin
    if not max_margin:
        if result.margin and len(set(problem.dataset.labels)) > 1:
            yield "The widest geometric margin was not found."
        return
    if max_margin.hyperplane == result.table_hyperplane:
        boundary = f"that {describe_boundary_shape(problem)}"
    else:
        boundary = f"{_format_hyperplane(max_margin.hyperplane, problem, number_width, max_terms)} = 0"
    margin = format_compact(max_margin.margin)
    if problem.transform.means:
        margin += " in the table's units"
    if problem.transform.products:
        margin += " among all the inputs"
    constraint = " with any bias" if get_fixed_bias(problem) else _describe_bias_constraint(problem)
    yield f"Widest geometric margin{constraint}: {margin}, for {boundary}."
    support_rows = max_margin.support_rows
    locations = describe_row_locations(support_rows, problem)
    yield f"Nearest to it: {_format_row_numbers(support_rows)}.{locations}"


def describe_mistake_bound(
    result: SeparabilityResult,
    problem: TrainingProblem,
    snapshot: RunSnapshot | None,
    has_manual_changes: bool,
) -> Iterator[str]:
    """Yield sentences on the margin γ, radius R and mistake bound in `result`.

    If the bound applies and `snapshot` is given, the last sentence has that run's update count.
    """
    if result.mistake_bound is None:
        yield "A row lies on it, so there is no margin and no mistake bound."
        return
    transformations = ["standardized"] if problem.transform.means else []
    if get_fixed_bias(problem) != 0:
        transformations.append("with 1 appended")
    qualifier = f" (rows {' and '.join(transformations)})" if transformations else ""
    margin, radius = format_compact(result.margin), format_compact(result.radius)
    yield f"The theorem's margin{qualifier}: γ = {margin}, longest row R = {radius}."
    if reason := explain_inapplicable_bound(problem, has_manual_changes):
        yield reason
        return
    yield f"Mistake bound: (R/γ)² = {format_bound(result.mistake_bound)} updates at most."
    if snapshot:
        suffix = "" if snapshot.outcome == "converged" else " so far"
        yield f"This run has made {snapshot.updates:,}{suffix}."


def describe_conflict(result: SeparabilityResult, problem: TrainingProblem) -> Iterator[str]:
    """Yield the inequality for each conflicting row in `result`, and then why they can't all hold."""
    input_count = problem.inputs.column_count
    fixed_bias = get_fixed_bias(problem)
    symbols = [f"w{index + 1}" for index in range(input_count)]
    if fixed_bias != 0:
        symbols.append("b")
    terms = [
        ConflictTerm(
            f"row {row_index + 1}", problem.dataset.labels[row_index], multiplier, (*inputs, Fraction(1))
        )
        for (row_index, multiplier), inputs in zip(result.conflict, result.conflict_inputs, strict=True)
    ]
    inequalities = [_format_row_inequality(term, symbols, problem) for term in terms[:MAX_LISTED_ROWS]]
    if fixed_bias and result.origin_multiplier:
        # The sign of a fixed bias is the constraint that a row at the origin would impose.
        origin = (*[Fraction(0)] * input_count, Fraction(1))
        terms.append(ConflictTerm("the fixed bias", int(fixed_bias > 0), result.origin_multiplier, origin))
        inequalities.append(f"the fixed bias has b {'>' if fixed_bias > 0 else '<'} 0")
    yield from inequalities[:MAX_LISTED_ROWS]
    if len(terms) > MAX_LISTED_ROWS:
        yield f"…and {format_count(len(terms) - MAX_LISTED_ROWS, 'more row')}."
    yield from _describe_contradiction(terms, symbols, problem)


def _format_row_inequality(term: ConflictTerm, symbols: Sequence[str], problem: TrainingProblem) -> str:
    """Return the constraint of `term` on the weights named `symbols`, as in "row 2 needs w1 + b > 0"."""
    if uses_bipolar_notation(problem):
        class_name = "y = +1" if term.label else "y = -1"
    else:
        class_name = sanitize_text(format_class_label(problem, term.label))
    subject = term.name if class_name in ("0", "1") else f"{term.name} ({class_name})"
    expression = _format_linear_expression(term.inputs.__getitem__, symbols, number_width=8)
    return f"{subject} needs {expression} {_get_inequality_symbol(term.label, problem)} 0"


def _describe_contradiction(
    terms: Sequence[ConflictTerm], symbols: Sequence[str], problem: TrainingProblem
) -> Iterator[str]:
    """Yield sentences that add up the inequalities of `terms` to a contradiction."""
    positive_terms = [term for term in terms if term.label == 1]
    negative_terms = [term for term in terms if term.label == 0]
    show_multipliers = len(terms) <= 6 and all(term.multiplier < 1000 for term in terms)
    format_terms = partial(_format_combination, show_multipliers=show_multipliers)
    if len(terms) == 1:
        yield "That can't hold."
    elif not positive_terms or not negative_terms:
        yield f"Yet {format_terms(terms)} comes to 0, so they can't all hold."
    else:
        # Hidden multipliers are normalized to add up to 1, which keeps the coefficients short.
        divisor = 1 if show_multipliers else sum(term.multiplier for term in positive_terms)

        def compute_coefficient(index: int) -> Fraction:
            return Fraction(sum(term.multiplier * term.inputs[index] for term in positive_terms), divisor)

        expression = _format_linear_expression(compute_coefficient, symbols, number_width=8)
        yield f"From {format_terms(positive_terms)}: {expression} {_get_inequality_symbol(1, problem)} 0."
        yield (
            f"From {format_terms(negative_terms)}: the same sum {_get_inequality_symbol(0, problem)} 0. "
            "Both can't hold."
        )


def format_conflict_notes(result: SeparabilityResult, problem: TrainingProblem) -> Iterator[str]:
    """Yield the notes that follow the conflict in `result`: its units, its rows' locations and its scope."""
    if problem.transform.means:
        centering = ", less their means" if uses_centered_origin(problem) else ""
        yield f"These inputs are in the table's own units{centering}."
    if locations := describe_row_locations([row_index for row_index, _ in result.conflict], problem):
        yield locations.strip()
    if is_conflict_skipped(result, problem):
        yield "The order leaves some of these rows out, so the run may still converge."
    if not problem.is_linear:
        shape = describe_boundary_shape(problem)
        yield f"The {problem.settings.learner} learner is not held to a {shape}, so it may do better."


def is_conflict_skipped(result: SeparabilityResult, problem: TrainingProblem) -> bool:
    """Return whether the explicit row order of `problem` omits a row of the conflict in `result`."""
    visited_rows = problem.settings.explicit_row_indices
    return bool(visited_rows) and any(row_index not in visited_rows for row_index, _ in result.conflict)


def describe_row_locations(row_indices: Sequence[int], problem: TrainingProblem) -> str:
    """Return a sentence, with a leading space, that locates the training rows `row_indices` in their source.

    A header, a dropped row or a split shifts the numbering. Return "" if the numbers are the same.
    """
    dataset = problem.dataset
    if dataset.line_numbers is not None:
        source_numbers, noun, source = dataset.line_numbers, "line", "the file"
    elif problem.settings.split:
        row_count = len(problem.source_dataset)
        is_test_row = select_test_rows(problem.settings.seed, row_count, row_count - len(dataset))
        source_numbers, noun, source = (~is_test_row).nonzero()[0] + 1, "row", "the whole table"
    else:
        return ""
    if all(source_numbers[index] == index + 1 for index in row_indices[:MAX_LISTED_ROWS]):
        return ""
    numbers = format_list(source_numbers[list(row_indices)].tolist(), MAX_LISTED_ROWS)
    subject = f"those are {noun}s" if len(row_indices) > 1 else f"that is {noun}"
    return f" In {source}, {subject} {numbers}."


def _format_row_numbers(row_indices: Sequence[int]) -> str:
    """Return the zero-based `row_indices` as one-based numbers, as in "rows 1 and 3"."""
    noun = "rows" if len(row_indices) > 1 else "row"
    return f"{noun} {format_list([index + 1 for index in row_indices], MAX_LISTED_ROWS)}"


def _format_combination(terms: Sequence[ConflictTerm], *, show_multipliers: bool) -> str:
    """Return the weighted sum of `terms`, as in "2×row 1 + row 3", or as a phrase without the multipliers."""
    if show_multipliers:
        return " + ".join(
            f"{term.multiplier}×{term.name}" if term.multiplier > 1 else term.name for term in terms
        )
    if len(terms) == 1:
        return f"a multiple of {terms[0].name}"
    return f"a blend of rows {format_list([term.name.removeprefix('row ') for term in terms], 5)}"


def _get_inequality_symbol(label: int, problem: TrainingProblem) -> str:
    """Return how a score must compare with 0 to predict `label`, under the tie rule of `problem`."""
    if problem.decision_rule.tie_label == label:
        return "≥" if label else "≤"
    return ">" if label else "<"


def _format_linear_expression(
    get_coefficient: Callable[[int], Fraction],
    names: Sequence[str],
    number_width: int,
    max_terms: int = MAX_TERMS,
) -> str:
    """Return the sum of `get_coefficient(index)` × `names[index]`, without zero terms. "" names a constant.

    Beyond `max_terms`, the middle terms are elided. Coefficients can be slow to compute, so they are
    requested only as needed.
    """

    def iter_terms(indices: Iterable[int]) -> Iterator[str]:
        for index in indices:
            if coefficient := get_coefficient(index):
                term = format_compact(abs(coefficient), number_width)
                if name := names[index]:
                    term = name if term == "1" else f"{term}×{name}"
                yield f"{'-' if coefficient < 0 else '+'} {term}"

    terms = list(islice(iter_terms(range(len(names))), max_terms + 1))
    if not terms:
        return "0"
    if len(terms) > max_terms:
        last_term = next(iter_terms(reversed(range(len(names)))))
        terms[max_terms - 2 :] = ["+ …", last_term]
    sign, _, expression = " ".join(terms).partition(" ")
    return expression if sign == "+" else f"-{expression}"
