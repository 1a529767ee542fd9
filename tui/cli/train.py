"""The `train` command: train to the end, and print a report."""

import os
from argparse import Namespace
from pathlib import Path

from perceptron.analysis.recommendations import find_recommendation, needs_recommendation
from perceptron.analysis.separability.result import SeparabilityResult
from perceptron.errors import InputError
from perceptron.io.atomic_write import check_writable, is_same_file
from perceptron.io.export.step_table import StepTable, iter_listed_steps
from perceptron.io.input_paths import get_input_paths
from perceptron.io.saved_run import is_saved_run
from perceptron.io.tables.source import TableSource
from perceptron.loading import is_built_in
from perceptron.number_format import format_compact, format_exact
from perceptron.training.run import Run
from tui.cli import report
from tui.cli.aligned_table import iter_aligned_pages
from tui.cli.output import format_json, is_broken_pipe, print_notice
from tui.cli.progress import EXIT_INTERRUPTED, ProgressReporter, protect_save
from tui.cli.run_loading import get_argument_paths, load_run
from tui.formatting.outcome import needs_separability_check

SEPARABILITY_TIMEOUT_SECONDS = 5


def run_command(options: Namespace) -> int:
    """Train the run in `options`, save it if asked, print a report, and return the exit status."""
    if options.steps and options.json:
        raise InputError(
            "--steps and --json both write to standard output; `export --as csv` gives steps as data"
        )
    if options.repeat is not None:
        from tui.cli.repeat import run_trials_command

        return run_trials_command(options)
    save_path = Path(options.save) if options.save else None
    is_own_file = save_path is not None and _is_source_run_file(save_path, options.data)
    overwrite = options.force or is_own_file
    if save_path:
        check_writable(save_path, overwrite, () if is_own_file else get_argument_paths(options))

    run = load_run(options)
    run.problem.check_trainable()
    if save_path:
        check_writable(save_path, overwrite, get_input_paths(run.problem))  # a saved run may refer to a table
    with ProgressReporter("" if options.steps else "Training") as progress, progress.catch_interrupt():
        try:
            if options.steps:
                _print_steps(run, progress)
        except OSError as error:  # after a closed pipe, the run may still have to be saved
            if save_path is None or not is_broken_pipe(error):
                raise
        run.finish(progress.report_training)

    is_interrupted = not run.outcome
    if save_path:
        with protect_save(str(save_path)) as save_progress:
            from perceptron.io.saved_run.writer import save_run

            save_run(run.take_snapshot(), run.history.changes, save_path, overwrite)
        print_notice(f"Saved {save_path}")
        is_interrupted = is_interrupted or save_progress.is_interrupted
    _print_report(run, as_json=options.json)
    return EXIT_INTERRUPTED if is_interrupted else 0


def _print_report(run: Run, *, as_json: bool) -> None:
    """Print the report on `run`, with a separability check and a recommendation where they apply."""
    snapshot = run.take_snapshot()
    separability = None
    if needs_separability_check(snapshot):
        from tui.cli.check import check_separability_with_progress

        separability = check_separability_with_progress(
            snapshot.problem, SEPARABILITY_TIMEOUT_SECONDS, maximize_margin=False
        ) or SeparabilityResult(None)
    if as_json:
        print(format_json(report.build_json_record(snapshot, separability)))
        return
    recommendation = None
    if needs_recommendation(snapshot):
        with ProgressReporter() as progress, progress.catch_interrupt():
            recommendation = find_recommendation(
                snapshot, run.trainer.jit_policy, lambda _: progress.set_message("Trying other settings")
            )
    lines = report.format_summary(
        snapshot, separability, recommendation, has_manual_changes=bool(run.history.changes)
    )
    print("\n".join(lines))


def _is_source_run_file(save_path: Path, data_argument: str) -> bool:
    """Return whether `save_path` is the saved run that `data_argument` opens."""
    if is_built_in(data_argument) or not is_same_file(save_path, Path(os.path.expanduser(data_argument))):
        return False
    return is_saved_run(TableSource.from_path(data_argument))


def _print_steps(run: Run, progress: ProgressReporter) -> None:
    """Replay `run` from its start and print its steps as a table, checking `progress` for ctrl+c."""
    run.seek(0)
    format_number = format_compact if run.problem.learner.has_float_errors else format_exact
    table = StepTable(run.problem, format_number, human_readable=True)
    header = table.input_columns + table.computed_columns
    rows = (
        table.format_input_cells(step) + table.format_computed_cells(step) for step in iter_listed_steps(run)
    )
    for page in iter_aligned_pages(header, rows):
        print(page)
        progress.check_interrupt()
    print()
