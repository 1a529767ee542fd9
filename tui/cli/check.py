"""The `check` command: prove whether the data is linearly separable."""

from argparse import Namespace
from collections.abc import Iterator
from threading import Thread
from time import perf_counter

from perceptron.analysis.separability.constraint_generation import check_two_classes, decide_separability
from perceptron.analysis.separability.result import SeparabilityResult, get_fixed_bias, to_json_fields
from perceptron.settings.schema import TIMEOUT_OPTION
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import Run
from tui.cli.output import format_json
from tui.cli.progress import EXIT_INTERRUPTED, ProgressReporter
from tui.cli.run_loading import load_run
from tui.formatting import proof

TRAINING_TIMEOUT_SECONDS = 0.25
MAX_NUMBER_WIDTH = 400  # wide enough that the proof's coefficients are printed exactly


def run_command(options: Namespace) -> int:
    """Print the separability result for the data in `options`, and return the exit status."""
    timeout_seconds = TIMEOUT_OPTION.parse_value(options.seconds)
    run = load_run(options)
    check_two_classes(run.problem)
    result = check_separability_with_progress(run.problem, timeout_seconds, maximize_margin=True)
    if options.json:
        print(format_json(to_json_fields(result or SeparabilityResult(None), run.problem)))
    elif result:
        print("\n".join(_format_report(result, run)))
    else:
        print("Undecided: it was interrupted.")
    return 0 if result else EXIT_INTERRUPTED


def check_separability_with_progress(
    problem: TrainingProblem, timeout_seconds: float, *, maximize_margin: bool
) -> SeparabilityResult | None:
    """Decide whether `problem` is separable within `timeout_seconds`. Return None after ctrl+c.

    With `maximize_margin`, also find the maximum-margin hyperplane. The solver runs on a worker thread,
    because the thread that calls HiGHS can't handle signals until it returns.
    """
    results: list[SeparabilityResult] = []
    worker = Thread(
        target=lambda: results.append(decide_separability(problem, timeout_seconds, maximize_margin)),
        daemon=True,
    )
    with ProgressReporter() as progress, progress.catch_interrupt():
        deadline = perf_counter() + timeout_seconds + 1
        worker.start()
        while worker.is_alive() and perf_counter() < deadline:
            worker.join(0.1)
            progress.set_message(f"Looking for a line or a conflict, for at most {timeout_seconds} s:")
    if results:
        return results[0]
    return None if progress.is_interrupted else SeparabilityResult(None)


def _format_report(result: SeparabilityResult, run: Run) -> Iterator[str]:
    """Yield the lines that state and prove `result`. `run` is trained briefly, to count its updates."""
    problem = run.problem
    yield proof.format_headline(result, problem)
    if result.separable is None:
        if result.solver_error:
            yield f"HiGHS failed with the status '{result.solver_error}', so a slower method was used."
        yield "Choose fewer with --features." if result.too_large else "Allow more with --seconds."
        return
    if result.separable:
        term_count = len(result.hyperplane)
        yield proof.format_decision_rule(result, problem, MAX_NUMBER_WIDTH, term_count)
        yield from proof.describe_max_margin(result, problem, MAX_NUMBER_WIDTH, term_count)
        if problem.is_perceptron_from_zero:
            run.seek(deadline=perf_counter() + TRAINING_TIMEOUT_SECONDS)
        has_manual_changes = any(step > 0 or change.values for step, change in run.history.changes.items())
        yield from proof.describe_mistake_bound(result, problem, run.take_snapshot(), has_manual_changes)
    else:
        if problem.inputs.column_count <= proof.MAX_TERMS:
            weights = ", ".join(f"w{number} for {name}" for number, name in enumerate(problem.input_names, 1))
            bias = "" if get_fixed_bias(problem) == 0 else " and the bias b"
            yield f"With weights {weights}{bias}:"
        yield from (f"  {line}" for line in proof.describe_conflict(result, problem))
        yield from proof.format_conflict_notes(result, problem)
    yield "Checked in exact arithmetic."
