"""Reaching a lesson page that continues the run of earlier pages, by replaying their solutions."""

import asyncio
from inspect import isawaitable

from textual.worker import get_current_worker

from tui.actions.registry import find_action
from tui.app_state import AppState
from tui.dialogs.base import DialogBlockedError
from tui.lessons.lesson import LessonPage
from tui.state.errors import REPORTED_ERRORS
from tui.widgets.messages import UpdateRequested

VIEW_KEYS = ("v", "V", "P")  # replayed although they modify nothing
POLL_INTERVAL_SECONDS = 0.002


async def replay_lesson_pages(state: AppState) -> None:
    """Solve each page from the current one up to `state.pending_lesson_page`, if that is set.

    The replay stops at a page that only the user can solve. Call this from a worker.
    """
    controller, target_index = state.lesson_controller, state.pending_lesson_page
    if controller is None or target_index is None:
        return
    state.is_replaying_lesson = True
    try:
        await _wait_for_playback(state)
        while controller.page_index < target_index:
            page = controller.page
            controller.skip_question(state)
            if not await _replay_solution(state, page):
                controller.restart_page(state, controller.page_index)
                state.show_message("The pages after this one carry on from it, so it has to be done first.")
                return
            controller.open_page(state, controller.page_index + 1)
        state.clear_message()
    finally:
        state.is_replaying_lesson = False


async def _replay_solution(state: AppState, page: LessonPage) -> bool:
    """Run the actions of the solution of `page`. Return False if it lacks one, or if one needs a dialog."""
    if page.checks and not page.solution_keys:
        return False
    for key in page.solution_keys.split():
        action = find_action(state, "G" if key == "space" else key)  # run to the end instead of playing
        if action is None or not (action.modifies or key in VIEW_KEYS):
            continue
        try:
            if isawaitable(result := action.callback(state)):
                await result
        except DialogBlockedError:
            return False
        except REPORTED_ERRORS as error:
            state.show_error(error)
        await _wait_for_playback(state)
    return True


async def _wait_for_playback(state: AppState) -> None:
    """Wait until the app's loop has moved the run to its target step."""
    if state.playback.is_busy:
        get_current_worker().node.post_message(UpdateRequested())
    while state.playback.is_busy:
        await asyncio.sleep(POLL_INTERVAL_SECONDS)
