"""The description of one action, from which its bindings, footer entry, help and palette entry are built."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Concatenate

from perceptron.errors import InputError
from tui.app_state import AppState


@dataclass(frozen=True)
class Action:
    """Something that the user can do."""

    name: str
    keys: str  # separated by spaces; empty if only the palette or a pane starts the action
    description: str
    callback: Callable[Concatenate[AppState, ...], object]  # may return an awaitable
    _: KW_ONLY
    # While this is false the action is hidden, and its keys go to the next action that has them.
    condition: Callable[[AppState], bool] = lambda _: True
    # If this returns a message, the action shows it instead of running.
    get_disabled_reason: Callable[[AppState], str] = lambda _: ""
    view: str = ""  # the view that has to be visible, if any
    modifies: str = ""  # "run", "settings", "weights", "rows" or "data"; a lesson may block by this
    footer_label: str = ""  # {0} and {1} stand for the names of the two classes
    footer_modes: str = "run"  # the values of `AppState.mode`, separated by spaces, that show the label
    footer_rank: int = 1  # higher ranks are dropped first from a narrow footer
    is_listed: bool = True  # in the help and the palette
    help_text: str = ""  # shown beside it in the palette

    @cached_property
    def key_names(self) -> list[str]:
        return self.keys.split()

    def is_available(self, state: AppState) -> bool:
        """Return whether the action's view is visible and its condition holds."""
        return (not self.view or self.view in state.visible_panes) and self.condition(state)

    def is_blocked(self, state: AppState) -> bool:
        """Return whether the open lesson blocks the action, because it would invalidate the page."""
        controller = state.lesson_controller
        return controller is not None and controller.should_block_action(self.key_names, self.modifies)

    def run_callback(self, state: AppState, *arguments: object) -> object:
        """Return the result of `callback`, unless the lesson blocks it. Raises InputError if disabled."""
        if state.lesson_controller and self.is_blocked(state):
            state.show_message(state.lesson_controller.blocked_action_message)
            return None
        if reason := self.get_disabled_reason(state):
            raise InputError(reason)
        return self.callback(state, *arguments)
