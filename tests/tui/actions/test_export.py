"""Exporting from the screen."""

from pathlib import Path

from tests.tui.driver import run_app


async def test_export_matches_the_command_line(cli):
    async with run_app() as driver:
        await driver.press("G ctrl+e p enter ctrl+e c enter")
    assert Path("walk.py").read_text() == cli("export walk --as python").out
    assert Path("walk-steps.csv").read_text() == cli("export walk --as csv").out
