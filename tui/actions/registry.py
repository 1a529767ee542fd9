"""Every action, by name. The bindings, the footer, the help, the palette and the docs read this table.

A key goes to the first available action that has it, in the order of `ACTIONS`.
"""

from collections.abc import Awaitable
from functools import partial

from tui.actions import (
    conditions,
    datasets,
    export,
    help,
    image_editor,
    lessons,
    palette,
    phases,
    playback,
    plot,
    quiz,
    rows,
    saving,
    settings,
    views,
    weights,
)
from tui.actions.action import Action
from tui.app_state import AppState

ALL_MODES = "run row plot tuning quiz draw"

RunAction = partial(Action, modifies="run")
DataAction = partial(Action, modifies="data")
RowAction = partial(Action, modifies="rows")
SettingsAction = partial(Action, modifies="settings")
TuningAction = partial(
    Action, modifies="weights", condition=conditions.is_tuning, footer_modes="tuning", is_listed=False
)
BoundaryAction = partial(Action, view="boundary")
ImageAction = partial(Action, view="pictures")
DrawingAction = partial(ImageAction, condition=conditions.is_drawing, footer_modes="draw")
UnlistedAction = partial(Action, is_listed=False)


def find_action(state: AppState, key: str) -> Action | None:
    """Return the action that `key` runs in `state`, or None."""
    matches = (action for action in ACTIONS.values() if key in action.key_names)
    return next((action for action in matches if action.is_available(state)), None)


def _show_help(state: AppState) -> Awaitable[None]:
    view_actions = [action for action in VIEW_ACTIONS if action.is_available(state)]
    return help.show_help(state, {**ACTION_GROUPS, "This view": view_actions})


def _open_palette(state: AppState) -> Awaitable[None]:
    return palette.open_palette(state, [action for name, action in ACTIONS.items() if name != "open_palette"])


_zoom_in = partial(plot.zoom_plot, factor=plot.ZOOM_FACTOR)
_zoom_out = partial(plot.zoom_plot, factor=1 / plot.ZOOM_FACTOR)
_slow_down = partial(playback.change_speed, direction=-1)
_speed_up = partial(playback.change_speed, direction=1)

# fmt: off
# Available only while their view is visible.
VIEW_ACTIONS = (
    BoundaryAction("zoom_in_on_selection", "+ =", "Zoom in on the plot", _zoom_in,
                   condition=conditions.has_plot_selection, footer_label="zoom", footer_modes="plot row"),
    BoundaryAction("zoom_out_of_selection", "- _", "Zoom out of the plot", _zoom_out,
                   condition=conditions.has_plot_selection, footer_label="zoom", footer_modes="plot row"),
    BoundaryAction("zoom_in", "", "Zoom in on the plot", _zoom_in,
                   condition=lambda state: not conditions.has_plot_selection(state)),
    BoundaryAction("zoom_out", "", "Zoom out of the plot", _zoom_out,
                   condition=lambda state: not conditions.has_plot_selection(state)),
    BoundaryAction("reset_zoom", "F", "Fit the plot to the rows", plot.reset_zoom,
                   condition=conditions.is_plot_zoomed),
    BoundaryAction("plot_score", "", "Plot the score across", plot.plot_score,
                   condition=conditions.can_switch_to_score_axis),
    DrawingAction("toggle_pen", "space enter", "Lower or raise the pen", image_editor.toggle_pen,
                  footer_label="pen up or down"),
    DrawingAction("erase_pixel", "delete backspace", "Rub out this pixel", image_editor.erase_pixel,
                  footer_label="rub out"),
    DrawingAction("clear_drawing", "D", "Start again on blank paper", image_editor.start_drawing,
                  footer_label="blank"),
    ImageAction("start_drawing", "D", "Draw a picture", image_editor.start_drawing,
                condition=lambda state: not conditions.is_drawing(state), footer_label="draw", footer_rank=2),
    ImageAction("select_next_misclassified", "]", "Next misclassified picture",
                partial(image_editor.select_misclassified_image, direction=1)),
    ImageAction("select_previous_misclassified", "[", "Previous misclassified one",
                partial(image_editor.select_misclassified_image, direction=-1)),
)

# These take over their keys during a lesson or a mode.
_MODE_ACTIONS = (
    *(UnlistedAction(f"submit_choice_{number}", str(number), f"Answer {number}",
                     partial(lessons.submit_choice, number=number), condition=conditions.is_awaiting_choice)
      for number in range(1, 10)),
    *(UnlistedAction(f"start_answer_{key}", key, "Type the answer",
                     partial(lessons.ask_for_answer, first_key=key), condition=conditions.is_awaiting_number)
      for key in "0123456789-."),
    UnlistedAction("continue_lesson", "enter", "Go on in the lesson", lessons.continue_lesson,
                   condition=conditions.can_continue_lesson),
    TuningAction("select_previous_weight", "up k", "Previous weight",
                 partial(weights.move_weight_selection, direction=-1), footer_label="choose"),
    TuningAction("select_next_weight", "down j", "Next weight",
                 partial(weights.move_weight_selection, direction=1), footer_label="choose"),
    TuningAction("decrease_weight", "left h", "Turn the weight down",
                 partial(weights.adjust_weight, direction=-1), footer_label="turn"),
    TuningAction("increase_weight", "right l", "Turn the weight up",
                 partial(weights.adjust_weight, direction=1), footer_label="turn"),
    TuningAction("edit_weight", "enter", "Type the weight", weights.edit_weight, footer_label="type it"),
    TuningAction("stop_tuning", "t", "Stop tuning", weights.toggle_tuning,
                 footer_label="done", footer_rank=0),
    SettingsAction("tune_selected_weight", "enter", "Tune this weight", weights.toggle_tuning,
                   condition=conditions.is_weights_pane_focused, is_listed=False),
    RowAction("drop_one", "enter", "Drop a 1 on the plot", partial(rows.add_point, label=1),
              condition=conditions.has_plot_cursor, footer_label="drop {1}", footer_modes="plot",
              is_listed=False),
    UnlistedAction("stop_quiz", "p", "Stop predicting", quiz.toggle_quiz, condition=conditions.is_quiz_active,
                   footer_label="done", footer_modes="quiz", footer_rank=0),
)

# The sections of the help.
ACTION_GROUPS: dict[str, tuple[Action, ...]] = {
    "Run": (
        RunAction("step_forward", "s", "Step one row forward", playback.step_forward,
                  footer_label="step", footer_modes="run tuning quiz"),
        RunAction("step_back", "b", "Step one row back", playback.step_back,
                  footer_label="back", footer_modes="run quiz"),
        RunAction("show_next_phase", "S", "A network's next phase", phases.show_next_phase,
                  condition=phases.can_walk_phases, footer_label="phase", footer_rank=2),
        RunAction("show_previous_phase", "B", "A network's previous phase", phases.show_previous_phase,
                  condition=phases.can_walk_phases, footer_label="phase", footer_rank=2),
        RunAction("seek_next_epoch", "e", "Go one epoch forward", playback.seek_next_epoch,
                  footer_label="epoch"),
        RunAction("seek_previous_epoch", "E", "Go one epoch back", playback.seek_previous_epoch),
        UnlistedAction("pause_playback", "space", "Pause", playback.pause_playback,
                       condition=conditions.is_running, footer_label="pause"),
        RunAction("start_playback", "space", "Run or pause", playback.start_playback,
                  condition=conditions.is_paused, footer_label="run"),
        RunAction("seek_next_mistake", "m", "Go on to the next mistake", playback.seek_next_mistake,
                  footer_label="mistake", footer_rank=3),
        Action("slow_down", "<", "Run slower", _slow_down,
               condition=conditions.is_paused, footer_label="speed", footer_rank=3),
        Action("speed_up", ">", "Run faster", _speed_up,
               condition=conditions.is_paused, footer_label="speed", footer_rank=3),
        UnlistedAction("slow_down_while_running", "<", "Run slower", _slow_down,
                       condition=conditions.is_running, footer_label="speed"),
        UnlistedAction("speed_up_while_running", ">", "Run faster", _speed_up,
                       condition=conditions.is_running, footer_label="speed"),
        RunAction("train_on_row", "ctrl+t", "Teach it this row", playback.train_on_row,
                  footer_label="teach", footer_modes="row", footer_rank=2),
        RunAction("seek_start", "g", "Go to the first step", playback.seek_start),
        RunAction("seek_end", "G", "Run to the end", playback.seek_end),
        RunAction("reset_run", "r", "Reset", playback.reset_run,
                  footer_label="reset", footer_modes="run tuning", footer_rank=3),
    ),
    "Data": (
        *(DataAction(f"open_{name}", key, description, partial(datasets.open_built_in_dataset, name=name),
                     footer_label="data", footer_rank=2)
          for key, name, description in (("1", "and", "AND"), ("2", "walk", "Walk"), ("3", "xor", "XOR"))),
        DataAction("pick_dataset", "d", "All datasets, or a file", datasets.pick_dataset,
                   footer_label="datasets", footer_rank=4),
        DataAction("create_blank_table", "N", "New blank table", datasets.create_blank_table),
        DataAction("pick_file", "", "Open a file", datasets.pick_file,
                   get_disabled_reason=conditions.require_file_access),
        DataAction("reselect_columns", "I", "Choose the file's columns", datasets.reselect_columns,
                   get_disabled_reason=conditions.require_table_file),
        DataAction("pick_test_file", "", "Score a test file", datasets.pick_test_file,
                   get_disabled_reason=conditions.require_file_access),
    ),
    "Learning": (
        SettingsAction("raise_rate", "+ =", "Raise the learning rate",
                       partial(settings.change_rate, direction=1),
                       footer_label="rate", footer_modes="run tuning", footer_rank=2),
        SettingsAction("lower_rate", "- _", "Lower the learning rate",
                       partial(settings.change_rate, direction=-1),
                       footer_label="rate", footer_modes="run tuning", footer_rank=2),
        SettingsAction("edit_settings", "o", "Settings form", settings.edit_settings,
                       footer_label="settings", footer_rank=4),
        SettingsAction("toggle_tuning", "t", "Tune the weights by hand", weights.toggle_tuning,
                       footer_label="tune", footer_rank=4),
        SettingsAction("cycle_learner", "n", "Next learner", settings.cycle_learner),
        SettingsAction("toggle_product", "*", "Add the product feature", settings.toggle_product,
                       get_disabled_reason=conditions.require_two_features),
        SettingsAction("toggle_standardize", "z", "Standardize the features", settings.toggle_standardize),
        SettingsAction("lower_threshold", ",", "Lower the threshold",
                       partial(settings.change_threshold, direction=-1),
                       get_disabled_reason=conditions.require_probabilities),
        SettingsAction("raise_threshold", ".", "Raise the threshold",
                       partial(settings.change_threshold, direction=1),
                       get_disabled_reason=conditions.require_probabilities),
    ),
    "Look": (
        Action("show_next_view", "v", "Next view", partial(views.cycle_view, direction=1)),
        Action("show_previous_view", "V", "Previous view", partial(views.cycle_view, direction=-1)),
        Action("enlarge_pane", "M", "Enlarge the focused pane", views.toggle_enlarged_pane,
               condition=conditions.has_normal_panes, footer_label="enlarge", footer_modes="run row plot",
               footer_rank=3),
        UnlistedAction("restore_panes", "M", "Restore the panes", views.toggle_enlarged_pane,
                       condition=conditions.has_enlarged_pane, footer_label="restore",
                       footer_modes="run row plot tuning quiz"),
        Action("toggle_proof", "P", "Proof: linearly separable?", views.toggle_proof),
        Action("show_step_details", "i", "This step's sums in full", views.show_step_details),
        Action("probe_input", "w", "What if? Try any input", rows.probe_input),
        Action("plot_next_x_feature", "x", "Plot next feature across",
               partial(plot.plot_next_feature, upwards=False),
               get_disabled_reason=conditions.require_two_features),
        Action("plot_next_y_feature", "y", "Plot next feature upwards",
               partial(plot.plot_next_feature, upwards=True),
               get_disabled_reason=conditions.require_two_features),
        Action("choose_features", "X", "Choose the two to plot", plot.choose_features,
               get_disabled_reason=conditions.require_two_features),
        Action("toggle_theme", "T", "Dark or light theme", views.toggle_theme),
    ),
    "Edit": (
        RowAction("flip_label", "f", "Flip the row's label", rows.flip_label,
                  footer_label="flip", footer_modes="row plot"),
        RowAction("add_row", "a", "Add a row", rows.add_row,
                  footer_label="add", footer_modes="row", footer_rank=3),
        RowAction("edit_row", "enter", "Change the row, or drop a 1", rows.edit_row,
                  footer_label="edit", footer_modes="row"),
        RowAction("drop_zero", "0", "Drop a 0 on the plot", partial(rows.add_point, label=0),
                  footer_label="drop {0}", footer_modes="plot"),
        RowAction("delete_row", "delete backspace", "Delete the row", rows.delete_row,
                  footer_label="remove", footer_modes="row plot"),
        RowAction("undo_change", "u ctrl+z", "Undo an edit or a switch", rows.undo_change,
                  get_disabled_reason=conditions.require_undo_entry,
                  footer_label="undo", footer_modes="row plot", footer_rank=2),
        RowAction("toggle_keep_weights", "K", "Keep weights after edits", rows.toggle_keep_weights),
        Action("save_run", "ctrl+s", "Save the run", saving.save_run_to_file,
               get_disabled_reason=conditions.require_file_access,
               footer_label="save", footer_modes="row plot", footer_rank=4),
        Action("export_run", "ctrl+e", "Export code, steps, a figure", export.export_run),
    ),
    "Study": (
        Action("pick_lesson", "L", "Lessons", lessons.pick_lesson),
        Action("toggle_hint", "H", "Hint for the lesson", lessons.toggle_hint,
               get_disabled_reason=conditions.require_lesson),
        Action("restart_page", "R", "Redo the lesson's page", lessons.restart_page,
               get_disabled_reason=conditions.require_lesson),
        Action("show_previous_page", "pageup", "Lesson's previous page",
               partial(lessons.turn_page, direction=-1), condition=conditions.can_turn_page),
        Action("show_next_page", "pagedown", "Lesson's next page",
               partial(lessons.turn_page, direction=1), condition=conditions.can_turn_page),
        SettingsAction("toggle_quiz", "p", "Predict, then reveal", quiz.toggle_quiz),
        SettingsAction("pin_run", "c", "Pin this run to compare", views.pin_run,
                       get_disabled_reason=conditions.require_steps),
        SettingsAction("unpin_runs", "U", "Unpin all runs", views.unpin_runs,
                       get_disabled_reason=conditions.require_pinned_run),
    ),
    "General": (
        Action("clear_selection", "escape", "Close, deselect or stop", views.clear_selection,
               footer_label="done", footer_modes="row plot draw", footer_rank=0),
        Action("open_palette", "ctrl+p", "Command palette", _open_palette,
               footer_label="commands", footer_modes=ALL_MODES, footer_rank=4),
        Action("show_help", "? f1", "Help", _show_help,
               footer_label="help", footer_modes=ALL_MODES, footer_rank=0),
        Action("show_glossary", "", "Glossary", help.show_glossary),
        Action("quit_app", "q ctrl+c ctrl+q", "Quit", saving.quit_app,
               footer_label="quit", footer_modes=ALL_MODES, footer_rank=0),
    ),
}

# These have no key. A pane or the screen requests them, with arguments.
_REQUESTED_ACTIONS = (
    UnlistedAction("show_view", "", "Show a view", views.show_view),
    UnlistedAction("open_pasted_path", "", "Open a dropped file", datasets.open_pasted_path),
    UnlistedAction("move_pen", "", "Move the pen", image_editor.move_pen, condition=conditions.is_drawing),
    UnlistedAction("paint_at", "", "Paint a pixel", partial(image_editor.paint_pixel, is_inked=True)),
    UnlistedAction("erase_at", "", "Erase a pixel", partial(image_editor.paint_pixel, is_inked=False)),
    UnlistedAction("select_misclassified_image", "", "Browse", image_editor.select_misclassified_image),
)
# fmt: on

ACTIONS = {
    action.name: action
    for group in (VIEW_ACTIONS, _MODE_ACTIONS, *ACTION_GROUPS.values(), _REQUESTED_ACTIONS)
    for action in group
}
