"""The command palette."""

import pytest

from tests.tui.driver import run_app


async def test_palette_falls_back_to_fuzzy_matching():
    async with run_app() as driver:
        await driver.press("ctrl+p")
        await driver.paste_text("dtstiris")
        assert driver.snapshot.problem.dataset.name == "iris"


async def test_query_without_matches_says_so_and_runs_nothing():
    async with run_app() as driver:
        await driver.press("ctrl+p")
        text = await driver.paste_text("[b]qqq\x1b[31m", "")
        assert ("Nothing matches." in text, "[b]qqq" in text, "\x1b" in text) == (True, True, False)
        await driver.press("enter")
        assert (driver.app.dialog, driver.snapshot.step, driver.state.exit_requested) == (None, 0, False)


async def test_arrow_keys_and_clicks_choose_an_entry():
    async with run_app() as driver:
        await driver.press("ctrl+p e p o c h down escape")
        assert driver.snapshot.step == 0
        await driver.press("ctrl+p e p o c h")
        await driver.click("Go one epoch forward")
        assert driver.snapshot.step == 4


@pytest.mark.parametrize("opening_key", ["ctrl+p", "d"])
async def test_paging_a_list_with_no_room_does_not_crash(opening_key):
    async with run_app(size=(20, 2)) as driver:
        await driver.press(f"{opening_key} down pageup pagedown escape")
        assert driver.app.return_code is None and not driver.app.dialog
