"""The `export` command: write Python, the step table, a worksheet or a figure."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path

from perceptron import figures
from perceptron.errors import InputError
from perceptron.figures.views import check_figure, get_default_view
from perceptron.io.atomic_write import check_writable, write_bytes
from perceptron.io.export import encode_export, generate_export
from perceptron.io.input_paths import get_input_paths
from perceptron.training.run import Run
from tui.cli.output import print_notice, write_utf8
from tui.cli.progress import EXIT_INTERRUPTED, ProgressReporter
from tui.cli.run_loading import get_argument_paths, load_run
from tui.formatting.outcome import format_loss

PROGRESS_INTERVAL_LINES = 100
FIGURE_OPTION_NAMES = ("view", "title", "weight-vector", "previous-line")


def run_command(options: Namespace) -> int:
    """Write the export that `options` describes, and return the exit status."""
    output_path = Path(options.output) if options.output not in (None, "-") else None
    if output_path:
        check_writable(output_path, options.force, get_argument_paths(options))
    if options.kind in figures.FIGURE_FORMATS:
        return _export_figure(options, output_path)
    for name in FIGURE_OPTION_NAMES:
        if getattr(options, name.replace("-", "_")) not in (None, False):
            raise InputError(f"--{name} is for figures: --as svg, png or pdf")
    run = load_run(options)
    if options.kind != "python":
        run.problem.check_trainable()  # the other exports list steps
    is_interrupted = options.kind == "python" and _train_if_unstarted(run)
    with ProgressReporter() as progress:
        lines = generate_export(options.kind, run.problem, run.history.changes, run.result_model)
        lines = _report_write_progress(lines, progress, to_file=output_path is not None)
        if output_path:
            content = encode_export(options.kind, run.problem, lines, output_path)
            write_bytes(output_path, content, options.force, get_input_paths(run.problem))
        else:
            write_utf8(lines)
    if output_path:
        print_notice(f"Wrote {output_path}")
    return EXIT_INTERRUPTED if is_interrupted else 0


def _export_figure(options: Namespace, output_path: Path | None) -> int:
    """Write a figure to `output_path`, or to standard output if that is None. Return the exit status."""
    file_format = options.kind
    if output_path is None and file_format != "svg":
        raise InputError(f"--as {file_format} needs an output file: add -o FILE.{file_format}")
    if output_path and figures.get_figure_format(output_path) not in (file_format, ""):
        raise InputError(
            f"the extension of {output_path} doesn't match --as {file_format}; end it in .{file_format}"
        )
    run = load_run(options)
    view = options.view or get_default_view(run.problem)
    figure_options = figures.FigureOptions(
        options.title, options.weight_vector, options.previous_line or None
    )
    check_figure(view, run.problem, figure_options)  # before a long training
    is_interrupted = _train_if_unstarted(run)
    figure_data = figures.FigureData(run.take_snapshot(), options=figure_options)
    content, note = figures.render_figure(figure_data, view, file_format)
    if output_path:
        write_bytes(output_path, [content], options.force, get_input_paths(run.problem))
        print_notice(f"Wrote {output_path}. {note}" if note else f"Wrote {output_path}")
    else:
        write_utf8([content.decode()])
    return EXIT_INTERRUPTED if is_interrupted else 0


def _train_if_unstarted(run: Run) -> bool:
    """Train `run` to its end if it has no steps or manual changes. Return whether ctrl+c interrupted it.

    A saved run that has started keeps its weights, so that the export agrees with `predict`.
    """
    if run.problem.settings.has_explicit_limit:
        run.problem.check_trainable()
    with ProgressReporter() as progress, progress.catch_interrupt():
        if not (run.step or run.history.changes):
            run.finish(progress.report_training)
    snapshot = run.take_snapshot()
    if snapshot.outcome != "converged":
        error_count = snapshot.result_evaluation.error_count
        result = (
            f"misclassified: {error_count:,}"
            if run.problem.has_classes
            else f"loss: {format_loss(snapshot.result_evaluation)}"
        )
        notice = f"These are the weights after step {snapshot.step:,}; {result}."
        print_notice(f"Interrupted. {notice}" if progress.is_interrupted else notice)
    return progress.is_interrupted


def _report_write_progress(
    lines: Iterable[str], progress: ProgressReporter, *, to_file: bool
) -> Iterator[str]:
    """Yield `lines` unchanged, and report their running count to `progress`."""
    for line_count, line in enumerate(lines):
        yield line
        if line_count % PROGRESS_INTERVAL_LINES == 0:
            progress.report_writing(line_count, to_file=to_file)
