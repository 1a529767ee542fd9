"""Random keys, clicks and resizes, over every dataset, learner and view."""

import asyncio
from contextlib import suppress
from random import Random

import pytest
from textual import events

from perceptron.datasets import BUILTIN_DATASETS
from perceptron.errors import InputError
from perceptron.learners import LEARNERS
from perceptron.loading import create_run
from tests.helpers import read_table
from tests.tui.driver import make_key_event, run_app
from tui.actions.registry import ACTIONS
from tui.app_state import AppState
from tui.dialogs.file_picker import FilePicker
from tui.rendering.theme import DisplayTheme
from tui.screens.main import CURSOR_MOVES
from tui.state.views import VIEWS

BOUND_KEYS = sorted({key for action in ACTIONS.values() for key in action.key_names} - {*"456789"})
CURSOR_KEYS = ",".join(CURSOR_MOVES).split(",")
KEYS = [*BOUND_KEYS, *CURSOR_KEYS * 2, *"sssmmvv456789e", *["enter"] * 6, *["escape"] * 5, "tab", "tab"]
SIZES = [(80, 24), (80, 24), (160, 45), (124, 30), (59, 40), (60, 12)]
SIZES += [(40, 10), (20, 6), (12, 4), (1, 1), (200, 5)]
EDGE_CASE_TABLES = [
    "1e100,-1e-100,1\n0,1e100,0\n",
    "5,1\n",
    "0,0,0\n0,0,1\n",
    "999999999999,1,1\n999999999998,1,0\n",
    "".join(f"{i % 7}.123456789,{i % 5}e-21,{i % 3},{i % 2}\n" for i in range(1100)),
]
DATASETS = [*BUILTIN_DATASETS, *EDGE_CASE_TABLES]


async def send_random_input(driver, rng, event_count):
    app = driver.app
    for _ in range(event_count):
        sample = rng.random()
        if sample < 0.04:
            await driver.resize(*rng.choice([*SIZES, (rng.randint(1, 130), rng.randint(1, 40))]))
        elif sample < 0.2:
            x, y = rng.randrange(app.size.width), rng.randrange(app.size.height)
            event_class = rng.choice([events.MouseDown] * 4 + [events.MouseScrollDown, events.MouseScrollUp])
            await app.on_event(event_class(None, x, y, 0, 0, rng.choice([1, 1, 3]), False, False, False))
        else:
            key = rng.choice(KEYS)
            if key in "123" and sample < 0.9:  # mostly stay on the dataset under test
                key = "escape"
            await app.on_event(make_key_event(key))
        await (driver.wait_for_screen() if sample > 0.8 else asyncio.sleep(0))
        assert driver.text.isascii() or not driver.state.theme.ascii


@pytest.mark.parametrize("seed", range(len(DATASETS)))
async def test_random_input_does_not_crash(seed, monkeypatch):
    monkeypatch.setattr(AppState, "exit_requested", property(lambda _: False, lambda *_: None), raising=False)
    monkeypatch.setattr(FilePicker, "_open_path", lambda *_: None)  # stay in the test's directory
    rng, data = Random(seed), DATASETS[seed]
    theme = DisplayTheme(rng.choice(["truecolor", "256", "16", "none"]), ascii=seed % 2 == 1)
    async with run_app(
        data if data in BUILTIN_DATASETS else read_table(data), theme=theme, epochs=30
    ) as driver:
        problem = driver.snapshot.problem
        for learner in list(LEARNERS)[seed % 7 :: 7]:
            await driver.wait_for_screen()
            while driver.app.dialog:
                await driver.press("escape")
                assert driver.app.return_code is None
            driver.state.lesson_controller = None
            with suppress(InputError):  # the kernel learner rejects the largest cells
                settings = problem.settings.with_options({"learner": learner})
                driver.state.open_run(create_run(problem.dataset, settings))
            for view in VIEWS:
                driver.state.update_view(view=view.name)
                await send_random_input(driver, rng, 3)
        await driver.wait_for_screen()
        assert driver.app.return_code is None
