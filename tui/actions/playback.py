"""Moving forwards and backwards through a run."""

from collections.abc import Awaitable

from perceptron.settings.options import OptionSpec, make_integer_parser
from perceptron.training.run import UNLIMITED, Run
from tui.actions.quiz import ask_next_step
from tui.app_state import AppState
from tui.dialogs.form import FormDialog, FormValues
from tui.dialogs.form_fields import FormField


def step_forward(state: AppState) -> Awaitable[None] | None:
    """Take one step. In quiz mode, return the coroutine that asks for its numbers first."""
    if not prepare_to_advance(state):
        return None
    if state.view_state.is_quiz_active:
        return ask_next_step(state)
    state.playback.seek_to(state.playback.pending_step + 1)
    return None


def step_back(state: AppState) -> None:
    _reveal_steps(state)
    state.playback.seek_to(state.playback.pending_step - 1)


async def train_on_row(state: AppState) -> None:
    """Take the next step on the selected row, out of turn. With no selection, ask for the row."""
    state.playback.pause()
    row_index = state.view_state.selected_row
    if row_index is None:
        row_index = await _ask_row_index(state)
    if row_index is None or not prepare_to_advance(state):
        return
    state.run.set_next_row(row_index)
    if quiz := step_forward(state):
        await quiz
    else:
        state.update_view(selected_row=row_index)


async def _ask_row_index(state: AppState) -> int | None:
    """Ask for a row number. Return its index, or None if the user cancels."""
    row_count = len(state.problem.dataset)

    async def parse_row(values: FormValues) -> int:
        option = OptionSpec("row", "", make_integer_parser(1, row_count))
        return int(option.parse_value(values["row"].strip())) - 1

    fields = [FormField("row", help_text=f"a number from 1 to {row_count:,}")]
    return await FormDialog(
        state, "Teach it this row", fields, parse_row, submit_label="takes the step"
    ).ask()


def seek_next_epoch(state: AppState) -> None:
    if prepare_to_advance(state):
        state.playback.seek_to(state.run.find_epoch_boundary(state.playback.pending_step, 1))


def seek_previous_epoch(state: AppState) -> None:
    _reveal_steps(state)
    state.playback.seek_to(state.run.find_epoch_boundary(state.playback.pending_step, -1))


def seek_next_mistake(state: AppState) -> None:
    if prepare_to_advance(state):
        state.playback.pause()
        state.playback.seek_to(UNLIMITED, until_mistake=True)


def seek_start(state: AppState) -> None:
    _reveal_steps(state)
    state.playback.seek_to(0)


def seek_end(state: AppState) -> None:
    if prepare_to_advance(state):
        state.playback.seek_to(UNLIMITED)


def start_playback(state: AppState) -> None:
    if prepare_to_advance(state):
        state.playback.play()


def pause_playback(state: AppState) -> None:
    """Pause, and say so if that leaves a rewind short of its target step."""
    target_step = state.playback.pending_step if state.playback.is_rewinding else None
    state.playback.pause()
    if target_step not in (None, state.run.step) and not state.run.is_finished:
        state.show_message(
            f"Stopped at step {state.run.step:,}, while replaying the way to step {target_step:,}."
        )


def change_speed(state: AppState, direction: int) -> None:
    """Select the next faster (`direction` 1) or slower (-1) speed, and show it if the run is paused."""
    state.playback.change_speed(direction)
    if state.playback.is_playing:
        return
    speed = state.playback.speed
    unit = "row" if speed == 1 else "rows"
    speed_text = "flat out" if speed == UNLIMITED else f"at {speed:,} {unit} a second"
    state.show_message(f"`space` will run {speed_text}.")


def reset_run(state: AppState) -> None:
    """Start a new run at the current rate, without the weights that were set by hand."""
    _reveal_steps(state)
    state.start_run(Run(state.problem.replace_settings(state.settings)))


def _reveal_steps(state: AppState) -> None:
    """Close the overlays that replace the step's explanation. Leaving tuning mode also clears the focus."""
    state.clear_overlays(focused_pane="" if state.view_state.is_tuning else state.view_state.focused_pane)


def prepare_to_advance(state: AppState) -> bool:
    """Close the overlays, and return whether the run has more steps. If it has none, say so."""
    _reveal_steps(state)
    if state.problem.learner.untrainable_reason:
        state.show_message("Without a gradient nothing is trained: `t` sets the weights by hand.")
    elif state.problem.settings.epochs == 0:
        state.show_message("Nothing is trained: `o` allows some epochs, and `t` sets the weights by hand.")
    elif state.run.is_finished and len(state.problem.dataset):
        state.show_message("This run is over: `b` steps back, `r` starts again, `o` changes its limits.")
    return not state.run.is_finished
