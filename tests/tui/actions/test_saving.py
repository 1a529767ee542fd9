"""Saving, and confirming before edits are discarded."""

from pathlib import Path

import pytest

from tests.tui.driver import run_app


@pytest.mark.parametrize("keys", ["q", "3", "d i r i s enter", "N", "L 1"])
async def test_discarding_edits_needs_confirmation(keys):
    async with run_app() as driver:
        assert "Unsaved edits" in await driver.press(f"down f {keys}")
        await driver.press("escape")
        assert (driver.rows[0], driver.state.exit_requested) == ((1, 0, 0), False)


async def test_saved_run_reopens():
    Path("walk.toml").write_text("someone else's")
    async with run_app() as driver:
        assert "Replace the file?" in await driver.press("s s down f s s s ctrl+s enter")
        await driver.press("n")
        assert "no such directory" in await driver.paste_text("nowhere/mine.toml")
        await driver.press("ctrl+u")
        assert "Saved" in await driver.paste_text("mine.toml")
        saved = (driver.rows, driver.snapshot.model.values)
        await driver.press("3 d o p e n enter m i n e enter")
        assert (driver.rows, driver.snapshot.model.values, driver.snapshot.step) == (*saved, 3)
    assert Path("walk.toml").read_text() == "someone else's"
