"""Drawing one pane, with or without the app."""

from tests.helpers import make_run
from tui.actions.views import show_view
from tui.app_state import AppState
from tui.rendering.theme import DisplayTheme
from tui.widgets.boundary import BoundaryView


def create_state(data, **options):
    return AppState(make_run(data, **options), DisplayTheme())


def draw_boundary_view(state, size=(44, 16)):
    pane = BoundaryView("boundary")
    pane.update_content(state.build_render_state(), *size)
    return pane


def get_text(pane):
    return "\n".join(map("".join, pane.buffer.characters))


async def open_view(driver, view):
    """Show `view` in the app of `driver`, and return the view's cell buffer."""
    show_view(driver.state, view)
    driver.app.request_update()
    await driver.wait_for_screen()
    return driver.app.main_screen.panes[view].buffer
