"""Switching views, the proof, and pinned runs."""

from tests.tui.driver import run_app


async def test_views_cycle_when_narrow_and_are_tiled_when_wide():
    titles = [
        "Learning curve",
        "Neuron",
        "Weight space",
        "Geometry",
        "Why it must stop",
        "Loss surface",
        "Confusion matrix",
        "Linearly separable?",
        "Decision boundary",
    ]
    async with run_app("and") as driver:
        for title in titles:
            assert title in await driver.press("v")
        await driver.resize(160, 45)
        assert all(title in driver.text for title in (*titles[:3], titles[-1]))


async def test_proof_shows_the_mistake_bound_and_the_update_count():
    async with run_app("and") as driver:
        await driver.press("G P")
        assert "(R/γ)² = 51 updates at most. This run has made 12." in driver.get_pane_prose("step")


async def test_pinned_runs_compare_three_rates():
    async with run_app() as driver:
        await driver.press("G c - - - G c + + + + + + G")
        lines = driver.get_pane_text("compare").splitlines()[1:4]
        assert [(line.split()[3], line.split()[-2]) for line in lines] == [
            ("0.1", "5"),
            ("0.01", "29"),
            ("1", "4"),
        ]
        assert {"A", "B"} <= set(driver.get_pane_text("boundary"))


async def test_modes_are_shown_and_escape_ends_them():
    async with run_app() as driver:
        await driver.press("t")
        assert "tuning" in driver.get_pane_text("status") and "t done" in driver.get_pane_text("footer")
        await driver.press("escape p")
        assert "predicting" in driver.get_pane_text("status")
        assert "-0.5" in (await driver.press("escape")).split("Weights")[0]
        assert "paused" in driver.get_pane_text("status")
