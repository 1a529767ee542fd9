"""The input queue, quitting, and random input."""

from pathlib import Path
from threading import Event

import pytest

from tests.tui.driver import make_key_event, run_app
from tui.dialogs.progress import run_job
from tui.lessons.lesson import load_built_in_lessons
from tui.startup import StartupOptions


async def test_first_screen_shows_the_panes_and_keys():
    async with run_app() as driver:
        for words in (
            "Truth table",
            "Weights",
            "Decision boundary",
            "no line",
            "L opens the lessons",
            "q quit",
        ):
            assert words in driver.text


@pytest.mark.parametrize("keys", ["q", "ctrl+c", "o ctrl+c"])
async def test_quit_keys(keys):
    async with run_app() as driver:
        await driver.press(keys)
        assert driver.state.exit_requested


async def test_type_ahead_waits_for_a_job_and_escape_cancels_it(monkeypatch):
    async with run_app() as driver:
        for key in ("n", "s", "s"):
            await driver.app.on_event(make_key_event(key))
        await driver.wait_for_screen()
        assert (driver.snapshot.problem.settings.learner, driver.snapshot.step) == ("pocket", 2)

        job_released, results = Event(), []

        async def wait_in_job(state):
            results.append(await run_job(state, "Waiting", lambda _: job_released.wait(10)))

        driver.start_action(wait_in_job)
        await driver.wait_until(lambda: "Working…" in driver.text)
        assert "Waiting" not in await driver.press("escape")
        job_released.set()
        await driver.press("s")
        assert (results, driver.snapshot.step) == ([], 3)


async def test_type_ahead_reaches_a_chain_of_dialogs_in_order():
    async with run_app() as driver:
        for key in ["ctrl+p", "m", "o", "o", "n", "s", "enter", "5", "0", "enter", "s"]:
            await driver.app.on_event(make_key_event(key))
        await driver.wait_for_screen()
        dataset = driver.snapshot.problem.dataset
        assert (dataset.name, len(dataset), driver.snapshot.step) == ("moons", 50, 1)


@pytest.mark.parametrize("keys", ["ctrl+p", "d o p e n enter", "ctrl+s enter"])
async def test_ctrl_c_quits_from_nested_dialogs(keys):
    Path("walk.toml").write_text("another file")
    async with run_app() as driver:
        await driver.press(keys)
        assert driver.app.dialog is not None
        await driver.press("ctrl+c")
        assert driver.state.exit_requested
    assert Path("walk.toml").read_text() == "another file"


async def test_escape_cancels_the_job_of_a_form_and_closes_the_form(monkeypatch):
    job_released = Event()
    monkeypatch.setattr("tui.actions.datasets.warm_caches", lambda run: job_released.wait(10) and run)
    async with run_app() as driver:
        await driver.press("d m o o n s enter")
        await driver.app.on_event(make_key_event("enter"))
        await driver.wait_until(lambda: "Working…" in driver.text)
        await driver.press("escape")
        job_released.set()
        await driver.press("s")
        assert (driver.app.dialog, driver.snapshot.problem.dataset.name) == (None, "walk")


async def test_startup_lesson_replays_the_pages_already_passed():
    lesson = load_built_in_lessons()[0]
    async with run_app(startup=StartupOptions(lesson=lesson)) as driver:
        await driver.press("enter - . 5 enter s enter")
    async with run_app(startup=StartupOptions(lesson=lesson)) as driver:
        assert (driver.state.lesson_controller.page_index, driver.snapshot.step) == (2, 1)
