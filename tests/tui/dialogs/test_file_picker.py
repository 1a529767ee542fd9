"""Choosing a file."""

from pathlib import Path

from tests.tui.driver import run_app


async def test_arrow_keys_navigate_the_directory_tree():
    Path("tables").mkdir()
    Path("tables/[b]rows.csv").write_text("0,0\n1,1\n")
    async with run_app() as driver:
        await driver.press("d o p e n enter")
        for expected_text in ("tables", "[b]rows.csv"):
            await driver.wait_until(lambda expected_text=expected_text: expected_text in driver.text)
            await driver.press("down enter")
        assert driver.snapshot.problem.dataset.name == "[b]rows.csv"
