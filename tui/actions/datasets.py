"""Opening another dataset: built in, generated, blank or from a file. All go through `RunOptions`."""

import os
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rich.text import Text

from perceptron.data.dataset import Dataset, Schema, TableOptions
from perceptron.datasets import BUILTIN_DATASETS, BuiltinDataset
from perceptron.datasets.synthetic import GENERATOR_OPTIONS
from perceptron.errors import InputError
from perceptron.io.tables.cell_parser import normalize_category
from perceptron.io.tables.column_selection import ColumnSelectionError, find_column, select_columns
from perceptron.io.tables.limits import check_shape
from perceptron.io.tables.reader import detect_layout
from perceptron.io.tables.source import TableSource
from perceptron.loading import RunOptions, warm_caches
from perceptron.settings.options import format_option_value
from perceptron.settings.schema import SEED_OPTION
from perceptron.settings.values import parse_names
from perceptron.text_format import sanitize_text
from perceptron.training.problem import TrainingProblem
from perceptron.training.run import Run
from tui import kiosk
from tui.actions.saving import confirm_discard
from tui.app_state import AppState
from tui.dialogs.column_selector import ColumnSelector
from tui.dialogs.form import FormDialog, FormValues
from tui.dialogs.form_fields import FormField
from tui.dialogs.picker import OptionPicker, PickerOption
from tui.dialogs.progress import ReportProgress, run_job
from tui.formatting.progress import format_reading_progress
from tui.formatting.step_panel import format_dataset_notes
from tui.rendering.rich_text import highlight_keys
from tui.state.document import Document
from tui.state.paths import parse_path
from tui.state.table_request import TableRequest

OpenDataset = Callable[[AppState], Awaitable[object]]

FEATURED_DATASET_COUNT = 3  # these are listed before the file and the blank table


class _ReadResult(NamedTuple):
    request: TableRequest
    outcome: Run | ColumnSelectionError


async def pick_dataset(state: AppState) -> None:
    """List the built-in datasets, a file picker and a blank table, and open the one that is chosen."""
    state.playback.pause()
    options: list[PickerOption[OpenDataset]] = [
        PickerOption(name, partial(open_built_in_dataset, name=name), dataset.description)
        for name, dataset in BUILTIN_DATASETS.items()
    ]
    options.insert(
        FEATURED_DATASET_COUNT,
        PickerOption("Blank table…", create_blank_table, "name the features, then add rows"),
    )
    if not state.is_kiosk:
        options.insert(
            FEATURED_DATASET_COUNT,
            PickerOption("Open a file…", pick_file, "CSV, TSV, text, a workbook or a saved run"),
        )

    def find_typed_file(query: str) -> list[PickerOption[OpenDataset]]:
        if state.is_kiosk or not os.path.isfile(path := parse_path(query)):
            return []
        return [PickerOption(sanitize_text(path.name), partial(open_file, path=path), "open this file")]

    await OptionPicker(
        state,
        "Datasets",
        options,
        search_placeholder="Type a name" if state.is_kiosk else "Type a name or a path",
        find_extra_options=find_typed_file,
        apply_value=lambda open_dataset: open_dataset(state),
    ).ask()


async def open_built_in_dataset(state: AppState, name: str) -> None:
    """Open the built-in dataset `name`. For a generated one, ask for the generator's options first."""
    if not await confirm_discard(state):
        return
    if BUILTIN_DATASETS[name].generator_defaults:
        await _generate_dataset(state, BUILTIN_DATASETS[name])
    else:
        state.open_run(warm_caches(create_run_options(state).open_run(name)))


async def _generate_dataset(state: AppState, dataset: BuiltinDataset) -> None:
    async def submit_options(values: FormValues) -> None:
        # The seed is that of the data only: the run keeps its own.
        generator_values = RunOptions.parse(values).generator_values
        options = replace(create_run_options(state), generator_values=generator_values)
        title = f"Generating {dataset.name}"
        state.open_run(await run_job(state, title, lambda _: warm_caches(options.open_run(dataset.name))))

    defaults = dataset.generator_defaults
    fields = [
        FormField(option.name, format_option_value(getattr(defaults, option.attribute)), option.help)
        for option in (*GENERATOR_OPTIONS, replace(SEED_OPTION, help="another seed gives other points"))
    ]
    intro = [Text(dataset.description, "dim")]
    await FormDialog(state, dataset.name, fields, submit_options, intro=intro, submit_label="generates").ask()


async def create_blank_table(state: AppState) -> None:
    """Ask for the names of the features and the label, and open a table with no rows."""

    async def submit_names(values: FormValues) -> None:
        feature_names, label_name = parse_names(values["features"]), values["label"].strip() or "y"
        distinct_names = {normalize_category(name) for name in (*feature_names, label_name)}
        if not feature_names or len(distinct_names) <= len(feature_names):
            raise InputError("give at least one name, and no name twice", "features")
        check_shape(0, len(feature_names))
        dataset = Dataset.from_rows("untitled", Schema.from_feature_names(feature_names, label_name), [])
        state.open_run(create_run_options(state).open_run(dataset))

    if not await confirm_discard(state):
        return
    await FormDialog(
        state,
        "Blank table",
        [
            FormField("features", "x1, x2", "names, with commas"),
            FormField("label", "y", "what is to be learned"),
        ],
        submit_names,
        intro=[highlight_keys("Afterwards, `a` adds a row.", "dim")],
        submit_label="starts it",
        input_width=32,
    ).ask()


async def pick_file(state: AppState) -> None:
    """Browse for a table or a saved run, and open it."""
    from tui.dialogs.file_picker import FilePicker  # DirectoryTree is not needed for the first screen

    await FilePicker(state, "Open a file", partial(open_file, state)).ask()


async def open_pasted_path(state: AppState, text: str) -> None:
    """Open the file that `text` names, if any. A terminal pastes the path of a file dropped on it."""
    if not state.is_kiosk and not state.lesson_controller and os.path.isfile(path := parse_path(text)):
        await open_file(state, path)


async def open_file(state: AppState, path: Path) -> None:
    """Open the table or saved run at `path`, asking for its columns if they are ambiguous."""
    if await confirm_discard(state):
        columns = TableOptions(multiclass=state.problem.learner.accepts_many_classes)
        request = TableRequest(path, replace(create_run_options(state), columns=columns))
        await _open_result(state, await _read_table(state, request))


async def restore_autosave(state: AppState, path: Path) -> None:
    """Open the autosave file `path` as unsaved work."""
    result = await _read_table(state, TableRequest(path, RunOptions()))
    if isinstance(result.outcome, ColumnSelectionError):
        raise result.outcome
    state.lesson_controller = None
    state.open_run(result.outcome, Document(autosave_path=path))


async def reselect_columns(state: AppState) -> None:
    """Open the current table's file again, with columns that the user chooses."""
    source, columns = state.document.source, state.document.columns
    assert source is not None
    if await confirm_discard(state):
        layout = detect_layout(source.read_table(columns), columns.header)
        if columns.target:
            label_index = find_column(layout, columns.target[0], "target")
        else:
            label_index = select_columns(layout, columns)[1]
        request = TableRequest(source, replace(create_run_options(state), columns=columns))
        await ask_for_columns(state, request, ColumnSelectionError("", layout, label_index))


async def ask_for_columns(state: AppState, request: TableRequest, error: ColumnSelectionError) -> None:
    """Ask for the columns that `error` leaves open, and open `request` with them."""

    def read_with_columns(columns: TableOptions) -> Awaitable[_ReadResult]:
        return _read_table(state, replace(request, options=replace(request.options, columns=columns)))

    selector = ColumnSelector(state, request.file.name, error, request.options.columns, read_with_columns)
    if result := await selector.ask():
        await _open_result(state, result)


async def pick_test_file(state: AppState) -> None:
    """Browse for a table, and use its rows as the test set."""
    from tui.dialogs.file_picker import FilePicker

    async def read_test_file(path: Path) -> TrainingProblem:
        def read_rows(report_progress: ReportProgress) -> TrainingProblem:
            source = TableSource.from_path(str(path))
            return RunOptions().read_test_set(state.problem, source, partial(_report_read, report_progress))

        return await run_job(state, "Reading test rows", read_rows)

    state.playback.pause()
    problem = await FilePicker(state, "Test rows", read_test_file).ask()
    if problem is None:
        return
    state.run.replace_problem(problem)
    state.update_view(view="scores")
    if (test_dataset := problem.test_dataset) is not None:
        summary = f"Testing on {len(test_dataset):,} rows of {test_dataset.name}."
        state.show_plain_message(" ".join([summary, *format_dataset_notes(test_dataset)]))


def create_run_options(state: AppState) -> RunOptions:
    """Return options that carry the current settings over to a new dataset, within any kiosk limits."""
    options = RunOptions(inherited_settings=state.settings)
    return replace(options, check_limits=kiosk.check_limits) if state.is_kiosk else options


async def _read_table(state: AppState, request: TableRequest) -> _ReadResult:
    """Read `request` in a job. The result's request holds the file's contents, for reading it again."""

    def read_run(report_progress: ReportProgress) -> _ReadResult:
        source = request.read_source()
        loaded_request = replace(request, file=source)
        try:
            run = request.options.open_run(
                source,
                request.test_source,
                on_read=partial(_report_read, report_progress),
                on_replay=lambda run: report_progress(f"Replaying: step {run.step:,}"),
            )
        except ColumnSelectionError as error:
            return _ReadResult(loaded_request, error)
        return _ReadResult(loaded_request, warm_caches(run))

    return await run_job(state, f"Opening {sanitize_text(request.file.name)}", read_run)


async def _open_result(state: AppState, result: _ReadResult) -> None:
    """Open the run in `result`, or ask for the columns that prevented one."""
    request, outcome = result
    if isinstance(outcome, ColumnSelectionError):
        await ask_for_columns(state, request, outcome)
    else:
        state.open_run(outcome, Document.from_source(request.read_source(), request.options.columns))


def _report_read(report_progress: ReportProgress, fraction: float) -> None:
    report_progress(format_reading_progress(fraction))
