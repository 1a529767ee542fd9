"""Running an action: at once, or in a worker if it has to wait for a dialog or a job."""

from collections.abc import Callable
from inspect import isawaitable

from textual.dom import DOMNode

from tui.actions.lesson_replay import replay_lesson_pages
from tui.app_state import AppState
from tui.dialogs.base import ACTION_WORKER_GROUP
from tui.state.errors import REPORTED_ERRORS


def dispatch_action(node: DOMNode, state: AppState, callback: Callable[[], object]) -> None:
    """Call `callback`, and show any reported error. A worker of `node`'s app awaits an awaitable result."""
    state.clear_message()
    result = None
    try:
        result = callback()
    except REPORTED_ERRORS as error:
        state.show_error(error)
    if isawaitable(result) or state.pending_lesson_page is not None:
        node.app.run_worker(_finish_action(state, result), group=ACTION_WORKER_GROUP)
    else:
        _notify_lesson(state)


async def _finish_action(state: AppState, result: object) -> None:
    """Await `result` if it is awaitable, and then replay any lesson pages that the action has skipped."""
    try:
        if isawaitable(result):
            await result
        await replay_lesson_pages(state)
    except REPORTED_ERRORS as error:
        state.show_error(error)
    finally:
        state.pending_lesson_page = None
    _notify_lesson(state)


def _notify_lesson(state: AppState) -> None:
    if state.lesson_controller:
        state.lesson_controller.handle_key_press(state, state.build_render_state())
