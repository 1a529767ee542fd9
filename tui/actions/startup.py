"""The dialogs that open with the app."""

from rich.text import Text

from tui.actions.datasets import ask_for_columns, restore_autosave
from tui.actions.lessons import pick_lesson
from tui.app_state import AppState
from tui.dialogs.picker import OptionPicker, PickerOption
from tui.startup import StartupOptions
from tui.state import storage


async def show_startup_dialogs(state: AppState, options: StartupOptions) -> None:
    """Offer any autosaved work. Unless it is restored, open the dialog that `options` asks for."""
    if await offer_autosave(state):
        return
    if options.ambiguous_table:
        await ask_for_columns(state, *options.ambiguous_table)
    elif options.show_lesson_menu:
        await pick_lesson(state)


async def offer_autosave(state: AppState) -> bool:
    """Ask whether to restore, keep or delete the newest autosave file. Return whether it was restored."""
    if state.is_kiosk or not (paths := storage.list_autosaves()):
        return False
    path = paths[0]

    async def apply_answer(answer: str) -> None:
        if answer == "restore":
            await restore_autosave(state, path)
        elif answer == "discard":
            storage.delete_autosave(path)

    options = [
        PickerOption("Restore them", "restore", key="r"),
        PickerOption("Ask me next time", "keep", key="l"),
        PickerOption("Discard them", "discard", key="x"),
    ]
    intro = [Text(f"Edits from {path.name[:10]} were not saved when the program last ended.")]
    picker = OptionPicker(
        state, "Unsaved edits", options, intro=intro, apply_value=apply_answer, is_small=True
    )
    return await picker.ask() == "restore"
