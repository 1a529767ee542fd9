"""Building a run from the DATA argument and the flags."""

import os
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from perceptron.data.dataset import TableOptions
from perceptron.errors import InputError
from perceptron.io.tables.source import TableSource
from perceptron.loading import ALL_OPTIONS, RunOptions, find_source, is_built_in
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import Run
from tui import kiosk
from tui.cli.output import print_notice
from tui.cli.parser import get_option_strings
from tui.cli.progress import ProgressReporter
from tui.formatting.outcome import describe_ignored_settings


def parse_run_options(options: Namespace) -> RunOptions:
    """Return the typed settings, table options and generator options that the flags in `options` give."""
    run_options = RunOptions.parse(get_option_strings(options, ALL_OPTIONS))
    if getattr(options, "kiosk", False):
        return replace(run_options, check_limits=kiosk.check_limits)
    return run_options


def parse_column_options(options: Namespace) -> TableOptions:
    """Return the options for reading a table that the flags in `options` give."""
    return parse_run_options(options).columns


def open_source(path: str) -> TableSource:
    """Read the file at `path`, or standard input if `path` is "-"."""
    if path == "-" and sys.stdin and sys.stdin.isatty():
        print_notice("Type the rows, then ctrl+d.")
    return find_source(path)


def open_data_source(options: Namespace) -> TableSource | None:
    """Read the file that DATA names. Return None if DATA names a built-in dataset."""
    run_options = parse_run_options(options)  # reject invalid flags before a slow read
    if is_built_in(options.data):
        return None
    run_options.check_data_argument(options.data)
    if options.data == "-" and getattr(options, "test", None) == "-":
        raise InputError("standard input can be DATA or --test, but not both")
    return open_source(options.data)


def open_test_source(options: Namespace) -> TableSource | None:
    """Read the file that `--test` names. Return None if the flag is absent."""
    return open_source(options.test) if getattr(options, "test", None) else None


def get_argument_paths(options: Namespace) -> list[Path]:
    """Return the files that DATA and `--test` name. Standard input may be a redirected file."""
    names = [None if is_built_in(options.data) else options.data, getattr(options, "test", None)]
    return [Path("/dev/stdin" if name == "-" else os.path.expanduser(name)) for name in names if name]


def build_run(
    options: Namespace,
    source: TableSource | None,
    test_source: TableSource | None,
    columns: TableOptions,
    *,
    quiet: bool = False,
) -> Run:
    """Return a run on `source`, or on the built-in dataset in `options`, read with `columns`.

    The caller reads the sources, because a pipe can be read only once and this function is called again
    after a column selection. `quiet` hides the progress line.
    """
    run_options = replace(parse_run_options(options), columns=columns)
    with ProgressReporter("Opening", quiet=quiet) as progress:
        return run_options.open_run(
            source or options.data, test_source, progress.report_reading, progress.report_training
        )


def load_run(options: Namespace) -> Run:
    """Return the run that `options` describes, after printing its notices. An empty dataset is an error."""
    run = build_run(
        options, open_data_source(options), open_test_source(options), parse_column_options(options)
    )
    print_run_notices(run.problem, options)
    return run


def print_run_notices(problem: TrainingProblem, options: Namespace) -> None:
    """Print how the data of `problem` was read, and which `options` are ignored. Raises if it has no rows."""
    if not len(problem.dataset):
        raise InputError(f"{problem.dataset.name} has no rows yet")
    for note in problem.dataset.notes:
        print_notice(note)
    if test_dataset := problem.source_test_dataset:
        for note in test_dataset.notes:
            print_notice(f"{test_dataset.name}: " + note)
    if problem.settings.fresh and not getattr(options, "repeat", None):
        print_notice("--fresh does nothing without --repeat.")
    if ignored_settings := describe_ignored_settings(problem):
        print_notice(ignored_settings)
