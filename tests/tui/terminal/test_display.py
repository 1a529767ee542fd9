"""The frames that a real pty receives."""

from tests.tui.driver import run_app
from tests.tui.terminal.harness import COMMAND, FIRST_SCREEN_TEXTS, PseudoTerminal
from tui.rendering.theme import DisplayTheme


def test_diffs_produce_the_same_screen_as_a_full_repaint():
    with PseudoTerminal(COMMAND, "moons", size=(130, 40)) as terminal:
        terminal.wait_for_text(*FIRST_SCREEN_TEXTS)
        for key in "mmo\x1bmvnnG":
            terminal.send_keys(key)
            terminal.wait_until_idle(0.08)
        terminal.wait_for_text("limit").wait_until_idle(0.3)
        screen_from_diffs = terminal.text
        terminal.resize(100, 30)
        terminal.wait_until_idle(0.3)
        terminal.resize(130, 40)
        terminal.wait_for_text(*screen_from_diffs.splitlines()[:12], *screen_from_diffs.splitlines()[-20:])


async def test_pilot_and_a_pty_show_the_same_cells():
    async with run_app("moons", theme=DisplayTheme()) as user:
        pilot_screen = await user.press("m m v o down")
    with PseudoTerminal(COMMAND, "moons", COLORTERM="truecolor") as terminal:
        terminal.wait_for_text(*FIRST_SCREEN_TEXTS).send_keys("mmvo\x1b[B")
        terminal.wait_for_text(pilot_screen)
