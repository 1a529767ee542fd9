"""The tab bar."""

from tests.tui.driver import run_app
from tui.state import views


async def test_tabs_omit_inapplicable_views_and_accept_clicks():
    async with run_app("xor", learner="network") as driver:
        assert "Space" not in driver.get_pane_text("tabs")
        await driver.click("Network")
        assert driver.state.view_state.view == "neuron"


async def test_selected_tab_stays_visible_when_tabs_overflow(monkeypatch):
    async with run_app() as driver:
        long_views = [view._replace(tab_label=view.tab_label * 2) for view in views.VIEWS]
        monkeypatch.setattr(views, "VIEWS", long_views)
        for view in [*driver.state.get_applicable_views(driver.snapshot)[1:], long_views[0]]:
            await driver.press("v")
            text = driver.get_pane_text("tabs")
            assert view.tab_label in text and ("…" in text or "more" in text)
