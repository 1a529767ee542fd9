"""`train --repeat`: train over successive seeds, and summarize the results."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from statistics import fmean, stdev

from perceptron.errors import InputError
from perceptron.number_format import format_compact
from perceptron.settings.options import OptionSpec, make_integer_parser
from perceptron.text_format import format_count
from perceptron.training.problem import TrainingProblem
from perceptron.training.trials import Trial, is_seed_dependent, run_trials
from tui.cli.output import format_json, print_notice
from tui.cli.progress import EXIT_INTERRUPTED, ProgressReporter
from tui.cli.report import count_dropped_test_rows, format_heading
from tui.cli.run_loading import load_run, parse_run_options

REPEAT_OPTION = OptionSpec("repeat", "", make_integer_parser(1, 1_000_000))
HISTOGRAM_WIDTH, HISTOGRAM_HEIGHT = 72, 12
HISTOGRAM_METRICS = (
    "test_error",
    "test_loss",
    "loss",
    "updates",
    "epochs",
    "wrong",
)  # the first that varies is plotted


def run_trials_command(options: Namespace) -> int:
    """Run `options.repeat` trials, print their statistics, and return the exit status."""
    trial_count = REPEAT_OPTION.parse_value(options.repeat)
    if options.steps or options.save:
        raise InputError("--repeat can't be used with --steps or --save; select one run with --seed")
    problem = load_run(options).problem
    problem.check_trainable()
    generate_dataset = None
    if problem.settings.fresh:
        generate_dataset = parse_run_options(options).make_dataset_generator(options.data)
        if problem.test_examples:
            raise InputError("--fresh generates its own test rows, so --test and --split don't apply")
    if not is_seed_dependent(problem):
        print_notice("Every seed gives the same run: add --order shuffle-once or --start random.")

    trials: list[Trial] = []
    with ProgressReporter() as progress, progress.catch_interrupt():

        def report_progress(_: object) -> None:
            progress.set_message(f"Run {len(trials):,} of {trial_count:,}")

        for trial in run_trials(problem, trial_count, report_progress, generate_dataset):
            trials.append(trial)  # one at a time, so that the finished trials survive ctrl+c
    if trials and options.json:
        print(format_json(_build_json_record(problem, trials)))
    elif trials:
        print("\n".join(_format_summary(problem, trials)))
    return 0 if len(trials) == trial_count else EXIT_INTERRUPTED


def _collect_metrics(trials: list[Trial]) -> dict[str, list[float]]:
    """Return each metric's values over `trials`, keyed by the metric's name in the JSON output."""
    metrics: dict[str, list[float]] = {
        "updates": [trial.updates for trial in trials],
        "epochs": [trial.epochs for trial in trials],
    }
    has_classes = trials[0].loss is None
    for name in ("wrong", "test_error") if has_classes else ("loss", "test_loss"):
        if getattr(trials[0], name) is not None:
            metrics[name] = [getattr(trial, name) for trial in trials]
    return metrics


def _compute_statistics(values: list[float]) -> dict[str, float]:
    """Return the mean, sample standard deviation, minimum and maximum of `values`."""
    deviation = stdev(values) if len(values) > 1 else 0.0
    return {"mean": fmean(values), "sd": deviation, "min": min(values), "max": max(values)}


def _build_json_record(problem: TrainingProblem, trials: list[Trial]) -> dict[str, object]:
    """Return the fields of `train --repeat --json` for `trials` of `problem`."""
    metrics = _collect_metrics(trials)
    record: dict[str, object] = {
        "runs": len(trials),
        "first_seed": problem.settings.seed,
        "rows": len(problem.dataset),
        "rows_left_out": problem.source_dataset.dropped_row_count,
    }
    if "test_error" in metrics or "test_loss" in metrics:
        record["test_rows_left_out"] = count_dropped_test_rows(problem)
    record["outcomes"] = dict(Counter(trial.outcome for trial in trials))
    for metric, values in metrics.items():
        for statistic, value in _compute_statistics(values).items():
            record[f"{statistic}_{metric}"] = value
    return record


def _get_metric_label(metric: str) -> str:
    """Return the text report's name for the JSON field `metric`."""
    return "misclassified" if metric == "wrong" else metric.replace("_", " ")


def _format_summary(problem: TrainingProblem, trials: list[Trial]) -> Iterator[str]:
    """Yield the text report on `trials` of `problem`: outcomes, a table of statistics and a histogram."""
    from tui.plot.canvas import render_histogram

    heading = format_heading(problem)
    if dropped_count := count_dropped_test_rows(problem):
        heading += f"; {format_count(dropped_count, 'test row')} left out"
    yield heading
    outcome_counts = Counter(trial.outcome for trial in trials).most_common()
    outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in outcome_counts)
    first_seed = problem.settings.seed
    last_seed = first_seed + len(trials) - 1
    yield f"{format_count(len(trials), 'run')}, seeds {first_seed} to {last_seed}: {outcomes}"
    yield ""

    metrics = _collect_metrics(trials)
    yield f"{'':14}{'mean':>11}{'deviation':>11}{'minimum':>11}{'maximum':>11}"
    for metric, values in metrics.items():
        cells = [f"{format_compact(float(value), 10):>11}" for value in _compute_statistics(values).values()]
        yield f"{_get_metric_label(metric):14}{''.join(cells)}"
    yield ""

    plotted_metric = next(
        (name for name in HISTOGRAM_METRICS if len(set(metrics.get(name, ()))) > 1), "updates"
    )
    yield f"Runs, by {_get_metric_label(plotted_metric)}:"
    for line in render_histogram(metrics[plotted_metric], HISTOGRAM_WIDTH, HISTOGRAM_HEIGHT):
        yield line.rstrip()
