"""No output replaces an input or a changed file without confirmation."""

import os
from pathlib import Path

import pytest

from tests.tui.driver import run_app
from tui.actions.lessons import start_lesson
from tui.lessons.lesson import parse_lesson

TABLE = "a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,1\n"


async def test_externally_changed_file_needs_confirmation():
    async with run_app() as driver:
        await driver.press("ctrl+s enter s")
        assert "Saved" in await driver.press("ctrl+s enter")
        Path("walk.toml").write_text("another window's work")
        assert "has changed since" in await driver.press("s ctrl+s enter")
    assert Path("walk.toml").read_text() == "another window's work"


async def test_home_directory_replaces_a_deleted_working_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    os.mkdir("gone")
    async with run_app() as driver:
        os.chdir("gone")
        os.rmdir(tmp_path / "gone")
        assert "Saved" in await driver.press("ctrl+s enter")
        assert "Open a file" in await driver.press("d o p e n enter")
    assert (tmp_path / "walk.toml").exists()


@pytest.mark.parametrize("keys", ["ctrl+s", "ctrl+e c"])
async def test_output_never_replaces_the_open_table(keys):
    Path("t.csv").write_text(TABLE)
    async with run_app() as driver:
        await driver.press("d t . c s v enter")
        await driver.press(keys)
        assert "is an input" in await driver.paste_text("t.csv")
    assert Path("t.csv").read_text() == TABLE


async def test_export_never_replaces_the_saved_run():
    async with run_app() as driver:
        await driver.press("ctrl+s enter ctrl+e p")
        assert "is an input" in await driver.paste_text("walk.toml")
    assert "format = " in Path("walk.toml").read_text()


async def test_save_never_replaces_the_lesson():
    text = 'title = "Mine"\n[[page]]\ndata = "and"\nsay = "Hello."\n'
    Path("and.toml").write_text(text)
    async with run_app() as driver:
        start_lesson(driver.state, parse_lesson(text, Path("and.toml"), "mine", ()))
        assert "is an input" in await driver.press("ctrl+s enter")
    assert Path("and.toml").read_text() == text
