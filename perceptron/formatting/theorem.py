"""Sentences on when the convergence theorem applies, and its inequalities with a run's numbers."""

from fractions import Fraction

from perceptron.analysis.convergence_bounds import WeightGrowth
from perceptron.analysis.separability.result import SeparabilityResult
from perceptron.number_format import format_compact
from perceptron.training.problem import TrainingProblem

MAX_PLOTTED_BOUND = 10**20  # of (R/γ)²; beyond it, rounding error would be visible in w·w*
MAX_PLOTTED_RADIUS = 1e140


def explain_inapplicable_bound(problem: TrainingProblem, has_manual_changes: bool) -> str:
    """Return why the mistake bound doesn't apply to a run of `problem`, or "" if it does.

    `has_manual_changes` says whether the run's rate or weights were changed by hand.
    """
    settings = problem.learner.settings
    reasons = {
        f"uses the {settings.learner} learner": not problem.learner.has_mistake_bound,
        "updates within a margin": settings.margin,
        "updates in batches": settings.batch,
        "has a fixed bias": settings.fixed_bias,
        "doesn't start from zero": any(problem.initial_values),
        "was changed by hand": has_manual_changes,
    }
    for reason, applies in reasons.items():
        if applies:
            return f"The mistake bound is for the plain perceptron from zero at one rate; this run {reason}."
    return ""


def explain_inapplicable_theorem(
    result: SeparabilityResult | None, problem: TrainingProblem, has_manual_changes: bool
) -> str:
    """Return why the convergence theorem can't be plotted for a run of `problem`, or "" if it can.

    `result` is None while the separability check is running.
    """
    if not len(problem.dataset):
        return "There are no rows yet."
    if reason := explain_inapplicable_bound(problem, has_manual_changes):
        return f"The theorem doesn't apply. {reason}"
    if result is None:
        return "Looking for a separating line…"
    if result.separable is None:
        return "Whether the theorem applies is undecided: it needs a separating line, and none was found."
    requirement = "The theorem doesn't apply: it needs a line that separates the classes with a margin"
    if not result.separable:
        constraint = "" if problem.learner.has_bias else " without a bias"
        return f"{requirement}. These rows are not linearly separable{constraint}, so the run need not stop."
    if result.mistake_bound is None:
        return f"{requirement}, and a row lies on the one that was found."
    if result.mistake_bound > MAX_PLOTTED_BOUND or result.radius > MAX_PLOTTED_RADIUS:
        bound = format_bound(result.mistake_bound)
        return f"The margin is too narrow to draw: the theorem allows {bound} updates."
    return ""


def format_bound(bound: int) -> str:
    """Return the mistake bound `bound` in full, or in scientific notation if it has over 15 digits."""
    return f"{bound:,}" if bound < 10**15 else format_compact(Fraction(bound), 8)


def format_inequalities(current: WeightGrowth, result: SeparabilityResult) -> tuple[str, str]:
    """Return the theorem's upper and lower inequalities, with the values of `current` and `result`."""
    squared_norm = format_compact(current.norm * current.norm, 7)
    upper_bound = format_compact(current.update_count * result.radius * result.radius, 7)
    projection = format_compact(current.projection, 7)
    lower_bound = format_compact(current.update_count * result.margin, 7)
    return f"|w|² = {squared_norm} ≤ kR² = {upper_bound}", f"w·w* = {projection} ≥ kγ = {lower_bound}"


def format_update_bound(update_count: int, mistake_bound: int) -> str:
    """Return the theorem's conclusion for a run that has made `update_count` updates."""
    return f"k = {update_count:,} ≤ (R/γ)² = {format_bound(mistake_bound)}"
