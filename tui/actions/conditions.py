"""When an action is available (the predicates), and why it is disabled (the `require_` functions).

Each `require_` function returns a message for the user if its requirement is not met, and otherwise "".
"""

from perceptron.geometry.viewport import can_plot_score
from tui.app_state import AppState


def require_file_access(state: AppState) -> str:
    return "A kiosk neither reads nor writes files." if state.is_kiosk else ""


def require_table_file(state: AppState) -> str:
    if state.is_kiosk:
        return require_file_access(state)
    return "" if state.document.source else "This data is not from a table file."


def require_probabilities(state: AppState) -> str:
    if state.problem.learner.predicts_probabilities:
        return ""
    return "This learner has no threshold; n changes learner."


def require_two_features(state: AppState) -> str:
    return "" if len(state.problem.dataset.feature_names) > 1 else "This table has only one feature."


def require_undo_entry(state: AppState) -> str:
    return "" if state.undo_stack else "There is nothing to undo."


def require_steps(state: AppState) -> str:
    return "" if state.run.step else "Run it first (G), and then pin it."


def require_pinned_run(state: AppState) -> str:
    return "" if state.document.pinned_snapshots else "No run is pinned; c pins one."


def require_lesson(state: AppState) -> str:
    return "" if state.lesson_controller else "No lesson is open; L opens one."


def is_running(state: AppState) -> bool:
    return state.playback.is_busy


def is_paused(state: AppState) -> bool:
    return not state.playback.is_busy


def is_tuning(state: AppState) -> bool:
    return state.view_state.is_tuning


def is_quiz_active(state: AppState) -> bool:
    return state.view_state.is_quiz_active


def is_drawing(state: AppState) -> bool:
    return state.view_state.pen is not None


def is_weights_pane_focused(state: AppState) -> bool:
    return state.view_state.focused_pane == "weights"


def has_plot_cursor(state: AppState) -> bool:
    return state.view_state.cursor is not None


def has_plot_selection(state: AppState) -> bool:
    """Return whether the boundary plot has the focus, and a cursor or a selected row to zoom around."""
    return state.view_state.focused_pane == "boundary" and state.mode in ("plot", "row")


def is_plot_zoomed(state: AppState) -> bool:
    return state.view_state.viewport.zoom_ranges is not None


def can_switch_to_score_axis(state: AppState) -> bool:
    return can_plot_score(state.problem.dataset) and not state.view_state.viewport.plots_score


def can_turn_page(state: AppState) -> bool:
    """Return whether a lesson is open, and no selected row needs the page keys for scrolling."""
    return state.lesson_controller is not None and state.view_state.selected_row is None


def can_continue_lesson(state: AppState) -> bool:
    """Return whether Enter goes to the lesson, rather than to the selected row, point or weight."""
    controller = state.lesson_controller
    return controller is not None and (controller.handles_enter or state.mode in ("run", "quiz"))


def is_awaiting_choice(state: AppState) -> bool:
    controller = state.lesson_controller
    return controller is not None and controller.is_awaiting_answer and not controller.page.answer


def is_awaiting_number(state: AppState) -> bool:
    controller = state.lesson_controller
    return controller is not None and controller.is_awaiting_answer and bool(controller.page.answer)


def has_enlarged_pane(state: AppState) -> bool:
    return state.view_state.is_enlarged


def has_normal_panes(state: AppState) -> bool:
    return not state.view_state.is_enlarged
