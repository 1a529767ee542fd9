"""Changing what is shown, and pinning runs for comparison."""

from dataclasses import replace

from rich.text import Text

from perceptron.formatting.run_comparison import PIN_NAMES
from tui.actions.playback import reset_run
from tui.app_state import AppState
from tui.dialogs.text import TextDialog
from tui.formatting.step_details import format_step_details
from tui.formatting.step_panel import format_dataset_notes, format_full_outcome
from tui.state.render_state import RenderState
from tui.state.views import VIEWS


def cycle_view(state: AppState, direction: int) -> None:
    """Show the next (`direction` 1) or previous (-1) view that applies to the run."""
    render_state = state.build_render_state()
    names = list(render_state.tabs)
    index = names.index(render_state.view_state.view) + direction
    show_view(state, names[index % len(names)])


def show_view(state: AppState, name: str) -> None:
    """Select the view `name`, and take the focus and the cursor out of the previous view."""
    focused_pane = state.view_state.focused_pane
    if state.view_state.is_enlarged or any(view.name == focused_pane for view in VIEWS):
        focused_pane = ""
    state.update_view(view=name, focused_pane=focused_pane, cursor=None, pen=None, test_row=None)


def clear_selection(state: AppState) -> None:
    """Leave every mode, clear the selection and the focus, restore the panes, and stop a rewind."""
    if state.playback.is_rewinding:
        state.playback.pause()
    state.clear_overlays(focused_pane="", is_quiz_active=False, is_enlarged=False, has_weight_selection=False)


def toggle_enlarged_pane(state: AppState) -> None:
    """Give the whole main area to the focused pane or the selected view, or restore the other panes."""
    state.update_view(is_enlarged=not state.view_state.is_enlarged)


def toggle_proof(state: AppState) -> None:
    state.clear_overlays(show_proof_overlay=not state.view_state.show_proof_overlay, view="boundary")


def toggle_theme(state: AppState) -> None:
    state.theme = replace(state.theme, light=not state.theme.light)


async def show_step_details(state: AppState) -> None:
    """Show the full arithmetic of the probed point, or else of the last step, in a dialog."""
    state.playback.pause()
    title, lines = _build_details(state.build_render_state())
    await TextDialog(state, title, lines).ask()


def _build_details(render_state: RenderState) -> tuple[str, list[Text]]:
    """Return the title and the lines for `show_step_details`."""
    snapshot = render_state.snapshot
    problem, step = snapshot.problem, render_state.walk.step if render_state.walk else snapshot.last_step
    if prediction := render_state.predict_probe():
        return "What if?", list(format_step_details(prediction, snapshot.model, problem, None))

    note_texts = (problem.dataset.description, *format_dataset_notes(problem.dataset))
    notes = [Text(text) for text in note_texts if text]
    if step is None:
        return problem.dataset.name, notes or [Text("No step has been taken yet.", "dim")]

    lines = list(format_full_outcome(render_state))
    if snapshot.outcome:
        lines.append(Text())
    lines += format_step_details(step.prediction, step.before, problem, step)
    if notes:
        lines += [Text(), *notes]
    return f"Step {step.number:,}: row {step.row + 1:,}", lines


def pin_run(state: AppState) -> None:
    """Keep a snapshot of the run for comparison, dropping the oldest if need be, and start a new run."""
    state.playback.pause()
    document = state.document
    document.pinned_snapshots = (*document.pinned_snapshots, state.run.take_snapshot())[-len(PIN_NAMES) :]
    name = PIN_NAMES[len(document.pinned_snapshots) - 1]
    reset_run(state)
    state.show_message(f"Pinned as {name}. Change something (`+` `-` `n` `o`), then `G` runs it.")


def unpin_runs(state: AppState) -> None:
    state.document.pinned_snapshots = ()
