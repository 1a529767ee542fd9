"""Explaining why a key did nothing."""

from tui.actions.registry import ACTIONS, find_action
from tui.app_state import AppState


def explain_unbound_key(state: AppState, character: str) -> None:
    """Show a hint if the keyboard layout, Caps Lock or a hidden view is why `character` did nothing."""
    if character.isalpha() and not character.isascii():
        state.show_message("The keys are Latin letters: switch your keyboard's layout. `?` lists them.")
    elif tab_label := _find_hidden_view_label(state, character):
        state.show_message(
            f"`{character}` belongs to the {tab_label} view: press `v` until that is in sight."
        )
    elif character.isupper() and (find_action(state, character.lower()) or character in "JK"):
        state.show_message(f"`{character}` does nothing, but `{character.lower()}` does. Is Caps Lock on?")


def _find_hidden_view_label(state: AppState, key: str) -> str:
    """Return the tab label of a view that is not visible and would handle `key`, or "" if there is none."""
    view_names = {
        action.view for action in ACTIONS.values() if key in action.key_names and action.condition(state)
    }
    for view in state.get_applicable_views(state.run.take_snapshot()):
        if view.name in view_names and view.name not in state.visible_panes:
            return view.tab_label
    return ""
