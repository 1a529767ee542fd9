"""Tuning mode: setting the weights by hand."""

from fractions import Fraction

from perceptron.errors import InputError
from perceptron.number_format import Number, format_exact, parse_number, to_fraction
from tui.app_state import AppState
from tui.dialogs.form import FormDialog, FormValues
from tui.dialogs.form_fields import FormField


def toggle_tuning(state: AppState) -> None:
    state.playback.pause()
    is_tuning = not state.view_state.is_tuning
    state.clear_overlays(is_tuning=is_tuning, focused_pane="weights" if is_tuning else "")


def move_weight_selection(state: AppState, direction: int) -> None:
    """Select the next (`direction` 1) or previous (-1) weight."""
    last_index = len(state.problem.parameter_names) - 1
    state.update_view(selected_weight=max(0, min(last_index, state.view_state.selected_weight + direction)))


def adjust_weight(state: AppState, direction: int) -> None:
    """Add `direction` times the learning rate to the selected weight."""
    value = state.run.state.model.values[state.view_state.selected_weight]
    # Adding fractions keeps 0.1 + 0.2 at 0.3 for a learner that uses floats.
    _set_selected_weight(state, to_fraction(value) + direction * state.run.state.rate)


async def edit_weight(state: AppState) -> None:
    """Ask for a new value of the selected weight."""
    index = state.view_state.selected_weight

    async def submit_value(values: FormValues) -> None:
        try:
            _set_selected_weight(state, parse_number(values["value"]))
        except InputError as error:
            raise InputError(error.message, "value") from None

    text = format_exact(state.run.state.model.values[index])
    field = FormField("value", text, label=state.problem.parameter_names[index])
    await FormDialog(state, "Set by hand", [field], submit_value).ask()


def _set_selected_weight(state: AppState, value: Fraction) -> None:
    index = state.view_state.selected_weight
    if index in state.problem.fixed_bias_indices:
        raise InputError("With no-bias or fixed-bias, the bias stays as it is.")
    state.playback.pause()
    values: list[Number] = list(state.run.state.model.values)
    values[index] = value if state.problem.is_exact else float(value)
    state.run.set_values(values)
