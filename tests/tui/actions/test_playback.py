"""Stepping, seeking and playing."""

import asyncio

from perceptron.number_format import format_exact
from tests.tui.driver import make_key_event, run_app


def get_weight_texts(driver):
    return list(map(format_exact, driver.snapshot.model.values))


async def test_keys_seek_through_a_run():
    async with run_app() as driver:
        for keys, step in [("s s", 2), ("b", 1), ("e", 4), ("m", 5), ("m", 9), ("E", 8), ("E", 4), ("G", 20)]:
            await driver.press(keys)
            assert driver.snapshot.step == step
        assert "converged" in driver.get_pane_text("status")
        assert get_weight_texts(driver) == ["0.3", "-0.1", "-0.2"]
        assert "is over" in await driver.press("s")
        assert "start" in await driver.press("g b")


async def test_play_pause_and_speed():
    async with run_app("xor", order="shuffle", epochs=10**9) as driver:
        assert "running 1/s" in await driver.press("< < < space")
        assert "flat out" in await driver.press("> " * 9)
        while driver.snapshot.step < 2000:
            await asyncio.sleep(0.01)
        assert "paused" in await driver.press("space")
        step = driver.snapshot.step
        await driver.press("b")
        assert driver.snapshot.step == step - 1


async def test_train_on_row_and_update_counts():
    async with run_app("and", like="li-hang") as driver:
        await driver.press("down down down ctrl+t")
        assert (driver.snapshot.step, driver.snapshot.last_step.row) == (1, 2)
        await driver.press("escape ctrl+p t e a c h enter 2 enter")
        assert (driver.snapshot.step, driver.snapshot.last_step.row) == (2, 1)
        await driver.press("G")
        heading, *rows = (
            line.strip("│=✗ ").split()[-4] for line in driver.get_pane_text("table").splitlines()[1:6]
        )
        assert (heading, list(map(int, rows))) == ("α", list(driver.snapshot.updates_per_row))


async def test_pausing_a_long_rewind_stops_at_the_replayed_step(monkeypatch):
    monkeypatch.setattr("tui.state.playback.FINAL_SLICE_SECONDS", 0)
    async with run_app("xor", order="shuffle", epochs=10**9) as driver:
        driver.state.playback.seek_to(10**9, replay=True)
        await driver.app.on_event(make_key_event("space"))
        assert "while replaying" in await driver.wait_for_screen()
        assert 0 < driver.snapshot.step < 10**9
