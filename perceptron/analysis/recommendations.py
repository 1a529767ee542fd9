"""For a run that ended with errors: the majority baseline, and settings that do better in short trials."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from perceptron.errors import InputError
from perceptron.number_format import format_exact
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import JitPolicy, Run
from perceptron.training.snapshot import RunSnapshot

MAX_CELLS = 600_000  # on a larger table, the trials would take as long as the run did
MAX_TRIAL_EPOCHS = 20
TRIAL_MULTIPLICATIONS = 200_000  # a few hundredths of a second
SCORING_MULTIPLICATIONS = 100_000_000  # for a learner that evaluates every row after each update


class Recommendation(NamedTuple):
    """Settings to change, and the errors that a trial with them made."""

    option_strings: dict[str, str]  # includes the trial's limits
    error_count: int  # on the training rows
    test_error_rate: float | None = None  # reported, but not used to choose among the trials


def compute_majority_baseline(snapshot: RunSnapshot) -> tuple[int, int]:
    """Return the most common class of `snapshot`'s rows, and the error count of always predicting it."""
    class_counts = np.bincount(snapshot.problem.examples.targets, minlength=2)
    return int(class_counts.argmax()), int(class_counts.sum() - class_counts.max())


def needs_recommendation(snapshot: RunSnapshot) -> bool:
    """Return whether the run of `snapshot` has diverged, or has ended with misclassified rows.

    A run that took no step needs none, nor does one with numeric targets, which has no error count.
    """
    if snapshot.outcome is None or not (snapshot.step and snapshot.problem.has_classes):
        return False
    if snapshot.outcome == "converged" and snapshot.problem.learner.is_mistake_driven:
        return False
    return snapshot.outcome == "diverged" or snapshot.result_evaluation.error_count > 0


def find_recommendation(
    snapshot: RunSnapshot, jit_policy: JitPolicy, on_progress: Callable[[Run], None] = lambda run: None
) -> Recommendation | None:
    """Return the simplest change of settings that makes clearly fewer errors than `snapshot`, if any.

    Trials use `jit_policy`, and call `on_progress` periodically. They are limited by operation count
    rather than by time, so the result is reproducible.
    """
    problem = snapshot.problem
    max_error_count = 0.75 * snapshot.result_evaluation.error_count
    if snapshot.outcome == "diverged":
        _, max_error_count = compute_majority_baseline(snapshot)
    if problem.learner.training_matrix.array.size > MAX_CELLS:
        return None
    best = None
    for candidate in _iter_candidates(problem):
        with suppress(InputError):
            trial, option_strings = _build_trial(problem, candidate)
            run = Run(trial, jit_policy=jit_policy, record_curve=False)
            run.finish(on_progress)
            error_count = run.problem.evaluator.evaluate_model(run.result_model).error_count
            if error_count <= max_error_count and run.outcome != "diverged":
                test_evaluation = run.take_snapshot().test_evaluation
                test_error_rate = test_evaluation.error_rate if test_evaluation else None
                best = Recommendation(option_strings, error_count, test_error_rate)
                max_error_count = 0.9 * error_count - 0.5  # a more complex change must be clearly better
    return best


def _build_trial(
    problem: TrainingProblem, candidate: dict[str, str]
) -> tuple[TrainingProblem, dict[str, str]]:
    """Return `problem` with the options `candidate` and a trial's limits, and all the options changed."""
    row_count = len(problem.dataset)
    epoch_cost = row_count * problem.row_cost
    epochs = max(
        1, min(MAX_TRIAL_EPOCHS, problem.learner.default_epochs, TRIAL_MULTIPLICATIONS // epoch_cost)
    )
    max_updates = SCORING_MULTIPLICATIONS // epoch_cost
    trial = TrainingProblem.from_dataset(
        problem.source_dataset, problem.settings.with_options(candidate), problem.source_test_dataset
    )
    option_strings = candidate | {"epochs": str(epochs)}
    if trial.learner.evaluates_each_update and max_updates < epochs * row_count:
        option_strings["updates"] = str(max_updates)
    return trial.replace_settings(trial.settings.with_options(option_strings)), option_strings


def _iter_candidates(problem: TrainingProblem) -> Iterator[dict[str, str]]:
    """Yield the distinct changes to the options of `problem` that are worth a trial, simplest first."""
    learner, settings = problem.learner, problem.settings
    standardize = {} if settings.standardize else {"standardize": "on"}
    shuffle = {"order": "shuffle"} if settings.order == "given" and not settings.batch else {}
    candidates = [standardize, shuffle, standardize | shuffle]
    if learner.may_diverge:
        for divisor in (10, 1000):
            candidates.append(standardize | shuffle | {"rate": format_exact(settings.rate / divisor)})
    if learner.fallback_settings:
        candidates += [shuffle | learner.fallback_settings, standardize | shuffle | learner.fallback_settings]
    for index, candidate in enumerate(candidates):
        if candidate and candidate not in candidates[:index]:
            yield candidate
