"""Exporting the model, the steps, a worksheet or a figure.

The writers are imported on use, so that the first screen doesn't wait for them.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from rich.text import Text

from perceptron import figures
from perceptron.errors import InputError
from perceptron.io.atomic_write import write_bytes
from perceptron.settings.options import SWITCH_CHOICES
from tui.actions.output_files import format_path, suggest_file_stem, write_output_file
from tui.app_state import AppState
from tui.dialogs.form_fields import FormField
from tui.dialogs.picker import OptionPicker, PickerOption
from tui.dialogs.progress import ReportProgress, run_job
from tui.dialogs.text import TextDialog
from tui.state.render_state import RenderState

EXPORT_DESCRIPTIONS = {
    "show": "the Python function, here on screen",
    "python": "a small function with the weights as they are now",
    "csv": "every step of the run, for a spreadsheet",
    "worksheet": "homework in Markdown: the data, and an empty table of steps",
    "answers": "the worksheet, filled in",
    "figure": "a plot for slides and sheets: svg, png or pdf",
}


async def export_run(state: AppState) -> None:
    """Ask what to export, and export it. A kiosk offers only to show the Python function."""
    state.playback.pause()
    kinds = ["show"] if state.is_kiosk else list(EXPORT_DESCRIPTIONS)
    options = [PickerOption(kind, kind, EXPORT_DESCRIPTIONS[kind], key=kind[0]) for kind in kinds]
    kind = await OptionPicker(state, "Export", options).ask()
    if kind == "show":
        await _show_python_source(state)
    elif kind == "figure":
        await _export_figure(state)
    elif kind:
        await _export_text(state, kind)


async def _show_python_source(state: AppState) -> None:
    from perceptron.io.export.python import generate_python_source

    source = generate_python_source(state.problem, state.run.result_model)
    state.export_count += 1
    await TextDialog(state, "The model as Python", [Text(line) for line in source.splitlines()]).ask()


async def _export_text(state: AppState, kind: str) -> None:
    """Ask for a path, and write the export `kind` there."""
    from perceptron.io.export import EXPORT_SUFFIXES, encode_export, generate_export

    problem, changes, model = state.problem, dict(state.run.history.changes), state.run.result_model

    async def write_file(path: Path, overwrite: bool) -> None:
        def write_lines(report_progress: ReportProgress) -> None:
            lines = _track_lines(generate_export(kind, problem, changes, model), report_progress)
            write_bytes(path, encode_export(kind, problem, lines, path), overwrite=overwrite)

        await run_job(state, "Exporting", write_lines)
        _record_export(state, path)

    suggested_name = suggest_file_stem(state) + EXPORT_SUFFIXES[kind]
    await write_output_file(state, f"Export {kind}", suggested_name, write_file)


def _track_lines(lines: Iterable[str], report_progress: ReportProgress) -> Iterator[str]:
    """Yield `lines`, reporting how many thousands have been written."""
    for index, line in enumerate(lines):
        report_progress(f"Written: {index // 1000 * 1000:,} lines")
        yield line


async def _export_figure(state: AppState) -> None:
    """Ask for a view, a path and the figure's options, and write the figure there."""
    from perceptron.figures.views import FIGURE_VIEWS, explain_unavailable_view

    options = [
        PickerOption(name, name, view.description, key=view.key)
        for name, view in FIGURE_VIEWS.items()
        if not explain_unavailable_view(name, state.problem)
    ]
    view = await OptionPicker(state, "A figure of", options).ask()
    if view is None:
        return
    render_state = state.build_render_state()
    figure_data = replace(render_state.build_figure_data(), separability=render_state.separability)
    fields = _create_figure_fields(render_state, view)

    async def write_file(path: Path, overwrite: bool) -> None:
        figure_format = figures.get_figure_format(path)
        if not figure_format:
            raise InputError("the file name must end in .svg, .png or .pdf")
        switches = {field.name: field.text == SWITCH_CHOICES[1] for field in fields if field.is_switch}
        figure_options = figures.FigureOptions(
            title=fields[0].text or None,
            weight_vector=switches.get("weight-vector", False),
            previous_line=switches.get("previous-line"),
        )

        def write_figure(report_progress: ReportProgress) -> str:
            content, note = figures.render_figure(
                replace(figure_data, options=figure_options), view, figure_format
            )
            report_progress("Writing")  # a cancelled job stops here
            write_bytes(path, [content], overwrite=overwrite)
            return note

        _record_export(state, path, await run_job(state, "Drawing", write_figure))

    suggested_name = f"{suggest_file_stem(state)}-{view}.svg"
    title = "Export a figure: .svg, .png or .pdf"
    await write_output_file(state, title, suggested_name, write_file, extra_fields=fields)


def _create_figure_fields(render_state: RenderState, view: str) -> list[FormField]:
    """Return the title field for a figure of `view`, and then its switches, set to match `render_state`."""
    from perceptron.figures.views import has_weight_vector

    fields = [FormField("title")]
    if view != "boundary":
        return fields
    off, on = SWITCH_CHOICES
    if has_weight_vector(render_state.snapshot.problem):
        fields.append(FormField("weight-vector", off, choices=SWITCH_CHOICES, label="weight vector"))
    is_shown = "previous" in dict(render_state.build_chart().iterate_secondary_boundaries())
    return [
        *fields,
        FormField("previous-line", on if is_shown else off, choices=SWITCH_CHOICES, label="previous line"),
    ]


def _record_export(state: AppState, path: Path, note: str = "") -> None:
    """Count the export, which a lesson may check, and report `path` and `note`."""
    state.export_count += 1
    state.show_plain_message(f"Wrote {format_path(path)}. {note}".strip(), "good")
