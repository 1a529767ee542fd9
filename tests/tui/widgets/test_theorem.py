from tests.helpers import make_run
from tests.tui.driver import run_app
from tests.tui.widgets.pane_helpers import open_view


async def test_inequalities_follow_the_run_forwards_and_backwards():
    async with run_app("and") as driver:
        await open_view(driver, "theorem")
        assert "k = 12 ≤ (R/γ)² = 51" in await driver.press("G")
        assert "|w|² = 9 ≤ kR² = 36" in driver.get_pane_text("theorem")  # w = (1, 2, -2), and 12 × 3
        assert "|w|² = 3 ≤ kR² = 3" in await driver.press("r s")
        await driver.press("+ s")
        assert "changed by hand" in driver.get_pane_prose("theorem")


async def test_view_explains_inseparable_rows_and_has_no_tab_for_other_rules():
    async with run_app("xor") as driver:
        await open_view(driver, "theorem")
        text = driver.get_pane_prose("theorem")
        assert "doesn't apply" in text and "not linearly separable" in text
        assert "≤" not in driver.get_pane_text("theorem")
        for options in ({"learner": "kernel"}, {"learner": "adaline"}, {"batch": "on"}, {"bias": "1"}):
            views = driver.state.get_applicable_views(make_run("and", **options).take_snapshot())
            assert "theorem" not in [view.name for view in views], options


async def test_both_markers_are_visible_when_the_curves_end_in_one_cell():
    async with run_app("and") as driver:
        await open_view(driver, "theorem")
        await driver.press("G")
        assert set("◆◇") <= set("".join(driver.get_pane_text("theorem").splitlines()[3:]))
