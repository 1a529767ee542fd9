"""Sentences about how a run ended, and the formats of its metrics."""

from collections.abc import Iterator

from perceptron.analysis.recommendations import (
    Recommendation,
    compute_majority_baseline,
    needs_recommendation,
)
from perceptron.analysis.separability.result import SeparabilityResult, get_fixed_bias
from perceptron.models.metrics import Evaluation
from perceptron.number_format import format_compact
from perceptron.text_format import format_count, format_list
from perceptron.training.presentation import describe_rule
from perceptron.training.problem import TrainingProblem, list_ignored_settings
from perceptron.training.snapshot import RunSnapshot
from tui.formatting.proof import is_conflict_skipped

MAX_PRACTICAL_UPDATES = 10**8  # a larger mistake bound could take years of training


def describe_outcome(snapshot: RunSnapshot) -> str:
    """Return how the run in `snapshot` ended: convergence, a cycle, divergence, a limit or an interrupt."""
    problem = snapshot.problem
    updates = format_count(snapshot.updates, "update")
    duration = f"{format_count(snapshot.epoch, 'epoch')} and {updates}"
    convergence_condition = describe_rule(problem).convergence_condition
    if snapshot.outcome == "converged":
        if problem.settings.order == "random-mistake":
            return f"It converged after {updates}: no row is misclassified."
        if not snapshot.epoch_updates:
            return f"It converged after {duration}: a whole epoch changed nothing."
        return f"It converged after {duration}: {convergence_condition}."
    if snapshot.outcome == "cycle" and (cycle := snapshot.cycle):
        return (
            f"It is in a cycle of {format_count(cycle.length, 'epoch')}: "
            f"epoch {cycle.end_epoch:,} ended on the weights of epoch {cycle.start:,}."
        )
    if snapshot.outcome == "diverged":
        return (
            f"It diverged in epoch {snapshot.epoch:,}: "
            "the rate is too large, so each move overshoots further."
        )
    if snapshot.outcome == "limit" and not snapshot.step:
        return "Nothing was trained: the starting weights are the result."
    if snapshot.outcome == "limit":
        if not convergence_condition:
            return f"It is done after {duration}: this rule has nothing to converge on."
        warning = " It is diverging: the rate is too large." if _is_loss_growing(snapshot) else ""
        return f"It stopped at the limit, after {duration}.{warning}"
    return f"Interrupted after {duration}."


def _is_loss_growing(snapshot: RunSnapshot) -> bool:
    """Return whether the learner in `snapshot` can diverge, and its loss is over twice the initial loss."""
    problem = snapshot.problem
    if not (problem.learner.may_diverge and snapshot.has_evaluations):
        return False
    initial_loss = problem.evaluator.compute_metrics(problem.initial_model).loss
    return snapshot.current_evaluation.loss > 2 * initial_loss


def needs_separability_check(snapshot: RunSnapshot) -> bool:
    """Return whether the run in `snapshot` hit its limit, and only a proof can say if it would converge."""
    return snapshot.outcome == "limit" and snapshot.step > 0 and snapshot.problem.learner.has_mistake_bound


def describe_separability(
    result: SeparabilityResult | None, snapshot: RunSnapshot | None = None, has_manual_changes: bool = False
) -> str:
    """Return a sentence that states `result`, which is None while the check is running.

    Given `snapshot`, it also says what the result implies for that run. `has_manual_changes` says whether the
    rate or the weights were changed by hand, which voids the mistake bound.
    """
    if result is None:
        return "Checking whether the rows are linearly separable…"
    if result.separable is None:
        cause = f": the solver failed with the status '{result.solver_error}'" if result.solver_error else ""
        return f"Whether the rows are linearly separable is undecided{cause}."
    if snapshot is None:
        return f"The rows are {'' if result.separable else 'not '}linearly separable (proved)."
    subject = "The training rows" if snapshot.problem.settings.split else "The rows"
    if result.separable:
        implication = _describe_separable_implication(result, snapshot, has_manual_changes=has_manual_changes)
        return f"{subject} are linearly separable (proved){implication}."

    constraint = ""
    if (fixed_bias := get_fixed_bias(snapshot.problem)) is not None:
        constraint = " with this bias" if fixed_bias else " without a bias"
    statement = f"{subject} are not linearly separable{constraint} (proved)"
    if _has_no_errors(snapshot):
        return f"{statement}: only rounding makes these weights seem to classify them all."
    if is_conflict_skipped(result, snapshot.problem):
        return f"{statement}, counting those that the order skips."
    return f"{statement}, so no number of epochs would classify them all."


def _has_no_errors(snapshot: RunSnapshot) -> bool:
    """Return whether the result model in `snapshot` has been evaluated, and misclassifies no row."""
    return snapshot.has_evaluations and not snapshot.result_evaluation.error_count


def _describe_separable_implication(
    result: SeparabilityResult, snapshot: RunSnapshot, *, has_manual_changes: bool
) -> str:
    """Return a clause on whether more training would converge, or "" if the theorem doesn't cover the run."""
    problem = snapshot.problem
    if _has_no_errors(snapshot):
        return ", and these weights classify them all"
    if result.mistake_bound is None:
        return ", but the line found has no margin, so the rule may never converge"
    # The theorem covers the latest weights; their average may never classify every row correctly.
    is_averaged = problem.learner.result_name and not problem.learner.evaluates_each_update
    if (
        has_manual_changes
        or is_averaged
        or not snapshot.has_evaluations
        or not problem.is_perceptron_from_zero
        or problem.settings.explicit_row_indices
    ):
        return ""
    if problem.is_exact and result.mistake_bound > 1e300:
        return ", but far too narrowly for this rule"
    if not problem.is_exact and result.mistake_bound > 1e28:
        return ", but far too narrowly for this rule in floats"
    if result.mistake_bound > MAX_PRACTICAL_UPDATES:
        return f", but so narrowly that it could take up to {result.mistake_bound:.0e} updates"
    limit_name = "updates" if snapshot.updates == problem.settings.updates else "epochs"
    return f", so more {limit_name} would converge, within {result.mistake_bound:,} updates"


def compare_with_baseline(snapshot: RunSnapshot) -> Iterator[str]:
    """Yield a comparison with always predicting the majority class, if the run in `snapshot` did poorly."""
    if not needs_recommendation(snapshot):
        return
    majority_label, baseline_error_count = compute_majority_baseline(snapshot)
    baseline_error = format_percent(baseline_error_count / len(snapshot.problem.dataset))
    majority_name = snapshot.problem.class_names[majority_label]
    baseline = f"Always predicting {majority_name} gives a training error of {baseline_error}"
    if snapshot.result_evaluation.error_count >= baseline_error_count:
        yield f"{baseline}, so this is no better than guessing."
    else:
        yield f"{baseline}."


def format_recommendation(
    recommendation: Recommendation, snapshot: RunSnapshot, *, as_flags: bool = True
) -> str:
    """Return the settings in `recommendation`, and their training and test errors on the data of `snapshot`.

    The settings are written as command-line flags if `as_flags`, or else by their names in the form.
    """
    settings = [
        name if value == "on" else f"{name} {value}" for name, value in recommendation.option_strings.items()
    ]
    settings_text = " ".join(f"--{setting}" for setting in settings) if as_flags else ", ".join(settings)
    error_rate = format_percent(recommendation.error_count / len(snapshot.problem.dataset))
    sentence = f"Tried just now: {settings_text} gives a training error of {error_rate}"
    if recommendation.test_error_rate is None:
        return f"{sentence}."
    return f"{sentence} and a test error of {format_percent(recommendation.test_error_rate)}."


def describe_ignored_settings(problem: TrainingProblem, *, as_flags: bool = True) -> str:
    """Return a sentence naming the settings that the learner of `problem` ignores, or "" if there are none.

    The names are written as command-line flags if `as_flags`.
    """
    names = [f"--{name}" if as_flags else name for name in list_ignored_settings(problem.settings)]
    if not names:
        return ""
    return f"The {problem.settings.learner} learner has no use for {format_list(names, 30, 'or')}."


def describe_dropped_rows(problem: TrainingProblem) -> str:
    """Return how many rows of `problem` were dropped for missing values and in which columns, or ""."""
    dataset = problem.source_dataset
    if not dataset.dropped_row_count:
        return ""
    text = f"{format_count(dataset.dropped_row_count, 'row')} left out"
    if dataset.incomplete_columns:
        text += f", for gaps in {format_list(dataset.incomplete_columns, 4)}"
    return text


def describe_loss(problem: TrainingProblem, evaluation: Evaluation) -> str:
    """Return the name and value of the loss in `evaluation`, or "" if it only repeats the error count."""
    loss = problem.learner.loss
    return f"{loss.name} {format_loss(evaluation)}" if loss.function else ""


def format_loss(evaluation: Evaluation) -> str:
    """Return the loss of `evaluation`: a count in full, or any other number in 7 characters."""
    return f"{evaluation.loss:,}" if isinstance(evaluation.loss, int) else format_compact(evaluation.loss, 7)


def format_percent(fraction: float | None) -> str:
    """Return `fraction` as a percentage, with enough decimals not to round to 0% or 100%; "n/a" for None."""
    if fraction is None:
        return "n/a"
    percentage = 100 * fraction
    decimal_places = next((count for count in range(1, 9) if 0 < round(percentage, count) < 100), 1)
    return f"{percentage:.{decimal_places}f}%".replace(".0%", "%")
