"""Hints for keys that do nothing."""

from tests.tui.driver import run_app


async def test_caps_lock_and_non_latin_layout_get_a_hint():
    async with run_app() as driver:
        assert "Caps Lock" in await driver.press("S")
        assert "keyboard's layout" in await driver.press("ы")
