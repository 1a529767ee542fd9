"""The status bar."""

from perceptron.training.presentation import list_setting_overrides
from tests.tui.driver import run_app


async def test_status_bar_lists_every_setting_override():
    async with run_app(no_bias="on") as driver:
        assert "no-bias" in (await driver.press("1 G")).splitlines()[0]
    overrides = {
        "tie": "mistake",
        "order": "shuffle",
        "start": "random",
        "seed": 7,
        "epochs": 500,
        "degree": 2,
    }
    async with run_app(standardize="on", learner="averaged", **overrides) as driver:
        for keys in ("", "G"):
            await driver.press(keys)
            assert [
                override
                for override in list_setting_overrides(driver.snapshot.problem)
                if override not in driver.get_pane_text("status")
            ] == []
