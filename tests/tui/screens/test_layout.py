"""The regions of the panes."""

import pytest

from tests.helpers import read_table
from tests.tui.driver import run_app


@pytest.mark.parametrize("size", [(80, 24), (100, 30), (120, 24), (120, 35), (160, 45), (200, 60)])
async def test_short_table_has_only_its_reserved_blank_line_and_no_series_is_repeated(size):
    async with run_app(size=size) as driver:
        for keys in ("", "s", "v", "v", "v", "G"):
            await driver.press(keys)
            lines = driver.get_pane_text("table").splitlines()
            assert sum(not line.strip("│ ") for line in lines) <= 1
            assert not {"curve", "epochs"} <= set(driver.app.main_screen.pane_regions)


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_stepping_moves_no_pane(size):
    async with run_app(size=size) as driver:
        regions = driver.app.main_screen.pane_regions
        for key in "sssG":
            await driver.press(key)
            assert driver.app.main_screen.pane_regions == regions


@pytest.mark.parametrize("size", [(120, 24), (120, 35), (160, 45)])
@pytest.mark.parametrize("learner", ["perceptron", "network"])
async def test_v_gives_each_view_in_turn_the_large_pane_and_moves_only_the_boundary(size, learner):
    async with run_app("xor", size, learner=learner) as driver:
        home_regions = driver.app.main_screen.pane_regions
        first_view, *other_views = driver.state.build_render_state().tabs
        assert home_regions[first_view].width > home_regions["curve"].width
        for view in [*other_views, first_view]:
            await driver.press("v")
            regions = driver.app.main_screen.pane_regions
            assert driver.state.view_state.view == view
            assert regions[view] == home_regions[first_view]
            for name in home_regions.keys() - {view, first_view}:
                assert regions[name] == home_regions[name]


@pytest.mark.parametrize(("keys", "pane"), [("", "boundary"), ("v", "curve"), ("tab", "table")])
@pytest.mark.parametrize("restore_key", ["M", "escape"])
async def test_enlarged_pane_fills_the_width_until_it_is_restored(keys, pane, restore_key):
    async with run_app() as driver:
        await driver.press(keys)
        regions = driver.app.main_screen.pane_regions
        assert "M restore" in await driver.press("M")
        enlarged_regions = driver.app.main_screen.pane_regions
        assert enlarged_regions[pane].width == 80 and "weights" not in enlarged_regions
        await driver.press(restore_key)
        assert driver.app.main_screen.pane_regions == regions


@pytest.mark.parametrize("size", [(80, 24), (124, 30), (160, 45)])
@pytest.mark.parametrize("row_count", [4, 240_000])
async def test_training_and_test_metrics_fit_without_truncation(monkeypatch, size, row_count):
    monkeypatch.setattr("perceptron.models.metrics.MAX_INLINE_MULTIPLICATIONS", 10_000)
    data = read_table("0,0\n1,1\n2,0\n3,1\n" * (row_count // 4))
    async with run_app(data, size, weights=1, bias=-0.5) as driver:
        driver.state.run.replace_problem(driver.state.problem.attach_test_dataset(data))
        await driver.press("V V")
        words = driver.get_pane_prose("scores").split()
        assert "…" not in "".join(words)
        assert (words.count(f"{row_count // 2:,}"), words.count("25%"), words.count("66.7%")) == (2, 2, 2)
