"""Editing the rows. Each edit starts a new run, and can be undone."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

import numpy as np
from rich.text import Text

from perceptron.data.dataset import Dataset
from perceptron.errors import InputError
from perceptron.formatting.class_labels import format_class_label
from perceptron.io.tables.cell_parser import BOOLEAN_VALUES, MAX_EXACT_DIGITS, exceeds_exact_digits
from perceptron.io.tables.limits import check_shape
from perceptron.io.tables.numeric_targets import check_target_range
from perceptron.loading import warm_caches
from perceptron.number_format import Number, format_exact, parse_number
from perceptron.text_format import format_list, quote_text, sanitize_text
from perceptron.training.history import ManualChange
from perceptron.training.run import Run
from tui.actions.saving import confirm_discard
from tui.app_state import AppState
from tui.dialogs.form import FormDialog, FormValues
from tui.dialogs.form_fields import FormField
from tui.dialogs.picker import OptionPicker, PickerOption
from tui.dialogs.progress import run_job
from tui.rendering.rich_text import highlight_keys

MAX_INLINE_EDIT_CELLS = 3000  # a larger table is edited in a job
MAX_BLANK_PROBE_FEATURES = 4  # with more, the "What if?" form starts from a row


async def flip_label(state: AppState) -> None:
    """Give the targeted row the next class."""
    row = _get_target_row(state)
    problem = state.problem
    if not problem.has_classes:
        raise InputError("A numeric target can't be flipped; enter changes the row.")
    new_label = (problem.dataset.labels[row] + 1) % len(problem.class_names)
    await _apply_edit(
        state,
        f"Flipped row {row + 1:,} to {format_class_label(problem, new_label)}",
        lambda dataset: dataset.with_next_label(row),
        row_to_select=None if state.view_state.cursor else row,
    )


async def delete_row(state: AppState) -> None:
    row = _get_target_row(state)
    await _apply_edit(state, f"Deleted row {row + 1:,}", lambda dataset: dataset.without_row(row))


async def add_point(state: AppState, label: int) -> None:
    """Add a row of class `label` at the plot's cursor. With more than two classes, ask for the class."""
    if state.view_state.viewport.plots_score:
        raise InputError("A score is not enough to make a row: x plots two features, and a adds a row.")
    features = state.build_render_state().probe_features
    if state.view_state.cursor is None or features is None:
        raise InputError("Move the plot's cursor first: tab to the plot, then use the arrow keys.")
    values = tuple(Fraction(f"{float(feature):.{MAX_EXACT_DIGITS}g}") for feature in features)
    if len(state.problem.class_names) > 2:
        options = [
            PickerOption(name, index, key=str(index + 1) if index < 9 else "")
            for index, name in enumerate(state.problem.class_names)
        ]
        chosen_label = await OptionPicker(state, "Which class?", options, is_small=True).ask()
        if chosen_label is None:
            return
        label = chosen_label
    await _apply_edit(
        state,
        f"Added a row with the target {format_class_label(state.problem, label)}",
        lambda dataset: dataset.with_row(len(dataset), values, label),
    )


async def add_row(state: AppState) -> None:
    await _show_row_form(state, len(state.problem.dataset))


async def edit_row(state: AppState) -> None:
    """Open the form for the targeted row or, with nothing selected, for the row of the last step."""
    row = state.build_render_state().current_row if state.mode == "run" else None
    await _show_row_form(state, _get_target_row(state) if row is None else row)


async def undo_change(state: AppState) -> None:
    """Undo the last edit or change of dataset. The latter needs confirmation if it discards edits."""
    state.playback.pause()
    if state.undo_stack.entries[-1].document is state.document:
        state.restore_previous_run()
        state.show_message("Undone.")
    elif await confirm_discard(state):
        state.restore_previous_run()
        state.show_plain_message(f"Back to {state.problem.dataset.name}, as it was left.")


def toggle_keep_weights(state: AppState) -> None:
    """Switch whether an edit keeps the current weights. This also applies to an edit just made."""
    state.edits_keep_weights = not state.edits_keep_weights
    earlier_runs = [entry.run for entry in state.undo_stack.entries if entry.document is state.document]
    if earlier_runs and state.run.step == 0:
        previous_run = earlier_runs[-1]
        if previous_run.problem.parameter_names == state.problem.parameter_names:
            state.start_run(Run(state.problem, _get_initial_changes(state, previous_run)))
    start = "the weights it had" if state.edits_keep_weights else "the start"
    state.show_message(f"After an edit, the run goes on from {start}.")


async def probe_input(state: AppState) -> None:
    """Ask for feature values, and show the model's prediction for them. No row is added."""
    state.playback.pause()
    dataset, render_state = state.problem.dataset, state.build_render_state()

    async def parse_probe(values: FormValues) -> tuple[Number, ...]:
        features = _parse_features(dataset, values)
        view_state = replace(render_state.view_state, what_if=features, cursor=None)
        replace(render_state, view_state=view_state).predict_probe()  # raises InputError if out of range
        return features

    initial_values = render_state.probe_features
    if initial_values is None and len(dataset) and len(dataset.feature_names) > MAX_BLANK_PROBE_FEATURES:
        initial_values = dataset.matrix.get_row(
            state.view_state.selected_row or render_state.current_row or 0
        )
    fields = _create_feature_fields(dataset, initial_values)
    if features := await FormDialog(
        state, "What if?", fields, parse_probe, submit_label="works it out"
    ).ask():
        state.update_view(what_if=features, cursor=None, is_tuning=False)


def _get_target_row(state: AppState) -> int:
    """Return the row plotted nearest the cursor, or else the selected row. Raises InputError if none."""
    cursor = state.view_state.cursor
    if cursor and len(state.problem.dataset):
        row = state.build_render_state().build_chart().find_nearest_row(float(cursor[0]), float(cursor[1]))
        if row is None:
            raise InputError("There is no point near the cursor.")
        return row
    if state.view_state.selected_row is None:
        raise InputError("Select a row first, with the arrow keys or a click.")
    return state.view_state.selected_row


async def _show_row_form(state: AppState, row: int) -> None:
    """Edit the row at index `row` in a form. An index past the last row adds one."""
    state.playback.pause()
    if not state.problem.has_classes:
        await _show_numeric_row_form(state, row)
        return
    dataset, class_names = state.problem.dataset, state.problem.class_names
    is_new = row == len(dataset)

    async def submit_row(values: FormValues) -> None:
        features = _parse_features(dataset, values)
        if not values["target"]:
            raise InputError(f"choose {format_list(class_names, conjunction='or')}", "target")
        label = class_names.index(values["target"])
        await _apply_edit(
            state,
            f"{'Added' if is_new else 'Changed'} row {row + 1:,}",
            lambda dataset: dataset.with_row(row, features, label),
            row_to_select=row,
        )

    label_field = FormField(
        "target",
        "" if is_new else class_names[dataset.labels[row]],
        format_list(class_names, 6, conjunction="or"),
        choices=class_names,
        is_required=True,
    )
    fields = [*_create_feature_fields(dataset, None if is_new else dataset.matrix.get_row(row)), label_field]
    await FormDialog(state, "Add a row" if is_new else f"Row {row + 1:,}", fields, submit_row).ask()


async def _show_numeric_row_form(state: AppState, row: int) -> None:
    """Do what `_show_row_form` does, for a table with numeric targets."""
    dataset = state.problem.dataset
    assert dataset.target_values is not None
    is_new = row == len(dataset)
    target_fields = [
        FormField(
            f"t{index}",
            "" if is_new else format_exact(float(dataset.target_values[row, index])),
            "a target",
            label=name,
            is_required=True,
        )
        for index, name in enumerate(dataset.schema.target_columns)
    ]

    async def submit_row(values: FormValues) -> None:
        features = _parse_features(dataset, values)
        targets = [_parse_target(values, field.name) for field in target_fields]
        await _apply_edit(
            state,
            f"{'Added' if is_new else 'Changed'} row {row + 1:,}",
            lambda dataset: dataset.with_numeric_row(row, features, targets),
            row_to_select=row,
        )

    fields = [
        *_create_feature_fields(dataset, None if is_new else dataset.matrix.get_row(row)),
        *target_fields,
    ]
    await FormDialog(state, "Add a row" if is_new else f"Row {row + 1:,}", fields, submit_row).ask()


def _parse_target(values: FormValues, field_name: str) -> float:
    """Return the numeric target in `values[field_name]`. An InputError names that field."""
    try:
        target = float(parse_number(values[field_name]))
        check_target_range(np.array(target))
    except InputError as error:
        raise InputError(error.message, field_name) from None
    return target


def _create_feature_fields(dataset: Dataset, values: tuple[Number, ...] | None) -> list[FormField]:
    """Return a field for each feature of `dataset`, filled in from `values` if given."""
    return [
        FormField(f"x{index}", format_exact(values[index]) if values else "", label=name, is_required=True)
        for index, name in enumerate(dataset.feature_names)
    ]


def _parse_features(dataset: Dataset, values: FormValues) -> tuple[Number, ...]:
    """Return the numbers in the fields of `_create_feature_fields`. An InputError names its field."""
    features = []
    for index in range(len(dataset.feature_names)):
        field_name = f"x{index}"
        try:
            features.append(_parse_feature(values[field_name].strip(), is_exact=bool(dataset.matrix.scale)))
        except InputError as error:
            raise InputError(error.message, field_name) from None
    return tuple(features)


def _parse_feature(text: str, *, is_exact: bool) -> Fraction:
    """Parse `text` as a number or a boolean. If `is_exact`, its digits are limited."""
    if not text:
        raise InputError("type a number, or yes or no")
    if text.lower() in BOOLEAN_VALUES:
        return Fraction(BOOLEAN_VALUES[text.lower()])
    value = parse_number(text)
    if is_exact and exceeds_exact_digits(format_exact(value)):
        raise InputError(f"{quote_text(text)} has over {MAX_EXACT_DIGITS} digits, the limit for exact rows")
    return value


async def _apply_edit(
    state: AppState,
    description: str,
    edit_dataset: Callable[[Dataset], Dataset],
    *,
    row_to_select: int | None = None,
) -> None:
    """Start a run on `edit_dataset(dataset)`, push the old run for undo, and show `description`."""
    state.playback.pause()
    old_run, settings = state.run, state.settings
    changes = _get_initial_changes(state, old_run)

    def build_run() -> Run:
        dataset = edit_dataset(old_run.problem.dataset)
        check_shape(len(dataset), dataset.matrix.column_count)
        state.check_limits(dataset, settings)
        problem = old_run.problem.replace_rows(dataset, settings)
        has_same_shape = problem.parameter_names == old_run.problem.parameter_names
        return warm_caches(Run(problem, changes if has_same_shape else {}))

    if old_run.problem.dataset.matrix.array.size <= MAX_INLINE_EDIT_CELLS:
        run = build_run()
    else:
        run = await run_job(state, "Editing", lambda _: build_run())
    state.start_run(run)
    state.undo_stack.push(old_run, state.document)
    state.document.pinned_snapshots = ()
    if row_to_select is not None:
        state.update_view(selected_row=row_to_select)
    if state.edits_keep_weights:
        start = "the weights it had (`K`: from the start)"
    else:
        start = "the start (`K`: keep the weights)"
    details = f"; `u` undoes. New run from {start}.{_describe_order_change(old_run, run)}"
    state.message = Text.assemble((sanitize_text(description), "accent"), highlight_keys(details, "accent"))


def _get_initial_changes(state: AppState, previous_run: Run) -> dict[int, ManualChange]:
    """Return the change that starts a run from the weights of `previous_run`, if edits keep the weights."""
    return {0: ManualChange(values=previous_run.state.model.values)} if state.edits_keep_weights else {}


def _describe_order_change(old_run: Run, new_run: Run) -> str:
    """Return a sentence on how adding or deleting a row has affected an explicit row order, or ""."""
    added_count = len(new_run.problem.dataset) - len(old_run.problem.dataset)
    if not (added_count and old_run.problem.settings.explicit_row_indices):
        return ""
    if not new_run.problem.settings.explicit_row_indices:
        return " Your order of the rows no longer fits, so it is dropped: they now go from the top."
    if added_count > 0:
        return " Your order of the rows leaves the new one out; `o` changes it."
    return " Your order of the rows now goes by their new numbers; `o` changes it."
