"""Saving the run, and confirming before unsaved work is discarded."""

from pathlib import Path

from rich.text import Text

from perceptron.text_format import sanitize_text
from tui.actions.output_files import format_path, suggest_file_stem, write_output_file
from tui.app_state import AppState
from tui.dialogs.picker import PickerOption, UnsavedEditsPrompt
from tui.dialogs.progress import run_job


async def save_run_to_file(state: AppState) -> bool:
    """Ask for a path, and save the run there. Return whether it was saved."""
    from perceptron.io.saved_run.writer import save_run  # not needed for the first screen

    state.playback.pause()
    snapshot, changes = state.run.take_snapshot(), dict(state.run.history.changes)

    async def write_file(path: Path, overwrite: bool) -> None:
        await run_job(state, "Saving", lambda _: save_run(snapshot, changes, path, overwrite=overwrite))

    saved_path = state.document.saved_path
    suggested_name = format_path(saved_path) if saved_path else f"{suggest_file_stem(state)}.toml"
    path = await write_output_file(state, "Save the run", suggested_name, write_file, is_saved_run=True)
    if path is None:
        return False
    state.document.set_saved_path(path)
    state.document.mark_unmodified(state.run)
    state.discard_autosave()
    state.show_plain_message(f"Saved {format_path(path)}.", "good")
    return True


async def confirm_discard(state: AppState) -> bool:
    """Return whether the open table may be replaced: it has no edits, or the user saves or discards them."""
    return not state.has_unsaved_edits or await _ask_about_unsaved_work(state)


async def quit_app(state: AppState) -> None:
    """Quit. Ask first if the table has unsaved edits, or if hand-set weights could not be autosaved."""
    autosave_error = state.flush_autosave()
    if state.has_unsaved_edits or autosave_error:
        if not await _ask_about_unsaved_work(state, autosave_error):
            return
        state.discard_autosave()
        state.document.mark_unmodified(state.run)
    state.exit_requested = True


async def _ask_about_unsaved_work(state: AppState, autosave_error: str = "") -> bool:
    """Return whether the user has saved or discarded the unsaved work. Shows any `autosave_error`."""
    state.playback.pause()
    options = [
        PickerOption("Keep editing", "cancel", key="c"),
        PickerOption("Discard the edits", "discard", key="d"),
    ]
    if not state.is_kiosk:
        options.insert(0, PickerOption("Save them first", "save", key="s"))
    subject = "The table has edits that" if state.has_unsaved_edits else "The weights that you set"
    intro = [Text(f"{subject} are not saved.")]
    if autosave_error:
        intro.append(Text(f"Autosave failed: {sanitize_text(autosave_error)}", "bad"))
    answer = await UnsavedEditsPrompt(state, "Unsaved edits", options, intro=intro, is_small=True).ask()
    if answer == "save":
        return await save_run_to_file(state)
    return answer == "discard"
