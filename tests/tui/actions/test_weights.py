"""Setting the weights by hand."""

from perceptron.number_format import format_exact
from tests.tui.driver import run_app


def get_weight_texts(driver):
    return list(map(format_exact, driver.snapshot.model.values))


async def test_training_continues_from_tuned_weights():
    async with run_app() as driver:
        await driver.press("t l right k j h down enter")
        await driver.paste_text("-1/10")
        assert get_weight_texts(driver) == ["0.2", "-0.1", "-0.1"]
        assert "misclassified: 0 of 4" in driver.get_pane_text("table")
        await driver.press("G")
        assert (driver.snapshot.outcome, driver.snapshot.updates) == ("converged", 0)
