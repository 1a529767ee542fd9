"""Asking for the path of an output file, without replacing an input or an unrelated file unasked."""

import os
import re
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

from rich.text import Text

from perceptron.errors import InputError
from perceptron.io.atomic_write import check_writable
from perceptron.io.input_paths import get_input_paths
from perceptron.text_format import sanitize_text
from tui.app_state import AppState
from tui.dialogs.base import KeepDialogOpen
from tui.dialogs.form import FormDialog, FormValues
from tui.dialogs.form_fields import FormField
from tui.dialogs.picker import OptionPicker, PickerOption
from tui.state.paths import get_working_directory, parse_path


async def write_output_file(
    state: AppState,
    title: str,
    suggested_name: str,
    write_file: Callable[[Path, bool], Awaitable[object]],
    *,
    is_saved_run: bool = False,
    extra_fields: Sequence[FormField] = (),
) -> Path | None:
    """Ask for a path, and await `write_file(path, overwrite)`. Return the path, or None if cancelled.

    An existing file needs confirmation, except the run's own unchanged file if `is_saved_run`. The form also
    edits `extra_fields`, whose texts `write_file` may read.
    """

    async def submit_path(values: FormValues) -> Path | None:
        if not values["file"].strip():
            raise InputError("type a file name")
        path = parse_path(values["file"])
        check_writable(path, overwrite=True, input_paths=_get_protected_paths(state, is_saved_run))
        overwrite = is_saved_run and state.document.owns_file(path)
        if not overwrite and os.path.isfile(path):
            is_confirmed = await _confirm_overwrite(state, path)
            if is_confirmed is None:
                return None
            if not is_confirmed:
                raise KeepDialogOpen
            overwrite = True
        await write_file(path, overwrite)
        return path

    return await FormDialog(
        state,
        title,
        [FormField("file", sanitize_text(suggested_name)), *extra_fields],
        submit_path,
        intro=[Text(f"In {sanitize_text(str(get_working_directory()))}", "dim")],
        submit_label="writes it",
        input_width=64,
    ).ask()


def suggest_file_stem(state: AppState) -> str:
    """Return the dataset's name without its suffix, reduced to letters, digits and underscores."""
    return re.sub(r"\W+", "_", os.path.splitext(state.problem.dataset.name)[0]).strip("_") or "run"


def format_path(path: Path) -> str:
    """Return the name of `path` if it is in the working directory, or else the whole path."""
    return path.name if path.parent == get_working_directory() else str(path)


async def _confirm_overwrite(state: AppState, path: Path) -> bool | None:
    """Return whether the user wants to replace `path`, or None if they cancel."""
    status = "has changed since this run was in it" if path == state.document.saved_path else "exists"
    options = [
        PickerOption("No, choose another name", value=False, key="n"),
        PickerOption("Yes, replace it", value=True, key="y"),
    ]
    intro = [Text(f"{sanitize_text(format_path(path))} {status}.")]
    return await OptionPicker(state, "Replace the file?", options, intro=intro, is_small=True).ask()


def _get_protected_paths(state: AppState, is_saved_run: bool) -> list[Path]:
    """Return the files that no output may replace. Only a saved run may replace the run's own file."""
    lessons = list(state.custom_lessons)
    if state.lesson_controller:
        lessons.append(state.lesson_controller.lesson)
    input_paths = get_input_paths(state.problem, None if is_saved_run else state.document.saved_path)
    return [*input_paths, *(lesson.path for lesson in lessons)]
