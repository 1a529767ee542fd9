"""The table of actions."""

from perceptron.training.run import Run
from tests.tui.driver import run_app
from tui.actions.registry import ACTION_GROUPS, ACTIONS, VIEW_ACTIONS


async def test_every_listed_key_changes_the_screen():
    keys = [
        key for action in ACTIONS.values() for key in action.key_names if action.is_listed and not action.view
    ]
    keys = [key for key in keys if key not in ("q", "ctrl+c", "ctrl+q", "pageup", "pagedown")]
    setup_keys = {"U": "c", "escape": "down"}
    async with run_app("moons") as driver:
        initial_problem = driver.snapshot.problem

        def capture_screen():
            return driver.app.screen_buffer.copy().characters, driver.app.screen_buffer.copy().style_codes

        for key in keys:
            await driver.press("escape")
            driver.state.update_view(is_quiz_active=False)
            driver.state.open_run(Run(initial_problem))
            await driver.press(f"escape s s {setup_keys.get(key, '')}")
            before = capture_screen()
            await driver.press(key)
            assert capture_screen() != before, key


def test_no_action_is_shadowed_by_another_of_the_same_name():
    for group in (VIEW_ACTIONS, *ACTION_GROUPS.values()):
        assert [action.name for action in group if ACTIONS[action.name] is not action] == []
