"""Repeated runs of one problem over consecutive seeds."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from perceptron.data.dataset import Dataset
from perceptron.models.metrics import evaluate_model
from perceptron.settings.options import OptionSpec, make_integer_parser
from perceptron.training.acceleration.jit_policy import JitPolicy
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import Run

# Returns a training dataset and a test dataset for a seed.
DatasetGenerator = Callable[[int], tuple[Dataset, Dataset]]
TRIAL_COUNT_OPTION = OptionSpec("runs", "the number of runs", make_integer_parser(1, 1_000_000))
PROBE_SEED_COUNT = 12  # two seeds may draw the same initial weights by chance, but this many don't


class Trial(NamedTuple):
    """The result of one run. The field names appear in the JSON report."""

    outcome: str
    epochs: int
    updates: int
    wrong: int
    test_error: float | None
    loss: float | None = None  # this field and the next are set only for numeric targets
    test_loss: float | None = None


def is_seed_dependent(problem: TrainingProblem) -> bool:
    """Return whether another seed could change the row order, the data or the start of `problem`."""
    settings = problem.settings
    has_random_order = settings.order != "given" and not settings.explicit_row_indices
    return bool(has_random_order or settings.split or settings.fresh) or _has_random_start(problem)


def _has_random_start(problem: TrainingProblem) -> bool:
    """Return whether the initial weights of `problem` depend on the seed."""
    return any(
        problem.create_initial_values(seed) != problem.initial_values for seed in range(PROBE_SEED_COUNT)
    )


def run_trials(
    base_problem: TrainingProblem,
    trial_count: int,
    on_progress: Callable[[Run], None],
    generate_datasets: DatasetGenerator | None = None,
    jit_policy: JitPolicy | None = None,
) -> Iterator[Trial]:
    """Yield the results of `trial_count` runs of `base_problem`, counting up from its seed.

    `on_progress` is called during long runs. `generate_datasets`, if given, supplies each run's data.
    The runs share `jit_policy`, or a new one.
    """
    settings = base_problem.settings
    jit_policy = jit_policy or JitPolicy()
    has_random_start = _has_random_start(base_problem)
    for index in range(trial_count):
        seed = settings.seed + index
        if generate_datasets:
            dataset, test_dataset = generate_datasets(seed)
            problem = TrainingProblem.from_dataset(dataset, replace(settings, seed=seed), test_dataset)
        elif settings.split:
            problem = TrainingProblem.from_dataset(base_problem.source_dataset, replace(settings, seed=seed))
        elif has_random_start:
            problem = replace(base_problem, settings=replace(settings, seed=seed))
        else:
            problem = base_problem
        run = Run(problem, jit_policy=jit_policy, record_curve=False, seed=seed)
        run.finish(on_progress)
        seconds_per_trial = jit_policy.interpreted_seconds / (index + 1)
        jit_policy.set_remaining_time(seconds_per_trial * (trial_count - index - 1))
        yield _summarize_run(run)


def _summarize_run(run: Run) -> Trial:
    """Evaluate the result model of the finished `run`, and return its statistics."""
    problem, model, outcome = run.problem, run.result_model, str(run.outcome)
    decision_rule, loss = problem.decision_rule, problem.learner.loss
    epochs = -(-run.step // run.epoch_length)  # rounded up
    if not problem.has_classes:
        snapshot = run.take_snapshot()
        test_loss = snapshot.test_evaluation.loss if snapshot.test_evaluation else None
        return Trial(
            outcome,
            epochs,
            run.state.updates,
            wrong=0,
            test_error=None,
            loss=snapshot.result_evaluation.loss,
            test_loss=test_loss,
        )
    error_count = problem.learner.get_known_error_count(
        run.state.learner_state, converged=outcome == "converged"
    )
    if error_count is None:
        error_count = evaluate_model(model, problem.examples, decision_rule, loss).error_count
    test_error = None
    if problem.test_examples:
        test_error = evaluate_model(model, problem.test_examples, decision_rule, loss).error_rate
    return Trial(outcome, epochs, run.state.updates, error_count, test_error)
