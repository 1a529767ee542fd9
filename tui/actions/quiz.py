"""Quiz mode: the user predicts each step before the run takes it."""

from rich.text import Text

from tui.app_state import AppState
from tui.dialogs.quiz_form import QuizForm
from tui.rendering.rich_text import highlight_keys


async def toggle_quiz(state: AppState) -> None:
    """Turn quiz mode off, or turn it on and ask about the next step."""
    state.playback.pause()
    state.clear_overlays(is_quiz_active=not state.view_state.is_quiz_active)
    if not state.view_state.is_quiz_active:
        state.show_message("Scores are shown again.")
    elif state.run.is_finished:
        state.show_message("This run is over: `r` starts again, and then `s` asks you for each step.")
    else:
        await ask_next_step(state)


async def ask_next_step(state: AppState) -> None:
    """Ask for the numbers of the next step, score the answers, and take it. Cancelling ends quiz mode."""
    state.playback.pause()
    step = next(state.run.iter_steps())
    state.run.seek(step.number - 1)
    result = await QuizForm(state, step).ask()
    if result is None:
        state.update_view(is_quiz_active=False)
        return

    correct_count, asked_count = state.quiz_score
    asked_count += 1
    feedback = result.feedback
    if result.is_correct:
        correct_count += 1
        if step.updated:
            state.predicted_update_count += 1
        elif state.lesson_controller:
            feedback = "Correct, but nothing moved: try a step with an update."
    state.quiz_score = [correct_count, asked_count]
    state.playback.seek_to(step.number)
    state.message = Text.assemble(
        (feedback, "accent" if result.is_correct else "text"),
        highlight_keys(f" {correct_count} of {asked_count} so far. `s` asks the next.", "accent"),
    )
